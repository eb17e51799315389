//! Tool results that are shown as cards of their own.

use protocol::SessionId;
use serde::Deserialize;
use serde_json::Value;

use crate::{answer::Step, form::Form};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Artifact {
    Form(Form),
    Export {
        url: String,
        file_name: String,
        rows: Option<u64>,
        bytes: Option<u64>,
    },
    Image {
        url: String,
        prompt: String,
    },
    /// A conversation that the agent started.
    Session {
        id: SessionId,
        title: String,
    },
    Saved(Source),
}

/// A knowledge document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub id: String,
    pub title: String,
}

fn text(value: &Value, field: &str) -> Option<String> {
    value.get(field)?.as_str().map(str::to_owned)
}

impl Source {
    fn of(document: &Value) -> Option<Self> {
        let id = text(document, "doc_id").or_else(|| text(document, "slug"))?;
        Some(Self {
            title: text(document, "title").unwrap_or_else(|| id.clone()),
            id,
        })
    }
}

impl Artifact {
    /// A result that lacks what its card needs has none, and is still shown as a step.
    pub fn of(step: &Step) -> Option<Self> {
        let output = step.output()?;
        Some(match step.tool.as_str() {
            "ask_user" => Self::Form(
                Form::deserialize(output)
                    .ok()
                    .filter(|form| !form.questions.is_empty())?,
            ),
            "export_table" => Self::Export {
                url: text(output, "url")?,
                file_name: text(output, "filename")?,
                rows: output["rows"].as_u64(),
                bytes: output["size_bytes"].as_u64(),
            },
            "generate_image" => Self::Image {
                url: text(output, "url")?,
                prompt: text(output, "prompt").unwrap_or_default(),
            },
            "spawn_session" => Self::Session {
                id: SessionId(text(output, "child_session_id")?),
                title: text(output, "title").unwrap_or_default(),
            },
            "save_to_knowledge" => Self::Saved(Source::of(&output["document"])?),
            _ => return None,
        })
    }
}

/// The documents that the agent found or read, each once.
pub fn sources(steps: &[Step]) -> Vec<Source> {
    let mut sources: Vec<Source> = Vec::new();
    for output in steps
        .iter()
        .filter(|step| step.tool == "knowledge_query")
        .filter_map(Step::output)
    {
        let found = output["results"].as_array().into_iter().flatten();
        for source in found
            .chain([output, &output["document"]])
            .filter_map(Source::of)
        {
            if sources.iter().all(|known| known.id != source.id) {
                sources.push(source);
            }
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::answer::StepState;

    fn step(tool: &str, output: Value) -> Step {
        Step {
            id: "a".into(),
            tool: tool.into(),
            input: Value::Null,
            state: StepState::of_output(output),
        }
    }

    #[test]
    fn a_malformed_or_failed_result_makes_no_card() {
        assert_eq!(
            Artifact::of(&step("ask_user", json!({"questions": "none"}))),
            None
        );
        assert_eq!(Artifact::of(&step("export_table", json!([1]))), None);
        assert_eq!(
            Artifact::of(&step("generate_image", json!({"url": "/a", "error": "no"}))),
            None
        );
        assert!(Artifact::of(&step("generate_image", json!({"url": "/a"}))).is_some());
    }

    #[test]
    fn a_document_found_and_then_read_is_one_source() {
        let document = json!({"doc_id": "doc-1", "title": "Tomato care"});
        let steps = [
            step("knowledge_query", json!({"results": [document]})),
            step("knowledge_query", document),
        ];
        assert_eq!(
            sources(&steps),
            [Source {
                id: "doc-1".into(),
                title: "Tomato care".into()
            }]
        );
    }
}
