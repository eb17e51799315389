//! Reads a turn's stream, and runs the actions that it asks for while it goes on reading.

use std::{
    cell::{Cell, RefCell},
    pin::pin,
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use bridge::chat::turn::{Effect, Ending, Request, Turn};
use client::{Api, ApiError, Chunks};
use futures::{
    StreamExt,
    channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded},
    future::{AbortHandle, AbortRegistration, Abortable, Either, select},
    lock::Mutex,
};
use leptos::{prelude::*, task::spawn_local};
use protocol::{
    ActionResult, CallId, CancelRequest, ChatRequest, Decoder, Event, Extra, SessionId,
};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Chat, steering::Steering};
use crate::words;

/// How long the next turn waits for a station to store this one, or to confirm that it has ended.
const SETTLING: Duration = Duration::from_secs(2);
/// How long a finished stream is kept open for its title.
const TITLE_WAIT: Duration = Duration::from_secs(60);
/// How much of a burst is decoded in one task.
const SLICE: usize = 16 << 10;
const RELEASED: &str =
    "The turn was stopped before this action finished. Do nothing further until the user asks.";

type Queued = (Request, AbortRegistration);

/// The error is a station that did not take the request.
pub(super) async fn run(
    chat: Chat,
    session: SessionId,
    request: &ChatRequest,
    turn: &ArcRwSignal<Turn>,
) -> Result<Ending, ApiError> {
    let link = chat.link;
    let owed = Owed {
        api: link.api(),
        session,
        settling: link.settling(),
        cancel: Cell::new(link.announces(Extra::Cancel)),
        calls: RefCell::default(),
    };
    let chunks = owed
        .api
        .stream("/api/chat", request)
        .await
        .inspect_err(|_| owed.cancel.set(false))?;
    chat.unsent.set(None);
    let (queue, queued) = unbounded();
    let reader = Reader {
        chat,
        turn: turn.clone(),
        chunks,
        decoder: Decoder::default(),
        frame_due: Rc::default(),
    };
    Ok(
        match select(
            pin!(reader.read(&owed, queue)),
            pin!(act(chat, &owed, queued)),
        )
        .await
        {
            Either::Left((ending, _)) | Either::Right((ending, _)) => ending,
        },
    )
}

struct Reader {
    chat: Chat,
    turn: ArcRwSignal<Turn>,
    chunks: Chunks,
    decoder: Decoder,
    frame_due: Rc<Cell<bool>>,
}

impl Reader {
    async fn read(mut self, owed: &Owed, queue: UnboundedSender<Queued>) -> Ending {
        loop {
            let (events, end) = self.next().await;
            for event in events {
                let effect = self.turn.write_untracked().apply(event);
                match effect {
                    Some(Effect::Run(request)) => {
                        let withdrawal = owed.add(request.id.clone());
                        drop(queue.unbounded_send((request, withdrawal)));
                    }
                    Some(Effect::Withdraw(id)) => owed.settle(&id),
                    Some(Effect::Retitle(title)) => self.retitle(title),
                    None => {}
                }
            }
            self.paint();
            let finished = self.turn.read_untracked().ending().cloned();
            if let Some(ending) = finished {
                owed.cancel.set(false);
                self.chat.tasks.spawn(self.linger());
                return ending;
            }
            if let Some(ending) = end {
                return ending;
            }
        }
    }

    /// The next events, and how the stream ended if it has.
    async fn next(&mut self) -> (Vec<Event>, Option<Ending>) {
        let mut events = Vec::new();
        let end = match self.chunks.next().await {
            Some(Ok(chunk)) => self.decode(&chunk, &mut events).await.err(),
            Some(Err(_)) | None => {
                events.extend(self.decoder.finish());
                Some(Ending::Cut)
            }
        };
        (events, end)
    }

    async fn decode(&mut self, chunk: &[u8], events: &mut Vec<Event>) -> Result<(), Ending> {
        for slice in chunk.chunks(SLICE) {
            self.decoder
                .push(slice, events)
                .map_err(|_| Ending::Failed {
                    code: None,
                    message: words::line_too_long(protocol::MAX_LINE_BYTES >> 20),
                })?;
            // A hidden page has nobody to answer, and its timers are slowed to one a second.
            if chunk.len() > SLICE && !document().hidden() {
                chrome::timer::sleep(Duration::ZERO).await;
            }
        }
        Ok(())
    }

    /// However many events arrive, the view is told at most once a frame.
    fn paint(&self) {
        if !self.frame_due.replace(true) {
            let (turn, due) = (self.turn.clone(), self.frame_due.clone());
            let tell = move || {
                due.set(false);
                turn.notify();
            };
            match markdown::update_interval(self.turn.read_untracked().answer.text.len()) {
                Some(interval) => set_timeout(tell, interval),
                None => request_animation_frame(tell),
            }
        }
    }

    fn retitle(&self, title: String) {
        if let Some(session) = self.chat.link.session.write().as_mut() {
            session.title = Some(title);
        }
    }

    /// After `finish`, a Greenhouse server has yet to store the answer, and may still send a title.
    async fn linger(mut self) {
        let settling = self.chat.link.settling();
        let mut rest = pin!(async {
            loop {
                let (events, end) = self.next().await;
                for event in events {
                    if let Event::Title { title } = event {
                        self.retitle(title);
                    }
                }
                if end.is_some() {
                    break;
                }
            }
        });
        let held = settling.lock().await;
        let closed = chrome::timer::within(SETTLING, &mut rest).await;
        drop(held);
        if closed.is_none() {
            chrome::timer::within(TITLE_WAIT, rest).await;
        }
    }
}

/// Runs actions one at a time, in order. It ends only when a result cannot be delivered, or a stuck
/// model will not stop.
async fn act(chat: Chat, owed: &Owed, mut queued: UnboundedReceiver<Queued>) -> Ending {
    let mut steering = Steering::new(chat, chat.ran_before());
    while let Some((request, withdrawal)) = queued.next().await {
        if steering.is_ignored(&request) {
            return Ending::Unfinished;
        }
        let Ok(outcome) = Abortable::new(steering.act(&request), withdrawal).await else {
            continue;
        };
        let id = request.id;
        owed.settle(&id);
        if let Err(error) = answer(&owed.api, &owed.session, id, outcome).await {
            return Ending::Failed {
                code: None,
                message: chat.link.explain(&error),
            };
        }
    }
    Ending::Cut
}

async fn answer(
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
struct Owed {
    api: Api,
    session: SessionId,
    settling: Arc<Mutex<()>>,
    /// The station can cancel a turn, and this one has not finished.
    cancel: Cell<bool>,
    calls: RefCell<Vec<(CallId, AbortHandle)>>,
}

impl Owed {
    fn add(&self, id: CallId) -> AbortRegistration {
        let (handle, registration) = AbortHandle::new_pair();
        self.calls.borrow_mut().push((id, handle));
        registration
    }

    /// Nothing more is owed for this call. If its action is still queued or running, it is dropped.
    fn settle(&self, id: &CallId) {
        for (_, action) in self
            .calls
            .borrow_mut()
            .extract_if(.., |(owed, _)| owed == id)
        {
            action.abort();
        }
    }
}

impl Drop for Owed {
    fn drop(&mut self) {
        let (api, session, cancel) = (self.api.clone(), self.session.clone(), self.cancel.get());
        let (calls, settling) = (self.calls.take(), self.settling.clone());
        if !cancel && calls.is_empty() {
            return;
        }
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
                    drop(answer(&api, &session, call, Err(RELEASED.into())).await);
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
