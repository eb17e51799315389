//! A station's address: from what people type to a bare origin.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};

/// A station's origin, such as `https://greenhouse.example` or `http://127.0.0.1:3900`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    #[error("the address is empty")]
    Empty,
    #[error("the address starts with {0}:, not http: or https:")]
    Scheme(String),
    /// Refused because `https://trusted.example@other.example` would send the password to the latter.
    #[error("the address holds a user name")]
    UserInfo,
    #[error("this is not a web address")]
    Malformed,
}

impl BaseUrl {
    /// Reads an address as people type or paste it.
    ///
    /// `origin_of` is the browser's URL parser, which knows international names and every way to
    /// write an IP address.
    pub fn from_typed(
        typed: &str,
        origin_of: impl FnOnce(&str) -> Option<String>,
    ) -> Result<Self, AddressError> {
        let typed = tidy(typed);
        if typed.is_empty() {
            return Err(AddressError::Empty);
        }
        let (scheme, rest) = split_scheme(&typed)?;
        let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or_default();
        let authority = authority.trim().trim_end_matches([',', ';']);
        if authority.contains('@') {
            return Err(AddressError::UserInfo);
        }
        let authority = match authority.parse::<Ipv6Addr>() {
            Ok(bare) => format!("[{bare}]"),
            Err(_) => authority.to_owned(),
        };
        let host = split_port(&authority).0;
        let plain = is_localhost(host) || host.starts_with('[') || host.parse::<Ipv4Addr>().is_ok();
        let scheme = scheme.unwrap_or(if plain { "http" } else { "https" });
        origin_of(&format!("{scheme}://{authority}"))
            .ok_or(AddressError::Malformed)?
            .try_into()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn scheme(&self) -> &str {
        self.0.split_once("://").map_or("", |(scheme, _)| scheme)
    }

    /// The host, with the port if it is not the scheme's own.
    pub fn authority(&self) -> &str {
        self.0
            .split_once("://")
            .map_or("", |(_, authority)| authority)
    }

    pub fn host(&self) -> &str {
        split_port(self.authority()).0
    }

    pub fn port(&self) -> &str {
        let default = if self.scheme() == "https" {
            "443"
        } else {
            "80"
        };
        split_port(self.authority()).1.unwrap_or(default)
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.host();
        is_localhost(host)
            || host == "[::1]"
            || host.parse().is_ok_and(|ip: Ipv4Addr| ip.is_loopback())
    }

    /// Whether a password sent here would cross a network unencrypted.
    pub fn exposes_password(&self) -> bool {
        self.scheme() == "http" && !self.is_loopback()
    }

    /// The full address for a path, or for an address that is already on this station.
    /// Anything that could lead elsewhere is `None`.
    pub fn join(&self, target: &str) -> Option<String> {
        let path = target.strip_prefix(&self.0).unwrap_or(target);
        // Browsers read a backslash as a slash, and drop tabs and line ends.
        let disguised = path.contains(|c: char| c == '\\' || c.is_control());
        let stays = path.starts_with('/') && !path.starts_with("//") && !disguised;
        stays.then(|| format!("{self}{path}"))
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = AddressError;

    fn try_from(origin: String) -> Result<Self, AddressError> {
        let origin = origin.trim_end_matches('/').to_ascii_lowercase();
        let (scheme, authority) = origin.split_once("://").ok_or(AddressError::Malformed)?;
        if !matches!(scheme, "http" | "https") {
            return Err(AddressError::Scheme(scheme.to_owned()));
        }
        let (host, port) = split_port(authority);
        let host_fits = match host
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            Some(address) => address.parse::<Ipv6Addr>().is_ok(),
            None => {
                host.contains(|c: char| c.is_ascii_alphanumeric())
                    && host
                        .chars()
                        .all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
            }
        };
        let port = port.map(str::parse::<NonZeroU16>).transpose();
        let (true, Ok(port)) = (host_fits, port) else {
            return Err(AddressError::Malformed);
        };
        // One spelling for each origin, as in a browser.
        let bare = Self(format!("{scheme}://{host}"));
        Ok(match port.map(|port| port.to_string()) {
            Some(port) if port != bare.port() => Self(format!("{bare}:{port}")),
            _ => bare,
        })
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Drops what chat apps and documents wrap around a link, and undoes a full-width keyboard.
fn tidy(typed: &str) -> String {
    let narrowed: String = typed
        .chars()
        .filter(|c| !matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}'))
        .map(|c| match c {
            '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
            '。' => '.',
            _ => c,
        })
        .collect();
    narrowed
        .trim_matches(|c: char| c.is_whitespace() || "\"'`<>()“”‘’".contains(c))
        .trim_end_matches('.')
        .to_lowercase()
}

fn split_scheme(typed: &str) -> Result<(Option<&str>, &str), AddressError> {
    let slashes = ['/', '\\'];
    match typed.split_once(':') {
        Some((scheme @ ("http" | "https"), rest)) => {
            Ok((Some(scheme), rest.trim_start_matches(slashes)))
        }
        Some((scheme, rest)) if rest.starts_with("//") && !scheme.contains(['/', '?', '#']) => {
            Err(if scheme.is_empty() {
                AddressError::Malformed
            } else {
                AddressError::Scheme(scheme.to_owned())
            })
        }
        _ => Ok((None, typed.strip_prefix("//").unwrap_or(typed))),
    }
}

pub(crate) fn split_port(authority: &str) -> (&str, Option<&str>) {
    match authority.rsplit_once(':') {
        Some((host, port)) if !port.contains(']') => (host, Some(port)),
        _ => (authority, None),
    }
}

/// Chrome resolves every name under `localhost` to loopback itself.
fn is_localhost(host: &str) -> bool {
    host == "localhost" || host.ends_with(".localhost")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(text: &str) -> Result<String, AddressError> {
        BaseUrl::from_typed(text, |url| Some(url.to_owned())).map(|url| url.0)
    }

    fn url(origin: &str) -> BaseUrl {
        origin.to_owned().try_into().unwrap()
    }

    #[test]
    fn an_address_is_read_as_people_type_it() {
        for (text, origin) in [
            ("greenhouse.example", "https://greenhouse.example"),
            (
                "  Greenhouse.Example/chat?x=1#y \n",
                "https://greenhouse.example",
            ),
            (
                "HTTP://Greenhouse.Example:8080/",
                "http://greenhouse.example:8080",
            ),
            ("greenhouse.example:8443", "https://greenhouse.example:8443"),
            (
                "greenhouse.example/?next=http://a.example/@b",
                "https://greenhouse.example",
            ),
            ("localhost:3900", "http://localhost:3900"),
            ("localhost.example", "https://localhost.example"),
            ("192.168.1.20:3000/login", "http://192.168.1.20:3000"),
            ("[::1]:3900", "http://[::1]:3900"),
            ("::1", "http://[::1]"),
            ("//greenhouse.example", "https://greenhouse.example"),
            ("https:/greenhouse.example", "https://greenhouse.example"),
            ("<https://greenhouse.example>", "https://greenhouse.example"),
            (
                "\u{feff}“greenhouse.example.”\u{a0}",
                "https://greenhouse.example",
            ),
            ("１２７。０。０。１：３９００", "http://127.0.0.1:3900"),
        ] {
            assert_eq!(typed(text).as_deref(), Ok(origin), "{text}");
        }
    }

    #[test]
    fn an_origin_from_a_file_has_one_spelling_for_its_port() {
        for (written, origin) in [
            ("https://a.test:443", "https://a.test"),
            ("http://a.test:80/", "http://a.test"),
            ("http://[::1]:03900", "http://[::1]:3900"),
            ("http://a.test:443", "http://a.test:443"),
        ] {
            assert_eq!(url(written).as_str(), origin);
        }
    }

    #[test]
    fn what_is_not_an_address_is_refused_with_the_cause() {
        for (text, error) in [
            (" ", AddressError::Empty),
            ("ftp://files.example", AddressError::Scheme("ftp".into())),
            ("https://bank.example@other.example", AddressError::UserInfo),
            ("me@greenhouse.example", AddressError::UserInfo),
            ("https://", AddressError::Malformed),
            ("my station", AddressError::Malformed),
            ("*.example", AddressError::Malformed),
            ("localhost:99999", AddressError::Malformed),
            ("javascript:alert(1)", AddressError::Malformed),
        ] {
            assert_eq!(typed(text), Err(error), "{text}");
        }
    }

    #[test]
    fn only_plain_http_beyond_loopback_exposes_a_password() {
        for origin in [
            "http://10.0.0.2",
            "http://127.0.0.1.example",
            "http://notlocalhost",
            "http://[::2]",
        ] {
            assert!(url(origin).exposes_password(), "{origin}");
        }
        for origin in [
            "https://10.0.0.2",
            "http://127.8.0.1:1",
            "http://a.localhost",
            "http://[::1]:9",
        ] {
            assert!(!url(origin).exposes_password(), "{origin}");
        }
    }

    #[test]
    fn a_joined_address_never_leaves_the_station() {
        let station = url("https://a.example");
        assert_eq!(
            station.join("/api/x").as_deref(),
            Some("https://a.example/api/x")
        );
        assert_eq!(
            station.join("https://a.example/x").as_deref(),
            Some("https://a.example/x")
        );
        for target in [
            "",
            "@b.example/",
            ".b.example/",
            "//b.example/",
            "/\\b.example",
            "/\t/b.example",
            "https://b.example/",
            "https://a.example.b.example/",
            "https://a.example:8443/",
            "https://a.example@b.example/",
        ] {
            assert_eq!(station.join(target), None, "{target}");
        }
    }
}
