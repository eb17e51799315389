//! Record by doing: the bar that shows a recording under way, and the form that saves it.

use leptos::prelude::*;
use page::recording::Front;

use super::save::Editor;
use crate::{chat::state::Chat, note::Note, recorder::Recorder, words};

#[component]
pub fn RecorderBar(chat: Chat) -> impl IntoView {
    let recorder = chat.link.recorder;
    let is_on = Memo::new(move |_| recorder.stop.read().is_some());
    move || {
        match recorder.unsaved.get() {
        Some(recording) => view! { <div class="workflow-dock"><Editor chat recording editing=recorder.unsaved /></div> }.into_any(),
        None if is_on.get() => bar(chat, recorder),
        None => ().into_any(),
    }
    }
}

fn bar(chat: Chat, recorder: Recorder) -> AnyView {
    let steps = Memo::new(move |_| {
        recorder
            .demonstration
            .read()
            .recording()
            .map_or(0, |it| it.steps().len())
    });
    let left_out = Memo::new(move |_| recorder.demonstration.read().left_out);
    let finish = move |_| {
        recorder.stop.set(None);
        match recorder.demonstration.read_untracked().recording() {
            None => chat
                .note
                .set(Some(Note::Info(words::nothing_recorded().into()))),
            recording => recorder.unsaved.set(recording),
        }
    };
    let about = move || match recorder.front.get() {
        Some(Front::NoAccess(origin)) => {
            let text = words::not_recorded_here(&origin);
            let allow = move |_| {
                let asked = client::sites::request(&origin);
                chat.tasks.spawn(async { _ = asked.await });
            };
            view! { <p class="notice warning small">{text}" "<button class="button small" on:click=allow>{words::allow_recording}</button></p> }.into_any()
        }
        Some(Front::Protected) => {
            view! { <p class="muted small">{words::record_elsewhere}</p> }.into_any()
        }
        _ => view! { <p class="muted small">{words::record_how}</p> }.into_any(),
    };
    let status = move || match *recorder.front.read() {
        Some(Front::Recorded) => words::recording(),
        _ => words::recording_waits(),
    };
    view! {
        <section class="card stack workflow workflow-dock" aria-label=words::record_workflow>
            <header>
                <h2 class="workflow-recording" class:on=move || *recorder.front.read() == Some(Front::Recorded)>{status}</h2>
                <span class="muted small" role="status">{move || words::steps_so_far(steps.get())}</span>
            </header>
            {about}
            {move || (left_out.get() > 0).then(|| view! { <p class="notice warning small" role="status">{words::left_out(left_out.get())}</p> })}
            <div class="row">
                <button class="button primary" on:click=finish>{words::stop_recording}</button>
                <button class="button" on:click=move |_| recorder.stop.set(None)>{words::discard_recording}</button>
            </div>
        </section>
    }
    .into_any()
}
