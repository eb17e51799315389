use client::page_store;
use leptos::{ev, prelude::*};

/// A choice kept in `localStorage`, where a page can read it before its first paint.
pub(crate) struct Preference {
    key: &'static str,
    value: ArcRwSignal<Option<String>>,
}

impl Preference {
    /// Reads the choice, and keeps up with changes made in the extension's other pages.
    pub fn new(key: &'static str) -> Self {
        let value = ArcRwSignal::new(page_store::get(key));
        let followed = value.clone();
        let catch_up = move || {
            let stored = page_store::get(key);
            if *followed.read_untracked() != stored {
                followed.set(stored);
            }
        };
        // The first such listener waits for Chrome's main thread, which would hold up the first view.
        wasm_bindgen_futures::spawn_local(async move {
            chrome::timer::spare_moment().await;
            catch_up();
            window_event_listener(ev::storage, move |event| {
                if event.key().is_none_or(|changed| changed == key) {
                    catch_up();
                }
            });
        });
        Self { key, value }
    }

    pub fn read<T>(&self, parse: fn(Option<&str>) -> T) -> T {
        // Words are also wanted outside any view, where there is nothing to subscribe.
        if leptos::reactive::graph::Observer::get().is_some() {
            self.value.track();
        }
        self.value.with_untracked(|value| parse(value.as_deref()))
    }

    pub fn set(&self, value: &str) {
        page_store::set(self.key, value);
        self.value.set(Some(value.to_owned()));
    }
}

/// Keeps an attribute of `<html>` at `value()` for as long as the page lives.
pub(crate) fn reflect(attribute: &'static str, value: fn() -> &'static str) {
    std::mem::forget(ImmediateEffect::new_isomorphic(move || {
        let value = value();
        // Setting even the same value has Chrome work out the page's styles again.
        let root = document().document_element();
        let outdated = root.filter(|root| root.get_attribute(attribute).as_deref() != Some(value));
        let _ = outdated.map(|root| root.set_attribute(attribute, value));
    }));
}
