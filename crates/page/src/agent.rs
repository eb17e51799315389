use std::{cell::RefCell, collections::HashSet, rc::Rc};

use actions::{
    Answer, Call, CapabilityCall, CapabilityPermit, Card, Deed, Field, Gate, Host, Index, Indices,
    LogEntry, Permit, Preferences, Provenance, SavePermit, TabId,
};
use serde_json::{Map, Value, json};

use crate::{
    ActionError, Control, Look,
    document::{Document, Element},
    listing::Listing,
    reading::Reading,
    run::{Recent, Run},
};

/// What the executors need from the side panel.
#[allow(
    async_fn_in_trait,
    reason = "the panel has one thread, so no future need be Send"
)]
pub trait Panel {
    async fn preferences(&self) -> Preferences;
    async fn approve(&self, card: Card) -> Answer;
    /// Shows a card, and asks Chrome for the site.
    async fn request_access(&self, origin: &str) -> bool;
    async fn save(&self, permit: SavePermit) -> Result<Value, String>;
    fn log(&self, entry: LogEntry);
}

/// One conversation's hands and eyes in the browser. Clones share their memory.
#[derive(Clone, Default)]
pub struct Agent(Rc<RefCell<Memory>>);

#[derive(Default)]
pub(crate) struct Memory {
    pub gate: Gate,
    pub indices: Indices<Element>,
    /// The default tab of the present turn, and the one that the turn began with.
    pub tab: Option<TabId>,
    pub first_tab: Option<TabId>,
    pub opened: HashSet<TabId>,
    /// The tabs whose ids the model has been given.
    pub shown_tabs: HashSet<TabId>,
    /// Sites that the user has refused access to in this turn.
    pub refused: HashSet<String>,
    /// The frames that have been listed, which are the ones worth watching for changes.
    pub frames: Vec<Rc<Document>>,
    /// The fields that failed forms did fill, until an outcome has reported them.
    pub unreported: Vec<(TabId, Field)>,
    pub listings: Recent<Listing>,
    pub readings: Recent<Reading>,
}

impl Agent {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn begin_turn(&self, tab: Option<TabId>, user_text: &str) {
        let mut memory = self.0.borrow_mut();
        (memory.tab, memory.first_tab) = (tab, tab);
        memory.refused.clear();
        memory.unreported.clear();
        memory.gate.provenance.user_said(user_text);
    }

    /// The tab that actions apply to unless they name another.
    pub fn tab(&self) -> Option<TabId> {
        self.0.borrow().tab
    }

    /// Notes page text that reached the model by another way than an action.
    pub fn saw(&self, url: &str, text: &str) {
        if let Some(host) = Host::of_url(url) {
            let provenance = &mut self.0.borrow_mut().gate.provenance;
            provenance.saw_link(url);
            provenance.saw_text(&host, &format!("{url} {text}"));
            provenance.visit(host);
        }
    }

    /// Lets the panel note what else the model has learnt.
    pub fn note(&self, note: impl FnOnce(&mut Provenance)) {
        note(&mut self.0.borrow_mut().gate.provenance);
    }

    /// What a model means by any names and made-up tabs in a call, for [`actions::meant`].
    pub async fn understand(
        &self,
        name: &str,
        params: &Value,
        panel: &impl Panel,
    ) -> Result<Map<String, Value>, ActionError> {
        Run::new(self, &self.0, name, panel)
            .understand(name, params)
            .await
    }

    /// The name under which the control at an index was listed.
    pub fn name_at(&self, index: Index) -> Option<String> {
        Some(self.0.borrow().indices.get(index)?.name.clone())
    }

    /// Runs one action of the table. Dropping the future clears its highlight and ends it.
    pub async fn run(
        &self,
        name: &str,
        params: &Value,
        panel: &impl Panel,
    ) -> Result<Value, ActionError> {
        let run = Run::new(self, &self.0, name, panel);
        match Call::parse(name, params)? {
            Call::ListTabs(_) => run.list_tabs().await,
            Call::ReadPage(call) => run.read_page(call).await,
            Call::GetElements(call) => run.get_elements(call).await,
            Call::Scroll(call) => run.scroll(call).await,
            Call::Wait(call) => run.wait(call).await,
            Call::Hover(call) => run.hover(call).await,
            Call::SwitchTab(call) => run.switch_tab(call).await,
            Call::OpenTab(call) => run.open_tab(call).await,
            Call::Navigate(call) => run.navigate(call).await,
            Call::CloseTab(call) => run.close_tab(call).await,
            Call::Click(call) => run.click(call).await,
            Call::Type(call) => run.type_text(call).await,
            Call::Select(call) => run.select(call).await,
            Call::PressKey(call) => run.press_key(call).await,
            Call::Drag(call) => run.drag(call).await,
            Call::FillForm(call) => run.fill_form(call).await,
            Call::Plan(plan) => Ok(json!({ "done": plan.done(), "of": plan.steps.len() })),
            Call::Save(call) => {
                let permit = run.pass_gate(Deed::Save(call.try_into()?)).await?;
                let permit = Permit::into_save(permit).ok_or(ActionError::Declined)?;
                panel.save(permit).await.map_err(ActionError::Save)
            }
        }
    }

    /// Takes a call of a plugin's capability through the same gate as a click.
    pub async fn authorize(
        &self,
        call: CapabilityCall,
        panel: &impl Panel,
    ) -> Result<CapabilityPermit, ActionError> {
        let name = call.name.clone();
        let permit = Run::new(self, &self.0, &name, panel)
            .pass_gate(Deed::Capability(call))
            .await?;
        permit.into_capability().ok_or(ActionError::Declined)
    }

    /// A first look at the turn's tab, if its site is allowed already and the page answers.
    pub async fn look(&self, panel: &impl Panel) -> Option<Look> {
        Run::new(self, &self.0, "browser_get_elements", panel)
            .first_look()
            .await
    }

    /// Every control of the turn's tab that matches `query`, as data rather than an outline.
    pub async fn controls(
        &self,
        query: Option<&str>,
        panel: &impl Panel,
    ) -> Result<Vec<Control>, ActionError> {
        Run::new(self, &self.0, "browser_get_elements", panel)
            .controls(None, query)
            .await
    }
}
