//! The card that asks before an action runs.

mod operation;
mod spot;

use std::time::Duration;

use actions::{Answer, Card, Place, Signal as Risk};
use conversation::context::revealed;
use leptos::{ev, prelude::*, task::spawn_local};
use session::{Approval, Subject};
use ui::{Glyph, Icon};

use crate::{tools, words};

/// Long enough that a click or a key already on its way cannot land on a new card.
const GUARD: Duration = Duration::from_millis(400);

/// The first of the session's approvals. `status` is what a screen reader is told, and `focus`
/// gives the focus back once a card is answered.
#[component]
pub fn Cards(status: RwSignal<&'static str>, focus: Trigger) -> impl IntoView {
    let first = || tools::approvals().into_iter().next();
    view! { <For each=first key=|it| it.id children=move |it| asking(it, status, focus) /> }
}

/// A card never takes the focus, so a key meant for the composer stays there.
fn asking(
    Approval { id, subject }: Approval,
    status: RwSignal<&'static str>,
    focus: Trigger,
) -> impl IntoView {
    let guard = Guard::new();
    status.set(words::status_asking());
    let answer = move |answer: Answer| {
        tools::session().answer(id, answer);
        status.try_set(words::status_answering());
        focus.notify();
    };
    let decline = view! { <button class="button" on:click=move |_| answer(Answer::Decline)>{words::decline}</button> };

    let (body, buttons) = match &*subject {
        Subject::Operation(card) => {
            let standing = standing_grant(card).map(|label| {
                guard.button("button quiet small standing", label, move || {
                    answer(Answer::ForConversation)
                })
            });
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

/// The label of "do not ask again", which names the place that it covers.
fn standing_grant(card: &Card) -> Option<String> {
    Some(match card.grants.first()?.place() {
        Place::Site(host) => words::allow_on_site(&host.to_string()),
        Place::Capability(name) => words::allow_capability(name),
    })
}

#[derive(Clone, Copy)]
struct Guard {
    armed: RwSignal<bool>,
}

impl Guard {
    fn new() -> Self {
        let armed = RwSignal::new(false);
        set_timeout(move || _ = armed.try_set(true), GUARD);
        Self { armed }
    }

    /// A press that began before the card was armed does not count, nor does a key held down.
    fn button(self, class: &'static str, label: String, allow: impl Fn() + 'static) -> AnyView {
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
