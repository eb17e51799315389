//! `send_to_NAME`: a capability for each channel that is on.
//!
//! There is one for each, so that a grant or a channel's list covers one destination.

use std::sync::Arc;

use plugins::{ChannelSpec, Execute, Host};
use protocol::{Capability, CapabilityResult};
use serde_json::json;

use super::{ChannelError, Channels, Entry, Role};

pub fn capabilities(channels: &Arc<Channels>, specs: &[ChannelSpec]) -> Vec<(Capability, Execute)> {
    // The supervisor and the `channel` commands report settings that cannot be read.
    let entries = channels.roster(specs).into_iter().flat_map(|it| it.on());
    entries
        .map(|entry| (describe(&entry), executor(Arc::clone(channels), entry)))
        .collect()
}

fn describe(entry: &Entry) -> Capability {
    let name = entry.name();
    let message = json!({"type": "string", "minLength": 1, "description": "The text, in Markdown"});
    Capability {
        name: format!("send_to_{}", name.replace(char::is_whitespace, "_")),
        description: format!("Send a message to the user's {name} channel."),
        input_schema: json!({
            "type": "object",
            "properties": {"message": message},
            "required": ["message"],
            "additionalProperties": false,
        }),
        read_only: false,
        plugin: entry.spec.plugin.clone(),
        served: None,
    }
}

fn executor(channels: Arc<Channels>, entry: Entry) -> Execute {
    Box::new(move |host, input| {
        let (channels, entry) = (Arc::clone(&channels), entry.clone());
        Box::pin(async move {
            let message = input["message"].as_str().unwrap_or_default();
            let sent = send(&channels, &host, &entry, message).await;
            CapabilityResult {
                is_error: sent.is_err(),
                content: match sent {
                    Ok(()) => format!("Sent to {}.", entry.name()),
                    Err(error) => format!("Sending to {} failed: {error}", entry.name()),
                },
                ..CapabilityResult::default()
            }
        })
    })
}

async fn send(
    channels: &Channels,
    host: &Host,
    offered: &Entry,
    message: &str,
) -> Result<(), ChannelError> {
    if message.trim().is_empty() {
        return Err(ChannelError::Blank);
    }
    // It may have been turned off, or given new settings, since it was offered.
    let roster = channels.roster(std::slice::from_ref(&offered.spec))?;
    let entry = roster.on().next().ok_or(ChannelError::Off)?;
    let running = channels.running().get(entry.name()).cloned();
    let sent = match running {
        Some(channel) => channel.send(message, None).await,
        None => {
            let (channel, _) = channels.start(host, &entry, Role::SenderOnly).await?;
            let sent = channel.send(message, None).await;
            channel.stop().await;
            sent
        }
    };
    sent.map_err(|error| entry.explain(error))
}
