use actions::Host;
use extension_state::address::BaseUrl;
use url::Url;

/// A URL is never taken for another site than the one that a browser would contact.
pub fn host(text: &str) {
    let Some(host) = Host::of_url(text) else {
        return;
    };
    assert_eq!(host.as_str().parse().as_ref(), Ok(&host));
    if let Ok(real) = Url::parse(text.trim()) {
        let named = Url::parse(&format!("{}://{host}", real.scheme())).unwrap();
        assert_eq!(named.origin(), real.origin(), "{text:?}");
    }
}

/// A station's address is a bare origin, and nothing that is joined to it leads elsewhere.
pub fn station(typed: &str, target: &str) {
    let origin_of = |url: &str| Some(Url::parse(url).ok()?.origin().ascii_serialization());
    let Ok(station) = BaseUrl::from_typed(typed, origin_of) else {
        return;
    };
    let origin = station.as_str();
    assert_eq!(origin_of(origin).as_deref(), Some(origin));
    let is_loopback = match Url::parse(origin).unwrap().host().unwrap() {
        url::Host::Domain(name) => name.rsplit('.').next() == Some("localhost"),
        url::Host::Ipv4(address) => address.is_loopback(),
        url::Host::Ipv6(address) => address.is_loopback(),
    };
    assert_eq!(station.is_loopback(), is_loopback, "{origin}");
    for target in [target, &format!("{origin}{target}")] {
        if let Some(joined) = station.join(target) {
            assert_eq!(origin_of(&joined).as_deref(), Some(origin), "{joined:?}");
        }
    }
}
