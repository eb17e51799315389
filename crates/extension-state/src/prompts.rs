//! Prompts that the user saved, which the composer offers under `/`.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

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

    fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }
}

/// Puts `prompt` in the place of the one that it is `replacing`, or else at the end.
pub fn save(
    list: &mut Vec<SavedPrompt>,
    replacing: Option<&SavedPrompt>,
    prompt: SavedPrompt,
) -> Result<(), PromptError> {
    if list
        .iter()
        .any(|other| Some(other) != replacing && other.is_named(&prompt.name))
    {
        return Err(PromptError::NameTaken);
    }
    match list.iter_mut().find(|other| Some(&**other) == replacing) {
        Some(place) => *place = prompt,
        None => list.push(prompt),
    }
    Ok(())
}

/// Adds the prompts that are new. One whose name is taken by another text gets a number.
pub fn merge(list: &mut Vec<SavedPrompt>, incoming: Vec<SavedPrompt>) {
    let mut texts: HashMap<_, _> = list
        .iter()
        .map(|kept| (kept.name.to_lowercase(), kept.text.clone()))
        .collect();
    // For each name, the texts under the numbers tried so far, so that none is tried twice.
    let mut tried: HashMap<String, (usize, HashSet<String>)> = HashMap::new();
    for SavedPrompt { name, text } in incoming {
        let (number, known) = tried.entry(name.to_lowercase()).or_default();
        while !known.contains(&text) {
            *number += 1;
            let name = numbered(&name, *number);
            let held = texts.entry(name.to_lowercase()).or_insert_with(|| {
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
            save(&mut list, Some(&prompt("a", "1")), prompt("/A", "3")),
            Ok(())
        );
        assert_eq!(
            save(&mut list, None, prompt("B", "4")),
            Err(PromptError::NameTaken)
        );
        assert_eq!(list, [prompt("A", "3"), prompt("b", "2")]);
    }

    #[test]
    fn merging_loses_no_text_and_merging_again_adds_none() {
        let mut list = vec![prompt("a", "mine")];
        for _ in 0..2 {
            merge(&mut list, vec![prompt("a", "theirs"), prompt("b", "new")]);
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
