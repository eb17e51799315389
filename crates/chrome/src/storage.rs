//! `chrome.storage`.

use js_sys::{Array, Object, Promise, Reflect};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::event::Event;
use crate::json::{from_js, to_js};
use crate::{ChromeError, Listener};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type StorageArea;

    #[wasm_bindgen(thread_local_v2, js_namespace = ["chrome", "storage"], js_name = local)]
    static LOCAL_AREA: StorageArea;

    #[wasm_bindgen(thread_local_v2, js_namespace = ["chrome", "storage"], js_name = session)]
    static SESSION_AREA: StorageArea;

    #[wasm_bindgen(method, catch)]
    fn get(this: &StorageArea, keys: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, catch, js_name = getKeys)]
    fn get_keys(this: &StorageArea) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, catch, js_name = getBytesInUse)]
    fn get_bytes_in_use(this: &StorageArea, key: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, getter, js_name = QUOTA_BYTES)]
    fn quota_bytes(this: &StorageArea) -> usize;

    #[wasm_bindgen(method, catch)]
    fn set(this: &StorageArea, items: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn remove(this: &StorageArea, key: &str) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, getter, js_name = onChanged)]
    fn on_changed(this: &StorageArea) -> Event;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Area {
    /// Kept on disk.
    Local,
    /// Kept in memory until the browser closes.
    Session,
}

pub const LOCAL: Area = Area::Local;
pub const SESSION: Area = Area::Session;

impl Area {
    fn object(self) -> StorageArea {
        match self {
            Self::Local => LOCAL_AREA.with(Clone::clone),
            Self::Session => SESSION_AREA.with(Clone::clone),
        }
    }

    pub async fn get<T: DeserializeOwned>(self, key: &str) -> Result<Option<T>, ChromeError> {
        let key = JsValue::from_str(key);
        let items = JsFuture::from(self.object().get(&key)?).await?;
        from_js(&Reflect::get(&items, &key)?)
    }

    /// The values of those `keys` that are present, read at one instant.
    pub async fn get_many(self, keys: &[&str]) -> Result<Map<String, Value>, ChromeError> {
        from_js(&JsFuture::from(self.object().get(&to_js(keys)?)?).await?)
    }

    pub async fn keys(self) -> Result<Vec<String>, ChromeError> {
        from_js(&JsFuture::from(self.object().get_keys()?).await?)
    }

    pub fn quota(self) -> usize {
        self.object().quota_bytes()
    }

    /// What one key takes of the quota, or all of them.
    pub async fn bytes_in_use(self, key: Option<&str>) -> Result<usize, ChromeError> {
        let key = key.map_or(JsValue::NULL, JsValue::from_str);
        from_js(&JsFuture::from(self.object().get_bytes_in_use(&key)?).await?)
    }

    pub async fn set<T: Serialize + ?Sized>(self, key: &str, value: &T) -> Result<(), ChromeError> {
        let items = Object::new();
        Reflect::set(&items, &key.into(), &to_js(value)?)?;
        JsFuture::from(self.object().set(&items)?).await?;
        Ok(())
    }

    /// Reads a value, changes it and writes it back, with no other update of it in between.
    pub async fn update<T: Serialize + DeserializeOwned + Default>(
        self,
        key: &str,
        change: impl FnOnce(&mut T),
    ) -> Result<(), ChromeError> {
        let _only_writer = crate::locks::acquire(key).await?;
        let mut value = self.get(key).await?.unwrap_or_default();
        change(&mut value);
        self.set(key, &value).await
    }

    /// Adds `item` to a stored list and keeps its last `most`, without copying the list into wasm,
    /// whose memory never shrinks. False, with nothing written, if no list is stored there.
    /// With `same_field`, it takes the place of the last item that has its value in that field.
    pub async fn push(
        self,
        key: &str,
        item: &impl Serialize,
        most: u32,
        same_field: Option<&str>,
    ) -> Result<bool, ChromeError> {
        let key = JsValue::from_str(key);
        let items = JsFuture::from(self.object().get(&key)?).await?;
        let Ok(list) = Reflect::get(&items, &key)?.dyn_into::<Array>() else {
            return Ok(false);
        };
        let item = to_js(item)?;
        let replaced = same_field.map(JsValue::from_str).and_then(|field| {
            let value = Reflect::get(&item, &field);
            (0..list.length()).rfind(|at| Reflect::get(&list.get(*at), &field) == value)
        });
        list.set(replaced.unwrap_or(list.length()), item);
        let length = list.length();
        Reflect::set(
            &items,
            &key,
            &list.slice(length.saturating_sub(most), length),
        )?;
        JsFuture::from(self.object().set(&items)?).await?;
        Ok(true)
    }

    /// Writes all of `items`, or none.
    pub async fn set_many(self, items: &Map<String, Value>) -> Result<(), ChromeError> {
        JsFuture::from(self.object().set(&to_js(items)?)?).await?;
        Ok(())
    }

    pub async fn remove(self, key: &str) -> Result<(), ChromeError> {
        JsFuture::from(self.object().remove(key)?).await?;
        Ok(())
    }

    /// Calls `callback` with the keys that each write changed, whichever context made it.
    pub fn on_changed(self, callback: impl Fn(&[String]) + 'static) -> Listener {
        self.object().on_changed().listen(move |changes, _, _| {
            let keys = Object::keys(changes.unchecked_ref::<Object>());
            callback(
                &keys
                    .iter()
                    .filter_map(|key| key.as_string())
                    .collect::<Vec<_>>(),
            );
        })
    }
}
