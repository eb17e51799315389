//! Carries on the turns of panels that have closed: runs their calls, and lists how each stands.

use std::{cell::RefCell, collections::VecDeque, pin::pin, rc::Rc};

use actions::Output;
use chrome::{runtime, storage::SESSION};
use client::{Api, ApiError, Chunks};
use conversation::{
    away::{self, AwayTask, HandOver, OpenCall, TaskState},
    reading::note_step,
    steering::Steering,
    turn::{Effect, Ending, Turn},
};
use extension_state::registry::Registry;
use futures::{
    FutureExt, StreamExt,
    channel::mpsc::{self, UnboundedReceiver, UnboundedSender},
    future::{AbortHandle, AbortRegistration, Abortable, pending, select},
};
use page::ChromePages;
use protocol::{CallId, Decoder, Event, SessionId};
use serde_json::Value;
use session::{Caller, CallerId, ToolError, ToolResult, link::ConnectedClient};

use crate::hub;

/// The callers of the turns under way, each with its title.
#[derive(Default)]
pub struct Tasks(RefCell<Vec<(String, Rc<Caller>)>>);

impl Tasks {
    /// Shows the caller's grants for as long as `work` takes.
    pub async fn holding<T>(
        &self,
        title: &str,
        caller: &Rc<Caller>,
        work: impl Future<Output = T>,
    ) -> T {
        self.0.borrow_mut().push((title.to_owned(), caller.clone()));
        hub::get().notify();
        let output = work.await;
        self.0.borrow_mut().retain(|it| it.1.id() != caller.id());
        hub::get().notify();
        output
    }

    pub fn has(&self, caller: CallerId) -> bool {
        self.0.borrow().iter().any(|it| it.1.id() == caller)
    }

    pub fn grants(&self) -> Vec<ConnectedClient> {
        let listed = |(title, caller): &(String, Rc<Caller>)| ConnectedClient {
            name: title.clone(),
            grants: caller.grants(),
        };
        self.0.borrow().iter().map(listed).collect()
    }

    pub fn revoke(&self, title: &str, place: &actions::Place) {
        let tasks = self.0.borrow();
        (tasks.iter().filter(|it| it.0 == title)).for_each(|it| it.1.revoke(place));
    }
}

pub async fn change_list(change: impl FnOnce(&mut Vec<AwayTask>)) {
    _ = SESSION.update(away::KEY, change).await;
}

/// Whatever an earlier worker was running has ended with it.
pub async fn close_earlier() {
    let mut cut = Vec::new();
    change_list(|tasks| {
        for task in tasks.iter_mut().filter(|it| !it.state.has_ended()) {
            task.state = TaskState::Unfinished;
            cut.push(task.clone());
        }
    })
    .await;
    for task in cut {
        _ = Api::new(task.station).cancel_turn(&task.session).await;
    }
}

pub async fn carry_on(mut handed: HandOver) {
    let (hub, api) = (hub::get(), Api::new(handed.station.clone()));
    let pages = ChromePages::unpack(handed.caller.pages.take());
    let caller = Rc::new(hub.session.caller(pages, handed.station.clone()));
    let claimed = std::mem::take(&mut handed.caller.claimed);
    caller.unpack(handed.caller);
    caller.set_watched(false);
    let listed = |state: TaskState| AwayTask {
        station: handed.station.clone(),
        session: handed.session.clone(),
        title: handed.title.clone(),
        caller: caller.id(),
        state,
        replacement: handed.replacement.clone().filter(|_| !state.has_ended()),
    };
    change_list(|tasks| away::list(tasks, listed(TaskState::Running))).await;
    let run = async {
        let (_counted, chunks) = futures::join!(
            api.count_turn(),
            api.unless_frozen(api.attach_to_turn(&handed.session))
        );
        let chunks = match chunks {
            Ok(chunks) => chunks,
            // The turn ended as its panel closed.
            Err(ApiError::NotFound) => return None,
            Err(_) => return Some(Ending::Cut),
        };
        hub.session.claim(&caller, &claimed).await;
        let mut turn = Turn::default();
        let following = pin!(follow(
            &api,
            &handed.session,
            &caller,
            chunks,
            &mut turn,
            handed.seen,
            handed.open
        ));
        // No panel would show the task of a station that is not the active one.
        let is_active = |it: &Registry| it.active().is_some_and(|it| it.id == handed.station);
        let left = pin!(for_as_long_as(is_active).map(|()| Ending::Cut));
        Some(select(following, left).await.factor_first().0)
    };
    let ending = runtime::staying_awake(hub.tasks.holding(&handed.title, &caller, run)).await;
    // A panel that watches would keep the turn waiting for calls that nobody runs.
    if ending == Some(Ending::Cut) {
        _ = api.cancel_turn(&handed.session).await;
    }
    let ended = ending.as_ref().map(TaskState::after).map(listed);
    list_ended(caller.id(), ended).await;
}

/// Reads a turn's stream into `turn`, and runs its calls.
pub async fn follow(
    api: &Api,
    session: &SessionId,
    caller: &Caller,
    chunks: Chunks,
    turn: &mut Turn,
    seen: usize,
    open: Vec<OpenCall>,
) -> Ending {
    let (queue, queued) = mpsc::unbounded();
    let reading = pin!(read(chunks, turn, caller, seen, open, queue));
    let calling = pin!(call(api, session, caller, queued));
    // A card must not outlast the sign-in that it came by.
    let cut = pin!(for_as_long_as(|it| it.auth(api.station_id()).is_some()).map(|()| Ending::Cut));
    let working = select(reading, calling).map(|ended| ended.factor_first().0);
    select(working, cut).await.factor_first().0
}

pub async fn list_ended(id: CallerId, ended: Option<AwayTask>) {
    change_list(|tasks| {
        // The conversation may have had a later turn handed over by now.
        if tasks.extract_if(.., |it| it.caller == id).count() > 0 {
            ended.into_iter().for_each(|ended| away::list(tasks, ended));
        }
    })
    .await;
}

async fn for_as_long_as(holds: impl Fn(&Registry) -> bool) {
    let (changed, mut changes) = mpsc::unbounded();
    let _watching = client::stations::watch(move |registry| _ = changed.unbounded_send(registry));
    // It may have changed before the watch began.
    if client::stations::load().await.is_ok_and(|it| !holds(&it)) {
        return;
    }
    while changes.next().await.as_ref().is_some_and(&holds) {}
}

type Queued = (OpenCall, AbortRegistration);

/// The stream begins anew. Its first `seen` events were the panel's, and only bring the turn up to date.
async fn read(
    mut chunks: Chunks,
    turn: &mut Turn,
    caller: &Caller,
    mut seen: usize,
    open: Vec<OpenCall>,
    queue: UnboundedSender<Queued>,
) -> Ending {
    let mut decoder = Decoder::default();
    let (mut due, mut stoppers) = (VecDeque::from(open), Vec::<(CallId, AbortHandle)>::new());
    loop {
        let chunk = match chunks.next().await {
            Some(Ok(chunk)) => chunk,
            Some(Err(ApiError::TimedOut)) => return Ending::Silent,
            Some(Err(_)) | None => break,
        };
        let mut events = Vec::new();
        if decoder.push(&chunk, &mut events).is_err() {
            break;
        }
        for event in events.into_iter().filter(|event| *event != Event::Ping) {
            let is_new = seen == 0;
            seen = seen.saturating_sub(1);
            match turn.apply(event).filter(|_| is_new) {
                Some(Effect::Run(request)) => due.push_back(OpenCall {
                    request,
                    outcome: None,
                }),
                Some(Effect::Withdraw(id)) => {
                    (stoppers.extract_if(.., |it| it.0 == id)).for_each(|it| it.1.abort())
                }
                Some(Effect::Note(at)) => {
                    caller.note(|known| note_step(&turn.answer.steps[at], known))
                }
                Some(Effect::Retitle(_)) | None => {}
            }
            while let Some(call) = due.pop_front_if(|_| seen == 0) {
                let (stopper, withdrawal) = AbortHandle::new_pair();
                stoppers.push((call.request.id.clone(), stopper));
                _ = queue.unbounded_send((call, withdrawal));
            }
        }
        if let Some(ending) = turn.ending() {
            return ending.clone();
        }
    }
    Ending::Cut
}

/// Ends only when a result cannot be delivered.
async fn call(
    api: &Api,
    session: &SessionId,
    caller: &Caller,
    mut queued: UnboundedReceiver<Queued>,
) -> Ending {
    let (hub, mut steering) = (hub::get(), Steering::new(true));
    while let Some((OpenCall { request, outcome }, withdrawal)) = queued.next().await {
        let is_write = caller.is_write(&request.action, &request.params);
        let call = async {
            steering.admit(&request)?;
            let result = match outcome {
                Some(Ok(known)) => {
                    // Its batch may have to halt.
                    let (output, resolved) = (Output::from_wire(&known), Value::Null);
                    _ = steering.conclude(&request, is_write, &Ok(ToolResult { output, resolved }));
                    return Ok(known);
                }
                Some(Err(cause)) => Err(ToolError::Failed(cause)),
                None => {
                    hub.session
                        .call(caller, &request.action, &request.params)
                        .await
                }
            };
            steering.conclude(&request, is_write, &result)
        };
        if let Ok(outcome) = Abortable::new(call, withdrawal).await
            && api.post_result(session, request.id, outcome).await.is_err()
        {
            return Ending::Cut;
        }
    }
    pending().await
}
