//! A turn that goes on in the worker after its panel has closed.

use extension_state::registry::StationId;
use guidance::MAY_HAVE_HAPPENED;
use protocol::{ChatMessage, MessageId, SessionId};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use session::{CallerId, Packed};

use crate::turn::{Ending, Request};

/// The key in `chrome.storage.session` under which the worker lists them, oldest first.
pub const KEY: &str = "tasks";
/// Of those that have ended.
pub const KEPT: usize = 10;

/// What a closing panel sends to the worker for each turn.
#[derive(Serialize, Deserialize)]
pub struct HandOver {
    pub station: StationId,
    pub session: SessionId,
    pub title: String,
    pub caller: Packed,
    /// How many of the turn's events the panel had read, pings aside.
    pub seen: usize,
    pub open: Vec<OpenCall>,
    pub replacement: Option<Replacement>,
}

/// A question that is asked in a stored one's place. The station gives the old one until it has
/// stored some of the new answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replacement {
    pub of: MessageId,
    pub question: ChatMessage,
}

/// A call whose result the station is not known to have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OpenCall {
    pub request: Request,
    pub outcome: Option<Result<Value, String>>,
}

impl OpenCall {
    /// From now on it must not be run again, whoever takes it over.
    pub fn has_acted(&mut self) {
        let cause = format!("The side panel was closed while this ran. {MAY_HAVE_HAPPENED}");
        self.outcome = Some(Err(cause));
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AwayTask {
    pub station: StationId,
    pub session: SessionId,
    pub title: String,
    /// In the worker's session.
    pub caller: CallerId,
    pub state: TaskState,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replacement: Option<Replacement>,
}

/// In the order in which the user should hear of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    Waiting,
    Running,
    Unfinished,
    Done,
}

impl TaskState {
    pub fn after(ending: &Ending) -> Self {
        match ending {
            Ending::Finished | Ending::TooLong => Self::Done,
            _ => Self::Unfinished,
        }
    }

    pub fn has_ended(self) -> bool {
        self > Self::Running
    }
}

/// Lists `task` in place of any other of its conversation.
pub fn list(tasks: &mut Vec<AwayTask>, task: AwayTask) {
    tasks.retain(|it| (&it.station, &it.session) != (&task.station, &task.session));
    tasks.push(task);
    let ended = tasks.iter().filter(|it| it.state.has_ended()).count();
    let oldest = tasks.extract_if(.., |it| it.state.has_ended());
    oldest.take(ended.saturating_sub(KEPT)).for_each(drop);
}
