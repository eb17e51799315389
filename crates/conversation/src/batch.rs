//! The calls of one reply were planned for the page as it was. Once that plan has gone wrong, or
//! the page has gone, the rest do not run.

use actions::{Action, Output};

#[derive(Debug, Default)]
pub struct Batch {
    step: u32,
    halt: Option<Halt>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Halt {
    Failed,
    Navigated,
    Dialog,
    /// More tabs may be opened, since an address does not depend on a page.
    OpenedTab,
}

impl Batch {
    /// The error is the result of a call that must not run. `step` is the reply that made it.
    pub fn admit(&mut self, step: u32, action: Option<Action>) -> Result<(), String> {
        if step != self.step {
            *self = Self { step, halt: None };
        }
        match self.halt {
            None => Ok(()),
            Some(Halt::OpenedTab) if action == Some(Action::OpenTab) => Ok(()),
            Some(Halt::Failed) => Err(guidance::not_run("failed or was declined")),
            Some(Halt::Dialog) => Err(guidance::not_run("raised a dialog")),
            Some(_) => Err(guidance::not_run("led to another page")),
        }
    }

    /// `output` is `None` for a call that failed.
    pub fn note(&mut self, action: Option<Action>, is_write: bool, output: Option<&Output>) {
        let has_moved = |output: &Output| output.outcome().is_some_and(|it| it.navigated.is_some());
        self.halt = match (output, action) {
            (None, _) => (is_write || action == Some(Action::HandOver)).then_some(Halt::Failed),
            (Some(_), Some(Action::OpenTab)) => Some(Halt::OpenedTab),
            (Some(_), Some(Action::Navigate | Action::HandOver)) => Some(Halt::Navigated),
            (Some(output), _) if has_moved(output) => Some(Halt::Navigated),
            (Some(output), _) => output
                .outcome()
                .and_then(|it| it.dialog.as_ref())
                .map(|_| Halt::Dialog),
        };
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn after(action: Option<Action>, output: Option<Value>) -> Batch {
        let mut batch = Batch::default();
        batch.note(
            action,
            action.is_some_and(Action::is_write),
            output.as_ref().map(Output::from_wire).as_ref(),
        );
        batch
    }

    #[test]
    fn a_failed_write_stops_the_rest_of_its_reply_only() {
        let mut batch = after(Some(Action::Type), None);
        assert!(
            batch
                .admit(0, Some(Action::Click))
                .unwrap_err()
                .starts_with("Not run")
        );
        assert!(batch.admit(0, Some(Action::ReadPage)).is_err());
        assert_eq!(batch.admit(1, Some(Action::Click)), Ok(()));
    }

    #[test]
    fn a_failed_read_stops_nothing() {
        assert_eq!(
            after(Some(Action::Scroll), None).admit(0, Some(Action::Click)),
            Ok(())
        );
    }

    #[test]
    fn a_navigation_stops_all_but_the_opening_of_more_tabs() {
        let followed = Some(json!({"changed": true, "navigated": {"url": "https://a.example/"}}));
        assert!(
            after(Some(Action::Click), followed)
                .admit(0, Some(Action::Type))
                .is_err()
        );
        let mut opened = after(Some(Action::OpenTab), Some(json!({})));
        assert_eq!(opened.admit(0, Some(Action::OpenTab)), Ok(()));
        assert!(opened.admit(0, Some(Action::Click)).is_err());
    }

    #[test]
    fn a_dialog_stops_the_rest() {
        let asked = json!({"changed": false, "dialog": "The page asked."});
        let refusal = after(Some(Action::Click), Some(asked)).admit(0, Some(Action::Click));
        assert!(refusal.is_err_and(|it| it.contains("raised a dialog")));
    }
}
