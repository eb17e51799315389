//! `knowledge_query`: search, list and read an account's notes.

use futures::future::BoxFuture;
use protocol::{CallId, Scope};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Tool, ToolError, ToolSpec, parse_input};
use crate::store::{Heading, Hit, Store, User, scope_name};

const SEARCH_RESULTS: u32 = 8;
const LIST_RESULTS: u32 = 50;

pub struct KnowledgeQuery {
    store: Store,
    user: User,
}

#[derive(Deserialize)]
struct Input {
    /// Both scopes when absent.
    scope: Option<Scope>,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Action {
    Search { query: String },
    Get { doc_id: String },
    List,
}

impl KnowledgeQuery {
    pub fn new(store: &Store, user: &User) -> Self {
        Self {
            store: store.clone(),
            user: user.clone(),
        }
    }

    async fn run(&self, Input { scope, action }: Input) -> Result<Value, ToolError> {
        let results: Vec<Value> = match action {
            Action::Get { doc_id } => {
                let missing = || ToolError::Failed(format!("Document not found: {doc_id}"));
                let found = self.store.heading(&self.user, scope, &doc_id).await?;
                let found = self
                    .store
                    .document(&self.user, &found.ok_or_else(missing)?)
                    .await?;
                let document = found.ok_or_else(missing)?;
                let mut output = heading(&document.heading);
                output["content"] = json!(document.content);
                return Ok(output);
            }
            Action::Search { query } => {
                let describe = |hit: &Hit| {
                    let mut result = heading(&hit.heading);
                    result["snippet"] = json!(hit.snippet);
                    result["relevance"] = json!((hit.relevance * 100.0).round() / 100.0);
                    result
                };
                self.store
                    .search_documents(&self.user, scope, &query, SEARCH_RESULTS)
                    .await?
                    .iter()
                    .map(describe)
                    .collect()
            }
            Action::List => self
                .store
                .headings(&self.user, scope, LIST_RESULTS, 0)
                .await?
                .iter()
                .map(heading)
                .collect(),
        };
        Ok(
            json!({"scope": scope.map_or("all", scope_name), "found": results.len(), "results": results}),
        )
    }
}

fn heading(document: &Heading) -> Value {
    json!({
        "id": document.id,
        "doc_id": document.slug,
        "scope": document.scope,
        "title": document.title,
        "summary": "",
        "tags": [],
    })
}

impl Tool for KnowledgeQuery {
    fn spec(&self) -> ToolSpec {
        ToolSpec {
            name: "knowledge_query".into(),
            description: "Look in the user's saved notes: search by keywords, get one note whole, or list the newest.".into(),
            parameters: json!({
                "type": "object",
                "properties": {
                    "action": {"type": "string", "enum": ["search", "get", "list"]},
                    "query": {"type": "string", "description": "Keywords, for search"},
                    "doc_id": {"type": "string", "description": "For get"},
                },
                "required": ["action"],
            }),
        }
    }

    fn writes(&self) -> bool {
        false
    }

    fn call(&self, _: CallId, input: Value) -> BoxFuture<'_, Result<Value, ToolError>> {
        Box::pin(async { self.run(parse_input(input)?).await })
    }
}
