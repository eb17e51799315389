//! The sites that the user has taken back. Chrome may go on letting the extension in, through
//! "Allow all sites" or a click on the toolbar icon, so its grants alone are not the user's choice.

use actions::Host;

use crate::address::split_port;

/// Both lists hold Chrome's match patterns.
#[derive(Debug, Clone, Default)]
pub struct BlockedSites {
    pub removed: Vec<String>,
    /// What Chrome holds now. If that includes a removed pattern, it has been granted again since.
    pub granted: Vec<String>,
}

impl BlockedSites {
    pub fn is_blocked(&self, url: &str) -> bool {
        let mut in_force = self.removed.iter().filter(|it| !self.granted.contains(it));
        in_force.any(|pattern| covers(pattern, url))
    }
}

/// Whether a match pattern names the site of `url`. One with no port names every port.
pub fn covers(pattern: &str, url: &str) -> bool {
    let (Some((scheme, rest)), Some((own_scheme, _)), Some(host)) = (
        pattern.split_once("://"),
        url.split_once("://"),
        Host::of_url(url),
    ) else {
        return false;
    };
    let (name, port) = split_port(rest.split('/').next().unwrap_or_default());
    let own_port = split_port(host.as_str())
        .1
        .unwrap_or(if own_scheme == "https" { "443" } else { "80" });
    // Chrome takes a name with a final dot for the same host.
    let own_name = host.name().trim_end_matches('.');
    let is_named = match name.strip_prefix("*.") {
        Some(domain) => own_name == domain || own_name.ends_with(&name[1..]),
        None => own_name == name.trim_end_matches('.'),
    };
    is_named
        && (scheme == "*" || scheme == own_scheme)
        && port.is_none_or(|port| port == "*" || port == own_port)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host_access::ALL_SITES;

    #[test]
    fn a_pattern_covers_what_chrome_would_let_it_reach() {
        for (pattern, url, is_covered) in [
            ("https://a.test/*", "https://a.test:8443/x", true),
            ("https://a.test/*", "https://a.test./", true),
            ("https://a.test:443/*", "https://a.test", true),
            ("*://*.a.test/*", "http://b.a.test/", true),
            ("*://*.a.test/*", "http://ba.test/", false),
            ("https://a.test/*", "http://a.test/", false),
            ("https://a.test/*", "https://b.a.test/", false),
            ("http://a.test:1/*", "http://a.test:2/", false),
        ] {
            assert_eq!(covers(pattern, url), is_covered, "{pattern} {url}");
        }
    }

    #[test]
    fn a_removed_site_stays_blocked_under_a_wider_grant_until_it_is_granted_by_itself() {
        let mut sites = BlockedSites {
            removed: vec!["https://a.test/*".into()],
            granted: ALL_SITES.map(String::from).into(),
        };
        assert!(sites.is_blocked("https://a.test/") && !sites.is_blocked("https://b.test/"));
        sites.granted.push("https://*.a.test/*".into());
        assert!(sites.is_blocked("https://a.test/"));
        sites.granted.push("https://a.test/*".into());
        assert!(!sites.is_blocked("https://a.test/"));
    }
}
