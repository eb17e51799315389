//! The outline: a page's controls as lines of text, within a byte budget.
//!
//! Page text cannot forge a line, because it only ever appears quoted or as one bare word.

use std::fmt::Write;

use serde::Deserialize;

use crate::{Index, Secret, vocabulary::is_secret_parameter};

/// The size of a whole `browser_get_elements` result, as JSON.
pub const LISTING_BYTES: usize = 7_800;
/// The size of the lines in an outcome.
pub const CHANGES_BYTES: usize = 3_000;

/// One control, as the page describes it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// Its number within its document.
    pub id: u32,
    pub role: String,
    pub name: String,
    /// For a secret field, only whether it is empty.
    pub value: Option<String>,
    pub secret: Option<Secret>,
    /// Words such as `checked` or `options=3`.
    pub states: Vec<String>,
    pub href: Option<String>,
    /// The headings and groups that it is under, outermost first.
    pub sections: Vec<Section>,
    /// The text beside it, where its name alone does not tell it apart.
    pub row: String,
    /// For a frame, the origin of its source, which may be empty.
    pub frame: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Section {
    pub role: String,
    pub name: String,
}

impl Entry {
    /// What tells it from others of its name: its row, else its innermost section.
    pub fn context(&self) -> &str {
        match self.sections.last() {
            Some(section) if self.row.is_empty() => &section.name,
            _ => &self.row,
        }
    }

    fn line(&self, index: Index, page: &str) -> String {
        let mut line = format!("[{index}] {} {}", word(&self.role, 30), quoted(&self.name));
        match (&self.value, self.secret) {
            (Some(_), Some(_)) => line.push_str(" value=(hidden)"),
            (Some(value), None) => line.extend([" value=", &quoted(clip(value, 200).as_str())]),
            (None, _) => {}
        }
        for state in &self.states {
            line.extend([" ", &word(state, 40)]);
        }
        if let Some(href) = &self.href {
            line.extend([" ", &word(relative(href, page), 120)]);
        }
        if let Some(origin) = self.frame.as_deref().filter(|origin| !origin.is_empty()) {
            line.extend([" ", &word(origin, 120)]);
        }
        line
    }
}

/// Where entries are: a document's URL, and the frame that shows it unless it is the top one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Whereabouts {
    pub url: String,
    pub frame: Option<String>,
}

#[derive(Debug, Default)]
pub struct Outline {
    text: String,
    room: usize,
    frame: Option<String>,
    sections: Vec<Section>,
    /// The row that was last named, and the name of the last control.
    row: String,
    name: String,
}

impl Outline {
    pub fn new(bytes: usize) -> Self {
        Self {
            room: bytes,
            ..Self::default()
        }
    }

    /// Adds a control under the context lines that it needs, or returns false if they do not fit.
    pub fn control(&mut self, index: Index, entry: &Entry, at: &Whereabouts, remark: &str) -> bool {
        let mut lines = String::new();
        let moved = at.frame != self.frame;
        match &at.frame {
            Some(name) if moved => {
                let host = crate::Host::of_url(&at.url).map(|host| format!(" {host}"));
                _ = writeln!(lines, "frame {}{}", quoted(name), host.unwrap_or_default());
            }
            None if moved => lines.push_str("(end of frame)\n"),
            _ => {}
        }
        let shared = entry
            .sections
            .iter()
            .zip(&self.sections)
            .take_while(|(a, b)| !moved && a == b)
            .count();
        let left = if moved {
            &[][..]
        } else {
            &self.sections[shared..]
        };
        if let Some(group) = left.iter().find(|section| section.role != "heading")
            && entry.sections.len() == shared
        {
            _ = writeln!(lines, "(end of {})", word(&group.role, 30));
        }
        for Section { role, name } in &entry.sections[shared..] {
            _ = writeln!(lines, "{} {}", word(role, 30), quoted(name));
        }
        let was_just_said = lines.is_empty() && [&self.row, &self.name].contains(&&entry.row);
        if !entry.row.is_empty() && !was_just_said {
            _ = writeln!(lines, "text {}", quoted(&entry.row));
        }
        lines.extend([&entry.line(index, &at.url), remark]);
        let fits = self.push(&lines);
        if fits {
            self.frame.clone_from(&at.frame);
            self.sections.clone_from(&entry.sections);
            self.row.clone_from(&entry.row);
            self.name.clone_from(&entry.name);
        }
        fits
    }

    /// The bytes that are left.
    pub fn room(&self) -> usize {
        self.room
    }

    /// Adds a line of page text.
    pub fn text(&mut self, role: &str, text: &str) -> bool {
        self.push(&format!("{} {}", word(role, 30), quoted(text)))
    }

    /// The lines, and after them how many controls were left out.
    pub fn finish(mut self, below: usize, above: usize) -> String {
        for (count, place) in [(below, "below"), (above, "above")] {
            if count > 0 {
                _ = writeln!(self.text, "({count} more {place})");
            }
        }
        self.text.trim_end().to_owned()
    }

    /// The first lines always fit, so that paging moves on whatever a page holds.
    fn push(&mut self, lines: &str) -> bool {
        let cost = json_size(lines);
        let fits = cost <= self.room || self.text.is_empty();
        if fits {
            self.room = self.room.saturating_sub(cost);
            self.text.extend([lines, "\n"]);
        }
        fits
    }
}

/// The bytes that a text takes as a JSON string.
pub fn json_size(text: &str) -> usize {
    let escaped = |byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
        0..0x20 => 6,
        _ => 1,
    };
    2 + text.bytes().map(escaped).sum::<usize>()
}

/// At most `limit` characters of `text`, ending in an ellipsis where some were left out.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some(_) => text
            .chars()
            .take(limit.saturating_sub(1))
            .chain(['…'])
            .collect(),
        None => text.to_owned(),
    }
}

/// A tab's address as a result shows it.
pub fn address(url: &str) -> String {
    address_within(url, 500)
}

/// An address for a model to read, without the secret fields that a form sent by GET puts there.
pub fn address_within(url: &str, limit: usize) -> String {
    let Some((path, query)) = url.split_once('?') else {
        return clip(url, limit);
    };
    let shown = |pair: &str| match pair.split_once('=') {
        Some((name, value)) if !value.is_empty() && is_secret_parameter(name) => {
            format!("{name}=(hidden)")
        }
        _ => pair.to_owned(),
    };
    let pairs: Vec<_> = clip(query, 4 * limit).split('&').map(shown).collect();
    clip(&format!("{path}?{}", pairs.join("&")), limit)
}

/// A JSON string that no reader takes for more than one line.
pub fn quoted(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    if json.is_ascii() {
        return json;
    }
    json.replace('\u{85}', "\\u0085")
        .replace('\u{2028}', "\\u2028")
        .replace('\u{2029}', "\\u2029")
}

fn word(text: &str, characters: usize) -> String {
    let mut word = String::with_capacity(text.len());
    for byte in text.bytes() {
        match byte {
            b'!'..=b'~' if !b"\"[]".contains(&byte) => word.push(byte.into()),
            _ => _ = write!(word, "%{byte:02X}"),
        }
    }
    clip(&word, characters)
}

/// A link within the page's own origin needs only its path, and one within the page its fragment.
fn relative<'a>(href: &'a str, page: &str) -> &'a str {
    let page = page.split('#').next().unwrap_or(page);
    let origin = page
        .match_indices('/')
        .nth(2)
        .map_or(page, |(slash, _)| &page[..slash]);
    let fragment = href.strip_prefix(page).filter(|rest| rest.starts_with('#'));
    let path = href
        .strip_prefix(origin)
        .filter(|rest| rest.starts_with('/') && !rest.starts_with("//"));
    fragment.or(path).unwrap_or(href)
}
