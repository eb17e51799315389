//! Which tab a caller with no turns is at. It stays in one that it has chosen or changed. Until then,
//! each fresh look goes to the tab in front of the user, and all else to the tab last looked at.

use std::time::Duration;

use actions::Action;
use serde_json::Value;

/// After such a pause, a call is taken to belong to another task.
const PAUSE: Duration = Duration::from_secs(5 * 60);

#[derive(Debug, Default)]
pub struct Focus {
    has_chosen: bool,
    last_call: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Aim {
    pub follows_user: bool,
    pub is_new_task: bool,
}

impl Focus {
    pub fn has_called(&self) -> bool {
        self.last_call.is_some()
    }

    /// `action` is `None` for a workflow.
    pub fn before(&mut self, action: Option<Action>, input: &Value, now: Duration) -> Aim {
        let last = self.last_call.replace(now);
        let is_new_task = last.is_none_or(|last| now.saturating_sub(last) >= PAUSE);
        self.has_chosen &= !is_new_task;
        let is_look = matches!(
            action,
            None | Some(Action::ReadPage | Action::GetElements | Action::Screenshot)
        );
        let goes_on = action.is_some()
            && ["tab_id", "cursor", "index"]
                .iter()
                .any(|key| !input[key].is_null());
        Aim {
            follows_user: !self.has_chosen && is_look && !goes_on,
            is_new_task,
        }
    }

    pub fn did(&mut self, action: Option<Action>, now: Duration) {
        self.last_call = Some(now);
        self.has_chosen |= action.is_some_and(|it| it.is_write() || it == Action::SwitchTab);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_look_follows_the_user_until_the_caller_writes_and_again_after_a_pause() {
        let (mut focus, start) = (Focus::default(), Duration::ZERO);
        let follows = |focus: &mut Focus, action, input, now| {
            focus.before(Some(action), &input, now).follows_user
        };
        assert!(follows(&mut focus, Action::ReadPage, json!({}), start));
        assert!(!follows(
            &mut focus,
            Action::ReadPage,
            json!({"cursor": "r1-9"}),
            start
        ));
        assert!(!follows(&mut focus, Action::PressKey, json!({}), start));
        focus.did(Some(Action::PressKey), start);
        assert!(!follows(&mut focus, Action::GetElements, json!({}), start));
        assert!(!follows(&mut focus, Action::PressKey, json!({}), PAUSE));
        assert!(follows(&mut focus, Action::GetElements, json!({}), PAUSE));
    }
}
