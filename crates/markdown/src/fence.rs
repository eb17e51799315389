//! What a fenced block's language asks for, and the JSON of the blocks drawn in Rust.

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fence {
    Code,
    Maths,
    Chart,
    DataTable,
    Confirm,
    Files,
}

impl Fence {
    pub fn named(language: &str) -> Self {
        match language.to_ascii_lowercase().as_str() {
            "math" => Self::Maths,
            "chart" => Self::Chart,
            "datatable" => Self::DataTable,
            "confirm" => Self::Confirm,
            "html-preview" | "pdf-preview" | "image-preview" | "markdown-preview"
            | "local-file" => Self::Files,
            _ => Self::Code,
        }
    }

    /// What to say in place of a block of JSON; `None` if it is to be read as it stands.
    pub fn caption(self, source: &str) -> Option<String> {
        let key = match self {
            Self::Code | Self::Maths => return None,
            Self::Confirm => "text",
            Self::Chart | Self::DataTable | Self::Files => "title",
        };
        let json: Value = serde_json::from_str(source).ok()?;
        Some(field(&json, key).unwrap_or_default())
    }
}

/// A question with buttons.
#[derive(Debug, PartialEq)]
pub struct Confirm {
    pub text: String,
    pub choices: Vec<Choice>,
}

#[derive(Debug, PartialEq)]
pub struct Choice {
    pub label: String,
    pub value: String,
    pub variant: Variant,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    Primary,
    Secondary,
    Destructive,
}

impl Confirm {
    pub fn read(source: &str) -> Option<Self> {
        let json: Value = serde_json::from_str(source).ok()?;
        let actions = json
            .get("actions")?
            .as_array()
            .filter(|all| !all.is_empty())?;
        Some(Self {
            text: field(&json, "text")?,
            choices: actions.iter().map(Choice::read).collect::<Option<_>>()?,
        })
    }
}

impl Choice {
    fn read(json: &Value) -> Option<Self> {
        Some(Self {
            label: field(json, "label")?,
            value: field(json, "value")?,
            variant: match json.get("variant").and_then(Value::as_str) {
                Some("primary") => Variant::Primary,
                Some("destructive") => Variant::Destructive,
                _ => Variant::Secondary,
            },
        })
    }
}

/// Paths on the user's disk. They are listed and never opened.
#[derive(Debug, PartialEq)]
pub struct FileList {
    pub title: Option<String>,
    pub files: Vec<File>,
}

#[derive(Debug, PartialEq)]
pub struct File {
    pub name: String,
    pub path: String,
}

impl FileList {
    pub fn read(source: &str) -> Option<Self> {
        let json: Value = serde_json::from_str(source).ok()?;
        let items = json.get("items").and_then(Value::as_array);
        let mut files: Vec<File> = items.into_iter().flatten().filter_map(File::read).collect();
        if let Some(own) = File::read(&json)
            && files.iter().all(|file| file.path != own.path)
        {
            files.insert(0, own);
        }
        (!files.is_empty()).then(|| Self {
            title: field(&json, "title"),
            files,
        })
    }
}

impl File {
    fn read(json: &Value) -> Option<Self> {
        let path = field(json, "src").or_else(|| field(json, "path"))?;
        let last_part = || path.rsplit(['/', '\\']).find(|part| !part.is_empty());
        let name = field(json, "label").unwrap_or_else(|| last_part().unwrap_or(&path).to_owned());
        Some(Self { name, path })
    }
}

/// A field that is not blank. Models write `1` and `true` where a string is asked for.
fn field(json: &Value, key: &str) -> Option<String> {
    match json.get(key)? {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        scalar @ (Value::Number(_) | Value::Bool(_)) => Some(scalar.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_may_have_a_number_for_a_value_and_an_unknown_variant() {
        let source = r#"{"text":"How many?","actions":[{"label":"Two","value":2,"variant":"x"}]}"#;
        let two = Choice {
            label: "Two".into(),
            value: "2".into(),
            variant: Variant::Secondary,
        };
        assert_eq!(Confirm::read(source).unwrap().choices, [two]);
    }

    #[test]
    fn a_question_that_cannot_be_answered_as_written_is_malformed() {
        for source in [
            "",
            "[]",
            r#"{"text":"Go?""#,
            r#"{"text":"Go?","actions":[]}"#,
            r#"{"actions":[{"label":"Yes","value":"yes"}]}"#,
            r#"{"text":"Go?","actions":[{"label":"Yes","value":"yes"},{"label":"No"}]}"#,
            r#"{"text":"Go?","actions":[{"label":" ","value":"yes"}]}"#,
        ] {
            assert_eq!(Confirm::read(source), None, "{source}");
        }
    }

    #[test]
    fn a_file_is_named_by_its_label_or_else_by_the_end_of_its_path() {
        let source = r#"{"path":"C:\\out\\a.pdf","items":[{"src":"/b.png","label":"Plot"}]}"#;
        let files = FileList::read(source).unwrap().files;
        let names: Vec<_> = files.iter().map(|file| &file.name).collect();
        assert_eq!(names, ["a.pdf", "Plot"]);
        assert_eq!(FileList::read(r#"{"title":"Nothing"}"#), None);
    }
}
