//! The tab in front of the user, and what they have selected in it.

use std::time::Duration;

use actions::Host;
use conversation::context::{Item, MAX_SELECTION, Page, clip};
use leptos::{ev, prelude::*, task::spawn_local};
use page::{PageError, attachments::selection, tabs::active_tab};
use session::Tab;

use crate::tasks::Tasks;

/// With no resident content script, nothing reports a new selection, so the panel looks.
const LOOK_EVERY: Duration = Duration::from_millis(600);

thread_local! {
    static TAB: ArcRwSignal<Option<Tab>> = {
        chrome::tabs::on_change(|| spawn_local(async { drop(refresh_tab().await) }));
        spawn_local(async { drop(refresh_tab().await) });
        ArcRwSignal::new(None)
    };
}

pub fn front_tab() -> ReadSignal<Option<Tab>> {
    TAB.with(|tab| tab.read_only()).into()
}

async fn refresh_tab() -> Option<Tab> {
    let tab = active_tab().await;
    TAB.with(|known| {
        if *known.read_untracked() != tab {
            known.set(tab.clone());
        }
    });
    tab
}

pub fn page_of(tab: &Tab) -> Page {
    Page {
        url: tab.url.clone(),
        title: tab.title.clone(),
    }
}

#[derive(Clone, Copy)]
pub struct Front {
    pub tab: ReadSignal<Option<Tab>>,
    /// The last look at a tab.
    seen: RwSignal<Option<(Tab, Result<String, PageError>)>>,
    /// Chips that the user removed. Another selection or page brings a new one.
    dismissed: RwSignal<Vec<Item>>,
    /// Removed selections that the page has let go of since, until they are made again.
    lapsed: StoredValue<Vec<Item>>,
}

impl Front {
    /// The selection is read only while it is `wanted`.
    pub(super) fn watch(tasks: Tasks, wanted: Signal<bool>) -> Self {
        let front = Self {
            tab: front_tab(),
            seen: RwSignal::new(None),
            dismissed: RwSignal::default(),
            lapsed: StoredValue::default(),
        };
        let look = move || {
            if wanted.get_untracked() {
                tasks.spawn(front.look());
            }
        };
        Effect::new(move || {
            front.tab.track();
            wanted.track();
            look();
        });
        let focus = window_event_listener(ev::focus, move |_| look());
        on_cleanup(move || focus.remove());
        tasks.spawn(async move {
            loop {
                chrome::timer::sleep(LOOK_EVERY).await;
                if wanted.get_untracked() && !document().hidden() {
                    front.look().await;
                }
            }
        });
        front
    }

    /// Asks Chrome, which needs no access to the page. A question that was typed while the panel
    /// opened also waits for the first look, or it would go without the selection.
    pub async fn refresh_tab(self) -> Option<Tab> {
        let tab = refresh_tab().await;
        if self.seen.read_untracked().is_none() {
            chrome::timer::within(LOOK_EVERY, self.look()).await;
        }
        tab
    }

    /// The selection if there is one, else the tab's address and title.
    pub fn item(self) -> Option<Item> {
        let tab = self
            .tab
            .get()
            .filter(|tab| Host::of_url(&tab.url).is_some())?;
        let page = page_of(&tab);
        let selected = self
            .look_at(&tab)
            .and_then(Result::ok)
            .filter(|text| !text.is_empty());
        let selection = selected.map(|text| Item::Selection {
            page: page.clone(),
            text,
        });
        selection
            .into_iter()
            .chain([Item::CurrentTab(page)])
            .find(|item| !self.was_dismissed(item))
    }

    /// Whether the user has taken this selection off, even if it is no longer on the page.
    pub fn is_unwanted(self, item: &Item) -> bool {
        self.was_dismissed(item)
            || (self.lapsed.read_value().iter()).any(|it| item.was_removed_as(it))
    }

    fn was_dismissed(self, item: &Item) -> bool {
        (self.dismissed.read().iter()).any(|removed| item.was_removed_as(removed))
    }

    pub fn dismiss(self, item: Item) {
        self.dismissed.write().push(item);
    }

    /// The origin that Chrome must allow before a selection can be seen.
    pub fn missing_access(self) -> Option<String> {
        match self.look_at(&self.tab.get()?)? {
            Err(PageError::NoAccess { origin }) => Some(origin),
            _ => None,
        }
    }

    /// Whether the tab's outline can go with a question.
    pub fn is_readable(self) -> bool {
        self.tab
            .get()
            .and_then(|tab| self.look_at(&tab))
            .is_some_and(|it| it.is_ok())
    }

    fn look_at(self, tab: &Tab) -> Option<Result<String, PageError>> {
        let (seen, outcome) = self.seen.get()?;
        (seen.id == tab.id && seen.url == tab.url).then_some(outcome)
    }

    async fn look(self) {
        let Some(tab) = self.tab.get_untracked() else {
            return;
        };
        let outcome = selection(tab.id)
            .await
            .map(|text| clip(text.trim(), MAX_SELECTION));
        // Selecting the same words again is asking for them again.
        match outcome.as_deref() {
            Ok("") => {
                let is_here = |item: &mut Item| item.site_text().is_some_and(|it| it.0 == tab.url);
                let mut dismissed = self.dismissed.write_untracked();
                self.lapsed
                    .write_value()
                    .extend(dismissed.extract_if(.., is_here));
            }
            Ok(text) => {
                (self.lapsed.write_value()).retain(|it| it.site_text() != Some((&tab.url, text)))
            }
            Err(_) => {}
        }
        let seen = Some((tab, outcome));
        if *self.seen.read_untracked() != seen {
            self.seen.set(seen);
        }
    }
}
