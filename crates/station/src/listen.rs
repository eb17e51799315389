//! Where the station listens, as people type it.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::str::FromStr;

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Listen {
    pub ip: IpAddr,
    pub port: Option<u16>,
}

impl FromStr for Listen {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase().replace("localhost", "127.0.0.1");
        if let Ok(ip) = text.trim_matches(['[', ']']).parse() {
            return Ok(Self { ip, port: None });
        }
        let address = match text.strip_prefix(':') {
            Some(port) => (port.parse().ok()).map(|port| (Ipv4Addr::UNSPECIFIED, port).into()),
            None => text.parse::<SocketAddr>().ok(),
        };
        let address = address.ok_or(
            "the address to listen on must be an IP address with an optional port, such as 0.0.0.0:3900",
        )?;
        Ok(Self {
            ip: address.ip(),
            port: Some(address.port()),
        })
    }
}

impl TryFrom<String> for Listen {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Listen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.port {
            Some(port) => SocketAddr::new(self.ip, port).fmt(f),
            None => self.ip.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_leave_out_its_port_or_its_host() {
        for (text, ip, port) in [
            ("0.0.0.0:80", "0.0.0.0", Some(80)),
            (":80", "0.0.0.0", Some(80)),
            (" LocalHost:0", "127.0.0.1", Some(0)),
            ("[::]:80", "::", Some(80)),
            ("::1", "::1", None),
        ] {
            let ip = ip.parse().unwrap();
            assert_eq!(text.parse(), Ok(Listen { ip, port }));
        }
        assert!("station.test:80".parse::<Listen>().is_err());
    }
}
