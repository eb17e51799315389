//! A typed value in `chrome.storage.local`.

use std::{marker::PhantomData, rc::Rc};

use chrome::{ChromeError, Listener, locks, storage::LOCAL};
use extension_state::stored::{Reading, aside_key, quota_size, read_setting};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use wasm_bindgen_futures::spawn_local;

/// What long lists must leave free. A rotated token that did not fit would be lost for good.
const RESERVE: usize = 1 << 20;
/// A value up to this size may use the reserve, so that full storage blocks no switch.
const SMALL: usize = RESERVE / 8;

/// A stored value, which is `T::default()` until it is set. If what is stored cannot be read as a
/// `T`, it is moved to a key of its own before anything takes its place.
pub struct Key<T> {
    name: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> Key<T> {
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            value: PhantomData,
        }
    }

    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl<T: Serialize + DeserializeOwned + Default + 'static> Key<T> {
    pub async fn get(self) -> T {
        let stored = LOCAL.get::<Value>(self.name).await.unwrap_or_default();
        match read_setting(stored.as_ref()) {
            Reading::Whole(value) => value,
            Reading::Salvaged(value) => self.update(|_| ()).await.unwrap_or(value),
        }
    }

    pub async fn set(self, value: &T) -> Result<(), ChromeError> {
        let _lock = locks::acquire(self.name).await?;
        let (_, writes) = self.read_for_writing().await?;
        write(writes, self.name, serde_json::to_value(value)?).await
    }

    /// Changes the value with no other context writing in between, and returns the new one.
    pub async fn update(self, change: impl FnOnce(&mut T)) -> Result<T, ChromeError> {
        let _lock = locks::acquire(self.name).await?;
        let (mut value, writes) = self.read_for_writing().await?;
        change(&mut value);
        write(writes, self.name, serde_json::to_value(&value)?).await?;
        Ok(value)
    }

    /// Calls `callback` after every change, whichever context made it.
    pub fn watch(self, callback: impl Fn(T) + 'static) -> Listener {
        let callback = Rc::new(callback);
        LOCAL.on_changed(move |keys| {
            if keys.iter().any(|key| key == self.name) {
                let callback = Rc::downgrade(&callback);
                spawn_local(async move {
                    if let (value, Some(callback)) = (self.get().await, callback.upgrade()) {
                        callback(value);
                    }
                });
            }
        })
    }

    /// The value, and what must be written along with its successor.
    async fn read_for_writing(self) -> Result<(T, Map<String, Value>), ChromeError> {
        let stored = LOCAL.get::<Value>(self.name).await?;
        let reading = read_setting(stored.as_ref());
        let unreadable = stored.filter(|_| matches!(reading, Reading::Salvaged(_)));
        let aside = unreadable.map(|original| set_aside(self.name, original));
        Ok((reading.into_value(), aside.into_iter().collect()))
    }
}

impl<T: Serialize + DeserializeOwned + 'static> Key<Vec<T>> {
    /// Adds `item`, and keeps the last `most`. They must be few enough to need no check for room.
    /// With `same_field`, it takes the place of an item that has its value in that field.
    pub async fn push(
        self,
        item: T,
        most: u32,
        same_field: Option<&str>,
    ) -> Result<(), ChromeError> {
        let _lock = locks::acquire(self.name).await?;
        if LOCAL.push(self.name, &item, most, same_field).await? {
            return Ok(());
        }
        let (mut list, writes) = self.read_for_writing().await?;
        list.push(item);
        write(writes, self.name, serde_json::to_value(&list)?).await
    }
}

/// The storage entry that keeps the unreadable value of `key`.
pub fn set_aside(key: &str, original: Value) -> (String, Value) {
    (aside_key(key, js_sys::Date::now() as u64), original)
}

async fn write(mut writes: Map<String, Value>, key: &str, value: Value) -> Result<(), ChromeError> {
    writes.insert(key.to_owned(), value);
    let size = quota_size(&writes);
    if size > SMALL {
        let (all, own) =
            futures::try_join!(LOCAL.bytes_in_use(None), LOCAL.bytes_in_use(Some(key)))?;
        if size > own && all + size - own + RESERVE > LOCAL.quota() {
            return Err(ChromeError::quota_exceeded());
        }
    }
    LOCAL.set_many(&writes).await
}
