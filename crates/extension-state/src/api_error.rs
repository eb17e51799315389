//! Why a request to a station failed, in terms of what the user can do about it.

use serde::{Deserialize, Serialize};

/// The most of a station's error text that is shown, in characters.
const MAX_MESSAGE_CHARS: usize = 500;
/// A longer wait than this says more about the two clocks than about the limit.
const MAX_WAIT_SECONDS: u64 = 24 * 60 * 60;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum ApiError {
    #[error("the station could not be reached")]
    Unreachable,
    #[error("the station did not answer in time")]
    TimedOut,
    #[error("Chrome has not allowed access to the station")]
    NoPermission,
    #[error("the user is not signed in to the station")]
    SignedOut,
    #[error("the email or password is wrong")]
    WrongPassword { minds_capitals: bool },
    #[error("there is no signing in to the station: {0:?}")]
    Denied(Denial),
    #[error("the station does not pair")]
    NoPairing,
    /// `message` is set where a quota is spent, since only the station can say which.
    #[error("the station is limiting requests")]
    RateLimited {
        wait_seconds: Option<u64>,
        message: Option<String>,
    },
    #[error("the station has no such thing")]
    NotFound,
    #[error("the reply is not a station's")]
    NotAStation,
    /// The station redirected, or the address asked for is not on it. Neither is followed.
    #[error("the request would have left the station")]
    Redirected,
    #[error("the reply is larger than {limit_mib} MiB")]
    TooLarge { limit_mib: usize },
    #[error("{limit} turns are under way on the station already")]
    TooManyTurns { limit: usize },
    #[error("the station answered {status}: {message}")]
    Refused { status: u16, message: String },
    /// Chrome's storage or messaging failed, in Chrome's words.
    #[error("the browser failed: {0}")]
    Browser(String),
}

/// A named reason that a sign-in was refused, or has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Denial {
    NoAccounts,
    AccountDisabled,
    PasswordChanged,
    WrongCode,
    /// The pairing code has expired, or has been used or tried too often.
    CodeEnded,
    /// It is Greenhouse 1.0 or later, whose writing tools would run with no card.
    TooNew,
}

/// What a refusal's body holds beside its text.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Marks {
    code: Option<Denial>,
    needs_auth: bool,
}

impl Marks {
    fn of(body: &str) -> Self {
        serde_json::from_str(body).unwrap_or_default()
    }
}

impl ApiError {
    /// What it means that `GET /api/auth/status` was refused. Every station answers it with no
    /// token. From 1.0, Greenhouse refuses it as it does any route that needs one.
    pub fn of_status_route(self, body: &str) -> Self {
        match self {
            Self::Refused { status: 401, .. } if Marks::of(body).needs_auth => {
                Self::Denied(Denial::TooNew)
            }
            Self::NotFound
            | Self::Refused {
                status: 400..=499, ..
            } => Self::NotAStation,
            other => other,
        }
    }

    /// Classifies a reply whose status is not 2xx. `now` is in Unix seconds.
    pub fn from_reply(
        status: u16,
        header: impl Fn(&str) -> Option<String>,
        body: &str,
        now: u64,
    ) -> Self {
        let is_web_page = body.trim_start().starts_with('<');
        let is_prose = !is_web_page && !body.trim_start().starts_with(['{', '[']);
        let text = protocol::error_text(body)
            .or_else(|| is_prose.then(|| body.to_owned()))
            .unwrap_or_default();
        let message: String = text.trim().chars().take(MAX_MESSAGE_CHARS).collect();
        let number = |name| header(name)?.trim().parse::<u64>().ok();
        match status {
            // A gateway in front of the station is asking. It says nothing about our tokens.
            401 if is_web_page => Self::NotAStation,
            401 | 403 if let Some(denial) = Marks::of(body).code => Self::Denied(denial),
            404 => Self::NotFound,
            429 => {
                // With requests to spare, the headers describe some other limit than the one met.
                let spare = number("x-ratelimit-remaining").is_some_and(|left| left > 0);
                let reset = number("x-ratelimit-reset").filter(|_| !spare);
                let wait_seconds = number("retry-after")
                    .or_else(|| reset?.checked_sub(now))
                    .filter(|wait| (1..=MAX_WAIT_SECONDS).contains(wait));
                let message = (wait_seconds.is_none() && !message.is_empty()).then_some(message);
                Self::RateLimited {
                    wait_seconds,
                    message,
                }
            }
            _ => Self::Refused { status, message },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classify(status: u16, headers: &[(&str, &str)], body: &str) -> ApiError {
        let header = |name: &str| headers.iter().find(|h| h.0 == name).map(|h| h.1.to_owned());
        ApiError::from_reply(status, header, body, 1000)
    }

    fn limited(wait_seconds: Option<u64>, message: Option<&str>) -> ApiError {
        ApiError::RateLimited {
            wait_seconds,
            message: message.map(Into::into),
        }
    }

    #[test]
    fn a_rate_limit_says_how_long_to_wait() {
        let spent = [
            ("x-ratelimit-remaining", "0"),
            ("x-ratelimit-reset", "1090"),
        ];
        assert_eq!(
            classify(429, &spent, r#"{"error":"Slow down"}"#),
            limited(Some(90), None)
        );
        assert_eq!(
            classify(429, &[("retry-after", "7")], ""),
            limited(Some(7), None)
        );
    }

    #[test]
    fn a_reset_that_cannot_be_right_is_left_out() {
        for reset in ["999", "1000", "1000000", "soon"] {
            assert_eq!(
                classify(429, &[("x-ratelimit-reset", reset)], ""),
                limited(None, None)
            );
        }
    }

    #[test]
    fn a_spent_quota_is_told_in_the_stations_words() {
        let spare = [
            ("x-ratelimit-remaining", "14"),
            ("x-ratelimit-reset", "1060"),
        ];
        assert_eq!(
            classify(429, &spare, r#"{"error":"Quota"}"#),
            limited(None, Some("Quota"))
        );
    }

    #[test]
    fn a_refusal_that_names_a_known_reason_gives_it() {
        let coded = |code| classify(401, &[], &format!(r#"{{"error":"No","code":"{code}"}}"#));
        assert_eq!(coded("no-accounts"), ApiError::Denied(Denial::NoAccounts));
        assert!(matches!(
            coded("other"),
            ApiError::Refused { status: 401, .. }
        ));
    }

    #[test]
    fn only_greenhouses_own_demand_for_a_token_marks_a_server_as_too_new() {
        for (status, body, meaning) in [
            (
                401,
                r#"{"error":"Unauthorized","needsAuth":true}"#,
                ApiError::Denied(Denial::TooNew),
            ),
            (401, r#"{"error":"Unauthorized"}"#, ApiError::NotAStation),
            (401, "<html>Log in</html>", ApiError::NotAStation),
            (404, "", ApiError::NotAStation),
        ] {
            assert_eq!(classify(status, &[], body).of_status_route(body), meaning);
        }
    }

    #[test]
    fn a_gateways_page_is_neither_shown_nor_taken_for_a_dead_token() {
        assert_eq!(
            classify(401, &[], "<html>Log in</html>"),
            ApiError::NotAStation
        );
        let down = ApiError::Refused {
            status: 502,
            message: String::new(),
        };
        assert_eq!(classify(502, &[], "\n<html>Bad Gateway</html>"), down);
    }
}
