//! Takes a run's false starts out of it: a form that was refused and sent again, a question that was
//! dismissed and then accepted, a value that was entered anew.

use actions::{
    Action, Output,
    output::{ControlName, FieldOutcome, Outcome},
};
use serde_json::{Value, json};

use crate::{Performed, wording};

/// A call, and whether a workflow should repeat it.
pub struct Take {
    pub call: Performed,
    pub is_kept: bool,
}

#[derive(PartialEq)]
enum Part {
    Looks,
    Enters,
    /// A click or Enter, which may send what was entered.
    Sends,
    Other,
}

pub fn sift(calls: &[Performed]) -> Vec<Take> {
    let calls = calls.iter().flat_map(|call| {
        let earlier = filled_before(call);
        earlier.into_iter().chain([call.clone()])
    });
    let mut takes: Vec<_> = (calls.map(|call| Take {
        call,
        is_kept: true,
    }))
    .collect();
    for at in 0..takes.len() {
        if is_false_start(&takes, at) {
            takes[at].take_back_sending();
        }
    }
    for at in 0..takes.len() {
        drop_overwritten(&mut takes, at);
    }
    takes
}

/// What a form that failed did fill, as a call of its own.
fn filled_before(call: &Performed) -> Option<Performed> {
    let fields = call.output.outcome()?.filled_before.clone();
    let host = fields.first()?.host.clone();
    let given = |it: &FieldOutcome| json!({ "index": it.index, "value": it.state.value });
    let given: Vec<_> = fields.iter().map(given).collect();
    Some(Performed {
        capability: Action::FillForm.name().into(),
        input: json!({ "fields": given, "tab_id": call.input["tab_id"] }),
        output: Outcome {
            fields,
            host,
            ..Outcome::default()
        }
        .into(),
    })
}

impl Take {
    fn action(&self) -> Option<Action> {
        Action::named(&self.call.capability)
    }

    fn part(&self) -> Part {
        let input = &self.call.input;
        let is_toggle = (self.call.output.outcome()).is_some_and(|it| it.state.checked.is_some());
        match self.action() {
            _ if !self.is_kept => Part::Looks,
            Some(Action::Type) if input["press_enter"] == true => Part::Sends,
            Some(Action::Type | Action::Select | Action::FillForm) => Part::Enters,
            Some(Action::Click) if is_toggle => Part::Enters,
            Some(Action::Click) => Part::Sends,
            Some(Action::PressKey) if input["key"] == "Enter" => Part::Sends,
            Some(Action::SwitchTab) => Part::Other,
            Some(action) if !action.is_write() => Part::Looks,
            _ => Part::Other,
        }
    }

    fn target(&self) -> Option<&ControlName> {
        self.call.output.outcome()?.target.as_ref()
    }

    /// The controls that it gives a value, each with its index.
    fn fields(&self) -> Vec<(&ControlName, &Value)> {
        let (Some(outcome), input) = (self.call.output.outcome(), &self.call.input) else {
            return Vec::new();
        };
        match self.action() {
            _ if !self.is_kept => Vec::new(),
            Some(Action::FillForm) => (outcome.fields.iter().zip(0..))
                .map(|(it, at)| (&it.target, &input["fields"][at]["index"]))
                .collect(),
            Some(action) if action == Action::Type || self.part() == Part::Enters => {
                Vec::from_iter(self.target().map(|it| (it, &input["index"])))
            }
            _ => Vec::new(),
        }
    }

    /// The page's words in its result.
    fn said(&self) -> String {
        let (lines, dialog) = match &self.call.output {
            Output::Outcome(outcome) => (&outcome.elements, outcome.dialog.as_deref()),
            _ => (&None, None),
        };
        let lines = lines.iter().flat_map(|lines| lines.0.lines());
        // A control's line has words such as `required`, and what the run itself entered.
        let said = lines.filter(|line| !line.starts_with('[') || line.contains(" invalid"));
        Vec::from_iter(said.chain(dialog)).join("\n")
    }

    fn take_back_sending(&mut self) {
        match (self.action(), self.call.input.as_object_mut()) {
            (Some(Action::Type), Some(input)) => _ = input.shift_remove("press_enter"),
            _ => self.is_kept = false,
        }
    }
}

/// A field's row may have gained the page's complaint in between.
fn is_same((one, index): (&ControlName, &Value), (later, again): (&ControlName, &Value)) -> bool {
    let gained = later.context.strip_prefix(&one.context);
    (&one.role, &one.name) == (&later.role, &later.name)
        && gained.is_some_and(|it| {
            it.is_empty() || wording::complains(it) || !index.is_null() && index == again
        })
}

fn is_false_start(takes: &[Take], at: usize) -> bool {
    let ends_form = |it: &Take| matches!(it.part(), Part::Sends | Part::Other);
    let (first, later) = (&takes[at], &takes[at + 1..]);
    let Some(next) = later.iter().position(ends_form) else {
        return false;
    };
    let again = &later[next];
    let name = |it: &Take| it.target().map(|it| (it.role.clone(), it.name.clone()));
    let are_clicks = [first, again].map(Take::action) == [Some(Action::Click); 2];
    if first.part() != Part::Sends
        || again.part() != Part::Sends
        || are_clicks && name(first) != name(again)
    {
        return false;
    }
    let said = first.said();
    let is_accepted = |it: &Take| !it.call.input["accept_dialog"].is_null();
    if said.contains("which was dismissed") && first.target() == again.target() {
        return is_accepted(again);
    }
    let form = takes[..at].iter().rev().take_while(|it| !ends_form(it));
    let entered: Vec<_> = form.chain([first]).flat_map(Take::fields).collect();
    let mended: Vec<_> = later[..=next].iter().flat_map(Take::fields).collect();
    let was_entered = |field: &&_| entered.iter().any(|old| is_same(*old, **field));
    let repeated = mended.iter().filter(was_entered).count();
    let outcome = first.call.output.outcome();
    // The next part of a form has fields of its own, and may well say that they are required.
    let stayed = outcome.is_some_and(|it| {
        let mut lines = it.elements.iter().flat_map(|lines| lines.0.lines());
        let is_flagged = |line: &str| line.contains(" invalid") || line.ends_with(" focused");
        let shows_more = lines.any(|line| line.starts_with('[') && !is_flagged(line));
        it.navigated.is_none() && first.target() == again.target() && !shows_more
    });
    let is_refused =
        (wording::complains(&said) || wording::denies(&said)) && !wording::tells_of_success(&said);
    is_refused && !mended.is_empty() && (repeated > 0 || stayed)
}

/// Drops the values that the call at `at` enters anew before anything has sent them.
fn drop_overwritten(takes: &mut [Take], at: usize) {
    let (earlier, [later, ..]) = takes.split_at_mut(at) else {
        return;
    };
    let form = earlier.iter_mut().rev();
    for take in form.take_while(|it| matches!(it.part(), Part::Looks | Part::Enters)) {
        // A field for tags keeps what came before each comma.
        let text = take.call.input["text"].as_str().unwrap_or_default();
        if text.trim_end().ends_with([',', ';']) {
            continue;
        }
        for position in (0..take.fields().len()).rev() {
            let old = take.fields()[position];
            let Some(again) = later.fields().iter().position(|it| is_same(old, *it)) else {
                continue;
            };
            let context = old.0.context.clone();
            if let Output::Outcome(outcome) = &mut later.call.output {
                let field = outcome.fields.get_mut(again).map(|it| &mut it.target);
                if let Some(control) = outcome.target.as_mut().or(field) {
                    control.context = context;
                }
            }
            match (&mut take.call.output, &mut take.call.input["fields"]) {
                (Output::Outcome(outcome), Value::Array(given))
                    if outcome.fields.len() > 1 && position < given.len() =>
                {
                    outcome.fields.remove(position);
                    given.remove(position);
                }
                _ => take.is_kept = false,
            }
        }
    }
}
