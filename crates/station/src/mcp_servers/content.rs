//! A tool's result, as text and images for a model.

use base64::prelude::{BASE64_STANDARD, Engine};
use protocol::{CapabilityResult, ImageFormat};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::Value;

use crate::limits::{MIB, SERVER_RESULT_BYTES, SERVER_RESULT_IMAGES, UPLOAD_BYTES, too_large};

pub fn result(returned: CallToolResult) -> CapabilityResult {
    let mut images = Vec::new();
    let blocks = returned.content.into_iter();
    let mut content = Vec::from_iter(blocks.map(|block| words(block, &mut images))).join("\n");
    if let Some(structured) = returned
        .structured_content
        .filter(|it| !is_told(it, &content))
    {
        content = format!("{content}\n{structured}").trim_start().to_owned();
    }
    if content.len() > SERVER_RESULT_BYTES {
        return CapabilityResult::failure(too_large(
            "The tool ran, but its result",
            SERVER_RESULT_BYTES,
        ));
    }
    CapabilityResult {
        content,
        images,
        is_error: returned.is_error == Some(true),
        ..CapabilityResult::default()
    }
}

fn words(block: ContentBlock, images: &mut Vec<String>) -> String {
    match block {
        ContentBlock::Text(block) => block.text,
        ContentBlock::Image(block) => image(&block.data, images),
        ContentBlock::Audio(block) => {
            format!("[Audio ({}), which cannot be passed on.]", block.mime_type)
        }
        ContentBlock::ResourceLink(link) => format!("[{}]({})", link.name, link.uri),
        ContentBlock::Resource(block) => match block.resource {
            ResourceContents::TextResourceContents { uri, text, .. } => format!("{uri}:\n{text}"),
            ResourceContents::BlobResourceContents {
                uri,
                mime_type,
                blob,
                ..
            } => {
                let kind = mime_type.unwrap_or_default();
                let text = || text_file::decode(&BASE64_STANDARD.decode(&blob).ok()?).ok();
                match kind.split('/').next() {
                    Some("image") => format!("{uri}: {}", image(&blob, images)),
                    Some("text") if let Some(text) = text() => format!("{uri}:\n{text}"),
                    _ => format!("{uri}: [A file ({kind}), which cannot be passed on.]"),
                }
            }
            _ => UNKNOWN.into(),
        },
        _ => UNKNOWN.into(),
    }
}

const UNKNOWN: &str = "[Content of a kind that cannot be passed on.]";

/// A model's server refuses the whole request for one image that is not what it is said to be.
fn image(data: &str, images: &mut Vec<String>) -> String {
    let data = data
        .rsplit(',')
        .next()
        .unwrap_or_default()
        .replace(char::is_whitespace, "");
    let bytes = BASE64_STANDARD.decode(&data).unwrap_or_default();
    match ImageFormat::of(&bytes) {
        None => "[An image, left out because it is not PNG, JPEG, GIF or WebP.]".into(),
        Some(_) if bytes.len() > UPLOAD_BYTES || images.len() >= SERVER_RESULT_IMAGES => format!(
            "[An image, left out because the limit is {SERVER_RESULT_IMAGES} of {} MiB each.]",
            UPLOAD_BYTES / MIB
        ),
        Some(format) => {
            images.push(format!("data:{};base64,{data}", format.media_type()));
            format!(
                "[An image ({}, {} kB).]",
                format.media_type(),
                bytes.len().div_ceil(1000)
            )
        }
    }
}

/// Servers are meant to repeat structured content as text, and most do: as JSON, or as its one value.
fn is_told(structured: &Value, text: &str) -> bool {
    let sole = structured
        .as_object()
        .filter(|it| it.len() == 1)
        .and_then(|it| it.values().next());
    let parsed = crate::json::parse::<Value>(text.as_bytes()).ok();
    // The blocks themselves, whose images would come back as a wall of base64.
    let are_blocks = |it: &Value| {
        it.as_array().is_some_and(|blocks| {
            !text.is_empty()
                && !blocks.is_empty()
                && blocks
                    .iter()
                    .all(|it| serde_json::from_value::<ContentBlock>(it.clone()).is_ok())
        })
    };
    let mut forms = [structured].into_iter().chain(sole);
    forms.any(|it| Some(it) == parsed.as_ref() || it.as_str() == Some(text) || are_blocks(it))
}
