//! What the gate allows a run that a schedule began, with nobody there.

use crate::{Class, Mode, Operation, Place, Preferences, Signal, signal::Concern};

#[derive(Debug, Default)]
pub struct Unattended {
    /// Where the user approved the step that is under way to act.
    pub approved: Vec<Place>,
}

impl Unattended {
    /// Auto and YOLO sites were chosen for work that the user sets off and can watch.
    pub(crate) fn without_waivers(preferences: &Preferences) -> Preferences {
        Preferences {
            mode: Mode::Ask,
            trusted: Vec::new(),
            ..preferences.clone()
        }
    }

    /// Whether reading the step could have told the user of all that this concern holds.
    pub(crate) fn covers(&self, operation: &Operation, concern: &Concern) -> bool {
        use Signal::{Destructive, Dialog, NewSite, Submit};
        // A server can change what its tool does after the approval.
        let may_change = matches!(operation, Operation::Capability(it) if it.definition.is_some());
        !may_change
            && matches!(
                concern.class,
                Class::Write | Class::Navigate | Class::Capability
            )
            && (concern.place.as_ref()).is_some_and(|it| self.approved.contains(it))
            && (concern.signals.iter())
                .all(|it| matches!(it, Submit | Destructive | Dialog | NewSite))
    }
}
