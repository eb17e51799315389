//! Field readers that fall back to a default, so that one odd field does not cost a whole reply.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};
use serde_json::Value;

pub fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    input: D,
) -> Result<T, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(input)?).unwrap_or_default())
}

/// A list that the protocol carries as JSON inside a string. Entries that do not fit are skipped.
pub mod json_list {
    use super::*;

    pub fn serialize<S: Serializer, T: Serialize>(list: &[T], out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&serde_json::to_string(list).map_err(serde::ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
        input: D,
    ) -> Result<Vec<T>, D::Error> {
        let entries = match Value::deserialize(input)? {
            Value::String(json) => serde_json::from_str(&json).unwrap_or_default(),
            Value::Array(entries) => entries,
            _ => Vec::new(),
        };
        Ok(entries
            .into_iter()
            .filter_map(|entry| serde_json::from_value(entry).ok())
            .collect())
    }
}
