//! The calls of one reply were planned for the page as it was. Once that plan has gone wrong, or
//! the page has gone, the rest do not run.

use actions::{ACTIONS, Class};
use serde_json::Value;

const OPEN_TAB: &str = "browser_open_tab";

#[derive(Debug, Default)]
pub struct Batch {
    step: u32,
    halt: Option<Halt>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Halt {
    Failed,
    Navigated,
    /// More tabs may be opened, since an address does not depend on a page.
    OpenedTab,
}

/// Whether one of the panel's own actions may change anything.
pub fn is_write(action: &str) -> bool {
    let known = ACTIONS.iter().find(|known| known.name == action);
    known.is_some_and(|known| known.class != Class::Read)
}

impl Batch {
    /// The error is the result of a call that must not run. `step` is the reply that made it.
    pub fn admit(&mut self, step: u32, action: &str) -> Result<(), String> {
        if step != self.step {
            *self = Self { step, halt: None };
        }
        match self.halt {
            None => Ok(()),
            Some(Halt::OpenedTab) if action == OPEN_TAB => Ok(()),
            Some(Halt::Failed) => Err(guidance::not_run("failed or was declined")),
            Some(_) => Err(guidance::not_run("led to another page")),
        }
    }

    pub fn note(&mut self, action: &str, is_write: bool, outcome: &Result<Value, String>) {
        self.halt = match outcome {
            Err(_) if is_write => Some(Halt::Failed),
            Ok(_) if action == OPEN_TAB => Some(Halt::OpenedTab),
            Ok(output) if action == "browser_navigate" || output["navigated"].is_object() => {
                Some(Halt::Navigated)
            }
            _ => None,
        };
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn after(action: &str, outcome: Result<Value, String>) -> Batch {
        let mut batch = Batch::default();
        batch.note(action, is_write(action), &outcome);
        batch
    }

    #[test]
    fn a_failed_write_stops_the_rest_of_its_reply_only() {
        let mut batch = after("browser_type", Err("Gone".into()));
        assert!(
            batch
                .admit(0, "browser_click")
                .unwrap_err()
                .starts_with("Not run")
        );
        assert!(batch.admit(0, "browser_read_page").is_err());
        assert_eq!(batch.admit(1, "browser_click"), Ok(()));
    }

    #[test]
    fn a_failed_read_stops_nothing() {
        assert_eq!(
            after("browser_scroll", Err("Gone".into())).admit(0, "browser_click"),
            Ok(())
        );
    }

    #[test]
    fn a_navigation_stops_all_but_the_opening_of_more_tabs() {
        let followed = Ok(json!({"navigated": {"url": "https://a.example/"}}));
        assert!(
            after("browser_click", followed)
                .admit(0, "browser_type")
                .is_err()
        );
        let mut opened = after(OPEN_TAB, Ok(json!({})));
        assert_eq!(opened.admit(0, OPEN_TAB), Ok(()));
        assert!(opened.admit(0, "browser_click").is_err());
    }
}
