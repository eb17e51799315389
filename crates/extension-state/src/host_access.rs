//! Chrome's host permissions, as far as stations need them.

use crate::address::{BaseUrl, split_port};

/// The patterns behind the switch for all sites.
pub const ALL_SITES: [&str; 2] = ["http://*/*", "https://*/*"];
/// All sites again, in the one spelling for which Chrome also allows screenshots.
pub const ALL_URLS: &str = "<all_urls>";

/// The narrowest pattern that lets the extension reach a station.
pub fn pattern_for(station: &BaseUrl) -> String {
    format!("{station}/*")
}

/// Whether `pattern` names this station's host and lets the extension reach it.
/// A pattern with no port covers every port, so stations on one host can share it.
pub fn serves(pattern: &str, station: &BaseUrl) -> bool {
    let Some((scheme, rest)) = pattern.split_once("://") else {
        return false;
    };
    let (host, port) = split_port(rest.split('/').next().unwrap_or_default());
    (scheme == "*" || scheme == station.scheme())
        && host == station.host()
        && port.is_none_or(|port| port == "*" || port == station.port())
}

/// Those of the `granted` patterns that served `removed` and serve none of the stations `kept`.
pub fn unneeded(granted: &[String], removed: &BaseUrl, kept: &[BaseUrl]) -> Vec<String> {
    let needed = |pattern: &str| kept.iter().any(|station| serves(pattern, station));
    granted
        .iter()
        .filter(|pattern| serves(pattern, removed) && !needed(pattern))
        .cloned()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(granted: &[&str], removed: &str, kept: &[&str], expected: &[&str]) {
        let url = |origin: &str| BaseUrl::try_from(origin.to_owned()).unwrap();
        let granted: Vec<_> = granted.iter().map(ToString::to_string).collect();
        let kept: Vec<_> = kept.iter().map(|origin| url(origin)).collect();
        assert_eq!(unneeded(&granted, &url(removed), &kept), expected);
    }

    #[test]
    fn a_removed_station_gives_up_its_own_grant_alone() {
        let granted = [
            "http://a:1/*",
            "http://a:2/*",
            "https://a:1/*",
            "http://b/*",
            "http://*/*",
        ];
        check(&granted, "http://a:1", &["http://a:2"], &["http://a:1/*"]);
    }

    #[test]
    fn a_grant_for_every_port_stays_until_its_last_station_goes() {
        check(&["https://a/*"], "https://a", &["https://a:8443"], &[]);
        check(
            &["https://a/*"],
            "https://a:8443",
            &["http://a"],
            &["https://a/*"],
        );
        check(&["*://a/*"], "https://a", &["http://a"], &[]);
    }

    #[test]
    fn a_grant_may_spell_out_the_default_port() {
        check(
            &["https://a:443/*", "https://a:80/*"],
            "https://a",
            &[],
            &["https://a:443/*"],
        );
    }
}
