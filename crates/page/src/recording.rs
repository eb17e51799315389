//! Keeps the recorder in the page in front of the user, for as long as they record.

use std::time::Duration;

use actions::{Host, TabId, deed::Deed};
use chrome::timer::within;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::{access, clock::pause, injection::PROMPT, lazy, tabs::active_tab};

/// The user may act on a new page as soon as it shows.
const LOOK_EVERY: Duration = Duration::from_millis(100);

#[wasm_bindgen]
extern "C" {
    type Module;
    type Recorders;

    #[wasm_bindgen(method, js_name = openRecorders)]
    fn open(this: &Module, may_enter: &JsValue, hear: &JsValue) -> Recorders;

    #[wasm_bindgen(method)]
    fn attach(this: &Recorders, tab: i32) -> Promise;

    #[wasm_bindgen(method)]
    fn close(this: &Recorders);
}

/// Whether the page in front is being recorded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Front {
    Recorded,
    /// The user has yet to allow this origin.
    NoAccess(String),
    Protected,
}

struct Open(Recorders);

impl Drop for Open {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Goes on until it is dropped, which takes the recorder out of every page.
pub async fn record(
    hear: impl Fn(TabId, Deed) + 'static,
    show: impl Fn(Front),
) -> Result<(), JsValue> {
    let may_enter =
        Closure::<dyn Fn(String) -> bool>::new(|url: String| access::check(&url).is_ok());
    let hear = Closure::<dyn Fn(i32, String)>::new(move |tab, deed: String| {
        if let Ok(deed) = serde_json::from_str::<Deed>(&deed)
            && access::check(&deed.url).is_ok()
        {
            hear(TabId(tab), deed);
        }
    });
    let open = |module: &lazy::Module| {
        let recorders = (module.unchecked_ref::<Module>()).open(may_enter.as_ref(), hear.as_ref());
        Promise::resolve(&JsValue::from(recorders))
    };
    let recorders = Open(lazy::call("recording", open).await?.unchecked_into());
    loop {
        access::refresh().await;
        let tab = active_tab()
            .await
            .filter(|it| Host::of_url(&it.url).is_some());
        show(match tab {
            Some(tab) => match within(PROMPT, JsFuture::from(recorders.0.attach(tab.id.0))).await {
                Some(Ok(is_in)) if is_in.is_falsy() => Front::NoAccess(access::origin_of(&tab.url)),
                _ => Front::Recorded,
            },
            None => Front::Protected,
        });
        pause(LOOK_EVERY.as_millis() as u64).await;
    }
}
