//! Readies the conversation's caller for a workflow that the user runs.

use std::sync::Arc;

use actions::TabId;
use serde_json::Value;
use session::{Caller, Event, Progress, Task, lending::Offer};
use workflow::Workflow;

use super::state::Chat;

/// A workflow of the panel's own actions must not wait for any station.
pub(super) async fn offer_for(chat: Chat, workflow: &Workflow) -> Arc<Offer> {
    match workflow.resolve(actions::is_builtin) {
        Ok(()) => Arc::default(),
        Err(_) => chat.lending.renew(chat.link).await,
    }
}

pub(super) fn begin(chat: Chat, tab: Option<TabId>, inputs: &Value, offer: Arc<Offer>) {
    let typed = inputs.as_object().into_iter().flatten();
    let typed: Vec<_> = typed.filter_map(|(_, value)| value.as_str()).collect();
    chat.caller().begin_part(Task {
        tab,
        own_words: typed.join("\n"),
        offer,
        files: chat.files_now(),
    });
}

pub(super) fn follow(caller: &Caller, show: impl Fn(Progress) + 'static) {
    caller.observe(move |event| {
        if let Event::Progress(progress) = event {
            show(progress);
        }
    });
}
