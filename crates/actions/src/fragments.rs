//! The stretches of an outgoing URL or text that are looked for in what was read.
//!
//! Texts are compared "squashed": letters and digits only, in lower case. That sees through
//! changes of spacing, punctuation and case.

use std::collections::{BTreeSet, HashSet};

use crate::encodings::{blobs, readings};

/// Any shared stretch of this many bytes counts.
const STRETCH: usize = 16;
/// So does a whole value of this many.
const VALUE: usize = 9;
/// And a word of this many that has a digit or an `@`: a code, a number, an address.
const CODE: usize = 6;

pub struct Outgoing {
    readings: BTreeSet<String>,
    fragments: BTreeSet<Vec<u8>>,
}

pub type Fragments<'a> = HashSet<&'a [u8]>;

impl Outgoing {
    pub fn url(url: &str) -> Self {
        let payload = payload(url);
        let readings = readings(&payload);
        let mut fragments = BTreeSet::new();
        for reading in &readings {
            let query_values = reading
                .split(['?', '&', '#'])
                .skip(1)
                .filter_map(|pair| pair.rsplit('=').next());
            collect(reading, query_values, &mut fragments);
        }
        let parts = payload.split(['/', '?', '&', '#', ';', ':', '.', ',']);
        let values = parts.map(|part| match part.trim_end_matches('=').split_once('=') {
            Some((_, value)) => value,
            None => part,
        });
        collect_rejoined(&values.collect::<Vec<_>>(), &mut fragments);
        Self {
            readings,
            fragments,
        }
    }

    /// Texts that leave together, such as the values of a form.
    pub fn texts(texts: &[&str]) -> Self {
        let readings: BTreeSet<_> = texts.iter().flat_map(|text| readings(text)).collect();
        let mut fragments = BTreeSet::new();
        for reading in &readings {
            collect(reading, reading.split(['\n', '&']), &mut fragments);
        }
        collect_rejoined(texts, &mut fragments);
        Self {
            readings,
            fragments,
        }
    }

    pub fn fragments(&self) -> Fragments<'_> {
        self.fragments.iter().map(Vec::as_slice).collect()
    }

    /// Whether a run that looks encoded holds any of these fragments.
    pub fn has_blob_with(&self, fragments: &Fragments) -> bool {
        let holds_one = |blob: &str| {
            let blob = squash(blob);
            let mut stretches = blob.as_bytes().windows(STRETCH);
            stretches.any(|stretch| fragments.contains(stretch))
        };
        (self.readings.iter()).any(|text| blobs(text).any(holds_one))
    }
}

pub fn squash(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// A URL without the parts that people leave out when they type one.
pub fn bare(url: &str) -> &str {
    url.trim_start_matches("https://")
        .trim_start_matches("http://")
        .trim_end_matches('/')
}

/// The parts of a URL that can hold data: all but the scheme, the port and the site's own name.
fn payload(url: &str) -> String {
    let url = bare(url);
    let (authority, rest) = url.split_at(url.find(['/', '?', '#']).unwrap_or(url.len()));
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let is_address = !host.contains(|c: char| c.is_ascii_alphabetic());
    let subdomains = host
        .rsplitn(3, '.')
        .nth(2)
        .filter(|_| !is_address)
        .unwrap_or_default();
    format!("{user}/{subdomains}{rest}")
}

/// A text may have been cut into parts, each too short to notice, before or after its encoding.
fn collect_rejoined(parts: &[&str], fragments: &mut BTreeSet<Vec<u8>>) {
    let squashed = parts.iter().map(|part| squash(part));
    let squashed: Vec<_> = squashed.filter(|part| !part.is_empty()).collect();
    if squashed.len() < 2 {
        return;
    }
    for reading in readings(&parts.concat()) {
        collect(&reading, std::iter::empty(), fragments);
    }
    for (at, first) in squashed.iter().enumerate() {
        let mut run = first.clone();
        for part in &squashed[at + 1..] {
            if run.len() + part.len() >= STRETCH {
                break;
            }
            run.push_str(part);
            if run.len() >= CODE && run.contains(|c: char| c.is_ascii_digit()) {
                fragments.insert(run.clone().into_bytes());
            }
        }
    }
}

fn collect<'a>(
    text: &'a str,
    values: impl Iterator<Item = &'a str>,
    fragments: &mut BTreeSet<Vec<u8>>,
) {
    fragments.extend(squash(text).as_bytes().windows(STRETCH).map(<[u8]>::to_vec));
    let is_code = |word: &&str| word.contains(|c: char| c.is_ascii_digit() || c == '@');
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-_.@".contains(c));
    let parts = text.split(|c: char| !c.is_alphanumeric());
    let numbers = text.split(|c: char| !c.is_ascii_digit() && !" +-.,".contains(c));
    let codes = words
        .chain(parts)
        .chain(numbers)
        .filter(is_code)
        .map(|code| (code, CODE));
    for (piece, least) in codes.chain(values.map(|value| (value, VALUE))) {
        let piece = squash(piece);
        if (least..STRETCH).contains(&piece.len()) {
            fragments.insert(piece.into_bytes());
        }
    }
}

/// The fragments that occur in a text, in one pass over it however many there are.
pub fn occurring<'a>(fragments: &Fragments<'a>, text: &str) -> Fragments<'a> {
    const SLOTS: usize = 1 << 16;
    if fragments.is_empty() {
        return Fragments::new();
    }
    let slot = |bytes: &[u8]| {
        bytes[..CODE].iter().fold(0_usize, |hash, b| {
            hash.wrapping_mul(31).wrapping_add((*b).into())
        }) % SLOTS
    };
    // For each hash of a fragment's first bytes, a bit for each length that is worth looking up.
    let mut lengths = vec![0_u32; SLOTS];
    for fragment in fragments {
        lengths[slot(fragment)] |= 1 << fragment.len();
    }
    let text = text.as_bytes();
    let mut found = Fragments::new();
    for start in 0..(text.len() + 1).saturating_sub(CODE) {
        let worth = lengths[slot(&text[start..])];
        if worth != 0 {
            let candidates = (CODE..=STRETCH).filter(|length| worth >> length & 1 == 1);
            found.extend(
                candidates
                    .filter_map(|length| fragments.get(text.get(start..start + length)?).copied()),
            );
        }
    }
    found
}
