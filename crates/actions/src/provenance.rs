//! Remembers what was read where, to notice it being taken somewhere else.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Host, Signal,
    fragments::{Outgoing, bare, occurring, squash},
    outline::Entry,
};

/// More than any model's context. Past it, the source that gave the most forgets its oldest text.
const MAX_REMEMBERED: usize = 8_000_000;
/// Keeps texts that were read apart from matching as one.
const BOUNDARY: char = '\n';

/// Where the model learnt a text.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Source {
    Site(Host),
    /// Some site, before the conversation was reopened. A station does not store which frame.
    Earlier,
    /// An attached file, a plugin or one of the station's own tools.
    Private,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Provenance {
    /// Squashed.
    #[serde(with = "crate::pairs")]
    read: BTreeMap<Source, String>,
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
        self.learnt(Source::Site(host.clone()), text);
    }

    /// Notes a page's address with some of its text.
    pub fn saw_page(&mut self, url: &str, text: &str) {
        if let Some(host) = Host::of_url(url) {
            self.saw_link(url);
            self.saw_text(&host, &format!("{url} {text}"));
            self.visit(host);
        }
    }

    /// Notes a file that the user attached. Its links are as free to follow as a page's.
    pub fn saw_file(&mut self, text: &str) {
        self.learnt(Source::Private, text);
        self.saw_links_in(text);
    }

    pub fn saw_links_in(&mut self, text: &str) {
        links(text).for_each(|link| self.saw_link(link));
    }

    /// Notes what a tool returned, apart from what only echoes the model's own input.
    pub fn saw_result(&mut self, source: &Source, input: &Value, output: &Value) {
        let given = leaves(input).join("\n");
        let echoes: HashSet<_> = leaves(input).into_iter().collect();
        for text in leaves(output).iter().filter(|it| !echoes.contains(*it)) {
            self.learnt(source.clone(), text);
            for link in links(text).filter(|link| !given.contains(bare(link))) {
                self.saw_link(link);
            }
        }
    }

    pub fn learnt(&mut self, source: Source, text: &str) {
        if text.is_empty() {
            return;
        }
        self.read
            .entry(source)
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
            options,
            ..
        } = entry;
        let headings = sections.iter().map(|section| &section.name);
        for text in (headings.chain([row, name]).chain(value).chain(href)).chain(options) {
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
        self.carried(&Outgoing::url(url), Some(to))
    }

    /// `to` is `None` for a plugin, which runs on the user's own computer.
    pub(crate) fn carried(&self, outgoing: &Outgoing, to: Option<&Host>) -> Vec<Signal> {
        let own = to.and_then(|host| self.read.get(&Source::Site(host.clone())));
        let mut foreign = outgoing.fragments();
        for harmless in own.into_iter().chain([&self.said]) {
            for fragment in occurring(&foreign, harmless) {
                foreign.remove(fragment);
            }
        }
        // Sites come first, so a vaguer source is named only for what no site accounts for.
        let (mut signals, mut unexplained) = (Vec::new(), foreign.clone());
        for (source, text) in &self.read {
            let (signal, fragments) = match source {
                Source::Site(host) if Some(host) == to => continue,
                Source::Site(host) => (Signal::CarriedText { from: host.clone() }, &foreign),
                Source::Earlier => (Signal::EarlierText, &unexplained),
                Source::Private if to.is_none() => continue,
                Source::Private => (Signal::PrivateText, &unexplained),
            };
            let found = occurring(fragments, text);
            signals.extend((!found.is_empty()).then_some(signal));
            for fragment in found {
                unexplained.remove(fragment);
            }
        }
        if signals.is_empty() && outgoing.has_blob_with(&foreign) {
            signals.push(Signal::OpaqueData);
        }
        signals
    }
}

fn links(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "<>\"()[]，。".contains(c))
        .filter(|word| word.starts_with("http"))
        .map(|link| link.trim_end_matches(['.', ',', ';']))
}

/// The strings and numbers in a JSON value.
pub(crate) fn leaves(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Number(number) => vec![number.to_string()],
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values().flat_map(leaves).collect(),
        Value::Null | Value::Bool(_) => Vec::new(),
    }
}
