//! Keeps the screen true to a conversation that another window changes.

use conversation::outbox::Phase;
use leptos::prelude::*;
use protocol::SessionId;
use wasm_bindgen::prelude::*;
use web_sys::BroadcastChannel;

use super::{entry::Body, state::Chat};
use crate::stored;

/// Over it, the windows that show one conversation tell each other that a turn has ended.
struct Line {
    channel: BroadcastChannel,
    _listener: Closure<dyn Fn()>,
}

impl Line {
    fn open(chat: Chat, session: &SessionId) -> Option<Self> {
        let name = format!("turns {} {session}", chat.link.station().as_str());
        let channel = BroadcastChannel::new(&name).ok()?;
        let listener = Closure::<dyn Fn()>::new(move || chat.may_be_behind.set(true));
        channel.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        Some(Self {
            channel,
            _listener: listener,
        })
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.channel.set_onmessage(None);
        self.channel.close();
    }
}

pub fn keep_up(chat: Chat) {
    let session = Memo::new(move |_| Some(chat.link.session.read().as_ref()?.id.clone()));
    let line = StoredValue::new_local(None);
    Effect::new(move || line.set_value(session.get().and_then(|id| Line::open(chat, &id))));
    let tell = move || {
        chat.tasks.spawn(async move {
            drop(chat.link.settling().lock().await);
            (line.read_value().as_ref()).map(|it| it.channel.post_message(&JsValue::NULL));
        });
    };
    Effect::watch(
        move || chat.turn_ended.track(),
        move |_, _, _| tell(),
        false,
    );

    // An open editor belongs to an entry, which would be replaced.
    let is_free = Memo::new(move |_| {
        chat.phase.get() == Phase::Idle
            && chat.editing.read().is_none()
            && chat.link.reachable.get() != Some(false)
    });
    Effect::new(move || {
        if let (true, true, Some(id)) = (chat.may_be_behind.get(), is_free.get(), session.get()) {
            chat.may_be_behind.set(false);
            chat.tasks.spawn(catch_up(chat, id, is_free));
        }
    });
}

async fn catch_up(chat: Chat, id: SessionId, is_free: Memo<bool>) {
    let last_key = || chat.entries.read_untracked().last().map(|it| it.key);
    let before = last_key();
    drop(chat.link.settling().lock().await);
    let Ok(whole) = stored::whole(chat.link, &id).await else {
        // Quietly, so that the next try waits for a change, such as the station coming back.
        *chat.may_be_behind.write_untracked() = true;
        return;
    };
    if !is_free.get_untracked() || last_key() != before {
        return chat.may_be_behind.set(true);
    }
    let bodies = Body::all_of(whole.detail.messages);
    let entries = chat.entries.get_untracked();
    let shown = entries.iter().filter_map(|it| text(&it.body));
    // What is on screen has more than the station keeps, so it stays if it is still true.
    if whole.caveat.is_none() && !shown.eq(bodies.iter().filter_map(text)) {
        chat.show_stored(bodies);
    }
}

fn text(body: &Body) -> Option<String> {
    match body {
        Body::Question(question) => Some(question.text.trim().to_owned()),
        Body::Answer(turn) => Some(turn.read_untracked().answer.text.trim().to_owned()),
        Body::Workflow(_) => None,
    }
}
