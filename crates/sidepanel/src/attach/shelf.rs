//! Where a conversation's chips wait while it is not on screen: in this page's memory, and for a
//! draft also in IndexedDB, which outlasts the panel.

use std::cell::RefCell;

use client::page_store;
use conversation::{context::Item, label::Label};
use js_sys::{Array, Promise, Uint8Array};
use protocol::{ImageFormat, SessionId};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Blob;

use super::{files, picture::Picture};
use crate::remembered::Remembered;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = import)]
    fn import(url: &str) -> Promise;

    /// `ts/entry/draft-files.ts`.
    type Database;

    #[wasm_bindgen(method)]
    fn read(this: &Database, station: &str, key: &str) -> Promise;

    #[wasm_bindgen(method)]
    fn write(this: &Database, station: &str, key: &str, chips: Option<Array>) -> Promise;
}

thread_local! {
    /// One promise for all, so that those who wait for it go on in order.
    static DATABASE: Promise = import("/scripts/draft-files.js");
    static HELD: RefCell<Vec<(String, Array)>> = RefCell::default();
}

#[derive(Clone, Default, PartialEq)]
pub struct Chips {
    pub items: Vec<Item>,
    pub pictures: Vec<Picture>,
    pub unread: Vec<web_sys::File>,
}

/// One conversation's place.
#[derive(Clone)]
pub struct Shelf {
    station: String,
    key: String,
}

impl Shelf {
    pub fn of(remembered: Remembered, session: Option<SessionId>) -> Self {
        Self {
            station: remembered.of_station().to_owned(),
            key: remembered.attached_key(session.as_ref()),
        }
    }

    /// For the images that have left the composer with an edit, until that is answered.
    pub fn of_edit(remembered: &Remembered, session: &SessionId) -> Self {
        Self {
            station: remembered.of_station().to_owned(),
            key: remembered.edit_attached_key(session),
        }
    }

    /// The names of the chips that are kept for a draft, which are known without loading anything.
    pub fn names(&self) -> String {
        page_store::get(&self.key).unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.held().is_none() && self.names().is_empty()
    }

    pub fn clear(&self) {
        self.hold(&Chips::default());
        self.keep(None);
    }

    pub fn hold(&self, chips: &Chips) {
        let (key, packed) = (self.key.clone(), chips.pack());
        HELD.with_borrow_mut(|held| {
            held.retain(|it| it.0 != key);
            held.extend((packed.length() > 0).then_some((key, packed)));
        });
    }

    /// Makes the `chips` that are held outlast the panel, or with `None` no longer.
    pub fn keep(&self, chips: Option<&Chips>) {
        let packed = chips.and_then(|_| self.held());
        if packed.is_none() && self.names().is_empty() {
            return;
        }
        let names = chips.map(Chips::names).unwrap_or_default();
        page_store::set(&self.key, &names);
        let Self { station, key } = self.clone();
        // A failure shows when the names are found without their files.
        spawn_local(async move { drop(ask(|it| it.write(&station, &key, packed)).await) });
    }

    /// `None` if they could not be kept.
    pub async fn fetch(&self) -> Option<Chips> {
        let mut kept = None;
        if !self.names().is_empty() {
            kept = ask(|it| it.read(&self.station, &self.key)).await;
        }
        let kept = kept.and_then(|kept| kept.dyn_into().ok());
        Chips::unpack(kept.or_else(|| self.held())?).await
    }

    fn held(&self) -> Option<Array> {
        HELD.with_borrow(|held| Some(held.iter().find(|it| it.0 == self.key)?.1.clone()))
    }
}

async fn ask(request: impl FnOnce(&Database) -> Promise) -> Option<JsValue> {
    let database = JsFuture::from(DATABASE.with(Clone::clone)).await.ok()?;
    JsFuture::from(request(database.unchecked_ref())).await.ok()
}

impl Chips {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.pictures.is_empty() && self.unread.is_empty()
    }

    pub fn names(&self) -> String {
        let items = self.items.iter().map(|item| Label::of(item).name);
        let pictures = self.pictures.iter().filter_map(Picture::file);
        let (pictures, unread) = (
            pictures.map(|it| it.name.clone()),
            self.unread.iter().map(|it| it.name()),
        );
        Vec::from_iter(items.chain(pictures).chain(unread)).join(", ")
    }

    /// Each is `[item as JSON, its file's bytes, whether it is a picture]`, or a file that has yet to be read.
    fn pack(&self) -> Array {
        let pack = |item: &Item, is_picture: bool| {
            let bytes = item
                .file()
                .map(|it| Array::of1(&Uint8Array::from(&*it.bytes)));
            let blob = bytes.and_then(|parts| Blob::new_with_u8_array_sequence(&parts).ok());
            let json = serde_json::to_string(item).unwrap_or_default();
            Array::of3(&json.into(), &blob.into(), &is_picture.into())
        };
        let pictures = self.pictures.iter().filter_map(Picture::file);
        let pictures = pictures.map(|file| pack(&Item::UploadOnly(file.clone()), true));
        let items = self.items.iter().map(|item| pack(item, false));
        let read = items.chain(pictures).map(JsValue::from);
        read.chain(self.unread.iter().map(JsValue::from)).collect()
    }

    async fn unpack(packed: Array) -> Option<Self> {
        let mut chips = Self::default();
        for entry in packed.to_vec() {
            if let Some(file) = entry.dyn_ref::<web_sys::File>() {
                chips.unread.push(file.clone());
                continue;
            }
            let entry: Array = entry.dyn_into().ok()?;
            let mut item: Item = serde_json::from_str(&entry.get(0).as_string()?).ok()?;
            if let Some(file) = item.file_mut() {
                file.bytes = files::bytes(entry.get(1).dyn_ref()?).await?;
            }
            match item {
                Item::UploadOnly(file) if entry.get(2).is_truthy() => {
                    let format = ImageFormat::of(&file.bytes)?;
                    chips.pictures.push(Picture::of_file(file, format).ok()?);
                }
                item => chips.items.push(item),
            }
        }
        Some(chips)
    }
}
