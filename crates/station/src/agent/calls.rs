//! Runs the calls of one step, and gives the model their results.

use std::sync::Arc;
use std::time::Instant;

use futures::stream::{FuturesUnordered, StreamExt};
use guidance::{Attempt, Verdict, result};
use protocol::{CallId, Event, PipelineStep};
use serde_json::{Value, json};

use super::form::Form;
use super::pictures;
use super::turn::Turn;
use crate::limits::{TOOL_RESULT_BYTES, too_large};
use crate::model::{Call, Message};
use crate::tools::{Tool, ToolError};

impl Turn {
    /// Starts the calls at once, and reports each result as it comes.
    pub(super) async fn run_calls(&mut self, step: u32, calls: Vec<Call>) -> Verdict {
        let first = self.answer.pipeline.len();
        let mut running = FuturesUnordered::new();
        let mut is_broken = false;
        for (position, call) in calls.iter().enumerate() {
            let (id, name) = (
                CallId(call.id.clone()),
                self.true_name(&call.name).to_owned(),
            );
            let shown = call.input().unwrap_or(json!({}));
            self.emit(Event::ToolCall {
                id: id.clone(),
                tool_name: name.clone(),
                input: shown.clone(),
            });
            let runnable = self.runnable(&name, call, is_broken);
            is_broken |= runnable.is_err();
            self.answer.pipeline.push(PipelineStep {
                step,
                tool: name,
                input: shown,
                ..PipelineStep::default()
            });
            running.push(async move {
                match runnable {
                    Ok((tool, input)) => (position, tool.call(id, input).await),
                    Err(error) => (position, Err(error)),
                }
            });
        }
        let began = Instant::now();
        let (mut screenshots, mut returned) = (Vec::new(), Vec::new());
        while let Some((position, mut outcome)) = running.next().await {
            if let (Ok(output), Form::Guided) = (&mut outcome, self.form) {
                screenshots.extend(pictures::take(
                    &self.answer.pipeline[first + position].tool,
                    output,
                ));
            }
            if let Ok(output) = &mut outcome {
                let images = pictures::take_returned(output).into_iter();
                returned.extend(images.filter(|_| self.form != Form::Small));
            }
            let output = self.admit(outcome);
            self.emit(Event::ToolResult {
                id: CallId(calls[position].id.clone()),
                tool_name: self.answer.pipeline[first + position].tool.clone(),
                output: output.clone(),
            });
            let entry = &mut self.answer.pipeline[first + position];
            entry.output = Some(output);
            entry.duration_ms = began.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        }
        let verdict = self.take_results(first, calls);
        pictures::show(screenshots, returned, &mut self.transcript.steps);
        verdict
    }

    fn take_results(&mut self, first: usize, calls: Vec<Call>) -> Verdict {
        let attempts: Vec<_> = (self.answer.pipeline[first..].iter())
            .map(|entry| Attempt {
                tool: &entry.tool,
                input: &entry.input,
                output: entry.output.as_ref().unwrap_or(&Value::Null),
            })
            .collect();
        for (count, (call, attempt)) in (1..).zip(calls.into_iter().zip(&attempts)) {
            let seen = self.transcript.texts().filter(|_| count == attempts.len());
            let result = Message::Tool {
                call_id: call.id,
                result: self.form.result(*attempt, &Vec::from_iter(seen)),
            };
            self.transcript
                .add_result(result, result::short(attempt.tool, attempt.output));
        }
        self.transcript.retire(self.form.steps_bytes());
        self.progress.step(attempts)
    }

    /// The name of the tool that the model means, or else the name as it gave it.
    pub(super) fn true_name<'a>(&'a self, given: &'a str) -> &'a str {
        self.tools.meant_by(given).unwrap_or(given)
    }

    /// A Send must not follow a Type that could not even be read.
    fn runnable(
        &self,
        name: &str,
        call: &Call,
        follows_fault: bool,
    ) -> Result<(Arc<dyn Tool>, Value), ToolError> {
        let tool = self.tools.get(name).ok_or_else(|| {
            let names: Vec<_> = self.tools.specs().map(|it| it.name.as_str()).collect();
            ToolError::Failed(format!(
                "There is no tool named {name:?}. The tools are: {}.",
                names.join(", ")
            ))
        })?;
        let input = (call.input())
            .ok_or_else(|| ToolError::Invalid("the arguments are not a JSON object".into()))?;
        if follows_fault && tool.may_write() {
            return Err(ToolError::Failed(guidance::not_run("failed")));
        }
        Ok((Arc::clone(tool), input))
    }

    /// A result as JSON, within the turn's budget for results.
    fn admit(&mut self, outcome: Result<Value, ToolError>) -> Value {
        let output = outcome.unwrap_or_else(|error| json!({"error": error.to_string()}));
        let bytes = self.result_bytes + result::whole(&output).len();
        if bytes > TOOL_RESULT_BYTES {
            return json!({"error": too_large("The tool ran, but the sum of this turn's results", TOOL_RESULT_BYTES)});
        }
        self.result_bytes = bytes;
        output
    }
}
