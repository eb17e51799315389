//! What a schedule runs, and how far the user's approval of it reaches.

use actions::{Action, Host, Place};
use extension_state::registry::StationId;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use workflow::{Workflow, saved::SavedWorkflow};

use crate::Cause;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Work {
    Workflow {
        command: String,
        inputs: Value,
        /// The workflow as it was shown when the user approved it with these inputs.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        approved: Option<SavedWorkflow>,
    },
    Prompt {
        text: String,
        station: StationId,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Approval {
    NotGiven,
    Holds,
    /// The workflow has been edited since.
    Lapsed,
}

impl Work {
    /// The saved workflow that it names.
    pub fn workflow<'a>(&self, saved: &'a [SavedWorkflow]) -> Option<&'a Workflow> {
        let Self::Workflow { command, .. } = self else {
            return None;
        };
        Some(&saved.iter().find(|it| it.command() == *command)?.0)
    }

    pub fn approval(&self, saved: &[SavedWorkflow]) -> Approval {
        match self {
            Self::Workflow {
                approved: Some(approved),
                ..
            } => match self.workflow(saved) == Some(&approved.0) {
                true => Approval::Holds,
                false => Approval::Lapsed,
            },
            _ => Approval::NotGiven,
        }
    }
}

/// Whether a workflow can run with these inputs, with nobody there and no tab in front.
pub fn check(workflow: &Workflow, inputs: &Value) -> Result<(), Cause> {
    let mut secrets = workflow.inputs().iter().filter(|it| it.secret);
    if secrets.any(|it| it.required || !inputs[&it.name].is_null()) {
        return Err(Cause::NeedsSecret);
    }
    let opens_tab = (workflow.steps().iter())
        .find(|it| actions::is_browser_action(&it.capability))
        .is_none_or(|it| it.capability == Action::OpenTab.name());
    let goes_to_address = !workflow.begins_in_place() && first_address(workflow).is_some();
    if !(opens_tab || goes_to_address || workflow.home().and(workflow.start_page()).is_some()) {
        return Err(Cause::NoStartPage);
    }
    workflow
        .start(inputs, |_| true)
        .map(drop)
        .map_err(Cause::other)
}

fn first_address(workflow: &Workflow) -> Option<&str> {
    let mut steps = workflow.steps().iter();
    steps
        .find(|it| actions::is_browser_action(&it.capability))?
        .input["url"]
        .as_str()
}

/// Where the approval of the step at this position lets it act: its plugin, or the site that it or the
/// steps before it last named. A site that is known only once the run is under way is not among them.
pub fn places_of(workflow: &Workflow, at: usize) -> Vec<Place> {
    let mut site = workflow.home();
    let mut places = Vec::from_iter(site.clone().filter(|_| at == 0).map(Place::Site));
    for (position, step) in workflow.steps().iter().enumerate().take(at + 1) {
        site = match Action::named(&step.capability) {
            Some(Action::OpenTab | Action::Navigate) => {
                step.input["url"].as_str().and_then(Host::of_url)
            }
            Some(Action::SwitchTab) => step.input["tab"].as_str().and_then(Host::of_url),
            _ => workflow.site_of(position).or(site),
        };
    }
    places.extend(workflow.steps().get(at).and_then(|step| {
        match Action::named(&step.capability) {
            Some(_) => site.map(Place::Site),
            None => Some(Place::Capability(step.capability.clone())),
        }
    }));
    places.dedup();
    places
}
