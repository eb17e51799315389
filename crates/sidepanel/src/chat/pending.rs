//! The calls that a station waits for.

use std::{
    cell::{Cell, RefCell},
    pin::pin,
    sync::Arc,
    time::Duration,
};

use client::{Api, ApiError};
use conversation::turn::Turn;
use futures::{
    future::{AbortHandle, AbortRegistration},
    lock::Mutex,
};
use guidance::MAY_HAVE_HAPPENED;
use leptos::{prelude::*, task::spawn_local};
use protocol::{ActionResult, CallId, CancelRequest, Extra, SessionId};
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::link::Link;

/// How long the next turn waits for a station to store this one, or to confirm that it has ended.
pub const SETTLING: Duration = Duration::from_secs(2);

async fn post_result(
    api: &Api,
    session: &SessionId,
    call: CallId,
    outcome: Result<Value, String>,
) -> Result<IgnoredAny, ApiError> {
    let (output, error) = match outcome {
        Ok(output) => (output, None),
        Err(error) => (Value::Null, Some(error)),
    };
    api.post(
        "/api/client-tools/result",
        &ActionResult {
            session_id: session.clone(),
            call,
            output,
            error,
        },
    )
    .await
}

/// What the station is waiting for. However the turn ends, dropping this releases it.
pub struct PendingCalls {
    pub api: Api,
    session: SessionId,
    settling: Arc<Mutex<()>>,
    /// The station can cancel a turn, and this one has not finished.
    pub cancel: Cell<bool>,
    turn: ArcRwSignal<Turn>,
    calls: RefCell<Vec<(CallId, AbortHandle)>>,
}

impl PendingCalls {
    pub fn new(link: Link, session: SessionId, turn: ArcRwSignal<Turn>) -> Self {
        Self {
            api: link.api(),
            session,
            settling: link.settling(),
            cancel: Cell::new(link.announces(Extra::Cancel)),
            turn,
            calls: RefCell::default(),
        }
    }

    pub async fn answer(&self, id: CallId, outcome: Result<Value, String>) -> Result<(), ApiError> {
        self.settle(&id);
        post_result(&self.api, &self.session, id, outcome)
            .await
            .map(drop)
    }

    pub fn add(&self, id: CallId) -> AbortRegistration {
        let (handle, registration) = AbortHandle::new_pair();
        self.calls.borrow_mut().push((id, handle));
        registration
    }

    /// The station waits for this call no more. If its action is still queued or running, it is dropped.
    pub fn settle(&self, id: &CallId) {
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
                    let request = CancelRequest {
                        session_id: session.clone(),
                    };
                    drop(
                        api.post::<_, IgnoredAny>("/api/chat/cancel", &request)
                            .await,
                    );
                }
                for (call, _) in calls {
                    let cause = match turn.read_untracked().is_acting(&call) {
                        true => format!(
                            "The turn was stopped while this action ran. {MAY_HAVE_HAPPENED}"
                        ),
                        false => "The turn was stopped before this action ran.".to_owned(),
                    };
                    let error = format!("{cause} Do nothing further until the user asks.");
                    drop(post_result(&api, &session, call, Err(error)).await);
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
