//! What a model server will tell about itself.

use serde_json::Value;

use super::{CONNECT_TIMEOUT, Model};

impl Model {
    /// The models that the server lists, if it lists any.
    pub async fn available(&self) -> Vec<String> {
        let listing = self.listing().await;
        let models = listing["data"].as_array().into_iter().flatten();
        models
            .filter_map(|model| Some(model["id"].as_str()?.to_owned()))
            .collect()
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
