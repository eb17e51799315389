//! How an answer says that it did not end well.

use conversation::turn::{Ending, Notice};
use leptos::prelude::*;
use protocol::{ErrorCode, NoticeCode};

use crate::{chat::state::Chat, words};

pub fn offers_retry(ending: &Ending) -> bool {
    matches!(ending, Ending::Cut | Ending::Empty | Ending::Failed { .. })
}

pub fn show(chat: Chat, ending: &Ending, is_last: bool) -> AnyView {
    let (text, detail) = match ending {
        Ending::Finished => return ().into_any(),
        Ending::Stopped => return view! { <p class="muted small">{words::stopped}</p> }.into_any(),
        Ending::Unfinished if !is_last => return ().into_any(),
        Ending::Unfinished => {
            return view! {
                <div class="notice note">
                    <p role="status">{words::answer_unfinished}</p>
                    <button class="button small" on:click=move |_| { chat.go_on(); chat.focus.notify(); }>{words::go_on}</button>
                </div>
            }
            .into_any();
        }
        Ending::TooLong => (words::answer_too_long(), None),
        Ending::Cut => (words::answer_cut(), None),
        Ending::Empty => (words::answer_empty(), None),
        Ending::Failed { code, message } => (failure_words(*code), Some(message.clone())),
    };
    // A Greenhouse server sometimes sends this in place of an error's text.
    let detail = detail.filter(|detail| detail != "[object Object]");
    let retry = (is_last && offers_retry(ending)).then(|| view! {
        <button class="button small" on:click=move |_| { chat.retry(); chat.focus.notify(); }>{words::retry}</button>
    });
    let failed = matches!(ending, Ending::Failed { .. });
    view! {
        <div class="notice note" class:error=failed class:warning=!failed>
            <div role="alert"><p>{text}</p>{detail.map(|detail| view! { <p class="small">{detail}</p> })}</div>
            {retry}
        </div>
    }
    .into_any()
}

fn failure_words(code: Option<ErrorCode>) -> &'static str {
    match code {
        Some(ErrorCode::NoModel) => words::no_model(),
        Some(ErrorCode::ModelDown) => words::model_down(),
        Some(ErrorCode::NotAModel) => words::not_a_model(),
        Some(ErrorCode::ModelKey) => words::model_key(),
        Some(ErrorCode::ModelBusy) => words::model_busy(),
        Some(ErrorCode::Storage) => words::station_storage(),
        _ => words::answer_failed(),
    }
}

pub fn notice_words(notice: &Notice) -> String {
    match notice.code {
        NoticeCode::NoTools => words::notice_no_tools().into(),
        NoticeCode::ContextTrimmed => words::notice_trimmed().into(),
        NoticeCode::NoImages => words::notice_no_images().into(),
        _ => notice.text.clone(),
    }
}
