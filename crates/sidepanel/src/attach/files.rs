//! Files that the user pasted, dropped or picked.

use std::sync::Arc;

use actions::{
    file::{File, MAX_FILE_MIB, Origin},
    file_kind::FileKind,
};
use conversation::context::{Item, MAX_FILE_TEXT};
use js_sys::{Promise, Uint8Array};
use page::file_text::{self, NoText};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::picture::Picture;
use crate::words;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = createImageBitmap)]
    fn create_image_bitmap(image: &Blob) -> Promise;

    type ImageBitmap;

    #[wasm_bindgen(method)]
    fn close(this: &ImageBitmap);
}

pub enum Attached {
    Item(Item),
    Picture(Picture),
    /// The model will not see it, for this reason if the user may have expected otherwise.
    UploadOnly(File, Option<String>),
}

pub fn is_too_large(picked: &web_sys::File) -> bool {
    picked.size() > (MAX_FILE_MIB << 20) as f64
}

pub async fn read(picked: web_sys::File) -> Result<Attached, String> {
    let name = picked.name();
    if is_too_large(&picked) {
        return Err(words::file_too_large(&name, MAX_FILE_MIB));
    }
    let file = File {
        name: name.clone(),
        media_type: picked.type_(),
        bytes: (bytes(&picked).await).ok_or_else(|| words::file_unreadable(&name))?,
        origin: Origin::Attached,
    };
    if let FileKind::Image(format) = FileKind::of(&file.bytes) {
        return Ok(match Picture::of_file(file.clone(), format) {
            Ok(picture) if can_be_decoded(&picked).await => Attached::Picture(picture),
            Ok(_) => Attached::UploadOnly(file, Some(words::image_damaged(&name))),
            Err(why) => Attached::UploadOnly(file, Some(why)),
        });
    }
    let why = match file_text::of(&file.bytes, MAX_FILE_TEXT).await {
        Ok(text) if text.trim().is_empty() => return Err(words::file_empty(&name)),
        Ok(text) if text.chars().nth(MAX_FILE_TEXT).is_some() => {
            Some(words::file_too_long(&name, MAX_FILE_TEXT / 1000))
        }
        Ok(text) => {
            return Ok(Attached::Item(Item::File {
                name,
                text,
                original: Some(file),
            }));
        }
        Err(NoText::Binary) => None,
        Err(cause) => Some(why_unread(&name, cause)),
    };
    Ok(Attached::UploadOnly(file, why))
}

pub async fn bytes(blob: &Blob) -> Option<Arc<[u8]>> {
    let buffer = JsFuture::from(blob.array_buffer()).await.ok()?;
    Some(Uint8Array::new(&buffer).to_vec().into())
}

async fn can_be_decoded(image: &Blob) -> bool {
    let bitmap = JsFuture::from(create_image_bitmap(image)).await;
    (bitmap.map(|bitmap| bitmap.unchecked_ref::<ImageBitmap>().close())).is_ok()
}

pub fn why_unread(name: &str, cause: NoText) -> String {
    match cause {
        NoText::Scan => words::pdf_without_text(name),
        NoText::Locked => words::pdf_locked(name),
        NoText::Binary | NoText::Damaged => words::file_unreadable(name),
    }
}
