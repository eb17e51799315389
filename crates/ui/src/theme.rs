//! Light, dark, or whichever the system uses.

use crate::preference::{Preference, reflect};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Theme {
    System,
    Light,
    Dark,
}

impl Theme {
    pub const ALL: [Self; 3] = [Self::System, Self::Light, Self::Dark];

    /// The stored form.
    pub fn code(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }

    pub fn from_code(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|theme| theme.code() == code)
    }
}

thread_local!(static THEME: Preference = Preference::new("greenhouse-theme"));

/// The chosen theme. A view that reads it updates when it changes.
pub fn get() -> Theme {
    THEME.with(|theme| theme.read(|code| code.and_then(Theme::from_code).unwrap_or(Theme::System)))
}

pub fn set(theme: Theme) {
    THEME.with(|stored| stored.set(theme.code()));
}

pub(crate) fn follow() {
    reflect("data-theme", || get().code());
}
