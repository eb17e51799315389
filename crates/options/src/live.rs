//! Signals that follow storage and Chrome's permissions for as long as the page lives.

use bridge::registry::Registry;
use chrome::permissions::{self, Permissions};
use client::{ApiError, settings::Key};
use leptos::{prelude::*, task::spawn_local};
use serde::{Serialize, de::DeserializeOwned};

pub fn setting<T>(key: Key<T>) -> Signal<T>
where
    T: Serialize + DeserializeOwned + Default + Send + Sync + 'static,
{
    let value = RwSignal::new(T::default());
    key.watch(move |stored| value.set(stored)).forget();
    spawn_local(async move { value.set(key.get().await) });
    value.into()
}

/// The registry, which is `None` until it has been read.
#[derive(Clone, Copy)]
pub struct Stations(pub RwSignal<Option<Result<Registry, ApiError>>>);

impl Stations {
    pub fn follow() -> Self {
        let loaded = RwSignal::new(None);
        client::stations::watch(move |registry| loaded.set(Some(Ok(registry)))).forget();
        spawn_local(async move { loaded.set(Some(client::stations::load().await)) });
        Self(loaded)
    }

    pub fn get(self) -> Registry {
        self.0.get().and_then(Result::ok).unwrap_or_default()
    }

    pub fn get_untracked(self) -> Registry {
        untrack(|| self.get())
    }
}

/// What Chrome has granted to the extension.
#[derive(Clone, Copy)]
pub struct Granted(pub RwSignal<Permissions>);

impl Granted {
    pub fn follow() -> Self {
        let granted = RwSignal::new(Permissions::default());
        let reload = move || {
            spawn_local(async move {
                if let Ok(held) = permissions::all().await {
                    granted.set(held);
                }
            });
        };
        permissions::on_added(reload).forget();
        permissions::on_removed(reload).forget();
        reload();
        Self(granted)
    }
}
