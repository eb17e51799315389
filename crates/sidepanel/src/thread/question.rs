use std::sync::Arc;

use conversation::outbox::Phase;
use leptos::{ev, html, prelude::*};
use ui::{Glyph, Icon};

use super::{copy::CopyButton, picture::StationImage};
use crate::{
    attach::picture::Picture,
    chat::{entry::Question, rewind::Redo, state::Chat},
    focus,
    labels::{label_glyph, label_name},
    words,
};

#[component]
pub fn QuestionView(chat: Chat, key: u64, question: Arc<Question>) -> impl IntoView {
    let picture = |picture: &Picture| {
        match picture {
        Picture::Local(local) => view! { <img src=local.url.as_str().to_owned() alt=local.file.name.clone() /> }.into_any(),
        Picture::Stored(image) => {
            view! { <StationImage chat url=image.url.clone() description=words::attached_image().into() /> }.into_any()
        }
    }
    };
    let pictures = (!question.pictures.is_empty())
        .then(|| view! { <div class="pictures">{question.pictures.iter().map(picture).collect_view()}</div> });
    let sent_along = question.labels.iter().map(|label| {
        view! { <p class="sent-along muted small"><Icon glyph=label_glyph(label) /><span class="truncate">{label_name(label)}</span></p> }
    });
    let sent_along = sent_along.collect_view();

    let editing = Memo::new(move |_| chat.editing.get().filter(|it| it.0 == key));
    let question = StoredValue::new(question);
    let text = move || question.read_value().text.clone();
    let body = move || {
        if let Some((_, text)) = editing.get() {
            return view! { <Editor chat key text /> }.into_any();
        }
        view! {
            <div class="question-line">
                <p class="bubble" dir="auto">{text()}</p>
                <div class="tools">
                    <CopyButton text=move || text() />
                    <button
                        class="icon-button"
                        aria-label=words::edit
                        title=words::edit
                        disabled=move || chat.phase.get() != Phase::Idle
                        on:click=move |_| chat.editing.set(Some((key, text())))
                    >
                        <Icon glyph=Glyph::EDIT />
                    </button>
                </div>
            </div>
        }
        .into_any()
    };
    view! { <article class="entry question" aria-label=words::you>{pictures}{sent_along}{body}</article> }
}

#[component]
fn Editor(chat: Chat, key: u64, text: String) -> impl IntoView {
    let text = RwSignal::new(text);
    let field = focus::on_arrival::<html::Textarea>();
    let blank = move || text.read().trim().is_empty();
    let resend = move || {
        if !untrack(blank) {
            chat.redo(Redo::Edit {
                key,
                text: text.get_untracked(),
            });
            chat.focus.notify();
        }
    };
    let cancel = move || {
        chat.close_editor();
        chat.focus.notify();
    };
    let keydown = move |event: ev::KeyboardEvent| {
        if ui::keys::is_plain_enter(&event) {
            event.prevent_default();
            resend();
        } else if ui::keys::is_plain_escape(&event) {
            cancel();
        }
    };
    view! {
        <div class="stack editor">
            <textarea node_ref=field aria-label=words::edit bind:value=text on:keydown=keydown />
            <p class="muted small">{words::edit_replaces}</p>
            <div class="row">
                <button class="button primary" disabled=move || blank() || chat.phase.get() != Phase::Idle on:click=move |_| resend()>{words::resend}</button>
                <button class="button" on:click=move |_| cancel()>{words::cancel}</button>
            </div>
        </div>
    }
}
