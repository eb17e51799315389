//! How an answer says that it did not end well.

use conversation::turn::{Ending, Notice};
use leptos::prelude::*;
use protocol::NoticeCode;

use crate::{chat::state::Chat, endings, words};

pub fn offers_retry(ending: &Ending) -> bool {
    !matches!(
        ending,
        Ending::Finished | Ending::Stopped | Ending::Unfinished | Ending::TooLong
    )
}

pub fn show(chat: Chat, ending: &Ending, is_last: bool) -> AnyView {
    let aside = |text: &'static str| view! { <p class="muted small">{text}</p> }.into_any();
    match ending {
        Ending::Stopped => return aside(words::stopped()),
        Ending::Unanswered if !is_last => return aside(words::unanswered()),
        Ending::Unfinished if is_last => {
            return view! {
                <div class="notice note">
                    <p role="status">{words::answer_unfinished}</p>
                    <button class="button small" on:click=move |_| { chat.go_on(); chat.focus.notify(); }>{words::go_on}</button>
                </div>
            }
            .into_any();
        }
        _ => {}
    }
    let Some((text, detail)) = endings::explain(ending) else {
        return ().into_any();
    };
    let retry = (is_last && offers_retry(ending)).then(|| view! {
        <button class="button small" on:click=move |_| { chat.retry(); chat.focus.notify(); }>{words::retry}</button>
    });
    let failed = matches!(ending, Ending::Failed { .. } | Ending::Silent);
    view! {
        <div class="notice note" class:error=failed class:warning=!failed>
            <div role="alert"><p>{text}</p>{detail.map(|detail| view! { <p class="small">{detail}</p> })}</div>
            {retry}
        </div>
    }
    .into_any()
}

pub fn notice_words(notice: &Notice) -> String {
    match notice.code {
        NoticeCode::NoTools => words::notice_no_tools().into(),
        NoticeCode::ContextTrimmed if notice.names.is_empty() => words::notice_trimmed().into(),
        NoticeCode::ContextTrimmed => words::notice_cut(&notice.names.join(", ")),
        NoticeCode::NoImages => words::notice_no_images().into(),
        _ => notice.text.clone(),
    }
}
