//! The notice above the composer that says which plugins are not on offer, and why.

use bridge::chat::context::clip;
use leptos::prelude::*;
use ui::{Glyph, IconButton};

use super::gather::Trouble;
use crate::{chat::Chat, words};

const ERROR_LENGTH: usize = 2_000;

#[component]
pub fn Troubles(chat: Chat) -> impl IntoView {
    let lending = chat.lending;
    let shown = Memo::new(move |_| {
        let mut troubles = lending.troubles.get();
        troubles.retain(|trouble| !lending.dismissed.read().contains(trouble));
        troubles
    });
    let dismiss = move |_| {
        lending.dismissed.set(lending.troubles.get_untracked());
        chat.focus.notify();
    };
    move || {
        let troubles = shown.get();
        let is_error = troubles
            .iter()
            .any(|it| matches!(it, Trouble::Broken { .. }));
        (!troubles.is_empty()).then(|| view! {
            <div class="notice note small" class:error=is_error class:warning=!is_error>
                <div class="troubles" role=if is_error { "alert" } else { "status" } tabindex="0">
                    {troubles.iter().map(|trouble| view! { <p>{sentence(trouble)}</p> }).collect_view()}
                </div>
                <IconButton glyph=Glyph::CLOSE label=words::dismiss on_click=dismiss />
            </div>
        })
    }
}

fn sentence(trouble: &Trouble) -> String {
    match trouble {
        Trouble::Down(station) => words::lender_down(station),
        Trouble::NoLender => words::no_lender().into(),
        Trouble::Broken { plugin, error } => {
            words::plugin_broken(plugin, &clip(error, ERROR_LENGTH))
        }
        Trouble::Hindered(cause) => clip(cause, ERROR_LENGTH),
    }
}
