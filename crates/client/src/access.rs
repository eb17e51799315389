//! Chrome's permission to reach a station.

use chrome::permissions::{self, Permissions};
use extension_state::{address::BaseUrl, api_error::ApiError, host_access};
use wasm_bindgen::prelude::*;

use crate::browser_fault;

fn permission_for(station: &BaseUrl) -> Permissions {
    Permissions::origins([host_access::pattern_for(station)])
}

pub async fn is_granted(station: &BaseUrl) -> bool {
    permissions::contains(&permission_for(station))
        .await
        .unwrap_or(false)
}

/// Asks for access, if it is missing. Call this in the click handler and await it later.
pub fn request(station: &BaseUrl) -> impl Future<Output = Result<(), ApiError>> + use<> {
    let answer = permissions::request(&permission_for(station));
    let station = station.clone();
    async move {
        match answer.await {
            Ok(true) => Ok(()),
            Ok(false) => Err(ApiError::NoPermission),
            // Outside a user gesture Chrome refuses to ask, even for what it has already granted.
            Err(_) if is_granted(&station).await => Ok(()),
            Err(refusal) => Err(browser_fault(refusal)),
        }
    }
}

/// Whether access is needed beyond the work that it was borrowed for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Afterwards {
    Keep,
    GiveBack,
}

/// Asks for access as [`request`] does, for the sake of `work`. Access that is new is given back if
/// the work says so or fails, or the page closes first: else the agent could read a site that nobody
/// meant to allow.
pub fn borrow<Work: Future<Output = Result<Afterwards, ApiError>>>(
    station: &BaseUrl,
    work: Work,
) -> impl Future<Output = Result<(), ApiError>> + use<Work> {
    let permission = permission_for(station);
    let was_held = permissions::contains(&permission);
    let allowed = request(station);
    async move {
        allowed.await?;
        if was_held.await != Ok(false) {
            return work.await.map(drop);
        }
        let on_closing = permission.clone();
        let _closing = OnClosing::new(move || drop(permissions::remove(&on_closing)));
        let result = work.await;
        if !matches!(result, Ok(Afterwards::Keep)) {
            permissions::remove(&permission)
                .await
                .map_err(browser_fault)?;
        }
        result.map(drop)
    }
}

/// Calls back if the page closes while this lives.
struct OnClosing(Closure<dyn Fn()>);

impl OnClosing {
    const EVENT: &str = "pagehide";

    fn new(callback: impl Fn() + 'static) -> Self {
        let listener = Closure::<dyn Fn()>::new(callback);
        web_sys::window().map(|page| {
            page.add_event_listener_with_callback(Self::EVENT, listener.as_ref().unchecked_ref())
        });
        Self(listener)
    }
}

impl Drop for OnClosing {
    fn drop(&mut self) {
        web_sys::window().map(|page| {
            page.remove_event_listener_with_callback(Self::EVENT, self.0.as_ref().unchecked_ref())
        });
    }
}
