//! Hands each action to its executor.

use std::cell::RefCell;

use actions::{Call, Index, Output, TabId, output::PageOutline};
use async_trait::async_trait;
use serde_json::{Value, json};
use session::{
    CallContext, Control, IndexedControl, Pages, ToolError,
    lending::{PageTool, PageToolUse},
};

use crate::{
    error::{ActionError, PageError},
    executor::Executor,
    memory::Memory,
};

/// The browser's tabs, as one caller knows them.
#[derive(Default)]
pub struct ChromePages(RefCell<Memory>);

impl ChromePages {
    /// Indices hold; a cursor does not, and its call says to begin again.
    pub fn unpack(packed: Value) -> Self {
        Self(serde_json::from_value(packed).unwrap_or_default())
    }
}

#[async_trait(?Send)]
impl Pages for ChromePages {
    async fn run(&self, call: Call, context: &CallContext<'_>) -> Result<Output, ToolError> {
        let executor = Executor::begin(&self.0, context).await;
        Ok(executor.run(call).await?)
    }

    async fn replay(
        &self,
        call: Call,
        despite_errors: bool,
        context: &CallContext<'_>,
    ) -> Result<Output, ToolError> {
        let executor = Executor::begin(&self.0, context).await;
        let scene = executor.attend(&call).await?;
        let output = executor.run(call).await?;
        Ok(executor.see_through(scene, output, despite_errors).await?)
    }

    async fn control_under(
        &self,
        point: [f64; 2],
        context: &CallContext<'_>,
    ) -> Result<Option<Control>, ToolError> {
        let executor = Executor::begin(&self.0, context).await;
        Ok(Some(executor.control_under(point).await?))
    }

    async fn look(&self, context: &CallContext<'_>) -> Option<PageOutline> {
        Executor::begin(&self.0, context).await.first_look().await
    }

    async fn controls(
        &self,
        tab: Option<TabId>,
        query: Option<&str>,
        context: &CallContext<'_>,
    ) -> Result<Vec<Control>, ToolError> {
        Ok(Executor::begin(&self.0, context)
            .await
            .controls(tab, query)
            .await?)
    }

    async fn declared_tools(&self, context: &CallContext<'_>) -> Vec<PageTool> {
        Executor::begin(&self.0, context)
            .await
            .offered_tools()
            .await
    }

    async fn use_tool(
        &self,
        wanted: PageToolUse,
        context: &CallContext<'_>,
    ) -> Result<Output, ToolError> {
        Ok(Executor::begin(&self.0, context)
            .await
            .use_tool(wanted)
            .await?)
    }

    fn control_at(&self, index: Index) -> Option<IndexedControl> {
        let listed = self.0.borrow().indices.get(index)?.clone();
        Some(IndexedControl {
            tab: listed.element.document.tab,
            role: listed.role,
            name: listed.name,
        })
    }

    fn forget_task(&self) {
        let mut memory = self.0.borrow_mut();
        memory.unreported.clear();
        memory.began = js_sys::Date::now();
    }

    async fn before_write(&self, tab: TabId, context: &CallContext<'_>) -> Result<(), ToolError> {
        Ok(Executor::begin(&self.0, context)
            .await
            .yield_if_touched(tab)
            .await?)
    }

    fn pack(&self) -> Value {
        json!(*self.0.borrow())
    }
}

impl Executor<'_> {
    async fn run(&self, call: Call) -> Result<Output, ActionError> {
        match call {
            Call::ListTabs(_) => self.list_tabs().await,
            Call::ReadPage(call) => self.read_page(call).await,
            Call::GetElements(call) => self.get_elements(call).await,
            Call::Screenshot(call) => self.screenshot(call).await,
            Call::Scroll(call) => self.scroll(call).await,
            Call::Wait(call) => self.wait(call).await,
            Call::Hover(call) => self.hover(call).await,
            Call::SwitchTab(call) => self.switch_tab(call).await,
            Call::OpenTab(call) => self.open_tab(call).await,
            Call::Navigate(call) => self.navigate(call).await,
            Call::CloseTab(call) => self.close_tab(call).await,
            Call::Click(call) => self.click(call).await,
            Call::Type(call) => self.type_text(call).await,
            Call::Select(call) => self.select(call).await,
            Call::PressKey(call) => self.press_key(call).await,
            Call::Drag(call) => self.drag(call).await,
            Call::FillForm(call) => self.fill_form(call).await,
            Call::Upload(call) => self.upload(call).await,
            Call::SaveTable(call) => self.save_table(call).await,
            Call::HandOver(call) => self.hand_over(call).await,
            // The session runs these itself.
            Call::Plan(_) | Call::Save(_) => {
                Err(PageError::Failed("no action on a tab".into()).into())
            }
        }
    }
}
