//! Calls into the in-page script.

use std::time::Duration;

use actions::TabId;
use chrome::{
    scripting::{self, Frames, Injected, Script, World},
    timer::within,
};
use page_protocol::{Envelope, Reply, Request};
use serde::de::DeserializeOwned;
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::{
    access,
    clock::Deadline,
    error::{ActionError, PageError},
};

#[wasm_bindgen(module = "/src/relay.js")]
extern "C" {
    fn relay() -> js_sys::Function;

    #[wasm_bindgen(js_name = takeSelection)]
    fn take_selection() -> js_sys::Function;

    #[wasm_bindgen(js_name = rollCall)]
    fn roll_call(tab: i32, milliseconds: f64) -> js_sys::Promise;
}

/// A call that takes longer is stuck behind a native dialog or a long script.
pub const PROMPT: Duration = Duration::from_millis(2_200);
/// For the calls of an action, whose dialogs are answered in the page, so that silence means work.
const BUSY: Duration = Duration::from_secs(10);
/// For calls that walk the whole document, made once it has been seen to answer.
const THOROUGH: Duration = Duration::from_secs(20);
const ROLL_CALL: Duration = Duration::from_secs(1);

/// `None` when the document does not have the script.
pub fn reply_of<T: DeserializeOwned>(injected: &Injected) -> Option<Reply<T>> {
    let reply = serde_json::from_str(injected.result.as_str()?);
    Some(reply.unwrap_or_else(|error| Reply::Threw(error.to_string())))
}

pub fn result_of<T>(reply: Reply<T>) -> Result<T, ActionError> {
    match reply {
        Reply::Done(value) => Ok(value),
        Reply::Fault(fault) => Err(fault.into()),
        Reply::TooLarge => Err(PageError::TooLarge.into()),
        Reply::Expired | Reply::Pause(_) | Reply::Choosing(_) => Err(PageError::Blocked.into()),
        Reply::Threw(message) => Err(PageError::Failed(message).into()),
    }
}

pub async fn send(
    tab: TabId,
    frames: Frames<'_>,
    request: &Request<'_>,
) -> Result<Vec<Injected>, PageError> {
    use Request::{Changes, Describe, Look, Read, Scan, ScanRest, Watch};
    let limit = match request {
        Scan { .. } | Look { .. } | ScanRest { .. } | Describe { .. } => THOROUGH,
        Read | Watch | Changes | Request::Attend | Request::Remarks => THOROUGH,
        Request::Locate { .. } | Request::Layout | Request::Downloads { .. } => THOROUGH,
        Request::Perform(_)
        | Request::RunTool(_)
        | Request::Resume { .. }
        | Request::LetGo { .. }
        | Request::Activity => BUSY,
        _ => PROMPT,
    };
    let deadline = Deadline::after(limit).epoch_milliseconds();
    let message = json!(Envelope { deadline, request }).to_string();
    let relay = relay();
    let call = scripting::execute(
        tab.0,
        frames,
        World::Isolated,
        Script::Call(&relay, &message),
    );
    Ok(within(limit, call).await.ok_or(PageError::Blocked)??)
}

/// Sends a request, first putting the script into those documents that lack it.
pub async fn send_installing(
    tab: TabId,
    frames: Frames<'_>,
    request: &Request<'_>,
) -> Result<Vec<Injected>, PageError> {
    let replies = send(tab, frames, request).await?;
    if replies.iter().all(|reply| reply.result.is_string()) {
        return Ok(replies);
    }
    let inject = |world, path| scripting::execute(tab.0, frames, world, Script::File(path));
    let both = futures::future::join(
        inject(World::Isolated, "scripts/page.js"),
        inject(World::Main, "scripts/handlers.js"),
    );
    // Without the second script only controls known by nothing but their handler are missed.
    let (script, _) = within(THOROUGH, both).await.ok_or(PageError::Blocked)?;
    script?;
    send(tab, frames, request).await
}

/// The ids of a tab's documents that answer promptly, for when one of them does not.
pub async fn responsive_documents(tab: TabId) -> Vec<String> {
    let call = roll_call(tab.0, ROLL_CALL.as_secs_f64() * 1000.0);
    let ids = JsFuture::from(call)
        .await
        .ok()
        .and_then(|ids| ids.as_string());
    ids.iter()
        .flat_map(|ids| ids.split_whitespace())
        .map(str::to_owned)
        .collect()
}

/// The longest selection in these frames, or `None` if the focus is in some other frame.
pub async fn selection(tab: TabId, frames: Frames<'_>) -> Result<Option<String>, PageError> {
    let take = take_selection();
    let run = |script| scripting::execute(tab.0, frames, World::Isolated, script);
    let read = async {
        run(Script::File("scripts/selection.js")).await?;
        run(Script::Call(&take, "")).await
    };
    let replies = within(PROMPT, read).await.ok_or(PageError::Blocked)??;
    let is_allowed = |reply: &&Injected| {
        // A sandboxed frame has no origin, and a blank one no address.
        ["url", "origin"]
            .iter()
            .all(|key| access::check(reply.result[key].as_str().unwrap_or_default()).is_ok())
    };
    let texts = replies
        .iter()
        .filter(is_allowed)
        .filter_map(|reply| reply.result["text"].as_str());
    Ok(texts.max_by_key(|text| text.len()).map(str::to_owned))
}
