//! Keeps a stray click or key from approving a card.

use std::time::Duration;

use leptos::{ev, prelude::*};

/// Long enough that a click or a key already on its way cannot land on a new card.
const GUARD: Duration = Duration::from_millis(400);

#[derive(Clone, Copy)]
pub struct Guard {
    armed: RwSignal<bool>,
}

impl Guard {
    pub fn new() -> Self {
        let armed = RwSignal::new(false);
        set_timeout(move || _ = armed.try_set(true), GUARD);
        Self { armed }
    }

    /// A press that began before the card was armed does not count, nor does a key held down.
    pub fn button(self, class: &'static str, label: String, allow: impl Fn() + 'static) -> AnyView {
        let pressed_early = StoredValue::new(false);
        let click = move |event: ev::MouseEvent| {
            if event.detail() == 0 || !pressed_early.get_value() {
                allow();
            }
        };
        let ignore_held_key = |event: ev::KeyboardEvent| {
            if event.repeat() && event.key() != "Tab" {
                event.prevent_default();
            }
        };
        view! {
            <button
                class=class
                disabled=move || !self.armed.get()
                on:pointerdown=move |_| pressed_early.set_value(!self.armed.get_untracked())
                on:keydown=ignore_held_key
                on:click=click
            >
                {label}
            </button>
        }
        .into_any()
    }
}
