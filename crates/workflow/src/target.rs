//! How a `browser_*` step names a control, and how that control is found again.

use std::fmt;

use actions::is_destructive;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::wording::{begins_with_words, has_words};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    pub role: String,
    #[serde(default)]
    pub name: String,
    /// The text of its row, else the name of its section. `None` accepts any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// No other control had this role and name, so its section may change. Its row may not.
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
    /// Its section is inside another, as one item of a page is.
    pub is_nested: bool,
}

impl Candidate<'_> {
    pub fn is_in_row(self) -> bool {
        self.context != self.section
    }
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
    #[error("It acts at a point, and does not say what should be there; give it a \"{0}\".")]
    Blind(&'static str),
}

/// Each field that holds a target, with the action's parameter that it stands for.
pub(crate) const FIELDS: [(&str, &str); 2] = [("target", "index"), ("to_target", "to_index")];

/// The `tab` of a step that means the one in which the run began.
pub const FIRST_TAB: &str = "start";
/// The field of a step that names the site on which it acts.
pub const SITE: &str = "site";
/// The field of a click that says what its toggle must be afterwards.
pub const CHECKED: &str = "checked";
/// The field of a step that has a run go on whatever the page answers.
pub const DESPITE_ERRORS: &str = "despite_errors";

impl Target {
    fn namesakes(&self, candidates: &[Candidate]) -> Vec<usize> {
        let name = fold(&self.name);
        let is_named = |at: &usize| {
            let candidate = candidates[*at];
            candidate.role.eq_ignore_ascii_case(&self.role) && fold(candidate.name) == name
        };
        (0..candidates.len()).filter(is_named).collect()
    }

    /// The position of the one candidate that it means. It never picks the nearest of several.
    pub fn find(&self, candidates: &[Candidate]) -> Result<usize, Miss> {
        let mut namesakes = self.namesakes(candidates);
        if let Some(context) = self.context.as_deref().map(fold) {
            // Whether a section also counts as a row depends on the markup around it.
            namesakes.retain(|at| {
                let Candidate {
                    context: row,
                    section,
                    ..
                } = candidates[*at];
                fold(row) == context || !section.is_empty() && fold(section) == context
            });
        }
        sole(&namesakes)
    }

    /// A control that had no namesake and is no longer where it was. The "Delete" of another row, or
    /// of another item under a heading of its own, does not pass for it.
    pub fn find_moved(&self, present: &[Candidate], former: &[Candidate]) -> Result<usize, Miss> {
        let mut namesakes = self.namesakes(present);
        if namesakes.is_empty() {
            namesakes = self.namesakes(former);
        }
        namesakes.retain(|_| self.unique);
        let at = sole(&namesakes)?;
        let found = present[at];
        let (now, then) = (fold(found.context), self.context.as_deref().map(fold));
        let then = then.unwrap_or_default();
        let is_it = match found.is_in_row() {
            // A field's row gains and loses hints.
            true if is_field(&self.role) => {
                then.is_empty() || begins_with_words(&now, &then) || begins_with_words(&then, &now)
            }
            // With no context at all, `leaves_row_open` has the say.
            true => then.is_empty(),
            false => !(found.is_nested && is_destructive(&self.name)),
        };
        is_it.then_some(at).ok_or(Miss::Missing)
    }

    /// Whether `found` is in a row of which the target says nothing, so that it may be another
    /// record's. Release 0.1 saved the section of a control that only one row had.
    pub fn leaves_row_open(&self, found: Candidate, former_section: &str, in_record: bool) -> bool {
        let Some(context) = self.context.as_deref().map(fold) else {
            return false;
        };
        let row = fold(found.context);
        let is_section = ["", found.section, former_section]
            .map(fold)
            .contains(&context);
        // A row may be a whole titled section, and a name may say whose it is.
        let lead = row.split(' ').next().unwrap_or_default();
        let is_told = begins_with_words(&row, &context) || has_words(&fold(&self.name), lead);
        let matters = in_record || is_destructive(&self.name);
        found.is_in_row() && is_section && !is_told && matters && !is_field(&self.role)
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

pub(crate) fn sole(found: &[usize]) -> Result<usize, Miss> {
    match found {
        [] => Err(Miss::Missing),
        [only] => Ok(*only),
        several => Err(Miss::Ambiguous(several.len())),
    }
}

/// What a restyling adds around words: an ellipsis, a required field's mark, separators.
const DECORATION: [char; 8] = ['…', '*', ':', '：', '·', '•', '|', ','];

pub(crate) fn fold(text: &str) -> String {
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
            if target.is_none() && point(object, parameter).is_some() {
                return Err(TargetError::Blind(field));
            }
            slots.extend(target.map(|target| Slot {
                target,
                holder: holder.clone(),
                parameter,
            }));
        }
    }
    Ok(slots)
}

/// The point that stands for the index in this parameter.
pub(crate) fn point(input: &Value, parameter: &str) -> Option<[f64; 2]> {
    let prefix = parameter.trim_end_matches("index");
    let along = |axis| {
        let given = &input[format!("{prefix}{axis}")];
        given
            .as_f64()
            .or_else(|| given.as_str()?.trim().parse().ok())
    };
    Some([along("x")?, along("y")?])
}

pub(crate) fn is_field(role: &str) -> bool {
    [
        "textbox",
        "searchbox",
        "combobox",
        "listbox",
        "spinbutton",
        "slider",
    ]
    .contains(&role)
}

/// Whether two steps' targets describe one control.
pub(crate) fn is_same(one: &Value, other: &Value) -> bool {
    let part = |target: &Value, field: &str| fold(target[field].as_str().unwrap_or_default());
    (["role", "name", "context"].iter()).all(|field| part(one, field) == part(other, field))
}

impl Slot {
    /// The point that the step gives for this target, which has to lie on it.
    pub fn point(&self, input: &Value) -> Option<[f64; 2]> {
        point(input.pointer(&self.holder)?, self.parameter)
    }

    /// Gives the action the index at which the target was found.
    pub fn fill(&self, input: &mut Value, index: Value) {
        if let Some(Value::Object(holder)) = input.pointer_mut(&self.holder) {
            holder.insert(self.parameter.to_owned(), index);
        }
    }
}
