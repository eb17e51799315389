//! The workflow file, and every check that can be made before a run.

use actions::{Action, Host, is_browser_action};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::{
    Input,
    reference::{self, Reference},
};

pub const MAX_STEPS: usize = 100;
pub const MAX_NAME: usize = 64;
const MAX_INPUTS: usize = 200;
/// The commands of the panel itself.
const BUILT_IN: [&str; 1] = ["summarize"];

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Workflow {
    name: String,
    description: String,
    /// The address of the page that it begins on.
    start: Option<String>,
    inputs: Vec<Input>,
    steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Step {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub capability: String,
    /// As written, with its references.
    pub input: Value,
}

/// What is wrong with a workflow file, and where: `step 2: "capability" is missing`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("it must be a JSON object")]
    NotAnObject,
    #[error("\"{0}\" is missing")]
    Missing(&'static str),
    #[error("\"{0}\" must be {1}")]
    Invalid(&'static str, &'static str),
    #[error("it has {0} steps, and the limit is {MAX_STEPS}")]
    TooManySteps(usize),
    #[error("it has {0} inputs, and the limit is {MAX_INPUTS}")]
    TooManyInputs(usize),
    #[error("{0:?} is not a field of a step; the capability's arguments go in \"input\"")]
    MisplacedInput(String),
    #[error("an earlier step already has the id {0:?}")]
    RepeatedId(String),
    #[error(
        "{0} is not a reference; write {{{{inputs.NAME}}}}, {{{{steps.ID.content}}}} or {{{{steps.ID.json.FIELD}}}}"
    )]
    MalformedReference(String),
    #[error("it refers to the input {0:?}, which \"inputs\" does not declare")]
    UndeclaredInput(String),
    #[error("it refers to the step {0:?}, which is not the id or number of an earlier step")]
    NotAnEarlierStep(String),
    #[error("step {0}: {1}")]
    InStep(usize, Box<FormatError>),
    #[error("input {0:?}: {1}")]
    InInput(String, Box<FormatError>),
}

impl Workflow {
    pub fn parse(file: &Value) -> Result<Self, FormatError> {
        let fields = file.as_object().ok_or(FormatError::NotAnObject)?;
        let name = text(fields, "name")?.ok_or(FormatError::Missing("name"))?;
        if command_of(&name).is_empty() || name.chars().count() > MAX_NAME {
            let expected = "at most 64 characters, with a letter or digit among them";
            return Err(FormatError::Invalid("name", expected));
        }
        let start = text(fields, "start")?;
        if start
            .as_ref()
            .is_some_and(|url| Host::of_url(url).is_none())
        {
            return Err(FormatError::Invalid("start", "an http or https address"));
        }
        let mut workflow = Self {
            name,
            start,
            description: text(fields, "description")?.unwrap_or_default(),
            inputs: inputs(&file["inputs"])?,
            steps: Vec::new(),
        };
        let steps = match &file["steps"] {
            Value::Null => return Err(FormatError::Missing("steps")),
            Value::Array(steps) if steps.len() > MAX_STEPS => {
                return Err(FormatError::TooManySteps(steps.len()));
            }
            Value::Array(steps) if !steps.is_empty() => steps,
            _ => return Err(FormatError::Invalid("steps", "a list of at least one step")),
        };
        for (step, number) in steps.iter().zip(1..) {
            let step = workflow
                .next_step(step)
                .map_err(|cause| FormatError::InStep(number, cause.into()))?;
            workflow.steps.push(step);
        }
        Ok(workflow)
    }

    fn next_step(&self, step: &Value) -> Result<Step, FormatError> {
        let fields = step.as_object().ok_or(FormatError::NotAnObject)?;
        let capability = text(fields, "capability")?.ok_or(FormatError::Missing("capability"))?;
        let id = text(fields, "id")?;
        if let Some(id) = &id {
            if !reference::is_name(id) || id.parse::<usize>().is_ok() {
                return Err(FormatError::Invalid("id", "one word, and not a number"));
            }
            if self.position(id).is_some() {
                return Err(FormatError::RepeatedId(id.clone()));
            }
        }
        let input = match &step["input"] {
            // Running with no arguments because of a misspelt "input" could do real harm.
            Value::Null => match fields.iter().find(|(_, value)| value.is_object()) {
                Some((field, _)) => return Err(FormatError::MisplacedInput(field.clone())),
                None => json!({}),
            },
            input => input.clone(),
        };
        for found in reference::all_in(&input) {
            match found? {
                Reference::Input(name) if self.inputs.iter().all(|input| input.name != name) => {
                    return Err(FormatError::UndeclaredInput(name.to_owned()));
                }
                Reference::Content(step) | Reference::Json(step, _)
                    if self.position(step).is_none() =>
                {
                    return Err(FormatError::NotAnEarlierStep(step.to_owned()));
                }
                _ => {}
            }
        }
        Ok(Step {
            id,
            capability,
            input,
        })
    }

    /// Where the step with this id or number is.
    pub(crate) fn position(&self, step: &str) -> Option<usize> {
        match step.parse::<usize>() {
            Ok(number) => number.checked_sub(1).filter(|at| *at < self.steps.len()),
            Err(_) => (self.steps.iter()).position(|known| known.id.as_deref() == Some(step)),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// What follows the slash. A command of the panel's own is never taken.
    pub fn command(&self) -> String {
        let command = command_of(&self.name);
        match self.has_built_in_name() {
            true => command + "-workflow",
            false => command,
        }
    }

    pub fn has_built_in_name(&self) -> bool {
        is_built_in(&command_of(&self.name))
    }

    pub fn start_page(&self) -> Option<&str> {
        self.start.as_deref()
    }

    /// A copy for a list that has its name already. The first has no number.
    pub fn numbered(&self, number: usize) -> Self {
        let mut copy = self.clone();
        if number > 1 {
            let suffix = format!(" {number}");
            let stem = self.name.chars().take(MAX_NAME - suffix.len());
            copy.name = stem.chain(suffix.chars()).collect();
        }
        copy
    }

    pub fn description(&self) -> &str {
        &self.description
    }

    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn needs_browser(&self) -> bool {
        (self.steps.iter()).any(|step| actions::is_reserved(&step.capability))
    }

    /// Its description as one tool: what it is for, and what it runs.
    pub fn tool_description(&self) -> String {
        let steps: Vec<_> = self.steps.iter().map(|step| &*step.capability).collect();
        let (description, name, steps) = (&self.description, &self.name, steps.join(", "));
        format!("{description}\nRuns the workflow {name:?}, whose steps are: {steps}.")
            .trim_start()
            .to_owned()
    }

    /// The JSON Schema of its arguments as one tool.
    pub fn input_schema(&self) -> Value {
        let inputs = || self.inputs.iter();
        let properties: Map<_, _> = inputs()
            .map(|input| (input.name.clone(), input.schema()))
            .collect();
        let required: Vec<_> = inputs()
            .filter_map(|input| input.required.then_some(&input.name))
            .collect();
        let mut schema = json!({ "type": "object", "properties": properties });
        if !required.is_empty() {
            schema["required"] = json!(required);
        }
        schema
    }

    /// The file that [`Workflow::parse`] reads back as the same workflow.
    pub fn to_value(&self) -> Value {
        let mut file = json!({ "name": self.name });
        if !self.description.is_empty() {
            file["description"] = json!(self.description);
        }
        if let Some(start) = &self.start {
            file["start"] = json!(start);
        }
        for input in &self.inputs {
            file["inputs"][&input.name] = input.declaration();
        }
        file["steps"] = json!(self.steps);
        file
    }
}

impl Step {
    /// Whether it may set something off, unlike a step that looks, moves or only enters a value.
    pub fn sends(&self) -> bool {
        let input = &self.input;
        match Action::named(&self.capability) {
            _ if !input["accept_dialog"].is_null() => true,
            Some(Action::Type) => !input["press_enter"].is_null() && input["press_enter"] != false,
            Some(Action::Click) => input[crate::target::CHECKED].is_null(),
            Some(Action::Select | Action::FillForm | Action::OpenTab | Action::Navigate) => false,
            Some(action) => action.is_write(),
            None => true,
        }
    }

    /// What a person wants to see of its result. That of most actions is an outline for a model.
    pub fn shown_result(&self, content: &str) -> Option<String> {
        let text = if !is_browser_action(&self.capability) {
            content.to_owned()
        } else if self.capability == Action::ReadPage.name() {
            let read: Value = serde_json::from_str(content).unwrap_or_default();
            read["text"].as_str().unwrap_or(content).to_owned()
        } else {
            return None;
        };
        Some(text).filter(|text| !text.trim().is_empty())
    }
}

impl TryFrom<Value> for Workflow {
    type Error = FormatError;

    fn try_from(file: Value) -> Result<Self, FormatError> {
        Self::parse(&file)
    }
}

impl Serialize for Workflow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_value().serialize(serializer)
    }
}

/// A name as one word that can follow a slash: `Weekly report` is `weekly-report`.
pub fn command_of(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join("-").to_lowercase()
}

/// Whether a command is one of the panel's own.
pub fn is_built_in(command: &str) -> bool {
    BUILT_IN.contains(&command)
}

fn inputs(declared: &Value) -> Result<Vec<Input>, FormatError> {
    match declared {
        Value::Null => Ok(Vec::new()),
        Value::Object(all) if all.len() > MAX_INPUTS => Err(FormatError::TooManyInputs(all.len())),
        Value::Object(all) => all
            .iter()
            .map(|(name, input)| {
                Input::parse(name, input)
                    .map_err(|cause| FormatError::InInput(name.clone(), cause.into()))
            })
            .collect(),
        _ => Err(FormatError::Invalid(
            "inputs",
            "an object with a field for each input",
        )),
    }
}

/// An optional text field. A blank one counts as absent.
pub(crate) fn text(
    fields: &Map<String, Value>,
    field: &'static str,
) -> Result<Option<String>, FormatError> {
    match fields.get(field) {
        None | Some(Value::Null) => Ok(None),
        Some(Value::String(text)) => Ok(Some(text.trim().to_owned()).filter(|t| !t.is_empty())),
        Some(_) => Err(FormatError::Invalid(field, "a string")),
    }
}
