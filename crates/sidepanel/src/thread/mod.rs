//! The conversation's messages.

mod answer;
mod artifacts;
mod copy;
mod ending;
mod entries;
mod follow;
mod form;
pub mod picture;
mod plan;
mod question;
mod steps;

use conversation::outbox::Phase;
use leptos::{html, prelude::*};
use ui::{Glyph, Icon};

use self::{entries::Entries, follow::Follow};
use crate::{chat::state::Chat, words};

#[component]
pub fn Thread(hidden: Signal<bool>) -> impl IntoView {
    let chat = expect_context::<Chat>();
    let (scroller, content) = (NodeRef::<html::Div>::new(), NodeRef::<html::Div>::new());
    let follow = Follow::new(scroller, content);
    let last = Memo::new(move |_| chat.entries.read().last().map(|entry| entry.key));
    Effect::new(move || {
        // Finding the end lays the page out, which an empty thread has no need of.
        if last.get().is_some() {
            follow.resume();
        } else {
            follow.following.set(true);
        }
    });

    let placeholder = Memo::new(move |_| last.read().is_none().then(|| chat.phase.get()));

    view! {
        <div class="thread-frame" hidden=hidden>
            <div class="thread" node_ref=scroller role="region" aria-label=words::conversation tabindex="0" on:scroll=move |_| follow.scrolled()>
                <div class="entries" node_ref=content>
                    <Entries chat />
                </div>
                {move || match placeholder.get() {
                    Some(Phase::Idle) => view! { <Greeting chat /> }.into_any(),
                    Some(Phase::Loading) => view! { <p class="centred muted" role="status">{words::loading}</p> }.into_any(),
                    _ => ().into_any(),
                }}
            </div>
            <button class="icon-button latest" aria-label=words::to_latest title=words::to_latest hidden=follow.following on:click=move |_| follow.resume()>
                <Icon glyph=Glyph::DOWN />
            </button>
        </div>
    }
}

#[component]
fn Greeting(chat: Chat) -> impl IntoView {
    let recorder = chat.link.recorder;
    view! {
        <div class="centred">
            <div class="greeting">
                <Icon glyph=Glyph::LEAF />
                <h2>{words::greeting}</h2>
                <p class="muted">{words::greeting_detail}</p>
                <button class="button" on:click=move |_| chat.summarize_page()>
                    <Icon glyph=Glyph::FILE />
                    {words::summarize_page}
                </button>
                <button class="button quiet" disabled=move || recorder.is_busy() on:click=move |_| recorder.start(chat.link.tasks, chat.note)>
                    <Icon glyph=Glyph::RECORD />
                    {words::record_workflow}
                </button>
            </div>
        </div>
    }
}
