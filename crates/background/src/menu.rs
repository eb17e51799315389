//! The optional right-click menu for a selection.

use chrome::context_menus::{self, Item};
use chrome::{ChromeError, i18n, json::from_js, locks, storage::SESSION};
use extension_state::worker::{PENDING_REQUEST_KEY, PendingRequest};
use wasm_bindgen::prelude::*;

use crate::report;

/// Each item's id, which is a `MenuChoice`, and its title's name in `_locales`.
const ITEMS: [(&str, &str); 3] = [
    ("explain", "menuExplain"),
    ("translate", "menuTranslate"),
    ("save", "menuSave"),
];

/// Puts the items in Chrome's menu, replacing any that are there.
#[wasm_bindgen(js_name = installMenu)]
pub async fn install_menu() {
    install().await.unwrap_or_else(report);
}

async fn install() -> Result<(), ChromeError> {
    // Chrome refuses an id that exists, so two installs must not interleave.
    let _lock = locks::acquire(context_menus::PERMISSION).await?;
    context_menus::remove_all().await?;
    ITEMS.into_iter().try_for_each(|(id, title)| {
        context_menus::create(&Item {
            id,
            title: &i18n::message(title),
            contexts: &["selection"],
            document_url_patterns: &["http://*/*", "https://*/*", "file:///*"],
        })
    })
}

/// Leaves the user's choice for the panel, which may still be opening.
#[wasm_bindgen(js_name = leaveRequest)]
pub async fn leave_request(request: JsValue) {
    let left = async {
        SESSION
            .set(PENDING_REQUEST_KEY, &from_js::<PendingRequest>(&request)?)
            .await
    };
    left.await.unwrap_or_else(report);
}
