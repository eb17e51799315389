//! Keeps the executors out of the sites that the user has taken back.

use std::cell::RefCell;

use actions::Host;
use extension_state::site_access::BlockedSites;

use crate::error::PageError;

thread_local! {
    /// A copy, since one action makes many calls into its page.
    static BLOCKED: RefCell<BlockedSites> = RefCell::default();
}

/// Each action and each read begins with this, and so does whatever follows a card.
pub async fn refresh() {
    BLOCKED.set(client::sites::blocked().await);
}

pub fn is_any_blocked() -> bool {
    BLOCKED.with_borrow(|sites| !sites.removed.is_empty())
}

pub fn check(url: &str) -> Result<(), PageError> {
    match BLOCKED.with_borrow(|sites| sites.is_blocked(url)) {
        true => Err(no_access(url)),
        false => Ok(()),
    }
}

/// For what is known by its host alone.
pub fn check_host(host: &Host) -> Result<(), PageError> {
    ["https", "http"]
        .iter()
        .try_for_each(|scheme| check(&format!("{scheme}://{host}")))
}

/// Whether the user has allowed the site itself, and has not taken it back.
pub async fn is_allowed(url: &str) -> bool {
    check(url).is_ok() && client::sites::is_granted(&origin_of(url)).await
}

pub fn no_access(url: &str) -> PageError {
    PageError::NoAccess {
        origin: origin_of(url),
    }
}

pub fn origin_of(url: &str) -> String {
    web_sys::Url::new(url).map_or_else(|_| url.to_owned(), |url| url.origin())
}
