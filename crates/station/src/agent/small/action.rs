//! The actions of a small model's reply, such as `{"click": "[3] Save"}`, and the calls that they are.

use actions::{Action, Index, naming::Mention};
use serde_json::{Value, json};

use super::MoreTools;
use crate::model::Call;

pub struct Verb {
    pub word: &'static str,
    tool: &'static str,
    /// The argument that the verb's own value is.
    pub object: &'static str,
    /// An argument that goes beside the verb, under its own name.
    pub beside: Option<&'static str>,
    /// An argument that the verb itself gives, and its value.
    implied: Option<(&'static str, &'static str)>,
    /// It is offered only once a page or a result has spoken of it.
    pub needs_mention: bool,
    /// It is not offered while every control has one of these roles.
    pub not_for: &'static [&'static str],
}

const TAKE_NO_VALUE: &[&str] = &["link", "button", "tab", "checkbox", "switch"];

const fn verb(word: &'static str, tool: &'static str, object: &'static str) -> Verb {
    Verb {
        word,
        tool,
        object,
        beside: None,
        implied: None,
        needs_mention: false,
        not_for: &[],
    }
}

/// How the verb is shown where a text names its action.
pub const UPLOAD: &str = r#"{"upload": element, "file": name}"#;

pub const VERBS: [Verb; 12] = [
    Verb {
        implied: Some(("accept_dialog", "true")),
        needs_mention: true,
        ..verb("confirm", Action::Click.name(), "element")
    },
    verb("click", Action::Click.name(), "element"),
    Verb {
        beside: Some("text"),
        not_for: TAKE_NO_VALUE,
        ..verb("type", Action::Type.name(), "element")
    },
    Verb {
        implied: Some(("option", "true")),
        ..verb("check", Action::Select.name(), "element")
    },
    Verb {
        implied: Some(("option", "false")),
        ..verb("uncheck", Action::Select.name(), "element")
    },
    Verb {
        beside: Some("option"),
        not_for: TAKE_NO_VALUE,
        ..verb("select", Action::Select.name(), "element")
    },
    Verb {
        beside: Some("to"),
        ..verb("drag", Action::Drag.name(), "element")
    },
    Verb {
        beside: Some("file"),
        needs_mention: true,
        ..verb("upload", Action::Upload.name(), "element")
    },
    verb("visit", Action::OpenTab.name(), "url"),
    Verb {
        needs_mention: true,
        ..verb("find", Action::GetElements.name(), "query")
    },
    Verb {
        needs_mention: true,
        ..verb("read", Action::ReadPage.name(), "what")
    },
    verb("more", MoreTools::NAME, "for"),
];

/// An action that is none of these becomes a call of no tool, and gets that error.
pub fn call_of(action: &Value) -> Call {
    let Some(verb) = VERBS.iter().find(|verb| action.get(verb.word).is_some()) else {
        let first_key = action.as_object().and_then(|it| it.keys().next());
        let name = action["tool"].as_str().or(first_key.map(String::as_str));
        return Call::new(
            "",
            name.unwrap_or_default(),
            action["arguments"].to_string(),
        );
    };
    let mut arguments = json!({verb.object: action[verb.word]});
    if let Some(key) = verb.beside {
        arguments[key] = action[key].clone();
    }
    if let Some((key, value)) = verb.implied {
        arguments[key] = value.into();
    }
    Call::new("", verb.tool, arguments.to_string())
}

/// The index by which a call names its control.
pub fn target(call: &Call) -> Option<Index> {
    Mention::new(call.replayed_input()["element"].as_str()?).index
}

/// As the model would write it, spaces and all.
pub fn written(call: &Call) -> String {
    let input = call.replayed_input();
    let is_its = |verb: &&Verb| {
        verb.tool == call.name
            && input[verb.object].is_string()
            && verb.implied.is_none_or(|(key, value)| input[key] == value)
    };
    match VERBS.iter().find(is_its) {
        Some(verb) => {
            let beside = verb
                .beside
                .map(|key| format!(r#", "{key}": {}"#, input[key]));
            format!(
                r#"{{"{}": {}{}}}"#,
                verb.word,
                input[verb.object],
                beside.unwrap_or_default()
            )
        }
        None => format!(r#"{{"tool": {}, "arguments": {input}}}"#, json!(call.name)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_action_is_replayed_as_it_was_written() {
        for action in [
            r#"{"click": "[1] Say \"hi\""}"#,
            r#"{"type": "[2] Name", "text": "种子"}"#,
            r#"{"select": "[3] Size", "option": "Large"}"#,
            r#"{"confirm": "[5] Delete"}"#,
            r#"{"upload": "[6] Receipt", "file": "taxi.pdf"}"#,
            r#"{"uncheck": "[4] News"}"#,
            r#"{"visit": "https://a.example/"}"#,
            r#"{"tool": "browser_scroll", "arguments": {"direction":"down"}}"#,
        ] {
            assert_eq!(
                written(&call_of(&serde_json::from_str(action).unwrap())),
                action
            );
        }
    }
}
