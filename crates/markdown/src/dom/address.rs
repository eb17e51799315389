//! Judges an address from an answer, with the same URL parser that would follow it.

use web_sys::{Element, Url};

use super::Fallible;
use super::element::element;
use crate::tree::Target;

/// An `http`, `https` or `mailto` address. No other kind can be made.
pub struct Address(Url);

impl Address {
    pub fn resolve(written: &str, station_origin: &str) -> Option<Self> {
        if written.is_empty() || written.starts_with('#') {
            return None;
        }
        // A browser would read a backslash as a slash, and so `/\host` as another host.
        let written = &written.replace('\\', "%5C");
        let url = Url::new(written)
            .or_else(|_| Url::new_with_base(written, station_origin))
            .ok()?;
        // `https://bank.example@evil.example` reads as the wrong host.
        url.set_username("");
        url.set_password("");
        matches!(url.protocol().as_str(), "http:" | "https:" | "mailto:").then_some(Self(url))
    }

    /// Empty for `mailto`.
    pub fn host(&self) -> String {
        self.0.host()
    }

    pub fn path_on(&self, station_origin: &str) -> Option<String> {
        let path = self.0.pathname();
        // Resolved again, a path that begins with `//` would name another host.
        (self.0.origin() == Url::new(station_origin).ok()?.origin() && !path.starts_with("//"))
            .then(|| path + &self.0.search())
    }

    /// A link that opens in a new tab. Its tooltip always shows where it leads.
    pub fn anchor(&self, target: &Target) -> Fallible<Element> {
        let href = self.0.href();
        let tooltip = format!("{}\n{href}", target.title);
        element(
            "a",
            &[
                ("href", &href),
                ("title", tooltip.trim_start()),
                ("target", "_blank"),
                ("rel", "noopener noreferrer"),
            ],
        )
    }
}
