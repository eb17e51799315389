//! The base address of an OpenAI-compatible API, as people type or paste it.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use reqwest::Url;
use serde::Deserialize;

#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct ModelUrl(Url);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum AddressError {
    #[error("the model's address must be an http or https URL, such as http://127.0.0.1:11434/v1")]
    NotHttp,
    #[error("the model's address must not hold a password; put the key in BRIDGE_MODEL_KEY")]
    HoldsCredentials,
}

impl ModelUrl {
    /// A route under the base. The query stays, because Azure keeps its API version there.
    pub fn route(&self, route: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{route}", self.0.path().trim_end_matches('/')));
        url
    }

    /// A route beside the `/v1` base, where Ollama and llama.cpp keep their own APIs.
    pub fn native_route(&self, route: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!(
            "{}/{route}",
            self.0.path().trim_end_matches("/v1").trim_end_matches('/')
        ));
        url
    }

    pub fn is_https(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub fn is_loopback(&self) -> bool {
        self.0.host_str() == Some("localhost") || self.ip().is_some_and(|ip| ip.is_loopback())
    }

    fn ip(&self) -> Option<IpAddr> {
        self.0.host_str()?.trim_matches(['[', ']']).parse().ok()
    }
}

impl FromStr for ModelUrl {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let text = text.trim();
        if !text.contains("://") {
            let plain: Self = format!("http://{text}").parse()?;
            let is_nearby = plain.is_loopback() || plain.ip().is_some();
            return if is_nearby {
                Ok(plain)
            } else {
                format!("https://{text}").parse()
            };
        }
        let mut url = Url::parse(text).map_err(|_| AddressError::NotHttp)?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(AddressError::NotHttp);
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(AddressError::HoldsCredentials);
        }
        let base = url
            .path()
            .trim_end_matches('/')
            .trim_end_matches("/chat/completions")
            .to_owned();
        url.set_path(&base);
        Ok(Self(url))
    }
}

impl TryFrom<String> for ModelUrl {
    type Error = AddressError;

    fn try_from(text: String) -> Result<Self, AddressError> {
        text.parse()
    }
}

/// Leaves out the query, which can hold a key.
impl fmt::Display for ModelUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = self.0.origin().ascii_serialization();
        write!(f, "{origin}{}", self.0.path().trim_end_matches('/'))
    }
}

impl fmt::Debug for ModelUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_works_as_it_is_pasted() {
        for (typed, route) in [
            (
                " http://127.0.0.1:11434/v1/ ",
                "http://127.0.0.1:11434/v1/models",
            ),
            ("LOCALHOST:1234/v1", "http://localhost:1234/v1/models"),
            (
                "api.example.test/v1/chat/completions",
                "https://api.example.test/v1/models",
            ),
            (
                "https://example.test?api-version=1",
                "https://example.test/models?api-version=1",
            ),
        ] {
            assert_eq!(
                typed.parse::<ModelUrl>().unwrap().route("models").as_str(),
                route
            );
        }
    }

    #[test]
    fn an_address_neither_takes_nor_shows_a_key() {
        assert_eq!(
            "https://me:key@example.test".parse::<ModelUrl>(),
            Err(AddressError::HoldsCredentials)
        );
        let url: ModelUrl = "https://example.test/v1?key=k".parse().unwrap();
        assert_eq!(url.to_string(), "https://example.test/v1");
    }
}
