//! Fetches a stored conversation, all of it.

use client::ApiError;
use conversation::redo::{GREENHOUSE_WINDOW, Stored};
use protocol::{Extra, Message, SessionDetail, SessionId, ToolRequest};
use serde::Deserialize;
use serde_json::json;

use crate::{
    boot,
    link::{Link, session_path},
    words,
};

/// `session_query` cuts a message to this many UTF-16 units, and adds three dots.
const QUERIED_LENGTH: usize = 1000;

pub struct Whole {
    pub detail: SessionDetail,
    pub caveat: Option<Caveat>,
}

/// What a Greenhouse server withheld from a long conversation.
pub enum Caveat {
    Shortened,
    Incomplete(ApiError),
}

impl Caveat {
    pub fn words(&self) -> String {
        match self {
            Self::Shortened => words::later_messages_shortened().into(),
            Self::Incomplete(error) => words::later_messages_missing(&ui::errors::explain(error)),
        }
    }
}

/// The conversation as the station returns it, and whether that is surely all of it.
pub async fn detail(link: Link, id: &SessionId) -> Result<(SessionDetail, bool), ApiError> {
    let (api, path) = (link.api(), session_path(id));
    let detail = api.get_when(&path, boot::second_part());
    let (detail, ()) = futures::join!(detail, link.acquaint());
    Ok((detail?, link.announces(Extra::Paging)))
}

pub async fn whole(link: Link, id: &SessionId) -> Result<Whole, ApiError> {
    let (mut detail, whole) = detail(link, id).await?;
    let mut caveat = None;
    let mut more = Stored {
        messages: &detail.messages,
        whole,
    }
    .may_have_more()
        && detail.messages.len() == GREENHOUSE_WINDOW;
    while more {
        match later_messages(link, id, detail.messages.len()).await {
            Ok(mut page) => {
                let last = detail.messages.last().map(|message| message.seq);
                page.retain(|message| Some(message.seq) > last);
                more = page.len() == GREENHOUSE_WINDOW;
                if page.iter().any(was_shortened) {
                    caveat = Some(Caveat::Shortened);
                }
                detail.messages.extend(page);
            }
            Err(error) => {
                return Ok(Whole {
                    detail,
                    caveat: Some(Caveat::Incomplete(error)),
                });
            }
        }
    }
    Ok(Whole { detail, caveat })
}

fn was_shortened(message: &Message) -> bool {
    message.content.ends_with("...") && message.content.encode_utf16().count() > QUERIED_LENGTH
}

async fn later_messages(
    link: Link,
    id: &SessionId,
    offset: usize,
) -> Result<Vec<Message>, ApiError> {
    #[derive(Deserialize)]
    struct Reply {
        output: Output,
    }
    #[derive(Deserialize)]
    struct Output {
        messages: Vec<Message>,
    }
    let input = json!({"action": "messages", "session_id": id, "limit": GREENHOUSE_WINDOW, "offset": offset});
    let request = ToolRequest {
        input,
        confirm: false,
        profile_id: None,
    };
    let reply: Reply = link
        .api()
        .post("/api/agent/tools/session_query/call", &request)
        .await?;
    Ok(reply.output.messages)
}
