use actions::{Action, Call, Output, output::PageOutline, parameters::Plan};
use guidance::MAY_HAVE_HAPPENED;
use protocol::{CallId, Message};
use serde_json::Value;

/// What the agent said and did in one turn, whether it is streaming in or was stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Answer {
    pub text: String,
    pub reasoning: String,
    pub steps: Vec<Step>,
    /// Read and written by the model, over all its steps. Zero if the station does not say.
    pub tokens: u64,
    /// The outline that went with the question. No station stores it.
    pub first_look: Option<PageOutline>,
}

impl Answer {
    /// A station stores nothing of such an answer.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.reasoning.is_empty() && self.steps.is_empty()
    }

    pub fn can_replace_another(&self) -> bool {
        protocol::can_replace_an_answer(&self.text, self.steps.len())
    }

    /// The plan as the model last gave it.
    pub fn plan(&self) -> Option<Plan> {
        let mut plans = self
            .steps
            .iter()
            .filter(|step| step.action() == Some(Action::Plan));
        match plans
            .rfind(|step| step.output().is_some())
            .map(|step| Call::parse(&step.tool, &step.input))?
        {
            Ok(Call::Plan(plan)) => Some(plan),
            _ => None,
        }
    }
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
    /// A write began, or may have, and how it ended is not known. It holds the error, if one came.
    Uncertain(Option<String>),
}

impl StepState {
    pub fn of_output(output: Value) -> Self {
        match output.get("error") {
            Some(Value::String(error)) if error.contains(MAY_HAVE_HAPPENED) => {
                Self::Uncertain(Some(error.clone()))
            }
            Some(Value::String(error)) if !error.is_empty() => Self::Failed(error.clone()),
            _ => Self::Done(output),
        }
    }
}

impl Step {
    pub fn action(&self) -> Option<Action> {
        Action::named(&self.tool)
    }

    pub fn typed_output(&self) -> Option<Output> {
        self.output().map(Output::from_wire)
    }

    /// As the station sent it.
    pub fn output(&self) -> Option<&Value> {
        match &self.state {
            StepState::Done(output) => Some(output),
            _ => None,
        }
    }
}

impl From<Message> for Answer {
    fn from(message: Message) -> Self {
        // A station that was cut off does not know how far the browser had got.
        let unanswered = |tool: &str| match Action::named(tool).is_none_or(Action::is_write) {
            true if message.interrupted => StepState::Uncertain(None),
            _ => StepState::Abandoned,
        };
        let steps = message
            .pipeline
            .into_iter()
            .enumerate()
            .map(|(at, step)| Step {
                id: CallId(at.to_string()),
                state: step
                    .output
                    .map_or_else(|| unanswered(&step.tool), StepState::of_output),
                tool: step.tool,
                input: step.input,
            });
        Self {
            text: message.content,
            reasoning: message.reasoning.unwrap_or_default(),
            steps: steps.collect(),
            tokens: message.input_tokens.saturating_add(message.output_tokens),
            first_look: None,
        }
    }
}
