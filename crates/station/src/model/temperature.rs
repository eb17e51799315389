//! How freely a model samples.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "f64")]
pub struct Temperature(f64);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the temperature must be a number from 0 to 2")]
pub struct NotATemperature;

impl Temperature {
    /// For a request that offers tools. Given none, Ollama's `/v1` samples at 1.
    pub const ACTING: Self = Self(0.1);
}

impl TryFrom<f64> for Temperature {
    type Error = NotATemperature;

    fn try_from(value: f64) -> Result<Self, NotATemperature> {
        let is_in_range = (0.0..=2.0).contains(&value);
        is_in_range.then_some(Self(value)).ok_or(NotATemperature)
    }
}

impl FromStr for Temperature {
    type Err = NotATemperature;

    fn from_str(text: &str) -> Result<Self, NotATemperature> {
        text.parse::<f64>().or(Err(NotATemperature))?.try_into()
    }
}
