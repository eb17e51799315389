//! Takes a turn's calls to the tool session, and their results back to the station.

use std::cell::RefCell;

use actions::Output;
use conversation::{
    away::OpenCall,
    steering::Steering,
    turn::{Ending, Request, Turn},
};
use futures::{
    StreamExt,
    channel::mpsc::UnboundedReceiver,
    future::{AbortRegistration, Abortable},
};
use leptos::prelude::*;
use protocol::{CallId, Extra};
use session::{Event, ToolResult};

use super::{
    entry::{Body, Starter, WorkflowRun},
    pending::PendingCalls,
    state::Chat,
};
use crate::tools;

pub type Queued = (Request, AbortRegistration);

/// Runs calls one at a time, in order. It ends only when a result cannot be delivered, or a stuck
/// model will not stop.
pub async fn run(
    chat: Chat,
    turn: &ArcRwSignal<Turn>,
    pending: &PendingCalls,
    mut queued: UnboundedReceiver<Queued>,
) -> Ending {
    let (session, caller) = (tools::session(), chat.caller());
    let mut steering = Steering::new(chat.link.announces(Extra::Guidance));
    while let Some((request, withdrawal)) = queued.next().await {
        if steering.is_ignored(&request) {
            return Ending::Unfinished;
        }
        let call = async {
            steering.admit(&request)?;
            caller.observe(observer(chat, turn.clone(), request.id.clone()));
            let mut result = session
                .call(&caller, &request.action, &request.params)
                .await;
            // Any other station would give them to its model as text.
            if let Ok(ToolResult {
                output: Output::Capability(ran),
                ..
            }) = &mut result
                && !chat.link.announces(Extra::Sight)
            {
                ran.images.clear();
            }
            steering.conclude(
                &request,
                caller.is_write(&request.action, &request.params),
                &result,
            )
        };
        if let Ok(outcome) = Abortable::new(call, withdrawal).await
            && let Err(error) = pending.answer(request.id, outcome).await
        {
            return Ending::Failed {
                code: None,
                message: chat.link.explain(&error),
            };
        }
    }
    Ending::Cut
}

fn observer(chat: Chat, turn: ArcRwSignal<Turn>, call: CallId) -> impl Fn(Event) {
    let shown = RefCell::new(None);
    move |event| match event {
        Event::Asking => {}
        Event::Acting(is_acting) => {
            turn.write_untracked().set_acting(&call, is_acting);
            if let Some(pending) = chat
                .pending
                .try_read_value()
                .and_then(|it| it.upgrade())
                .filter(|_| is_acting)
            {
                pending.change_open(&call, OpenCall::has_acted);
            }
        }
        Event::Workflow(workflow) => {
            let run = WorkflowRun::new(workflow, Starter::Agent);
            shown.replace(Some(run.progress.clone()));
            let entry = chat.entry(Body::Workflow(run));
            // Its card goes above the answer.
            chat.entries.update(|entries| {
                let answer = entries
                    .iter()
                    .rposition(|it| matches!(it.body, Body::Answer(_)));
                entries.insert(answer.unwrap_or(entries.len()), entry);
            });
        }
        Event::Progress(progress) => shown
            .borrow()
            .iter()
            .for_each(|it| it.set(progress.clone())),
    }
}
