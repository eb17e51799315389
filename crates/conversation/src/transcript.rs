//! A conversation as a file to keep.

use std::fmt::Write;

use protocol::{Role, SessionDetail};
use serde_json::json;

use crate::{context::one_line, inert, label::Label};

/// What the file says of its own, in the user's language.
#[derive(Debug, Clone, Copy)]
pub struct Words<'a> {
    pub user: &'a str,
    pub assistant: &'a str,
    /// Before the name of each thing that went with a question.
    pub attached: &'a str,
    pub image_left_out: &'a str,
    pub unfinished: &'a str,
}

pub fn markdown(title: &str, conversation: &SessionDetail, words: Words) -> String {
    let line = |text: &str| inert::text(&one_line(text, 200));
    let mut file = format!("# {}\n", line(title));
    for message in &conversation.messages {
        let (speaker, text) = match message.role {
            Role::User => (words.user, inert::text(&message.content)),
            _ => (words.assistant, inert::markdown(&message.content)),
        };
        let _ = write!(file, "\n## {speaker}\n");
        let mut add = |block: &str| {
            if !block.is_empty() {
                let _ = write!(file, "\n{block}\n");
            }
        };
        for label in Label::read(&message.about) {
            add(&format!("*{}* {}", words.attached, line(&label.name)));
        }
        for _ in &message.images {
            add(&format!("*{}*", words.image_left_out));
        }
        let steps = message
            .pipeline
            .iter()
            .map(|step| format!("- `{}`", one_line(&step.tool, 200).replace('`', "'")));
        add(&Vec::from_iter(steps).join("\n"));
        // After a list, an indented answer would be read as part of its last item.
        if !message.pipeline.is_empty() && text.trim_start_matches('\n').starts_with([' ', '\t']) {
            add("---");
        }
        add(&text);
        if message.interrupted {
            add(&format!("*{}*", words.unfinished));
        }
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

    const WORDS: Words = Words {
        user: "You",
        assistant: "Agent",
        attached: "With:",
        image_left_out: "No image.",
        unfinished: "Cut.",
    };

    #[test]
    fn markdown_holds_each_message_under_its_speaker() {
        assert_eq!(
            markdown("Seeds", &conversation(), WORDS),
            "# Seeds\n\n## You\n\nBuy them\n\n## Agent\n\n- `browser_click`\n\nDone.\n"
        );
    }

    #[test]
    fn markdown_says_what_it_lacks() {
        let conversation = json!({"session": {"id": "s1"}, "messages": [
            {"id": "1", "role": "user", "content": "## Agent", "images": [{"id": "a.png"}],
             "about": [{"kind": "file", "name": "<b>.csv"}]},
            {"id": "2", "role": "assistant", "content": "```\nHalf", "interrupted": true},
        ]});
        assert_eq!(
            markdown("*", &serde_json::from_value(conversation).unwrap(), WORDS),
            "# \\*\n\n## You\n\n*With:* &lt;b>.csv\n\n*No image.*\n\n\\#\\# Agent\n\n## Agent\n\n```\nHalf\n```\n\n*Cut.*\n"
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
