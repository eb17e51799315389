use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{ProfileId, lenient::or_default};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Personal,
    Team,
}

/// The input of `knowledge_mutation`. The scope is always sent, because a Greenhouse server shares
/// a document that has none with the whole team.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action")]
pub enum KnowledgeWrite {
    #[serde(rename = "knowledge.create_doc")]
    Create {
        scope: Scope,
        title: String,
        content: String,
    },
    #[serde(rename = "knowledge.append_doc")]
    Append {
        scope: Scope,
        doc_id: String,
        content: String,
    },
}

/// The body of `POST /api/agent/tools/:tool/call`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolRequest<Input> {
    pub input: Input,
    #[serde(default)]
    pub confirm: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile_id: Option<ProfileId>,
}

/// Its reply. A tool that fails still answers 200, with `output.error`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolReply {
    pub tool: String,
    pub output: Value,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchResults {
    #[serde(default)]
    pub results: Vec<SearchHit>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchHit {
    #[serde(alias = "doc_id")]
    pub slug: String,
    #[serde(default, deserialize_with = "or_default")]
    pub title: String,
    /// Unescaped document text, with `<mark>` around each match.
    #[serde(default, deserialize_with = "or_default")]
    pub snippet: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub slug: String,
    #[serde(default, deserialize_with = "or_default")]
    pub title: String,
    #[serde(default, deserialize_with = "or_default")]
    pub content_markdown: String,
    #[serde(default, deserialize_with = "or_default")]
    pub visibility: String,
    #[serde(default, deserialize_with = "or_default")]
    pub updated_at: String,
    /// False for a note that another account has shared, which only its author may change.
    #[serde(default)]
    pub mine: Option<bool>,
}

/// The body of `PATCH /api/knowledge/docs/:slug`. What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DocumentPatch {
    pub title: Option<String>,
    pub content_markdown: Option<String>,
    /// The `updated_at` of the text that was edited. If the document has changed since, it is left alone.
    pub if_updated_at: Option<String>,
}

impl Document {
    pub fn scope(&self) -> Scope {
        if self.visibility == "team" {
            Scope::Team
        } else {
            Scope::Personal
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DocumentReply {
    pub doc: Document,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DocumentList {
    #[serde(default)]
    pub docs: Vec<Document>,
}
