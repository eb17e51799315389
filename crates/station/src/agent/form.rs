//! How a turn's tools and results are put to its model.

use guidance::{Attempt, result};
use serde_json::Value;

use super::transcript::Transcript;
use super::{promise, prompt, small};
use crate::model::{Call, Message, ToolSpec};
use crate::tools::Toolbox;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Tools and results as they come, for a caller that is not the extension.
    Plain,
    /// With instructions for the browser's actions.
    Guided,
    /// A few actions in JSON, a worked example, and results in sentences.
    Small,
}

impl Form {
    /// What comes before the conversation. It is the same at every step.
    pub fn opening(self, has_tools: bool, in_panel: bool) -> Vec<Message> {
        match self {
            Self::Small => small::opening(),
            _ if !has_tools => vec![Message::System(prompt::ROLE.into())],
            Self::Plain => vec![prompt::system(&prompt::today(), in_panel)],
            Self::Guided => vec![prompt::system(guidance::BROWSING, in_panel)],
        }
    }

    /// The tools that a request describes.
    pub fn offer(self, tools: &Toolbox) -> impl Iterator<Item = &ToolSpec> {
        tools.specs().filter(move |_| self != Self::Small)
    }

    /// The conversation in other words, where this form has its own.
    pub fn retold(self, transcript: &Transcript) -> Option<Vec<Message>> {
        (self == Self::Small).then(|| small::dialogue(transcript))
    }

    /// The schema that the next reply is held to, where this form has one.
    pub fn shape(self, transcript: &Transcript, may_call: bool) -> Option<Value> {
        (self == Self::Small).then(|| small::shape(transcript, may_call))
    }

    pub fn mend(self, calls: &mut Vec<Call>, transcript: &Transcript) {
        if self == Self::Small {
            let seen = Vec::from_iter(transcript.texts());
            small::mend(calls, transcript.question(), &seen);
        }
    }

    /// Why a reply's calls should be thought over before any of them runs.
    pub fn doubt(
        self,
        calls: &[Call],
        thought: &str,
        transcript: &Transcript,
    ) -> Option<small::Doubt> {
        if self != Self::Small {
            return None;
        }
        let made = transcript.steps.iter().flat_map(|step| match step {
            Message::Assistant { calls, .. } => &calls[..],
            _ => &[],
        });
        let choice = small::Choice {
            request: transcript.question(),
            thought,
            seen: &Vec::from_iter(transcript.texts()),
            planned: &Vec::from_iter(calls.iter().filter_map(small::target)),
            used: &Vec::from_iter(made.filter_map(small::target)),
        };
        choice.planned.iter().find_map(|index| choice.doubt(*index))
    }

    pub fn context(self, hint: String) -> String {
        match self {
            Self::Small => small::context(&hint),
            _ => hint,
        }
    }

    /// `seen` is what the model has read, if no call follows this one in its step.
    pub fn result(self, attempt: Attempt, seen: &[&str]) -> String {
        match self {
            Self::Plain => result::whole(attempt.output),
            Self::Guided => result::fresh(attempt.tool, attempt.output),
            Self::Small => small::told(attempt, seen),
        }
    }

    /// Whether a reply without calls has left undone what it speaks of.
    pub fn is_all_talk(self, reply: &str) -> bool {
        promise::is_unkept(reply) || (self != Self::Plain && promise::hands_over(reply))
    }

    /// What this turn's steps may take of a request.
    pub fn steps_bytes(self) -> usize {
        if self == Self::Small { 24_000 } else { 76_000 }
    }

    /// What the steps of earlier turns may take.
    pub fn replay_bytes(self) -> usize {
        if self == Self::Small { 4_000 } else { 24_000 }
    }
}
