//! From a provider to a tested model. The key lives in its field and in the requests to the station.

use client::Api;
use leptos::{ev, html, prelude::*};
use protocol::Password;
use protocol::model_setup::{Choice, LIST, MODEL, Outcome, Server, Setup, Tested};
use ui::value_of;

use super::words;
use crate::controls::{self, refocus};
use crate::feedback::Feedback;

const PROVIDERS: [(&str, &str); 8] = [
    ("Ollama", "http://127.0.0.1:11434/v1"),
    ("LM Studio", "http://127.0.0.1:1234/v1"),
    ("Anthropic", "https://api.anthropic.com"),
    ("OpenAI", "https://api.openai.com/v1"),
    (
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
    ),
    ("OpenRouter", "https://openrouter.ai/api/v1"),
    ("DeepSeek", "https://api.deepseek.com"),
    ("Mistral", "https://api.mistral.ai/v1"),
];

#[component]
pub fn Chooser(
    api: Api,
    setup: Setup,
    on_chosen: impl Fn(Tested) + Copy + 'static,
    /// `None` for a form that opened by itself, because there is no model.
    on_cancel: Option<Callback<()>>,
) -> impl IntoView {
    let url = RwSignal::new(setup.url.clone().unwrap_or(PROVIDERS[0].1.into()));
    let (api, setup) = (StoredValue::new(api), StoredValue::new(setup));
    let key = NodeRef::<html::Input>::new();
    let (provider, list) = (
        NodeRef::<html::Select>::new(),
        NodeRef::<html::Select>::new(),
    );
    if on_cancel.is_some() {
        refocus(provider);
    }
    // The models of one address, so that they go when it changes.
    let listed = RwSignal::new(None::<(String, Vec<String>)>);
    let models = Memo::new(move |_| Some(listed.get().filter(|it| it.0 == *url.read())?.1));
    // An empty `picked` stands for the name that is typed.
    let (picked, typed) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let feedback = Feedback::default();

    let server = move || Server {
        url: url.get_untracked(),
        key: Some(value_of(key))
            .filter(|key| !key.trim().is_empty())
            .map(Password::new),
    };
    let ask_for_models = move || {
        let (api, server) = (api.get_value(), server());
        let in_use = setup.get_value().name;
        feedback.attempt_once(async move {
            feedback.done(words::listing());
            match api.post::<_, Outcome<Vec<String>>>(LIST, &server).await? {
                Outcome::Done(names) => {
                    let first = in_use
                        .filter(|it| names.contains(it))
                        .or(names.first().cloned());
                    picked.try_set(first.unwrap_or_default());
                    listed.try_set(Some((server.url, names)));
                    feedback.clear();
                    refocus(list);
                }
                Outcome::Failed { cause, detail } => {
                    feedback.problem(words::failure(cause, &detail))
                }
            }
            Ok(())
        });
    };
    let test = move || {
        let name = Some(picked.get_untracked()).filter(|name| !name.is_empty());
        let choice = Choice {
            server: server(),
            name: name.unwrap_or_else(|| typed.get_untracked()),
        };
        let api = api.get_value();
        feedback.attempt_once(async move {
            feedback.done(words::testing());
            match api.post(MODEL, &choice).await? {
                Outcome::Done(tested) => on_chosen(tested),
                Outcome::Failed { cause, detail } => {
                    feedback.problem(words::failure(cause, &detail))
                }
            }
            Ok(())
        });
    };
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        match models.get_untracked() {
            None => ask_for_models(),
            Some(_) => test(),
        }
    };
    let change_provider = move |event: ev::Event| {
        url.set(event_target_value(&event));
        feedback.clear();
        // One provider's key must not go to the next.
        key.get_untracked().iter().for_each(|key| key.set_value(""));
    };
    let is_known = move || PROVIDERS.iter().any(|it| it.1 == *url.read());
    let key_hint = move || {
        let setup = setup.read_value();
        match setup.has_key && setup.url == Some(url.get()) {
            true => words::key_kept(),
            false => words::key_optional(),
        }
    };
    let picker = move |names: Vec<String>| {
        let is_unlisted = names.is_empty();
        let option = |name: String| {
            let is_picked = name == *picked.read_untracked();
            view! { <option value=name.clone() selected=is_picked>{name.clone()}</option> }
        };
        view! {
            <p class="muted" hidden=!is_unlisted>{words::unlisted}</p>
            <label class="field" hidden=is_unlisted>
                {words::pick}
                <select node_ref=list on:change=move |event| picked.set(event_target_value(&event))>
                    {names.into_iter().map(option).collect_view()}
                    <option value="">{words::other_model}</option>
                </select>
            </label>
            <label class="field" hidden=move || !picked.read().is_empty()>
                {words::name}
                <input type="text" spellcheck="false" bind:value=typed />
            </label>
        }
    };

    view! {
        <form class="stack" novalidate on:submit=submit>
            <div class="options-pair">
                <label class="field">
                    {words::provider}
                    <select node_ref=provider on:change=change_provider>
                        {PROVIDERS.map(|(name, address)| view! {
                            <option value=address prop:selected=move || *url.read() == address>{name}</option>
                        })}
                        <option value="" prop:selected=move || !is_known()>{words::other_provider}</option>
                    </select>
                </label>
                <label class="field">
                    {words::address}
                    <input type="text" inputmode="url" spellcheck="false" placeholder="https://example.com/v1" bind:value=url />
                </label>
            </div>
            <div class="field">
                <label class="field">
                    {words::key}
                    <input type="password" autocomplete="off" placeholder=key_hint node_ref=key />
                </label>
                <p class="muted small">{words::key_stays}</p>
            </div>
            {move || models.get().map(picker)}
            <div class="row">
                <button type="submit" class="button primary">
                    {move || if models.read().is_some() { words::test() } else { words::list() }}
                </button>
                {on_cancel.map(|cancel| view! {
                    <button type="button" class="button" on:click=move |_| cancel.run(())>{controls::words::cancel}</button>
                })}
            </div>
            {feedback.view()}
        </form>
    }
}
