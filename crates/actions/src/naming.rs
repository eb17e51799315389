//! Finds the control that a model means when it gives words in place of an index, or beside one.

use crate::{Action, Index};

/// A control as the outline shows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Candidate<'a> {
    pub index: Index,
    pub role: &'a str,
    pub name: &'a str,
    /// The text of its row, or the name of its section.
    pub context: &'a str,
}

/// Such as `Save`, `the Save button`, `[3] Save` or `[3] button "Save"`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    pub index: Option<Index>,
    words: Vec<String>,
}

const FIELDS: [&str; 5] = ["textbox", "searchbox", "spinbutton", "combobox", "slider"];
const CHOOSERS: [&str; 6] = [
    "combobox", "listbox", "checkbox", "radio", "switch", "option",
];
/// Words that people add to a control's name.
const IDLE: [&str; 12] = [
    "the", "a", "in", "of", "for", "row", "field", "input", "box", "text", "dropdown", "element",
];

impl Mention {
    pub fn new(text: &str) -> Self {
        let bracketed = text
            .trim()
            .strip_prefix('[')
            .and_then(|it| it.split_once(']'));
        let (number, rest) = bracketed.unwrap_or((text, ""));
        match number.trim().parse() {
            Ok(index) => Self {
                index: Some(Index(index)),
                words: words(rest),
            },
            Err(_) => Self {
                index: None,
                words: words(text),
            },
        }
    }

    /// Whether the words leave no doubt that the index means this control.
    pub fn agrees_with(&self, role: &str, name: &str) -> bool {
        let name = words(name);
        self.telling(role).is_empty() || name.is_empty() || holds(&self.words, &name)
    }

    /// The controls that the words fit best. Only one alone is an answer.
    pub fn best<'a>(&self, action: Action, all: &[Candidate<'a>]) -> Vec<Candidate<'a>> {
        let fits: Vec<_> = all
            .iter()
            .filter_map(|it| Some((self.fit(action, it)?, *it)))
            .collect();
        let top = fits.iter().map(|(fit, _)| *fit).max();
        let best = fits.into_iter().filter(|(fit, _)| Some(*fit) == top);
        best.map(|(_, candidate)| candidate).collect()
    }

    /// Every word must be the control's own: of its name, its role or its row. More is better.
    fn fit(&self, action: Action, candidate: &Candidate) -> Option<(bool, bool, bool, bool)> {
        let (name, context) = (words(candidate.name), words(candidate.context));
        let telling = self.telling(candidate.role);
        let suits = match action {
            Action::Type => FIELDS.contains(&candidate.role),
            Action::Select => CHOOSERS.contains(&candidate.role),
            Action::FillForm => {
                FIELDS.contains(&candidate.role) || CHOOSERS.contains(&candidate.role)
            }
            _ => true,
        };
        let has_role = self.words.iter().any(|word| word == candidate.role);
        let has_name = !name.is_empty() && holds(&self.words, &name);
        let is_in_name = telling.iter().all(|word| name.contains(word));
        let is_explained = telling
            .iter()
            .all(|word| name.contains(word) || context.contains(word));
        // A row's text alone does not say which of its buttons to press, but it does label a field.
        let is_named = has_name
            || if telling.is_empty() {
                has_role || (suits && action != Action::Click)
            } else {
                is_in_name || name.is_empty() || has_role
            };
        (is_explained && is_named).then_some((suits, has_name, has_name && is_in_name, has_role))
    }

    /// The words, less those that would fit any control of this role.
    fn telling(&self, role: &str) -> Vec<&String> {
        let is_telling = |word: &&String| *word != role && !IDLE.contains(&word.as_str());
        self.words.iter().filter(is_telling).collect()
    }
}

/// A name with no letter in it, such as `×`, is one word.
fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let words = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty());
    let words: Vec<_> = words.map(str::to_owned).collect();
    match text.trim_matches([' ', '"']) {
        sign if words.is_empty() && !sign.is_empty() => vec![sign.to_owned()],
        _ => words,
    }
}

fn holds(words: &[String], run: &[String]) -> bool {
    words.windows(run.len()).any(|window| window == run)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: [(&str, &str, &str); 9] = [
        ("link", "Search", ""),
        ("searchbox", "Search products", ""),
        ("button", "Search", ""),
        ("button", "Delete", "Ann Lee 30"),
        ("button", "Delete", "Bo Lee 12"),
        ("button", "Save", ""),
        ("button", "Save and close", ""),
        ("textbox", "", "Post code"),
        ("button", "×", ""),
    ];

    fn meant(action: Action, text: &str) -> Vec<u32> {
        let candidate = |(at, (role, name, context))| Candidate {
            index: Index(at),
            role,
            name,
            context,
        };
        let all: Vec<_> = (1..).zip(PAGE).map(candidate).collect();
        let best = Mention::new(text).best(action, &all);
        best.iter().map(|it| it.index.0).collect()
    }

    #[test]
    fn a_name_with_its_role_or_its_row_finds_one_control() {
        assert_eq!(meant(Action::Click, "save"), [6]);
        assert_eq!(meant(Action::Click, "Save and close"), [7]);
        assert_eq!(meant(Action::Click, "the Search button"), [3]);
        assert_eq!(meant(Action::Click, "button \"Delete\" in \"Bo Lee\""), [5]);
        assert_eq!(meant(Action::Click, "×"), [9]);
        assert_eq!(meant(Action::Type, "Search"), [2]);
        assert_eq!(meant(Action::Type, "Post code"), [8]);
    }

    #[test]
    fn words_that_fit_several_controls_or_none_choose_none() {
        assert_eq!(meant(Action::Click, "Delete Lee"), [4, 5]);
        assert_eq!(meant(Action::Click, "Search"), [1, 3]);
        assert_eq!(meant(Action::Type, "text field"), [2, 8]);
        for unknown in ["Delete Cy", "Ann Lee", "Don't save", ""] {
            assert_eq!(meant(Action::Click, unknown), [0; 0], "{unknown}");
        }
    }

    #[test]
    fn an_index_may_come_with_words_which_must_not_contradict_it() {
        for text in [
            "3",
            "[3]",
            "[3] ",
            "[3] button",
            "[3] button \"Save\" in \"Ann\"",
        ] {
            let mention = Mention::new(text);
            assert_eq!(mention.index, Some(Index(3)));
            assert!(mention.agrees_with("button", "Save"), "{text}");
        }
        assert!(!Mention::new("[3] Cancel").agrees_with("button", "Save"));
        assert_eq!(Mention::new("3 nights").index, None);
    }
}
