//! `knowledge_mutation`: create a note, or add to one.

use futures::future::BoxFuture;
use protocol::{CallId, Scope};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Tool, ToolError, ToolSpec, parse_input};
use crate::limits::{DOCUMENT_BYTES, TITLE_CHARS, too_large};
use crate::secret::random_hex;
use crate::store::{Document, Store, StoreError, User};

pub struct KnowledgeMutation {
    store: Store,
    user: User,
}

#[derive(Deserialize)]
struct Input {
    action: Action,
    scope: Option<Scope>,
    title: Option<String>,
    content: Option<String>,
    doc_id: Option<String>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
enum Action {
    #[serde(rename = "knowledge.create_doc")]
    Create,
    #[serde(rename = "knowledge.append_doc")]
    Append,
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("{0} is required")]
    Missing(&'static str),
    #[error("The title is longer than the limit of {TITLE_CHARS} characters.")]
    LongTitle,
    #[error("doc_id must be 1 to 100 letters, digits, dashes or underscores")]
    BadId,
    #[error("Document already exists: {0}")]
    Exists(String),
    #[error("Document not found: {0}")]
    NotFound(String),
    #[error("{} Start a new one.", too_large("The document", DOCUMENT_BYTES))]
    TooLarge,
    #[error(transparent)]
    Store(#[from] StoreError),
}

fn required<'a>(name: &'static str, field: &'a Option<String>) -> Result<&'a str, Refusal> {
    field
        .as_deref()
        .filter(|text| !text.trim().is_empty())
        .ok_or(Refusal::Missing(name))
}

impl KnowledgeMutation {
    pub const NAME: &str = "knowledge_mutation";

    pub fn new(store: &Store, user: &User) -> Self {
        Self {
            store: store.clone(),
            user: user.clone(),
        }
    }

    async fn run(&self, input: &Input) -> Result<Value, ToolError> {
        let (status, written) = match input.action {
            Action::Create => ("created", self.create(input).await),
            Action::Append => ("updated", self.append(input).await),
        };
        match written {
            Ok(Document {
                heading: document, ..
            }) => Ok(json!({
                "action": input.action,
                "status": status,
                "scope": document.scope,
                "document": {
                    "id": document.id,
                    "doc_id": document.slug,
                    "title": document.title,
                    "visibility": document.visibility(),
                    "tags": [],
                },
            })),
            Err(Refusal::Store(error)) => Err(error.into()),
            Err(refusal) => Ok(json!({"action": input.action, "error": refusal.to_string()})),
        }
    }

    async fn create(&self, input: &Input) -> Result<Document, Refusal> {
        let (title, content) = (
            required("title", &input.title)?,
            required("content", &input.content)?,
        );
        let slug = required("doc_id", &input.doc_id)
            .map_or_else(|_| format!("doc-{}", random_hex::<6>()), str::to_owned);
        if slug.len() > 100
            || !slug
                .chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
        {
            return Err(Refusal::BadId);
        }
        if title.chars().count() > TITLE_CHARS {
            return Err(Refusal::LongTitle);
        }
        if content.len() > DOCUMENT_BYTES {
            return Err(Refusal::TooLarge);
        }
        let scope = input.scope.unwrap_or(Scope::Personal);
        self.store
            .create_document(&self.user, &slug, scope, title, content)
            .await?
            .ok_or(Refusal::Exists(slug))
    }

    async fn append(&self, input: &Input) -> Result<Document, Refusal> {
        let (slug, more) = (
            required("doc_id", &input.doc_id)?,
            required("content", &input.content)?,
        );
        let document = self
            .store
            .heading(&self.user, input.scope, slug)
            .await?
            .ok_or_else(|| Refusal::NotFound(slug.into()))?;
        self.store
            .append_to_document(&self.user, &document, more)
            .await?
            .ok_or(Refusal::TooLarge)
    }
}

impl Tool for KnowledgeMutation {
    fn spec(&self) -> ToolSpec {
        ToolSpec {
            name: Self::NAME.into(),
            description: "Save a new note for the user, or append to one of their notes.".into(),
            parameters: json!({
                "type": "object",
                "properties": {
                    "action": {"type": "string", "enum": [Action::Create, Action::Append]},
                    "content": {"type": "string", "description": "Markdown"},
                    "title": {"type": "string", "description": "For a new note"},
                    "doc_id": {"type": "string", "description": "The note to append to"},
                },
                "required": ["action", "content"],
            }),
        }
    }

    fn writes(&self) -> bool {
        true
    }

    fn call(&self, _: CallId, input: Value) -> BoxFuture<'_, Result<Value, ToolError>> {
        Box::pin(async { self.run(&parse_input(input)?).await })
    }
}
