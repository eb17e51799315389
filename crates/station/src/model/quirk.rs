//! What a model has shown that it needs. Unlike a refused [`Feature`](super::Feature), a quirk
//! costs the user nothing, so it is met without a word and kept until the station stops.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::ModelError;
use crate::lock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    /// It takes no `temperature`, or only its own.
    FixedTemperature,
}

impl Quirk {
    /// The quirk that `error` reveals.
    pub fn behind(error: &ModelError) -> Option<Self> {
        let ModelError::Failed(message) = error else {
            return None;
        };
        let text = message.to_lowercase();
        text.contains("temperature")
            .then_some(Self::FixedTemperature)
    }
}

/// The quirks of each model of one server.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<HashMap<String, Vec<Quirk>>>>);

impl Memory {
    pub fn of(&self, model: &str) -> Vec<Quirk> {
        lock(&self.0).get(model).cloned().unwrap_or_default()
    }

    pub fn keep(&self, model: &str, quirks: Vec<Quirk>) {
        lock(&self.0).insert(model.to_owned(), quirks);
    }
}
