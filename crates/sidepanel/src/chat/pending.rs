//! The calls that a station waits for.

use std::{
    cell::{Cell, RefCell},
    pin::pin,
    sync::Arc,
    time::Duration,
};

use client::{Api, ApiError};
use conversation::{
    away::{OpenCall, Replacement},
    turn::{Request, Turn},
};
use futures::{
    future::{AbortHandle, AbortRegistration},
    lock::Mutex,
};
use guidance::MAY_HAVE_HAPPENED;
use leptos::{prelude::*, task::spawn_local};
use protocol::{CallId, ChatRequest, Extra, SessionId};
use serde_json::Value;

use crate::link::Link;

/// How long the next turn waits for a station to store this one, or to confirm that it has ended.
pub const SETTLING: Duration = Duration::from_secs(2);

/// What the station is waiting for. However the turn ends, dropping this releases it.
pub struct PendingCalls {
    pub api: Api,
    session: SessionId,
    settling: Arc<Mutex<()>>,
    /// The station can cancel a turn, and this one has not finished.
    pub cancel: Cell<bool>,
    turn: ArcRwSignal<Turn>,
    calls: RefCell<Vec<(CallId, AbortHandle)>>,
    /// The turn can be handed over to the worker.
    is_lasting: bool,
    pub is_handed_over: Cell<bool>,
    pub replacement: Option<Replacement>,
    /// How many of its events have been read, pings aside.
    pub seen: Cell<usize>,
    open: RefCell<Vec<OpenCall>>,
}

impl PendingCalls {
    pub fn new(
        link: Link,
        session: SessionId,
        request: &ChatRequest,
        turn: ArcRwSignal<Turn>,
    ) -> Self {
        let replacement = request
            .replaces
            .clone()
            .zip(request.messages.last().cloned());
        Self {
            api: link.api(),
            session,
            settling: link.settling(),
            cancel: Cell::new(link.announces(Extra::Cancel)),
            turn,
            calls: RefCell::default(),
            is_lasting: request.lasting,
            is_handed_over: Cell::default(),
            replacement: replacement.map(|(of, question)| Replacement { of, question }),
            seen: Cell::default(),
            open: RefCell::default(),
        }
    }

    pub async fn answer(&self, id: CallId, outcome: Result<Value, String>) -> Result<(), ApiError> {
        self.calls
            .borrow_mut()
            .retain(|(pending, _)| *pending != id);
        self.change_open(&id, |call| call.outcome = Some(outcome.clone()));
        self.api.post_result(&self.session, id, outcome).await
    }

    pub fn add(&self, request: &Request) -> AbortRegistration {
        let (handle, registration) = AbortHandle::new_pair();
        self.calls.borrow_mut().push((request.id.clone(), handle));
        let (request, outcome) = (request.clone(), None);
        self.open.borrow_mut().push(OpenCall { request, outcome });
        registration
    }

    pub fn change_open(&self, id: &CallId, change: impl FnOnce(&mut OpenCall)) {
        (self
            .open
            .borrow_mut()
            .iter_mut()
            .find(|it| it.request.id == *id))
        .map(change);
    }

    /// Lets go of the turn, so that dropping this no longer ends it.
    pub fn for_hand_over(&self) -> Option<(usize, Vec<OpenCall>)> {
        let is_running = self.is_lasting && self.cancel.replace(false);
        is_running.then(|| {
            self.is_handed_over.set(true);
            self.calls.take().into_iter().for_each(|it| it.1.abort());
            (self.seen.get(), self.open.take())
        })
    }

    /// The station waits for this call no more. If its action is still queued or running, it is dropped.
    pub fn settle(&self, id: &CallId) {
        self.open.borrow_mut().retain(|it| it.request.id != *id);
        for (_, action) in self
            .calls
            .borrow_mut()
            .extract_if(.., |(pending, _)| pending == id)
        {
            action.abort();
        }
    }
}

impl Drop for PendingCalls {
    fn drop(&mut self) {
        let (api, session, cancel) = (self.api.clone(), self.session.clone(), self.cancel.get());
        let (calls, settling) = (self.calls.take(), self.settling.clone());
        if !cancel && calls.is_empty() {
            return;
        }
        let turn = self.turn.clone();
        // Failures are left alone: a station that hears nothing times the calls out by itself.
        spawn_local(async move {
            let mut release = pin!(async {
                // Cancelling comes first, or a released call would start the model's next step.
                if cancel {
                    drop(api.cancel_turn(&session).await);
                }
                for (call, _) in calls {
                    let cause = match turn.read_untracked().is_acting(&call) {
                        true => format!(
                            "The turn was stopped while this action ran. {MAY_HAVE_HAPPENED}"
                        ),
                        false => "The turn was stopped before this action ran.".to_owned(),
                    };
                    let error = format!("{cause} Do nothing further until the user asks.");
                    drop(api.post_result(&session, call, Err(error)).await);
                }
            });
            let held = settling.lock().await;
            let released = chrome::timer::within(SETTLING, &mut release).await;
            drop(held);
            if released.is_none() {
                release.await;
            }
        });
    }
}
