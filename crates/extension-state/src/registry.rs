//! The saved stations, and every change that can be made to them.

use std::fmt;

use protocol::RefreshToken;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::address::BaseUrl;
use crate::api_error::Denial;

/// The longest name that a station keeps, in characters.
pub const MAX_NAME_CHARS: usize = 80;

/// A token pair and its user, stored as the station sent them.
pub type Auth = protocol::SignedIn;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StationId(pub String);

/// djb2. Its values are stored, so it never changes.
pub fn short_hash(text: &str) -> u32 {
    let step = |hash: u32, unit: u16| hash.wrapping_mul(33).wrapping_add(unit.into());
    text.encode_utf16().fold(5381, step)
}

impl StationId {
    /// Derived from the origin alone, so that two contexts that migrate at once agree.
    pub fn of(base_url: &BaseUrl) -> Self {
        let hash = short_hash(base_url.as_str());
        let digits: Vec<char> =
            std::iter::successors(Some(hash), |rest| (*rest >= 36).then_some(rest / 36))
                .filter_map(|rest| char::from_digit(rest % 36, 36))
                .collect();
        Self(format!("st-{}", digits.iter().rev().collect::<String>()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for StationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Station {
    pub id: StationId,
    pub base_url: BaseUrl,
    #[serde(default)]
    pub name: String,
    pub auth: Option<Auth>,
    /// Why it is signed out, where that was not the user's doing and the reason is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ended: Option<Denial>,
    /// Fields that another release added, written back untouched.
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Registry {
    pub stations: Vec<Station>,
    pub active_id: Option<StationId>,
    /// Fields that another release added, written back untouched.
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

/// A change that a page asks for. One that names a station which is gone does nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(
    tag = "kind",
    rename_all = "kebab-case",
    rename_all_fields = "camelCase"
)]
pub enum Change {
    /// Saves a station, signed out, unless its origin is already saved.
    Add {
        base_url: BaseUrl,
        name: String,
    },
    /// Saves the station if it is new, and switches to it.
    SignIn {
        base_url: BaseUrl,
        auth: Auth,
    },
    /// Signs in to a saved station. The active one stays so, unless it is signed out.
    Renew {
        base_url: BaseUrl,
        auth: Auth,
    },
    SignOut {
        id: StationId,
    },
    /// Signs out of the station at this origin, which has turned out to be too new.
    Retire {
        base_url: BaseUrl,
    },
    /// Gives a station another address, unless one is saved there. A token never goes to another
    /// origin, so this signs out. The id stays, and with it the station's drafts and schedules.
    Move {
        id: StationId,
        base_url: BaseUrl,
    },
    /// A blank name restores the default one.
    Rename {
        id: StationId,
        name: String,
    },
    Activate {
        id: StationId,
    },
    Remove {
        id: StationId,
    },
}

/// A sign-in that the extension no longer holds, and that its station may still honour.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Discarded {
    pub base_url: BaseUrl,
    pub refresh_token: RefreshToken,
}

impl Station {
    /// Whether it may be asked for plugins. It lends only if it also announces them.
    pub fn may_lend(&self) -> bool {
        self.base_url.is_loopback() && self.auth.is_some()
    }

    fn replace_auth(&mut self, auth: Option<Auth>) -> Option<Discarded> {
        self.ended = None;
        let old = std::mem::replace(&mut self.auth, auth)?;
        let kept = self
            .auth
            .as_ref()
            .is_some_and(|new| new.refresh_token == old.refresh_token);
        (!kept).then(|| Discarded {
            base_url: self.base_url.clone(),
            refresh_token: old.refresh_token,
        })
    }

    /// Drops a sign-in that there is no revoking.
    pub(crate) fn end(&mut self, reason: Option<Denial>) {
        (self.auth, self.ended) = (None, reason);
    }

    fn move_to(&mut self, base_url: BaseUrl) -> Option<Discarded> {
        let discarded = self.replace_auth(None);
        let has_default_name = self.name == self.base_url.authority();
        self.base_url = base_url;
        if has_default_name {
            self.rename("");
        }
        discarded
    }

    pub(crate) fn rename(&mut self, name: &str) {
        let words: Vec<_> = name.split_whitespace().collect();
        self.name = match words.as_slice() {
            [] => self.base_url.authority().to_owned(),
            words => words.join(" ").chars().take(MAX_NAME_CHARS).collect(),
        };
    }
}

impl Registry {
    pub fn active(&self) -> Option<&Station> {
        self.station(self.active_id.as_ref()?)
    }

    pub fn station(&self, id: &StationId) -> Option<&Station> {
        self.stations.iter().find(|station| station.id == *id)
    }

    pub fn at(&self, base_url: &BaseUrl) -> Option<&Station> {
        self.stations
            .iter()
            .find(|station| station.base_url == *base_url)
    }

    pub fn auth(&self, id: &StationId) -> Option<&Auth> {
        self.station(id)?.auth.as_ref()
    }

    /// Makes the change, and returns the sign-in that it dropped, if any.
    pub fn apply(&mut self, change: Change) -> Option<Discarded> {
        let discarded = match change {
            Change::Add { base_url, name } => {
                self.save(base_url, &name);
                None
            }
            Change::SignIn { base_url, auth } => {
                let id = self.save(base_url, "");
                self.active_id = Some(id.clone());
                self.station_mut(&id)?.replace_auth(Some(auth))
            }
            Change::Renew { base_url, auth } => {
                let Some(id) = self.at(&base_url).map(|station| station.id.clone()) else {
                    return Some(Discarded {
                        base_url,
                        refresh_token: auth.refresh_token,
                    });
                };
                if self.active().is_none_or(|active| active.auth.is_none()) {
                    self.active_id = Some(id.clone());
                }
                self.station_mut(&id)?.replace_auth(Some(auth))
            }
            Change::SignOut { id } => self.station_mut(&id)?.replace_auth(None),
            Change::Retire { base_url } => {
                let id = self.at(&base_url)?.id.clone();
                self.station_mut(&id)?.end(Some(Denial::TooNew));
                None
            }
            Change::Move { base_url, .. } if self.at(&base_url).is_some() => None,
            Change::Move { id, base_url } => self.station_mut(&id)?.move_to(base_url),
            Change::Rename { id, name } => {
                self.station_mut(&id)?.rename(&name);
                None
            }
            Change::Activate { id } => {
                self.active_id = Some(self.station(&id)?.id.clone());
                None
            }
            Change::Remove { id } => {
                let position = self.stations.iter().position(|station| station.id == id)?;
                self.stations.remove(position).replace_auth(None)
            }
        };
        self.ensure_active();
        discarded
    }

    pub(crate) fn station_mut(&mut self, id: &StationId) -> Option<&mut Station> {
        self.stations.iter_mut().find(|station| station.id == *id)
    }

    /// Falls back to a station that is ready to use, or else to the first.
    pub(crate) fn ensure_active(&mut self) {
        if self.active().is_none() {
            let signed_in = self.stations.iter().find(|station| station.auth.is_some());
            self.active_id = signed_in
                .or(self.stations.first())
                .map(|station| station.id.clone());
        }
    }

    fn save(&mut self, base_url: BaseUrl, name: &str) -> StationId {
        if let Some(known) = self.at(&base_url) {
            return known.id.clone();
        }
        // The hash has 32 bits, and two origins under one id would get each other's tokens.
        let mut id = StationId::of(&base_url);
        while self.station(&id).is_some() {
            id.0.push('+');
        }
        let mut station = Station {
            id: id.clone(),
            base_url,
            name: String::new(),
            auth: None,
            ended: None,
            rest: Map::new(),
        };
        station.rename(name);
        self.stations.push(station);
        id
    }
}
