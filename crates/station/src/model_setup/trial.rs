//! A short test of a model. Its limits add up to less than the options page waits.

use std::num::NonZeroU32;
use std::time::Duration;

use serde_json::json;
use tokio::time::timeout;

use crate::config::ModelSettings;
use crate::model::{Ending, Feature, Message, Model, ModelError, Request, ToolSpec};

/// A local model is loaded by its first request.
const ANSWER_LIMIT: Duration = Duration::from_secs(110);
const FINDINGS_LIMIT: Duration = Duration::from_secs(60);

pub struct Trial {
    pub model: Model,
    pub calls_tools: Option<bool>,
    pub context_tokens: Option<NonZeroU32>,
}

/// Fails only for a model that does not answer.
pub async fn run(settings: &ModelSettings) -> Result<Trial, ModelError> {
    let model = Model::new(settings)?;
    let answered = timeout(ANSWER_LIMIT, model.probe()).await;
    answered.map_err(|_| ModelError::Silent(ANSWER_LIMIT))??;
    let (calls_tools, context) = tokio::join!(
        timeout(FINDINGS_LIMIT, calls_tools(&model)),
        timeout(FINDINGS_LIMIT, model.context_tokens())
    );
    let context = context.ok().flatten();
    Ok(Trial {
        calls_tools: calls_tools.ok().flatten(),
        context_tokens: context.and_then(|size| NonZeroU32::new(size.try_into().ok()?)),
        model,
    })
}

/// With one small tool, since a model on a CPU takes minutes to read all of the browser's.
async fn calls_tools(model: &Model) -> Option<bool> {
    let tool = ToolSpec {
        name: "list_tabs".into(),
        description: "Lists the tabs that are open in the user's browser.".into(),
        parameters: json!({"type": "object", "properties": {}}),
    };
    let question = Message::user("Which tabs are open in my browser? Use a tool.");
    let request = Request {
        messages: vec![&question],
        tools: vec![&tool],
        without: &[Feature::Usage],
        ..Request::default()
    };
    let replied = async {
        let mut reply = model.stream(&request).await?;
        while reply.gathered().calls.is_empty() && reply.next().await?.is_some() {}
        Ok::<_, ModelError>(reply.into_gathered())
    };
    match replied.await {
        Ok(reply) if !reply.calls.is_empty() => Some(true),
        Ok(reply) => (reply.ending == Some(Ending::Complete)).then_some(false),
        Err(error) => error.refuses(Feature::Tools).then_some(false),
    }
}
