//! What goes to the model along with a question.

mod files;
mod front;
mod picture;
mod readers;
mod tabs;

use bridge::chat::context::Item;
use leptos::prelude::*;

pub use self::{
    front::{Front, front_tab, page_of},
    picture::{BlobUrl, Picture},
    tabs::request_site,
};
use crate::{
    chat::{Note, Question},
    tasks::Tasks,
    words,
};

const MAX_ATTACHED: usize = 10;

#[derive(Clone, Copy)]
pub struct Attachments {
    pub front: Front,
    /// Tabs, files and documents. A station stores none of them, so they go with every turn until
    /// the user removes them.
    pub items: RwSignal<Vec<Item>>,
    /// They go with the next message, and the station keeps them.
    pub pictures: RwSignal<Vec<Picture>>,
    /// How many files and tabs are still being read.
    pub reading: RwSignal<u32>,
    /// Those of `items` that came back with an unsent question, and go with one message only.
    given_back: StoredValue<Vec<Item>>,
    tasks: Tasks,
    note: RwSignal<Option<Note>>,
}

enum Attached {
    Item(Item),
    Picture(Picture),
}

impl Attachments {
    pub fn new(tasks: Tasks, note: RwSignal<Option<Note>>, on_screen: Signal<bool>) -> Self {
        let (items, pictures, reading) = Default::default();
        Self {
            front: Front::watch(tasks, on_screen),
            items,
            pictures,
            reading,
            given_back: StoredValue::default(),
            tasks,
            note,
        }
    }

    pub fn has_pictures(self) -> bool {
        !self.pictures.read_untracked().is_empty()
    }

    pub fn take_pictures(self) -> Vec<Picture> {
        std::mem::take(&mut *self.pictures.write())
    }

    /// All of a question's context. Page text of its own takes the place of the front tab's chip.
    pub fn context_with(self, own: Vec<Item>) -> Vec<Item> {
        let front = if own.is_empty() {
            untrack(|| self.front.item())
        } else {
            None
        };
        front
            .into_iter()
            .chain(own)
            .chain(self.items.get_untracked())
            .collect()
    }

    /// Attaches again what went with a question that was not sent.
    pub fn give_back(self, question: &Question) {
        self.pictures
            .write()
            .splice(..0, question.pictures.iter().cloned());
        for item in &question.context {
            let before = self.items.read_untracked().len();
            self.add(item.clone());
            if self.items.read_untracked().len() > before {
                self.given_back.write_value().push(item.clone());
            }
        }
    }

    pub fn take_given_back(self) -> Vec<Item> {
        let given_back = std::mem::take(&mut *self.given_back.write_value());
        let mut items = self.items.write();
        items
            .extract_if(.., |item| given_back.contains(item))
            .collect()
    }

    pub fn add(self, item: Item) {
        let mut items = self.items.write();
        items.retain(|other| match (other, &item) {
            (Item::Document { .. }, Item::Document { .. }) => false,
            (Item::PageText { page: old, .. }, Item::PageText { page: new, .. }) => {
                old.url != new.url
            }
            _ => *other != item,
        });
        items.push(item);
    }

    /// Attaches what `read` gives, or shows why it could not. Nothing else changes either way.
    fn attach(self, read: impl Future<Output = Result<Attached, String>> + 'static) {
        self.note.set(None);
        *self.reading.write() += 1;
        self.tasks.spawn(async move {
            let outcome = read.await;
            *self.reading.write() -= 1;
            let count = self.items.read_untracked().len() + self.pictures.read_untracked().len();
            match outcome {
                Ok(_) if count >= MAX_ATTACHED => {
                    self.refuse(words::too_many_attached(MAX_ATTACHED))
                }
                Ok(Attached::Item(item)) => self.add(item),
                Ok(Attached::Picture(picture)) => self.pictures.write().push(picture),
                Err(why) => self.refuse(why),
            }
        });
    }

    /// Several files may be refused at once, and each gets its line.
    fn refuse(self, why: String) {
        self.note.update(|note| match note {
            Some(Note::Error(earlier)) if !earlier.contains(&why) => {
                *earlier = format!("{earlier}\n{why}")
            }
            _ => *note = Some(Note::Error(why)),
        });
    }
}
