//! Names for files that stand for some content.

use sha2::{Digest, Sha256};

/// The first 128 bits of the parts' SHA-256, in hexadecimal.
pub fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update(part);
    }
    let bytes = hash.finalize();
    bytes[..16].iter().map(|it| format!("{it:02x}")).collect()
}
