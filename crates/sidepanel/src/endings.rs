//! Why an answer did not end well, in words.

use conversation::turn::Ending;
use protocol::ErrorCode;

use crate::words;

/// With the station's own words, if it gave any. `None` where nothing went wrong.
pub fn explain(ending: &Ending) -> Option<(&'static str, Option<String>)> {
    let text = match ending {
        Ending::Finished | Ending::Stopped | Ending::Unfinished => return None,
        Ending::TooLong => words::answer_too_long(),
        Ending::Cut => words::answer_cut(),
        Ending::Silent => words::station_silent(),
        Ending::Unanswered => words::unanswered(),
        Ending::Empty => words::answer_empty(),
        Ending::Failed { code, message } => {
            // A Greenhouse server sometimes sends this in place of an error's text.
            let says_more = !matches!(message.as_str(), "" | "[object Object]")
                && *code != Some(ErrorCode::StationStopped);
            return Some((failure(*code), says_more.then(|| message.clone())));
        }
    };
    Some((text, None))
}

fn failure(code: Option<ErrorCode>) -> &'static str {
    match code {
        Some(ErrorCode::NoModel) => words::no_model(),
        Some(ErrorCode::ModelDown) => words::model_down(),
        Some(ErrorCode::NotAModel) => words::not_a_model(),
        Some(ErrorCode::ModelKey) => words::model_key(),
        Some(ErrorCode::ModelBusy) => words::model_busy(),
        Some(ErrorCode::Storage) => words::station_storage(),
        Some(ErrorCode::StationStopped) => words::station_stopped(),
        _ => words::answer_failed(),
    }
}
