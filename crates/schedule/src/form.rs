//! What the user fills in, and the schedule that it makes.

use std::collections::BTreeSet;

use extension_state::registry::StationId;
use serde_json::{Map, Value};
use workflow::{Input, MAX_NAME, Workflow, replay, saved::SavedWorkflow};

use crate::{Cause, MAX_PROMPT, Schedule, ScheduleId, Times, TimesError, Weekday, Work, check};

#[derive(Debug, Clone, PartialEq)]
pub struct Form {
    pub name: String,
    /// That of the workflow. `None` for a prompt.
    pub command: Option<String>,
    pub inputs: Map<String, Value>,
    /// The workflow that was on screen when the user ticked the approval.
    pub approved: Option<Workflow>,
    pub prompt: String,
    pub station: Option<StationId>,
    pub days: BTreeSet<Weekday>,
    pub times: String,
    pub notify: bool,
    pub channel: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FormError {
    Name,
    NameTaken,
    Prompt,
    NoStation,
    /// The required input of this label is empty.
    Input(String),
    Work(Cause),
    Times(TimesError),
}

impl Default for Form {
    fn default() -> Self {
        Self {
            name: String::new(),
            command: None,
            inputs: Map::new(),
            approved: None,
            prompt: String::new(),
            station: None,
            days: Weekday::ALL.into(),
            times: "09:00".into(),
            notify: false,
            channel: None,
        }
    }
}

impl Form {
    pub fn of(schedule: &Schedule) -> Self {
        let mut form = Self {
            name: schedule.name.clone(),
            days: schedule.times.days.clone(),
            times: schedule.times.typed(),
            notify: schedule.notify,
            channel: schedule.channel.clone(),
            ..Self::default()
        };
        match schedule.work.clone() {
            Work::Workflow {
                command,
                inputs,
                approved,
            } => {
                (form.command, form.approved) = (Some(command), approved.map(|it| it.0));
                form.inputs = inputs.as_object().cloned().unwrap_or_default();
            }
            Work::Prompt { text, station } => (form.prompt, form.station) = (text, Some(station)),
        }
        form
    }

    pub fn choose(&mut self, command: Option<String>) {
        (self.command, self.inputs, self.approved) = (command, Map::new(), None);
    }

    pub fn text_of(&self, input: &Input) -> String {
        match input.secret {
            true => String::new(),
            false => replay::first_text(input, &self.inputs.clone().into()),
        }
    }

    /// `shown` is the workflow that is on screen now.
    pub fn schedule(
        &self,
        id: ScheduleId,
        shown: Option<&Workflow>,
        all: &[Schedule],
        now: i64,
    ) -> Result<Schedule, FormError> {
        let name = self.name.trim().to_owned();
        if !(1..=MAX_NAME).contains(&name.chars().count()) {
            return Err(FormError::Name);
        }
        // Its cards and its rows in the log know it by its name.
        if all.iter().any(|it| it.id != id && it.name == name) {
            return Err(FormError::NameTaken);
        }
        Ok(Schedule {
            id,
            name,
            work: self.work(shown)?,
            times: Times::parse(self.days.clone(), &self.times).map_err(FormError::Times)?,
            paused: false,
            notify: self.notify,
            channel: self.channel.clone(),
            since: now,
            runs: Vec::new(),
        })
    }

    fn work(&self, shown: Option<&Workflow>) -> Result<Work, FormError> {
        let Some(command) = self.command.clone() else {
            let text = self.prompt.trim().to_owned();
            if !(1..=MAX_PROMPT).contains(&text.chars().count()) {
                return Err(FormError::Prompt);
            }
            let station = self.station.clone().ok_or(FormError::NoStation)?;
            return Ok(Work::Prompt { text, station });
        };
        let workflow = shown.ok_or(FormError::Work(Cause::WorkflowGone))?;
        let declared = workflow.inputs();
        let inputs = replay::given(
            declared,
            declared.iter().map(|it| self.text_of(it)).collect(),
        );
        let is_missing = |it: &&Input| it.required && !it.secret && inputs[&it.name].is_null();
        if let Some(input) = declared.iter().find(is_missing) {
            return Err(FormError::Input(input.label().to_owned()));
        }
        check(workflow, &inputs).map_err(FormError::Work)?;
        let approved = self.approved.clone().filter(|it| it == workflow);
        Ok(Work::Workflow {
            command,
            inputs,
            approved: approved.map(SavedWorkflow),
        })
    }
}
