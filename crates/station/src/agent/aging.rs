//! Retires a turn's old results, so that a long task's requests stay small. What the model wrote
//! about them stays.

use std::collections::VecDeque;

use crate::model::{Call, Message};

/// What a message or a call costs in a request, beside its text.
const FRAME_BYTES: usize = 80;

#[derive(Default)]
pub struct Aging {
    /// For each result that is still whole, oldest first: its place among the steps, and its short form.
    whole: VecDeque<(usize, String)>,
}

impl Aging {
    pub fn note(&mut self, at: usize, short: String) {
        self.whole.push_back((at, short));
    }

    /// Keeps `steps` near `budget` bytes. Changing a result costs the server's prompt cache all
    /// that follows it, so many go at once, and seldom. The latest step's never go.
    pub fn retire(&mut self, steps: &mut [Message], budget: usize) {
        let mut live: usize = self.whole.iter().map(|(at, _)| bytes(&steps[*at])).sum();
        let settled = steps.iter().map(bytes).sum::<usize>() - live;
        let room = budget.saturating_sub(settled).max(budget / 4);
        if live <= room {
            return;
        }
        let latest = steps
            .iter()
            .rposition(|step| matches!(step, Message::Assistant { .. }));
        while live > room / 2
            && let Some((at, short)) = self.whole.pop_front_if(|(at, _)| Some(*at) < latest)
        {
            live -= bytes(&steps[at]);
            if let Message::Tool { result, .. } = &mut steps[at]
                && short.len() < result.len()
            {
                *result = short;
            }
        }
    }
}

/// About what a message adds to a request.
pub fn bytes(message: &Message) -> usize {
    FRAME_BYTES
        + match message {
            Message::Assistant { text, calls, .. } => {
                escaped(text) + calls.iter().map(call_bytes).sum::<usize>()
            }
            Message::System(text)
            | Message::User { text, .. }
            | Message::Tool { result: text, .. } => escaped(text),
        }
}

pub fn call_bytes(call: &Call) -> usize {
    FRAME_BYTES + call.name.len() + escaped(&call.arguments)
}

fn escaped(text: &str) -> usize {
    text.len() + text.bytes().filter(|byte| b"\"\\\n".contains(byte)).count()
}
