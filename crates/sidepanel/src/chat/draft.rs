//! Keeps all text that the station does not have yet, in case the panel closes.

use std::time::Duration;

use conversation::outbox::paragraphs;
use leptos::{ev, prelude::*};
use protocol::SessionId;

use super::{draft_chips, state::Chat};
use crate::remembered::Remembered;

/// A write costs as much as the rest of a keystroke's script, so typing is written in batches.
const BATCH: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Typing {
    /// The next change is written at once.
    Paused,
    Written,
    Unwritten,
}

#[derive(Clone, Copy)]
struct Keeper {
    chat: Chat,
    remembered: StoredValue<Remembered>,
    kept_under: RwSignal<Option<SessionId>>,
    /// Another window may share the key, so what has not changed here is not written again.
    written: StoredValue<String>,
    typing: StoredValue<Typing>,
}

pub fn remember(chat: Chat, opened: Option<SessionId>) {
    let keeper = Keeper {
        chat,
        remembered: StoredValue::new(chat.link.remembered()),
        kept_under: RwSignal::new(opened),
        written: StoredValue::new(chat.draft.get_untracked()),
        typing: StoredValue::new(Typing::Paused),
    };
    draft_chips::remember(chat, keeper.kept_under);
    Effect::new(move || {
        chat.outbox.track();
        chat.preparing.track();
        keeper.follow_session();
        keeper.write();
    });
    Effect::watch(
        move || chat.draft.track(),
        move |_, _, _| keeper.typed(),
        false,
    );
    let leaving = [
        window_event_listener(ev::focusout, move |_| keeper.flush()),
        window_event_listener(ev::pagehide, move |_| keeper.write_last()),
    ];
    on_cleanup(move || {
        leaving.into_iter().for_each(|listener| listener.remove());
        keeper.flush();
    });
}

impl Keeper {
    /// The draft moves to a new chat's session, and back from a session that is gone.
    fn follow_session(self) {
        let session = self.chat.link.session.read();
        let id = session.as_ref().map(|session| session.id.clone());
        let unknown = !self.chat.outbox.read().is_opened();
        if unknown || id == *self.kept_under.read_untracked() {
            return;
        }
        let remembered = self.remembered.read_value();
        if id.is_none() {
            let waiting_there = remembered.draft(None);
            (self.chat.draft).update(|draft| *draft = paragraphs([&**draft, &waiting_there]));
        }
        let before = std::mem::replace(&mut *self.kept_under.write(), id);
        remembered.set_draft(before.as_ref(), "");
        self.written.write_value().clear();
    }

    fn typed(self) {
        if self.typing.get_value() != Typing::Paused {
            return self.typing.set_value(Typing::Unwritten);
        }
        self.write();
        self.typing.set_value(Typing::Written);
        self.chat.tasks.spawn(async move {
            chrome::timer::sleep(BATCH).await;
            self.flush();
            self.typing.set_value(Typing::Paused);
        });
    }

    fn flush(self) {
        if self.typing.try_get_value() == Some(Typing::Unwritten) {
            self.write();
            self.typing.set_value(Typing::Written);
        }
    }

    /// Another window may have written over this one's text.
    fn write_last(self) {
        self.flush();
        self.written.write_value().clear();
        self.write();
    }

    fn write(self) {
        let questions = untrack(|| self.chat.undelivered());
        let draft = self.chat.draft.read_untracked();
        let texts = questions.iter().map(|question| question.text.as_str());
        let text = paragraphs(texts.chain([draft.as_str()]));
        if text != *self.written.read_value() {
            let session = self.kept_under.read_untracked();
            self.remembered
                .read_value()
                .set_draft(session.as_ref(), &text);
            self.written.set_value(text);
        }
    }
}
