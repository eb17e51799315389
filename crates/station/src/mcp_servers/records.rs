//! What the station remembers of one server, in a folder that only its owner can read.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use plugins::{digest, private};
use rmcp::transport::auth::{
    AuthError, CredentialRefreshGuard, CredentialStore, StoredCredentials,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::task::spawn_blocking;

use super::variables::Secrets;
use crate::store::blocking;

const ACCEPTED: &str = "read-only.json";
const CLIENT: &str = "client.json";
const TOKENS: &str = "tokens.json";
const CHALLENGE: &str = "challenge.json";
const FAULT: &str = "last-fault.json";
const FAULT_LIFE: Duration = Duration::from_secs(60 * 60);

#[derive(Clone, PartialEq)]
pub struct Records(PathBuf);

/// The OAuth client that the user signed in with.
#[derive(Serialize, Deserialize)]
pub struct Client {
    /// New at each sign-in, by which a running station notices one.
    pub sign_in: String,
    /// The address that the tokens are for. A variable in an entry may come to name another.
    pub server: String,
    pub id: String,
    pub secret: Option<String>,
    pub redirect_uri: String,
}

impl Records {
    pub fn of(data: &Path, identity: &str) -> Self {
        Self(data.join("mcp-servers").join(digest([identity.as_bytes()])))
    }

    /// For a program that is given no folder to run in.
    pub fn work_folder(&self) -> io::Result<PathBuf> {
        let folder = self.0.with_added_extension("files");
        private::create_dir(&folder).map(|()| folder)
    }

    /// For each tool whose `readOnlyHint` the user has accepted, its revision at the time.
    pub fn accepted(&self) -> BTreeMap<String, String> {
        self.read(ACCEPTED).unwrap_or_default()
    }

    pub fn accept(&self, changes: &BTreeMap<String, Option<String>>) -> io::Result<()> {
        let _held = self.hold(ACCEPTED)?;
        let mut accepted = self.accepted();
        for (tool, revision) in changes {
            match revision {
                Some(revision) => accepted.insert(tool.clone(), revision.clone()),
                None => accepted.remove(tool),
            };
        }
        self.write(ACCEPTED, &accepted)
    }

    pub fn client(&self) -> Option<Client> {
        self.read(CLIENT)
    }

    pub fn sign_in_id(&self) -> Option<String> {
        self.client().map(|client| client.sign_in)
    }

    pub fn tokens(&self) -> Option<StoredCredentials> {
        self.read(TOKENS)
    }

    /// A server may quote in an error the token that it was sent.
    pub fn note_tokens_in(&self, secrets: &mut Secrets) {
        let stored = self.read::<Value>(TOKENS).unwrap_or_default();
        let tokens =
            ["access_token", "refresh_token"].map(|key| stored["token_response"][key].as_str());
        let secret = self.client().and_then(|client| client.secret);
        (tokens.into_iter().chain([secret.as_deref()]).flatten()).for_each(|it| secrets.note(it));
    }

    pub fn sign_in(&self, client: &Client, tokens: &StoredCredentials) -> io::Result<()> {
        let _held = self.hold(TOKENS)?;
        self.write(TOKENS, tokens)?;
        self.write(CLIENT, client)?;
        self.remove(&[CHALLENGE, FAULT])
    }

    pub fn sign_out(&self) -> io::Result<()> {
        let _held = self.hold(TOKENS)?;
        self.remove(&[CLIENT, TOKENS, CHALLENGE])
    }

    /// The server's last demand for a sign-in, which names the scopes that it wants.
    pub fn challenge(&self) -> Option<String> {
        self.read(CHALLENGE)
    }

    pub fn note_challenge(&self, challenge: &str) {
        // Without it, the sign-in asks the server anew.
        let _ = self.write(CHALLENGE, &challenge);
    }

    /// Why it last stopped, if that was lately. `doctor` learns it from the running station this way.
    pub fn recent_fault(&self) -> Option<String> {
        let written = fs::metadata(self.0.join(FAULT))
            .and_then(|it| it.modified())
            .ok()?;
        self.read(FAULT)
            .filter(|_| written.elapsed().unwrap_or_default() < FAULT_LIFE)
    }

    pub fn note_fault(&self, fault: &str) {
        // It is in the log as well.
        let _ = self.write(FAULT, &fault);
    }

    pub fn forget(&self) -> io::Result<()> {
        absent_is_fine(fs::remove_dir_all(&self.0))
    }

    /// Keeps other processes from changing `name` until it is dropped.
    fn hold(&self, name: &str) -> io::Result<File> {
        private::create_dir(&self.0)?;
        let lock = File::create(self.0.join(name).with_extension("lock"))?;
        lock.lock().map(|()| lock)
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.0.join(name)).ok()?).ok()
    }

    fn write(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        private::write(&self.0.join(name), &serde_json::to_vec(value)?)
    }

    fn remove(&self, names: &[&str]) -> io::Result<()> {
        (names.iter()).try_for_each(|name| absent_is_fine(fs::remove_file(self.0.join(name))))
    }
}

fn absent_is_fine(removed: io::Result<()>) -> io::Result<()> {
    removed.or_else(|error| {
        (error.kind() == io::ErrorKind::NotFound)
            .then_some(())
            .ok_or(error)
    })
}

fn unstored(error: impl ToString) -> AuthError {
    AuthError::CredentialStoreError(error.to_string())
}

#[async_trait]
impl CredentialStore for Records {
    async fn load(&self) -> Result<Option<StoredCredentials>, AuthError> {
        Ok(blocking(|| self.tokens()))
    }

    async fn save(&self, tokens: StoredCredentials) -> Result<(), AuthError> {
        blocking(|| self.write(TOKENS, &tokens)).map_err(unstored)
    }

    async fn clear(&self) -> Result<(), AuthError> {
        blocking(|| self.remove(&[TOKENS])).map_err(unstored)
    }

    /// A refresh token may be good for one use, and a command may run beside the station.
    async fn acquire_refresh_guard(&self) -> Result<Option<CredentialRefreshGuard>, AuthError> {
        let records = self.clone();
        let held = spawn_blocking(move || records.hold(TOKENS)).await;
        let held = held.map_err(unstored)?.map_err(unstored)?;
        Ok(Some(CredentialRefreshGuard::new(held)))
    }
}
