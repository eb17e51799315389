//! A workflow's step, seen through to its end: waits for the work that the action began, and reads
//! the page's answer as a model would have.

use std::{rc::Rc, time::Duration};

use actions::{
    Call, Index, Output,
    dialog::{Dialog, DialogKind},
    output::Outcome,
    parameters::Click,
    remarks::{Gesture, Remarks, Work},
};
use page_protocol::{Activity, Limit, Request};
use session::ToolError;
use workflow::refusal::{self, Aftermath, Refusal};

use crate::{
    access,
    clock::{Deadline, pause},
    document::Document,
    error::{ActionError, PageError},
    executor::Executor,
    frames::FrameFinder,
    loading::{Load, UNANSWERED, loaded},
    report::note_of,
};

const BRIEF: Duration = Duration::from_secs(4);
const SHOWN: Duration = Duration::from_secs(10);
const SENDING: Duration = Duration::from_secs(30);

/// The document that a step acts in, as it was before.
pub struct Scene {
    document: Rc<Document>,
    before: Remarks,
    /// The step is a click or Enter.
    presses: bool,
    is_click: bool,
}

/// The control that an action on a page is given to, and whether it may send anything.
fn aim_of(call: &Call) -> Option<(Option<Index>, bool)> {
    Some(match call {
        Call::Click(Click { index, .. }) => (*index, true),
        Call::PressKey(press) => (press.index, press.key.to_lowercase().ends_with("enter")),
        Call::Type(typing) => (Some(typing.index), typing.press_enter == Some(true)),
        Call::Select(select) => (Some(select.index), false),
        Call::Upload(upload) => (Some(upload.index), false),
        Call::Drag(drag) => (drag.index, false),
        Call::FillForm(form) => (form.fields.first().map(|it| it.index), false),
        _ => return None,
    })
}

impl Executor<'_> {
    pub async fn attend(&self, call: &Call) -> Result<Option<Scene>, ActionError> {
        let Some((index, presses)) = aim_of(call) else {
            return Ok(None);
        };
        let document = match index {
            Some(index) => self.listed(index)?.element.document,
            None => self.enter(None).await?,
        };
        self.touch(&document);
        self.memory().raised.clear();
        Ok(Some(Scene {
            before: document.call(&Request::Attend).await?,
            document,
            presses,
            is_click: matches!(call, Call::Click(_)),
        }))
    }

    pub async fn see_through(
        &self,
        scene: Option<Scene>,
        mut output: Output,
        despite_errors: bool,
    ) -> Result<Output, ActionError> {
        let refusal = match (&mut output, scene) {
            (Output::Outcome(outcome), Some(scene)) => {
                if outcome.dialog.as_deref() == Some(UNANSWERED) {
                    return Err(unanswered());
                }
                if outcome.state.note.as_deref() == Some(note_of(Limit::Popup)) {
                    return Err(ToolError::Failed(note_of(Limit::Popup).into()).into());
                }
                self.follow(&scene, despite_errors, outcome).await?
            }
            (Output::Outline(page), _) if page.dialog.is_some() => return Err(unanswered()),
            (Output::Outline(page), _) if page.tab_id.is_some() && !despite_errors => {
                self.refusal_of_address().await
            }
            _ => None,
        };
        refusal.map_or(Ok(output), |it| Err(ToolError::Refused(it).into()))
    }

    /// Adds to `outcome` what the page answers later than an outcome waits.
    async fn follow(
        &self,
        scene: &Scene,
        despite_errors: bool,
        outcome: &mut Outcome,
    ) -> Result<Option<Refusal>, ActionError> {
        let limits = [BRIEF, SHOWN, SENDING].map(Deadline::after);
        let is_on_field = (self.memory().last_facts.as_ref()).is_some_and(|it| it.field);
        let presses = scene.presses && !(scene.is_click && is_on_field);
        let mut gesture = Gesture::Other;
        loop {
            let Some((document, after)) = self.remarks_now(scene).await? else {
                return Ok(None);
            };
            let has_left = document.id != scene.document.id;
            gesture = match (presses, has_left) {
                (false, _) => Gesture::Other,
                (true, false) => after.gesture,
                (true, true) if gesture == Gesture::Other => self.gesture_of_last(),
                (true, true) => gesture,
            };
            let aftermath = Aftermath {
                before: &scene.before,
                after: &after,
                has_left,
                gesture,
            };
            outcome.changed |= has_left || after.lines != scene.before.lines;
            let refusal = match self.refusal_in_dialogs(scene).await {
                Some(asked @ Refusal::Asked(_)) => Some(asked),
                said => said.or_else(|| aftermath.refusal()),
            };
            if let Some(refusal) = refusal.filter(|_| !despite_errors) {
                self.saw(&document.host, &refusal.to_string());
                return Ok(Some(refusal));
            }
            let is_leaving = !has_left
                && (document.call::<Activity>(&Request::Activity).await).is_ok_and(|it| it.leaving)
                && self.is_loading(&document).await;
            let [brief, shown, sending] = limits.map(Deadline::has_passed);
            let is_over = match aftermath.work() {
                work if sending && (is_leaving || work == Work::Sending) => {
                    let cause = "The site has not answered in 30 seconds.";
                    return Err(ToolError::Uncertain(cause.into()).into());
                }
                _ if is_leaving => false,
                Work::None => true,
                Work::Brief => brief,
                Work::Shown => shown,
                Work::Sending => false,
            };
            if is_over {
                outcome.said = aftermath.answer();
                (outcome.said.iter()).for_each(|it| self.saw(&document.host, it));
                return Ok(None);
            }
            pause(100).await;
        }
    }

    /// Of the scene's document, or of the one in its place. `None` if that may not be read.
    async fn remarks_now(
        &self,
        scene: &Scene,
    ) -> Result<Option<(Rc<Document>, Remarks)>, ActionError> {
        let mut document = scene.document.clone();
        // A page may pass its reader on several times.
        for _ in 0..5 {
            // A page that was left may be frozen and not gone, and would keep a call waiting.
            document = match self.successor(&document).await {
                Ok(Some(document)) => document,
                Err(PageError::Replaced) => continue,
                Err(PageError::Blocked) => return Err(unanswered()),
                Err(PageError::NotLoaded) => {
                    let (status, words) = (0, String::new());
                    return Err(ToolError::Refused(Refusal::Status { status, words }).into());
                }
                Ok(None) | Err(_) => break,
            };
            self.touch(&document);
            match document.call(&Request::Remarks).await {
                Ok(remarks) => return Ok(Some((document, remarks))),
                Err(error) if error.is_departure() => {}
                Err(ActionError::Page(PageError::Blocked)) => return Err(unanswered()),
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// The document itself, or what its tab or its frame shows in its place.
    async fn successor(&self, document: &Rc<Document>) -> Result<Option<Rc<Document>>, PageError> {
        let (top, _) = Document::greet(document.tab).await?;
        if document.lineage().all(|it| it.id != top.id) {
            if loaded(document.tab).await? == Load::Blocked {
                return Err(PageError::Blocked);
            }
            return Document::top(document.tab).await.map(Some);
        }
        match &document.holder {
            Some(holder) if document.call::<Activity>(&Request::Activity).await.is_err() => {
                let (mut finder, origin) =
                    (FrameFinder::default(), access::origin_of(&document.site));
                let mut contents = finder.contents(&holder.frame, &holder.name, &origin).await;
                Ok(contents.documents.pop())
            }
            _ => Ok(Some(document.clone())),
        }
    }

    async fn is_loading(&self, document: &Document) -> bool {
        let tab = chrome::tabs::get(document.tab.0).await;
        tab.is_ok_and(|tab| tab.status == chrome::tabs::Status::Loading)
    }

    /// For a page that left before it could say.
    fn gesture_of_last(&self) -> Gesture {
        match &self.memory().last_facts {
            Some(facts) if facts.link => Gesture::Link,
            Some(facts) if facts.submits || facts.field => Gesture::Submit,
            _ => Gesture::Button,
        }
    }

    async fn refusal_in_dialogs(&self, scene: &Scene) -> Option<Refusal> {
        let mut raised = self.memory().raised.clone();
        let (top, _) = Document::greet(scene.document.tab).await.ok()?;
        if scene.document.lineage().any(|it| it.id == top.id) {
            let late = scene.document.call::<Vec<Dialog>>(&Request::Dialogs).await;
            raised.extend(late.unwrap_or_default());
        }
        raised.into_iter().find_map(|dialog| match dialog.kind {
            DialogKind::Alert => refusal::of_alert(&dialog.message),
            _ => (!dialog.accepted).then_some(Refusal::Asked(dialog.message)),
        })
    }

    /// An address that a step has loaded may have been answered with an error.
    async fn refusal_of_address(&self) -> Option<Refusal> {
        let (top, _) = Document::greet(self.current_tab()?).await.ok()?;
        let aftermath = Aftermath {
            before: &Remarks::default(),
            after: &top.call(&Request::Remarks).await.ok()?,
            has_left: true,
            gesture: Gesture::Link,
        };
        let refusal = aftermath.refusal()?;
        self.saw(&top.host, &refusal.to_string());
        Some(refusal)
    }
}

fn unanswered() -> ActionError {
    let cause = "The page has stopped answering: it shows a dialog, or it is busy.";
    ToolError::Uncertain(cause.into()).into()
}
