//! Searching, reading, editing and deleting the notes that an account sees.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use protocol::DocumentPatch;
use serde_json::{Value, json};

use super::extract::{Body, Params};
use super::{ApiError, Reply, Shared};
use crate::limits::{DOCUMENT_BYTES, TITLE_CHARS, too_large};
use crate::store::{Document, Heading, Hit, Store, StoreError, User};

pub async fn search(State(station): Shared, user: User, params: Params) -> Reply {
    let query = params.text("q").unwrap_or_default();
    let hits = station
        .store
        .search_documents(&user, None, query, params.limit(10, 50))
        .await?;
    let describe = |Hit {
                        heading: document,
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

/// With `brief` the notes have no text. With it they may be hundreds of megabytes, so they are read
/// and sent one at a time.
pub async fn list(State(station): Shared, user: User, params: Params) -> Reply<Response> {
    let (limit, offset) = (params.limit(50, 200), params.number("offset").unwrap_or(0));
    let headings = station.store.headings(&user, None, limit, offset).await?;
    if params.flag("brief") {
        let docs = Value::from_iter(headings.iter().map(|it| describe(it, &user)));
        return Ok(Json(json!({"docs": docs})).into_response());
    }
    let notes = stream::iter(headings).filter_map(move |heading| {
        let (store, user) = (station.store.clone(), user.clone());
        async move {
            let found = store.document(&user, &heading).await.transpose()?;
            Some(found.map(|document| with_text(document, &user)))
        }
    });
    let members = (notes.enumerate()).map(|(place, note)| {
        note.map(|note| format!("{}{note}", if place == 0 { "" } else { "," }))
    });
    let text = |text: &str| stream::iter([Ok::<_, StoreError>(text.to_owned())]);
    let body = text(r#"{"docs":["#).chain(members).chain(text("]}"));
    let kind = [(header::CONTENT_TYPE, "application/json")];
    Ok((kind, axum::body::Body::from_stream(body)).into_response())
}

async fn find(store: &Store, user: &User, slug: &str) -> Reply<Heading> {
    (store.heading(user, None, slug).await?).ok_or(ApiError::NotFound("Document"))
}

async fn find_own(store: &Store, user: &User, slug: &str) -> Reply<Heading> {
    let heading = find(store, user, slug).await?;
    let refusal = "Only the author of a team's note can change or delete it.";
    ((heading.author == user.id).then_some(heading))
        .ok_or_else(|| ApiError::Forbidden(refusal.into()))
}

pub async fn read(State(station): Shared, user: User, Path(slug): Path<String>) -> Reply {
    let heading = find(&station.store, &user, &slug).await?;
    let document = station.store.document(&user, &heading).await?;
    let document = document.ok_or(ApiError::NotFound("Document"))?;
    Ok(Json(json!({"doc": with_text(document, &user)})))
}

pub async fn edit(
    State(station): Shared,
    user: User,
    Path(slug): Path<String>,
    Body(patch): Body<DocumentPatch>,
) -> Reply {
    let heading = find_own(&station.store, &user, &slug).await?;
    check(&patch)?;
    let edited = station.store.edit_document(&user, &heading, &patch).await?;
    let stale =
        "The note has changed since it was opened. Copy your text, and open the note again.";
    let edited = edited.ok_or_else(|| ApiError::Conflict(stale.into()))?;
    Ok(Json(json!({"doc": with_text(edited, &user)})))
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
    let heading = find_own(&station.store, &user, &slug).await?;
    match station.store.delete_document(&user, &heading.slug).await? {
        true => Ok(Json(json!({"ok": true}))),
        false => Err(ApiError::NotFound("Document")),
    }
}

fn with_text(document: Document, reader: &User) -> Value {
    let mut described = describe(&document.heading, reader);
    described["content_markdown"] = document.content.into();
    described
}

fn describe(document: &Heading, reader: &User) -> Value {
    let (owner, is_mine) = (document.author.as_str(), document.author == reader.id);
    json!({
        "id": document.id,
        "slug": document.slug,
        "title": document.title,
        "visibility": document.visibility(),
        "created_at": document.created_at,
        "updated_at": document.updated_at,
        "owner_user_id": owner,
        "created_by": owner,
        "updated_by": owner,
        "access": if is_mine { "owner" } else { "reader" },
        "mine": is_mine,
        "status": "published",
        "space": "general",
        "summary": "",
        "questions": "[]",
        "topics": "[]",
        "tags": "[]",
    })
}
