//! English and Chinese.

use crate::preference::{Preference, reflect};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Locale {
    English,
    Chinese,
}

impl Locale {
    pub const ALL: [Self; 2] = [Self::English, Self::Chinese];

    /// The stored form.
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh",
        }
    }

    pub fn from_code(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|locale| locale.code() == code)
    }

    /// The language's name in that language.
    pub fn name(self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Chinese => "中文",
        }
    }

    /// The BCP 47 tag, for `lang` and `Intl`.
    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
        }
    }

    fn of_browser() -> Self {
        match leptos::prelude::window().navigator().language() {
            Some(tag) if tag.starts_with("zh") => Self::Chinese,
            _ => Self::English,
        }
    }
}

thread_local! {
    static LOCALE: Preference = Preference::new("app-locale");
    static BROWSER: Locale = Locale::of_browser();
}

/// The chosen language, else the browser's. A view that reads it updates when it changes.
pub fn get() -> Locale {
    let chosen = LOCALE.with(|locale| locale.read(|code| code.and_then(Locale::from_code)));
    chosen.unwrap_or_else(|| BROWSER.with(|locale| *locale))
}

pub fn set(locale: Locale) {
    LOCALE.with(|stored| stored.set(locale.code()));
}

pub(crate) fn follow() {
    reflect("lang", || get().tag());
}

/// Declares words as functions, each with its English and its Chinese. A missing translation, an
/// unknown key and an unknown placeholder are all compile errors.
///
/// ```ignore
/// ui::messages! {
///     send = "Send", "发送";
///     signed_in(email: &str) = "Signed in as {email}", "已登录：{email}";
/// }
/// ```
///
/// In a view, pass the function itself (`{send}`), so that the words follow a change of language.
#[macro_export]
macro_rules! messages {
    ($($key:ident $(($($argument:ident: $kind:ty),+))? = $en:literal, $zh:literal;)*) => {
        $($crate::messages!(@one $key $(($($argument: $kind),+))? = $en, $zh);)*
    };
    (@one $key:ident = $en:literal, $zh:literal) => {
        pub fn $key() -> &'static str {
            match $crate::locale::get() {
                $crate::locale::Locale::English => $en,
                $crate::locale::Locale::Chinese => $zh,
            }
        }
    };
    (@one $key:ident ($($argument:ident: $kind:ty),+) = $en:literal, $zh:literal) => {
        pub fn $key($($argument: $kind),+) -> String {
            match $crate::locale::get() {
                $crate::locale::Locale::English => format!($en),
                $crate::locale::Locale::Chinese => format!($zh),
            }
        }
    };
}
