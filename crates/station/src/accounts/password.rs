//! Argon2id, in memory that goes back to the system after each use.

use argon2::password_hash::phc::{Output, ParamsString, PasswordHash, Salt};
use argon2::{Algorithm, Argon2, Block, Params, Version};

use crate::limits::MIB;
use crate::secret::{Secret, random_hex};

/// glibc keeps a freed block of up to 32 MiB for its thread's next use, and with many threads that
/// adds up. A larger one it unmaps. Only the part that is touched takes memory meanwhile.
const UNKEPT_BLOCKS: usize = 33 * MIB / Block::SIZE;

#[derive(Debug, thiserror::Error)]
pub enum HashError {
    #[error("The station has too little memory to check a password. Try again in a moment.")]
    NoMemory,
    #[error("The station could not check the password: {0}.")]
    Other(String),
}

fn other(cause: impl ToString) -> HashError {
    HashError::Other(cause.to_string())
}

pub fn hash(password: &Secret) -> Result<String, HashError> {
    let salt = Salt::new(random_hex::<16>().as_bytes()).map_err(other)?;
    let hash = PasswordHash {
        algorithm: Algorithm::default().ident(),
        version: Some(Version::default().into()),
        params: ParamsString::try_from(Params::DEFAULT).map_err(other)?,
        hash: Some(derive(password, &salt, Params::DEFAULT)?),
        salt: Some(salt),
    };
    Ok(hash.to_string())
}

/// An error is never a verdict on the password.
pub fn verify(password: &Secret, stored: &str) -> Result<bool, HashError> {
    let stored = PasswordHash::new(stored).map_err(other)?;
    let salt = stored.salt.ok_or_else(|| other("its hash has no salt"))?;
    let params = Params::try_from(&stored).map_err(other)?;
    // Outputs are compared in constant time.
    Ok(stored.hash == Some(derive(password, &salt, params)?))
}

fn derive(password: &Secret, salt: &[u8], params: Params) -> Result<Output, HashError> {
    let (blocks, mut memory) = (params.block_count(), Vec::new());
    (memory.try_reserve_exact(blocks.max(UNKEPT_BLOCKS))).map_err(|_| HashError::NoMemory)?;
    memory.resize(blocks, Block::default());
    let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
    Argon2::from(params)
        .hash_password_into_with_memory(password.expose().as_bytes(), salt, &mut output, memory)
        .map_err(other)?;
    Output::new(&output).map_err(other)
}
