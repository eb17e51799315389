//! The events of OpenAI's Responses API, or one whole response.
//!
//! An item is told three times: in deltas, when it is done, and in the last event. Other servers
//! leave out any of these, and it must count once.

use std::mem;

use serde_json::{Value, json};

use super::draft::{Draft, list, text, tokens};
use super::reasoning::is_set;
use super::{Complaint, Ending, Flaw};

#[derive(Default)]
pub struct Reader {
    /// Whether the item that is arriving has had deltas.
    has_said: bool,
    has_thought: bool,
    saw_done_item: bool,
}

pub fn is_event(event: &Value) -> bool {
    text(&event["type"]).starts_with("response.") || event["object"] == "response"
}

impl Reader {
    /// Returns whether the reply is over.
    pub fn take(&mut self, event: &Value, draft: &mut Draft) -> Result<bool, Flaw> {
        let Some(kind) = text(&event["type"]).strip_prefix("response.") else {
            return self.end(event, text(&event["status"]), draft);
        };
        let (index, item) = (event["output_index"].as_i64(), &event["item"]);
        let delta = text(&event["delta"]);
        match kind {
            "output_text.delta" | "refusal.delta" => {
                self.has_said = true;
                draft.say(delta);
            }
            "reasoning_summary_text.delta" | "reasoning_text.delta" | "reasoning.delta" => {
                self.has_thought = true;
                draft.think(delta);
            }
            "reasoning_summary_part.added" if self.has_thought => draft.think("\n\n"),
            "output_item.added" if item["type"] == "function_call" => {
                draft.begin_call(index, text(&item["call_id"]), text(&item["name"]));
            }
            "function_call_arguments.delta" => {
                if let Some(position) = draft.call_at(index) {
                    draft.extend_call(position, delta);
                }
            }
            "output_item.done" => {
                self.saw_done_item = true;
                self.take_item(item, index, draft);
            }
            "completed" | "incomplete" | "failed" => {
                let response = &event["response"];
                return self.end(response, response["status"].as_str().unwrap_or(kind), draft);
            }
            _ => {}
        }
        Ok(false)
    }

    /// Takes what the deltas of a finished item have not brought.
    fn take_item(&mut self, item: &Value, index: Option<i64>, draft: &mut Draft) {
        match text(&item["type"]) {
            "message" => {
                if !mem::take(&mut self.has_said) {
                    for part in list(&item["content"]) {
                        draft.say(part["text"].as_str().unwrap_or(text(&part["refusal"])));
                    }
                }
                if let Some(phase @ ("commentary" | "final_answer")) = item["phase"].as_str() {
                    draft.returned().phase = Some(phase.into());
                }
            }
            "reasoning" => {
                let summary = list(&item["summary"]);
                if !mem::take(&mut self.has_thought) {
                    let parts = summary.iter().chain(list(&item["content"]));
                    draft.think(&Vec::from_iter(parts.map(|it| text(&it["text"]))).join("\n\n"));
                }
                // Nothing is stored at the server, so an id alone would be refused.
                let sealed = &item["encrypted_content"];
                if is_set(sealed) {
                    draft.keep_sealed(json!({"type": "reasoning", "id": item["id"], "summary": summary, "encrypted_content": sealed}));
                }
            }
            "function_call" => {
                let id = text(&item["call_id"]);
                let mut calls = draft.gathered.calls.iter();
                let position = calls
                    .rposition(|call| call.id == id && (!id.is_empty() || call.index == index))
                    .unwrap_or_else(|| draft.begin_call(index, id, text(&item["name"])));
                let so_far = &draft.gathered.calls[position].arguments;
                if let Some(rest) = text(&item["arguments"]).strip_prefix(so_far) {
                    draft.extend_call(position, rest);
                }
            }
            _ => {}
        }
    }

    fn end(&mut self, response: &Value, status: &str, draft: &mut Draft) -> Result<bool, Flaw> {
        if let Some(complaint) = Complaint::within(response) {
            return Err(Flaw::Complaint(complaint));
        }
        if !self.saw_done_item {
            let (has_said, has_thought) = (self.has_said, self.has_thought);
            for (index, item) in (0..).zip(list(&response["output"])) {
                (self.has_said, self.has_thought) = (has_said, has_thought);
                self.take_item(item, Some(index), draft);
                draft.check_limits()?;
            }
        }
        let usage = &response["usage"];
        draft.count(
            tokens(&usage["input_tokens"]),
            tokens(&usage["input_tokens_details"]["cached_tokens"]),
            tokens(&usage["output_tokens"]),
            tokens(&usage["output_tokens_details"]["reasoning_tokens"]),
        );
        let cause = Ending::named(text(&response["incomplete_details"]["reason"]))?;
        draft.gathered.ending = Some(match (status, cause) {
            ("failed" | "cancelled", _) => return Err(Flaw::Failed("it gave no reason".into())),
            ("incomplete", Ending::Complete) => Ending::Length,
            (_, ending) => ending,
        });
        Ok(true)
    }
}
