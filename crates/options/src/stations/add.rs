//! Adding a station by signing in to it.

use client::stations::{Arrival, activate, parse_address};
use extension_state::address::BaseUrl;
use leptos::{html, prelude::*};
use ui::sign_in::{SignInForm, own_tools_notice};
use ui::{Glyph, Icon, pair::Pair};

use super::Prefill;
use super::found::{Found, look_for_station};
use crate::controls::{self, refocus};
use crate::{feedback::Feedback, live::Stations};

mod words {
    ui::messages! {
        add = "Add a station", "添加站点";
        address = "Station address", "站点地址";
        already_saved(name: &str) = "{name} was already saved, and is now the active station.",
            "{name} 此前已保存，现已切换到该站点。";
    }
}

#[component]
pub fn AddStation(prefill: Option<Prefill>) -> impl IntoView {
    let stations = expect_context::<Stations>();
    let has_stations = Memo::new(move |_| !stations.get().stations.is_empty());
    let found = look_for_station(
        prefill
            .as_ref()
            .and_then(|it| parse_address(&it.address).ok()),
    );
    // What the form opens with, while the user wants it open.
    let opened = RwSignal::new(prefill);
    let shown = Memo::new(move |_| opened.read().is_some() || !has_stations.get());
    let (opener, field) = (
        NodeRef::<html::Button>::new(),
        NodeRef::<html::Input>::new(),
    );
    let feedback = Feedback::default();

    let open = move |_| {
        feedback.clear();
        opened.set(Some(Prefill::default()));
        refocus(field);
    };
    // After the first sign-in the form stays until storage reports the station, which may be later.
    let is_closing = RwSignal::new(false);
    Effect::new(move || {
        if is_closing.get() && !shown.get() {
            is_closing.set(false);
            refocus(opener);
        }
    });
    let close = move || {
        opened.set(None);
        is_closing.set(true);
    };
    let on_signed_in = Callback::new(move |()| close());
    let switch_if_saved = Callback::new(move |base_url: BaseUrl| {
        let Some(saved) = stations.get_untracked().at(&base_url).cloned() else {
            return false;
        };
        feedback.attempt(async move {
            activate(saved.id).await?;
            feedback.done(words::already_saved(&saved.name));
            close();
            Ok(())
        });
        true
    });

    let form = move || {
        let Prefill {
            address: given,
            email,
        } = opened.get_untracked().unwrap_or_default();
        let typed = RwSignal::new(given);
        let address = Signal::derive(move || parse_address(&typed.read()));
        let nearby = Memo::new(move |_| address.get().ok().filter(BaseUrl::is_loopback));
        let pair = move || {
            let station = nearby.get().filter(|_| nearby.get() != found.get())?;
            Some(view! { <Pair station arrival=Arrival::Adding class="button" on_signed_in /> })
        };
        view! {
            <div class="card stack">
                <div class="row options-spread">
                    <h3>{words::add}</h3>
                    <button type="button" class="button quiet" hidden=move || !has_stations.get() on:click=move |_| close()>
                        {controls::words::cancel}
                    </button>
                </div>
                <SignInForm address email arrival=Arrival::Adding without_password=switch_if_saved on_signed_in>
                    <label class="field">
                        {words::address}
                        <input
                            type="text"
                            name="address"
                            inputmode="url"
                            autocomplete="url"
                            spellcheck="false"
                            placeholder="greenhouse.example.com"
                            node_ref=field
                            bind:value=typed
                        />
                    </label>
                </SignInForm>
                {pair}
                // What kind of server it is shows only once Chrome lets the extension ask.
                <Show when=move || address.read().is_ok() && nearby.read().is_none()>
                    <p class="muted small">{own_tools_notice}</p>
                </Show>
            </div>
        }
    };

    view! {
        {move || found.get().map(|station| view! { <Found station on_signed_in /> })}
        {move || shown.get().then(form)}
        <div hidden=shown>
            <button type="button" class="button" node_ref=opener on:click=open>
                <Icon glyph=Glyph::PLUS />
                {words::add}
            </button>
        </div>
        {feedback.view()}
    }
}
