//! Reading stored values that may be old, corrupt or from a newer release.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::address::BaseUrl;
use crate::registry::{Auth, Change, Registry, Station, StationId};

pub const REGISTRY_KEY: &str = "stations";
/// The single sign-in of releases that knew only one station.
pub const LEGACY_KEY: &str = "auth";
/// What the key of every value that was set aside begins with.
pub const ASIDE_PREFIX: &str = "set-aside:";

/// What the keys begin with under which the panel keeps a station's drafts in `localStorage`.
pub fn panel_prefix(station: &StationId) -> String {
    format!("panel/{station}/")
}

/// A registry with no `version` field has this one.
const REGISTRY_VERSION: u64 = 1;

/// Where the unreadable value of `key` is kept, given the time in Unix milliseconds.
pub fn aside_key(key: &str, now_ms: u64) -> String {
    format!("{ASIDE_PREFIX}{key}:{now_ms}")
}

/// The key that a value had before it was set aside.
pub fn aside_origin(aside_key: &str) -> &str {
    let stamped = aside_key.strip_prefix(ASIDE_PREFIX).unwrap_or(aside_key);
    stamped.rsplit_once(':').map_or(stamped, |(key, _)| key)
}

/// What could be read of a stored value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reading<T> {
    Whole(T),
    /// The original must be set aside before anything is written in its place.
    Salvaged(T),
}

impl<T> Reading<T> {
    pub fn into_value(self) -> T {
        match self {
            Self::Whole(value) | Self::Salvaged(value) => value,
        }
    }
}

/// Reads a setting. Of a list that is partly unreadable, the readable entries are kept.
pub fn read_setting<T: Serialize + DeserializeOwned + Default>(
    stored: Option<&Value>,
) -> Reading<T> {
    let Some(stored) = stored.filter(|value| !value.is_null()) else {
        return Reading::Whole(T::default());
    };
    if let Ok(value) = T::deserialize(stored) {
        // A newer release may have added fields, which the next write would drop.
        let is_whole = serde_json::to_value(&value).is_ok_and(|kept| has_fields_of(&kept, stored));
        return if is_whole {
            Reading::Whole(value)
        } else {
            Reading::Salvaged(value)
        };
    }
    let fits = |entry: &&Value| T::deserialize(&Value::Array(vec![(*entry).clone()])).is_ok();
    let readable = stored
        .as_array()
        .map(|list| list.iter().filter(fits).cloned().collect::<Value>());
    Reading::Salvaged(
        readable
            .and_then(|list| T::deserialize(&list).ok())
            .unwrap_or_default(),
    )
}

fn has_fields_of(kept: &Value, stored: &Value) -> bool {
    match stored {
        Value::Object(fields) => (fields.iter())
            .all(|(name, value)| kept.get(name).is_some_and(|it| has_fields_of(it, value))),
        Value::Array(items) => {
            (items.iter().enumerate()).all(|(at, item)| has_fields_of(&kept[at], item))
        }
        _ => true,
    }
}

/// What these entries take of the quota. Chrome counts JSON, in which it escapes `<` and the two
/// Unicode separators too.
pub fn quota_size(entries: &Map<String, Value>) -> usize {
    let escaped = |c: char| match c {
        '<' | '\u{2028}' | '\u{2029}' => r"\u0000".len(),
        _ => c.len_utf8(),
    };
    let size = |value: &Value| value.to_string().chars().map(escaped).sum::<usize>();
    (entries.iter())
        .map(|(key, value)| key.len() + size(value))
        .sum()
}

/// Reads the value of [`REGISTRY_KEY`], keeping every station that can still be understood.
pub fn read_registry(stored: &Value) -> Reading<Registry> {
    let known_version = stored
        .get("version")
        .is_none_or(|version| *version == REGISTRY_VERSION);
    let whole = Registry::deserialize(stored).ok().filter(|_| known_version);
    let mut intact = whole.is_some();
    let mut registry = whole.unwrap_or_else(|| salvage(stored));
    for mut station in std::mem::take(&mut registry.stations) {
        if station.name.trim().is_empty() {
            station.rename("");
        }
        let is_known = registry.station(&station.id).is_some();
        let is_twin =
            |kept: &&mut Station| kept.id == station.id || kept.base_url == station.base_url;
        let Some(kept) = registry.stations.iter_mut().find(is_twin) else {
            registry.stations.push(station);
            continue;
        };
        intact = false;
        // An import could once save an origin twice, with its default port and without.
        if !is_known && kept.auth.is_none() && station.auth.is_some() {
            *kept = station;
        }
    }
    registry.ensure_active();
    if intact {
        Reading::Whole(registry)
    } else {
        Reading::Salvaged(registry)
    }
}

/// Converts the value of [`LEGACY_KEY`].
pub fn read_legacy(stored: &Value) -> Reading<Registry> {
    let mut registry = Registry::default();
    let Ok(base_url) = BaseUrl::deserialize(&stored["baseUrl"]) else {
        return Reading::Salvaged(registry);
    };
    if let Ok(auth) = Auth::deserialize(stored) {
        registry.apply(Change::SignIn { base_url, auth });
        Reading::Whole(registry)
    } else {
        registry.apply(Change::Add {
            base_url,
            name: String::new(),
        });
        Reading::Salvaged(registry)
    }
}

fn salvage(stored: &Value) -> Registry {
    let entries = stored["stations"].as_array().into_iter().flatten();
    Registry {
        stations: entries.filter_map(salvage_station).collect(),
        active_id: Deserialize::deserialize(&stored["activeId"]).ok(),
        ..Registry::default()
    }
}

fn salvage_station(entry: &Value) -> Option<Station> {
    Some(Station {
        id: Deserialize::deserialize(&entry["id"]).ok()?,
        base_url: Deserialize::deserialize(&entry["baseUrl"]).ok()?,
        name: entry["name"].as_str().unwrap_or_default().to_owned(),
        auth: Deserialize::deserialize(&entry["auth"]).ok(),
        ended: None,
        rest: serde_json::Map::new(),
    })
}
