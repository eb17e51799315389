//! Stored settings as signals.

use client::settings::Key;
use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

/// A stored setting, kept current for as long as the current view lives.
pub fn follow<T>(key: Key<T>) -> ReadSignal<T>
where
    T: Serialize + DeserializeOwned + Default + Send + Sync + 'static,
{
    let (value, set) = signal(T::default());
    StoredValue::new_local(key.watch(move |changed| drop(set.try_set(changed))));
    leptos::task::spawn_local(async move { drop(set.try_set(key.get().await)) });
    value
}
