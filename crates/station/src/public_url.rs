//! The address at which a team reaches its station, through a proxy that ends TLS.

use std::fmt;
use std::str::FromStr;

use reqwest::Url;
use serde::Deserialize;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct PublicUrl(Url);

impl PublicUrl {
    /// Whether `host`, which has no port, is its name.
    pub fn is_named(&self, host: &str) -> bool {
        let own = self.0.host_str().unwrap_or_default();
        own.eq_ignore_ascii_case(host)
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(text.trim()).ok();
        let url = url.filter(|url| url.scheme() == "https").ok_or(
            "the public address must begin with https://, as passwords and tokens are sent to it",
        )?;
        if url.as_str() != format!("{}/", url.origin().ascii_serialization()) {
            return Err(
                "the public address must be a host alone, such as https://station.example.com",
            );
        }
        Ok(Self(url))
    }
}

impl TryFrom<String> for PublicUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}
