//! Gives a tab to the user for a while: when the agent asks them to, or when they reach into it.

use actions::{Host, Output, TabId, parameters::HandOver};
use chrome::tabs;
use client::settings::PAUSE_ON_TOUCH;
use page_protocol::Request;
use session::ToolError;

use crate::{
    document::Document,
    error::{ActionError, PageError},
    executor::Executor,
    tabs::summarized,
};

impl Executor<'_> {
    pub async fn hand_over(&self, call: HandOver) -> Result<Output, ActionError> {
        let tab = self.call.tab(call.tab_id)?;
        if !self.call.tabs().is_unwatched {
            tabs::activate(tab.0).await?;
        }
        self.wait_for_user(tab, Some(call.request)).await?;
        let mut result = self.moved_to(&summarized(tabs::get(tab.0).await?));
        self.show_page(tab, &mut result).await;
        Ok(Output::Outline(result))
    }

    /// Before a turn's write. What it planned for the page as it was is not done.
    pub async fn yield_if_touched(&self, tab: TabId) -> Result<(), ActionError> {
        if self.call.tabs().task.is_none() || !PAUSE_ON_TOUCH.get().await {
            return Ok(());
        }
        let touched = async {
            Document::greet(tab)
                .await
                .ok()?
                .0
                .call::<f64>(&Request::Touched)
                .await
                .ok()
        };
        if touched
            .await
            .is_none_or(|at| at <= self.untouched_since(tab))
        {
            return Ok(());
        }
        self.wait_for_user(tab, None).await?;
        let cause = "Not run: the user took over this tab, and has handed it back. Look at the page again, and go on.";
        Err(ToolError::Failed(cause.into()).into())
    }

    async fn wait_for_user(&self, tab: TabId, request: Option<String>) -> Result<(), ActionError> {
        let host =
            Host::of_url(&summarized(tabs::get(tab.0).await?).url).ok_or(PageError::Protected)?;
        self.call.hand_over(tab, host, request).await?;
        self.memory().handed_back.insert(tab, js_sys::Date::now());
        Ok(())
    }

    fn untouched_since(&self, tab: TabId) -> f64 {
        let memory = self.memory();
        (memory.handed_back.get(&tab)).map_or(memory.began, |at| at.max(memory.began))
    }
}
