//! One turn from start to finish: its steps, how it ends, and what is stored.

use std::collections::HashSet;
use std::sync::Arc;

use guidance::{Progress, Verdict};
use protocol::{Ended, ErrorCode, Event, NoticeCode, Usage};

use super::form::Form;
use super::ledger::Ledger;
use super::transcript::Transcript;
use super::{Sender, prompt, title};
use crate::Station;
use crate::model::{Ending, Feature, Message, Model, ModelError};
use crate::profile::Profile;
use crate::store::{Answer, StoreError};
use crate::tools::Toolbox;

/// How often in a row a model that only talks is told to act.
const REMINDERS: u32 = 2;

pub(super) struct Turn {
    pub station: Arc<Station>,
    pub profile: &'static Profile,
    pub ledger: Ledger,
    pub transcript: Transcript,
    pub tools: Toolbox,
    pub form: Form,
    pub progress: Progress,
    pub events: Sender,
    pub answer: Answer,
    /// What the model's server has refused in this turn.
    pub without: Vec<Feature>,
    pub notices: Vec<NoticeCode>,
    pub call_ids: HashSet<String>,
    /// Set between `step-start` and `step-finish`.
    pub open_step: Option<Usage>,
    pub result_bytes: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum End {
    Model(Ending),
    /// It was out of steps, or stuck, and has said where the task stands.
    Unfinished,
    /// Before its time, in one of the ways that are no failure.
    Cancelled(Ended),
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("The turn stopped at its limit of {0} steps. Send another message to continue.")]
    StepLimit(u32),
    #[error("This account has been disabled or deleted. Ask the station's owner.")]
    AccountEnded,
}

impl End {
    fn reason(self) -> &'static str {
        match self {
            Self::Model(Ending::Complete) => "stop",
            Self::Model(Ending::Length) => "length",
            Self::Model(Ending::Filtered) => "content-filter",
            Self::Unfinished => "tool-calls",
            Self::Cancelled(_) => "cancelled",
        }
    }

    fn flaw(self) -> Option<Ended> {
        match self {
            Self::Model(Ending::Complete) | Self::Unfinished => None,
            Self::Model(Ending::Length) => Some(Ended::TooLong),
            Self::Model(Ending::Filtered) => Some(Ended::Failed),
            Self::Cancelled(how) => Some(how),
        }
    }
}

impl Failure {
    fn code(&self) -> Option<ErrorCode> {
        match self {
            Self::Model(error) => Some(error.code()),
            Self::Store(_) => Some(ErrorCode::Storage),
            Self::StepLimit(_) | Self::AccountEnded => None,
        }
    }
}

impl Turn {
    pub fn new(
        station: Arc<Station>,
        profile: &'static Profile,
        ledger: Ledger,
        transcript: Transcript,
        tools: Toolbox,
        form: Form,
        events: Sender,
    ) -> Self {
        Self {
            station,
            profile,
            ledger,
            transcript,
            tools,
            form,
            progress: Progress::default(),
            events,
            answer: Answer::default(),
            without: Vec::new(),
            notices: Vec::new(),
            call_ids: HashSet::new(),
            open_step: None,
            result_bytes: 0,
        }
    }

    pub fn emit(&self, event: Event) {
        // A reader that has gone is noticed in `run`.
        let _ = self.events.send(event);
    }

    pub async fn run(mut self, model_choice: Option<String>) {
        let stopping = self.station.turns.stopping();
        let claim = self.ledger.claim.as_ref();
        let cancelled = claim.map_or(&stopping, |it| &it.seat.cancelled).clone();
        let events = self.events.clone();
        let outcome = tokio::select! {
            biased;
            () = cancelled.cancelled() => Ok(End::Cancelled(match stopping.is_cancelled() {
                true => Ended::StationStopped,
                false => Ended::Stopped,
            })),
            () = events.closed() => Ok(End::Cancelled(Ended::Cut)),
            outcome = self.steps(model_choice.as_deref()) => outcome,
        };
        let answered = self.finish(outcome).await;
        let untitled = (self.ledger.claim.take())
            .map(|claim| claim.hold.session)
            .filter(|session| session.title.is_none());
        let Some(session) = untitled else { return };
        // Asking for a title would cost a small model's server its one cached prompt.
        let model = self
            .station
            .model(model_choice.as_deref())
            .ok()
            .filter(|_| answered && self.form != Form::Small);
        let (station, question) = (
            Arc::clone(&self.station),
            self.transcript.question().to_owned(),
        );
        drop(self);
        title::announce(station, session, model, question, events).await;
    }

    async fn steps(&mut self, model_choice: Option<&str>) -> Result<End, Failure> {
        let model = self.station.model(model_choice)?;
        let max_steps = self.profile.max_steps;
        let mut reminders = 0;
        for step in 1..max_steps {
            let (calls, ending) = self.ask(&model, true).await?;
            if self.transcript.doubt.is_some() {
                self.close_step("stop");
                continue;
            }
            if calls.is_empty() {
                if ending != Ending::Complete || reminders == REMINDERS || !self.only_talked() {
                    return Ok(End::Model(ending));
                }
                reminders += 1;
                self.close_step("stop");
                self.transcript.steps.push(Message::user(prompt::ACT));
                continue;
            }
            reminders = 0;
            let verdict = self.run_calls(step, calls).await;
            self.close_step("tool-calls");
            // Should the station die now, the record of what was done in the browser survives.
            self.save(Some(Ended::Cut)).await?;
            // A command or another station may have done it, and neither can cancel this turn.
            if !self.station.store.is_enabled(&self.ledger.user).await? {
                return Err(Failure::AccountEnded);
            }
            match verdict {
                Verdict::Moving => {}
                Verdict::Nudge(words) => self.transcript.steps.push(Message::user(words)),
                Verdict::Stuck(words) => {
                    if !self.sum_up(&model, words).await? {
                        self.say_where_it_stands("my last steps changed nothing");
                    }
                    return Ok(End::Unfinished);
                }
            }
        }
        if !self.sum_up(&model, prompt::LAST_STEP).await? {
            if self.form == Form::Plain {
                return Err(Failure::StepLimit(max_steps));
            }
            self.say_where_it_stands(&format!("a turn has at most {max_steps} steps"));
        }
        Ok(End::Unfinished)
    }

    pub fn can_act(&self) -> bool {
        self.tools.specs().next().is_some() && !self.without.contains(&Feature::Tools)
    }

    fn only_talked(&self) -> bool {
        let reply = self.transcript.steps.last();
        self.can_act()
            && matches!(reply, Some(Message::Assistant { text, .. }) if self.form.is_all_talk(text))
    }

    /// Asks for a last reply without calls. Returns whether the model said anything.
    async fn sum_up(&mut self, model: &Model, request: &str) -> Result<bool, ModelError> {
        self.transcript.steps.push(Message::user(request));
        let said = self.answer.text.len();
        self.ask(model, false).await?;
        Ok(!self.answer.text[said..].trim().is_empty())
    }

    /// For a model that will not.
    fn say_where_it_stands(&mut self, cause: &str) {
        let text = format!(
            "I stopped before the task was done, because {cause}. The steps so far are listed here."
        );
        if !self.answer.text.is_empty() {
            self.answer.text.push_str("\n\n");
        }
        self.answer.text.push_str(&text);
        self.emit(Event::TextDelta { text });
    }

    /// Stores the answer, then tells the reader how the turn ended. Returns whether it ended well.
    async fn finish(&mut self, outcome: Result<End, Failure>) -> bool {
        let ended = (outcome.as_ref()).map_or(Some(Ended::Failed), |end| end.flaw());
        let outcome = self.save(ended).await.map_err(Failure::from).and(outcome);
        if matches!(outcome, Ok(End::Cancelled(Ended::StationStopped))) {
            self.emit(Event::Error {
                error: "The station was stopped before the answer was complete.".into(),
                code: Some(ErrorCode::StationStopped),
            });
        }
        if let Err(failure) = &outcome {
            // A stateless turn's caller is the only one who needs to know.
            if let Some(session) = self.ledger.session() {
                tracing::warn!("a turn in session {} failed: {failure}", session.id);
            }
            self.emit(Event::Error {
                error: failure.to_string(),
                code: failure.code(),
            });
        }
        let reason = outcome.as_ref().map_or("error", |end| end.reason());
        self.close_step(reason);
        self.emit(Event::Finish {
            finish_reason: reason.into(),
            total_usage: self.answer.usage,
        });
        outcome.is_ok_and(|end| !matches!(end, End::Cancelled(_)))
    }

    fn close_step(&mut self, reason: &str) {
        if let Some(usage) = self.open_step.take() {
            self.emit(Event::StepFinish {
                finish_reason: reason.into(),
                usage,
            });
        }
    }

    async fn save(&mut self, ended: Option<Ended>) -> Result<(), StoreError> {
        (self.ledger.save(&self.station.store, &self.answer, ended)).await
    }
}
