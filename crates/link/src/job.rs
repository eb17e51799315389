//! One call of another agent, from the station's order to its report.

use std::{cell::Cell, pin::pin, rc::Rc, sync::Arc, task::Poll};

use actions::{Action, ArgumentError, TabId};
use client::settings::CUT_OFF_CLIENTS;
use futures::{
    channel::mpsc::UnboundedSender,
    future::{AbortHandle, Abortable, Either, pending, poll_fn, select},
};
use guidance::MAY_HAVE_HAPPENED;
use page::ChromeEnvironment;
use protocol::link::{Ending, Job, JobId, Report};
use serde_json::Value;
use session::{
    Environment, Event, Stage, Task, ToolError,
    lending::{Offer, PAGE_TOOL},
};
use workflow::Workflow;

use crate::{agents::Agent, hub, workflows};

const CUT_OFF: &str = "The user has cut this client off from the browser. Do not retry; they can let it in again in the options of Greenhouse Bridge.";
const ASKING: &str = "Waiting for the user to answer a card in the browser.";

/// How far a job has come.
#[derive(Default)]
struct Course {
    acted: Cell<bool>,
    /// An action's write has begun. It is left to end, so that its outcome is known.
    is_writing: Cell<bool>,
    steps_done: Cell<usize>,
}

/// The handle stops the job. The future reports its ending either way.
pub fn start(
    id: JobId,
    agent: Rc<Agent>,
    job: Job,
    reporter: UnboundedSender<Report>,
) -> (AbortHandle, impl Future<Output = ()>) {
    let (stopper, stop) = AbortHandle::new_pair();
    let cutter = stopper.clone();
    let running = async move {
        let course = Rc::new(Course::default());
        let is_action = matches!(&job, Job::Tool { name, .. } if actions::is_browser_action(name));
        let observer = observer(id, course.clone(), is_action, reporter.clone());
        let stopped = async {
            _ = Abortable::new(pending::<()>(), stop).await;
            // It changes only while the job is polled, which polls this too.
            poll_fn(|_| {
                if course.is_writing.get() {
                    Poll::Pending
                } else {
                    Poll::Ready(())
                }
            })
            .await;
        };
        let race = async {
            match select(pin!(run(&agent, job, observer)), pin!(stopped)).await {
                Either::Left((result, _)) => Some(result),
                Either::Right(_) => None,
            }
        };
        let result = match agent.stoppable(id.0, cutter, race).await {
            Some(result) => result.map_err(|error| error.to_string()),
            None => Err(why_stopped(&agent, &course).await),
        };
        let acted = course.acted.get();
        let ending = Ending { result, acted };
        _ = reporter.unbounded_send(Report::Ended { id, ending });
    };
    (stopper, running)
}

fn observer(
    id: JobId,
    course: Rc<Course>,
    is_action: bool,
    reporter: UnboundedSender<Report>,
) -> impl Fn(Event) {
    let say = move |message| _ = reporter.unbounded_send(Report::Progress { id, message });
    move |event| match event {
        Event::Asking => {
            course.is_writing.set(false);
            say(ASKING.to_owned());
        }
        Event::Acting(is_acting) => {
            course.acted.set(course.acted.get() || is_acting);
            course.is_writing.set(is_acting && is_action);
        }
        Event::Progress(progress) if progress.stage == Stage::Running => {
            course.steps_done.set(progress.results.len());
            say(format!("At step {}.", progress.results.len() + 1));
        }
        _ => {}
    }
}

async fn why_stopped(agent: &Agent, course: &Course) -> String {
    let cause = match is_cut_off(agent).await {
        true => CUT_OFF,
        false => "The call was cancelled.",
    };
    match (course.acted.get(), course.steps_done.get()) {
        (false, _) => cause.to_owned(),
        (true, 0) => format!("{cause} {MAY_HAVE_HAPPENED}"),
        (true, done) => format!(
            "{cause} It had run up to step {done}, and step {} was under way. {MAY_HAVE_HAPPENED}",
            done + 1
        ),
    }
}

async fn is_cut_off(agent: &Agent) -> bool {
    CUT_OFF_CLIENTS.get().await.contains(&agent.client.name)
}

async fn run(
    agent: &Agent,
    job: Job,
    observer: impl Fn(Event) + 'static,
) -> Result<Value, ToolError> {
    // A caller takes one call at a time, and Chrome grants a lock in the order of asking.
    let turn = format!("client {} {}", agent.station.as_str(), agent.client.id.0);
    let (_turn, is_cut_off) = futures::join!(chrome::locks::acquire(&turn), is_cut_off(agent));
    if is_cut_off {
        return Err(ToolError::Failed(CUT_OFF.into()));
    }
    let (hub, caller) = (hub::get(), &agent.caller);
    caller.observe(observer);
    let (workflow, inputs) = match job {
        Job::Tool { name, input } if name == PAGE_TOOL => {
            // Like a click, it belongs to the page that the agent has looked at.
            aim(agent, Some(Action::Click), &input, None).await;
            return Ok(hub.session.call(caller, &name, &input).await?.to_wire());
        }
        Job::Tool { name, input } => {
            match Action::for_other_agents().find(|it| it.name() == name) {
                Some(action) => {
                    aim(agent, Some(action), &input, None).await;
                    let result = hub.session.call(caller, &name, &input).await?;
                    agent
                        .focus
                        .borrow_mut()
                        .did(Some(action), ChromeEnvironment.now());
                    return Ok(result.to_wire());
                }
                None => (workflows::named(&name, &input).await)
                    .ok_or(ArgumentError::UnknownAction(name))?,
            }
        }
        Job::Workflow { definition, inputs } => {
            let parsed =
                Workflow::parse(&definition).map_err(|error| ToolError::Failed(error.to_string()));
            (Arc::new(parsed?), inputs)
        }
    };
    let offer = workflows::offer_for(&workflow, &agent.station).await;
    aim(agent, None, &inputs, Some(offer)).await;
    let output = hub
        .session
        .call_workflow(caller, &workflow, &inputs)
        .await?;
    agent.focus.borrow_mut().did(None, ChromeEnvironment.now());
    Ok(output.to_wire())
}

/// Gives the caller the tab that this call is for. A workflow, or another tab, begins a new task.
async fn aim(agent: &Agent, action: Option<Action>, input: &Value, offer: Option<Arc<Offer>>) {
    let own = agent.caller.tab();
    let aim = (agent.focus.borrow_mut()).before(action, input, ChromeEnvironment.now());
    let tab = match own {
        // A write that was meant for a tab that has closed must not land in the user's.
        Some(own)
            if !aim.follows_user && (action.is_none_or(Action::is_write) || is_open(own).await) =>
        {
            Some(own)
        }
        _ => page::tabs::front_tab().await.or(own),
    };
    if tab != own || offer.is_some() || aim.is_new_task {
        agent.caller.begin(Task {
            tab,
            offer: offer.unwrap_or_default(),
            ..Task::default()
        });
    }
}

async fn is_open(tab: TabId) -> bool {
    ChromeEnvironment.tab(tab).await.is_some()
}
