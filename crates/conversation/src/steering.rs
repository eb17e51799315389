//! What stands between a turn's calls and the session: the batch rule and, where the station does
//! not watch for it, the model's being stuck.

use actions::Action;
use guidance::{Attempt, Progress, Verdict};
use serde_json::{Value, json};
use session::{ToolError, ToolResult};

use crate::{batch::Batch, turn::Request};

pub struct Steering {
    batch: Batch,
    progress: Option<Progress>,
    /// The reply after which the model was told to stop.
    stuck_at: Option<u32>,
}

impl Steering {
    pub fn new(station_guides: bool) -> Self {
        Self {
            batch: Batch::default(),
            progress: (!station_guides).then(Progress::default),
            stuck_at: None,
        }
    }

    /// The model was told that it is stuck, and has called again.
    pub fn is_ignored(&self, request: &Request) -> bool {
        self.stuck_at.is_some_and(|step| step < request.step)
    }

    /// The error is the result of a call that must not run.
    pub fn admit(&mut self, request: &Request) -> Result<(), String> {
        self.batch
            .admit(request.step, Action::named(&request.action))
    }

    /// What the station is sent for a call that ran.
    pub fn conclude(
        &mut self,
        request: &Request,
        is_write: bool,
        result: &Result<ToolResult, ToolError>,
    ) -> Result<Value, String> {
        self.batch.note(
            Action::named(&request.action),
            is_write,
            result.as_ref().ok().map(|it| &it.output),
        );
        let wire = result
            .as_ref()
            .map(ToolResult::to_wire)
            .map_err(ToString::to_string);
        let Some(progress) = &mut self.progress else {
            return wire;
        };
        let output = &wire
            .clone()
            .unwrap_or_else(|error| json!({ "error": error }));
        let advice = match progress.step([Attempt {
            tool: &request.action,
            input: &request.params,
            output,
        }]) {
            Verdict::Moving => return wire,
            Verdict::Nudge(words) => words,
            Verdict::Stuck(words) => {
                self.stuck_at.get_or_insert(request.step);
                words
            }
        };
        let mut output = wire.map_err(|error| format!("{error} {advice}"))?;
        if let Some(fields) = output.as_object_mut() {
            fields.insert("advice".into(), advice.into());
        }
        Ok(output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The errors of a model that clicks a stale index in every reply, until it is ignored.
    fn errors(station_guides: bool) -> Vec<String> {
        let mut steering = Steering::new(station_guides);
        let attempt = |step| {
            let request = Request {
                id: "a".into(),
                step,
                action: Action::Click.name().into(),
                params: json!({"index": 1}),
            };
            let failure = Err(ToolError::Stale("Gone.".into()));
            (!steering.is_ignored(&request))
                .then(|| steering.conclude(&request, true, &failure).unwrap_err())
        };
        (0..20).map_while(attempt).collect()
    }

    #[test]
    fn a_stuck_model_is_advised_and_then_cut_off_unless_the_station_does_that() {
        let advised = errors(false);
        assert!(
            advised.len() <= 8 && advised[0] == "Gone." && advised[1] != "Gone.",
            "{advised:?}"
        );
        assert_eq!(errors(true), ["Gone."; 20]);
    }
}
