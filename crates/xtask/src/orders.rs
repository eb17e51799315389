//! What `./x eval` and `./x demo` tell their scripts. `e2e/eval/command.ts` reads it.

use std::process::Command;

use serde_json::{Value, json};

use crate::error::Result;
use crate::model::{self, Consent, Model, Purpose, Wish};
use crate::process::Execute;
use crate::project::Profile;
use crate::station::{Station, UrlSource};

pub fn give(mut node: Command, script: &str, orders: &Value) -> Result {
    node.arg(script).env("BRIDGE_ORDERS", orders.to_string());
    node.run()
}

/// The model that the flags or the user's settings lead to, and the words that tell a script of it.
pub fn choose_model(profile: Profile, flags: Wish) -> Result<(Model, Value)> {
    let station = Station {
        profile,
        data: None,
    };
    let config = station.config()?;
    let source = config.url_source(&flags);
    let model = model::choose(flags.or(config.model), Purpose::Act, Consent::Given)?;
    let mut choice = describe(&model);
    choice["configFile"] = json!(config.data.join("config.toml").to_string_lossy());
    choice["urlIsConfigured"] = json!(matches!(source, UrlSource::Settings));
    Ok((model, choice))
}

pub fn describe(Model { endpoint, .. }: &Model) -> Value {
    json!({"name": endpoint.name, "url": endpoint.url, "contextTokens": endpoint.context_tokens})
}
