//! Remembers what was read where, to notice it being taken somewhere else.
//!
//! Texts are compared "squashed": letters and digits only, in lower case. That sees through
//! changes of spacing, punctuation and case.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::{
    Host, Signal,
    disguise::{blobs, readings},
    outline::Entry,
};

/// Any shared stretch of this many bytes counts.
const STRETCH: usize = 16;
/// So does a whole value of this many.
const VALUE: usize = 9;
/// And a word of this many that has a digit or an `@`: a code, a number, an address.
const CODE: usize = 6;
/// More than any model's context. Past it, the site that gave the most forgets its oldest text.
const MAX_REMEMBERED: usize = 8_000_000;
/// Keeps texts that were read apart from matching as one.
const BOUNDARY: char = '\n';

#[derive(Debug, Default)]
pub struct Provenance {
    read: BTreeMap<Host, String>,
    /// What the user wrote, squashed. They may take their own words anywhere.
    said: String,
    /// URLs that the user typed or that a page linked to.
    known_urls: HashSet<String>,
    visited: BTreeSet<Host>,
}

impl Provenance {
    pub fn user_said(&mut self, text: &str) {
        self.said.extend([squash(text), BOUNDARY.into()]);
        for word in text.split(|c: char| c.is_whitespace() || "<>\"，。".contains(c)) {
            let word = word.trim_start_matches(['(', '[', '`', '\'']);
            self.saw_link(word);
            self.saw_link(
                word.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '`', '\'']),
            );
        }
    }

    pub fn saw_text(&mut self, host: &Host, text: &str) {
        if text.is_empty() {
            return;
        }
        self.read
            .entry(host.clone())
            .or_default()
            .extend([squash(text), BOUNDARY.into()]);
        let excess = self
            .read
            .values()
            .map(String::len)
            .sum::<usize>()
            .saturating_sub(MAX_REMEMBERED);
        if let Some(longest) = self.read.values_mut().max_by_key(|text| text.len()) {
            longest.drain(..longest.ceil_char_boundary(excess));
        }
    }

    pub fn saw_entry(&mut self, host: &Host, entry: &Entry) {
        let Entry {
            name,
            value,
            href,
            row,
            sections,
            ..
        } = entry;
        let headings = sections.iter().map(|section| &section.name);
        for text in headings.chain([row, name]).chain(value).chain(href) {
            self.saw_text(host, text);
        }
        href.iter().for_each(|href| self.saw_link(href));
    }

    pub fn saw_link(&mut self, url: &str) {
        if url.contains(['.', '/']) {
            self.known_urls.insert(bare(url).to_owned());
        }
    }

    pub fn visit(&mut self, host: Host) {
        self.visited.insert(host);
    }

    pub fn has_visited(&self, host: &Host) -> bool {
        self.visited.contains(host)
    }

    pub(crate) fn carried_in_url(&self, url: &str, to: &Host) -> Vec<Signal> {
        if self.known_urls.contains(bare(url)) {
            return Vec::new();
        }
        let payload = payload(url);
        let readings = readings(&payload);
        let mut needles = BTreeSet::new();
        for reading in &readings {
            let query_values = reading
                .split(['?', '&', '#'])
                .skip(1)
                .filter_map(|pair| pair.rsplit('=').next());
            collect_needles(reading, query_values, &mut needles);
        }
        self.carried(&readings, needles, Some(to))
    }

    pub(crate) fn carried_in_texts(
        &self,
        texts: &[impl AsRef<str>],
        to: Option<&Host>,
    ) -> Vec<Signal> {
        let readings = texts
            .iter()
            .flat_map(|text| readings(text.as_ref()))
            .collect::<BTreeSet<_>>();
        let mut needles = BTreeSet::new();
        for reading in &readings {
            collect_needles(reading, reading.split(['\n', '&']), &mut needles);
        }
        self.carried(&readings, needles, to)
    }

    fn carried(
        &self,
        readings: &BTreeSet<String>,
        needles: BTreeSet<Vec<u8>>,
        to: Option<&Host>,
    ) -> Vec<Signal> {
        let own = to
            .and_then(|host| self.read.get(host))
            .map_or("", String::as_str);
        let mut needles: HashSet<&[u8]> = needles.iter().map(Vec::as_slice).collect();
        for harmless in [own, &self.said] {
            for needle in occurring(&needles, harmless) {
                needles.remove(needle);
            }
        }
        let sources = self
            .read
            .iter()
            .filter(|(host, text)| Some(*host) != to && !occurring(&needles, text).is_empty());
        let signals: Vec<_> = sources
            .map(|(host, _)| Signal::CarriedText { from: host.clone() })
            .collect();
        let is_foreign = |blob: &str| {
            squash(blob)
                .as_bytes()
                .windows(STRETCH)
                .any(|w| needles.contains(w))
        };
        if signals.is_empty() && readings.iter().any(|text| blobs(text).any(is_foreign)) {
            return vec![Signal::OpaqueData];
        }
        signals
    }
}

fn squash(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// A URL without the parts that people leave out when they type one.
fn bare(url: &str) -> &str {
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
    format!("{user}/{subdomains}/{}{rest}", subdomains.replace('.', ""))
}

fn collect_needles<'a>(
    text: &'a str,
    values: impl Iterator<Item = &'a str>,
    needles: &mut BTreeSet<Vec<u8>>,
) {
    needles.extend(squash(text).as_bytes().windows(STRETCH).map(<[u8]>::to_vec));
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
            needles.insert(piece.into_bytes());
        }
    }
}

/// The needles that occur in a text, in one pass over it however many there are.
fn occurring<'a>(needles: &HashSet<&'a [u8]>, text: &str) -> Vec<&'a [u8]> {
    const SLOTS: usize = 1 << 16;
    if needles.is_empty() {
        return Vec::new();
    }
    let slot = |bytes: &[u8]| {
        bytes[..CODE].iter().fold(0_usize, |hash, b| {
            hash.wrapping_mul(31).wrapping_add((*b).into())
        }) % SLOTS
    };
    // For each hash of a needle's first bytes, a bit for each length that is worth looking up.
    let mut lengths = vec![0_u32; SLOTS];
    for needle in needles {
        lengths[slot(needle)] |= 1 << needle.len();
    }
    let text = text.as_bytes();
    let mut found = Vec::new();
    for start in 0..(text.len() + 1).saturating_sub(CODE) {
        let worth = lengths[slot(&text[start..])];
        if worth != 0 {
            let candidates = (CODE..=STRETCH).filter(|length| worth >> length & 1 == 1);
            found.extend(
                candidates
                    .filter_map(|length| needles.get(text.get(start..start + length)?).copied()),
            );
        }
    }
    found
}
