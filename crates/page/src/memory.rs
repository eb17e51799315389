//! What the executors remember for one caller, from one action to the next.

use std::{
    collections::{HashMap, VecDeque},
    rc::Rc,
};

use actions::{Facts, Field, Indices, TabId, dialog::Dialog, file::Origin};
use serde::{Deserialize, Serialize};

use crate::{
    document::{Document, Element},
    listing::Listing,
    page_text::PageText,
};

#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    pub indices: Indices<Element>,
    /// The frames that have been listed, which are the ones worth watching for changes.
    pub frames: Vec<Rc<Document>>,
    /// The fields that failed forms did fill, until an outcome has reported them.
    pub unreported: Vec<(TabId, Field)>,
    /// What each control asked in native dialogs, the last time that it did.
    #[serde(with = "actions::pairs")]
    pub questions: HashMap<Element, Vec<String>>,
    /// Those that the last input raised, and the facts of its control, which outlast its page.
    #[serde(skip)]
    pub raised: Vec<Dialog>,
    pub last_facts: Option<Facts>,
    #[serde(skip)]
    pub listings: Recent<Listing>,
    #[serde(skip)]
    pub readings: Recent<PageText>,
    #[serde(skip)]
    pub file_readings: Recent<FileText>,
    /// When the task began, and when the user last handed each tab back, in epoch milliseconds.
    pub began: f64,
    #[serde(with = "actions::pairs")]
    pub handed_back: HashMap<TabId, f64>,
    /// The document of the last input, which may yet begin a download.
    pub acted_on: Option<Rc<Document>>,
}

impl Memory {
    pub fn note_frame(&mut self, document: Rc<Document>) {
        self.frames.retain(|known| known.id != document.id);
        self.frames.push(document);
    }
}

pub struct FileText {
    pub name: String,
    /// Empty unless a tab shows the file.
    pub url: String,
    pub origin: Origin,
    pub text: String,
}

/// The last few of something that cursors refer to, each under a number of its own.
pub struct Recent<T> {
    items: VecDeque<(u32, Rc<T>)>,
}

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self {
            items: VecDeque::new(),
        }
    }
}

impl<T> Recent<T> {
    const KEPT: usize = 8;

    pub fn keep(&mut self, item: Rc<T>) -> u32 {
        let number = self.items.back().map_or(1, |(last, _)| last + 1);
        self.items.push_back((number, item));
        if self.items.len() > Self::KEPT {
            self.items.pop_front();
        }
        number
    }

    pub fn get(&self, number: u32) -> Option<Rc<T>> {
        self.items
            .iter()
            .find(|(kept, _)| *kept == number)
            .map(|(_, item)| item.clone())
    }
}
