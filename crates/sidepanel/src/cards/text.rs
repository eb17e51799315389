//! How a card writes text that is somebody else's.

use conversation::context::revealed;
use leptos::prelude::*;

use crate::words;

/// A text of more lines, or more characters, may not fit on the card.
const FITTING: (usize, usize) = (8, 400);

pub fn line(text: &str) -> AnyView {
    view! { <p class="muted small">{revealed(text)}</p> }.into_any()
}

/// Characters that would hide or reorder text are spelled out.
pub fn verbatim(text: &str) -> AnyView {
    if text.is_empty() {
        return line(words::empty_text());
    }
    view! { {length(text)}<pre class="verbatim">{revealed(text)}</pre> }.into_any()
}

/// Blank lines could make a text seem to end where the card does.
pub fn length(text: &str) -> Option<AnyView> {
    let characters = text.chars().count();
    let may_overflow = text.lines().count() > FITTING.0 || characters > FITTING.1;
    may_overflow.then(|| line(&words::full_text(characters)))
}

/// The user can still ask for the whole, or a mask would be a place to hide anything from them.
pub fn concealed(masked: String, whole: String) -> AnyView {
    if masked == whole || whole.is_empty() {
        return verbatim(&whole);
    }
    let is_shown = RwSignal::new(false);
    view! {
        <div class="concealed">
            <div>{move || verbatim(if is_shown.get() { &whole } else { &masked })}</div>
            <button class="reveal" on:click=move |_| is_shown.update(|it| *it = !*it)>
                {move || if is_shown.get() { words::hide_secret() } else { words::show_secret() }}
            </button>
        </div>
    }
    .into_any()
}
