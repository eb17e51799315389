//! Keeps a tab that is behind another going.

use std::time::Duration;

use actions::{TabId, output::ScrollPosition};
use chrome::tabs::{self, Query};
use page_protocol::Request;
use wasm_bindgen_futures::spawn_local;

use crate::{
    clock::{Deadline, pause},
    document::Document,
};

/// Gives the user their own tab back, however the action ends.
pub struct Front(i32);

impl Front {
    /// The tab that is in front of `tab`, if one is.
    pub async fn before(tab: TabId) -> Option<Self> {
        let behind = tabs::get(tab.0).await.ok().filter(|tab| !tab.active)?;
        let in_front = Query {
            active: Some(true),
            window_id: Some(behind.window_id),
            ..Query::default()
        };
        Some(Self(tabs::query(in_front).await.ok()?.pop()?.id))
    }
}

impl Drop for Front {
    fn drop(&mut self) {
        let tab = self.0;
        spawn_local(async move { _ = tabs::activate(tab).await });
    }
}

/// Chrome tells a page's observers only when it draws a frame, and no script can reach those that the
/// page made as it loaded. So a list that seems to have ended is shown for a moment, and measured again.
pub async fn after_a_frame(document: &Document) -> Option<ScrollPosition> {
    let front = Front::before(document.tab).await?;
    tabs::activate(document.tab.0).await.ok()?;
    document.call::<()>(&Request::Drawn).await.ok()?;
    drop(front);
    document.call(&Request::Remeasure).await.ok()
}

/// Waits, and meanwhile has a hidden tab's timers keep their pace, if its site is allowed.
pub async fn wait(tab: Option<TabId>, duration: Duration) {
    let deadline = Deadline::after(duration);
    let ticking = async {
        let behind = tabs::get(tab?.0).await.ok().filter(|tab| !tab.active)?;
        while !deadline.has_passed() && Document::greet(TabId(behind.id)).await.is_ok() {
            pause(100).await;
        }
        Some(())
    };
    futures::join!(
        chrome::timer::within(duration, ticking),
        chrome::timer::sleep(duration)
    );
}
