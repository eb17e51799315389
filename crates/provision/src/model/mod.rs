//! Finds a real model for the station: the one that was named, else one that is already being
//! served on this machine, else one that we download and serve with Ollama.

mod discovery;
mod hub;
mod ollama;

pub use hub::SMOLLM3;

use crate::error::{Result, fail};
use crate::progress::{note, step};
use crate::running::Running;
use crate::{Consent, Machine, interrupt};
use discovery::{Offer, best};
use hub::{HubModel, SMOLLM2};
use ollama::{CONTEXT_TOKENS, Ollama};

/// Apache-licensed, trained to call tools, good in English and Chinese, small enough for a
/// laptop with no GPU, and it answers without a long spell of reasoning first.
const DEFAULT: &str = "qwen3:4b-instruct";
const DEFAULT_SIZE: &str = "2.5 GB";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Any model is better than none.
    Chat,
    /// Only a model that calls tools is chosen unnamed, and a named one is never replaced.
    Act,
}

impl Purpose {
    fn pick(self, mut offers: Vec<Offer>, name: Option<&str>) -> Option<Offer> {
        if self == Self::Act && name.is_none() {
            offers.retain(|offer| offer.calls_tools != Some(false));
        }
        best(offers, name)
    }

    /// What to try, in order, when `name` or the default cannot be downloaded.
    fn fallbacks(self, name: Option<&str>) -> &'static [HubModel] {
        match (self, name) {
            (_, Some(name)) if hub::named(name).is_some() => &[],
            (Self::Chat, _) => &[SMOLLM3, SMOLLM2],
            (Self::Act, None) => &[SMOLLM3],
            (Self::Act, Some(_)) => &[],
        }
    }
}

/// What flags, the environment or the config file ask for.
#[derive(Clone)]
pub struct Wish {
    pub url: Option<String>,
    pub name: Option<String>,
    pub context_tokens: Option<u64>,
}

impl Wish {
    pub fn or(self, other: Self) -> Self {
        Self {
            url: self.url.or(other.url),
            name: self.name.or(other.name),
            context_tokens: self.context_tokens.or(other.context_tokens),
        }
    }
}

pub struct Endpoint {
    pub url: String,
    pub name: String,
    /// For a server that cuts a longer request without saying so.
    pub context_tokens: Option<u64>,
}

pub struct Model {
    pub endpoint: Endpoint,
    /// Its server says that it cannot call tools.
    pub chats_only: bool,
    /// The server, if we started it.
    server: Option<Running>,
}

impl Model {
    /// Fails if a server that we started has ended.
    pub fn check(&mut self) -> Result {
        self.server.as_mut().map_or(Ok(()), Running::check)
    }
}

/// `None` if only a download would give one, and that was declined.
pub fn choose(
    machine: &dyn Machine,
    wish: Wish,
    purpose: Purpose,
    consent: Consent,
) -> Result<Option<Model>> {
    let name = wish.name.as_deref();
    let (mut offer, server) = match (&wish.url, name) {
        (Some(url), Some(name)) => (Offer::unexamined(url, name), None),
        (Some(url), None) => (discovery::only_model_at(machine, url)?, None),
        (None, _) => match purpose.pick(discovery::running_servers(machine), name) {
            Some(offer) => (offer, None),
            None => match serve_with_ollama(machine, name, purpose, consent)? {
                Some((offer, server)) => (offer, Some(server)),
                None => return Ok(None),
            },
        },
    };
    let Endpoint { url, name, .. } = &offer.endpoint;
    step(format_args!("Model: {name} at {url}"));
    if offer.calls_tools == Some(false) {
        note(format_args!(
            "    It can chat only: it cannot call tools, so it will not act on pages.\n    \
             For one that can, add `--model {DEFAULT}`"
        ));
    }
    if offer.is_ollamas() {
        step("Loading it");
        let measured = offer.measure_context(machine);
        interrupt::check()?;
        if server.is_none() && measured.is_none_or(|size| size < CONTEXT_TOKENS.into()) {
            note(format_args!(
                "    This Ollama's context may be too small for a long page. \
                 Restart it with OLLAMA_CONTEXT_LENGTH={CONTEXT_TOKENS}"
            ));
        }
        offer.endpoint.context_tokens = measured.into_iter().chain(wish.context_tokens).min();
    }
    Ok(Some(Model {
        chats_only: offer.calls_tools == Some(false),
        endpoint: offer.endpoint,
        server,
    }))
}

fn serve_with_ollama(
    machine: &dyn Machine,
    name: Option<&str>,
    purpose: Purpose,
    consent: Consent,
) -> Result<Option<(Offer, Running)>> {
    let wanted = name.unwrap_or(DEFAULT);
    let described = match wanted {
        DEFAULT => format!("{DEFAULT} ({DEFAULT_SIZE}, calls tools)"),
        other => hub::named(other)
            .map_or(other, |it| it.described)
            .to_owned(),
    };
    let installed = ollama::is_installed(machine);
    if !installed {
        let size = ollama::download_size(machine)?;
        let question =
            format!("No model is running. Install Ollama ({size}) and download {described}?");
        if !consent.ask(&question)? {
            return Ok(None);
        }
        ollama::install(machine)?;
    }
    let ollama = Ollama::start(machine)?;
    if let Some(offer) = purpose.pick(ollama.models(), name) {
        return Ok(Some((offer, ollama.process)));
    }
    if installed && !consent.ask(&format!("Download {described}?"))? {
        return Ok(None);
    }

    let fetched = fetch(&ollama, wanted, purpose.fallbacks(name), consent)?;
    match best(ollama.models(), Some(fetched)) {
        Some(offer) => Ok(Some((offer, ollama.process))),
        None => fail(format!(
            "Ollama downloaded {fetched}, but cannot chat with it"
        )),
    }
}

/// Downloads `wanted` or, failing that, the first fallback that can be had, and says which.
fn fetch<'a>(
    ollama: &Ollama,
    wanted: &'a str,
    fallbacks: &[HubModel],
    consent: Consent,
) -> Result<&'a str> {
    let (mut name, mut fetched) = match hub::named(wanted) {
        Some(model) => (model.name, model.import(ollama)),
        None => (wanted, ollama.pull(wanted)),
    };
    for fallback in fallbacks {
        let Err(error) = &fetched else { break };
        interrupt::check()?;
        note(format_args!("{name} could not be set up: {error}"));
        if consent.ask(&format!("Use {} instead?", fallback.described))? {
            (name, fetched) = (fallback.name, fallback.import(ollama));
        }
    }
    fetched.map(|()| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_that_only_chats_is_taken_for_acting_only_by_name() {
        let picked = |purpose: Purpose, name| {
            let mut offer = Offer::unexamined("", "chatty");
            offer.calls_tools = Some(false);
            purpose.pick(vec![offer], name).is_some()
        };
        assert!(picked(Purpose::Chat, None));
        assert!(picked(Purpose::Act, Some("chatty")));
        assert!(!picked(Purpose::Act, None));
    }

    #[test]
    fn the_first_fallback_calls_tools_and_none_is_scored_in_place_of_a_named_model() {
        for (purpose, name, expected) in [
            (Purpose::Chat, None, &[SMOLLM3.name, SMOLLM2.name][..]),
            (Purpose::Chat, Some("SmolLM3-3B"), &[]),
            (Purpose::Act, None, &[SMOLLM3.name]),
            (Purpose::Act, Some("misspelt:4b"), &[]),
        ] {
            let names: Vec<_> = purpose.fallbacks(name).iter().map(|it| it.name).collect();
            assert_eq!(names, expected);
        }
    }
}
