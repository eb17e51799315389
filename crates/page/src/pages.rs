//! Hands each action to its executor.

use std::cell::RefCell;

use actions::{Call, Index, Output, TabId, output::PageOutline};
use async_trait::async_trait;
use session::{CallContext, Control, IndexedControl, Pages, ToolError};

use crate::{error::PageError, executor::Executor, memory::Memory};

/// The browser's tabs, as one caller knows them.
#[derive(Default)]
pub struct ChromePages(RefCell<Memory>);

#[async_trait(?Send)]
impl Pages for ChromePages {
    async fn run(&self, call: Call, context: &CallContext<'_>) -> Result<Output, ToolError> {
        let executor = Executor::begin(&self.0, context).await;
        Ok(match call {
            Call::ListTabs(_) => executor.list_tabs().await,
            Call::ReadPage(call) => executor.read_page(call).await,
            Call::GetElements(call) => executor.get_elements(call).await,
            Call::Screenshot(call) => executor.screenshot(call).await,
            Call::Scroll(call) => executor.scroll(call).await,
            Call::Wait(call) => executor.wait(call).await,
            Call::Hover(call) => executor.hover(call).await,
            Call::SwitchTab(call) => executor.switch_tab(call).await,
            Call::OpenTab(call) => executor.open_tab(call).await,
            Call::Navigate(call) => executor.navigate(call).await,
            Call::CloseTab(call) => executor.close_tab(call).await,
            Call::Click(call) => executor.click(call).await,
            Call::Type(call) => executor.type_text(call).await,
            Call::Select(call) => executor.select(call).await,
            Call::PressKey(call) => executor.press_key(call).await,
            Call::Drag(call) => executor.drag(call).await,
            Call::FillForm(call) => executor.fill_form(call).await,
            Call::Upload(call) => executor.upload(call).await,
            Call::SaveTable(call) => executor.save_table(call).await,
            // The session runs these itself.
            Call::Plan(_) | Call::Save(_) => {
                Err(PageError::Failed("no action on a tab".into()).into())
            }
        }?)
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

    fn control_at(&self, index: Index) -> Option<IndexedControl> {
        let listed = self.0.borrow().indices.get(index)?.clone();
        Some(IndexedControl {
            tab: listed.element.document.tab,
            role: listed.role,
            name: listed.name,
        })
    }

    fn forget_task(&self) {
        self.0.borrow_mut().unreported.clear();
    }
}
