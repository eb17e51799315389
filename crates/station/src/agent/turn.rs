//! One turn from start to finish: its steps, how it ends, and what is stored.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use futures::stream::{FuturesUnordered, StreamExt};
use protocol::{CallId, ErrorCode, Event, NoticeCode, PipelineStep, Usage};
use serde_json::{Value, json};

use super::running::Claim;
use super::transcript::Transcript;
use super::{Sender, prompt, title};
use crate::Station;
use crate::limits::{TOOL_RESULT_BYTES, too_large};
use crate::model::{Call, Ending, Feature, Message, ModelError};
use crate::profile::Profile;
use crate::store::{Answer, StoreError};
use crate::tools::{Tool, ToolError, Toolbox};

pub(super) struct Turn {
    pub station: Arc<Station>,
    pub profile: &'static Profile,
    /// `None` for a stateless turn.
    pub claim: Option<Claim>,
    pub transcript: Transcript,
    pub tools: Toolbox,
    pub events: Sender,
    pub answer: Answer,
    /// What the model's server has refused in this turn.
    pub without: Vec<Feature>,
    pub notices: Vec<NoticeCode>,
    pub call_ids: HashSet<String>,
    /// Set between `step-start` and `step-finish`.
    pub open_step: Option<Usage>,
    result_bytes: usize,
    started: Instant,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum End {
    Model(Ending),
    /// The model summed up after its last allowed step.
    OutOfSteps,
    Cancelled,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("The turn stopped at its limit of {0} steps. Send another message to continue.")]
    StepLimit(u32),
}

impl End {
    fn reason(self) -> &'static str {
        match self {
            Self::Model(Ending::Complete) => "stop",
            Self::Model(Ending::Length) => "length",
            Self::Model(Ending::Filtered) => "content-filter",
            Self::OutOfSteps => "tool-calls",
            Self::Cancelled => "cancelled",
        }
    }
}

impl Failure {
    fn code(&self) -> Option<ErrorCode> {
        match self {
            Self::Model(error) => Some(error.code()),
            Self::Store(_) => Some(ErrorCode::Storage),
            Self::StepLimit(_) => None,
        }
    }
}

impl Turn {
    pub fn new(
        station: Arc<Station>,
        profile: &'static Profile,
        claim: Option<Claim>,
        transcript: Transcript,
        tools: Toolbox,
        events: Sender,
    ) -> Self {
        Self {
            station,
            profile,
            claim,
            transcript,
            tools,
            events,
            answer: Answer::default(),
            without: Vec::new(),
            notices: Vec::new(),
            call_ids: HashSet::new(),
            open_step: None,
            result_bytes: 0,
            started: Instant::now(),
        }
    }

    pub fn emit(&self, event: Event) {
        // A reader that has gone is noticed in `run`.
        let _ = self.events.send(event);
    }

    pub async fn run(mut self, model_choice: Option<String>) {
        let cancelled = self.claim.as_ref().map_or_else(
            || self.station.turns.stopping(),
            |claim| claim.cancelled.clone(),
        );
        let events = self.events.clone();
        let outcome = tokio::select! {
            biased;
            () = cancelled.cancelled() => Ok(End::Cancelled),
            () = events.closed() => Ok(End::Cancelled),
            outcome = self.steps(model_choice.as_deref()) => outcome,
        };
        let answered = self.finish(outcome);
        let untitled = self
            .claim
            .take()
            .map(|claim| claim.session)
            .filter(|session| session.title.is_none());
        let Some(session) = untitled else { return };
        let model = self
            .station
            .model(model_choice.as_deref())
            .ok()
            .filter(|_| answered);
        let (station, question) = (
            Arc::clone(&self.station),
            self.transcript.question().to_owned(),
        );
        drop(self);
        title::announce(station, session, model, question, events).await;
    }

    async fn steps(&mut self, model_choice: Option<&str>) -> Result<End, Failure> {
        let model = self.station.model(model_choice)?;
        let max_steps = self.profile.max_steps;
        for step in 1..max_steps {
            let (calls, ending) = self.ask(&model, true).await?;
            if calls.is_empty() {
                return Ok(End::Model(ending));
            }
            self.run_calls(step, calls).await;
            self.close_step("tool-calls");
            // Should the station die now, the record of what was done in the browser survives.
            self.save(true)?;
        }
        self.transcript.steps.push(Message::user(prompt::LAST_STEP));
        let said = self.answer.text.len();
        self.ask(&model, false).await?;
        if self.answer.text.len() > said {
            Ok(End::OutOfSteps)
        } else {
            Err(Failure::StepLimit(max_steps))
        }
    }

    /// Runs the calls of one step at once, and reports each result as it comes.
    async fn run_calls(&mut self, step: u32, calls: Vec<Call>) {
        let (first_entry, first_result) = (self.answer.pipeline.len(), self.transcript.steps.len());
        let mut running = FuturesUnordered::new();
        for (position, call) in calls.iter().enumerate() {
            let (id, input) = (CallId(call.id.clone()), call.input());
            let shown = input.clone().unwrap_or(json!({}));
            self.emit(Event::ToolCall {
                id: id.clone(),
                tool_name: call.name.clone(),
                input: shown.clone(),
            });
            self.answer.pipeline.push(PipelineStep {
                step,
                tool: call.name.clone(),
                input: shown,
                ..PipelineStep::default()
            });
            self.transcript.steps.push(Message::Tool {
                call_id: call.id.clone(),
                result: String::new(),
            });
            let tool = self.tools.get(&call.name).cloned();
            running.push(async move { (position, execute(tool, id, &call.name, input).await) });
        }
        let began = Instant::now();
        while let Some((position, outcome)) = running.next().await {
            let (output, text) = self.admit(outcome);
            let Call { id, name, .. } = &calls[position];
            self.emit(Event::ToolResult {
                id: CallId(id.clone()),
                tool_name: name.clone(),
                output: output.clone(),
            });
            self.transcript.steps[first_result + position] = Message::Tool {
                call_id: id.clone(),
                result: text,
            };
            let entry = &mut self.answer.pipeline[first_entry + position];
            entry.output = Some(output);
            entry.duration_ms = began.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        }
    }

    /// A result as JSON and as the model reads it, within the turn's budget for results.
    fn admit(&mut self, outcome: Result<Value, ToolError>) -> (Value, String) {
        let mut output = outcome.unwrap_or_else(|error| json!({"error": error.to_string()}));
        let mut text = output
            .as_str()
            .map_or_else(|| output.to_string(), str::to_owned);
        if self.result_bytes + text.len() > TOOL_RESULT_BYTES {
            output = json!({"error": too_large("The tool ran, but the sum of this turn's results", TOOL_RESULT_BYTES)});
            text = output.to_string();
        }
        self.result_bytes += text.len();
        (output, text)
    }

    /// Stores the answer, then tells the reader how the turn ended. Returns whether it ended well.
    fn finish(&mut self, outcome: Result<End, Failure>) -> bool {
        let is_whole = matches!(outcome, Ok(End::Model(Ending::Complete) | End::OutOfSteps));
        let outcome = self.save(!is_whole).map_err(Failure::from).and(outcome);
        if let Err(failure) = &outcome {
            // A stateless turn's caller is the only one who needs to know.
            if let Some(claim) = &self.claim {
                tracing::warn!("a turn in session {} failed: {failure}", claim.session.id);
            }
            self.emit(Event::Error {
                error: failure.to_string(),
                code: failure.code(),
            });
        }
        let reason = outcome.as_ref().map_or("error", |end| end.reason());
        self.close_step(reason);
        self.emit(Event::Finish {
            finish_reason: reason.into(),
            total_usage: self.answer.usage,
        });
        outcome.is_ok_and(|end| end != End::Cancelled)
    }

    fn close_step(&mut self, reason: &str) {
        if let Some(usage) = self.open_step.take() {
            self.emit(Event::StepFinish {
                finish_reason: reason.into(),
                usage,
            });
        }
    }

    fn save(&self, interrupted: bool) -> Result<(), StoreError> {
        let Answer {
            text,
            reasoning,
            pipeline,
            ..
        } = &self.answer;
        match &self.claim {
            Some(claim) if !(text.is_empty() && reasoning.is_empty() && pipeline.is_empty()) => {
                self.station.store.save_answer(
                    &claim.session,
                    &self.answer,
                    self.started.elapsed(),
                    interrupted,
                )
            }
            _ => Ok(()),
        }
    }
}

async fn execute(
    tool: Option<Arc<dyn Tool>>,
    id: CallId,
    name: &str,
    input: Option<Value>,
) -> Result<Value, ToolError> {
    let tool =
        tool.ok_or_else(|| ToolError::Failed(format!("There is no tool named {name:?}.")))?;
    let input =
        input.ok_or_else(|| ToolError::Invalid("the arguments are not a JSON object".into()))?;
    tool.call(id, input).await
}
