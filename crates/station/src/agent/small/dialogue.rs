//! Replies, calls and results, as the plain dialogue that a small model is shown.

use serde_json::json;

use super::action::written;
use crate::agent::transcript::Transcript;
use crate::model::{Call, Message};

const REQUEST_CHARS: usize = 400;

/// Each of this turn's steps ends by repeating the request, which such a model soon forgets.
pub fn dialogue(transcript: &Transcript) -> Vec<Message> {
    let request = String::from_iter(transcript.question().chars().take(REQUEST_CHARS));
    let messages: Vec<_> = transcript.messages().collect();
    let first_step = messages.len() - transcript.steps.len();
    let mut told = Vec::new();
    for (at, message) in messages.iter().enumerate() {
        let before = messages[..at].last();
        match (message, told.last_mut()) {
            (Message::Assistant { text, calls, .. }, _) => {
                let is_first = at <= first_step && matches!(before, Some(Message::User { .. }));
                told.push(Message::assistant(reply(text, calls, is_first)));
            }
            (Message::Tool { result, .. }, Some(Message::User { text, .. })) => {
                *text += &format!("\n{result}")
            }
            (Message::Tool { result, .. }, _) => told.push(Message::user(result)),
            (other, _) => told.push((*other).clone()),
        }
        let is_result = |message: &&Message| matches!(message, Message::Tool { .. });
        if at >= first_step
            && is_result(message)
            && !messages.get(at + 1).is_some_and(is_result)
            && let Some(Message::User { text, .. }) = told.last_mut()
        {
            *text += &format!("\nThe request was: {request}");
        }
    }
    told
}

/// Beside calls, `text` is the thought that led to them.
fn reply(text: &str, calls: &[Call], is_first: bool) -> String {
    let text = json!(text);
    let (kind, rest) = if calls.is_empty() {
        (
            "question",
            format!(r#""think": "Nothing is left.", "say": {text}"#),
        )
    } else {
        let actions: Vec<_> = calls.iter().map(written).collect();
        (
            "task",
            format!(r#""think": {text}, "do": [{}]"#, actions.join(", ")),
        )
    };
    if is_first {
        format!(r#"{{"request": "{kind}", {rest}}}"#)
    } else {
        format!("{{{rest}}}")
    }
}
