//! Finds the controls and the tab that a step describes, in the browser as it is now.

use std::{cell::RefCell, time::Duration};

use actions::{
    Action, Host, Index, Output, TabId,
    output::{ControlState, Outcome},
};
use serde_json::{Value, json};
use workflow::{
    stand_in::{Restated, StandIns},
    target::{self, CHECKED, Candidate, FIRST_TAB, Miss, Target},
};

use crate::{
    call::CallContext,
    error::ToolError,
    pages::{Control, Pages},
};

/// A model's pauses gave the page time to draw its next state; a replay has to wait for it.
const PATIENCE: Duration = Duration::from_secs(4);
const LOOK_EVERY: Duration = Duration::from_millis(200);

/// What a step needs to know of its run.
pub(crate) struct Cue<'a> {
    pub action: Action,
    /// The tab that the run began in.
    pub first: Option<TabId>,
    pub site: Option<Host>,
    pub stand_ins: StandIns,
    pub despite_errors: bool,
    pub trail: &'a RefCell<Trail>,
}

/// What a run has acted on.
#[derive(Default)]
pub(crate) struct Trail {
    /// Each control, with the target that it was taken for.
    used: Vec<(Index, Target)>,
    /// The last step was a click, of which nothing came.
    pub is_unanswered: bool,
}

pub(crate) enum Located {
    /// The step's input, with the indices and the tab id that its action takes.
    Input(Value),
    /// The page is as the step would leave it.
    Done(Output),
}

pub(crate) async fn locate(
    mut input: Value,
    cue: &Cue<'_>,
    pages: &dyn Pages,
    context: &CallContext<'_>,
) -> Result<Located, ToolError> {
    let slots = target::slots(&input).map_err(|error| ToolError::Failed(error.to_string()))?;
    let tab_id = context.tabs().current;
    let in_front = match tab_id {
        Some(id) => context.environment().tab(id).await,
        None => None,
    };
    let in_front = in_front.and_then(|tab| Host::of_url(&tab.url));
    let astray = cue.site.clone().filter(|it| Some(it) != in_front.as_ref());
    if let Some(site) = astray.clone().filter(|_| slots.is_empty()) {
        return Err(ToolError::OtherSite(site));
    }
    for (at, slot) in slots.iter().enumerate() {
        let point = slot.point(&input);
        // A form's other fields, and the end of a drag, may be in frames of other sites.
        let site = cue.site.as_ref().filter(|_| at == 0);
        let search = Search {
            target: &slot.target,
            restated: cue.stand_ins.restate(&slot.target),
            site,
            cue,
        };
        let found = match (search.run(point, pages, context).await, &astray) {
            (Err(ToolError::Control(_, Miss::Missing)), Some(site)) if at == 0 => {
                return Err(ToolError::OtherSite(site.clone()));
            }
            (found, _) => found?,
        };
        let (present, former) = (candidates(&found).0, &found.former);
        if at == 0
            && input["target"].is_object()
            && search.restated.is_none()
            && (slot.target).leaves_row_open(present, &former.section, former.in_record)
        {
            return Err(ToolError::RowUnknown(slot.target.clone(), found.context));
        }
        let mut trail = cue.trail.borrow_mut();
        let is_new = trail.used.iter().all(|(index, _)| *index != found.index);
        let is_plain_click = cue.action == Action::Click && input["button"].is_null();
        match (input[CHECKED].as_bool(), found.checked) {
            (Some(wanted), Some(checked)) if wanted == checked => {
                return Ok(Located::Done(left_as_it_is(checked)));
            }
            (None, Some(true)) if is_plain_click && is_new && !found.role.ends_with("radio") => {
                return Err(ToolError::Ticked(slot.target.clone()));
            }
            _ => trail.used.push((found.index, slot.target.clone())),
        }
        if point.is_none() {
            slot.fill(&mut input, json!(found.index));
        }
    }
    if let Some(name) = input["tab"].as_str() {
        input["tab_id"] = json!(tab(name, cue.first, context).await?);
    }
    if cue.action == Action::Wait
        && let Some(text) = input["text"].as_str().and_then(|it| cue.stand_ins.text(it))
    {
        input["text"] = text.into();
    }
    Ok(Located::Input(input))
}

fn left_as_it_is(checked: bool) -> Output {
    let state = ControlState {
        checked: Some(checked),
        ..ControlState::default()
    };
    Output::from(Outcome {
        state,
        ..Outcome::default()
    })
}

struct Search<'a> {
    target: &'a Target,
    restated: Option<Restated>,
    site: Option<&'a Host>,
    cue: &'a Cue<'a>,
}

impl Search<'_> {
    async fn run(
        &self,
        point: Option<[f64; 2]>,
        pages: &dyn Pages,
        context: &CallContext<'_>,
    ) -> Result<Control, ToolError> {
        let (environment, target) = (context.environment(), self.target);
        let deadline = environment.now() + PATIENCE;
        let mut first_seen = None;
        loop {
            let is_last_look = environment.now() > deadline;
            let sought = self.restated.as_ref().map_or(target, |it| &it.target);
            // A name that release 0.1 saved may have words that the control's name has no more.
            let query = (sought.query())
                .filter(|_| !is_last_look && self.restated.is_none() || target.role == "text");
            let listed = match point {
                Some(point) => (pages.control_under(point, context).await).map(Vec::from_iter),
                None => pages.controls(None, query, context).await,
            };
            let mut controls = match listed {
                Err(ToolError::Stale(_)) => Vec::new(),
                listed => listed?,
            };
            controls.retain(|it| self.site.is_none() || it.host.as_ref() == self.site);
            match self.choose(&controls, is_last_look) {
                Ok(at) if !self.repeats_unanswered(&controls[at]) => {
                    return Ok(controls.swap_remove(at));
                }
                Ok(_) => {
                    let all = pages.controls(None, None, context).await?;
                    if *first_seen.get_or_insert_with(|| all.clone()) != all {
                        self.cue.trail.borrow_mut().is_unanswered = false;
                    } else if is_last_look {
                        return Err(ToolError::Unanswered(target.clone()));
                    }
                }
                Err(Miss::Missing) if !is_last_look => {}
                Err(miss) => return Err(ToolError::Control(sought.clone(), miss)),
            }
            environment.sleep(LOOK_EVERY).await;
        }
    }

    fn repeats_unanswered(&self, control: &Control) -> bool {
        let trail = self.cue.trail.borrow();
        self.cue.action == Action::Click
            && trail.is_unanswered
            && trail.used.last().map(|it| it.0) == Some(control.index)
    }

    fn choose(&self, controls: &[Control], is_last_look: bool) -> Result<usize, Miss> {
        let (present, former): (Vec<_>, Vec<_>) = controls.iter().map(candidates).unzip();
        let recorded = match self.target.find_in_either(&present, &former) {
            Err(Miss::Missing) => self.target.find_moved(&present, &former).and_then(|at| {
                // The "Continue" of the part before, which has yet to make way for this one's.
                let is_spent = |(index, taken_for): &(Index, Target)| {
                    let was_there = taken_for.find(&present[at..=at]).is_ok();
                    *index == controls[at].index && was_there && taken_for.context.is_some()
                };
                let is_spent = self.cue.trail.borrow().used.iter().any(is_spent);
                (!is_spent).then_some(at).ok_or(Miss::Missing)
            }),
            found => found,
        };
        let Some(restated) = &self.restated else {
            return recorded;
        };
        match (restated.find(&present), recorded) {
            (Err(Miss::Missing), Ok(at)) if is_last_look && restated.allows(present[at]) => Ok(at),
            (found, _) => found,
        }
    }
}

/// A control as it is described now, and as release 0.1 did.
fn candidates(control: &Control) -> (Candidate<'_>, Candidate<'_>) {
    let present = Candidate {
        role: &control.role,
        name: &control.name,
        context: &control.context,
        section: &control.section,
        is_nested: control.is_nested,
    };
    let former = Candidate {
        name: &control.former.name,
        context: &control.former.context,
        section: &control.former.section,
        ..present
    };
    (present, former)
}

async fn tab(
    name: &str,
    first: Option<TabId>,
    context: &CallContext<'_>,
) -> Result<TabId, ToolError> {
    if name == FIRST_TAB {
        return first.ok_or(ToolError::NoTab);
    }
    let mut open = context.environment().open_tabs().await;
    open.retain(|tab| context.tabs().may_use(tab.id));
    let urls: Vec<_> = open.iter().map(|tab| tab.url.as_str()).collect();
    match target::find_tab(name, &urls) {
        Ok(at) => Ok(open[at].id),
        Err(miss) => Err(ToolError::Tab(name.to_owned(), miss)),
    }
}
