//! Files that the user pasted, dropped or picked.

use conversation::{
    context::{Item, MAX_FILE_TEXT},
    file_kind::{DECODED_BYTES, FileKind, SNIFFED_BYTES, as_text},
};
use js_sys::Uint8Array;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::{picture::Picture, readers};
use crate::words;

const MAX_MIB: usize = 25;

pub enum Attached {
    Item(Item),
    Picture(Picture),
}

pub async fn read(file: File) -> Result<Attached, String> {
    let name = file.name();
    if file.size() > (MAX_MIB << 20) as f64 {
        return Err(words::file_too_large(&name, MAX_MIB));
    }
    let buffer = JsFuture::from(file.array_buffer())
        .await
        .map_err(|_| words::file_unreadable(&name))?;
    let bytes = Uint8Array::new(&buffer);
    let text = match FileKind::of(&bytes.subarray(0, SNIFFED_BYTES).to_vec()) {
        FileKind::Image(format) => {
            return Picture::of_bytes(&name, format, &bytes).map(Attached::Picture);
        }
        FileKind::Pdf => readers::pdf(&name, &bytes).await?,
        FileKind::Other => {
            let decoded = readers::text(&name, &bytes.subarray(0, DECODED_BYTES)).await?;
            let text = as_text(&decoded).ok_or_else(|| words::file_unsupported(&name))?;
            if bytes.length() > DECODED_BYTES {
                return Err(words::file_too_long(&name, MAX_FILE_TEXT / 1000));
            }
            text
        }
    };
    if text.trim().is_empty() {
        Err(words::file_empty(&name))
    } else if text.chars().nth(MAX_FILE_TEXT).is_some() {
        Err(words::file_too_long(&name, MAX_FILE_TEXT / 1000))
    } else {
        Ok(Attached::Item(Item::File { name, text }))
    }
}
