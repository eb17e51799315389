//! Signing in with a code from the station's terminal.

use client::{ApiError, pairing, stations::Arrival};
use extension_state::{address::BaseUrl, api_error::Denial};
use futures::channel::oneshot;
use leptos::{ev, html, prelude::*, task::spawn_local};
use protocol::Password;
use protocol::pairing::{DIGITS, digits_of};

use crate::errors::explain;

mod words {
    crate::messages! {
        pair = "Pair with a code", "使用配对码";
        code = "Pairing code", "配对码";
        where_it_is = "The station has printed a code in its terminal. Type it here.",
            "站点已在其终端中显示配对码，请在此输入。";
        confirm = "Pair", "配对";
        cancel = "Cancel", "取消";
        incomplete(digits: usize) = "The code has {digits} digits.", "配对码为 {digits} 位数字。";
    }
}

/// Success shows as a change of the registry.
#[component]
pub fn Pair(
    station: BaseUrl,
    arrival: Arrival,
    #[prop(default = "button primary")] class: &'static str,
    #[prop(optional)] on_signed_in: Option<Callback<()>>,
) -> impl IntoView {
    let station = StoredValue::new(station);
    // The form for the code is shown while this is held.
    let form = RwSignal::new(None::<oneshot::Sender<()>>);
    let (has_code, is_busy) = (
        Memo::new(move |_| form.read().is_some()),
        RwSignal::new(false),
    );
    let problem = RwSignal::new(None::<String>);
    let (opener, field) = (
        NodeRef::<html::Button>::new(),
        NodeRef::<html::Input>::new(),
    );
    // The button and the field take each other's place, so the focus goes along.
    Effect::new(move |was_open: Option<bool>| {
        let is_open = has_code.get();
        if let (true, Some(field)) = (is_open, field.get()) {
            let _ = field.focus();
        } else if let (Some(true), Some(opener)) = (was_open, opener.get()) {
            request_animation_frame(move || drop(opener.focus()));
        }
        is_open
    });
    let start = move || {
        problem.set(None);
        !std::mem::replace(&mut *is_busy.write(), true)
    };

    let begin = move |_| {
        if !start() {
            return;
        }
        let (open, closed) = oneshot::channel::<()>();
        let typing = async move {
            is_busy.try_set(false);
            form.try_set(Some(open));
            _ = closed.await;
        };
        let begun = pairing::begin(station.get_value(), typing);
        spawn_local(async move {
            if let Err(error) = begun.await {
                is_busy.try_set(false);
                problem.try_set(Some(explain(&error)));
            }
        });
    };
    let typed = move || {
        digits_of(
            &field
                .get_untracked()
                .map(|it| it.value())
                .unwrap_or_default(),
        )
    };
    let confirm = move || {
        let code = typed();
        if code.len() != DIGITS {
            return problem.set(Some(words::incomplete(DIGITS)));
        }
        if !start() {
            return;
        }
        let confirmed = pairing::confirm(station.get_value(), Password::new(code), arrival);
        spawn_local(async move {
            let outcome = confirmed.await;
            is_busy.try_set(false);
            match &outcome {
                Ok(()) => {
                    form.try_set(None);
                    on_signed_in.map(|it| it.try_run(()));
                }
                Err(ApiError::Denied(Denial::CodeEnded)) => _ = form.try_set(None),
                Err(_) => _ = field.try_get_untracked().flatten().map(|it| it.select()),
            }
            problem.try_set(outcome.err().as_ref().map(explain));
        });
    };
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        confirm();
    };
    let confirm_when_whole = move |_| {
        if typed().len() == DIGITS {
            confirm();
        }
    };
    let cancel = move |_| {
        problem.set(None);
        form.set(None);
    };

    view! {
        <div class="stack">
            <div hidden=has_code>
                <button type="button" class=class node_ref=opener on:click=begin>{words::pair}</button>
            </div>
            <Show when=move || has_code.get()>
                <form class="stack" novalidate on:submit=submit>
                    <p>{words::where_it_is}</p>
                    <div class="row">
                        <input
                            type="text"
                            inputmode="numeric"
                            autocomplete="one-time-code"
                            size="11"
                            placeholder="0000-0000"
                            aria-label=words::code
                            node_ref=field
                            on:input=confirm_when_whole
                        />
                        <button type="submit" class="button primary">{words::confirm}</button>
                        <button type="button" class="button" on:click=cancel>{words::cancel}</button>
                    </div>
                </form>
            </Show>
            {move || problem.get().map(|problem| view! { <p class="notice error" role="alert">{problem}</p> })}
        </div>
    }
}
