//! Finding the station on this computer, and signing in with a code from its terminal.

use std::time::Duration;

use extension_state::{address::BaseUrl, api_error::ApiError, host_access, registry::Station};
use protocol::pairing::{ASK, CONFIRM, Confirmation, Offer};
use protocol::{Extra, Password};
use serde::Deserialize;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{RequestInit, Response};

use crate::http::{Request, decode, fetch};
use crate::stations::Arrival;
use crate::{access, auth, stations, worker};

const USUAL_ADDRESS: &str = "http://127.0.0.1:3900";
/// A station that writes the extension's folder leaves its address there.
const ADDRESS_FILE: &str = "station.json";
/// A station on this computer that is up answers at once.
const LIMIT: Duration = Duration::from_secs(10);

/// Where the local station would be.
pub async fn local_address() -> Option<BaseUrl> {
    #[derive(Deserialize)]
    struct Left {
        url: BaseUrl,
    }
    let left = async {
        let asked = fetch(&chrome::runtime::url(ADDRESS_FILE), &RequestInit::new()).ok()?;
        let file: Response = JsFuture::from(asked).await.ok()?.unchecked_into();
        let text = JsFuture::from(file.text().ok()?).await.ok()?.as_string()?;
        Some(decode::<Left>(text.as_bytes()).ok()?.url).filter(BaseUrl::is_loopback)
    };
    left.await.or(USUAL_ADDRESS.to_owned().try_into().ok())
}

/// Whether a station that pairs is there. It lets an extension ask this with no access to its host.
pub async fn is_offered_at(station: &BaseUrl) -> bool {
    let offer = auth::call(station, Request::get(ASK), LIMIT).await;
    offer.is_ok_and(|body| decode::<Offer>(&body).is_ok())
}

/// Has the station print a code, and then runs `typing` for as long as the user is at it. Access that
/// is new is given back after that, unless a saved station needs it. Call this in the click handler.
pub fn begin(
    station: BaseUrl,
    typing: impl Future<Output = ()>,
) -> impl Future<Output = Result<(), ApiError>> {
    access::borrow(&station.clone(), async move {
        let extras = auth::status(&station).await?.extras;
        if !(station.is_loopback() && extras.contains(&Extra::Pairing)) {
            return Err(ApiError::NoPairing);
        }
        let request = Request::post(ASK, &serde_json::Map::new())?;
        auth::call(&station, request, LIMIT).await?;
        typing.await;
        let pattern = host_access::pattern_for(&station);
        let saved = stations::load().await?;
        let needs_it = |it: &Station| host_access::serves(&pattern, &it.base_url);
        Ok(match saved.stations.iter().any(needs_it) {
            true => access::Afterwards::Keep,
            false => access::Afterwards::GiveBack,
        })
    })
}

pub async fn confirm(station: BaseUrl, code: Password, arrival: Arrival) -> Result<(), ApiError> {
    let request = Request::post(CONFIRM, &Confirmation { code })?;
    let auth = decode(&auth::call(&station, request, LIMIT).await?)?;
    worker::change(vec![arrival.change(station, auth)]).await
}
