//! Fetches an address of a site as its tab would: with the site's cookies, and no station's token.

use actions::download::Head;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, RequestCredentials, RequestInit, Response};

use crate::http::{AbortOnDrop, Chunks, fetch};

/// `None` if no reply came, or a redirect led to a site that Chrome has not granted.
pub async fn request(method: &str, url: &str) -> Option<(Head, Chunks)> {
    let abort = AbortOnDrop(AbortController::new().ok()?);
    let init = RequestInit::new();
    init.set_method(method);
    init.set_credentials(RequestCredentials::Include);
    init.set_signal(Some(&abort.0.signal()));
    let response: Response = JsFuture::from(fetch(url, &init).ok()?)
        .await
        .ok()?
        .unchecked_into();
    let chunks = Chunks::of(&response, abort);
    let header = |name| chunks.header(name).unwrap_or_default();
    let head = Head {
        url: response.url(),
        status: response.status(),
        media_type: header("content-type")
            .split(';')
            .take(1)
            .map(str::trim)
            .collect::<String>()
            .to_lowercase(),
        disposition: header("content-disposition"),
    };
    Some((head, chunks))
}
