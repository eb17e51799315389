//! Tells whether a page took a step, from what it said before and after.

use std::fmt;

use actions::{
    outline::quoted,
    remarks::{Gesture, Remark, Remarks, Tone, Work},
};

use crate::wording::{self, replace_words};

const MAX_QUOTED: usize = 4;
/// More new lines than this are content, among which any word may come up.
const MAX_PLAIN_LINES: usize = 6;
const MAX_PLAIN_CHARS: usize = 200;

/// How a page turned a step down, in its own words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    Said(String),
    Field {
        name: String,
        message: String,
    },
    /// A status of 0 stands for no reply.
    Status {
        status: u16,
        words: String,
    },
    /// A `confirm` or a `prompt` that the step has no answer to.
    Asked(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match self {
            Self::Said(words) => return write!(f, "The page said {}.", quoted(words)),
            Self::Asked(words) => {
                return write!(f, "The page asked {}, which was dismissed.", quoted(words));
            }
            Self::Field { name, message } => {
                write!(f, "The page did not accept the field {}.", quoted(name))?;
                message
            }
            Self::Status { status: 0, words } => {
                f.write_str("The site did not answer.")?;
                words
            }
            Self::Status { status, words } => {
                write!(f, "The site answered with the status {status}.")?;
                words
            }
        };
        match words.is_empty() {
            true => Ok(()),
            false => write!(f, " It said {}.", quoted(words)),
        }
    }
}

/// One document before a step, and the one in its place now.
#[derive(Debug, Clone, Copy)]
pub struct Aftermath<'a> {
    pub before: &'a Remarks,
    pub after: &'a Remarks,
    /// `after` is of another document.
    pub has_left: bool,
    /// `Other` unless the step was a click or a key.
    pub gesture: Gesture,
}

impl<'a> Aftermath<'a> {
    /// What the step began that has yet to end.
    pub fn work(self) -> Work {
        let is_sign = |line: &Remark| !line.in_row && wording::asks_to_wait(&line.text);
        let shown = (self.fresh().iter()).any(|it| is_sign(it) && !self.was_there(it));
        (self.after.work).max(if shown { Work::Shown } else { Work::None })
    }

    /// Its new words, messages before content.
    pub fn answer(self) -> Option<String> {
        let fresh = self.fresh();
        joined(fresh.iter().copied().filter(|it| it.tone == Tone::Notice))
            .or_else(|| joined(fresh.into_iter()))
    }

    /// While there is work, only the page's new words count: it may yet mend anything else.
    pub fn refusal(self) -> Option<Refusal> {
        let is_over = self.work() == Work::None;
        let complaints = joined(self.fresh().into_iter().filter(|it| self.is_complaint(it)));
        // Some hosts serve every page of a working application as "not found".
        let is_served = self.gesture == Gesture::Link
            && self.after.status == 404
            && self.after.fields.len() > 1;
        let status = match self.has_left {
            true => Some(self.after.status).filter(|status| *status >= 400 && !is_served),
            false => (self.after.failed).filter(|_| is_over || complaints.is_some()),
        };
        if let Some(status) = status {
            let words = complaints.or_else(|| joined(self.fresh().into_iter()));
            let words = words.unwrap_or_default();
            return Some(Refusal::Status { status, words });
        }
        if matches!(self.gesture, Gesture::Other | Gesture::Link) {
            return None;
        }
        if let Some((name, message)) = self.after.invalid.clone() {
            return Some(Refusal::Field { name, message });
        }
        match complaints {
            Some(words) => Some(Refusal::Said(words)),
            None if is_over && self.gesture == Gesture::Submit => self.standing_objection(),
            None => None,
        }
    }

    /// A form that objected as it was filled in may answer its button with nothing more.
    fn standing_objection(self) -> Option<Refusal> {
        if !self.shows_same_form() {
            return None;
        }
        let is_silent = !self.has_left && self.fresh().is_empty();
        let objects = |line: &&Remark| {
            line.in_form && line.tone == Tone::Error && wording::complains(&line.text)
        };
        let words = joined(self.after.lines.iter().filter(objects)).filter(|_| is_silent);
        let mut flagged = self.after.flagged.iter();
        match flagged.find(|name| is_silent || !self.before.flagged.contains(name)) {
            Some(name) => Some(Refusal::Field {
                name: name.clone(),
                message: (words.or_else(|| joined(self.fresh().into_iter()))).unwrap_or_default(),
            }),
            None => words.map(Refusal::Said),
        }
    }

    fn was_there(self, line: &Remark) -> bool {
        self.before.lines.iter().any(|old| old.text == line.text)
    }

    /// A second refusal is in the same words as the first.
    fn fresh(self) -> Vec<&'a Remark> {
        let is_repeated = |line: &Remark| match self.has_left {
            true => line.tone == Tone::Error && line.in_form,
            false => line.is_rewritten && line.tone != Tone::Plain,
        };
        let is_fresh = |line: &&Remark| {
            !self.was_there(line) || is_repeated(line) && wording::tells_of_failure(&line.text)
        };
        self.after.lines.iter().filter(is_fresh).collect()
    }

    fn shows_same_form(self) -> bool {
        let (before, after) = (&self.before.fields, &self.after.fields);
        !before.is_empty() && before.iter().all(|name| after.contains(name))
    }

    fn was_sent_back(self) -> bool {
        self.gesture == Gesture::Submit && self.shows_same_form()
    }

    /// Another page, another part of a form or a new dialog brings hints and warnings of its own.
    fn has_moved_on(self, line: &Remark) -> bool {
        let has_new_field = (self.after.fields.iter()).any(|it| !self.before.fields.contains(it));
        let has_new_dialog = line.in_dialog && !self.before.lines.iter().any(|it| it.in_dialog);
        has_new_dialog || (self.has_left || has_new_field) && !self.was_sent_back()
    }

    fn is_complaint(self, line: &Remark) -> bool {
        // A page that shows what was entered has not said it.
        let values = self.before.values.iter().map(|it| it.to_lowercase());
        let text = values.fold(line.text.to_lowercase(), |text, value| {
            replace_words(&text, &value, "")
        });
        let has_moved_on = self.has_moved_on(line);
        let is_worded_so = match has_moved_on {
            true => wording::tells_of_failure(&text),
            false => {
                let is_denial = wording::denies(&text) && !wording::tells_of_success(&text);
                wording::complains(&text) || is_denial && self.was_sent_back()
            }
        };
        let is_answer = !has_moved_on
            && text.chars().filter(|c| c.is_alphabetic()).count() > 1
            && !wording::tells_of_success(&text);
        match line.tone {
            Tone::Error if !line.in_row || line.in_form => is_worded_so || is_answer,
            _ if line.in_row && !line.in_form => false,
            Tone::Red => is_worded_so || is_answer && line.in_form && self.shows_same_form(),
            Tone::Notice => is_worded_so && !self.is_good_news(&text),
            _ => {
                let is_message = text.chars().count() <= MAX_PLAIN_CHARS
                    && self.fresh().len() <= MAX_PLAIN_LINES
                    && !self.is_good_news(&text);
                let is_to_a_form = self.shows_same_form() || wording::tells_of_failure(&text);
                is_message && is_worded_so && is_to_a_form
            }
        }
    }

    /// As in "Saved. You must confirm your address".
    fn is_good_news(self, text: &str) -> bool {
        let is_denied = ["not", "cannot", "can't", "must", "before"]
            .iter()
            .any(|it| wording::has_words(text.split(['.', '!']).next().unwrap_or(text), it));
        wording::tells_of_success(text) && !wording::tells_of_failure(text) && !is_denied
    }
}

/// What an `alert` says, if that is a complaint.
pub fn of_alert(message: &str) -> Option<Refusal> {
    let is_complaint = wording::tells_of_failure(message)
        || (wording::complains(message) || wording::denies(message))
            && !wording::tells_of_success(message);
    is_complaint.then(|| Refusal::Said(message.to_owned()))
}

fn joined<'a>(lines: impl Iterator<Item = &'a Remark>) -> Option<String> {
    let mut texts: Vec<_> = lines.take(MAX_QUOTED).map(|it| it.text.as_str()).collect();
    texts.dedup();
    (!texts.is_empty()).then(|| texts.join(" · "))
}
