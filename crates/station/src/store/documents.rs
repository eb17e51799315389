//! Notes. An account sees its own and the team's. Anyone who sees a note may add to it; only its
//! author rewrites or deletes it.

use protocol::{DocumentPatch, Scope};

use super::database::Params;
use super::search::Query;
use super::{Connection, NOW, Result, Row, Store, User, UserId, word_index};
use crate::limits::DOCUMENT_BYTES;

/// A note without its text, which may be megabytes.
#[derive(Debug, Clone)]
pub struct Heading {
    pub id: i64,
    /// The name by which the account that asked can open it.
    pub slug: String,
    pub author: UserId,
    pub scope: Scope,
    pub title: String,
    pub created_at: String,
    pub updated_at: String,
}

#[derive(Debug, Clone)]
pub struct Document {
    pub heading: Heading,
    pub content: String,
}

impl Heading {
    pub fn visibility(&self) -> &'static str {
        match self.scope {
            Scope::Personal => "private",
            Scope::Team => "team",
        }
    }
}

#[derive(Debug)]
pub struct Hit {
    pub heading: Heading,
    /// Unescaped text, with `<mark>` around each match.
    pub snippet: String,
    /// From 0 to 1.
    pub relevance: f64,
}

pub fn scope_name(scope: Scope) -> &'static str {
    match scope {
        Scope::Personal => "personal",
        Scope::Team => "team",
    }
}

/// For the account `?1`, in the scope `?2` or with null in either.
const VISIBLE: &str = "(user_id = ?1 OR scope = 'team') AND scope = coalesce(?2, scope)";
/// A slug is unique only among its author's. Where another's note shares one with a note that the
/// account `?1` also sees, its id is added after a tilde, which no slug has.
const HEADING: &str = "id, CASE WHEN user_id <> ?1 AND EXISTS (
        SELECT 1 FROM documents AS other WHERE other.slug = documents.slug AND other.id <> documents.id
            AND (other.user_id = ?1 OR other.scope = 'team')
    ) THEN slug || '~' || id ELSE slug END, user_id, scope, title, created_at, updated_at";

fn read_heading(row: &mut Row) -> Result<Heading> {
    Ok(Heading {
        id: row.take()?,
        slug: row.take()?,
        author: UserId(row.take()?),
        scope: match row.take::<String>()?.as_str() {
            "team" => Scope::Team,
            _ => Scope::Personal,
        },
        title: row.take()?,
        created_at: row.take()?,
        updated_at: row.take()?,
    })
}

fn by_id(db: &Connection, user: &User, id: i64) -> Result<Option<Document>> {
    let sql = format!("SELECT {HEADING}, content FROM documents WHERE {VISIBLE} AND id = ?3");
    db.first(&sql, &[&user.id.0, &None::<&str>, &id], |row| {
        Ok(Document {
            heading: read_heading(row)?,
            content: row.take()?,
        })
    })
}

/// Runs a statement that writes at most one note and returns its id, and indexes that note.
fn written(db: &Connection, user: &User, sql: &str, params: &Params) -> Result<Option<Document>> {
    let id = db.first(sql, params, Row::take)?;
    let document = id.map_or(Ok(None), |id| by_id(db, user, id))?;
    if let Some(Document { heading, content }) = &document {
        word_index::add(db, heading.id, &heading.title, content)?;
    }
    Ok(document)
}

impl Store {
    /// `None` if the account already has a document called `slug`.
    pub async fn create_document(
        &self,
        user: &User,
        slug: &str,
        scope: Scope,
        title: &str,
        content: &str,
    ) -> Result<Option<Document>> {
        let sql = "INSERT INTO documents (user_id, slug, scope, title, content) VALUES (?1, ?2, ?3, ?4, ?5)
                   ON CONFLICT DO NOTHING RETURNING id";
        let scope = scope_name(scope);
        (self.write(|db| {
            written(
                db,
                user,
                sql,
                &[&user.id.0, &slug, &scope, &title, &content],
            )
        }))
        .await
    }

    /// Adds `more` as a new paragraph. `None` if the document would grow past its limit.
    pub async fn append_to_document(
        &self,
        user: &User,
        note: &Heading,
        more: &str,
    ) -> Result<Option<Document>> {
        let sql = format!(
            "UPDATE documents SET content = rtrim(content, '\n') || '\n\n' || ?1, updated_at = {NOW}
             WHERE id = ?2 AND user_id = ?3 AND octet_length(content) <= ?4 RETURNING id"
        );
        let Some(room) = DOCUMENT_BYTES.checked_sub(more.len()) else {
            return Ok(None);
        };
        (self.write(|db| written(db, user, &sql, &[&more, &note.id, &note.author.0, &room]))).await
    }

    /// `None` if it is gone, is not the user's, or has changed since the time that the patch names.
    pub async fn edit_document(
        &self,
        user: &User,
        note: &Heading,
        patch: &DocumentPatch,
    ) -> Result<Option<Document>> {
        let sql = format!(
            "UPDATE documents SET title = coalesce(?1, title), content = coalesce(?2, content), updated_at = {NOW}
             WHERE id = ?3 AND slug = ?4 AND user_id = ?5 AND updated_at = coalesce(?6, updated_at) RETURNING id"
        );
        self.write(|db| {
            let params: &Params = &[
                &patch.title,
                &patch.content_markdown,
                &note.id,
                &note.slug,
                &user.id.0,
                &patch.if_updated_at,
            ];
            written(db, user, &sql, params)
        })
        .await
    }

    /// Whether the user had one.
    pub async fn delete_document(&self, user: &User, slug: &str) -> Result<bool> {
        let sql = "DELETE FROM documents WHERE user_id = ?1 AND slug = ?2 RETURNING id";
        self.write(|db| match db.first(sql, &[&user.id.0, &slug], Row::take)? {
            Some(id) => word_index::remove(db, id).map(|()| true),
            None => Ok(false),
        })
        .await
    }

    /// With no `scope`, either scope matches; so too in the methods below.
    pub async fn heading(
        &self,
        user: &User,
        scope: Option<Scope>,
        slug: &str,
    ) -> Result<Option<Heading>> {
        let sql = format!(
            "SELECT {HEADING} FROM documents WHERE {VISIBLE} AND slug = ?3 AND id = coalesce(?4, id)
             ORDER BY user_id <> ?1, id LIMIT 1"
        );
        let numbered = slug.split_once('~');
        let numbered = numbered.and_then(|(slug, id)| Some((slug, id.parse::<i64>().ok()?)));
        let (slug, id) = numbered.map_or((slug, None), |(slug, id)| (slug, Some(id)));
        let scope = scope.map(scope_name);
        (self.read(|db| db.first(&sql, &[&user.id.0, &scope, &slug, &id], read_heading))).await
    }

    /// `None` if it has been deleted since it was listed.
    pub async fn document(&self, user: &User, note: &Heading) -> Result<Option<Document>> {
        self.read(|db| by_id(db, user, note.id)).await
    }

    /// The most recently updated first.
    pub async fn headings(
        &self,
        user: &User,
        scope: Option<Scope>,
        limit: u32,
        offset: u32,
    ) -> Result<Vec<Heading>> {
        let sql = format!(
            "SELECT {HEADING} FROM documents WHERE {VISIBLE}
             ORDER BY updated_at DESC, id DESC LIMIT ?3 OFFSET ?4"
        );
        let scope = scope.map(scope_name);
        (self.read(|db| db.all(&sql, &[&user.id.0, &scope, &limit, &offset], read_heading))).await
    }

    /// The best matches for every word of `text`; failing that, for any of its words.
    pub async fn search_documents(
        &self,
        user: &User,
        scope: Option<Scope>,
        text: &str,
        limit: u32,
    ) -> Result<Vec<Hit>> {
        let asker = (user.id.as_str(), scope.map(scope_name));
        self.read(|db| {
            let mut hits = Vec::new();
            for query in Query::attempts(text) {
                let found = word_index::best(db, &query, VISIBLE, asker, limit)?;
                let Some(&(_, best)) = found.first() else {
                    continue;
                };
                // One text at a time, and off the threads that answer other requests.
                for (id, score) in found {
                    hits.extend(by_id(db, user, id)?.map(|document| Hit {
                        snippet: query.snippet(&document.content),
                        heading: document.heading,
                        relevance: score / best,
                    }));
                }
                break;
            }
            Ok(hits)
        })
        .await
    }
}
