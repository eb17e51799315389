//! The runs that the user started, as `chrome.storage` keeps them. They hold no secret.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Workflow, batch::Batch, replay::without_secrets, saved::SavedWorkflow};

pub const MAX_RUNS: usize = 50;
const MAX_BYTES: usize = 3 << 20;
/// One run's results. What is longer is whole only on the run's own card.
pub const MAX_RESULT_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeptRun {
    /// When it began, in Unix milliseconds. A run is known by it.
    pub began: u64,
    pub workflow: SavedWorkflow,
    pub inputs: Map<String, Value>,
    /// That of each step that was done.
    pub results: Vec<String>,
    pub ending: Ending,
    /// For a run of a file's rows, which have their own results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<Batch>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Ending {
    Finished,
    /// Also a run that is under way, since a panel that closes can write no more.
    Stopped {
        may_have_happened: bool,
    },
    Failed {
        cause: String,
    },
}

impl KeptRun {
    /// `results` and `ending` may quote the secrets among `given`.
    pub fn new(
        began: u64,
        workflow: &Workflow,
        given: &Value,
        results: &[String],
        mut ending: Ending,
    ) -> Self {
        let open = workflow.inputs().iter().filter(|input| !input.secret);
        let inputs = open.filter_map(|it| Some((it.name.clone(), given.get(&it.name)?.clone())));
        let mut room = MAX_RESULT_BYTES;
        let results = workflow.steps().iter().zip(results).map(|(step, content)| {
            let shown = step.shown_result(content).unwrap_or_default();
            let mut text = without_secrets(workflow, given, &shown);
            if text.len() > room {
                text.truncate(text.floor_char_boundary(room));
                text.push('…');
            }
            room = room.saturating_sub(text.len());
            text
        });
        if let Ending::Failed { cause } = &mut ending {
            *cause = without_secrets(workflow, given, cause);
        }
        Self {
            began,
            workflow: SavedWorkflow(workflow.clone()),
            inputs: inputs.collect(),
            results: results.collect(),
            ending,
            batch: None,
        }
    }
}

/// Adds a run or brings it up to date, and lets the oldest go: last of all, one with rows left.
pub fn keep(list: &mut Vec<KeptRun>, run: KeptRun) {
    list.retain(|old| old.began != run.began);
    list.push(run);
    let size = |run: &KeptRun| serde_json::to_string(run).map_or(0, |it| it.len());
    let mut bytes: usize = list.iter().map(size).sum();
    while list.len() > 1 && (list.len() > MAX_RUNS || bytes > MAX_BYTES) {
        let is_over = |run: &KeptRun| run.batch.as_ref().is_none_or(|it| it.waiting() == 0);
        let oldest = list[..list.len() - 1].iter().position(is_over);
        bytes -= size(&list.remove(oldest.unwrap_or(0)));
    }
}
