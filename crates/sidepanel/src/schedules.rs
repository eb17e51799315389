//! The notice that a scheduled run was missed or has failed.

use chrome::runtime;
use leptos::prelude::*;
use schedule::News;

mod words {
    ui::messages! {
        trouble(names: &str) = "A scheduled run was missed or failed: {names}.", "有定时任务错过或失败：{names}。";
        show = "Show", "查看";
    }
}

#[component]
pub fn ScheduleTrouble(news: RwSignal<News>) -> impl IntoView {
    let names = Memo::new(move |_| news.read().troubled.join(", "));
    move || {
        let names = Some(names.get()).filter(|it| !it.is_empty())?;
        Some(view! {
            <p class="notice warning small" role="status">
                {words::trouble(&names)}" "
                <a href=runtime::url("options.html#schedules") target="_blank">{words::show}</a>
            </p>
        })
    }
}
