//! What the model servers on this machine have to offer.

use std::env;

use serde_json::{Value, json};

use super::Endpoint;
use crate::Machine;
use crate::error::{Result, fail};

/// As long as Ollama itself waits for a model to load.
const LOAD_SECONDS: u32 = 300;

pub struct Offer {
    pub endpoint: Endpoint,
    /// `None` where the server does not say.
    pub calls_tools: Option<bool>,
    /// Already in memory, which shows that the user chose it.
    loaded: bool,
    /// The origin of the Ollama that serves it.
    ollama: Option<String>,
}

impl Offer {
    pub fn unexamined(url: &str, name: &str) -> Self {
        Self {
            endpoint: Endpoint {
                url: url.into(),
                name: name.into(),
                context_tokens: None,
            },
            calls_tools: None,
            loaded: false,
            ollama: None,
        }
    }

    pub fn is_ollamas(&self) -> bool {
        self.ollama.is_some()
    }

    /// The size at which Ollama will silently cut a request. It depends on the server's settings,
    /// its memory and the model, so it is known only once the model is loaded, as this has it be.
    pub fn measure_context(&self, machine: &dyn Machine) -> Option<u64> {
        let (origin, name) = (self.ollama.as_ref()?, &self.endpoint.name);
        let load = json!({ "model": name, "stream": false });
        machine.probe_within(LOAD_SECONDS, &format!("{origin}/api/generate"), Some(load))?;
        let loaded = list(machine.probe(&format!("{origin}/api/ps"), None), "models");
        let ours = loaded.iter().find(|model| model["name"] == *name)?;
        ours["context_length"].as_u64().filter(|size| *size > 0)
    }
}

/// The offer called `name` or, with no name, the first of those most able to act.
pub fn best(offers: Vec<Offer>, name: Option<&str>) -> Option<Offer> {
    let plain = |name: &str| name.trim_end_matches(":latest").to_lowercase();
    offers
        .into_iter()
        .filter(|offer| name.is_none_or(|name| plain(name) == plain(&offer.endpoint.name)))
        .min_by_key(|offer| {
            (
                offer.calls_tools != Some(true),
                offer.calls_tools == Some(false),
                !offer.loaded,
            )
        })
}

pub fn running_servers(machine: &dyn Machine) -> Vec<Offer> {
    let address = |setting, port| origin(&env::var(setting).unwrap_or_default(), port);
    let mut offers = ollama_models(machine, &address("OLLAMA_HOST", 11434));
    offers.extend(lm_studio_models(machine, &address("LM_STUDIO_HOST", 1234)));
    offers
}

/// Reads a setting like `OLLAMA_HOST`, in which the scheme, host and port are each optional.
fn origin(setting: &str, usual_port: u16) -> String {
    let setting = setting
        .trim()
        .trim_end_matches('/')
        .replace("0.0.0.0", "127.0.0.1");
    if setting.contains("://") {
        return setting;
    }
    let has_port = setting
        .rsplit(']')
        .next()
        .is_some_and(|it| it.contains(':'));
    let host = if setting.is_empty() || setting.starts_with(':') {
        "127.0.0.1"
    } else {
        ""
    };
    let port = if has_port {
        String::new()
    } else {
        format!(":{usual_port}")
    };
    format!("http://{host}{setting}{port}")
}

fn list(reply: Option<Value>, field: &str) -> Vec<Value> {
    reply
        .and_then(|it| it[field].as_array().cloned())
        .unwrap_or_default()
}

/// Whether the model's list of capabilities, if it has one, holds `capability`.
fn can(model: &Value, capability: &str) -> Option<bool> {
    Some(
        model["capabilities"]
            .as_array()?
            .iter()
            .any(|it| it == capability),
    )
}

pub fn ollama_models(machine: &dyn Machine, origin: &str) -> Vec<Offer> {
    let examine = |model: &Value| {
        let name = model["name"].as_str()?;
        let details = machine.probe(
            &format!("{origin}/api/show"),
            Some(json!({ "model": name })),
        )?;
        // Ollama also lists hosted models; pages are not sent there on a guess.
        let is_local = model["remote_host"].is_null();
        (is_local && can(&details, "completion") != Some(false)).then(|| Offer {
            calls_tools: can(&details, "tools"),
            ollama: Some(origin.into()),
            ..Offer::unexamined(&format!("{origin}/v1"), name)
        })
    };
    let models = list(machine.probe(&format!("{origin}/api/tags"), None), "models");
    models.iter().filter_map(examine).collect()
}

fn lm_studio_models(machine: &dyn Machine, origin: &str) -> Vec<Offer> {
    let examine = |model: &Value| {
        let name = model["id"].as_str()?;
        let embeds = model["type"] == "embeddings" || name.contains("embed");
        (!embeds).then(|| Offer {
            calls_tools: can(model, "tool_use"),
            loaded: model["state"] == "loaded",
            ..Offer::unexamined(&format!("{origin}/v1"), name)
        })
    };
    let mut replies = ["api/v0", "v1"].into_iter().map(|api| {
        list(
            machine.probe(&format!("{origin}/{api}/models"), None),
            "data",
        )
    });
    let models = replies
        .find(|models| !models.is_empty())
        .unwrap_or_default();
    models.iter().filter_map(examine).collect()
}

/// An endpoint that serves a single model needs no name for it.
pub fn only_model_at(machine: &dyn Machine, url: &str) -> Result<Offer> {
    let models = list(
        machine.probe(&format!("{}/models", url.trim_end_matches('/')), None),
        "data",
    );
    let names: Vec<_> = models.iter().filter_map(|it| it["id"].as_str()).collect();
    match names[..] {
        [name] => Ok(Offer::unexamined(url, name)),
        [] => fail(format!(
            "{url} listed no models; check that it is running, or name one with `--model`"
        )),
        _ => fail(format!(
            "choose a model with `--model`; {url} has {}",
            names.join(", ")
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(offers: &[(&str, Option<bool>, bool)], name: Option<&str>) -> Option<String> {
        let offer = |&(name, calls_tools, loaded)| Offer {
            calls_tools,
            loaded,
            ..Offer::unexamined("", name)
        };
        best(offers.iter().map(offer).collect(), name).map(|offer| offer.endpoint.name)
    }

    #[test]
    fn a_model_that_calls_tools_comes_first_and_a_loaded_one_breaks_the_tie() {
        let offers = [
            ("chat", Some(false), true),
            ("unknown", None, false),
            ("tools", Some(true), false),
            ("loaded", Some(true), true),
        ];
        for count in 1..=offers.len() {
            assert_eq!(chosen(&offers[..count], None).unwrap(), offers[count - 1].0);
        }
    }

    #[test]
    fn a_named_model_is_that_one_or_none() {
        let offers = [
            ("big:8b", Some(true), true),
            ("small:latest", Some(false), false),
        ];
        assert_eq!(chosen(&offers, Some("Small")).unwrap(), "small:latest");
        assert_eq!(chosen(&offers, Some("big")), None);
    }

    #[test]
    fn a_host_setting_may_leave_out_any_part() {
        for (setting, expected) in [
            ("", "http://127.0.0.1:11434"),
            (":9", "http://127.0.0.1:9"),
            ("0.0.0.0", "http://127.0.0.1:11434"),
            ("[::1]", "http://[::1]:11434"),
            ("box.test:9", "http://box.test:9"),
            (" https://box.test/ ", "https://box.test"),
        ] {
            assert_eq!(origin(setting, 11434), expected);
        }
    }
}
