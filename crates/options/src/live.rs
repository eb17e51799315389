//! Signals that follow the registry and Chrome's permissions for as long as the page lives.

use chrome::permissions::{self, Permissions};
use client::ApiError;
use extension_state::registry::Registry;
use leptos::{prelude::*, task::spawn_local};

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
