//! What stands between a turn's calls and their actions: the batch rule, the writes that must not
//! run again, and, where the station does not watch for it, the model's being stuck.

use bridge::chat::{
    batch::{Batch, is_write},
    resumption::Ran,
    turn::Request,
};
use guidance::{Attempt, Progress, Verdict, result::RESOLVED};
use leptos::prelude::*;
use protocol::Extra;
use serde_json::{Value, json};

use super::Chat;

pub struct Steering {
    chat: Chat,
    batch: Batch,
    ran: Ran,
    progress: Option<Progress>,
    /// The reply after which the model was told to stop.
    stuck_at: Option<u32>,
}

impl Steering {
    pub fn new(chat: Chat, ran: Ran) -> Self {
        Self {
            chat,
            batch: Batch::default(),
            ran,
            progress: (!chat.link.announces(Extra::Guidance)).then(Progress::default),
            stuck_at: None,
        }
    }

    /// The model was told that it is stuck, and has called again.
    pub fn is_ignored(&self, request: &Request) -> bool {
        self.stuck_at.is_some_and(|step| step < request.step)
    }

    /// The error is a sentence for the model.
    pub async fn act(&mut self, request: &Request) -> Result<Value, String> {
        let Request {
            step,
            action,
            params,
            ..
        } = request;
        self.batch.admit(*step, action)?;
        let outcome = self.attempt(action, params).await;
        let is_write = is_write(action) || self.chat.lending.is_write(action, params);
        self.batch.note(action, is_write, &outcome);
        let Some(progress) = &mut self.progress else {
            return outcome;
        };
        let output = &outcome
            .clone()
            .unwrap_or_else(|error| json!({ "error": error }));
        let words = match progress.step([Attempt {
            tool: action,
            input: params,
            output,
        }]) {
            Verdict::Moving => return outcome,
            Verdict::Nudge(words) => words,
            Verdict::Stuck(words) => {
                self.stuck_at.get_or_insert(*step);
                words
            }
        };
        (outcome.map(|output| with(output, "advice", words.into())))
            .map_err(|error| format!("{error} {words}"))
    }

    async fn attempt(&mut self, action: &str, params: &Value) -> Result<Value, String> {
        let agent = self.chat.agent.get_value();
        let resolved = agent.understand(action, params, &self.chat).await;
        let resolved = Value::from(resolved.map_err(|error| error.to_string())?);
        self.ran
            .admit(action, params, &resolved, |index| agent.name_at(index))?;
        let output = self
            .chat
            .act(action, &actions::meant(action, params, &resolved))
            .await?;
        Ok(if resolved == json!({}) {
            output
        } else {
            with(output, RESOLVED, resolved)
        })
    }
}

fn with(mut output: Value, key: &str, value: Value) -> Value {
    if let Some(fields) = output.as_object_mut() {
        fields.insert(key.into(), value);
    }
    output
}
