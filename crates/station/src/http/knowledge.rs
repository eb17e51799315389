//! Searching, reading, editing and deleting an account's notes.

use axum::Json;
use axum::extract::{Path, State};
use protocol::DocumentPatch;
use serde_json::{Value, json};

use super::extract::{Body, Params};
use super::{ApiError, Reply, Shared};
use crate::limits::{DOCUMENT_BYTES, TITLE_CHARS, too_large};
use crate::store::{Document, Hit, User};

pub async fn search(State(station): Shared, user: User, params: Params) -> Reply {
    let query = params.text("q").unwrap_or_default();
    let hits = station
        .store
        .search_documents(&user, None, query, params.limit(10, 50))?;
    let describe = |Hit {
                        document,
                        snippet,
                        relevance,
                    }| {
        json!({
            "id": document.id,
            "slug": document.slug,
            "title": document.title,
            "visibility": document.visibility(),
            "snippet": snippet,
            "relevance": relevance,
            "summary": "",
            "tags": "[]",
        })
    };
    Ok(Json(
        json!({"query": query, "results": Value::from_iter(hits.into_iter().map(describe))}),
    ))
}

pub async fn list(State(station): Shared, user: User, params: Params) -> Reply {
    let documents = station.store.documents(
        &user,
        None,
        params.limit(50, 200),
        params.number("offset").unwrap_or(0),
    )?;
    Ok(Json(
        json!({"docs": Value::from_iter(documents.iter().map(|document| describe(document, &user)))}),
    ))
}

pub async fn read(State(station): Shared, user: User, Path(slug): Path<String>) -> Reply {
    let document = station
        .store
        .document(&user, None, &slug)?
        .ok_or(ApiError::NotFound("Document"))?;
    Ok(Json(json!({"doc": describe(&document, &user)})))
}

pub async fn edit(
    State(station): Shared,
    user: User,
    Path(slug): Path<String>,
    Body(patch): Body<DocumentPatch>,
) -> Reply {
    let document =
        (station.store.document(&user, None, &slug)?).ok_or(ApiError::NotFound("Document"))?;
    check(&patch)?;
    let edited = station
        .store
        .edit_document(&document, &patch)?
        .ok_or(ApiError::Conflict(
            "The note has changed since it was opened. Copy your text, and open the note again.",
        ))?;
    Ok(Json(json!({"doc": describe(&edited, &user)})))
}

fn check(patch: &DocumentPatch) -> Reply<()> {
    match (patch.title.as_deref(), patch.content_markdown.as_deref()) {
        (None, None) => Err(ApiError::bad_request(
            "title or content_markdown is required",
        )),
        (Some(title), _) if title.trim().is_empty() => {
            Err(ApiError::bad_request("A note needs a title."))
        }
        (_, Some(text)) if text.trim().is_empty() => {
            Err(ApiError::bad_request("A note needs a text."))
        }
        (Some(title), _) if title.chars().count() > TITLE_CHARS => Err(ApiError::bad_request(
            format!("The title is longer than the limit of {TITLE_CHARS} characters."),
        )),
        (_, Some(text)) if text.len() > DOCUMENT_BYTES => {
            Err(ApiError::TooLarge(too_large("The note", DOCUMENT_BYTES)))
        }
        _ => Ok(()),
    }
}

pub async fn delete(State(station): Shared, user: User, Path(slug): Path<String>) -> Reply {
    match station.store.delete_document(&user, &slug)? {
        true => Ok(Json(json!({"ok": true}))),
        false => Err(ApiError::NotFound("Document")),
    }
}

fn describe(document: &Document, owner: &User) -> Value {
    let owner = owner.id.as_str();
    json!({
        "id": document.id,
        "slug": document.slug,
        "title": document.title,
        "content_markdown": document.content,
        "visibility": document.visibility(),
        "created_at": document.created_at,
        "updated_at": document.updated_at,
        "owner_user_id": owner,
        "created_by": owner,
        "updated_by": owner,
        "access": "owner",
        "status": "published",
        "space": "general",
        "summary": "",
        "questions": "[]",
        "topics": "[]",
        "tags": "[]",
    })
}
