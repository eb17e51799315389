//! `ask_user`: a form for the client to show. The turn does not wait; the answers come back as
//! the next message.

use futures::future::BoxFuture;
use protocol::CallId;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Tool, ToolError, ToolSpec, parse_input};

const MAX_QUESTIONS: usize = 10;

pub struct AskUser;

#[derive(Deserialize)]
struct Form {
    title: String,
    description: Option<String>,
    questions: Vec<Question>,
}

#[derive(Deserialize, Serialize)]
struct Question {
    id: String,
    label: String,
    #[serde(rename = "type")]
    kind: Kind,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<Choice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    required: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    placeholder: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Text,
    Textarea,
    SingleChoice,
    MultiChoice,
}

#[derive(Deserialize, Serialize)]
struct Choice {
    value: String,
    label: String,
}

impl AskUser {
    pub const NAME: &str = "ask_user";
}

impl Tool for AskUser {
    fn spec(&self) -> ToolSpec {
        let text = json!({"type": "string"});
        let option = json!({"type": "object", "properties": {"value": text, "label": text}, "required": ["value", "label"]});
        let question = json!({
            "type": "object",
            "properties": {
                "id": text,
                "label": text,
                "type": {"type": "string", "enum": ["text", "textarea", "single_choice", "multi_choice"]},
                "options": {"type": "array", "items": option},
                "required": {"type": "boolean"},
                "placeholder": text,
            },
            "required": ["id", "label", "type"],
        });
        ToolSpec {
            name: Self::NAME.into(),
            description: "Show the user a form when you need several details or a choice. \
                Then end your turn: the answers arrive as their next message."
                .into(),
            parameters: json!({
                "type": "object",
                "properties": {
                    "title": text,
                    "description": text,
                    "questions": {"type": "array", "items": question, "minItems": 1, "maxItems": MAX_QUESTIONS},
                },
                "required": ["title", "questions"],
            }),
        }
    }

    fn writes(&self) -> bool {
        false
    }

    fn call(&self, _: CallId, input: Value) -> BoxFuture<'_, Result<Value, ToolError>> {
        Box::pin(async { present(parse_input(input)?) })
    }
}

fn present(form: Form) -> Result<Value, ToolError> {
    if !(1..=MAX_QUESTIONS).contains(&form.questions.len()) {
        return Err(ToolError::Invalid(format!(
            "a form has 1 to {MAX_QUESTIONS} questions"
        )));
    }
    for (position, question) in form.questions.iter().enumerate() {
        let id = &question.id;
        if matches!(question.kind, Kind::SingleChoice | Kind::MultiChoice)
            && question.options.is_empty()
        {
            return Err(ToolError::Invalid(format!(
                "question {id:?} is a choice, so it needs options"
            )));
        }
        if form.questions[..position]
            .iter()
            .any(|earlier| earlier.id == *id)
        {
            return Err(ToolError::Invalid(format!(
                "two questions have the id {id:?}"
            )));
        }
    }
    let mut output = json!({"type": AskUser::NAME, "status": "pending_user_input", "title": form.title, "questions": form.questions});
    if let Some(description) = form.description {
        output["description"] = json!(description);
    }
    Ok(output)
}
