//! A run as a state machine. It hands out one call at a time and takes that call's result:
//!
//! ```
//! # use workflow::{State, Workflow};
//! # use serde_json::json;
//! let file = json!({"name": "deploy", "steps": [{"capability": "build"}]});
//! let mut state = Workflow::parse(&file)?.start(&json!({}), |name| name == "build")?;
//! let report = loop {
//!     match state {
//!         State::Calling(call) => state = call.complete(Ok("built".into())),
//!         State::Ended(report) => break report,
//!     }
//! };
//! assert_eq!(report.done[0].content, "built");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::{cell::OnceCell, fmt};

use serde_json::{Map, Value};

use crate::{
    InputError, Workflow, input,
    reference::{self, Reference, ReferenceError},
};

#[derive(Debug)]
pub enum State {
    Calling(Box<Call>),
    Ended(Report),
}

/// The step that is due, with its references substituted.
#[derive(Debug)]
pub struct Call {
    /// Counted from 1.
    pub number: usize,
    pub capability: String,
    pub input: Value,
    run: RunState,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    pub workflow: String,
    pub done: Vec<Done>,
    pub failure: Option<Failure>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Done {
    pub number: usize,
    pub capability: String,
    pub content: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    pub number: usize,
    pub capability: String,
    pub cause: String,
}

/// Why no step was run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StartError {
    /// Each step whose capability nothing provides, by number.
    #[error("No step was run, because nothing provides {}.", listed(.0.iter().map(|(n, c)| (*n, c))))]
    Unresolved(Vec<(usize, String)>),
    #[error("No step was run, because {0}.")]
    Input(#[from] InputError),
}

struct RunState {
    workflow: Workflow,
    inputs: Map<String, Value>,
    done: Vec<Done>,
}

impl Workflow {
    /// Checks that every step has a capability to run it.
    pub fn resolve(&self, is_provided: impl Fn(&str) -> bool) -> Result<(), StartError> {
        let unresolved: Vec<_> = ((1..).zip(self.steps()))
            .filter(|(_, step)| !is_provided(&step.capability))
            .map(|(number, step)| (number, step.capability.clone()))
            .collect();
        if unresolved.is_empty() {
            Ok(())
        } else {
            Err(StartError::Unresolved(unresolved))
        }
    }

    /// Resolves every capability and checks the inputs, and only then hands out the first step.
    pub fn start(
        &self,
        inputs: &Value,
        is_provided: impl Fn(&str) -> bool,
    ) -> Result<State, StartError> {
        self.resolve(is_provided)?;
        let run = RunState {
            inputs: input::bind(self.inputs(), inputs)?,
            workflow: self.clone(),
            done: Vec::new(),
        };
        Ok(run.advance())
    }
}

impl Call {
    /// Takes the step's content, or the cause of its failure, which ends the run.
    pub fn complete(self, result: Result<String, String>) -> State {
        let Self {
            number,
            capability,
            mut run,
            ..
        } = self;
        match result {
            Ok(content) => {
                run.done.push(Done {
                    number,
                    capability,
                    content,
                });
                run.advance()
            }
            Err(cause) => run.end(Some(Failure {
                number,
                capability,
                cause,
            })),
        }
    }
}

impl RunState {
    fn advance(self) -> State {
        let Some(step) = self.workflow.steps().get(self.done.len()) else {
            return self.end(None);
        };
        let (number, capability) = (self.done.len() + 1, step.capability.clone());
        let parsed = vec![OnceCell::new(); self.done.len()];
        match reference::substitute(&step.input, &|reference| self.value_of(reference, &parsed)) {
            Ok(input) => State::Calling(Box::new(Call {
                number,
                capability,
                input,
                run: self,
            })),
            Err(error) => self.end(Some(Failure {
                number,
                capability,
                cause: error.to_string(),
            })),
        }
    }

    fn end(self, failure: Option<Failure>) -> State {
        State::Ended(Report {
            workflow: self.workflow.name().to_owned(),
            done: self.done,
            failure,
        })
    }

    /// `parsed` keeps each earlier result as JSON, which many references may then share.
    fn value_of(
        &self,
        reference: &Reference,
        parsed: &[OnceCell<Result<Value, ReferenceError>>],
    ) -> Result<Option<Value>, ReferenceError> {
        let position = |step| self.workflow.position(step);
        let content = |step| {
            let done = position(step).and_then(|at| self.done.get(at));
            done.map_or("", |done| done.content.as_str())
        };
        match *reference {
            Reference::Input(name) => Ok(self.inputs.get(name).cloned()),
            Reference::Content(step) => Ok(Some(content(step).into())),
            Reference::Json(step, ref path) => {
                let not_json = || ReferenceError::NotJson(step.to_owned());
                let parse = || {
                    protocol::check_json_size(content(step).as_bytes())
                        .map_err(|cause| ReferenceError::Dense(step.to_owned(), cause))?;
                    serde_json::from_str(content(step)).map_err(|_| not_json())
                };
                let kept = position(step).and_then(|at| parsed.get(at));
                let whole = kept.ok_or_else(not_json)?.get_or_init(parse);
                let whole = whole.as_ref().map_err(Clone::clone)?;
                let field = path.iter().try_fold(whole, |value, name| match value {
                    Value::Array(items) => items.get(name.parse::<usize>().ok()?),
                    other => other.get(name),
                });
                let absent = || ReferenceError::NoSuchField {
                    step: step.to_owned(),
                    path: path.join("."),
                };
                field.cloned().map(Some).ok_or_else(absent)
            }
        }
    }
}

/// Leaves out the inputs, which may be secret.
impl fmt::Debug for RunState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RunState")
            .field(&self.workflow.name())
            .finish()
    }
}

impl Report {
    /// Names the step that failed, its cause, and the steps that had already run.
    pub fn error(&self) -> Option<String> {
        let Failure {
            number,
            capability,
            cause,
        } = self.failure.as_ref()?;
        let before = match &self.done[..] {
            [] => "No step had run before it.".to_owned(),
            done => {
                let steps = done.iter().map(|step| (step.number, &step.capability));
                format!("Already run: {}.", listed(steps))
            }
        };
        let workflow = &self.workflow;
        Some(format!(
            "The workflow {workflow:?} stopped at step {number} ({capability}): {cause}\n{before}"
        ))
    }
}

/// Each step's result and then the failure, if any: the run as a model is told it.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let results = (self.done.iter()).map(|step| {
            format!(
                "Step {} ({}): {}",
                step.number, step.capability, step.content
            )
        });
        f.write_str(&results.chain(self.error()).collect::<Vec<_>>().join("\n"))
    }
}

fn listed<'a>(steps: impl Iterator<Item = (usize, &'a String)>) -> String {
    let steps = steps.map(|(number, capability)| format!("{capability} (step {number})"));
    steps.collect::<Vec<_>>().join(", ")
}
