//! Remembers what each control has asked in native dialogs, so that a card can show it.

use actions::{
    Index,
    dialog::{self, Acceptance, Dialog},
};
use page_protocol::Request;

use crate::{document::Element, error::ActionError, executor::Executor};

impl Executor<'_> {
    /// `given` is a call's `accept_dialog`.
    pub fn acceptance(&self, index: Index, given: Option<&str>) -> Option<Acceptance> {
        let element = self.listed(index).ok()?.element;
        let asked = self.memory().questions.get(&element).cloned();
        Acceptance::of(given?, asked.unwrap_or_default())
    }

    pub fn note_dialogs(&self, element: &Element, dialogs: &[Dialog]) {
        for dialog in dialogs {
            self.saw(&element.document.host, &dialog.message);
        }
        self.memory().raised = dialogs.to_vec();
        let questions = dialog::questions(dialogs);
        if !questions.is_empty() {
            self.memory().questions.insert(element.clone(), questions);
        }
    }

    /// A dialog is often why a page refused an input, so the failure quotes it.
    pub async fn with_dialogs(&self, error: ActionError, element: &Element) -> ActionError {
        let ActionError::Fault(fault) = &error else {
            return error;
        };
        let dialogs: Vec<Dialog> = element
            .document
            .call(&Request::Dialogs)
            .await
            .unwrap_or_default();
        self.note_dialogs(element, &dialogs);
        match dialog::told(&dialogs) {
            Some(told) => ActionError::AfterDialogs(fault.clone(), told),
            None => error,
        }
    }
}
