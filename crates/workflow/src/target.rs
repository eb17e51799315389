//! How a `browser_*` step names a control, and how that control is found again.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    pub role: String,
    #[serde(default)]
    pub name: String,
    /// The text of its row, else the name of its section. `None` accepts any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// No other control had this role and name, so the context only has to break a tie.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unique: bool,
}

/// A control that the page has now.
#[derive(Debug, Clone, Copy)]
pub struct Candidate<'a> {
    pub role: &'a str,
    pub name: &'a str,
    pub context: &'a str,
    pub section: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Miss {
    Missing,
    /// So many fit equally well.
    Ambiguous(usize),
}

/// A target in a step's input, and the parameter that takes the index of its control.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slot {
    pub target: Target,
    /// A JSON pointer to the object that holds it.
    holder: String,
    parameter: &'static str,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error("\"{0}\" must be an object with a \"role\" and a \"name\".")]
    Malformed(&'static str),
    #[error("An index means nothing in a later run; replace \"{0}\" with \"{1}\".")]
    ByIndex(&'static str, &'static str),
}

/// Each field that holds a target, with the action's parameter that it stands for.
pub(crate) const FIELDS: [(&str, &str); 2] = [("target", "index"), ("to_target", "to_index")];

/// The `tab` of a step that means the one in which the run began.
pub const FIRST_TAB: &str = "start";

impl Target {
    /// The position of the one candidate that it means. It never picks the nearest of several.
    pub fn find(&self, candidates: &[Candidate]) -> Result<usize, Miss> {
        let name = fold(&self.name);
        let namesakes: Vec<_> = (0..candidates.len())
            .filter(|at| {
                let candidate = candidates[*at];
                candidate.role.eq_ignore_ascii_case(&self.role) && fold(candidate.name) == name
            })
            .collect();
        let Some(context) = self.context.as_deref().map(fold) else {
            return sole(&namesakes);
        };
        // Whether a section also counts as a row depends on the markup around it.
        let is_there = |at: &usize| {
            let Candidate {
                context: row,
                section,
                ..
            } = candidates[*at];
            fold(row) == context || !section.is_empty() && fold(section) == context
        };
        let in_context: Vec<_> = namesakes.iter().copied().filter(is_there).collect();
        // Otherwise the last "Delete" left in a list would pass for that of a row that is gone.
        if in_context.is_empty() && self.unique {
            sole(&namesakes)
        } else {
            sole(&in_context)
        }
    }

    /// As [`Target::find`], for a target that release 0.1 may have saved. `former` describes the
    /// same controls as that release did, when it knew fewer labels and rows.
    pub fn find_in_either(
        &self,
        present: &[Candidate],
        former: &[Candidate],
    ) -> Result<usize, Miss> {
        match (self.find(present), self.find(former)) {
            (Ok(at), _) | (_, Ok(at)) => Ok(at),
            (Err(Miss::Missing), miss) | (miss, _) => miss,
        }
    }

    /// What to search the page for: the name, less what [`Target::find`] ignores.
    pub fn query(&self) -> Option<&str> {
        // Plain text is searched only when no control fits, which one word too often does.
        if self.role == "text" {
            return Some(self.name.trim_matches(DECORATION));
        }
        let words = self.name.split_whitespace();
        let words = words.map(|word| word.trim_matches(DECORATION));
        words
            .max_by_key(|word| word.len())
            .filter(|w| !w.is_empty())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.role, self.name)?;
        match self.context.as_deref() {
            None | Some("") => Ok(()),
            Some(context) => write!(f, " in {context:?}"),
        }
    }
}

/// The position of the one open tab at this address, whatever its fragment.
pub fn find_tab(url: &str, open: &[&str]) -> Result<usize, Miss> {
    let is_there = |at: &usize| open[*at].split('#').next() == url.split('#').next();
    sole(&(0..open.len()).filter(is_there).collect::<Vec<_>>())
}

fn sole(found: &[usize]) -> Result<usize, Miss> {
    match found {
        [] => Err(Miss::Missing),
        [only] => Ok(*only),
        several => Err(Miss::Ambiguous(several.len())),
    }
}

/// What a restyling adds around words: an ellipsis, a required field's mark, separators.
const DECORATION: [char; 8] = ['…', '*', ':', '：', '·', '•', '|', ','];

fn fold(text: &str) -> String {
    let words = text.split_whitespace().map(|w| w.trim_matches(DECORATION));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        text.trim().to_owned()
    } else {
        words.join(" ").to_lowercase()
    }
}

/// Every target in a `browser_*` step's input, in order.
pub fn slots(input: &Value) -> Result<Vec<Slot>, TargetError> {
    let fields = 0..input["fields"].as_array().map_or(0, Vec::len);
    let holders = std::iter::once(String::new()).chain(fields.map(|at| format!("/fields/{at}")));
    let mut slots = Vec::new();
    for holder in holders {
        let object = input.pointer(&holder).unwrap_or(&Value::Null);
        for (field, parameter) in FIELDS {
            if !object[parameter].is_null() {
                return Err(TargetError::ByIndex(parameter, field));
            }
            let target = Option::<Target>::deserialize(&object[field])
                .map_err(|_| TargetError::Malformed(field))?;
            slots.extend(target.map(|target| Slot {
                target,
                holder: holder.clone(),
                parameter,
            }));
        }
    }
    Ok(slots)
}

impl Slot {
    /// Gives the action the index at which the target was found.
    pub fn fill(&self, input: &mut Value, index: Value) {
        if let Some(Value::Object(holder)) = input.pointer_mut(&self.holder) {
            holder.insert(self.parameter.to_owned(), index);
        }
    }
}
