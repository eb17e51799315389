//! Searching and reading an account's notes.

use axum::Json;
use axum::extract::{Path, State};
use serde_json::{Value, json};

use super::extract::Params;
use super::{ApiError, Reply, Shared};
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
