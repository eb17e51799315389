//! With no panel open, another agent's cards show in a small window, since that agent is waiting. A
//! task's card waits for the panel.

use std::{pin::pin, time::Duration};

use chrome::{runtime, tabs, timer::within, windows};
use session::{Approval, ApprovalId, link::CARD_WINDOW_PAGE};

const SIZE: (u32, u32) = (400, 460);
/// An agent's next card often follows at once, and the window should not blink.
const LINGER: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct CardWindow {
    tab: Option<i32>,
    /// A window that the user has closed does not come back for the same cards.
    shown: Vec<ApprovalId>,
}

impl CardWindow {
    pub async fn follow(&mut self, waiting: &[Approval], has_panel: bool) {
        let due = Vec::from_iter(waiting.iter().filter(|_| !has_panel).map(|it| it.id));
        let has_new = due.iter().any(|id| !self.shown.contains(id));
        self.shown = due;
        if has_panel {
            self.close().await;
        } else if has_new && self.raise().await.is_none() {
            let opened = windows::open_popup(&runtime::url(CARD_WINDOW_PAGE), SIZE).await;
            self.tab = opened.ok().flatten().map(|tab| tab.id);
        }
    }

    /// Waits for `news`, and closes an empty window if that is long in coming.
    pub async fn close_unless<T>(&mut self, news: impl Future<Output = T>) -> T {
        let mut news = pin!(news);
        if self.tab.is_some() && self.shown.is_empty() {
            match within(LINGER, news.as_mut()).await {
                Some(news) => return news,
                None => self.close().await,
            }
        }
        news.await
    }

    async fn raise(&self) -> Option<()> {
        let tab = tabs::get(self.tab?).await.ok()?;
        windows::focus(tab.window_id).await.ok()
    }

    async fn close(&mut self) {
        if let Some(tab) = self.tab.take() {
            _ = tabs::remove(tab).await;
        }
    }
}
