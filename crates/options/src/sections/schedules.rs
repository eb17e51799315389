//! The workflows and prompts that run at set times.

mod editor;
mod row;
mod runs;
mod words;

use chrome::{
    alarms, notifications,
    permissions::{self, Permissions},
};
use client::settings::{SCHEDULES, WORKFLOWS};
use leptos::{html, prelude::*};
use schedule::{Schedule, ScheduleId};
use session::link::{Overview, View};
use ui::link::Feed;
use workflow::saved::SavedWorkflow;

use self::{editor::Editor, row::row};
use crate::{
    controls::{Section, refocus},
    feedback::Feedback,
    live::Granted,
};

/// What the section's parts share.
#[derive(Clone, Copy)]
struct Shared {
    schedules: ReadSignal<Vec<Schedule>>,
    saved: ReadSignal<Vec<SavedWorkflow>>,
    worker: Feed<Overview>,
    /// The schedule whose form is open. One that is not stored yet is new.
    editing: RwSignal<Option<ScheduleId>>,
    feedback: Feedback,
}

#[component]
pub fn Schedules() -> impl IntoView {
    let Granted(granted) = expect_context();
    let schedules = ui::setting::follow(SCHEDULES);
    let has_any = move || !schedules.read().is_empty();
    let shared @ Shared {
        editing, feedback, ..
    } = Shared {
        schedules,
        saved: ui::setting::follow(WORKFLOWS),
        worker: Feed::connect(View::Options.port_name(), has_any),
        editing: RwSignal::default(),
        feedback: Feedback::default(),
    };
    let adder = NodeRef::<html::Button>::new();
    let on_close = move || {
        editing.set(None);
        refocus(adder);
    };
    let wanted = move || needed(schedules.read().iter().any(|it| it.notify));
    let lacks_permission = move || {
        let held = granted.read();
        schedules.read().iter().any(|it| !it.paused)
            && wanted()
                .permissions
                .iter()
                .any(|it| !held.permissions.contains(it))
    };
    let allow = move |_| feedback.attempt_locally(permissions::request(&untrack(wanted)));
    let add = move |_| editing.set(Some(ScheduleId(client::clock::now())));
    view! {
        <Section id="schedules" title=words::title about=words::about>
            <Show when=lacks_permission>
                <div class="notice warning row">
                    <span>{words::lacks_permission}</span>
                    <button type="button" class="button" on:click=allow>{words::allow}</button>
                </div>
            </Show>
            <ul class="options-list" hidden=move || !has_any()>
                <For each=move || schedules.get() key=|it| it.id children=move |it| row(shared, it) />
            </ul>
            {move || editing.get().map(|id| view! { <Editor shared id on_close /> })}
            <div hidden=move || editing.read().is_some()>
                <button type="button" class="button" node_ref=adder on:click=add>{words::add}</button>
            </div>
            {feedback.view()}
        </Section>
    }
}

fn needed(notifies: bool) -> Permissions {
    let mut needed = Permissions::named(alarms::PERMISSION);
    (needed.permissions).extend(notifies.then(|| notifications::PERMISSION.to_owned()));
    needed
}
