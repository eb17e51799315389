//! The rules for stations, their tokens and what is stored about them.

#![cfg(test)]

mod interleavings;
mod refresh;
mod registry;
mod settings_file;
mod stored;

use extension_state::address::BaseUrl;
use extension_state::registry::{Auth, Change, Registry, StationId};
use protocol::{AccessToken, RefreshToken, User};

const A: &str = "http://127.0.0.1:3900";
const B: &str = "https://team.test";

fn url(origin: &str) -> BaseUrl {
    origin.to_owned().try_into().unwrap()
}

fn id(origin: &str) -> StationId {
    StationId::of(&url(origin))
}

fn pair(name: &str) -> Auth {
    Auth {
        access_token: AccessToken::new(format!("access {name}")),
        refresh_token: RefreshToken::new(name),
        user: User {
            email: "member@example.test".into(),
            ..User::default()
        },
    }
}

fn sign_in(origin: &str, name: &str) -> Change {
    Change::SignIn {
        base_url: url(origin),
        auth: pair(name),
    }
}

fn add(origin: &str, name: &str) -> Change {
    Change::Add {
        base_url: url(origin),
        name: name.into(),
    }
}

fn after(changes: impl IntoIterator<Item = Change>) -> Registry {
    let mut registry = Registry::default();
    for change in changes {
        registry.apply(change);
    }
    registry
}
