//! Giving the agent a site, and taking it back.

use chrome::{
    ChromeError,
    permissions::{self, Permissions},
};
use extension_state::{
    host_access::ALL_URLS,
    site_access::{BlockedSites, covers},
};

use crate::key::Key;

/// The match patterns that the user has taken back.
pub const REMOVED: Key<Vec<String>> = Key::new("blocked-sites");

pub async fn blocked() -> BlockedSites {
    let removed = REMOVED.get().await;
    let granted = match removed.is_empty() {
        true => Vec::new(),
        false => permissions::all().await.unwrap_or_default().origins,
    };
    BlockedSites { removed, granted }
}

/// Asks Chrome for one site. It prompts only soon after a click or a key press, so call this in the
/// handler and await it later.
pub fn request(origin: &str) -> impl Future<Output = bool> + use<> {
    let origin = origin.trim_end_matches('/').to_owned();
    let answer = permissions::request(&Permissions::origins([format!("{origin}/*")]));
    async move {
        let unblock =
            |removed: &mut Vec<String>| removed.retain(|pattern| !covers(pattern, &origin));
        answer.await == Ok(true) && REMOVED.update(unblock).await.is_ok()
    }
}

/// Asks Chrome for screenshots of any tab, which it gives only with all sites. Those that the user
/// has taken back stay so.
pub fn request_capture() -> impl Future<Output = bool> {
    let answer = permissions::request(&Permissions::origins([ALL_URLS]));
    async move { answer.await == Ok(true) }
}

/// Whether the user has allowed a site, by more than a click on the toolbar icon.
pub async fn is_granted(origin: &str) -> bool {
    permissions::contains(&Permissions::origins([format!("{origin}/*")])).await == Ok(true)
}

pub async fn remove(pattern: String) -> Result<(), ChromeError> {
    let add = |removed: &mut Vec<String>| {
        removed.retain(|other| *other != pattern);
        removed.push(pattern.clone());
    };
    REMOVED.update(add).await?;
    permissions::remove(&Permissions::origins([pattern]))
        .await
        .map(drop)
}
