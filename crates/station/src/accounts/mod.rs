//! Making accounts, signing in to them, and ending them.

mod password;

use std::time::Duration;

use tokio::sync::Mutex;

pub use password::HashError;

use crate::secret::Secret;
use crate::store::{
    Credentials, Grant, Guesser, Refusal, Reuse, Store, StoreError, User, blocking,
};

const MAX_EMAIL_BYTES: usize = 254;
const MAX_PASSWORD_BYTES: usize = 1024;

#[derive(Debug, thiserror::Error)]
pub enum AccountError {
    #[error("{0:?} is not an email address; give one such as you@example.com")]
    NotAnEmail(String),
    #[error("{0} has an account already; `bridge-station user passwd` resets its password")]
    Taken(String),
    #[error("{0} has no account; `bridge-station user list` shows those that exist")]
    Unknown(String),
    #[error("the password must be one line of 1 to {MAX_PASSWORD_BYTES} bytes")]
    UnusablePassword,
    #[error("{0} owns this station, so that account can be neither disabled nor deleted")]
    Owner(String),
    #[error("Invalid email or password")]
    WrongPassword,
    #[error(
        "This station has no account yet. Make one with `bridge-station user add EMAIL --password-stdin`."
    )]
    NoAccounts,
    #[error("This account has been disabled. Ask the station's owner.")]
    Disabled,
    #[error("Too many wrong passwords. Try again in {} seconds.", .0.as_secs() + 1)]
    Throttled(Duration),
    #[error(transparent)]
    Hashing(#[from] HashError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

type Result<T, E = AccountError> = std::result::Result<T, E>;

pub struct Accounts {
    store: Store,
    access_life: Duration,
    /// Held while a password is hashed or checked, so that parallel guesses neither outrun the
    /// count nor add up Argon2's memory.
    hashing: Mutex<()>,
}

impl Accounts {
    pub fn new(store: Store, access_life: Duration) -> Self {
        Self {
            store,
            access_life,
            hashing: Mutex::default(),
        }
    }

    pub async fn add(&self, email: &str, password: &Secret) -> Result<User> {
        let email = canonical(email);
        let has_both_parts = email
            .split_once('@')
            .is_some_and(|(name, host)| !name.is_empty() && !host.is_empty());
        if !has_both_parts
            || email.len() > MAX_EMAIL_BYTES
            || email.contains(|c: char| c.is_whitespace() || c.is_control())
        {
            return Err(AccountError::NotAnEmail(email));
        }
        let hash = self.hash(password).await?;
        (self.store.add_user(&email, &hash).await?).ok_or(AccountError::Taken(email))
    }

    pub async fn find(&self, email: &str) -> Result<User> {
        let email = canonical(email);
        let found = self.store.credentials(&email).await?;
        Ok(found.ok_or(AccountError::Unknown(email))?.user)
    }

    /// Also signs the account out everywhere.
    pub async fn set_password(&self, user: &User, password: &Secret) -> Result<()> {
        let hash = self.hash(password).await?;
        Ok(self.store.set_password(user, &hash).await?)
    }

    /// `address` is where the attempt comes from, by which wrong ones are counted.
    pub async fn sign_in(&self, email: &str, password: &Secret, address: &str) -> Result<Grant> {
        let found = self.check(email, password, address).await?;
        let checked = Some(found.password_hash.as_str());
        let grant = self.store.sign_in(found.user, checked, self.access_life);
        grant.await?.ok_or(AccountError::WrongPassword)
    }

    /// The account, if this is its password.
    pub async fn check(
        &self,
        email: &str,
        password: &Secret,
        address: &str,
    ) -> Result<Credentials> {
        let email = canonical(email);
        let guesser = Guesser::new(&email, address);
        let _alone = self.hashing.lock().await;
        if let Some(wait) = self.store.wait_for(&guesser).await? {
            return Err(AccountError::Throttled(wait));
        }
        if self.store.owner().await?.is_none() {
            return Err(AccountError::NoAccounts);
        }
        let found = self.store.credentials(&email).await?;
        // Counted beforehand, so that hanging up at the right moment does not make a guess free.
        self.store.note_wrong_password(&guesser).await?;
        let is_right = blocking(|| match &found {
            Some(found) => password::verify(password, &found.password_hash),
            // The same work either way, so that timing does not reveal which accounts exist.
            None => password::hash(password).map(|_| false),
        });
        if is_right.is_err() {
            self.store.withdraw_wrong_password(&guesser).await?;
        }
        let is_right = is_right?;
        let found = (found.filter(|_| is_right)).ok_or(AccountError::WrongPassword)?;
        self.store.forget_wrong_passwords(Some(&guesser)).await?;
        match found.is_disabled {
            true => Err(AccountError::Disabled),
            false => Ok(found),
        }
    }

    /// A new sign-in, for a user who has shown who they are.
    pub async fn grant(&self, user: User) -> Result<Grant> {
        (self.store.sign_in(user, None, self.access_life).await?).ok_or(AccountError::Disabled)
    }

    pub async fn refresh(&self, token: &Secret, reuse: Reuse) -> Result<Result<Grant, Refusal>> {
        Ok(self.store.refresh(token, reuse, self.access_life).await?)
    }

    pub async fn set_disabled(&self, user: &User, is_disabled: bool) -> Result<()> {
        Ok((self.store.set_disabled(member(user)?, is_disabled)).await?)
    }

    pub async fn delete(&self, user: &User) -> Result<()> {
        Ok(self.store.delete_user(member(user)?).await?)
    }

    async fn hash(&self, password: &Secret) -> Result<String> {
        let text = password.expose();
        if text.is_empty() || text.len() > MAX_PASSWORD_BYTES || text.contains('\n') {
            return Err(AccountError::UnusablePassword);
        }
        let _alone = self.hashing.lock().await;
        Ok(blocking(|| password::hash(password))?)
    }
}

fn canonical(email: &str) -> String {
    email.trim().to_lowercase()
}

fn member(user: &User) -> Result<&User> {
    match user.is_owner {
        true => Err(AccountError::Owner(user.email.clone())),
        false => Ok(user),
    }
}
