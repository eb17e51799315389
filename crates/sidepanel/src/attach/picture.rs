use std::sync::Arc;

use actions::file::{File, Origin};
use client::{Api, ApiError};
use js_sys::{Array, Uint8Array};
use leptos::prelude::window;
use protocol::{ImageFormat, ImageRef};
use web_sys::{Blob, BlobPropertyBag, Url};

use crate::words;

/// A Greenhouse server's limit for an upload.
const MAX_MIB: usize = 5;

#[derive(Clone)]
pub enum Picture {
    /// It stays in the browser until its message is sent.
    Local(Arc<LocalPicture>),
    Stored(ImageRef),
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Local(one), Self::Local(other)) => one.file == other.file,
            (Self::Stored(one), Self::Stored(other)) => one == other,
            _ => false,
        }
    }
}

pub struct LocalPicture {
    pub file: File,
    pub url: BlobUrl,
    format: ImageFormat,
    blob: Blob,
}

/// An address that shows a blob for as long as this value lives.
pub struct BlobUrl(String);

impl BlobUrl {
    pub fn of(blob: &Blob) -> Self {
        Self(Url::create_object_url_with_blob(blob).unwrap_or_default())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Drop for BlobUrl {
    fn drop(&mut self) {
        drop(Url::revoke_object_url(&self.0));
    }
}

impl Picture {
    pub(super) fn of_file(file: File, format: ImageFormat) -> Result<Self, String> {
        let name = &file.name;
        if file.bytes.len() > MAX_MIB << 20 {
            return Err(words::file_too_large(name, MAX_MIB));
        }
        // A station holds the declared type against the bytes, and a file's name may lie.
        let options = BlobPropertyBag::new();
        options.set_type(format.media_type());
        let blob = Blob::new_with_u8_array_sequence_and_options(
            &Array::of1(&Uint8Array::from(&*file.bytes)),
            &options,
        )
        .map_err(|_| words::file_unreadable(name))?;
        Ok(Self::Local(Arc::new(LocalPicture {
            file,
            url: BlobUrl::of(&blob),
            format,
            blob,
        })))
    }

    pub(super) fn of_data_url(url: &str) -> Result<Self, String> {
        let name = words::screenshot();
        let binary = url
            .split_once(',')
            .and_then(|(_, base64)| window().atob(base64).ok());
        let bytes: Vec<u8> = binary
            .unwrap_or_default()
            .chars()
            .map(|byte| byte as u8)
            .collect();
        let format = ImageFormat::of(&bytes).ok_or_else(|| words::file_unreadable(name))?;
        let file = File {
            name: format!("{name}.{}", format.extension()),
            media_type: format.media_type().into(),
            bytes: bytes.into(),
            origin: Origin::Attached,
        };
        Self::of_file(file, format)
    }

    pub fn file(&self) -> Option<&File> {
        match self {
            Self::Local(local) => Some(&local.file),
            Self::Stored(_) => None,
        }
    }

    pub async fn upload(&self, api: &Api) -> Result<ImageRef, ApiError> {
        match self {
            Self::Stored(image) => Ok(image.clone()),
            Self::Local(local) => {
                let upload = api
                    .upload(&local.blob, &format!("image.{}", local.format.extension()))
                    .await?;
                Ok(ImageRef {
                    id: upload.id,
                    url: upload.url,
                })
            }
        }
    }
}
