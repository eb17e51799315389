//! The actions on elements, up to the gate: each finds and highlights its targets and proposes
//! an operation.

use actions::{
    Field, Index, Listed, Operation, Output, TabId,
    dialog::Acceptance,
    outline::Entry,
    output::{FieldOutcome, Outcome},
    parameters::{
        Click, Direction, FieldValue, FillForm, GetElements, Hover, PressKey, Scroll, Select, Type,
    },
};
use page_protocol::{Fault, Purpose, Request, Scrolled};
use session::ToolError;

use crate::{
    aim::expect,
    background,
    document::Element,
    error::ActionError,
    executor::Executor,
    frames::{Barrier, FrameFinder},
    meaning::Meaning,
    pointing::Mention,
};

impl Executor<'_> {
    pub async fn click(&self, call: Click) -> Result<Output, ActionError> {
        let how = (&call).try_into()?;
        let mention = Mention::of("", call.index, call.x, call.y)?;
        if let Some(index) = call.index {
            let listed = self.resolve(index, call.tab_id).await?;
            if listed.role == "frame" {
                return self.open_frame(&listed).await;
            }
        }
        let target = self.mentioned(mention, call.tab_id, Purpose::Click).await?;
        let accepts = self.acceptance(target.index, call.accept_dialog.as_deref());
        self.propose(Operation::Click {
            target,
            how,
            accepts,
        })
        .await
    }

    pub async fn type_text(&self, call: Type) -> Result<Output, ActionError> {
        let text = std::slice::from_ref(&call.text);
        match self.meaning(call.index, call.tab_id, text).await? {
            Meaning::Tick(ticks) => return self.tick(ticks, call.tab_id).await,
            Meaning::Choose(labels) => {
                return self.choose(call.index, call.tab_id, labels, None).await;
            }
            Meaning::Click(_) | Meaning::AsAsked => {}
        }
        let target = self.target(call.index, call.tab_id, Purpose::Type).await?;
        self.propose(Operation::Type {
            target,
            text: call.text,
            press_enter: call.press_enter == Some(true),
        })
        .await
    }

    pub async fn select(&self, call: Select) -> Result<Output, ActionError> {
        let Select {
            index,
            options,
            accept_dialog,
            tab_id,
        } = call;
        let accepts = self.acceptance(index, accept_dialog.as_deref());
        match self.meaning(index, tab_id, &options).await? {
            Meaning::Tick(ticks) => self.tick(ticks, tab_id).await,
            Meaning::Click(index) => {
                self.click(Click {
                    index: Some(index),
                    accept_dialog,
                    tab_id,
                    ..Click::default()
                })
                .await
            }
            Meaning::Choose(labels) => self.choose(index, tab_id, labels, accepts).await,
            Meaning::AsAsked => self.choose(index, tab_id, options, accepts).await,
        }
    }

    /// A value that turns out to choose an option which the gate has not seen goes to it again.
    async fn choose(
        &self,
        index: Index,
        tab: Option<TabId>,
        mut options: Vec<String>,
        accepts: Option<Acceptance>,
    ) -> Result<Output, ActionError> {
        let mut corrections = 0;
        loop {
            let target = self.target(index, tab, Purpose::Click).await?;
            match self
                .propose(Operation::Select {
                    target,
                    options: options.clone(),
                    accepts: accepts.clone(),
                })
                .await
            {
                Err(ActionError::Fault(Fault::UnapprovedOption { wanted, label }))
                    if corrections < options.len() =>
                {
                    corrections += 1;
                    if options.len() == 1 {
                        self.call.has_done_nothing();
                    }
                    (options.iter_mut().filter(|it| **it == wanted))
                        .for_each(|it| it.clone_from(&label));
                }
                result => return result,
            }
        }
    }

    /// Sets toggles as a form's fields, and reports as an action on the first of them.
    async fn tick(
        &self,
        ticks: Vec<FieldValue>,
        tab: Option<TabId>,
    ) -> Result<Output, ActionError> {
        let mut outcome = self.propose_outcome(self.form(ticks, tab).await?).await?;
        if let Some(FieldOutcome { target, state, .. }) = outcome.fields.first() {
            (outcome.target, outcome.state.checked) = (Some(target.clone()), state.checked);
        }
        if outcome.fields.len() == 1 {
            outcome.fields.clear();
        }
        Ok(outcome.into())
    }

    pub async fn press_key(&self, call: PressKey) -> Result<Output, ActionError> {
        let key = call.key.parse()?;
        let target = match call.index {
            Some(index) => self.target(index, call.tab_id, Purpose::Press).await?,
            None => {
                self.target(
                    self.focused(call.tab_id).await?,
                    call.tab_id,
                    Purpose::Inspect,
                )
                .await?
            }
        };
        let (index, tab_id) = (target.index, call.tab_id);
        let accepts = self.acceptance(index, call.accept_dialog.as_deref());
        match self
            .propose(Operation::PressKey {
                target,
                key,
                accepts,
            })
            .await
        {
            // An arrow or a letter would have moved a list, or a group of radio buttons, to this.
            Err(ActionError::Fault(Fault::UnapprovedOption { label, .. })) => {
                self.call.has_done_nothing();
                self.select(Select {
                    index,
                    options: vec![label],
                    accept_dialog: call.accept_dialog,
                    tab_id,
                })
                .await
            }
            result => result,
        }
    }

    pub async fn fill_form(&self, call: FillForm) -> Result<Output, ActionError> {
        let mut fields = Vec::new();
        for field in call.fields {
            let value = std::slice::from_ref(&field.value);
            // A value that means nothing fails in its turn, under the name of its field.
            match self.meaning(field.index, call.tab_id, value).await {
                Ok(Meaning::Tick(ticks)) => fields.extend(ticks),
                Ok(Meaning::Click(index)) => fields.push(FieldValue { index, ..field }),
                Ok(Meaning::Choose(labels)) => fields.push(FieldValue {
                    value: labels.concat(),
                    ..field
                }),
                _ => fields.push(field),
            }
        }
        self.propose(self.form(fields, call.tab_id).await?).await
    }

    async fn form(
        &self,
        given: Vec<FieldValue>,
        tab: Option<TabId>,
    ) -> Result<Operation, ActionError> {
        let mut fields = Vec::new();
        for field in given {
            // A field is often enabled by the one before it, so it is waited for only in its turn.
            let target = self.target(field.index, tab, Purpose::Inspect).await?;
            fields.push(Field {
                target,
                value: field.value,
            });
        }
        Ok(Operation::FillForm { fields })
    }

    pub async fn propose(&self, operation: Operation) -> Result<Output, ActionError> {
        self.propose_outcome(operation).await.map(Output::from)
    }

    async fn propose_outcome(&self, operation: Operation) -> Result<Outcome, ActionError> {
        let permit = self.permit(operation).await?;
        let mut outcome = match (permit.operation(), self.inputs(&permit)?.as_slice()) {
            (Operation::FillForm { fields }, inputs) => self.fill(fields, inputs).await?,
            (_, [input]) => self.perform(input).await?,
            _ => return Err(ToolError::Declined.into()),
        };
        outcome.filled_before = self.filled_before(permit.operation());
        Ok(outcome)
    }

    pub async fn hover(&self, call: Hover) -> Result<Output, ActionError> {
        let target = self.target(call.index, call.tab_id, Purpose::Hover).await?;
        let listed = self.listed(call.index)?;
        let document = &listed.element.document;
        let watch = self.watch(document).await?;
        let report = document
            .call(&Request::Hover {
                element: expect(&listed),
            })
            .await;
        let outcome = self.outcome(watch, Some(&listed.element), report).await?;
        Ok(outcome.on(&target).into())
    }

    pub async fn scroll(&self, call: Scroll) -> Result<Output, ActionError> {
        let (listed, document) = match call.index {
            Some(index) => {
                let listed = self.resolve(index, call.tab_id).await?;
                let document = listed.element.document.clone();
                (Some(listed), document)
            }
            None => (None, self.enter(call.tab_id).await?),
        };
        let mut element = listed.as_ref().map(expect);
        let mut document = document;
        let watch = self.watch(&document).await?;
        // A document with nothing to scroll hands over to the frame that fills it, or to its parent.
        for _ in 0..MAX_HANDOVERS {
            self.touch(&document);
            let request = Request::Scroll {
                element,
                direction: call.direction,
            };
            document = match (document.call(&request).await?, &document.holder) {
                (Scrolled::Frame(frame), _) => {
                    FrameFinder::default().inside(&document, &frame).await?
                }
                (Scrolled::Area { position, .. }, Some(holder))
                    if element.is_some() && position.size == position.visible =>
                {
                    holder.frame.document.clone()
                }
                (
                    Scrolled::Area {
                        mut position,
                        changed,
                    },
                    _,
                ) => {
                    if position.at_end && call.direction == Direction::Down {
                        position = background::after_a_frame(&document)
                            .await
                            .unwrap_or(position);
                    }
                    return Ok(self.scrolled(watch, position, changed).await.into());
                }
            };
            element = None;
        }
        Err(ActionError::SealedFrame)
    }

    /// The index of the element that has the focus, looking into frames.
    async fn focused(&self, tab: Option<TabId>) -> Result<Index, ActionError> {
        let mut document = self.enter(tab).await?;
        let mut entry: Entry = document.call(&Request::Focused).await?;
        while entry.frame.is_some() {
            document = FrameFinder::default().inside(&document, &entry).await?;
            entry = document.call(&Request::Focused).await?;
        }
        self.index_of(document, &entry).ok_or(Fault::Gone.into())
    }

    /// A click on a frame that the extension may not enter asks the user for its site.
    async fn open_frame(&self, listed: &Listed<Element>) -> Result<Output, ActionError> {
        let frame = &listed.element;
        let entry = self.aim(frame, expect(listed), Purpose::Hover).await?.entry;
        let origin = entry.frame.unwrap_or_default();
        match FrameFinder::default()
            .contents(frame, &entry.name, &origin)
            .await
            .barrier
        {
            Some(Barrier::NoAccess) => self.ask_for_access(&origin).await?,
            Some(Barrier::Sealed) => return Err(ActionError::SealedFrame),
            None => {}
        }
        self.get_elements(GetElements {
            query: None,
            cursor: None,
            tab_id: Some(frame.document.tab),
        })
        .await
    }
}

const MAX_HANDOVERS: usize = 8;
