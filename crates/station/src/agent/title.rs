//! Session titles. One cut from the question is stored with it; the model's replaces it later.

use std::sync::Arc;
use std::time::Duration;

use protocol::Event;

use super::Sender;
use crate::Station;
use crate::model::{Feature, Message, Model, Request};
use crate::store::Session;

const MAX_CHARS: usize = 60;
const QUESTION_CHARS: usize = 1000;
const MAX_TOKENS: u32 = 32;
const PATIENCE: Duration = Duration::from_secs(30);
/// How long a turn's stream stays open after `finish`, for the model's title.
const STREAM_WAIT: Duration = Duration::from_millis(1500);

/// The start of `question`, on one line.
pub fn cut_from(question: &str) -> String {
    let start: String = question.trim_start().chars().take(QUESTION_CHARS).collect();
    let line = start.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some((end, _)) = line.char_indices().nth(MAX_CHARS) else {
        // Only a message with an image can have no text.
        return if line.is_empty() {
            "Image".into()
        } else {
            line
        };
    };
    let word_end = line[..end].rfind(' ').filter(|at| *at > end / 2);
    format!("{}…", &line[..word_end.unwrap_or(end)])
}

/// `None` if the model fails, is slow, or answers with something other than a title.
pub async fn ask_model(model: &Model, question: &str) -> Option<String> {
    let question: String = question.chars().take(QUESTION_CHARS).collect();
    if question.trim().is_empty() {
        return None;
    }
    let prompt = Message::user(format!(
        "Write a title of at most six words for a conversation that begins with the message below. \
         Use the message's language. Reply with the title only.\n\n{question}"
    ));
    let request = Request {
        messages: vec![&prompt],
        without: &[Feature::Tools],
        ..Request::default()
    };
    let reply = tokio::time::timeout(PATIENCE, model.complete(&request, MAX_TOKENS)).await;
    tidy(&reply.ok()?.ok()??)
}

/// The model is asked only after it has answered, because a local one serves a single request at
/// a time. A title that comes too late for the stream is still stored.
pub(super) async fn announce(
    station: Arc<Station>,
    session: Session,
    model: Option<Model>,
    question: String,
    events: Sender,
) {
    if let Some(model) = model {
        let (store, session) = (station.store.clone(), session.clone());
        let naming = tokio::spawn(async move {
            if let Some(title) = ask_model(&model, &question).await
                && let Err(error) = store
                    .replace_title(&session, Some(&cut_from(&question)), &title)
                    .await
            {
                tracing::warn!("a title was not saved: {error}");
            }
        });
        let _ = tokio::time::timeout(STREAM_WAIT, naming).await;
    }
    if let Ok(Some(Session {
        title: Some(title), ..
    })) = station.store.reread(&session).await
    {
        let _ = events.send(Event::Title { title });
    }
}

fn tidy(reply: &str) -> Option<String> {
    let is_wrapping = |c: char| c.is_whitespace() || "\"“”「」*#.。".contains(c);
    let title = reply
        .trim_matches(is_wrapping)
        .trim_start_matches("Title:")
        .trim_matches(is_wrapping);
    let fits = (1..=MAX_CHARS).contains(&title.chars().count()) && !title.contains('\n');
    fits.then(|| title.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_question_is_cut_at_a_word() {
        assert_eq!(cut_from(" When to\nwater? "), "When to water?");
        assert_eq!(
            cut_from(&"tomatoes ".repeat(20)),
            format!("{}…", ["tomatoes"; 6].join(" "))
        );
        assert_eq!(cut_from(&"番".repeat(70)), format!("{}…", "番".repeat(60)));
    }

    #[test]
    fn only_a_short_line_is_taken_as_a_title() {
        assert_eq!(
            tidy("**Title:** \"Tomato care.\"\n").as_deref(),
            Some("Tomato care")
        );
        assert_eq!(tidy("Sure!\nHere are three ideas"), None);
        assert_eq!(tidy(""), None);
    }
}
