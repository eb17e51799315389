//! Rotating a station's token pair.
//!
//! A refresh token works once, and the registry can change while it is on its way. So a refresh
//! has two halves, each run on the registry as it is stored at that moment.

use protocol::{AccessToken, RefreshToken, User};

use crate::address::BaseUrl;
use crate::api_error::ApiError;
use crate::registry::{Auth, Discarded, Registry, StationId};

/// One use of one refresh token. Callers whose attempts are equal share a single request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attempt {
    pub station: StationId,
    pub base_url: BaseUrl,
    pub token: RefreshToken,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Plan {
    /// Someone else has already replaced the rejected token.
    Use(AccessToken),
    Rotate(Attempt),
    SignedOut,
}

/// What to do for a caller whose token, if it names one, was `rejected`.
pub fn plan(registry: &Registry, id: &StationId, rejected: Option<&AccessToken>) -> Plan {
    let Some((station, auth)) = registry.station(id).zip(registry.auth(id)) else {
        return Plan::SignedOut;
    };
    if rejected.is_some_and(|rejected| *rejected != auth.access_token) {
        return Plan::Use(auth.access_token.clone());
    }
    Plan::Rotate(Attempt {
        station: id.clone(),
        base_url: station.base_url.clone(),
        token: auth.refresh_token.clone(),
    })
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settled {
    /// What the callers are told.
    pub reply: Result<AccessToken, ApiError>,
    /// A new pair that came too late to be stored.
    pub discarded: Option<Discarded>,
}

/// Takes in the station's `answer`, provided that the pair which it replaces is still stored.
pub fn settle(
    registry: &mut Registry,
    attempt: Attempt,
    answer: Result<Auth, ApiError>,
) -> Settled {
    let mut station = registry
        .station_mut(&attempt.station)
        .filter(|s| s.base_url == attempt.base_url);
    let replaced = station.as_deref_mut().filter(|station| {
        (station.auth.as_ref()).is_some_and(|auth| auth.refresh_token == attempt.token)
    });
    let mut discarded = None;
    match (replaced, answer) {
        (Some(station), Ok(mut new)) => {
            if let Some(old) = station.auth.take().filter(|_| new.user == User::default()) {
                new.user = old.user;
            }
            station.auth = Some(new);
        }
        (Some(station), Err(ApiError::Refused { status: 401, .. })) => station.end(None),
        (Some(station), Err(ApiError::Denied(reason))) => station.end(Some(reason)),
        (Some(_), Err(outage)) => {
            return Settled {
                reply: Err(outage),
                discarded,
            };
        }
        (None, Ok(late)) => {
            discarded = Some(Discarded {
                base_url: attempt.base_url,
                refresh_token: late.refresh_token,
            });
        }
        (None, Err(_)) => {}
    }
    let reply = station
        .and_then(|station| station.auth.as_ref())
        .map(|auth| auth.access_token.clone())
        .ok_or(ApiError::SignedOut);
    Settled { reply, discarded }
}
