//! Tells the user how a run ended, by a notification or in a channel.

use chrome::{i18n, notifications, runtime};
use schedule::{Cause, Outcome, Schedule};
use serde_json::json;
use workflow::Workflow;

use super::{
    replay::{has_finished, replay},
    running::Stopped,
};

pub async fn notify(schedule: &Schedule, outcome: &Outcome) {
    if let Some(text) = text_of(outcome).filter(|_| schedule.notify) {
        _ = notifications::show(&runtime::url("icons/icon-128.png"), &schedule.name, &text).await;
    }
}

/// Choosing the channel approved this one step. It has a caller of its own, so that the approval is
/// never in the hands of a model.
pub async fn send(schedule: &Schedule, outcome: &Outcome, stopped: Stopped) -> Result<(), Cause> {
    let (Some(channel), Some(text)) = (&schedule.channel, text_of(outcome)) else {
        return Ok(());
    };
    let step = json!({ "capability": channel, "input": { "message": "{{inputs.message}}" } });
    let file = json!({ "name": "send", "inputs": { "message": {} }, "steps": [step] });
    let sending = Workflow::parse(&file).map_err(Cause::other)?;
    let inputs = json!({ "message": format!("{}\n{text}", schedule.name) });
    match has_finished(replay(schedule, &sending, &inputs, true, stopped).await?) {
        Err(Cause::Step { words, .. }) => Err(Cause::Other { words }),
        other => other.map(drop),
    }
}

fn text_of(outcome: &Outcome) -> Option<String> {
    Some(match outcome {
        Outcome::Running | Outcome::Stopped => return None,
        Outcome::Finished { result } if result.is_empty() => i18n::message("runFinished"),
        Outcome::Finished { result } => result.clone(),
        Outcome::Failed {
            cause: Cause::Step { words, .. } | Cause::Other { words },
        } => format!("{}\n{words}", i18n::message("runFailed")),
        Outcome::Failed { .. } | Outcome::CutShort => i18n::message("runFailed"),
        Outcome::Missed { .. } | Outcome::Skipped => i18n::message("runMissed"),
    })
}
