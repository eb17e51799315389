//! One turn as a state machine: stream events go in, effects come out.

use protocol::{CallId, Ended, ErrorCode, Event, Message, NoticeCode, Usage};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::answer::{Answer, Step, StepState};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Turn {
    pub answer: Answer,
    pub notices: Vec<Notice>,
    /// It goes on from another answer, so its steps are only the end of a task.
    pub is_resumed: bool,
    /// `None` while the answer streams.
    ending: Option<Ending>,
    /// The station may go on to `finish` after an error.
    error: Option<Ending>,
    /// Text after a tool call starts a new paragraph.
    break_before_text: bool,
    requested: Vec<CallId>,
    /// Those of them whose write has begun.
    acting: Vec<CallId>,
    /// How many of the model's replies have ended.
    replies: u32,
    step_changes: u32,
    was_stored: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// The model finished without a word or an action.
    Empty,
    /// The model ran out of steps, or was stuck.
    Unfinished,
    /// The model ran out of room.
    TooLong,
    /// The user stopped it.
    Stopped,
    /// The stream ended without `finish`; the text so far is kept.
    Cut,
    /// The station stopped sending even its pings.
    Silent,
    /// The station has the question, and nothing after it.
    Unanswered,
    Failed {
        code: Option<ErrorCode>,
        message: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    pub code: NoticeCode,
    pub text: String,
    /// The attachments that it is about.
    pub names: Vec<String>,
}

/// What the shell around a turn must do.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// Run this action and post its result.
    Run(Request),
    /// The station no longer waits for this call: take back its card, and do not run it.
    Withdraw(CallId),
    Retitle(String),
    /// The station ran the step at this place itself, so the gate has yet to learn of its result.
    Note(usize),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub id: CallId,
    /// The calls of one reply have the same.
    pub step: u32,
    pub action: String,
    pub params: Value,
}

impl From<Message> for Turn {
    fn from(message: Message) -> Self {
        let failed = |code| Ending::Failed {
            code,
            message: String::new(),
        };
        let ending = match message.ended {
            Some(Ended::Stopped) => Ending::Stopped,
            Some(Ended::TooLong) => Ending::TooLong,
            Some(Ended::StationStopped) => failed(Some(ErrorCode::StationStopped)),
            Some(Ended::Failed) => failed(None),
            _ if message.interrupted => Ending::Cut,
            _ => Ending::Finished,
        };
        Self::stored(message.into(), ending)
    }
}

impl Turn {
    /// What stands under a stored question that has no answer.
    pub fn unanswered() -> Self {
        Self::stored(Answer::default(), Ending::Unanswered)
    }

    fn stored(answer: Answer, ending: Ending) -> Self {
        Self {
            answer,
            ending: Some(ending),
            was_stored: true,
            ..Self::default()
        }
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// It was fetched from the station, so its actions ran where this panel did not see them.
    pub fn was_stored(&self) -> bool {
        self.was_stored
    }

    /// Grows with each change to the steps, so that a view need not compare their results.
    pub fn step_changes(&self) -> u32 {
        self.step_changes
    }

    pub fn is_acting(&self, call: &CallId) -> bool {
        self.acting.contains(call)
    }

    /// A call stays so from when its write begins until it is known to have failed.
    pub fn set_acting(&mut self, call: &CallId, is_acting: bool) {
        self.acting.retain(|other| other != call);
        self.acting.extend(is_acting.then(|| call.clone()));
    }

    /// For a turn whose calls run elsewhere: the one that is due may have begun, unless it only reads.
    pub fn doubt_running_write(&mut self) {
        let Some(due) = self.requested.first().cloned() else {
            return;
        };
        let step = self.answer.steps.iter().rfind(|step| step.id == due);
        let only_reads = step.and_then(Step::action).is_some_and(|it| !it.is_write());
        self.set_acting(&due, !only_reads);
    }

    pub fn apply(&mut self, event: Event) -> Option<Effect> {
        match event {
            Event::Title { title } => return Some(Effect::Retitle(title)),
            _ if self.ending.is_some() => {}
            Event::StepStart => self.break_before_text = !self.answer.text.is_empty(),
            Event::TextDelta { text } if !text.is_empty() => {
                if std::mem::take(&mut self.break_before_text) {
                    self.answer.text.push_str("\n\n");
                }
                self.answer.text.push_str(&text);
            }
            Event::ReasoningDelta { text } => self.answer.reasoning.push_str(&text),
            Event::ToolCallStart { id, tool_name } => _ = self.running_step(id, &tool_name),
            Event::ToolCall {
                id,
                tool_name,
                input,
            } => {
                self.running_step(id, &tool_name).input = input;
            }
            Event::LocalToolRequest {
                tool_call_id: id,
                tool_id: action,
                params,
            } => {
                // A repeated request must not click twice.
                if self.requested.contains(&id) {
                    return None;
                }
                self.requested.push(id.clone());
                self.running_step(id.clone(), &action).input = params.clone();
                let step = self.replies;
                return Some(Effect::Run(Request {
                    id,
                    step,
                    action,
                    params,
                }));
            }
            Event::ToolResult {
                id,
                tool_name,
                output,
            } => {
                let was_acting = self.is_acting(&id);
                self.set_acting(&id, false);
                let place = self.running_place(id.clone(), &tool_name);
                self.answer.steps[place].state = match StepState::of_output(output) {
                    // The station has given up waiting, which undoes nothing.
                    StepState::Failed(error) if was_acting => StepState::Uncertain(Some(error)),
                    state => state,
                };
                return Some(
                    match self.requested.iter().position(|requested| *requested == id) {
                        Some(at) => Effect::Withdraw(self.requested.remove(at)),
                        None => Effect::Note(place),
                    },
                );
            }
            Event::StepFinish { usage, .. } => {
                self.replies += 1;
                self.answer.tokens = self.answer.tokens.saturating_add(tokens(usage));
                self.abandon_steps();
            }
            Event::Error { error, code } => {
                self.error.get_or_insert(Ending::Failed {
                    code,
                    message: error,
                });
            }
            Event::Notice { code, text, names }
                if self.notices.iter().all(|seen| seen.code != code) =>
            {
                self.notices.push(Notice { code, text, names });
            }
            Event::Finish {
                finish_reason,
                total_usage,
            } => {
                self.answer.tokens = self.answer.tokens.max(tokens(total_usage));
                let silent = self.answer.text.trim().is_empty() && self.answer.steps.is_empty();
                self.end(match finish_reason.as_str() {
                    "tool-calls" => Ending::Unfinished,
                    "length" => Ending::TooLong,
                    "stop" | "" if silent => Ending::Empty,
                    "error" => Ending::Cut,
                    "cancelled" => Ending::Stopped,
                    _ => Ending::Finished,
                });
            }
            _ => {}
        }
        None
    }

    /// Ends a turn that is still streaming. An error that the station reported wins over `ending`.
    pub fn end(&mut self, ending: Ending) {
        if self.ending.is_none() {
            self.ending = Some(self.error.take().unwrap_or(ending));
            self.requested.clear();
            self.abandon_steps();
        }
    }

    fn running_step(&mut self, id: CallId, tool: &str) -> &mut Step {
        let at = self.running_place(id, tool);
        &mut self.answer.steps[at]
    }

    /// Some model servers use an id again in a later step, so only a running step matches.
    fn running_place(&mut self, id: CallId, tool: &str) -> usize {
        self.step_changes += 1;
        let steps = &mut self.answer.steps;
        let found = steps
            .iter()
            .rposition(|step| step.id == id && step.state == StepState::Running);
        let at = found.unwrap_or_else(|| {
            steps.push(Step {
                id,
                tool: String::new(),
                input: Value::Null,
                state: StepState::Running,
            });
            steps.len() - 1
        });
        if !tool.is_empty() {
            tool.clone_into(&mut steps[at].tool);
        }
        at
    }

    fn abandon_steps(&mut self) {
        for step in &mut self.answer.steps {
            if step.state == StepState::Running && !self.requested.contains(&step.id) {
                step.state = if self.acting.contains(&step.id) {
                    StepState::Uncertain(None)
                } else {
                    StepState::Abandoned
                };
                self.step_changes += 1;
            }
        }
    }
}

fn tokens(usage: Usage) -> u64 {
    usage.input_tokens.saturating_add(usage.output_tokens)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn play(events: &Value) -> (Turn, Vec<Effect>) {
        let mut turn = Turn::default();
        let events: Vec<Event> = serde_json::from_value(events.clone()).unwrap();
        let effects = events
            .into_iter()
            .filter_map(|event| turn.apply(event))
            .collect();
        turn.end(Ending::Cut);
        (turn, effects)
    }

    fn recording(name: &str) -> Vec<Value> {
        let folder = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../protocol/fixtures/recordings"
        );
        let file = std::fs::read(format!("{folder}/{name}.json")).unwrap();
        let exchanges = serde_json::from_slice::<Value>(&file).unwrap()["exchanges"].take();
        exchanges
            .as_array()
            .unwrap()
            .iter()
            .map(|exchange| exchange["response"].clone())
            .collect()
    }

    fn recorded(name: &str) -> (Turn, Vec<Effect>) {
        play(
            &recording(name)
                .iter()
                .find(|reply| reply["events"].is_array())
                .unwrap()["events"],
        )
    }

    #[test]
    fn each_recorded_turn_ends_as_it_should() {
        let ending = |name| recorded(name).0.ending.unwrap();
        assert_eq!(ending("chat-text"), Ending::Finished);
        assert_eq!(ending("chat-max-steps"), Ending::Unfinished);
        assert_eq!(ending("chat-empty"), Ending::Empty);
        assert_eq!(ending("chat-length"), Ending::TooLong);
        assert_eq!(ending("chat-error-cut"), Ending::Cut);
        for name in ["chat-error-401", "chat-error-500", "chat-error-chunk"] {
            assert!(matches!(ending(name), Ending::Failed { .. }), "{name}");
        }
    }

    #[test]
    fn the_text_before_a_failure_or_a_cut_is_kept() {
        for name in ["chat-error-chunk", "chat-error-cut"] {
            assert_ne!(recorded(name).0.answer.text, "", "{name}");
        }
    }

    #[test]
    fn a_request_that_comes_before_its_call_makes_one_step_like_the_stored_one() {
        let (turn, effects) = recorded("client-tool-ok");
        assert_eq!(turn.answer.text, "Let me look. \n\nFinished.");
        assert!(matches!(&effects[0], Effect::Run(request) if request.params == json!({"n": 1})));

        let stored = recording("client-tool-ok")[2]["body"]["messages"][1].clone();
        let stored = Turn::from(serde_json::from_value::<Message>(stored).unwrap());
        let facts = |turn: &Turn| -> Vec<_> {
            let steps = turn.answer.steps.iter().cloned();
            steps
                .map(|step| (step.tool, step.input, step.state))
                .collect()
        };
        assert_eq!(facts(&turn), facts(&stored));
    }

    #[test]
    fn calls_that_get_no_result_are_closed_with_their_step() {
        let steps = recorded("chat-tool-invalid").0.answer.steps;
        assert_eq!(steps.len(), 3);
        assert!(steps.iter().all(|step| step.state == StepState::Abandoned));
    }

    #[test]
    fn a_call_that_timed_out_is_withdrawn() {
        let (turn, effects) = recorded("client-tool-timeout");
        assert!(matches!(&effects[..2], [Effect::Run(run), Effect::Withdraw(id)] if run.id == *id));
        assert!(matches!(turn.answer.steps[0].state, StepState::Failed(_)));
    }

    #[test]
    fn a_pending_request_runs_once_but_its_id_can_serve_a_later_step() {
        let request = json!({"type": "local-tool-request", "toolCallId": "a", "toolId": "click"});
        let result = json!({"type": "tool-result", "id": "a", "output": 1});
        let (turn, effects) = play(&json!([request, request, result, request]));
        assert_eq!(
            effects
                .iter()
                .filter(|effect| matches!(effect, Effect::Run(_)))
                .count(),
            2
        );
        assert_eq!(turn.answer.steps.len(), 2);
    }

    #[test]
    fn a_write_that_had_begun_may_have_happened_however_its_turn_ends() {
        let event = |json| serde_json::from_value::<Event>(json).unwrap();
        let timeout = json!({"type": "tool-result", "id": "a", "output": {"error": "timed out"}});
        for (is_acting, last, state) in [
            (true, None, StepState::Uncertain(None)),
            (false, None, StepState::Abandoned),
            (
                true,
                Some(&timeout),
                StepState::Uncertain(Some("timed out".into())),
            ),
            (false, Some(&timeout), StepState::Failed("timed out".into())),
        ] {
            let mut turn = Turn::default();
            turn.apply(event(
                json!({"type": "local-tool-request", "toolCallId": "a", "toolId": "click"}),
            ));
            turn.set_acting(&"a".into(), is_acting);
            last.map(|it| turn.apply(event(it.clone())));
            turn.end(Ending::Stopped);
            assert_eq!(turn.answer.steps[0].state, state);
        }
    }

    #[test]
    fn a_stored_write_that_was_cut_off_may_have_happened_and_a_read_has_not() {
        let steps = json!([{"tool": "browser_click"}, {"tool": "browser_read_page"}]).to_string();
        let message =
            json!({"id": "1", "role": "assistant", "interrupted": true, "pipeline": steps});
        let steps = Turn::from(serde_json::from_value::<Message>(message).unwrap())
            .answer
            .steps;
        assert_eq!(
            Vec::from_iter(steps.into_iter().map(|it| it.state)),
            [StepState::Uncertain(None), StepState::Abandoned]
        );
    }

    #[test]
    fn the_result_of_a_tool_that_the_station_ran_is_for_the_gate_to_note() {
        assert!(recorded("chat-server-tool").1.contains(&Effect::Note(0)));
    }

    #[test]
    fn after_its_end_a_turn_takes_only_a_title() {
        let (turn, effects) = play(&json!([
            {"type": "text-delta", "text": "Done"},
            {"type": "finish"},
            {"type": "text-delta", "text": " late"},
            {"type": "local-tool-request", "toolCallId": "a", "toolId": "click"},
            {"type": "title", "title": "Late title"},
        ]));
        assert_eq!(turn.answer.text, "Done");
        assert_eq!(effects, [Effect::Retitle("Late title".into())]);
    }
}
