//! Keeps a conversation's chips while the user is elsewhere.

use leptos::{ev, prelude::*};
use protocol::SessionId;

use super::state::Chat;
use crate::{
    attach::shelf::{Chips, Shelf},
    note::Note,
    words,
};

/// What this window last put on a shelf. Another may share it, so only a change is written.
#[derive(Default)]
struct Shelved {
    chips: Chips,
    is_draft: bool,
}

/// `kept_under` is the conversation whose draft the text is.
pub fn remember(chat: Chat, kept_under: RwSignal<Option<SessionId>>) {
    let shelf = move |session| Shelf::of(chat.link.remembered(), session);
    let is_fetching = RwSignal::new(false);
    let shelved = StoredValue::new_local(Shelved::default());
    let bring_back = move |shelf: Shelf| {
        if shelf.is_empty() {
            return;
        }
        is_fetching.set(true);
        *chat.attachments.reading.write() += 1;
        chat.tasks.spawn(async move {
            let (names, chips) = (shelf.names(), shelf.fetch().await);
            if let Some(chips) = chips {
                let is_draft = !names.is_empty();
                chat.attachments.restore(&chips, is_draft);
                shelf.hold(&chips);
                shelved.set_value(Shelved { chips, is_draft });
            } else {
                shelf.clear();
                (chat.note).set(Some(Note::Error(words::attachments_lost(&names))));
            }
            *chat.attachments.reading.write() -= 1;
            is_fetching.set(false);
        });
    };
    bring_back(shelf(kept_under.get_untracked()));

    let has_text = Memo::new(move |_| !chat.draft.read().is_empty());
    let place = StoredValue::new(kept_under.get_untracked());
    Effect::new(move || {
        let session = kept_under.get();
        if !is_fetching.get() && session != place.get_value() {
            if !std::mem::take(&mut *shelved.write_value()).chips.is_empty() {
                shelf(place.get_value()).clear();
            }
            place.set_value(session.clone());
            if session.is_none() {
                bring_back(shelf(None));
            }
        }
        if is_fetching.get() {
            return;
        }
        let (chips, has_unsent) = chips_now(chat);
        let is_draft = !chips.is_empty() && (has_unsent || has_text.get());
        let (shelf, mut shelved) = (shelf(session), shelved.write_value());
        let has_changed = chips != shelved.chips;
        if has_changed {
            shelf.hold(&chips);
        }
        if has_changed || is_draft != shelved.is_draft {
            shelf.keep(is_draft.then_some(&chips));
        }
        *shelved = Shelved { chips, is_draft };
    });

    // Another window may have written over these. A page that is closing can still store their names.
    let write_again = move || {
        let (shelf, shelved) = (shelf(place.get_value()), shelved.read_value());
        if shelved.is_draft && shelf.names() != shelved.chips.names() {
            shelf.keep(Some(&shelved.chips));
        }
    };
    let listeners = [
        window_event_listener(ev::focus, move |_| write_again()),
        window_event_listener(ev::pagehide, move |_| write_again()),
    ];
    on_cleanup(move || listeners.into_iter().for_each(|listener| listener.remove()));
}

/// With those of the questions that the station lacks, and whether any has yet to be sent.
fn chips_now(chat: Chat) -> (Chips, bool) {
    let (mut chips, mut has_unsent) = (Chips::default(), chat.attachments.has_unsent.get());
    for question in chat.undelivered() {
        chips.items.extend_from_slice(&question.context);
        chips.pictures.extend_from_slice(&question.pictures);
        has_unsent = true;
    }
    chips.items.extend(chat.attachments.items.get());
    chips.pictures.extend(chat.attachments.pictures.get());
    chips.unread = chat.attachments.unread.get();
    has_unsent |= !chips.unread.is_empty();
    (chips, has_unsent)
}
