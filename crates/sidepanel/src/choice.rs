use leptos::prelude::*;
use ui::{Glyph, Icon};

/// One of a menu's choices, with a tick where it is the current one.
#[component]
pub fn Choice(
    #[prop(into)] chosen: Signal<bool>,
    #[prop(into)] name: TextProp,
    #[prop(into, optional)] detail: TextProp,
    on_click: impl FnMut(leptos::ev::MouseEvent) + 'static,
) -> impl IntoView {
    view! {
        <button type="button" class="menu-item choice" aria-pressed=move || chosen.get().to_string() on:click=on_click>
            <span>
                <span>{move || name.get()}</span>
                <span class="muted small">{move || detail.get()}</span>
            </span>
            <Icon glyph=Glyph::CHECK />
        </button>
    }
}
