//! Hands a file to the browser's own download flow, which needs no permission.

use std::time::Duration;

use leptos::prelude::{document, set_timeout};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

/// Chrome reads the blob's URL some time after the click.
const URL_LIFE: Duration = Duration::from_secs(60);

pub fn blob(file_name: &str, content: &Blob) -> Result<(), JsValue> {
    let url = Url::create_object_url_with_blob(content)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(file_name);
    link.click();
    set_timeout(move || drop(Url::revoke_object_url(&url)), URL_LIFE);
    Ok(())
}

pub fn text(file_name: &str, media_type: &str, content: &str) -> Result<(), JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let parts = js_sys::Array::of1(&content.into());
    blob(
        file_name,
        &Blob::new_with_str_sequence_and_options(&parts, &options)?,
    )
}
