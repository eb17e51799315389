//! A text that is shown cut short until the user asks for all of it.

use conversation::context::clip;
use leptos::prelude::*;

use crate::words;

const SHORT: usize = 2_000;

/// `show` draws the text.
pub fn long_text(text: String, show: fn(String) -> AnyView) -> AnyView {
    let is_cut = RwSignal::new(text.chars().nth(SHORT).is_some());
    let shown = move || show(clip(&text, if is_cut.get() { SHORT } else { usize::MAX }));
    let more = move || {
        is_cut.get().then(|| view! {
            <div class="workflow-more"><button class="button small" on:click=move |_| is_cut.set(false)>{words::show_all}</button></div>
        })
    };
    (shown, more).into_any()
}
