//! Whether to send a refused request again, and when.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;

use super::ModelError;

const RETRIES: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(250);
/// The most that one request spends waiting. Rate limits are counted by the minute.
const BUDGET: Duration = Duration::from_secs(60);

/// What a refusal's headers say, as OpenAI's own client reads them.
pub struct Advice {
    should_retry: Option<bool>,
    wait: Option<Duration>,
}

impl Advice {
    pub fn of(headers: &HeaderMap) -> Self {
        let text = |name| Some(headers.get(name)?.to_str().ok()?.trim());
        let span = |name, per_second: f64| {
            Duration::try_from_secs_f64(text(name)?.parse::<f64>().ok()? / per_second).ok()
        };
        let until_date = || {
            let date = httpdate::parse_http_date(text("retry-after")?).ok()?;
            Some(date.duration_since(SystemTime::now()).unwrap_or_default())
        };
        Self {
            should_retry: text("x-should-retry").and_then(|word| word.parse().ok()),
            wait: span("retry-after-ms", 1000.0)
                .or_else(|| span("retry-after", 1.0))
                .or_else(until_date),
        }
    }
}

#[derive(Default)]
pub struct Retries {
    made: u32,
    waited: Duration,
}

impl Retries {
    /// `None` when the error stands.
    pub fn next_wait(&mut self, error: &ModelError, advice: Advice) -> Option<Duration> {
        let may_pass = match error {
            ModelError::Busy(..) => advice.should_retry.unwrap_or(true),
            ModelError::BrokenCall => true,
            // A local server's 500 is a template or a model that will fail again. This is OpenAI's.
            ModelError::Failed(message) => advice
                .should_retry
                .unwrap_or_else(|| message.starts_with("The server had an error")),
            _ => false,
        };
        let in_body = match error {
            ModelError::Busy(_, wait) => *wait,
            _ => None,
        };
        let backoff = FIRST_BACKOFF * 2u32.pow(self.made);
        let wait = advice.wait.or(in_body).unwrap_or(backoff);
        if !may_pass || self.made == RETRIES || self.waited.saturating_add(wait) > BUDGET {
            return None;
        }
        self.made += 1;
        self.waited += wait;
        Some(wait)
    }
}
