//! The card that asks before an action runs.

mod form;
mod guard;
mod lasting;
mod operation;
mod spot;
mod text;

pub use lasting::sources;

use actions::{Answer, Card, Signal as Risk};
use conversation::context::revealed;
use leptos::{prelude::*, task::spawn_local};
use session::{Approval, Subject, link::Wish};
use ui::{Glyph, Icon};

use self::guard::Guard;
use crate::{
    chat::state::Chat,
    chats::Chats,
    tools::{self, OtherAgents},
    words,
};

/// One card at a time, the panel's own or another agent's. `status` is what a screen reader is told, and `focus`
/// gives the focus back once a card is answered.
#[component]
pub fn Cards(status: RwSignal<&'static str>, focus: Trigger) -> impl IntoView {
    let others = expect_context::<OtherAgents>();
    // The small window has neither.
    let (chats, chat) = (use_context::<Chats>(), use_context::<Chat>());
    let key = |it: &Approval| (it.caller, it.id);
    let on_screen = StoredValue::new(None);
    // A card that is being read does not give way to a new one. Otherwise this conversation's is first.
    let first = move || {
        let of_worker = || others.latest.read().as_ref().map(|it| it.approvals.clone());
        let waiting = chats
            .map(Chats::approvals)
            .or_else(of_worker)
            .unwrap_or_default();
        let is_elsewhere = |it: &Approval| !chat.is_some_and(|chat| chat.is_asking(it.caller));
        let first = (waiting.into_iter())
            .min_by_key(|it| (Some(key(it)) != on_screen.get_value(), is_elsewhere(it)));
        on_screen.set_value(first.as_ref().map(key));
        first
    };
    let card = move |approval: Approval| {
        let asker = match &approval.client {
            Some(name) => Some(words::client_asks(&revealed(name))),
            None => {
                untrack(|| chats?.task_of(&approval)).map(|it| words::task_asks(&revealed(&it)))
            }
        };
        asking(approval, asker, others, status, focus)
    };
    view! { <For each=first key children=card /> }
}

/// A card never takes the focus, so a key meant for the composer stays there.
fn asking(
    Approval {
        id,
        caller,
        client,
        subject,
    }: Approval,
    asker: Option<String>,
    others: OtherAgents,
    status: RwSignal<&'static str>,
    focus: Trigger,
) -> impl IntoView {
    let (guard, is_own) = (Guard::new(), client.is_none());
    status.set(words::status_asking());
    let answer = move |answer: Answer| {
        if tools::session()
            .approvals()
            .iter()
            .any(|it| (it.caller, it.id) == (caller, id))
        {
            tools::session().answer(id, answer);
            status.try_set(words::status_answering());
        } else {
            others.send(&Wish::Answer {
                caller,
                approval: id,
                answer,
            });
            status.try_set("");
        }
        focus.notify();
    };
    let decline = view! { <button class="button" on:click=move |_| answer(Answer::Decline)>{words::decline}</button> };

    let (body, buttons) = match &*subject {
        Subject::Operation(card) => {
            let standing = lasting::choices(card, is_own, guard, answer);
            let once = guard.button("button primary", words::allow_once().into(), move || {
                answer(Answer::Once)
            });
            (approval(card), (once, decline, standing).into_any())
        }
        Subject::Access(origin) => {
            let body = view! {
                <h2 id="card-title">{words::access_title}</h2>
                <p class="card-host">{origin.clone()}</p>
                <p class="muted">{words::access_detail}</p>
            };
            let origin = origin.clone();
            let allow = guard.button("button primary", words::allow_site().into(), move || {
                answer_as_chrome(client::sites::request(&origin), answer)
            });
            (body.into_any(), (allow, decline).into_any())
        }
        Subject::HandOver { tab, host, request } => {
            let title = if request.is_some() {
                words::hand_over_title
            } else {
                words::took_over_title
            };
            let body = view! {
                <h2 id="card-title">{title}</h2>
                <p class="card-host">{host.to_string()}</p>
                {request.as_deref().map(|it| view! { <pre class="verbatim">{revealed(it)}</pre> })}
            };
            let tab = *tab;
            let show = view! {
                <button class="button quiet small standing" on:click=move |_| spawn_local(page::tabs::show(tab))>{words::show_tab}</button>
            };
            let done = guard.button("button primary", words::hand_back().into(), move || {
                answer(Answer::Once)
            });
            (body.into_any(), (done, decline, show).into_any())
        }
        Subject::Capture(host) => {
            let body = view! {
                <h2 id="card-title">{words::capture_title}</h2>
                <p class="card-host">{host.to_string()}</p>
                <p>{words::capture_detail}</p>
                <p class="muted small">{words::capture_everywhere_detail}</p>
            };
            let allow = guard.button("button", words::allow_all_sites().into(), move || {
                answer_as_chrome(client::sites::request_capture(), answer)
            });
            (body.into_any(), (allow, decline).into_any())
        }
    };
    view! {
        <section class="card asking" aria-labelledby="card-title">
            {asker.map(|asker| view! { <p class="card-client">{asker}</p> })}
            <div class="asking-body" tabindex="0">{body}</div>
            <div class="row">{buttons}</div>
        </section>
    }
}

fn answer_as_chrome(
    granted: impl Future<Output = bool> + 'static,
    answer: impl Fn(Answer) + 'static,
) {
    spawn_local(async move {
        answer(if granted.await {
            Answer::Once
        } else {
            Answer::Decline
        })
    });
}

fn approval(card: &Card) -> AnyView {
    let risk = |risk: &Risk| view! { <li><Icon glyph=Glyph::ALERT />{risk_words(risk)}</li> };
    let risks = (!card.signals.is_empty())
        .then(|| view! { <ul class="risks">{card.signals.iter().map(risk).collect_view()}</ul> });
    let (title, details) = operation::describe(&card.operation);
    view! {
        <h2 id="card-title">{revealed(&title)}</h2>
        {card.host.as_ref().map(|host| view! { <p class="card-host">{host.to_string()}</p> })}
        {risks}
        {details}
        {form::shown(&card.operation)}
        {spot::shown(&card.operation)}
        {card.operation.acceptance().map(operation::acceptance)}
    }
    .into_any()
}

fn risk_words(risk: &Risk) -> String {
    match risk {
        Risk::Password => words::risk_password().into(),
        Risk::Payment => words::risk_payment().into(),
        Risk::Submit => words::risk_submit().into(),
        Risk::Destructive => words::risk_destructive().into(),
        Risk::Dialog => words::risk_dialog().into(),
        Risk::SensitiveHost => words::risk_sensitive_host().into(),
        Risk::CarriedText { from } => words::risk_carried(&from.to_string()),
        Risk::EarlierText => words::risk_earlier().into(),
        Risk::PrivateText => words::risk_private().into(),
        Risk::OpaqueData => words::risk_opaque().into(),
        Risk::NewSite => words::risk_new_site().into(),
    }
}
