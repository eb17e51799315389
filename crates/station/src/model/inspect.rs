//! What a model server will tell about itself.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Api, CONNECT_TIMEOUT, Model, ModelError, unreachable};
use crate::limits::REPLY_BYTES;

impl Model {
    /// The models that the server lists, if it lists any.
    pub async fn available(&self) -> Vec<String> {
        self.list().await.unwrap_or_default()
    }

    /// The same, sorted, or why the server would not say. One with no such route lists none.
    pub async fn list(&self) -> Result<Vec<String>, ModelError> {
        let mut url = self.url.route_of(self.api(), "models");
        if self.api() == Api::Anthropic {
            // It gives 20 unless asked for more.
            url.query_pairs_mut().append_pair("limit", "1000");
        }
        let request = self.http.get(url).headers(self.headers(&self.dialect()));
        let failed = |error| unreachable(&self.url, error);
        let sent = request.timeout(3 * CONNECT_TIMEOUT).send().await;
        let mut response = sent.map_err(failed)?;
        if !response.status().is_success() {
            return match self.accept(response).await.err().map(|it| it.error) {
                None | Some(ModelError::NotAnApi { .. } | ModelError::NotServed { .. }) => {
                    Ok(Vec::new())
                }
                Some(error) => Err(error),
            };
        }
        let mut body = Vec::new();
        while let Some(bytes) = response.chunk().await.map_err(failed)? {
            body.extend_from_slice(&bytes);
            if body.len() > REPLY_BYTES {
                return Err(ModelError::TooLarge("The list of models", REPLY_BYTES));
            }
        }
        let listing: Value = crate::json::parse(&body).map_err(|_| self.not_an_api())?;
        // Together gives the bare list.
        let models = listing.as_array().or(listing["data"].as_array());
        let ids = (models.into_iter().flatten()).filter_map(|model| model["id"].as_str());
        let names = BTreeSet::from_iter(ids.filter(|id| !id.is_empty()));
        Ok(names.into_iter().map(str::to_owned).collect())
    }

    /// The context size in force, in tokens. The OpenAI API has no field for it, so this asks in
    /// each server's own way. Ollama knows it only while the model is loaded.
    pub async fn context_tokens(&self) -> Option<u64> {
        let listing = self.listing().await;
        let listed = self.entry(&listing["data"], "id");
        if let Some(size) = [
            "max_model_len",
            "context_length",
            "context_window",
            "max_input_tokens",
        ]
        .iter()
        .find_map(|field| listed[field].as_u64())
        {
            return Some(size);
        }
        let ollama = self.get(self.url.native_route("api/ps")).await;
        if let Some(size) = self.entry(&ollama["models"], "name")["context_length"].as_u64() {
            return Some(size);
        }
        let lm_studio = self.get(self.url.native_route("api/v0/models")).await;
        if let Some(size) = self.entry(&lm_studio["data"], "id")["loaded_context_length"].as_u64() {
            return Some(size);
        }
        let llama_cpp = self.get(self.url.native_route("props")).await;
        llama_cpp["default_generation_settings"]["n_ctx"].as_u64()
    }

    pub(super) async fn listing(&self) -> Value {
        self.get(self.url.route_of(self.api(), "models")).await
    }

    pub(super) fn entry<'a>(&self, list: &'a Value, key: &str) -> &'a Value {
        let is_ours =
            |name: &str| name == self.name || name.strip_suffix(":latest") == Some(&self.name);
        let mut entries = list.as_array().into_iter().flatten();
        entries
            .find(|entry| entry[key].as_str().is_some_and(is_ours))
            .unwrap_or(&Value::Null)
    }

    /// `null` for a route that this server does not have.
    pub(super) async fn get(&self, url: reqwest::Url) -> Value {
        self.ask(self.http.get(url)).await
    }

    pub(super) async fn ask(&self, request: reqwest::RequestBuilder) -> Value {
        let request = request.headers(self.headers(&self.dialect()));
        match request.timeout(CONNECT_TIMEOUT).send().await {
            Ok(response) => response.json().await.unwrap_or_default(),
            Err(_) => Value::Null,
        }
    }
}
