//! The many shapes in which servers report an error.

use std::time::Duration;

use serde_json::Value;

use super::draft::{list, text};
use crate::json;

/// What a server said was wrong.
#[derive(Debug, Default)]
pub struct Complaint {
    pub message: String,
    /// Its codes and other labels, which are searched but not shown.
    pub code: String,
    /// The message was a field of a JSON error, so an API wrote it and not just any web server.
    pub is_from_api: bool,
    /// It came in the envelope of Anthropic's API.
    pub is_anthropic: bool,
    /// How long the body says to wait.
    pub wait: Option<Duration>,
    /// Every limit that was passed is one of a day, or is zero.
    pub is_quota_spent: bool,
    /// The HTTP status that the body stands for.
    stated_status: Option<u16>,
    /// A gateway passed it on from the model's provider.
    is_relayed: bool,
}

impl Complaint {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    /// Reads a body that is known to be an error, whatever its shape.
    pub fn from_body(body: &[u8]) -> Self {
        json::parse(body).map_or_else(
            |_| Self::new(String::from_utf8_lossy(body).trim()),
            |value| Self::read(&value),
        )
    }

    /// The error in a chunk, if the chunk is one.
    pub fn within(chunk: &Value) -> Option<Self> {
        let is_error =
            !chunk["error"].is_null() || chunk["object"] == "error" || chunk["type"] == "error";
        is_error.then(|| Self::read(chunk))
    }

    /// The status to go by. `sent` is `None` for an error that came under status 200.
    pub fn status(&self, sent: Option<u16>) -> Option<u16> {
        match sent {
            None | Some(500) => self.stated_status.or(sent),
            Some(501..) if self.is_relayed => self.stated_status.or(sent),
            _ => sent,
        }
    }

    fn read(value: &Value) -> Self {
        let inner = [&value[0], &value["error"]]
            .into_iter()
            .find(|inner| !inner.is_null());
        if let Some(inner) = inner {
            let mut complaint = Self::read(inner);
            complaint.is_anthropic |= value["type"] == "error" && inner["type"].is_string();
            return complaint;
        }
        let message = [value, &value["message"], &value["detail"]]
            .into_iter()
            .find_map(Value::as_str);
        let (metadata, details) = (&value["metadata"], list(&value["details"]));
        let mut complaint = Self {
            message: message.map_or_else(|| value.to_string(), str::to_owned),
            code: format!(
                "{} {} {}",
                value["code"], value["type"], metadata["error_type"]
            ),
            is_from_api: message.is_some(),
            stated_status: stated_status(value),
            ..Self::default()
        };
        let in_details = details
            .iter()
            .filter_map(|it| span(text(&it["retryDelay"])));
        // Gemini rounds `retryDelay` down, and is exact in the message.
        complaint.wait = in_details.chain(wait_named_in(&complaint.message)).max();
        let limits = Vec::from_iter(details.iter().flat_map(|it| list(&it["violations"])));
        let is_daily = |limit: &&Value| text(&limit["quotaId"]).contains("PerDay");
        complaint.is_quota_spent = !limits.is_empty()
            && (limits.iter().all(is_daily) || complaint.message.contains("limit: 0,"));
        if metadata["reasons"].is_array() {
            complaint.code += " moderation";
        }
        match &metadata["raw"] {
            Value::Null => complaint,
            Value::String(body) => complaint.caused_by(Self::from_body(body.as_bytes())),
            parsed => complaint.caused_by(Self::read(parsed)),
        }
    }

    /// OpenRouter says only "Provider returned error", and attaches what the provider said.
    fn caused_by(self, cause: Self) -> Self {
        if cause.message.is_empty() || cause.message.starts_with('<') {
            return self;
        }
        let is_our_fault = cause.code.contains("invalid_request").then_some(400);
        Self {
            message: format!("{}: {}", self.message.trim_end_matches('.'), cause.message),
            code: format!("{} {}", self.code, cause.code),
            wait: cause.wait.or(self.wait),
            stated_status: match self.stated_status {
                None | Some(500..) => cause.stated_status.or(is_our_fault).or(self.stated_status),
                refusal => refusal,
            },
            is_relayed: true,
            ..self
        }
    }
}

/// A fault that the server calls its own and passing counts as 503. llama.cpp's
/// `"type": "server_error"` is not one: it is a template that will fail again.
fn stated_status(error: &Value) -> Option<u16> {
    let code = &error["code"];
    let named = |name: &Value| match name.as_str()? {
        "authentication_error" | "invalid_api_key" => Some(401),
        "billing_error" => Some(402),
        "permission_error" => Some(403),
        "rate_limit_error" | "rate_limit_exceeded" | "too_many_requests" => Some(429),
        "api_error" | "overloaded_error" | "timeout_error" | "server_is_overloaded" => Some(503),
        _ => None,
    };
    if code == "server_error" || error["status"] == "INTERNAL" {
        return Some(503);
    }
    let number = code.as_u64().or_else(|| text(code).parse().ok());
    let status = number.and_then(|number| u16::try_from(number).ok());
    status
        .filter(|status| (400..600).contains(status))
        .or_else(|| named(code))
        .or_else(|| named(&error["type"]))
}

/// From "Please retry in 17.3s" or "Please try again in 1m2s".
fn wait_named_in(message: &str) -> Option<Duration> {
    let (_, rest) = ["retry in ", "try again in "]
        .into_iter()
        .find_map(|lead| message.split_once(lead))?;
    span(rest.split_whitespace().next()?.trim_end_matches(['.', ',']))
}

/// Reads `34s`, `250ms` or `1h2m3.5s`.
fn span(mut rest: &str) -> Option<Duration> {
    let is_unit = |c: char| c.is_ascii_alphabetic();
    let mut seconds = 0.0;
    loop {
        let (number, after) = rest.split_at(rest.find(is_unit)?);
        rest = after.trim_start_matches(is_unit);
        let unit = match after.strip_suffix(rest)? {
            "ms" => 0.001,
            "s" => 1.0,
            "m" => 60.0,
            "h" => 3600.0,
            _ => return None,
        };
        seconds += number.parse::<f64>().ok()? * unit;
        if rest.is_empty() {
            return Duration::try_from_secs_f64(seconds).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_read_from_the_message_only_where_it_is_a_time() {
        for (message, millis) in [
            ("Please retry in 17.25s.", Some(17_250)),
            ("Please try again in 250ms. Visit the docs", Some(250)),
            ("Please try again in 1m2.5s", Some(62_500)),
            ("Please try again in a moment", None),
            ("Please retry in -3s", None),
            ("Please retry in ", None),
        ] {
            let expected = millis.map(Duration::from_millis);
            assert_eq!(wait_named_in(message), expected, "{message}");
        }
    }
}
