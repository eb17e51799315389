//! While the panel is at work it keeps the worker awake with a port. The worker counts its cards on the
//! toolbar icon, and takes over its lasting turns when it closes. `link-host.ts` is the other end.

use conversation::outbox::Phase;
use leptos::{ev, prelude::*};
use serde::de::IgnoredAny;
use ui::link::Feed;
use web_sys::BroadcastChannel;

use crate::{chats::Chats, tools};

const NAME: &str = "lifeline";

pub fn keep(chats: Chats) {
    let waiting = Memo::new(|_| tools::approvals().len());
    let is_at_work = move || {
        waiting.get() > 0
            || chats
                .all()
                .iter()
                .any(|it| it.phase.get() == Phase::Running)
    };
    let line = Feed::<IgnoredAny>::connect(NAME, is_at_work);
    Effect::new(move || {
        line.opened.track();
        line.send(&waiting.get());
    });
    // By the time that a side panel hears of its closing, Chrome takes no more on its ports.
    let channel = BroadcastChannel::new(NAME).ok();
    let leaving = window_event_listener(ev::pagehide, move |_| {
        let turns = untrack(|| chats.all())
            .into_iter()
            .filter_map(|chat| chat.hand_over());
        for turn in turns.filter_map(|turn| serde_json::to_string(&turn).ok()) {
            channel.as_ref().map(|it| it.post_message(&turn.into()));
        }
    });
    on_cleanup(move || leaving.remove());
}
