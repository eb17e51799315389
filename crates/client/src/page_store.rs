//! `localStorage`, which a page can read before its first paint. The worker has none.

use wasm_bindgen::prelude::*;
use web_sys::Storage;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = indexedDB, js_name = deleteDatabase)]
    fn delete_database(name: &str);
}

fn storage() -> Option<Storage> {
    web_sys::window()?.local_storage().ok()?
}

pub fn get(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

/// An empty value removes the key. Where the store is full, the value lasts only as long as the
/// page that holds it.
pub fn set(key: &str, value: &str) {
    let _ = storage().map(|storage| match value {
        "" => storage.remove_item(key),
        value => storage.set_item(key, value),
    });
}

/// Also deletes the database of that name, in which the panel keeps the files of drafts.
pub(crate) fn remove_under(prefix: &str) -> Option<()> {
    delete_database(prefix);
    let storage = storage()?;
    let keys = (0..storage.length().ok()?).filter_map(|at| storage.key(at).ok()?);
    let keys: Vec<_> = keys.filter(|key| key.starts_with(prefix)).collect();
    keys.iter()
        .try_for_each(|key| storage.remove_item(key))
        .ok()
}
