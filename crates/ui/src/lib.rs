//! Components, words and themes shared by the side panel and the options page.
//!
//! Invariant: a component shows state and emits events; it decides nothing. Every word that a
//! person reads comes from [`messages!`], in both languages.

pub mod download;
pub mod errors;
mod icon;
pub mod keys;
pub mod link;
pub mod locale;
mod menu;
pub mod pair;
pub mod poll;
mod preference;
pub mod setting;
pub mod sign_in;
pub mod theme;

pub use icon::{Glyph, Icon, IconButton};
pub use menu::Menu;
pub use sign_in::value_of;

/// Applies the stored theme and language, and mounts a page into its `#app` element.
pub fn start<V: leptos::IntoView + 'static>(page: fn() -> V) {
    use wasm_bindgen::JsCast;

    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    theme::follow();
    locale::follow();
    wasm_bindgen_futures::spawn_local(async {
        loop {
            chrome::timer::sleep(client::revocations::EVERY).await;
            client::revocations::retry().await;
        }
    });
    if let Some(root) = leptos::prelude::document().get_element_by_id("app") {
        leptos::mount::mount_to(root.unchecked_into(), page).forget();
    }
}
