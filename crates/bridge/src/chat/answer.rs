use protocol::{CallId, Message};
use serde_json::Value;

/// What the agent said and did in one turn, whether it is streaming in or was stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Answer {
    pub text: String,
    pub reasoning: String,
    pub steps: Vec<Step>,
}

/// One tool call.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub id: CallId,
    pub tool: String,
    pub input: Value,
    pub state: StepState,
}

#[derive(Debug, Clone, PartialEq)]
pub enum StepState {
    Running,
    Done(Value),
    Failed(String),
    /// No result came: the call was malformed, or the turn ended first.
    Abandoned,
}

impl StepState {
    pub fn of_output(output: Value) -> Self {
        match output.get("error") {
            Some(Value::String(error)) if !error.is_empty() => Self::Failed(error.clone()),
            _ => Self::Done(output),
        }
    }
}

impl Step {
    pub fn output(&self) -> Option<&Value> {
        match &self.state {
            StepState::Done(output) => Some(output),
            _ => None,
        }
    }
}

impl From<Message> for Answer {
    fn from(message: Message) -> Self {
        let steps = message
            .pipeline
            .into_iter()
            .enumerate()
            .map(|(at, step)| Step {
                id: CallId(at.to_string()),
                tool: step.tool,
                input: step.input,
                state: step
                    .output
                    .map_or(StepState::Abandoned, StepState::of_output),
            });
        Self {
            text: message.content,
            reasoning: message.reasoning.unwrap_or_default(),
            steps: steps.collect(),
        }
    }
}
