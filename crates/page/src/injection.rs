//! Calls into the in-page script. `ts/operations.ts` is the other half of [`Request`].

use std::time::Duration;

use actions::{Facts, Key, TabId, Traversal, parameters::Direction};
use chrome::{
    scripting::{self, Frames, Injected, Script, World},
    timer::within,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::{
    ActionError, Fault, PageError,
    aim::{Point, Purpose},
    clock::Deadline,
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
/// For calls that walk the whole document, made once it has been seen to answer.
const THOROUGH: Duration = Duration::from_secs(20);
const ROLL_CALL: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Request<'a> {
    Hello,
    Announce {
        round: f64,
    },
    Heard {
        round: f64,
    },
    Tenants {
        id: u32,
    },
    Scan {
        query: Option<&'a str>,
    },
    Look {
        bytes: usize,
    },
    ScanRest {
        scan: u32,
    },
    Describe {
        scan: u32,
        from: usize,
        to: usize,
        bytes: usize,
        /// Also describes each control as release 0.1 did.
        former: bool,
    },
    Nature {
        element: Expected<'a>,
    },
    Read,
    Focused,
    Aim {
        element: Expected<'a>,
        purpose: Purpose,
    },
    Through {
        id: u32,
        points: &'a [Point],
    },
    Highlight {
        id: u32,
    },
    Watch,
    Activity,
    Changes,
    Perform {
        element: Expected<'a>,
        step: Step<'a>,
    },
    Scroll {
        element: Option<Expected<'a>>,
        direction: Direction,
    },
    Traverse {
        to: Traversal,
    },
    Resume,
    Release,
}

/// An element, and what it must still be for the call to go ahead.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Expected<'a> {
    pub id: u32,
    pub role: &'a str,
    pub name: &'a str,
    pub facts: Option<&'a Facts>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Step<'a> {
    Click,
    Hover,
    Type {
        text: &'a str,
        enter: bool,
        keys: Vec<Key>,
    },
    Fill {
        text: &'a str,
        keys: Vec<Key>,
    },
    Select {
        options: &'a [String],
        keys: Vec<Key>,
    },
    Press {
        key: &'a Key,
    },
    Drag {
        to: Expected<'a>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply<T> {
    Done(T),
    /// The script has parked its work, and wants `Resume` after this many milliseconds.
    Pause(u64),
    Fault(Fault),
    TooLarge,
    /// The call had waited behind a dialog until nobody wanted it, so it did nothing.
    Expired,
    Threw(String),
}

impl<T: DeserializeOwned> Reply<T> {
    /// `None` when the document does not have the script.
    pub fn of(injected: &Injected) -> Option<Self> {
        let reply = serde_json::from_str(injected.result.as_str()?);
        Some(reply.unwrap_or_else(|error| Self::Threw(error.to_string())))
    }

    pub fn into_result(self) -> Result<T, ActionError> {
        match self {
            Self::Done(value) => Ok(value),
            Self::Fault(fault) => Err(fault.into()),
            Self::TooLarge => Err(PageError::TooLarge.into()),
            Self::Expired | Self::Pause(_) => Err(PageError::Blocked.into()),
            Self::Threw(message) => Err(PageError::Failed(message).into()),
        }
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
        Read | Watch | Changes => THOROUGH,
        _ => PROMPT,
    };
    let deadline = Deadline::after(limit).epoch_milliseconds();
    let message = json!({ "deadline": deadline, "request": request }).to_string();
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
    let texts = replies.iter().filter_map(|reply| reply.result.as_str());
    Ok(texts.max_by_key(|text| text.len()).map(str::to_owned))
}
