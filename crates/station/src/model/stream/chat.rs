//! One streamed chunk of a chat completion, or a whole one, with everything optional.

use serde::Deserialize;
use serde_json::Value;

use super::calls::{self, Fragment};
use super::draft::{Draft, text, tokens};
use super::reasoning::prose_of;
use super::{Ending, Flaw, Piece, unreadable};

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Value,
    system_fingerprint: Value,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Choice {
    delta: Option<Delta>,
    message: Option<Delta>,
    finish_reason: Option<String>,
    /// The provider's own word, which OpenRouter may pass on as a plain `stop` or `error`.
    native_finish_reason: Value,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Delta {
    content: Value,
    refusal: Value,
    reasoning: Value,
    reasoning_content: Value,
    reasoning_details: Value,
    tool_calls: Option<Vec<Fragment>>,
}

pub fn take(chunk: Value, is_event: bool, draft: &mut Draft) -> Result<(), Flaw> {
    let chunk: Chunk = serde_json::from_value(chunk).map_err(|error| unreadable(&error))?;
    let usage = &chunk.usage;
    if usage.is_object() {
        draft.count(
            tokens(&usage["prompt_tokens"]),
            tokens(&usage["prompt_tokens_details"]["cached_tokens"]),
            tokens(&usage["completion_tokens"]),
            tokens(&usage["completion_tokens_details"]["reasoning_tokens"]),
        );
    }
    let Some(choice) = chunk.choices.into_iter().flatten().next() else {
        return Ok(());
    };
    let is_whole = choice.delta.is_none() && choice.message.is_some() && !is_event;
    if let Some(delta) = choice.delta.or(choice.message) {
        take_delta(delta, chunk.system_fingerprint == "fp_ollama", draft)?;
    }
    let reason = choice.finish_reason.unwrap_or_default();
    // A later chunk that carries the token counts may say `stop` whatever happened.
    let is_cut = matches!(
        draft.gathered.ending,
        Some(Ending::Length | Ending::Filtered)
    );
    if (is_whole || !reason.is_empty()) && !is_cut {
        let ending = match Ending::named(text(&choice.native_finish_reason))? {
            Ending::Complete => Ending::named(&reason)?,
            cut => cut,
        };
        draft.gathered.ending = Some(ending);
    }
    Ok(())
}

fn take_delta(delta: Delta, is_ollama: bool, draft: &mut Draft) -> Result<(), Flaw> {
    let (reasoning, returned_as) = match text_of(delta.reasoning_content) {
        text if text.is_empty() => (text_of(delta.reasoning), is_ollama.then_some("reasoning")),
        text => (text, Some("reasoning_content")),
    };
    if returned_as.is_some() && !reasoning.is_empty() {
        let returned = draft.returned();
        returned.field = returned.field.or(returned_as);
        returned.text += &reasoning;
    }
    draft.think(&reasoning);
    if let Value::Array(details) = delta.reasoning_details {
        for detail in details.into_iter().filter(Value::is_object) {
            if reasoning.is_empty() {
                draft.think(prose_of(&detail));
            }
            draft.keep_detail(detail);
            draft.check_limits()?;
        }
    }
    draft.say(&(text_of(delta.content) + &text_of(delta.refusal)));
    for fragment in delta.tool_calls.into_iter().flatten() {
        let position = calls::absorb(&mut draft.gathered.calls, fragment);
        draft.pieces.push(Piece::Call(position));
        draft.check_limits()?;
    }
    Ok(())
}

/// The text of a field that is a string, or a list of typed parts.
fn text_of(field: Value) -> String {
    match field {
        Value::String(text) => text,
        Value::Array(parts) => parts.iter().map(|part| text(&part["text"])).collect(),
        _ => String::new(),
    }
}
