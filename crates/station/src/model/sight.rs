//! Whether a model takes images.

use std::time::Duration;

use serde_json::{Value, json};

use super::error::mentions;
use super::{Model, ModelError};
use crate::lock;

/// A first turn is not held up for longer.
const PATIENCE: Duration = Duration::from_secs(2);

impl Model {
    /// Most hosted models do, and their servers do not say. So one is taken to, until it refuses.
    pub async fn sees(&self) -> bool {
        if let Some(known) = lock(&self.sights).get(&self.name) {
            return *known;
        }
        let said = tokio::time::timeout(PATIENCE, self.said_to_see()).await;
        let sees = said.ok().flatten().unwrap_or(true);
        *lock(&self.sights).entry(self.name.clone()).or_insert(sees)
    }

    /// A complaint about one image says nothing of the next.
    pub fn refused_images(&self, error: &ModelError) {
        let of_one = [
            "large",
            "size",
            "exceed",
            "dimension",
            "too many",
            "could not process",
            "corrupt",
            "decode",
        ];
        if !mentions(&error.complaint(), &of_one) {
            lock(&self.sights).insert(self.name.clone(), false);
        }
    }

    /// The OpenAI API has no field for it, so each server is asked in its own way.
    async fn said_to_see(&self) -> Option<bool> {
        let listing = self.listing().await;
        let listed = self.entry(&listing["data"], "id");
        let holds = |list: &Value, word: &str| Some(list.as_array()?.contains(&json!(word)));
        let by_openrouter = holds(&listed["architecture"]["input_modalities"], "image");
        if let Some(said) = by_openrouter.or(listed["capabilities"]["vision"].as_bool()) {
            return Some(said);
        }
        // The rest are routes of servers that people run themselves.
        if self.url.is_https() || listed.is_null() {
            return None;
        }
        let native = |route| self.url.native_route(route);
        let shown_by_ollama = async {
            // Another server might take any POST for a chat request.
            self.get(native("api/version")).await["version"].as_str()?;
            let request = self.http.post(native("api/show"));
            Some(self.ask(request.json(&json!({"model": self.name}))).await)
        };
        let (ollama, lm_studio, llama_cpp) = tokio::join!(
            shown_by_ollama,
            self.get(native("api/v0/models")),
            self.get(native("props"))
        );
        let kind = self.entry(&lm_studio["data"], "id")["type"].as_str();
        ollama
            .and_then(|it| holds(&it["capabilities"], "vision"))
            .or(kind.map(|kind| kind == "vlm"))
            .or(llama_cpp["modalities"]["vision"].as_bool())
    }
}
