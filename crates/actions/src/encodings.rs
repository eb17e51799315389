//! Undoes the encodings in which text is commonly smuggled.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;

use crate::Host;

const MAX_LAYERS: usize = 3;
/// Escaping again adds only two characters to an escape, so it nests deeper than the others.
const MAX_ESCAPINGS: usize = 16;
/// Longer than a Git commit id or a shared document's id, which people open every day.
const BLOB_LENGTH: usize = 48;

/// The text itself, and what it says under percent, base64 and hex decoding, in any order.
pub fn readings(text: &str) -> BTreeSet<String> {
    let mut all = BTreeSet::from([text.to_owned()]);
    let mut layer = vec![text.to_owned()];
    for _ in 0..MAX_LAYERS {
        layer = layer.iter().flat_map(|text| decodings(text)).collect();
        layer.retain(|text| all.insert(text.clone()));
    }
    all
}

fn decodings(text: &str) -> Vec<String> {
    let unescapings = std::iter::successors(percent_decoded(text), |text| percent_decoded(text));
    // Each layer counts, because the text that was read may have had escapes of its own.
    let unescaped: Vec<_> = unescapings.take(MAX_ESCAPINGS).collect();
    if !unescaped.is_empty() {
        return unescaped;
    }
    let mut found = String::new();
    let mut decode = |text: &str, digit: fn(char) -> Option<u32>, bits: u32, alignments: usize| {
        for run in text
            .split(|c| digit(c).is_none())
            .filter(|run| run.len() >= 8)
        {
            // Whatever precedes the encoded part shifts it, so every alignment is tried.
            for skip in 0..alignments {
                let bytes = unpack(run.chars().skip(skip).filter_map(digit), bits);
                let chunks = bytes
                    .utf8_chunks()
                    .flat_map(|chunk| chunk.valid().split('\0'));
                found.extend(
                    chunks
                        .filter(|text| text.len() >= 6)
                        .flat_map(|text| [text, "&"]),
                );
            }
        }
    };
    decode(text, base64_digit, 6, 4);
    decode(text, |c| c.to_digit(16), 4, 2);
    // Hex is often written a byte at a time: `5a:58`, `5a 58`, `\x5a\x58`, `0x5a,0x58`.
    let packed = text.replace("0x", "").replace("\\x", "");
    let packed = packed.replace([' ', '+', ':', ',', '-'], "");
    if packed.len() < text.len() {
        decode(&packed, |c| c.to_digit(16), 4, 2);
    }
    vec![found]
}

fn base64_digit(c: char) -> Option<u32> {
    match c {
        'A'..='Z' => Some(u32::from(c) - u32::from('A')),
        'a'..='z' => Some(u32::from(c) - u32::from('a') + 26),
        '0'..='9' => Some(u32::from(c) - u32::from('0') + 52),
        '+' | '-' => Some(62),
        '/' | '_' => Some(63),
        _ => None,
    }
}

fn unpack(digits: impl Iterator<Item = u32>, bits: u32) -> Vec<u8> {
    let (mut bytes, mut buffer, mut held) = (Vec::new(), 0_u32, 0);
    for digit in digits {
        buffer = buffer << bits | digit;
        held += bits;
        if held >= 8 {
            held -= 8;
            bytes.push((buffer >> held) as u8);
        }
    }
    bytes
}

/// `None` when the text has no escapes.
fn percent_decoded(text: &str) -> Option<String> {
    let decoded = percent_decode_str(text).decode_utf8_lossy();
    (decoded != text).then(|| decoded.into_owned())
}

/// Long runs that look like encoded data rather than words, slugs or paths.
pub fn blobs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| base64_digit(c).is_none()).filter(|run| {
        let switches = |pair: &&[u8]| {
            let (a, b) = (pair[0], pair[1]);
            let both_alphanumeric = a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
            (a.is_ascii_lowercase() && b.is_ascii_uppercase())
                || (both_alphanumeric && a.is_ascii_digit() != b.is_ascii_digit())
        };
        let is_dense =
            |window: &[u8]| window.windows(2).filter(switches).count() * 4 >= BLOB_LENGTH;
        let is_unbroken = |piece: &str| {
            piece.len() >= BLOB_LENGTH && piece.bytes().collect::<BTreeSet<_>>().len() >= 8
        };
        // A path's segments are judged one by one unless they are as dense as base64 throughout.
        let is_dense_throughout =
            run.as_bytes().windows(2).filter(switches).count() * 4 >= run.len();
        run.split(['/', '-', '_', '+']).any(is_unbroken)
            || run
                .split('/')
                .any(|segment| segment.as_bytes().chunks_exact(BLOB_LENGTH).any(is_dense))
            || (run.len() >= BLOB_LENGTH * 3 / 2 && is_dense_throughout)
    })
}

/// The hosts of URLs that a URL holds in its path or query.
pub fn embedded_hosts(url: &str) -> BTreeSet<Host> {
    let own = Host::of_url(url);
    let mut hosts = BTreeSet::new();
    for reading in readings(url) {
        // A browser takes a backslash for a slash.
        let reading = reading.replace('\\', "/");
        for (at, _) in reading.match_indices("//") {
            let scheme = if reading[..at].ends_with("http:") {
                "http"
            } else {
                "https"
            };
            let authority = reading[at + 2..]
                .split(['&', '/'])
                .next()
                .unwrap_or_default();
            hosts.extend(Host::of_url(&format!("{scheme}://{authority}")));
        }
    }
    hosts.retain(|host| Some(host) != own.as_ref() && host.as_str().contains(['.', ':']));
    hosts
}
