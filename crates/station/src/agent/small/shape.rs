//! The schema that a reply is held to. It is no part of the prompt, so it can change from step to
//! step at no cost to the server's cache.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::MoreTools;
use super::action::VERBS;
use super::mending::TAKE_TEXT;
use super::outline::control;
use super::telling::{CLICKED, FAILED, UNCHANGED, UNSENT};
use crate::agent::{prompt::ACT, transcript::Transcript};
use crate::model::Message;

const MOST_ACTIONS: usize = 8;
const AFTER_FAILURE: &str = "That did not work. I will do it another way, and then the rest.";
const AFTER_NO_CHANGE: &str = "That changed nothing, so another control may be the right one.";
const AFTER_CLICKING_A_FIELD: &str = "A click does not fill it in. I will type its value.";

pub fn shape(transcript: &Transcript, may_call: bool) -> Value {
    let think = || {
        (
            "think",
            given_thought(transcript).map_or_else(text, exactly),
        )
    };
    let request = |kind: &str| ("request", exactly(kind.into()));
    let (act, say) = (("do", actions(transcript)), ("say", text()));
    if !may_call {
        return object([("think", text()), say]);
    }
    if let Some(doubt) = &transcript.doubt {
        let is_first = transcript.steps.is_empty();
        let reply = |end| {
            let think = ("think", exactly(doubt.thought.clone()));
            object((is_first.then(|| request("task")).into_iter()).chain([think, end]))
        };
        let acting = (!doubt.must_ask).then(|| reply(act));
        return json!({"anyOf": Vec::from_iter(acting.into_iter().chain([reply(("ask", text()))]))});
    }
    // Left free at first, it answers a task by explaining it, or says that it is done.
    let replies = if transcript.steps.is_empty() {
        let mut replies = vec![object([request("question"), think(), say])];
        let is_for_words = asks_for_words(transcript.question());
        if !is_for_words || has_controls(transcript) || is_mentioned(transcript, "find") {
            replies.push(object([request("question"), think(), act.clone()]));
        }
        if !is_for_words {
            let speak = if has_controls(transcript) {
                "ask"
            } else {
                "say"
            };
            replies.push(object([request("task"), think(), act]));
            replies.push(object([request("task"), think(), (speak, text())]));
        }
        replies
    } else if matches!(transcript.steps.last(), Some(Message::User { text, .. }) if text == ACT) {
        vec![object([think(), act])]
    } else {
        vec![object([think(), act]), object([think(), say])]
    };
    json!({"anyOf": replies})
}

/// It overlooks a line in a result, but follows a thought that it has written itself.
fn given_thought(transcript: &Transcript) -> Option<String> {
    let results = transcript.steps.iter().rev().map_while(|step| match step {
        Message::Tool { result, .. } => Some(result),
        _ => None,
    });
    let last = results.clone().next()?;
    let last_line = last.lines().last()?;
    let lines = results.flat_map(|result| result.lines());
    if let Some(failure) = lines.filter(|line| line.starts_with(FAILED)).last() {
        let is_final = failure.contains("declined")
            || failure.contains("ask the")
            || failure.contains("already ran");
        return (!is_final).then(|| AFTER_FAILURE.into());
    }
    let clicked = last
        .strip_prefix(CLICKED)
        .and_then(|it| it.split(' ').next());
    match last_line {
        UNCHANGED if clicked.is_some_and(|role| TAKE_TEXT.contains(&role)) => {
            Some(AFTER_CLICKING_A_FIELD.into())
        }
        UNCHANGED => Some(AFTER_NO_CHANGE.into()),
        line if line.starts_with(UNSENT) && !holds_back(transcript.question()) => {
            Some(format!("{line} I will click it now."))
        }
        _ => None,
    }
}

/// Whether the user may want a form filled in and left unsent.
fn holds_back(request: &str) -> bool {
    let request = request.to_lowercase();
    [
        "n't", "n’t", " not ", "without", "only", "just ", "不要", "别",
    ]
    .iter()
    .any(|it| request.contains(it))
}

/// It takes any command for a task, and would look for somewhere to type a summary.
fn asks_for_words(request: &str) -> bool {
    let request = request.trim().to_lowercase();
    let request = request.trim_start_matches("please ");
    [
        "summar",
        "explain",
        "translate",
        "describe",
        "总结",
        "解释",
        "翻译",
        "描述",
    ]
    .iter()
    .any(|verb| request.starts_with(verb))
}

fn has_controls(transcript: &Transcript) -> bool {
    transcript
        .texts()
        .flat_map(str::lines)
        .any(|line| control(line).is_some())
}

fn is_mentioned(transcript: &Transcript, verb: &str) -> bool {
    transcript
        .texts()
        .any(|it| it.contains(&format!("{{\"{verb}\": ")))
}

fn actions(transcript: &Transcript) -> Value {
    let controls = transcript.texts().flat_map(str::lines).filter_map(control);
    let roles = HashSet::<_>::from_iter(controls.map(|it| it.role));
    let verbs = VERBS.iter().filter(|verb| {
        (verb.object != "element" || roles.iter().any(|role| !verb.not_for.contains(role)))
            && (!verb.needs_mention || is_mentioned(transcript, verb.word))
    });
    let verbs = verbs.map(|it| {
        object(
            [it.word]
                .into_iter()
                .chain(it.beside)
                .map(|key| (key, text())),
        )
    });
    let asked_for_more = |step: &Message| matches!(step, Message::Assistant { calls, .. } if calls.iter().any(|it| it.name == MoreTools::NAME));
    let any_tool = (transcript.steps.iter().any(asked_for_more))
        .then(|| object([("tool", text()), ("arguments", json!({"type": "object"}))]));
    json!({
        "type": "array",
        "minItems": 1,
        "maxItems": MOST_ACTIONS,
        "items": {"anyOf": Vec::from_iter(verbs.chain(any_tool))},
    })
}

fn text() -> Value {
    json!({"type": "string"})
}

fn exactly(text: String) -> Value {
    json!({"type": "string", "enum": [text]})
}

fn object(properties: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let properties: Map<_, _> = properties
        .into_iter()
        .map(|(key, it)| (key.into(), it))
        .collect();
    let required = Vec::from_iter(properties.keys());
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}
