//! The notice that a scheduled run was missed or has failed.

use chrome::{runtime, storage::SESSION};
use leptos::prelude::*;
use schedule::{NEWS_KEY, News};

use crate::{link::Link, tasks::keep};

mod words {
    ui::messages! {
        trouble(names: &str) = "A scheduled run was missed or failed: {names}.", "有定时任务错过或失败：{names}。";
        show = "Show", "查看";
    }
}

pub fn follow_news(link: Link) -> RwSignal<News> {
    let news = RwSignal::new(News::default());
    let read = move || {
        link.tasks.spawn(async move {
            if let Ok(Some(latest)) = SESSION.get(NEWS_KEY).await {
                news.set(latest);
            }
        });
    };
    keep(SESSION.on_changed(move |keys| _ = keys.iter().any(|key| key == NEWS_KEY).then(read)));
    read();
    news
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
