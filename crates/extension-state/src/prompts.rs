//! Prompts that the user saved, which the composer offers under `/`.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::commands::Reserved;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SavedPrompt {
    pub name: String,
    pub text: String,
}

pub const MAX_NAME_CHARS: usize = 60;
pub const MAX_TEXT_CHARS: usize = 50_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum PromptError {
    #[error("a prompt needs a name and a text")]
    Blank,
    #[error("a prompt's name is over {MAX_NAME_CHARS} characters")]
    NameTooLong,
    #[error("a prompt's text is over {MAX_TEXT_CHARS} characters")]
    TextTooLong,
    #[error("another prompt has this name")]
    NameTaken,
    #[error("a workflow or the panel has this command")]
    Reserved,
}

impl SavedPrompt {
    /// A leading `/` is how a prompt is called, not part of its name.
    pub fn new(name: &str, text: &str) -> Result<Self, PromptError> {
        let name = name.trim().trim_start_matches('/').trim_start();
        if name.is_empty() || text.trim().is_empty() {
            Err(PromptError::Blank)
        } else if name.chars().count() > MAX_NAME_CHARS {
            Err(PromptError::NameTooLong)
        } else if text.chars().count() > MAX_TEXT_CHARS {
            Err(PromptError::TextTooLong)
        } else {
            Ok(Self {
                name: name.to_owned(),
                text: text.to_owned(),
            })
        }
    }
}

/// Names that differ only in capitals, spaces and hyphens are one name.
fn plain(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || c == '-');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    words.join("-").to_lowercase()
}

/// Puts `prompt` in the place of the one that it is `replacing`, or else at the end.
pub fn save(
    list: &mut Vec<SavedPrompt>,
    replacing: Option<&SavedPrompt>,
    prompt: SavedPrompt,
    reserved: &Reserved,
) -> Result<(), PromptError> {
    let place = list.iter().position(|other| Some(other) == replacing);
    // One that already shares its name can still have its text edited.
    if place.is_none_or(|at| list[at].name != prompt.name) {
        let name = plain(&prompt.name);
        if (list.iter()).any(|other| Some(other) != replacing && plain(&other.name) == name) {
            return Err(PromptError::NameTaken);
        }
        if reserved.holds(&prompt.name) {
            return Err(PromptError::Reserved);
        }
    }
    match place {
        Some(at) => list[at] = prompt,
        None => list.push(prompt),
    }
    Ok(())
}

/// Adds the prompts that are new. One whose name is reserved, or taken by another text, gets a number.
pub fn merge(list: &mut Vec<SavedPrompt>, mut incoming: Vec<SavedPrompt>, reserved: &Reserved) {
    let kept: HashSet<_> = list.iter().collect();
    incoming.retain(|prompt| !kept.contains(prompt));
    let mut texts: HashMap<_, _> = list
        .iter()
        .map(|kept| (plain(&kept.name), kept.text.clone()))
        .collect();
    // For each name, the texts under the numbers tried so far, so that none is tried twice.
    let mut tried: HashMap<String, (usize, HashSet<String>)> = HashMap::new();
    for SavedPrompt { name, text } in incoming {
        let (number, known) = tried.entry(plain(&name)).or_default();
        while !known.contains(&text) {
            *number += 1;
            let name = numbered(&name, *number);
            if reserved.holds(&name) {
                continue;
            }
            let held = texts.entry(plain(&name)).or_insert_with(|| {
                list.push(SavedPrompt {
                    name,
                    text: text.clone(),
                });
                text.clone()
            });
            known.insert(held.clone());
        }
    }
}

fn numbered(name: &str, number: usize) -> String {
    let suffix = if number == 1 {
        String::new()
    } else {
        format!(" {number}")
    };
    name.chars()
        .take(MAX_NAME_CHARS - suffix.len())
        .chain(suffix.chars())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prompt(name: &str, text: &str) -> SavedPrompt {
        SavedPrompt::new(name, text).unwrap()
    }

    #[test]
    fn a_prompt_is_refused_when_blank_or_past_a_limit() {
        let long = |count| "长".repeat(count);
        assert_eq!(SavedPrompt::new(" / ", "text"), Err(PromptError::Blank));
        assert_eq!(SavedPrompt::new("name", "\n"), Err(PromptError::Blank));
        assert_eq!(
            SavedPrompt::new(&long(MAX_NAME_CHARS + 1), "text"),
            Err(PromptError::NameTooLong)
        );
        assert_eq!(
            SavedPrompt::new("name", &long(MAX_TEXT_CHARS + 1)),
            Err(PromptError::TextTooLong)
        );
        assert!(SavedPrompt::new(&long(MAX_NAME_CHARS), &long(MAX_TEXT_CHARS)).is_ok());
    }

    #[test]
    fn an_edit_keeps_its_place_and_cannot_take_anothers_name() {
        let mut list = vec![prompt("a", "1"), prompt("b", "2")];
        assert_eq!(
            save(
                &mut list,
                Some(&prompt("a", "1")),
                prompt("/A", "3"),
                &Reserved::default()
            ),
            Ok(())
        );
        assert_eq!(
            save(&mut list, None, prompt("B", "4"), &Reserved::default()),
            Err(PromptError::NameTaken)
        );
        assert_eq!(list, [prompt("A", "3"), prompt("b", "2")]);
    }

    #[test]
    fn no_prompt_gets_a_command_that_is_in_use() {
        let workflow = r#"{"name": "Weekly order", "steps": [{"capability": "browser_wait"}]}"#;
        let workflow = workflow::saved::SavedWorkflow(serde_json::from_str(workflow).unwrap());
        let reserved = Reserved::by(&[workflow]);
        let mut list = vec![prompt("fix it", "1"), prompt("C#", "2")];
        for (name, outcome) in [
            ("Fix-it", Err(PromptError::NameTaken)),
            ("weekly order", Err(PromptError::Reserved)),
            ("Summarize", Err(PromptError::Reserved)),
            ("C++", Ok(())),
        ] {
            assert_eq!(save(&mut list, None, prompt(name, "3"), &reserved), outcome);
        }
        merge(&mut list, vec![prompt("weekly-order", "4")], &reserved);
        assert_eq!(list.last(), Some(&prompt("weekly-order 2", "4")));
    }

    #[test]
    fn merging_loses_no_text_and_merging_again_adds_none() {
        let mut list = vec![prompt("a", "mine")];
        for _ in 0..2 {
            merge(
                &mut list,
                vec![prompt("a", "theirs"), prompt("b", "new")],
                &Reserved::default(),
            );
            assert_eq!(
                list,
                [
                    prompt("a", "mine"),
                    prompt("a 2", "theirs"),
                    prompt("b", "new")
                ]
            );
        }
    }
}
