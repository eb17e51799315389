//! The outline: a page's controls as lines of text, within a byte budget.
//!
//! Page text cannot forge a line, because it only ever appears quoted or as one bare word.

use std::{borrow::Cow, fmt::Write};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Index, Secret, secret, vocabulary::is_payment};

/// The size of a whole `browser_get_elements` result, as JSON.
pub const LISTING_BYTES: usize = 7_800;
/// The size of the lines in an outcome.
pub const CHANGES_BYTES: usize = 3_000;
/// The size of the lines in a first look at a page.
pub const LOOK_BYTES: usize = 3_900;
/// What stands between the cells of a row.
pub const CELLS: &str = " | ";

/// One control, or one line of the text among the controls, as the page describes it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Entry {
    /// Its number within its document. Text has that of the scan that found it.
    pub id: u32,
    pub role: String,
    pub name: String,
    /// For a secret field, only whether it is empty.
    pub value: Option<String>,
    pub secret: Option<Secret>,
    /// Words such as `checked` or `options=3`.
    pub states: Vec<String>,
    /// The choices of a short native list.
    #[ts(as = "Option<_>", optional)]
    pub options: Vec<String>,
    pub href: Option<String>,
    /// The headings and groups that it is under, outermost first.
    pub sections: Vec<Section>,
    /// The text of its row, or the label beside it.
    #[ts(as = "Option<_>", optional)]
    pub row: String,
    /// It belongs to a row or a labelled group, which later controls must not seem to be part of.
    #[ts(as = "Option<_>", optional)]
    pub in_row: bool,
    /// The number of the control that is its row, and so has said the row's text in its name.
    pub holder: Option<u32>,
    /// It is no control, but the text in `name`.
    #[ts(as = "Option<_>", optional)]
    pub prose: bool,
    /// Present when a workflow is looking for its target.
    pub former: Option<Former>,
    /// For a frame, the origin of its source, which may be empty.
    pub frame: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
pub struct Section {
    pub role: String,
    pub name: String,
}

/// A control as release 0.1 described it, and so as the workflows saved then know it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, TS)]
pub struct Former {
    pub name: String,
    pub context: String,
    pub section: String,
    /// It is in one of a list's records, which that release knew only by a namesake in the next.
    pub in_record: bool,
}

impl Entry {
    /// What tells it from others of its name: its row, else its innermost section.
    pub fn context(&self) -> String {
        match self.sections.last() {
            Some(section) if self.row.is_empty() => section.name.clone(),
            _ => self.row.replace(CELLS, " "),
        }
    }

    /// The text of its row, less what its heading says, or nothing if its name says the rest.
    fn row_to_show(&self) -> String {
        let heading = self.sections.last().map(|section| section.name.as_str());
        let cells: Vec<_> = (self.row.split(CELLS))
            .filter(|cell| Some(*cell) != heading)
            .collect();
        if cells.iter().all(|cell| *cell == self.name) {
            return String::new();
        }
        cells.join(CELLS)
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
        if !self.options.is_empty() {
            let options: Vec<_> = self.options.iter().map(|it| quoted(it)).collect();
            line.extend([" options=", &options.join(",")]);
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
pub struct Location {
    pub url: String,
    pub frame: Option<String>,
}

#[derive(Debug, Default)]
pub struct Outline {
    text: String,
    room: usize,
    frame: Option<String>,
    sections: Vec<Section>,
    /// The row that was last named, and the name and number of the last control.
    row: String,
    name: String,
    id: Option<u32>,
    /// A control that came next would read as part of the row that was last named.
    in_row: bool,
}

impl Outline {
    pub fn new(bytes: usize) -> Self {
        Self {
            room: bytes,
            ..Self::default()
        }
    }

    /// Adds a control under the context lines that it needs, or returns false if they do not fit.
    pub fn control(&mut self, index: Index, entry: &Entry, at: &Location, remark: &str) -> bool {
        let mut lines = self.crossing(at);
        let moved = at.frame != self.frame;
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
        // After a card, the heading that was above it applies again.
        let is_back = entry.sections.len() == shared && !left.is_empty() && lines.is_empty();
        match entry.sections.last() {
            Some(Section { role, name }) if is_back => {
                _ = writeln!(lines, "{} {}", word(role, 30), quoted(name));
            }
            None if is_back => lines.push_str("(end of section)\n"),
            _ => {}
        }
        for Section { role, name } in &entry.sections[shared..] {
            let line = format!("{} {}", word(role, 30), quoted(name));
            // An outcome may just have given it as new text.
            if !lines.is_empty() || self.text.lines().next_back() != Some(&line) {
                _ = writeln!(lines, "{line}");
            }
        }
        let row = entry.row_to_show();
        let follows_on = lines.is_empty();
        let is_same_row = follows_on && entry.in_row && entry.row.is_empty()
            || follows_on && !entry.row.is_empty() && entry.row == self.row;
        let is_in_last_name =
            entry.holder.is_some_and(|id| Some(id) == self.id) || row == self.name;
        let mut in_row = is_same_row && self.in_row;
        let was_just_said = is_same_row || follows_on && is_in_last_name;
        if !row.is_empty() && !was_just_said {
            _ = writeln!(lines, "text {}", quoted(&row));
            in_row = entry.in_row;
        } else if follows_on && self.in_row && !is_same_row {
            lines.push_str("(end of row)\n");
        }
        lines.extend([&entry.line(index, &at.url), remark]);
        let fits = self.push(&lines);
        if fits {
            self.frame.clone_from(&at.frame);
            self.sections.clone_from(&entry.sections);
            // A row that this control's name made needless may yet be needed by the next.
            if is_same_row || !row.is_empty() {
                self.row.clone_from(&entry.row);
            } else {
                self.row.clear();
            }
            self.name.clone_from(&entry.name);
            (self.id, self.in_row) = (Some(entry.id), in_row);
        }
        fits
    }

    /// Adds a line of page text, or returns false if it does not fit.
    pub fn prose(&mut self, entry: &Entry, at: &Location) -> bool {
        let mut lines = self.crossing(at);
        _ = write!(lines, "{} {}", word(&entry.role, 30), quoted(&entry.name));
        let fits = self.push(&lines);
        if fits {
            self.frame.clone_from(&at.frame);
            self.sections.clear();
            self.row.clear();
            self.name.clone_from(&entry.name);
            (self.id, self.in_row) = (None, entry.in_row);
        }
        fits
    }

    /// The line that leads into or out of a frame, if `at` is not where the last line was.
    fn crossing(&self, at: &Location) -> String {
        match &at.frame {
            _ if at.frame == self.frame => String::new(),
            Some(name) => {
                let host = crate::Host::of_url(&at.url).map(|host| format!(" {host}"));
                format!("frame {}{}\n", quoted(name), host.unwrap_or_default())
            }
            None => "(end of frame)\n".to_owned(),
        }
    }

    /// The bytes that are left.
    pub fn room(&self) -> usize {
        self.room
    }

    /// Adds a remark of the extension's own, whatever room is left.
    pub fn remark(&mut self, remark: &str) {
        _ = writeln!(self.text, "({remark})");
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

/// The lines of an outline, as a result carries them and a station stores them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lines(pub String);

/// A control of an outline.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    pub index: Index,
    pub role: String,
    pub name: String,
    /// The name of the heading or group that it stands under.
    pub section: Option<String>,
}

impl Lines {
    /// Reads back what [`Outline`] wrote. No other code needs to know the form of a line.
    pub fn controls(&self) -> Vec<Line> {
        let (mut controls, mut section) = (Vec::new(), None);
        for line in self.0.lines() {
            match line
                .strip_prefix('[')
                .and_then(|line| line.split_once("] "))
            {
                Some((index, rest)) => {
                    if let (Ok(index), Some((role, name))) = (index.parse(), role_and_name(rest)) {
                        controls.push(Line {
                            index: Index(index),
                            role: role.to_owned(),
                            name,
                            section: section.clone(),
                        });
                    }
                }
                None if ["text ", "gone ", "(end of row)"]
                    .iter()
                    .any(|it| line.starts_with(it)) => {}
                None => {
                    section = role_and_name(line)
                        .map(|(_, name)| name)
                        .filter(|name| !name.is_empty())
                }
            }
        }
        controls
    }
}

fn role_and_name(line: &str) -> Option<(&str, String)> {
    let (role, rest) = line.split_once(' ')?;
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
    Some((role, strings.next()?.ok()?))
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

/// The same at its full length, for a card.
pub fn without_secrets(url: &str) -> String {
    address_within(url, usize::MAX / 4)
}

fn is_secret_parameter(name: &str) -> bool {
    secret::named_by(name).is_some() || is_payment(name) || name.eq_ignore_ascii_case("cc")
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
    const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'[').add(b']');
    clip(&Cow::from(utf8_percent_encode(text, ESCAPED)), characters)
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
