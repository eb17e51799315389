//! The station's model, which its owner can change.

mod chooser;
mod words;

use client::Api;
use leptos::{html, prelude::*, task::spawn_local};
use protocol::model_setup::{MODEL, Setup, Tested};

use crate::controls::{grouped, refocus};
use crate::feedback::Feedback;
use chooser::Chooser;

/// A page and the browser's tools take about half of this.
const COMFORTABLE_CONTEXT: u32 = 16_384;

#[component]
pub fn Model(api: Api, is_up: Memo<bool>) -> impl IntoView {
    let api = StoredValue::new(api);
    let setup = RwSignal::new(None::<Setup>);
    let (is_open, opener) = (RwSignal::new(false), NodeRef::<html::Button>::new());
    let feedback = Feedback::default();
    // A station that is back may have been started with another model.
    Effect::new(move || {
        if is_up.get() {
            let api = api.get_value();
            spawn_local(async move {
                match api.get::<Setup>(MODEL).await {
                    Ok(read) => _ = setup.try_set(Some(read)),
                    Err(error) => feedback.problem(ui::errors::explain(&error)),
                }
            });
        }
    });
    let in_use = Memo::new(move |_| setup.get().and_then(|it| it.name.zip(it.url)));
    let may_choose = move || setup.get().is_some_and(|it| !it.is_shared);
    let is_choosing =
        Memo::new(move |_| may_choose() && (is_open.get() || in_use.read().is_none()));

    let open = move |_| {
        feedback.clear();
        is_open.set(true);
    };
    let close = move || {
        is_open.set(false);
        refocus(opener);
    };
    let on_chosen = move |tested: Tested| {
        feedback.done(findings(&tested));
        if setup.try_set(Some(tested.setup)).is_none() {
            close();
        }
    };
    let summary = move || match in_use.get() {
        Some((name, url)) => words::in_use(&name, &url),
        None => words::none().into(),
    };
    let caveat = move || {
        let setup = setup.get()?;
        if setup.is_shared {
            return Some(view! { <p class="muted small">{words::shared}</p> }.into_any());
        }
        let is_relevant = is_choosing.get() || feedback.is_done();
        let text = words::overridden(&setup.overrides.join(", "));
        (is_relevant && !setup.overrides.is_empty())
            .then(|| view! { <p class="notice warning small">{text}</p> }.into_any())
    };
    let chooser = move || {
        let setup = is_choosing.get().then(|| setup.get_untracked())??;
        let on_cancel = is_open
            .get_untracked()
            .then(|| Callback::new(move |()| close()));
        Some(view! { <Chooser api=api.get_value() setup on_chosen on_cancel /> })
    };

    view! {
        <div class="stack options-part" role="group" aria-label=words::title>
            <div class="row" hidden=move || setup.read().is_none()>
                <p>{summary}</p>
                <button type="button" class="button small" hidden=move || is_choosing.get() || !may_choose() node_ref=opener on:click=open>
                    {words::change}
                </button>
            </div>
            {chooser}
            {feedback.view()}
            {caveat}
        </div>
    }
}

fn findings(tested: &Tested) -> String {
    let verdict = match tested.calls_tools {
        Some(true) => words::acts(),
        Some(false) => words::chats_only(),
        None => words::answers(),
    };
    match tested
        .context_tokens
        .filter(|size| *size < COMFORTABLE_CONTEXT)
    {
        Some(size) => words::cramped(verdict, &grouped(size.into())),
        None => verdict.into(),
    }
}
