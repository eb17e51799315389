//! Earlier answers as the model is shown them again: their steps in short form, then their text.

use guidance::result::{abridged, short};
use protocol::PipelineStep;

use crate::model::{Call, Message};
use crate::store::Work;

const UNFINISHED: &str = "The turn ended before the result came. The call may have run.";

/// `room` is the bytes left for steps, of which the latest are kept. `number` is the answer's
/// place in its conversation, which gives its calls the same ids in every later turn.
pub fn answer(number: usize, text: String, work: Work, room: &mut usize) -> Vec<Message> {
    let mut steps = Vec::new();
    let mut left = work.pipeline.len();
    for step in work.pipeline.chunk_by(|a, b| a.step == b.step).rev() {
        let replay = |(at, call)| short_form(format!("past_{number}_{}", left - at), call);
        let (calls, results): (Vec<_>, Vec<_>) = step.iter().enumerate().map(replay).unzip();
        let bytes = calls.iter().map(super::aging::call_bytes).sum::<usize>()
            + results.iter().map(super::aging::bytes).sum::<usize>();
        if bytes > *room {
            *room = 0;
            break;
        }
        *room -= bytes;
        left -= step.len();
        steps.push((calls, results));
    }
    let mut lead = (left > 0).then(|| format!("({left} earlier steps are not shown.)"));
    let mut messages = Vec::new();
    for (calls, results) in steps.into_iter().rev() {
        let lead = lead.take().unwrap_or_default();
        messages.push(Message::earlier_answer(lead, String::new(), calls));
        messages.extend(results);
    }
    if !text.is_empty() {
        messages.push(Message::earlier_answer(text, work.reasoning, Vec::new()));
    }
    messages
}

fn short_form(id: String, step: &PipelineStep) -> (Call, Message) {
    let call = Call::new(&id, &step.tool, abridged(&step.input).to_string());
    let result =
        (step.output.as_ref()).map_or(UNFINISHED.into(), |output| short(&step.tool, output));
    (
        call,
        Message::Tool {
            call_id: id,
            result,
        },
    )
}
