//! The text of a PDF or a text file.

use actions::file_kind::{FileKind, as_text};
use js_sys::Uint8Array;

use crate::lazy;

/// Why a file gave no text. `Display` is for the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum NoText {
    #[error("The file is neither text nor a PDF, so it cannot be read; it can still be uploaded.")]
    Binary,
    #[error("The PDF holds no text, and may be a scan; ask the user what it says.")]
    Scan,
    #[error("The PDF needs a password; ask the user for a copy without one.")]
    Locked,
    #[error("The file is damaged, and cannot be read; tell the user.")]
    Damaged,
}

/// A text of more than `limit` characters is cut somewhere after that many.
pub async fn of(bytes: &[u8], limit: usize) -> Result<String, NoText> {
    match FileKind::of(bytes) {
        FileKind::Image(_) => Err(NoText::Binary),
        FileKind::Pdf => pdf(&bytes.into(), limit).await,
        FileKind::Other => {
            // No encoding takes more than four bytes to a character.
            let head = &bytes[..bytes.len().min(4 * limit + 8)];
            let decoded = lazy::call("text-file", |reader| reader.decode_text(&head.into())).await;
            let decoded = decoded.ok().and_then(|text| text.as_string());
            as_text(&decoded.ok_or(NoText::Damaged)?).ok_or(NoText::Binary)
        }
    }
}

async fn pdf(bytes: &Uint8Array, limit: usize) -> Result<String, NoText> {
    match lazy::call("pdf", |reader| reader.read_pdf(bytes, limit)).await {
        Ok(text) => text
            .as_string()
            .filter(|text| !text.is_empty())
            .ok_or(NoText::Scan),
        Err(error) => match js_sys::Reflect::get(&error, &"name".into()) {
            Ok(kind) if kind == "PasswordException" => Err(NoText::Locked),
            _ => Err(NoText::Damaged),
        },
    }
}
