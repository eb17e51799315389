//! Reads a turn's stream, and runs the actions that it asks for while it goes on reading.

use std::{cell::Cell, pin::pin, rc::Rc, time::Duration};

use client::{ApiError, Chunks};
use conversation::{
    reading::note_step,
    turn::{Effect, Ending, Turn},
};
use futures::{
    channel::mpsc::{UnboundedSender, unbounded},
    future::{Either, select},
};
use leptos::prelude::*;
use protocol::{ChatRequest, Decoder, Event, Extra, SessionId};

use super::{
    calls::{self, Queued},
    pending::{PendingCalls, SETTLING},
    state::Chat,
};
use crate::words;

/// How long a finished stream is kept open for its title.
const TITLE_WAIT: Duration = Duration::from_secs(60);
/// How much of a burst is decoded in one task.
const SLICE: usize = 16 << 10;

/// The error is a station that did not take the request.
pub(super) async fn run(
    chat: Chat,
    session: SessionId,
    request: &ChatRequest,
    turn: &ArcRwSignal<Turn>,
) -> Result<Ending, ApiError> {
    let pending = Rc::new(PendingCalls::new(chat.link, session, request, turn.clone()));
    chat.pending.set_value(Rc::downgrade(&pending));
    let outcome = exchange(chat, request, turn, &pending).await;
    if pending.is_handed_over.get() {
        // The closing page has cut its stream. That is not the turn's end, so nothing is to be put back.
        std::future::pending::<()>().await;
    }
    outcome
}

async fn exchange(
    chat: Chat,
    request: &ChatRequest,
    turn: &ArcRwSignal<Turn>,
    pending: &PendingCalls,
) -> Result<Ending, ApiError> {
    let chunks = (chat.link)
        .unless_frozen(pending.api.stream("/api/chat", request))
        .await
        .inspect_err(|_| pending.cancel.set(false))?
        .expecting_pings(chat.link.announces(Extra::KeepAlive));
    chat.set_unsent(None);
    let (queue, queued) = unbounded();
    let reader = Reader::new(chat, turn, chunks);
    Ok(
        match select(
            pin!(reader.read(pending, queue)),
            pin!(calls::run(chat, turn, pending, queued)),
        )
        .await
        {
            Either::Left((ending, _)) | Either::Right((ending, _)) => ending,
        },
    )
}

/// Shows a turn whose calls the worker runs.
pub(super) async fn watch(chat: Chat, chunks: Chunks, turn: &ArcRwSignal<Turn>) -> Ending {
    let mut reader = Reader::new(chat, turn, chunks);
    loop {
        let (events, end) = reader.next().await;
        events
            .into_iter()
            .for_each(|event| drop(turn.write_untracked().apply(event)));
        reader.paint();
        if let Some(ending) = turn.read_untracked().ending().cloned().or(end) {
            return ending;
        }
    }
}

struct Reader {
    chat: Chat,
    turn: ArcRwSignal<Turn>,
    chunks: Chunks,
    decoder: Decoder,
    frame_due: Rc<Cell<bool>>,
}

impl Reader {
    fn new(chat: Chat, turn: &ArcRwSignal<Turn>, chunks: Chunks) -> Self {
        Self {
            chat,
            turn: turn.clone(),
            chunks,
            decoder: Decoder::default(),
            frame_due: Rc::default(),
        }
    }

    async fn read(mut self, pending: &PendingCalls, queue: UnboundedSender<Queued>) -> Ending {
        loop {
            let (events, end) = self.next().await;
            for event in events {
                pending
                    .seen
                    .update(|seen| seen + usize::from(event != Event::Ping));
                let effect = self.turn.write_untracked().apply(event);
                match effect {
                    Some(Effect::Run(request)) => {
                        let withdrawal = pending.add(&request);
                        drop(queue.unbounded_send((request, withdrawal)));
                    }
                    Some(Effect::Withdraw(id)) => pending.settle(&id),
                    Some(Effect::Retitle(title)) => self.retitle(title),
                    Some(Effect::Note(at)) => {
                        let turn = self.turn.read_untracked();
                        self.chat
                            .caller()
                            .note(|known| note_step(&turn.answer.steps[at], known));
                    }
                    None => {}
                }
            }
            self.paint();
            let finished = self.turn.read_untracked().ending().cloned();
            if let Some(ending) = finished {
                pending.cancel.set(false);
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
            Some(Err(ApiError::TimedOut)) => Some(Ending::Silent),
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
