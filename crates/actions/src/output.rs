//! What a tool returns. It becomes JSON only at the wire, in the shapes that `docs/actions.md` lists.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::{Host, Index, TabId, Target, outline::Lines};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Output {
    Text(Text),
    Outline(PageOutline),
    Outcome(Box<Outcome>),
    Image(Image),
    Tabs(TabList),
    Closed {
        closed: TabId,
        host: Option<Host>,
    },
    Appeared {
        appeared: bool,
    },
    Waited {
        waited_seconds: f64,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        downloads: Vec<Download>,
    },
    Plan {
        done: usize,
        of: usize,
    },
    Capability(CapabilityOutput),
    Workflow(WorkflowOutput),
    /// A payload whose shape is not ours, such as a station's reply to a save.
    Other(Value),
}

/// A part of a page's text, as Markdown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Text {
    pub url: String,
    pub title: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

/// A page's controls.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PageOutline {
    /// Present when the action moved to the tab.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab_id: Option<TabId>,
    pub url: String,
    pub title: String,
    /// `None` if the page could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<Lines>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<Download>,
}

/// The field of a screenshot's result that holds the picture. A station takes it out, and so stores an outline.
pub const PICTURE: &str = "image";
/// The same for the images of a [`CapabilityOutput`].
pub const PICTURES: &str = "images";

/// A picture of a tab's viewport, with the controls whose indices are drawn on it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Image {
    #[serde(flatten)]
    pub page: PageOutline,
    pub width: u32,
    pub height: u32,
    /// A `data:` URL.
    pub image: String,
}

/// A file that an action had the browser save.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Download {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<usize>,
    /// How a PDF or a text file begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedTable {
    pub name: String,
    /// With that of the headings.
    pub rows: usize,
    pub pages: usize,
}

/// What an action did to its tab.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    #[serde(flatten)]
    pub position: Option<ScrollPosition>,
    pub changed: bool,
    #[serde(flatten)]
    pub state: ControlState,
    #[serde(skip_serializing_if = "Not::not")]
    pub closed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub navigated: Option<Arrival>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<Lines>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
    /// In a workflow's step, the page's new words once its work was over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub said: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_tab: Option<TabInfo>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<Download>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<SavedTable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<ControlName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<Host>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_target: Option<ControlName>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<FieldOutcome>,
    /// What a form that failed did fill, since a failure has no outcome of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub filled_before: Vec<FieldOutcome>,
}

/// What a control holds after an action.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ControlState {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Vec<String>>,
    /// A step that is left to the user.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FieldOutcome {
    pub index: Index,
    pub target: ControlName,
    pub host: Option<Host>,
    #[serde(flatten)]
    pub state: ControlState,
    /// Only in answers stored by release 0.1, where a failed field did not fail its form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ControlName {
    pub role: String,
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub context: String,
    #[serde(skip_serializing_if = "Not::not")]
    pub secret: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ScrollPosition {
    pub scroll_x: i32,
    pub scroll_y: i32,
    pub size: u32,
    pub visible: u32,
    pub at_end: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Arrival {
    pub url: String,
    pub title: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TabInfo {
    pub tab_id: TabId,
    pub url: String,
    pub title: String,
    #[serde(skip_serializing_if = "Not::not")]
    pub active: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TabList {
    pub tabs: Vec<TabInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_listed: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CapabilityOutput {
    /// The plugin's own name for what was run.
    pub capability: String,
    pub content: String,
    /// `data:` URLs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkflowOutput {
    pub workflow: String,
    pub steps: Vec<CapabilityOutput>,
}

impl Output {
    pub fn to_wire(&self) -> Value {
        json!(self)
    }

    /// A result as a station streamed or stored it. The wire has no tag, so its fields tell its kind.
    pub fn from_wire(wire: &Value) -> Self {
        let has = |names: &[&str]| names.iter().any(|name| wire.get(name).is_some());
        let typed = if has(&["changed", "target", "fields"]) {
            Deserialize::deserialize(wire).map(Self::Outcome).ok()
        } else if has(&["capability"]) {
            Deserialize::deserialize(wire).map(Self::Capability).ok()
        } else if has(&["workflow"]) {
            Deserialize::deserialize(wire).map(Self::Workflow).ok()
        } else if has(&["tabs"]) {
            Deserialize::deserialize(wire).map(Self::Tabs).ok()
        } else if has(&["text"]) {
            Deserialize::deserialize(wire).map(Self::Text).ok()
        } else if has(&["elements", "tab_id"]) || (has(&["downloads"]) && has(&["url"])) {
            Deserialize::deserialize(wire).map(Self::Outline).ok()
        } else {
            wire["appeared"]
                .as_bool()
                .map(|appeared| Self::Appeared { appeared })
        };
        typed.unwrap_or_else(|| Self::Other(wire.clone()))
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        match self {
            Self::Outcome(outcome) => Some(outcome),
            _ => None,
        }
    }

    pub fn downloads(&self) -> &[Download] {
        match self {
            Self::Outcome(outcome) => &outcome.downloads,
            Self::Outline(PageOutline { downloads, .. }) | Self::Waited { downloads, .. } => {
                downloads
            }
            _ => &[],
        }
    }

    /// The site that it is about.
    pub fn host(&self) -> Option<Host> {
        match self {
            Self::Text(Text { url, .. }) | Self::Outline(PageOutline { url, .. }) => {
                Host::of_url(url)
            }
            Self::Image(image) => Host::of_url(&image.page.url),
            Self::Outcome(outcome) => outcome.host.clone(),
            Self::Closed { host, .. } => host.clone(),
            _ => None,
        }
    }
}

impl From<Outcome> for Output {
    fn from(outcome: Outcome) -> Self {
        Self::Outcome(Box::new(outcome))
    }
}

impl From<&Target> for ControlName {
    fn from(target: &Target) -> Self {
        Self {
            role: target.role.clone(),
            name: target.name.clone(),
            context: target.context.clone(),
            secret: target.facts.secret.is_some(),
        }
    }
}

impl Outcome {
    pub fn on(self, target: &Target) -> Self {
        Self {
            target: Some(target.into()),
            host: Some(target.host.clone()),
            ..self
        }
    }
}

impl FieldOutcome {
    pub fn new(target: &Target, state: ControlState) -> Self {
        Self {
            index: target.index,
            target: target.into(),
            host: Some(target.host.clone()),
            state,
            error: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_read_back_as_its_kind_and_written_the_same() {
        let control = json!({"role": "textbox", "name": "Key", "secret": true});
        for wire in [
            json!({"url": "u", "title": "t", "text": "Hi", "next_cursor": "r1-2"}),
            json!({"tab_id": 4, "url": "u", "title": "t", "elements": "[1] button \"Go\""}),
            json!({"scroll_x": 0, "scroll_y": 9, "size": 90, "visible": 30, "at_end": false, "changed": true}),
            json!({"changed": false, "value": "", "target": control, "host": "a.example"}),
            json!({"changed": true, "fields": [{"index": 2, "target": control, "host": "a.example", "checked": false}]}),
            json!({"tabs": [{"tab_id": 4, "url": "u", "title": "t", "active": true}]}),
            json!({"appeared": false}),
            json!({"workflow": "w", "steps": [{"capability": "c", "content": "x"}]}),
        ] {
            let output = Output::from_wire(&wire);
            assert!(!matches!(output, Output::Other(_)), "{wire}");
            assert_eq!(output.to_wire().to_string(), wire.to_string());
        }
    }
}
