//! The model in use, which the owner can replace while the station runs.
//!
//! Invariants: a choice is used only once it has answered and is saved, and a key that the station
//! holds goes to no address but the one that it was given for.

mod failure;
mod file;
mod trial;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use protocol::model_setup::{Cause, Choice, Server, Setup, Tested};

pub use failure::Failure;

use crate::config::{FILE_NAME, ModelSettings};
use crate::lock;
use crate::model::{Model, ModelError};
use crate::secret::Secret;

const MAX_NAME_CHARS: usize = 300;

pub struct Models {
    config: PathBuf,
    in_use: Mutex<InUse>,
}

struct InUse {
    settings: Arc<ModelSettings>,
    /// Kept, for what it has learned of its server.
    model: Option<Model>,
}

impl Models {
    /// The model is not contacted.
    pub fn new(data: &Path, settings: ModelSettings) -> Self {
        let has_any = settings.key.is_some() || settings.environment_key.is_some();
        if has_any && settings.key().is_none() {
            tracing::warn!(
                "The model gets no key, since the one that is set was given for another address: see key_for in {FILE_NAME}."
            );
        }
        Self {
            config: data.join(FILE_NAME),
            in_use: Mutex::new(InUse {
                model: Model::new(&settings).ok(),
                settings: Arc::new(settings),
            }),
        }
    }

    pub fn settings(&self) -> Arc<ModelSettings> {
        Arc::clone(&lock(&self.in_use).settings)
    }

    /// The model for a turn, or why there is none. A `choice` that is not offered is ignored.
    pub fn for_turn(&self, choice: Option<&str>) -> Result<Model, ModelError> {
        let InUse { settings, model } = &*lock(&self.in_use);
        let model = model.clone().map_or_else(|| Model::new(settings), Ok)?;
        let choice = choice.filter(|name| settings.offered().contains(name));
        Ok(choice.map(|name| model.named(name)).unwrap_or(model))
    }

    pub fn setup(&self) -> Setup {
        let settings = self.settings();
        Setup {
            url: settings.url.as_ref().map(ToString::to_string),
            name: settings.name.clone(),
            has_key: settings.key().is_some(),
            overrides: settings.overrides.iter().map(|&it| it.into()).collect(),
            is_shared: false,
        }
    }

    /// The names of a server's models.
    pub async fn list(&self, server: &Server) -> Result<Vec<String>, Failure> {
        let settings = changed(&self.settings(), server, "")?;
        let listed = async { Model::new(&settings)?.list().await };
        listed.await.map_err(|error| Failure::of(error, &settings))
    }

    /// Tests a model, saves it in `config.toml`, and uses it from the next turn on.
    pub async fn choose(&self, Choice { server, name }: &Choice) -> Result<Tested, Failure> {
        let name = name.trim();
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count())
            || name.contains(|c: char| c.is_control() || "“”".contains(c))
        {
            return Err(Cause::BadName.into());
        }
        let mut settings = changed(&self.settings(), server, name)?;
        let tried = trial::run(&settings).await;
        let trial = tried.map_err(|error| Failure::of(error, &settings))?;
        settings.context_tokens = trial.context_tokens.or(settings.context_tokens);
        let context_tokens = settings.context_tokens.map(Into::into);
        {
            // Held while writing, so that the file and the station agree on which choice was last.
            let mut in_use = lock(&self.in_use);
            file::save(&self.config, &settings).map_err(|error| Failure {
                cause: Cause::NotSaved,
                detail: format!("{}: {error}", self.config.display()),
            })?;
            *in_use = InUse {
                settings: Arc::new(settings),
                model: Some(trial.model),
            };
        }
        tracing::info!("The model is now {name}.");
        Ok(Tested {
            setup: self.setup(),
            calls_tools: trial.calls_tools,
            context_tokens,
        })
    }
}

/// The settings for model `name` of `server`, without those that described another.
fn changed(now: &ModelSettings, server: &Server, name: &str) -> Result<ModelSettings, Failure> {
    let url = match &now.url {
        // It was shown without its query.
        Some(own) if own.to_string() == server.url.trim() => own.clone(),
        _ => server.url.parse().map_err(|_| Cause::BadAddress)?,
    };
    let key = server.key.as_ref().map(|key| as_pasted(key.expose()));
    let key = key.transpose()?.flatten();
    let is_moved = now.url.as_ref() != Some(&url);
    let mut next = now.clone();
    if is_moved || key.is_some() {
        (next.key, next.key_for) = (key, Some(url.clone()));
    }
    if is_moved {
        (next.api, next.choices) = (None, Vec::new());
    }
    if is_moved || now.name.as_deref() != Some(name) {
        (next.context_tokens, next.small, next.vision) = (None, None, None);
    }
    (next.url, next.name) = (Some(url), Some(name.to_owned()));
    Ok(next)
}

/// A key without what is copied along with it. A blank one is none.
fn as_pasted(text: &str) -> Result<Option<Secret>, Cause> {
    let is_wrapping = |c: char| c.is_whitespace() || "\"'`“”\u{200b}\u{feff}".contains(c);
    let text = text.trim_matches(is_wrapping);
    let key = text.strip_prefix("Bearer ").unwrap_or(text);
    match key.chars().all(|c| c.is_ascii_graphic()) {
        true => Ok((!key.is_empty()).then(|| Secret::new(key))),
        false => Err(Cause::UnsendableKey),
    }
}
