//! Values that must not reach a log, and the randomness that tokens and ids are made of.

use std::fmt;

use serde::Deserialize;
use sha2::{Digest, Sha256};

/// A password, token or key. It cannot be printed or serialised by accident.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn generate() -> Self {
        Self(random_hex::<32>())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// What is stored in a token's place. Tokens are random, so a fast hash is enough.
    pub fn digest(&self) -> [u8; 32] {
        Sha256::digest(&self.0).into()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[secret]")
    }
}

/// `BYTES` random bytes from the operating system, as hex digits.
#[expect(
    clippy::expect_used,
    reason = "no input can cause it, and without randomness no token is safe"
)]
pub fn random_hex<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
