//! Where a request really comes from, with or without a proxy in front.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::HeaderMap;
use axum::http::request::Parts;

use super::{ApiError, Reply};
use crate::Station;

const FORWARDED_FOR: &str = "x-forwarded-for";

pub struct Visitor {
    /// For counting wrong passwords. An IPv6 network counts as one, as one subscriber has all of it.
    pub address: String,
    /// It is on this machine, and came through no proxy of a team's station.
    pub is_local: bool,
}

impl FromRequestParts<Arc<Station>> for Visitor {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, station: &Arc<Station>) -> Reply<Self> {
        let settings = &station.settings;
        let (Some(_), Some(ConnectInfo::<SocketAddr>(peer))) =
            (&settings.public_url, parts.extensions.get())
        else {
            // Any program here can pick another loopback address, so they all count as one.
            return Ok(Self {
                address: "local".into(),
                is_local: settings.public_url.is_none(),
            });
        };
        let peer = peer.ip().to_canonical();
        let is_proxied = parts.headers.contains_key(FORWARDED_FOR)
            || !super::guard::names_loopback(&parts.headers);
        Ok(Self {
            address: network(client(peer, &parts.headers, settings.proxies())),
            is_local: peer.is_loopback() && !is_proxied,
        })
    }
}

/// For the routes by which programs drive the owner's browser, which no proxy may put on a network.
pub struct Local;

impl FromRequestParts<Arc<Station>> for Local {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, station: &Arc<Station>) -> Reply<Self> {
        let visitor = Visitor::from_request_parts(parts, station).await?;
        let refusal = "A browser can be linked and driven only on the station's own machine.";
        (visitor.is_local.then_some(Self)).ok_or_else(|| ApiError::Forbidden(refusal.into()))
    }
}

/// Each proxy adds the address that it heard from to the end of the list, so all before the last
/// `proxies` entries is the client's own word. A peer on the open internet is no proxy of ours.
fn client(peer: IpAddr, headers: &HeaderMap, proxies: usize) -> IpAddr {
    let lists = headers.get_all(FORWARDED_FOR).iter();
    let entries = lists.flat_map(|list| list.as_bytes().split(|byte| *byte == b','));
    let stated = entries.rev().take(proxies).last().and_then(|entry| {
        let entry = str::from_utf8(entry).ok()?.trim();
        let with_port = || Some(entry.parse::<SocketAddr>().ok()?.ip());
        entry.parse().ok().or_else(with_port)
    });
    (stated.filter(|_| is_nearby(peer))).map_or(peer, |ip: IpAddr| ip.to_canonical())
}

fn is_nearby(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => {
            // Tailscale and some clusters use the range of carrier-grade NAT.
            let is_shared = matches!(ip.octets(), [100, 64..128, ..]);
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || is_shared
        }
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

fn network(ip: IpAddr) -> String {
    match ip {
        IpAddr::V4(ip) => ip.to_string(),
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_our_own_proxies_added_is_believed() {
        for (peer, list, proxies, expected) in [
            ("127.0.0.1", "192.0.2.1, 192.0.2.2", 1, "192.0.2.2"),
            (
                "10.0.0.1",
                "192.0.2.1, 192.0.2.2:555,10.0.0.2",
                2,
                "192.0.2.2",
            ),
            ("10.0.0.1", "192.0.2.1", 2, "192.0.2.1"),
            ("10.0.0.1", "192.0.2.1, unknown", 1, "10.0.0.1"),
            ("198.51.100.1", "192.0.2.1", 1, "198.51.100.1"),
            ("::1", "2001:db8:1:2:3:4:5:6", 1, "2001:db8:1:2::"),
            ("::1", "::ffff:192.0.2.1", 1, "192.0.2.1"),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert(FORWARDED_FOR, list.parse().unwrap());
            let found = network(client(peer.parse().unwrap(), &headers, proxies));
            assert_eq!(found, expected, "{list}");
        }
    }
}
