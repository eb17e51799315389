//! The saved stations. Pages read them straight from storage, and change them through the worker.

use std::rc::Rc;

use chrome::{Listener, storage::LOCAL};
use extension_state::address::{AddressError, BaseUrl};
use extension_state::api_error::ApiError;
use extension_state::registry::{Auth, Change, Registry, StationId};
use extension_state::stored::{
    LEGACY_KEY, REGISTRY_KEY, Reading, panel_prefix, read_legacy, read_registry,
};
use protocol::LoginRequest;
use serde_json::Value;
use wasm_bindgen_futures::spawn_local;

use crate::{access, auth, browser_fault, worker};

/// The registry as storage holds it now.
#[derive(Default)]
pub struct Snapshot {
    pub registry: Registry,
    /// It was converted from the older single sign-in.
    pub legacy: bool,
    /// The key and value that could not be read whole.
    pub unreadable: Option<(&'static str, Value)>,
}

impl Snapshot {
    /// Whether storage holds the registry in today's form, with nothing to set aside.
    pub fn is_current(&self) -> bool {
        !self.legacy && self.unreadable.is_none()
    }
}

/// Reads without writing or waking the worker.
pub async fn read() -> Result<Snapshot, ApiError> {
    let mut items = LOCAL
        .get_many(&[REGISTRY_KEY, LEGACY_KEY])
        .await
        .map_err(browser_fault)?;
    let mut take = |key| Some((key, items.remove(key).filter(|value| !value.is_null())?));
    let Some((key, value)) = take(REGISTRY_KEY).or_else(|| take(LEGACY_KEY)) else {
        return Ok(Snapshot::default());
    };
    let legacy = key == LEGACY_KEY;
    let reading = if legacy {
        read_legacy(&value)
    } else {
        read_registry(&value)
    };
    let unreadable = matches!(reading, Reading::Salvaged(_)).then_some((key, value));
    Ok(Snapshot {
        registry: reading.into_value(),
        legacy,
        unreadable,
    })
}

/// The registry. Only an older or unreadable one makes this wait for the worker.
pub async fn load() -> Result<Registry, ApiError> {
    let snapshot = read().await?;
    // If the worker cannot rewrite it, the converted copy still serves, and the next load tries again.
    if snapshot.is_current() || worker::change(Vec::new()).await.is_err() {
        return Ok(snapshot.registry);
    }
    Ok(read().await?.registry)
}

/// Calls `callback` after every change, a token's rotation included.
pub fn watch(callback: impl Fn(Registry) + 'static) -> Listener {
    let callback = Rc::new(callback);
    LOCAL.on_changed(move |keys| {
        if keys
            .iter()
            .any(|key| key == REGISTRY_KEY || key == LEGACY_KEY)
        {
            let callback = Rc::downgrade(&callback);
            spawn_local(async move {
                if let (Ok(registry), Some(callback)) = (load().await, callback.upgrade()) {
                    callback(registry);
                }
            });
        }
    })
}

/// Reads an address as people type or paste it.
pub fn parse_address(typed: &str) -> Result<BaseUrl, AddressError> {
    BaseUrl::from_typed(typed, |url| Some(web_sys::Url::new(url).ok()?.origin()))
}

/// Where the user signs in, which decides whether the panel follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// By its address: the station is saved if it is new, and switched to.
    Adding,
    /// On a saved station's own form, which leaves a station that is in use the active one.
    Returning,
}

impl Arrival {
    pub(crate) fn change(self, base_url: BaseUrl, auth: Auth) -> Change {
        match self {
            Self::Adding => Change::SignIn { base_url, auth },
            Self::Returning => Change::Renew { base_url, auth },
        }
    }
}

/// This may ask for access to the station, so call it in the click handler and await it later.
pub fn sign_in(
    base_url: BaseUrl,
    login: LoginRequest,
    arrival: Arrival,
) -> impl Future<Output = Result<(), ApiError>> {
    access::borrow(&base_url.clone(), async move {
        let auth = auth::login(&base_url, &login).await?;
        worker::change(vec![arrival.change(base_url, auth)]).await?;
        Ok(access::Afterwards::Keep)
    })
}

/// Saves stations, signed out, under the given names. Those already saved stay as they are.
pub async fn add(stations: impl IntoIterator<Item = (BaseUrl, String)>) -> Result<(), ApiError> {
    worker::change(
        stations
            .into_iter()
            .map(|(base_url, name)| Change::Add { base_url, name })
            .collect(),
    )
    .await
}

pub async fn activate(id: StationId) -> Result<(), ApiError> {
    worker::change(vec![Change::Activate { id }]).await
}

pub async fn sign_out(id: StationId) -> Result<(), ApiError> {
    worker::change(vec![Change::SignOut { id }]).await
}

pub async fn rename(id: StationId, name: String) -> Result<(), ApiError> {
    worker::change(vec![Change::Rename { id, name }]).await
}

/// Signs out at the old address, and gives up access to it as [`remove`] does.
pub async fn move_to(id: StationId, base_url: BaseUrl) -> Result<(), ApiError> {
    worker::change(vec![Change::Move { id, base_url }]).await
}

/// Also gives up access to the station's origin, unless another station shares that grant.
pub async fn remove(id: StationId) -> Result<(), ApiError> {
    let prefix = panel_prefix(&id);
    worker::change(vec![Change::Remove { id }]).await?;
    // Only a removal does this. A station that is merely missing may be in a value set aside.
    crate::page_store::remove_under(&prefix);
    Ok(())
}
