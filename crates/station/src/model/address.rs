//! The base address of a model's API, as people type or paste it.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use reqwest::Url;
use serde::Deserialize;

use super::Api;

#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct ModelUrl {
    base: Url,
    /// The API whose route was pasted with the base, unless that is the usual one.
    pasted: Option<Api>,
}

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
        let mut url = self.base.clone();
        url.set_path(&format!(
            "{}/{route}",
            self.base.path().trim_end_matches('/')
        ));
        url
    }

    /// A route of `api`. Anthropic's clients are given an address without its `/v1`.
    pub fn route_of(&self, api: Api, route: &str) -> Url {
        let has_version = self.base.path().ends_with("/v1") || self.pasted.is_some();
        if api == Api::Anthropic && !has_version {
            self.route(&format!("v1/{route}"))
        } else {
            self.route(route)
        }
    }

    /// The API that the address itself speaks of. Others who serve Anthropic's do so under its name.
    pub fn api(&self) -> Api {
        let path = self.base.path().trim_end_matches("/v1");
        match self.pasted {
            Some(api) => api,
            None if self.is_under("anthropic.com") || path.ends_with("/anthropic") => {
                Api::Anthropic
            }
            None => Api::Chat,
        }
    }

    pub fn is_under(&self, domain: &str) -> bool {
        let before = self
            .base
            .host_str()
            .and_then(|host| host.strip_suffix(domain));
        before.is_some_and(|before| before.is_empty() || before.ends_with('.'))
    }

    /// A route beside the `/v1` base, where Ollama and llama.cpp keep their own APIs.
    pub fn native_route(&self, route: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!(
            "{}/{route}",
            self.base
                .path()
                .trim_end_matches("/v1")
                .trim_end_matches('/')
        ));
        url
    }

    /// The whole address, which may hold a key.
    pub fn with_query(&self) -> String {
        match self.base.query() {
            Some(query) => format!("{self}?{query}"),
            None => self.to_string(),
        }
    }

    pub fn is_https(&self) -> bool {
        self.base.scheme() == "https"
    }

    pub fn is_loopback(&self) -> bool {
        self.base.host_str() == Some("localhost") || self.ip().is_some_and(|ip| ip.is_loopback())
    }

    fn ip(&self) -> Option<IpAddr> {
        self.base.host_str()?.trim_matches(['[', ']']).parse().ok()
    }
}

impl FromStr for ModelUrl {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let text = text.trim();
        if !text.contains("://") {
            let plain: Self = format!("http://{text}").parse()?;
            let is_nearby = plain.is_loopback() || plain.ip().is_some();
            // A bare word is more likely a slip than a host.
            let is_word = !text.contains(['.', ':']);
            return if is_nearby {
                Ok(plain)
            } else if is_word {
                Err(AddressError::NotHttp)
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
        let path = url.path().trim_end_matches('/').to_owned();
        let split = |api: Api| Some((path.strip_suffix(api.route())?.strip_suffix('/')?, api));
        let (base, api) = Api::ALL
            .into_iter()
            .find_map(split)
            .unwrap_or((&path, Api::Chat));
        url.set_path(base);
        Ok(Self {
            base: url,
            pasted: (api != Api::Chat).then_some(api),
        })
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
        let origin = self.base.origin().ascii_serialization();
        write!(f, "{origin}{}", self.base.path().trim_end_matches('/'))?;
        self.pasted
            .map_or(Ok(()), |api| write!(f, "/{}", api.route()))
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
    fn an_address_can_say_which_api_it_serves() {
        for (typed, posted_to) in [
            ("api.anthropic.com", "/v1/messages"),
            ("api.anthropic.com/v1/", "/v1/messages"),
            ("example.test/api/anthropic", "/api/anthropic/v1/messages"),
            ("example.test/claude/messages", "/claude/messages"),
            ("example.test/v1/responses", "/v1/responses"),
            ("notanthropic.com/v1", "/v1/chat/completions"),
        ] {
            let url: ModelUrl = typed.parse().unwrap();
            assert_eq!(url.route_of(url.api(), url.api().route()).path(), posted_to);
            assert_eq!(url.to_string().parse(), Ok(url));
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
