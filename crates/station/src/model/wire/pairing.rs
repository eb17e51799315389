//! Calls and their results as every service demands them, whoever made the calls.

use std::borrow::Cow;
use std::collections::HashSet;
use std::iter;

use sha2::{Digest, Sha256};

use super::history::Messages;
use crate::model::dialect::{Dialect, Quirk};
use crate::model::{Api, Message};

const NO_RESULT: &str = "(No result was recorded.)";
/// The only length that Mistral takes. No other service objects to it.
const SHORT_ID_CHARS: usize = 9;
const RESPONSES_ID_CHARS: usize = 64;

/// Gives each call an id of its own and one result, straight after its reply and in its order.
/// A result whose call is gone is left out.
pub fn paired<'a>(messages: Messages<'a>, dialect: &Dialect) -> Messages<'a> {
    let (mut paired, mut taken) = (Messages::new(), HashSet::new());
    let mut rest = messages.into_iter().peekable();
    while let Some(mut message) = rest.next() {
        let ids = match &*message {
            Message::Assistant { calls, .. } => {
                Vec::from_iter(calls.iter().map(|it| it.id.clone()))
            }
            Message::Tool { .. } => continue,
            Message::System(_) | Message::User { .. } => Vec::new(),
        };
        let is_no_reply = |next: &Cow<Message>| !matches!(**next, Message::Assistant { .. });
        let mut following = Vec::from_iter(iter::from_fn(|| rest.next_if(is_no_reply)));
        let mut results = Vec::new();
        for (position, id) in ids.iter().enumerate() {
            let (mut result, usable) = (
                take_result(&mut following, id),
                claim(id, &mut taken, dialect),
            );
            if usable != *id
                && let Message::Assistant { calls, .. } = message.to_mut()
                && let Message::Tool { call_id, .. } = result.to_mut()
            {
                calls[position].id.clone_from(&usable);
                *call_id = usable;
            }
            results.push(result);
        }
        following.retain(|it| !matches!(**it, Message::Tool { .. }));
        paired.extend(iter::once(message).chain(results).chain(following));
    }
    paired
}

fn take_result<'a>(messages: &mut Messages<'a>, id: &str) -> Cow<'a, Message> {
    let answers =
        |it: &Cow<Message>| matches!(&**it, Message::Tool { call_id, .. } if call_id == id);
    match messages.iter().position(answers) {
        Some(at) => messages.remove(at),
        None => Cow::Owned(Message::Tool {
            call_id: id.into(),
            result: NO_RESULT.into(),
        }),
    }
}

/// `id`, or a stand-in that depends only on what came before, so that a prompt cache holds.
fn claim(id: &str, taken: &mut HashSet<String>, dialect: &Dialect) -> String {
    let (mut usable, mut attempt) = (id.to_owned(), taken.len());
    while !is_acceptable(&usable, dialect) || !taken.insert(usable.clone()) {
        let digest = Sha256::digest(format!("{attempt} {id}"));
        let letters = digest.iter().map(|byte| char::from(b'a' + byte % 26));
        usable = letters.take(SHORT_ID_CHARS).collect();
        attempt += 1;
    }
    usable
}

fn is_acceptable(id: &str, dialect: &Dialect) -> bool {
    let has_only =
        |marks| (id.chars()).all(|c| c.is_ascii_alphanumeric() || str::contains(marks, c));
    !id.is_empty()
        && match dialect.api {
            _ if dialect.has(Quirk::ShortIds) => id.len() == SHORT_ID_CHARS && has_only(""),
            Api::Anthropic => has_only("_-"),
            Api::Responses => id.len() <= RESPONSES_ID_CHARS,
            // Kimi reads the tool's name out of its own ids, such as `functions.act:0`.
            Api::Chat => true,
        }
}
