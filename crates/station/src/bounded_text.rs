//! Reading a text file of bounded size.

use std::io::{self, Read};

/// Reads and decodes `source`, refusing more than `limit` bytes.
pub fn read(source: impl Read, limit: usize) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(crate::limits::too_large("it", limit)));
    }
    text_file::decode(&bytes).map_err(io::Error::other)
}
