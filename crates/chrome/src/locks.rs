//! `navigator.locks`, which all of the extension's contexts share.

use futures::channel::oneshot;
use futures::future::{Either, select};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use crate::ChromeError;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"])]
    fn request(name: &str, on_granted: &JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"])]
    fn query() -> Result<Promise, JsValue>;
}

/// A held lock. Dropping it, or closing its context, releases it.
#[must_use = "dropping a lock releases it"]
pub struct Lock {
    _release: oneshot::Sender<()>,
}

/// Waits for the exclusive lock `name`. Waiters are served in order.
pub async fn acquire(name: &str) -> Result<Lock, ChromeError> {
    let (grant, granted) = oneshot::channel();
    let (release, released) = oneshot::channel();
    let on_granted = Closure::once_into_js(move || {
        // If the waiter has gone, the lock is dropped here and so released at once.
        let _ = grant.send(Lock { _release: release });
        future_to_promise(async {
            let _ = released.await;
            Ok(JsValue::UNDEFINED)
        })
    });
    match select(granted, JsFuture::from(request(name, &on_granted)?)).await {
        Either::Left((Ok(lock), _)) => Ok(lock),
        Either::Right((Err(refusal), _)) => Err(refusal.into()),
        _ => Err(ChromeError(format!("the lock {name} was not granted"))),
    }
}

/// The names of the locks that any of the extension's contexts holds.
pub async fn held() -> Result<Vec<String>, ChromeError> {
    #[derive(serde::Deserialize)]
    struct Snapshot {
        held: Vec<Held>,
    }
    #[derive(serde::Deserialize)]
    struct Held {
        name: String,
    }
    let snapshot: Snapshot = crate::json::from_js(&JsFuture::from(query()?).await?)?;
    Ok(snapshot.held.into_iter().map(|it| it.name).collect())
}
