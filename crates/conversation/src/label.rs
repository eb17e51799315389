//! The names of what went with a question. A station may store these, though never the things.

use extension_state::registry::short_hash;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::context::{Item, one_line};

const NAME_LENGTH: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub kind: Kind,
    /// Of a selection, its page's.
    pub name: String,
    /// How a selection begins. It is page text, and so is not stored.
    #[serde(skip)]
    pub quote: Option<String>,
    /// It went with that question alone, as the page does with "Summarize page".
    #[serde(default)]
    pub once: bool,
    /// Of a page's text, a hash of its address: two pages may have one title.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Tab,
    Selection,
    Page,
    Document,
    #[serde(other)]
    File,
}

impl Label {
    pub fn of(item: &Item) -> Self {
        let (kind, name) = match item {
            Item::CurrentTab(page) | Item::Outline { page, .. } => (Kind::Tab, page.name()),
            Item::PageText { page, .. } => (Kind::Page, page.name()),
            Item::Selection { page, .. } => (Kind::Selection, page.name()),
            Item::ExactMessage(_) => (Kind::Selection, String::new()),
            Item::File { name, .. } => (Kind::File, name.clone()),
            Item::UploadOnly(file) => (Kind::File, file.name.clone()),
            Item::Document { title, .. } => (Kind::Document, title.clone()),
        };
        Self {
            kind,
            name: one_line(&name, NAME_LENGTH),
            quote: match item {
                Item::Selection { text, .. } => Some(one_line(text, NAME_LENGTH)),
                _ => None,
            },
            once: false,
            source: match item {
                Item::PageText { page, .. } => Some(short_hash(&page.url)),
                _ => None,
            },
        }
    }

    /// Those of `sent`, of which `own` are the question's alone. The tab in front goes with every
    /// question, and so tells nothing of this one.
    pub fn all(sent: &[Item], own: &[Item]) -> Vec<Self> {
        let labels = sent.iter().map(|item| Self {
            once: own.contains(item),
            ..Self::of(item)
        });
        labels.filter(|label| label.kind != Kind::Tab).collect()
    }

    /// Another client may have stored anything there.
    pub fn read(about: &Value) -> Vec<Self> {
        let entries = about.as_array().into_iter().flatten().cloned();
        entries
            .filter_map(|entry| serde_json::from_value(entry).ok())
            .collect()
    }

    pub fn is_text_of(&self, url: &str) -> bool {
        self.source == Some(short_hash(url))
    }

    pub fn is_among(&self, others: &[Self]) -> bool {
        (others.iter()).any(|other| (other.kind, &other.name) == (self.kind, &self.name))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::context::Page;

    #[test]
    fn a_label_holds_a_name_and_neither_the_text_nor_a_secret_in_the_address() {
        let page = Page {
            url: "https://shop.example/?password=hunter2".into(),
            title: String::new(),
        };
        let sent = [
            Item::CurrentTab(page.clone()),
            Item::Selection {
                page,
                text: "Private".into(),
            },
        ];
        let stored = json!(Label::all(&sent, &sent[1..]));
        assert_eq!(
            stored,
            json!([{"kind": "selection", "name": "https://shop.example/?password=(hidden)", "once": true}])
        );
        assert!(Label::of(&sent[1]).is_among(&Label::read(&stored)));
    }

    #[test]
    fn what_another_client_stored_is_skipped() {
        for about in [json!(null), json!("text"), json!([1, {"kind": "page"}])] {
            assert_eq!(Label::read(&about), []);
        }
    }
}
