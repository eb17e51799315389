//! The actions on elements, up to the gate: each finds and highlights its targets and proposes
//! a deed.

use std::rc::Rc;

use actions::{
    ArgumentError, Deed, Field, Index, Listed, Rebinding, TabId,
    outline::Entry,
    parameters::{
        Click, Drag, FieldValue, FillForm, GetElements, Hover, PressKey, Scroll, Select, Type,
    },
};
use serde_json::Value;

use crate::{
    ActionError, Fault, Panel,
    aim::Purpose,
    document::{Document, Element},
    frames::{Barrier, Census},
    injection::{Expected, Request, Step},
    meaning::Meaning,
    report::name_target,
    run::Run,
};

impl<P: Panel> Run<'_, P> {
    pub async fn click(&self, call: Click) -> Result<Value, ActionError> {
        let listed = self.resolve(call.index, call.tab_id).await?;
        if listed.role == "frame" {
            return self.open_frame(&listed).await;
        }
        let target = self.target(call.index, call.tab_id, Purpose::Click).await?;
        self.propose(Deed::Click { target }).await
    }

    pub async fn type_text(&self, call: Type) -> Result<Value, ActionError> {
        let text = std::slice::from_ref(&call.text);
        match self.meaning(call.index, call.tab_id, text).await? {
            Meaning::Tick(ticks) => return self.tick(ticks, call.tab_id).await,
            Meaning::Choose => return self.choose(call.index, call.tab_id, text.to_vec()).await,
            Meaning::Click(_) | Meaning::AsAsked => {}
        }
        let target = self.target(call.index, call.tab_id, Purpose::Type).await?;
        self.propose(Deed::Type {
            target,
            text: call.text,
            press_enter: call.press_enter == Some(true),
        })
        .await
    }

    pub async fn select(&self, call: Select) -> Result<Value, ActionError> {
        let Select {
            index,
            options,
            tab_id,
        } = call;
        match self.meaning(index, tab_id, &options).await? {
            Meaning::Tick(ticks) => self.tick(ticks, tab_id).await,
            Meaning::Click(index) => self.click(Click { index, tab_id }).await,
            Meaning::Choose | Meaning::AsAsked => self.choose(index, tab_id, options).await,
        }
    }

    async fn choose(
        &self,
        index: Index,
        tab: Option<TabId>,
        options: Vec<String>,
    ) -> Result<Value, ActionError> {
        let target = self.target(index, tab, Purpose::Click).await?;
        self.propose(Deed::Select { target, options }).await
    }

    /// Sets toggles as a form's fields, and reports as an action on the first of them.
    async fn tick(&self, ticks: Vec<FieldValue>, tab: Option<TabId>) -> Result<Value, ActionError> {
        let mut outcome = self.fill_as_given(ticks, tab).await?;
        let first = outcome["fields"][0].clone();
        for name in ["target", "checked"] {
            outcome[name] = first[name].clone();
        }
        if let Some(fields) = outcome.as_object_mut()
            && fields.get("fields").is_some_and(|all| all[1].is_null())
        {
            fields.shift_remove("fields");
        }
        Ok(outcome)
    }

    pub async fn press_key(&self, call: PressKey) -> Result<Value, ActionError> {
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
        self.propose(Deed::PressKey { target, key }).await
    }

    pub async fn drag(&self, call: Drag) -> Result<Value, ActionError> {
        if call.index == call.to_index {
            return Err(ArgumentError::invalid("to_index", "another element than `index`").into());
        }
        let to = self
            .target(call.to_index, call.tab_id, Purpose::Inspect)
            .await?;
        let target = self.target(call.index, call.tab_id, Purpose::Click).await?;
        if self.listed(call.index)?.element.document.id
            != self.listed(call.to_index)?.element.document.id
        {
            return Err(ActionError::DragAcrossFrames);
        }
        self.propose(Deed::Drag { target, to }).await
    }

    pub async fn fill_form(&self, call: FillForm) -> Result<Value, ActionError> {
        let mut fields = Vec::new();
        for field in call.fields {
            let value = std::slice::from_ref(&field.value);
            // A value that means nothing fails in its turn, under the name of its field.
            match self.meaning(field.index, call.tab_id, value).await {
                Ok(Meaning::Tick(ticks)) => fields.extend(ticks),
                Ok(Meaning::Click(index)) => fields.push(FieldValue { index, ..field }),
                _ => fields.push(field),
            }
        }
        self.fill_as_given(fields, call.tab_id).await
    }

    async fn fill_as_given(
        &self,
        given: Vec<FieldValue>,
        tab: Option<TabId>,
    ) -> Result<Value, ActionError> {
        let mut fields = Vec::new();
        for field in given {
            // A field is often enabled by the one before it, so it is waited for only in its turn.
            let target = self.target(field.index, tab, Purpose::Inspect).await?;
            fields.push(Field {
                target,
                value: field.value,
            });
        }
        self.propose(Deed::FillForm { fields }).await
    }

    async fn propose(&self, deed: Deed) -> Result<Value, ActionError> {
        self.perform(self.pass_gate(deed).await?).await
    }

    pub async fn hover(&self, call: Hover) -> Result<Value, ActionError> {
        let target = self.target(call.index, call.tab_id, Purpose::Hover).await?;
        self.log_read(Some(&target.host));
        let element = self.listed(call.index)?.element;
        let expected = Expected {
            id: element.id,
            role: &target.role,
            name: &target.name,
            facts: None,
        };
        let watch = self.watch(&element.document).await?;
        let report = element
            .document
            .call(&Request::Perform {
                element: expected,
                step: Step::Hover,
            })
            .await;
        let mut outcome = self.outcome(watch, Some(&element), report).await?;
        name_target(&mut outcome, &target);
        Ok(outcome)
    }

    pub async fn scroll(&self, call: Scroll) -> Result<Value, ActionError> {
        let (listed, document) = match call.index {
            Some(index) => {
                let listed = self.resolve(index, call.tab_id).await?;
                let document = listed.element.document.clone();
                (Some(listed), document)
            }
            None => (None, self.enter(call.tab_id).await?),
        };
        self.log_read(Some(&document.host));
        let mut element = listed.as_ref().map(expect);
        let mut document = document;
        let watch = self.watch(&document).await?;
        // A document with nothing to scroll hands over to the frame that fills it, or to its parent.
        for _ in 0..MAX_HANDOVERS {
            self.touch(&document);
            let mut position: Value = document
                .call(&Request::Scroll {
                    element,
                    direction: call.direction,
                })
                .await?;
            let frame = serde_json::from_value::<Entry>(position["frame"].take()).ok();
            let next = match (frame, &document.holder) {
                (Some(frame), _) => inside(&document, &frame).await.ok(),
                (None, Some(holder))
                    if element.is_some() && position["size"] == position["visible"] =>
                {
                    Some(holder.frame.document.clone())
                }
                _ => None,
            };
            match next {
                Some(next) => (document, element) = (next, None),
                None => return self.scrolled(watch, position).await,
            }
        }
        Err(ActionError::SealedFrame)
    }

    /// The index of the element that has the focus, looking into frames.
    async fn focused(&self, tab: Option<TabId>) -> Result<Index, ActionError> {
        let mut document = self.enter(tab).await?;
        let mut entry: Entry = document.call(&Request::Focused).await?;
        while entry.frame.is_some() {
            document = inside(&document, &entry).await?;
            entry = document.call(&Request::Focused).await?;
        }
        self.index_of(document, &entry).ok_or(Fault::Gone.into())
    }

    /// The index of a control that the model has not named itself.
    pub fn index_of(&self, document: Rc<Document>, entry: &Entry) -> Option<Index> {
        let mut assigned = None;
        let element = Element {
            document,
            id: entry.id,
        };
        self.memory()
            .indices
            .assign(element, entry, Rebinding::Retire, |index| {
                assigned.insert(index).0 > 0
            });
        assigned
    }

    /// A click on a frame that the extension may not enter asks the user for its site.
    async fn open_frame(&self, listed: &Listed<Element>) -> Result<Value, ActionError> {
        let frame = &listed.element;
        let (entry, _) = self.aim(frame, expect(listed), Purpose::Hover).await?;
        let origin = entry.frame.unwrap_or_default();
        match Census::default()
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

pub fn expect(listed: &Listed<Element>) -> Expected<'_> {
    Expected {
        id: listed.element.id,
        role: &listed.role,
        name: &listed.name,
        facts: None,
    }
}

async fn inside(document: &Rc<Document>, frame: &Entry) -> Result<Rc<Document>, ActionError> {
    let origin = frame.frame.clone().unwrap_or_default();
    let element = Element {
        document: document.clone(),
        id: frame.id,
    };
    let mut contents = Census::default()
        .contents(&element, &frame.name, &origin)
        .await;
    match contents.barrier {
        None => contents.documents.pop().ok_or(ActionError::SealedFrame),
        Some(Barrier::NoAccess) => Err(crate::PageError::NoAccess { origin }.into()),
        Some(Barrier::Sealed) => Err(ActionError::SealedFrame),
    }
}
