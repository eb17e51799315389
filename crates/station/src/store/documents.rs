//! Knowledge documents. The scope is kept as a label: no other account sees either kind.

use protocol::{DocumentPatch, Scope};
use rusqlite::{Connection, Row};

use super::search::{Query, spaced};
use super::{NOW, Result, Sql, Store, User};
use crate::limits::DOCUMENT_BYTES;

#[derive(Debug, Clone)]
pub struct Document {
    pub id: i64,
    pub slug: String,
    pub scope: Scope,
    pub title: String,
    pub content: String,
    pub created_at: String,
    pub updated_at: String,
}

impl Document {
    pub fn visibility(&self) -> &'static str {
        match self.scope {
            Scope::Personal => "private",
            Scope::Team => "team",
        }
    }
}

#[derive(Debug)]
pub struct Hit {
    pub document: Document,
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

fn read(row: &Row) -> rusqlite::Result<Document> {
    Ok(Document {
        id: row.get("id")?,
        slug: row.get("slug")?,
        scope: if row.get_ref("scope")?.as_str()? == "team" {
            Scope::Team
        } else {
            Scope::Personal
        },
        title: row.get("title")?,
        content: row.get("content")?,
        created_at: row.get("created_at")?,
        updated_at: row.get("updated_at")?,
    })
}

fn index(db: &Connection, written: Option<Document>) -> rusqlite::Result<Option<Document>> {
    if let Some(document) = &written {
        let sql = "INSERT OR REPLACE INTO document_words (rowid, title, body) VALUES (?, ?, ?)";
        db.run(
            sql,
            (
                document.id,
                spaced(&document.title),
                spaced(&document.content),
            ),
        )?;
    }
    Ok(written)
}

impl Store {
    /// `None` if the account already has a document called `slug`.
    pub fn create_document(
        &self,
        user: &User,
        slug: &str,
        scope: Scope,
        title: &str,
        content: &str,
    ) -> Result<Option<Document>> {
        let sql =
            "INSERT INTO documents (user_id, slug, scope, title, content) VALUES (?, ?, ?, ?, ?)
                   ON CONFLICT DO NOTHING RETURNING *";
        self.write(|db| {
            index(
                db,
                db.first(
                    sql,
                    [&user.id.0, slug, scope_name(scope), title, content],
                    read,
                )?,
            )
        })
    }

    /// Adds `more` as a new paragraph. `None` if the document would grow past its limit.
    pub fn append_to_document(&self, document: &Document, more: &str) -> Result<Option<Document>> {
        let sql = format!(
            "UPDATE documents SET content = rtrim(content, char(10)) || char(10, 10) || ?1, updated_at = {NOW}
             WHERE id = ?2 AND octet_length(content) + octet_length(?1) <= ?3 RETURNING *"
        );
        self.write(|db| {
            index(
                db,
                db.first(&sql, (more, document.id, DOCUMENT_BYTES), read)?,
            )
        })
    }

    /// `None` if it is gone, or has changed since the time that the patch names.
    pub fn edit_document(
        &self,
        document: &Document,
        patch: &DocumentPatch,
    ) -> Result<Option<Document>> {
        let sql = format!(
            "UPDATE documents SET title = coalesce(?, title), content = coalesce(?, content), updated_at = {NOW}
             WHERE id = ? AND slug = ? AND updated_at = coalesce(?, updated_at) RETURNING *"
        );
        let params = (
            &patch.title,
            &patch.content_markdown,
            document.id,
            &document.slug,
            &patch.if_updated_at,
        );
        self.write(|db| index(db, db.first(&sql, params, read)?))
    }

    /// Whether there was one.
    pub fn delete_document(&self, user: &User, slug: &str) -> Result<bool> {
        let sql = "DELETE FROM documents WHERE user_id = ? AND slug = ? RETURNING id";
        self.write(|db| {
            let id = db.first(sql, (&user.id.0, slug), |row| row.get::<_, i64>(0))?;
            if let Some(id) = id {
                db.run("DELETE FROM document_words WHERE rowid = ?", [id])?;
            }
            Ok(id.is_some())
        })
    }

    /// With no `scope`, either scope matches; so too in the methods below.
    pub fn document(
        &self,
        user: &User,
        scope: Option<Scope>,
        slug: &str,
    ) -> Result<Option<Document>> {
        let sql =
            "SELECT * FROM documents WHERE user_id = ? AND scope = coalesce(?, scope) AND slug = ?";
        self.read(|db| db.first(sql, (&user.id.0, scope.map(scope_name), slug), read))
    }

    /// The most recently updated first.
    pub fn documents(
        &self,
        user: &User,
        scope: Option<Scope>,
        limit: u32,
        offset: u32,
    ) -> Result<Vec<Document>> {
        let sql = "SELECT * FROM documents WHERE user_id = ? AND scope = coalesce(?, scope)
                   ORDER BY updated_at DESC, id DESC LIMIT ? OFFSET ?";
        self.read(|db| {
            db.all(
                sql,
                (&user.id.0, scope.map(scope_name), limit, offset),
                read,
            )
        })
    }

    /// The best matches for every word of `text`; failing that, for any of its words.
    pub fn search_documents(
        &self,
        user: &User,
        scope: Option<Scope>,
        text: &str,
        limit: u32,
    ) -> Result<Vec<Hit>> {
        // Ranked first and fetched after, so that sorting never carries a document's body.
        let sql = "SELECT documents.*, score FROM (
                       SELECT id AS hit, -bm25(document_words, 4, 1) AS score
                       FROM document_words CROSS JOIN documents ON id = document_words.rowid
                       WHERE document_words MATCH ? AND user_id = ? AND scope = coalesce(?, scope)
                       ORDER BY score DESC LIMIT ?
                   ) JOIN documents ON id = hit ORDER BY score DESC";
        for query in Query::attempts(text) {
            let params = (query.expression(), &user.id.0, scope.map(scope_name), limit);
            let found = self.read(|db| {
                db.all(sql, params, |row| {
                    Ok((read(row)?, row.get::<_, f64>("score")?))
                })
            })?;
            if let Some(&(_, best)) = found.first() {
                let hit = |(document, score): (Document, f64)| Hit {
                    snippet: query.snippet(&document.content),
                    relevance: score / best,
                    document,
                };
                return Ok(found.into_iter().map(hit).collect());
            }
        }
        Ok(Vec::new())
    }
}
