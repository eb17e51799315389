//! Making accounts and signing in to them.

mod throttle;

use std::time::{Duration, Instant};

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash};
use tokio::sync::Mutex;

pub use throttle::FAILURES_PER_ACCOUNT;
use throttle::Throttle;

use crate::secret::Secret;
use crate::store::{Grant, Reuse, Store, StoreError, User, blocking};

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
    #[error("cannot hash the password: {0}")]
    Hashing(argon2::password_hash::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

#[derive(Debug)]
pub enum SignIn {
    Granted(Grant),
    Wrong,
    /// Too many wrong passwords; try again after this long.
    Throttled(Duration),
}

pub struct Accounts {
    store: Store,
    access_life: Duration,
    /// Held during a check, so that parallel guesses neither outrun the count nor add up
    /// Argon2's memory.
    throttle: Mutex<Throttle>,
}

impl Accounts {
    pub fn new(store: Store, access_life: Duration) -> Self {
        Self {
            store,
            access_life,
            throttle: Mutex::default(),
        }
    }

    pub fn add(&self, email: &str, password: &Secret) -> Result<User, AccountError> {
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
        self.store
            .add_user(&email, &hash(password)?)?
            .ok_or(AccountError::Taken(email))
    }

    pub fn find(&self, email: &str) -> Result<User, AccountError> {
        let email = canonical(email);
        let (user, _) = self
            .store
            .credentials(&email)?
            .ok_or(AccountError::Unknown(email))?;
        Ok(user)
    }

    /// Also signs the account out everywhere.
    pub fn reset_password(&self, email: &str, password: &Secret) -> Result<User, AccountError> {
        let user = self.find(email)?;
        self.store.set_password(&user, &hash(password)?)?;
        Ok(user)
    }

    pub async fn sign_in(&self, email: &str, password: &Secret) -> Result<SignIn, StoreError> {
        let email = canonical(email);
        let mut throttle = self.throttle.lock().await;
        if let Some(wait) = throttle.wait(&email, Instant::now()) {
            return Ok(SignIn::Throttled(wait));
        }
        let credentials = self.store.credentials(&email)?;
        let user = blocking(|| match credentials {
            Some((user, hash)) => verify(password, &hash).then_some(user),
            // The same work either way, so that timing does not reveal which accounts exist.
            None => hash(password).ok().and(None),
        });
        let Some(user) = user else {
            throttle.failed(email, Instant::now());
            return Ok(SignIn::Wrong);
        };
        throttle.succeeded(&email);
        Ok(SignIn::Granted(self.store.sign_in(user, self.access_life)?))
    }

    pub fn refresh(&self, token: &Secret, reuse: Reuse) -> Result<Option<Grant>, StoreError> {
        self.store.refresh(token, reuse, self.access_life)
    }
}

fn canonical(email: &str) -> String {
    email.trim().to_lowercase()
}

fn hash(password: &Secret) -> Result<String, AccountError> {
    let password = password.expose();
    if password.is_empty() || password.len() > MAX_PASSWORD_BYTES || password.contains('\n') {
        return Err(AccountError::UnusablePassword);
    }
    let hash: PasswordHash = Argon2::default()
        .hash_password(password.as_bytes())
        .map_err(AccountError::Hashing)?;
    Ok(hash.to_string())
}

fn verify(password: &Secret, hash: &str) -> bool {
    PasswordHash::new(hash).is_ok_and(|hash| {
        Argon2::default()
            .verify_password(password.expose().as_bytes(), &hash)
            .is_ok()
    })
}
