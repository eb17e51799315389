//! A conversation as a file to keep.

use std::fmt::Write;

use protocol::{Role, SessionDetail};
use serde_json::json;

use crate::context::one_line;

/// The names that head each message, in the user's language.
#[derive(Debug, Clone, Copy)]
pub struct Speakers<'a> {
    pub user: &'a str,
    pub assistant: &'a str,
}

pub fn markdown(title: &str, conversation: &SessionDetail, speakers: Speakers) -> String {
    let mut file = format!("# {}\n", one_line(title, 200));
    for message in &conversation.messages {
        let speaker = if message.role == Role::User {
            speakers.user
        } else {
            speakers.assistant
        };
        let _ = write!(file, "\n## {speaker}\n\n");
        for step in &message.pipeline {
            let _ = writeln!(file, "- `{}`", step.tool);
        }
        let gap = if message.pipeline.is_empty() {
            ""
        } else {
            "\n"
        };
        let _ = writeln!(file, "{gap}{}", message.content.trim_end());
    }
    file
}

/// Version 1 of the format that `docs/panel.md` describes.
pub fn json(conversation: &SessionDetail) -> String {
    let messages = conversation.messages.iter().map(|message| {
        json!({
            "role": message.role,
            "content": message.content,
            "reasoning": message.reasoning,
            "steps": message.pipeline,
            "images": message.images,
            "interrupted": message.interrupted,
            "created_at": message.created_at,
        })
    });
    let file = json!({
        "format": "greenhouse-bridge-conversation",
        "version": 1,
        "id": conversation.session.id,
        "title": conversation.session.title,
        "messages": messages.collect::<Vec<_>>(),
    });
    format!("{file:#}\n")
}

/// A name that every file system takes.
pub fn file_name(title: &str, extension: &str) -> String {
    let words = title.replace(|character: char| !character.is_alphanumeric(), " ");
    let stem: String = words
        .split_whitespace()
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(60)
        .collect();
    format!(
        "{}.{extension}",
        if stem.is_empty() {
            "conversation"
        } else {
            &stem
        }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conversation() -> SessionDetail {
        serde_json::from_value(json!({
            "session": {"id": "s1", "title": "Seeds"},
            "messages": [
                {"id": "1", "role": "user", "content": "Buy them", "created_at": "2026-12-25T09:00:00Z"},
                {"id": "2", "role": "assistant", "content": "Done.\n", "created_at": "2026-12-25T09:00:05Z",
                 "pipeline": r#"[{"step":1,"tool":"browser_click","input":{"index":3},"output":{"changed":true},"duration_ms":9}]"#},
            ],
        }))
        .unwrap()
    }

    #[test]
    fn markdown_holds_each_message_under_its_speaker() {
        assert_eq!(
            markdown(
                "Seeds",
                &conversation(),
                Speakers {
                    user: "You",
                    assistant: "Agent"
                }
            ),
            "# Seeds\n\n## You\n\nBuy them\n\n## Agent\n\n- `browser_click`\n\nDone.\n"
        );
    }

    #[test]
    fn json_keeps_to_version_one_of_its_format() {
        assert_eq!(
            json(&conversation()),
            include_str!("../fixtures/conversation-v1.json")
        );
    }

    #[test]
    fn a_file_name_holds_no_path_and_is_never_empty() {
        assert_eq!(file_name("../种子: 50% off?", "md"), "种子-50-off.md");
        assert_eq!(file_name("???", "json"), "conversation.json");
    }
}
