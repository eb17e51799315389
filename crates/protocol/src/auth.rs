use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::lenient::or_default;

macro_rules! secrets {
    ($($name:ident),*) => {$(
        /// A secret: it has no `Display`, and `Debug` hides it.
        #[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn new(secret: impl Into<String>) -> Self {
                Self(secret.into())
            }

            pub fn expose(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(concat!(stringify!($name), "(hidden)"))
            }
        }
    )*};
}

secrets!(AccessToken, RefreshToken, Password);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct User {
    #[serde(deserialize_with = "or_default")]
    pub id: String,
    #[serde(deserialize_with = "or_default")]
    pub email: String,
    #[serde(deserialize_with = "or_default")]
    pub nickname: String,
    #[serde(deserialize_with = "or_default")]
    pub role: String,
    /// Whatever else the station said, kept so that storing a user loses nothing.
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LoginRequest {
    pub email: String,
    pub password: Password,
}

/// The body of a refresh, and of a sign-out.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RefreshRequest {
    pub refresh_token: RefreshToken,
}

/// The reply to a sign-in or a refresh.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SignedIn {
    pub access_token: AccessToken,
    pub refresh_token: RefreshToken,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
}

/// The reply to `GET /api/auth/status`, which is also how a station is recognised.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AuthStatus {
    pub auth_enabled: bool,
    #[serde(default, deserialize_with = "or_default")]
    pub extras: Vec<Extra>,
}

/// Something that a station does beyond a Greenhouse server. A client relies on it only where
/// the station announces it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extra {
    /// A session comes with all its messages, and `/api/sessions/:id/messages` pages them.
    Paging,
    /// `POST /api/chat/cancel` ends a turn.
    Cancel,
    /// `POST /api/auth/logout` revokes a sign-in.
    Logout,
    /// Its owner can sign in with a code from its terminal: see [`pairing`](crate::pairing).
    Pairing,
    /// Its owner can [choose its model](crate::model_setup).
    ModelSetup,
    /// A quiet stream carries `ping` events.
    KeepAlive,
    /// Messages are stored as written.
    Verbatim,
    /// With `omit_write_tools`, the station runs no writing tool of its own.
    GatedWrites,
    /// Its owner can list and call plugins, under `/api/plugins`.
    Plugins,
    /// Its loop replays earlier steps, notices a stuck model, and takes `guided`.
    Guidance,
    /// In a guided turn, it shows a screenshot to a model that takes images, and offers it to no other.
    Sight,
    /// Its owner's browser can hold the [link](crate::link).
    Link,
    /// It takes `lasting`, and `POST /api/chat/attach` gives such a turn's events again.
    Lasting,
    /// A document can be changed with `PATCH /api/knowledge/docs/:slug`, and deleted there.
    NoteEditing,
    /// A turn can replace a question, which happens only once there is a new answer. Questions
    /// keep their `about`, and answers say how they `ended`.
    SafeHistory,
    /// Users change their own password, and the owner manages accounts under `/api/accounts`.
    Accounts,
    #[serde(other)]
    Unknown,
}
