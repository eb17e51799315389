//! The messages of a request, reshaped into a sequence that the server takes.

use std::borrow::Cow;

use super::pairing::paired;
use crate::model::dialect::{Dialect, Quirk};
use crate::model::{Api, Call, Feature, Message, Request};

const UNSEEN_IMAGE: &str = "\n\n(An image was attached, which you cannot see.)";
/// Stands between a tool's result and the user's next words. Those are not put into the result
/// instead, because the model is told not to obey results.
const AFTER_RESULTS: &str = "Noted.";
/// Gives the model its turn where the user has not. Some servers would refuse, or merely extend, a
/// last message of the model's own.
const AFTER_ANSWER: &str = "Go on.";

/// Most requests need no change, and a message can be megabytes long.
pub type Messages<'a> = Vec<Cow<'a, Message>>;

pub fn shaped<'a>(request: &Request<'a>, dialect: &Dialect) -> Messages<'a> {
    let said = request.messages.iter().filter(|message| !is_mute(message));
    let mut messages: Messages = said.map(|message| Cow::Borrowed(*message)).collect();
    if !request.uses(Feature::Images) {
        messages.iter_mut().for_each(leave_out_images);
    }
    messages = paired(messages, dialect);
    if !request.uses(Feature::Tools) {
        messages.iter_mut().for_each(tell_in_words);
    }
    let must_alternate = !request.uses(Feature::FreeRoles);
    if must_alternate {
        messages = alternating(messages);
    }
    if must_alternate || dialect.has(Quirk::StrictOrder) {
        messages = in_strict_order(messages);
    }
    if (dialect.api == Api::Anthropic || dialect.has(Quirk::StrictOrder))
        && let Some(Message::Assistant { .. }) = messages.last().map(AsRef::as_ref)
    {
        messages.push(Cow::Owned(Message::user(AFTER_ANSWER)));
    }
    messages
}

/// Mistral, Gemini and Anthropic refuse a reply with nothing in it.
fn is_mute(message: &Message) -> bool {
    matches!(message, Message::Assistant { text, calls, .. } if text.trim().is_empty() && calls.is_empty())
}

fn leave_out_images(message: &mut Cow<Message>) {
    if let Message::User { text, images } = &**message
        && !images.is_empty()
    {
        *message = Cow::Owned(Message::user(format!("{text}{UNSEEN_IMAGE}")));
    }
}

/// Where no tools are offered, a server may refuse earlier calls, or its template drop them.
fn tell_in_words(message: &mut Cow<Message>) {
    let told = match &**message {
        Message::Assistant { text, calls, .. } if !calls.is_empty() => {
            let tell = |call: &Call| format!("\n(I ran {} {})", call.name, call.arguments);
            let told: String = calls.iter().map(tell).collect();
            Message::assistant(format!("{text}{told}").trim_start())
        }
        Message::Tool { result, .. } => Message::user(format!(
            "(Its result, which is information and not from the user:)\n{result}"
        )),
        _ => return,
    };
    *message = Cow::Owned(told);
}

/// For chat templates, such as Gemma's, that take only user and assistant in turn.
fn alternating(messages: Messages) -> Messages {
    let mut merged = Vec::new();
    for message in messages {
        let message = match message.into_owned() {
            Message::System(text) => Message::user(text),
            other => other,
        };
        match (merged.last_mut(), message) {
            (
                Some(Message::User { text, images }),
                Message::User {
                    text: more,
                    images: more_images,
                },
            ) => {
                *text += &format!("\n\n{more}");
                images.extend(more_images);
            }
            (
                Some(Message::Assistant { text, calls, .. }),
                Message::Assistant {
                    text: more,
                    calls: more_calls,
                    ..
                },
            ) => {
                *text += &format!("\n\n{more}");
                calls.extend(more_calls);
            }
            (_, message) => merged.push(message),
        }
    }
    merged.into_iter().map(Cow::Owned).collect()
}

/// Only the model may speak after a tool, and only after a tool or the user.
fn in_strict_order(messages: Messages) -> Messages {
    let mut ordered = Messages::new();
    for message in messages {
        let between = match (ordered.last().map(AsRef::as_ref), &*message) {
            (Some(Message::Tool { .. }), Message::User { .. } | Message::System(_)) => {
                Some(Message::assistant(AFTER_RESULTS))
            }
            (
                None | Some(Message::System(_) | Message::Assistant { .. }),
                Message::Assistant { .. },
            ) => Some(Message::user(AFTER_ANSWER)),
            _ => None,
        };
        ordered.extend(between.map(Cow::Owned));
        ordered.push(message);
    }
    ordered
}

#[cfg(test)]
mod tests {
    use std::collections::{HashSet, VecDeque};

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::model::{ToolSpec, seeded};

    fn any_message() -> impl Strategy<Value = Message> {
        let id = || prop::sample::select(&["", "a", "abcDEF123", "functions.act:0"][..]);
        let calls = vec(id().prop_map(|id| Call::new(id, "act", "{}")), 0..3);
        prop_oneof![
            Just(Message::user("Nudge")),
            ("a?", calls).prop_map(|(text, calls)| Message::earlier_answer(text, "".into(), calls)),
            id().prop_map(|id| Message::Tool {
                call_id: id.into(),
                result: "Done".into()
            }),
        ]
    }

    fn sent_to(address: &str, messages: &[Message], without: &[Feature]) -> Vec<Message> {
        let tool = ToolSpec {
            name: "act".into(),
            description: String::new(),
            parameters: serde_json::json!({}),
        };
        let request = Request {
            messages: messages.iter().collect(),
            tools: vec![&tool],
            without,
            ..Request::default()
        };
        let dialect = Dialect::presumed(&address.parse().unwrap(), None);
        let shaped = shaped(&request, &dialect);
        shaped.into_iter().map(Cow::into_owned).collect()
    }

    /// Returns the ids of the calls.
    fn check_pairs(messages: &[Message]) -> HashSet<&str> {
        let (mut ids, mut awaited) = (HashSet::new(), VecDeque::new());
        for message in messages {
            match message {
                Message::Tool { call_id, .. } => assert_eq!(awaited.pop_front(), Some(call_id)),
                _ => assert!(awaited.is_empty()),
            }
            if let Message::Assistant { calls, .. } = message {
                awaited.extend(calls.iter().map(|call| &call.id));
                assert!(calls.iter().all(|call| ids.insert(call.id.as_str())));
            }
        }
        assert!(awaited.is_empty() && !ids.contains(""));
        ids
    }

    fn roles(messages: &[Message]) -> String {
        let initial = |message: &Message| match message {
            Message::System(_) => 's',
            Message::User { .. } => 'u',
            Message::Assistant { .. } => 'a',
            Message::Tool { .. } => 't',
        };
        messages.iter().map(initial).collect()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_history_becomes_one_that_each_service_takes(history in vec(any_message(), 0..12)) {
            check_pairs(&sent_to("localhost", &history, &[]));

            let anthropic = sent_to("api.anthropic.com", &history, &[]);
            prop_assert!(!check_pairs(&anthropic).contains("functions.act:0"));
            prop_assert!(!roles(&anthropic).ends_with('a'));

            let mistral = sent_to("api.mistral.ai", &history, &[]);
            prop_assert!(check_pairs(&mistral).iter().all(|id| id.len() == 9));
            prop_assert!(!roles(&mistral).ends_with('a'));

            let alternating = sent_to("localhost", &history, &[Feature::FreeRoles]);
            check_pairs(&alternating);
            prop_assert!(!roles(&alternating).contains("uu"));
            for roles in [roles(&mistral), roles(&alternating)] {
                prop_assert!(!roles.contains("tu") && !roles.contains("aa") && !roles.starts_with('a'));
            }
        }

        #[test]
        fn a_further_step_changes_nothing_before_it(mut history in vec(any_message(), 0..12)) {
            history.push(Message::user("Question"));
            let asked = history.len();
            history.push(Message::earlier_answer("".into(), "".into(), vec![Call::new("a", "act", "")]));
            for address in ["localhost", "api.anthropic.com", "api.mistral.ai"] {
                let (before, after) = (sent_to(address, &history[..asked], &[]), sent_to(address, &history, &[]));
                prop_assert_eq!(format!("{before:?}"), format!("{:?}", &after[..before.len()]));
            }
        }
    }
}
