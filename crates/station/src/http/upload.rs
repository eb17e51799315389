//! Images for a message.

use axum::Json;
use axum::extract::{FromRequest, Multipart, Path, Request, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use protocol::{ImageFormat, Upload};

use super::extract::read_body;
use super::{ApiError, Reply, Shared};
use crate::limits::{MIB, UPLOAD_BYTES, too_large};
use crate::store::User;

const NO_FILE: &str = "No image was sent. Send multipart/form-data with a field named \"file\".";

pub async fn receive(State(station): Shared, user: User, request: Request) -> Reply<Json<Upload>> {
    let (declared, bytes) = read_file(request).await?;
    let mime_type = match ImageFormat::of(&bytes).map(ImageFormat::media_type) {
        _ if bytes.is_empty() => return Err(ApiError::bad_request("The file is empty.")),
        None => {
            return Err(ApiError::bad_request(
                "The file is not a JPEG, PNG, WebP or GIF image.",
            ));
        }
        Some(found) if declared.starts_with("image/") && declared != found => {
            return Err(ApiError::BadRequest(format!(
                "The file is labelled {declared} but holds {found}. Give it the right extension."
            )));
        }
        Some(found) => found,
    };
    let id = station.store.add_image(&user, mime_type, &bytes).await?;
    Ok(Json(Upload {
        url: format!("/api/upload/{id}"),
        id,
        mime_type: mime_type.into(),
        size: bytes.len() as u64,
    }))
}

/// The protocol lets an image be fetched with no token, so there the random id is the secret.
/// A request that does name an account gets only that account's images.
pub async fn fetch(
    State(station): Shared,
    user: Option<User>,
    Path(id): Path<String>,
) -> Reply<Response> {
    let image = station
        .store
        .image(&id)
        .await?
        .filter(|image| user.is_none_or(|user| user.id == image.owner));
    let image = image.ok_or(ApiError::NotFound("Image"))?;
    Ok(([(header::CONTENT_TYPE, image.mime_type)], image.bytes).into_response())
}

/// The declared type and the bytes of the `file` field.
async fn read_file(request: Request) -> Reply<(String, axum::body::Bytes)> {
    let oversized = || ApiError::BadRequest(too_large("The image", UPLOAD_BYTES));
    let (parts, body) = request.into_parts();
    let body = read_body(body, UPLOAD_BYTES + MIB)
        .await
        .map_err(|error| match error {
            ApiError::TooLarge(_) => oversized(),
            other => other,
        })?;
    let form = Multipart::from_request(Request::from_parts(parts, body.into()), &()).await;
    let mut form = form.map_err(|_| ApiError::bad_request(NO_FILE))?;
    while let Some(field) = form.next_field().await.map_err(ApiError::bad_request)? {
        if field.name() == Some("file") {
            let declared = field.content_type().unwrap_or_default().to_owned();
            let bytes = field.bytes().await.map_err(ApiError::bad_request)?;
            return if bytes.len() > UPLOAD_BYTES {
                Err(oversized())
            } else {
                Ok((declared, bytes))
            };
        }
    }
    Err(ApiError::bad_request(NO_FILE))
}
