//! Stored values that could not be read. The section exists only while there are some.

use chrome::storage::LOCAL;
use extension_state::stored::{ASIDE_PREFIX, LEGACY_KEY, REGISTRY_KEY, aside_origin};
use leptos::{prelude::*, task::spawn_local};
use serde_json::Value;

use crate::controls::{Confirm, Section};
use crate::feedback::Feedback;

mod words {
    ui::messages! {
        title = "Settings that could not be read", "无法读取的设置";
        about = "These were damaged, or written by a newer version. They have been set aside unchanged, and whatever could be read is in use. Check the settings below.",
            "这些设置已损坏，或由更新的版本写入。原始内容已另行保留，可读取的部分仍在使用。请检查下方的设置。";
        save = "Save a copy", "保存副本";
        discard = "Discard", "丢弃";
        discard_question = "Discard this value for good?", "要永久丢弃这项内容吗？";
    }
}

#[component]
pub fn SetAside() -> impl IntoView {
    let keys = RwSignal::new(Vec::new());
    let is_aside = |key: &String| key.starts_with(ASIDE_PREFIX);
    let reload = move || {
        spawn_local(async move {
            keys.set(
                LOCAL
                    .keys()
                    .await
                    .into_iter()
                    .flatten()
                    .filter(is_aside)
                    .collect(),
            )
        });
    };
    LOCAL
        .on_changed(move |changed| {
            if changed.iter().any(is_aside) {
                reload()
            }
        })
        .forget();
    reload();
    let feedback = Feedback::default();

    let row = move |key: String| {
        let origin = aside_origin(&key).to_owned();
        let may_hold_tokens = origin == REGISTRY_KEY || origin == LEGACY_KEY;
        let key = StoredValue::new(key);
        let save = move |_| {
            let key = key.get_value();
            feedback.attempt_locally(async move {
                let file_name = format!("{}.json", key.replace(':', "-"));
                let value = LOCAL.get::<Value>(&key).await;
                value.map(|value| {
                    feedback.download(&file_name, serde_json::to_string_pretty(&value))
                })
            });
        };
        let discard = move || {
            let key = key.get_value();
            feedback.attempt_locally(async move { LOCAL.remove(&key).await });
        };
        view! {
            <li>
                <span><code>{origin}</code></span>
                <div class="row">
                    <button type="button" class="button" hidden=may_hold_tokens on:click=save>{words::save}</button>
                    <Confirm label=words::discard question=words::discard_question on_confirm=discard />
                </div>
            </li>
        }
    };
    view! {
        <Show when=move || !keys.read().is_empty()>
            <Section id="set-aside" title=words::title>
                <p class="notice warning">{words::about}</p>
                <ul class="options-list"><For each=move || keys.get() key=String::clone children=row /></ul>
                {feedback.view()}
            </Section>
        </Show>
    }
}
