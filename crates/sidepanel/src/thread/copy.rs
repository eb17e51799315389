use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use ui::{Glyph, Icon};
use wasm_bindgen_futures::JsFuture;

use crate::words;

const CONFIRMED_FOR: Duration = Duration::from_millis(1500);

#[component]
pub fn CopyButton(#[prop(into)] text: Callback<(), String>) -> impl IntoView {
    let copied = RwSignal::new(false);
    let copy = move |_| {
        let written = JsFuture::from(window().navigator().clipboard().write_text(&text.run(())));
        spawn_local(async move {
            copied.try_set(written.await.is_ok());
            chrome::timer::sleep(CONFIRMED_FOR).await;
            copied.try_set(false);
        });
    };
    let label = move || {
        if copied.get() {
            words::copied()
        } else {
            words::copy()
        }
    };
    view! {
        <button class="icon-button" aria-label=label title=label on:click=copy>
            {move || view! { <Icon glyph=if copied.get() { Glyph::CHECK } else { Glyph::COPY } /> }}
        </button>
    }
}
