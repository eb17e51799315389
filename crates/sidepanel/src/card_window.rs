//! The small window in which other agents' cards show while no panel is open. The worker opens and
//! closes it.

use leptos::prelude::*;
use session::link::View;

use crate::{cards::Cards, tools::OtherAgents, words};

#[component]
pub fn CardWindow() -> impl IntoView {
    let others = OtherAgents::follow(View::CardWindow, || false);
    provide_context(others);
    // A worker that starts anew knows nothing of this window.
    Effect::new(move |was_connected: Option<bool>| {
        let is_connected = others.latest.read().is_some();
        if was_connected == Some(true) && !is_connected {
            _ = window().close();
        }
        is_connected
    });
    let is_idle = move || (others.latest.read().as_ref()).is_some_and(|it| it.approvals.is_empty());
    view! {
        <main class="card-window">
            <Cards status=RwSignal::new("") focus=Trigger::new() />
            <Show when=is_idle><p class="muted" role="status">{words::nothing_waits}</p></Show>
        </main>
    }
}
