//! A run for each row of a file. A row is taken once, and again only at the user's word.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    Step, Workflow,
    history::{Ending, MAX_RESULT_BYTES},
    replay::{given, without_secrets},
    table::Table,
};

/// After so many rows in a row have failed, the fault is hardly in the rows.
pub const MAX_FAILURES: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    pub file: String,
    /// The address that each row begins at, unless the workflow opens its own.
    pub page: Option<String>,
    pub columns: Vec<String>,
    pub ignored: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// Where it begins in the file.
    pub line: usize,
    pub values: Vec<String>,
    pub state: RowState,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
pub enum RowState {
    Waiting,
    /// It began, and may have sent something. So is a row that is under way.
    Unsure,
    Done(String),
    Failed(String),
}

impl Batch {
    pub fn new(file: String, page: Option<String>, table: Table) -> Self {
        Self {
            file,
            page,
            columns: table.columns,
            ignored: table.ignored,
            rows: table.rows,
        }
    }

    pub fn count(&self, is_counted: fn(&RowState) -> bool) -> usize {
        self.rows
            .iter()
            .filter(|row| is_counted(&row.state))
            .count()
    }

    pub fn waiting(&self) -> usize {
        self.count(|it| *it == RowState::Waiting)
    }

    pub fn done(&self) -> usize {
        self.count(|it| matches!(it, RowState::Done(_)))
    }

    /// Takes over what became of the same rows when a file of this name last ran and did not finish.
    /// False if there is nothing to take over.
    pub fn go_on_from(&mut self, earlier: &Self) -> bool {
        let is_same_file = (&self.file, &self.columns) == (&earlier.file, &earlier.columns);
        if !is_same_file || earlier.done() == earlier.rows.len() {
            return false;
        }
        let mut left: Vec<_> = earlier.rows.iter().collect();
        for row in &mut self.rows {
            if let Some(at) = left.iter().position(|it| it.values == row.values) {
                row.state = left.remove(at).state.clone();
            }
        }
        self.waiting() < self.rows.len()
    }

    /// The next row that waits, which from now on counts as begun.
    pub fn take(&mut self) -> Option<usize> {
        let at = (self.rows.iter()).position(|row| row.state == RowState::Waiting)?;
        self.rows[at].state = RowState::Unsure;
        Some(at)
    }

    /// A row's inputs, with `shared` for those that the file lacks.
    pub fn inputs(&self, at: usize, workflow: &Workflow, shared: &Value) -> Value {
        let cells = self.columns.iter().zip(&self.rows[at].values);
        let (inputs, texts): (Vec<_>, Vec<_>) = cells
            .filter_map(|(name, text)| {
                let input = workflow.inputs().iter().find(|it| it.name == *name)?;
                Some((input.clone(), text.clone()))
            })
            .unzip();
        let mut all: Map<_, _> = shared.as_object().cloned().unwrap_or_default();
        all.retain(|name, _| !self.columns.contains(name));
        all.extend(
            given(&inputs, texts)
                .as_object()
                .cloned()
                .unwrap_or_default(),
        );
        all.into()
    }

    /// What becomes of a row whose run has ended so. One that was stopped before it could send
    /// anything waits again.
    pub fn state_after(
        &self,
        workflow: &Workflow,
        given: &Value,
        results: &[String],
        ending: &Ending,
    ) -> RowState {
        let kept = |text: &str| {
            let room = MAX_RESULT_BYTES / self.rows.len().max(1);
            actions::outline::clip(&without_secrets(workflow, given, text), room)
        };
        match ending {
            Ending::Finished => {
                let last =
                    workflow
                        .steps()
                        .iter()
                        .zip(results)
                        .rev()
                        .find_map(|(step, content)| {
                            let said = || {
                                Some(content.parse::<Value>().ok()?["said"].as_str()?.to_owned())
                            };
                            step.shown_result(content).or_else(said)
                        });
                RowState::Done(kept(&last.unwrap_or_default()))
            }
            Ending::Failed { cause } => RowState::Failed(kept(cause)),
            Ending::Stopped { may_have_happened } => {
                let begun = results.len() + usize::from(*may_have_happened);
                match workflow.steps().iter().take(begun).any(Step::sends) {
                    true => RowState::Unsure,
                    false => RowState::Waiting,
                }
            }
        }
    }
}
