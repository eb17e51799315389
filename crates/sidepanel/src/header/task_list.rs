use conversation::away::TaskState;
use leptos::prelude::*;
use ui::{Glyph, Icon, Menu};

use crate::{
    chats::{Chats, Listed},
    words,
};

/// The tasks that are not on screen. With none, it is not there.
#[component]
pub fn TaskList() -> impl IntoView {
    let chats = expect_context::<Chats>();
    let tasks = Memo::new(move |_| chats.listed());
    let waiting = move || {
        tasks
            .read()
            .iter()
            .filter(|it| it.state == TaskState::Waiting)
            .count()
    };
    let label = move || words::tasks(tasks.read().len(), waiting());
    let button = move || {
        view! { <span class="mode"><Icon glyph=Glyph::LIST /><span class:grant-count=move || waiting() != 0>{move || tasks.read().len()}</span></span> }
    };
    let row = move |task: Listed| {
        let state = match task.state {
            TaskState::Waiting => words::task_waiting,
            TaskState::Running => words::task_running,
            TaskState::Unfinished => words::task_unfinished,
            TaskState::Done => words::task_done,
        };
        let title = task.title.clone();
        view! {
            <button type="button" class="menu-item choice" on:click=move |_| chats.show(&task)>
                <span><span class="truncate">{title}</span><span class="muted small">{state}</span></span>
            </button>
        }
    };
    view! {
        <Show when=move || !tasks.read().is_empty()>
            <Menu label button class="pill">{move || tasks.get().into_iter().map(row).collect_view()}</Menu>
        </Show>
    }
}
