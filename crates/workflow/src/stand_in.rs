//! A page shows what was entered: "Booking for Ada". When a run enters another value than the one
//! that was recorded, its later steps look for that one.

use actions::is_destructive;
use serde_json::Value;

use crate::{
    Workflow, reference,
    target::{Candidate, Miss, Target, fold, is_field, sole},
    wording::{has_words, replace_words},
};

/// Each value that was recorded with the one that a run has entered in its place, both folded.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StandIns(Vec<(String, String)>);

/// A target that had a recorded value in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Restated {
    pub target: Target,
    /// The words may have been alike by chance, so the recorded control will do if this is missing.
    pub may_be_chance: bool,
    /// What tells its row or its name, whose other words belong to the recorded record.
    telling: Vec<String>,
    is_renamed: bool,
}

impl StandIns {
    /// Those that the steps before `at` have entered.
    pub fn before(workflow: &Workflow, at: usize, given: &Value) -> Self {
        let earlier = workflow.steps().iter().take(at);
        let used: Vec<_> = (earlier.flat_map(|it| reference::inputs_in(&it.input))).collect();
        let inputs = workflow.inputs().iter();
        let mut pairs: Vec<_> = (inputs.filter(|it| !it.secret && used.contains(&&*it.name)))
            .filter_map(|input| {
                let now = given.get(&input.name).or(input.default.as_ref())?;
                let now = fold(&reference::written(now));
                Some((fold(&input.as_recorded()?), now))
            })
            .filter(|(old, now)| old != now && !old.is_empty() && !now.is_empty())
            .collect();
        pairs.sort_by_key(|(old, _)| usize::MAX - old.len());
        Self(pairs)
    }

    /// From this run's values back to the recorded ones.
    pub(crate) fn reversed(self) -> Self {
        Self(self.0.into_iter().map(|(old, now)| (now, old)).collect())
    }

    /// The text with this run's values, and the pairs that it had.
    fn apply(&self, text: &str) -> (String, Vec<&(String, String)>) {
        // Marked first, so that one new value is not taken for another old one.
        let mark = |at: usize| char::from_u32(0xe000 + at as u32).unwrap_or_default();
        let (mut text, mut used) = (fold(text), Vec::new());
        for pair in &self.0 {
            if has_words(&text, &pair.0) {
                text = replace_words(&text, &pair.0, &mark(used.len()).to_string());
                used.push(pair);
            }
        }
        for (at, (_, now)) in used.iter().enumerate() {
            text = text.replace(mark(at), now);
        }
        (text, used)
    }

    /// A text that a step waits for.
    pub fn text(&self, recorded: &str) -> Option<String> {
        let (text, used) = self.apply(recorded);
        used.iter().any(|(old, _)| !is_slight(old)).then_some(text)
    }

    pub fn restate(&self, recorded: &Target) -> Option<Restated> {
        let (context, in_context) = self.apply(recorded.context.as_deref().unwrap_or_default());
        let (name, mut in_name) = self.apply(&recorded.name);
        // A field's label and a button's one word are the page's own.
        let is_own = |old: &String| recorded.role == "button" && *old == fold(&recorded.name);
        in_name.retain(|(old, _)| !is_field(&recorded.role) && !is_own(old) && !is_slight(old));
        let used: Vec<_> = in_context.iter().chain(&in_name).collect();
        let telling: Vec<_> = (used.iter().filter(|(old, _)| !is_slight(old)))
            .map(|(_, now)| now.clone())
            .collect();
        let is_renamed = !in_name.is_empty();
        (!used.is_empty()).then(|| Restated {
            target: Target {
                name: if is_renamed {
                    name
                } else {
                    recorded.name.clone()
                },
                context: (recorded.context.clone())
                    .map(|it| if in_context.is_empty() { it } else { context }),
                unique: false,
                ..recorded.clone()
            },
            may_be_chance: !is_renamed && !is_destructive(&recorded.name),
            telling,
            is_renamed,
        })
    }
}

impl Restated {
    pub fn find(&self, candidates: &[Candidate]) -> Result<usize, Miss> {
        let tells = |at: &usize| {
            let Candidate {
                role,
                name,
                context,
                ..
            } = candidates[*at];
            let (name, context) = (fold(name), fold(context));
            let has = |text: &str| self.telling.iter().any(|now| has_words(text, now));
            let is_named = name == fold(&self.target.name);
            role.eq_ignore_ascii_case(&self.target.role)
                && match self.is_renamed {
                    // Another button with the value in its name would do something else.
                    true => is_named || role != "button" && has(&name),
                    false => is_named && self.telling.iter().all(|it| has_words(&context, it)),
                }
        };
        match self.target.find(candidates) {
            Err(Miss::Missing) if !self.telling.is_empty() => {
                sole(&Vec::from_iter((0..candidates.len()).filter(tells)))
            }
            found => found,
        }
    }

    /// Whether the recorded control will do. The row of the recorded value is another record.
    pub fn allows(&self, recorded: Candidate) -> bool {
        self.may_be_chance && (self.telling.is_empty() || !recorded.is_in_row())
    }
}

/// Such a value occurs in any page.
fn is_slight(value: &str) -> bool {
    value.len() < 2
        || value.len() < 3 && value.bytes().all(|b| b.is_ascii_digit())
        || ["yes", "no", "true", "false", "on", "off", "是", "否"].contains(&value)
}
