//! The chips above the composer.

use conversation::context::Item;
use leptos::prelude::*;
use session::Tab;
use web_sys::FileList;

use super::{
    files::{self, Attached},
    front::Front,
    picture::Picture,
    shelf::Chips,
    tabs,
};
use crate::{note::Note, tasks::Tasks, words};

const MAX_ATTACHED: usize = 10;

#[derive(Clone, Copy)]
pub struct Attachments {
    pub front: Front,
    /// Tabs, files and documents. A station stores none of them, so they go with every turn until
    /// the user removes them.
    pub items: RwSignal<Vec<Item>>,
    /// They go with the next message, and the station keeps them.
    pub pictures: RwSignal<Vec<Picture>>,
    /// The files that are still being read.
    pub unread: RwSignal<Vec<web_sys::File>, LocalStorage>,
    /// How many files and tabs are still being read.
    pub reading: RwSignal<u32>,
    /// Something has been attached since the last message.
    pub has_unsent: RwSignal<bool>,
    /// Those of `items` that came back with an unsent question, and go with one message only.
    given_back: StoredValue<Vec<Item>>,
    tasks: Tasks,
    note: RwSignal<Option<Note>>,
}

impl Attachments {
    pub fn new(tasks: Tasks, note: RwSignal<Option<Note>>, on_screen: Signal<bool>) -> Self {
        let (items, pictures, reading, has_unsent) = Default::default();
        Self {
            front: Front::watch(tasks, on_screen),
            items,
            pictures,
            unread: RwSignal::new_local(Vec::new()),
            reading,
            has_unsent,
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

    /// The chip of the tab in front, unless that page's whole text is attached.
    pub fn front_item(self) -> Option<Item> {
        let front = self.front.item()?;
        (!self.items.read().iter().any(|item| item.replaces(&front))).then_some(front)
    }

    /// All of a question's context. Page text of its `own` takes the place of the front tab's chip,
    /// unless that is a selection on another page.
    /// So does a selection that it had `before`, unless the user has removed that or made another.
    pub fn context_with(self, own: &[Item], before: &[Item]) -> Vec<Item> {
        let is_selection = |item: &Item| matches!(item, Item::Selection { .. });
        let url = |item: &Item| item.site_text().map(|it| it.0.to_owned());
        let front = untrack(|| match self.front_item() {
            Some(item) if is_selection(&item) && !own.iter().any(|it| url(it) == url(&item)) => {
                Some(item)
            }
            _ if !own.is_empty() => None,
            tab => (before.iter())
                .find(|item| is_selection(item) && !self.front.is_unwanted(item))
                .cloned()
                .or(tab),
        });
        let mut attached = self.items.get_untracked();
        attached.retain(|item| !own.iter().chain(&front).any(|it| it.replaces(item)));
        (front.into_iter().chain(own.iter().cloned()).chain(attached)).collect()
    }

    /// Attaches again what went with a question that was not sent.
    pub fn give_back(self, pictures: &[Picture], context: &[Item]) {
        let since = self.take_pictures();
        (pictures.iter().cloned().chain(since)).for_each(|picture| self.add_picture(picture));
        for item in context {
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
        items.retain(|other| !item.replaces(other));
        items.push(item);
        self.has_unsent.set(true);
    }

    fn add_picture(self, picture: Picture) {
        let mut pictures = self.pictures.write();
        if !pictures.contains(&picture) {
            pictures.push(picture);
        }
        self.has_unsent.set(true);
    }

    pub fn restore(self, chips: &Chips, is_draft: bool) {
        let has_unsent = is_draft || self.has_unsent.get_untracked();
        chips.items.iter().for_each(|item| self.add(item.clone()));
        self.give_back(&chips.pictures, &[]);
        chips
            .unread
            .iter()
            .for_each(|file| self.attach_file(file.clone()));
        self.has_unsent.set(has_unsent);
    }

    pub fn attach_files(self, files: &FileList) {
        for file in (0..files.length()).filter_map(|at| files.get(at)) {
            self.attach_file(file);
        }
    }

    fn attach_file(self, file: web_sys::File) {
        if !files::is_too_large(&file) {
            self.unread.write().push(file.clone());
        }
        self.attach(async move {
            let outcome = files::read(file.clone()).await;
            self.unread.write().retain(|it| *it != file);
            outcome
        });
    }

    pub fn attach_tab(self, tab: Tab) {
        self.attach(async move { tabs::read("attach_tab", &tab).await.map(Attached::Item) });
    }

    pub fn attach_screenshot(self) {
        self.attach(async move {
            let tab = self.front.refresh_tab().await.ok_or(words::page_closed())?;
            tabs::screenshot(&tab).await.map(Attached::Picture)
        });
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
                Ok(Attached::Picture(picture)) => self.add_picture(picture),
                Ok(Attached::UploadOnly(file, why)) => {
                    self.add(Item::UploadOnly(file));
                    if let Some(why) = why {
                        self.refuse(words::attached_for_upload(&why));
                    }
                }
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
