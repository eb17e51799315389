//! What a Greenhouse server silently does to a user's message before it stores it and passes it on.

/// In UTF-16 units.
pub const MAX_MESSAGE: usize = 8_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rewrite {
    /// Everything past [`MAX_MESSAGE`] is dropped.
    Cut,
    /// Role labels, prompt-like tags or invisible characters are removed.
    Altered,
}

const ROLES: [&str; 3] = ["user", "system", "assistant"];
const TAGS: [&str; 8] = [
    "function",
    "tool",
    "system",
    "assistant",
    "user",
    "instruction",
    "prompt",
    "im_",
];

/// Errs on the side of warning: the server's list of tags is not part of the protocol.
pub fn predict(message: &str) -> Option<Rewrite> {
    if message.encode_utf16().nth(MAX_MESSAGE).is_some() {
        return Some(Rewrite::Cut);
    }
    let lower = message.to_ascii_lowercase();
    let role_label = lower.lines().skip(1).any(|line| {
        let after = |role| line.trim_start().strip_prefix(role);
        ROLES
            .into_iter()
            .filter_map(after)
            .any(|rest| rest.trim_start().starts_with(':'))
    });
    let tag = lower.split('<').skip(1).any(|rest| {
        TAGS.iter()
            .any(|tag| rest.trim_start_matches(['/', '|']).starts_with(tag))
    });
    let invisible = message.contains(|character| {
        matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202f}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
    });
    (role_label || tag || invisible).then_some(Rewrite::Altered)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_known_rewrite_is_foreseen_and_plain_text_is_left_alone() {
        for (message, expected) in [
            ("a".repeat(8_000), None),
            ("🌱".repeat(4_001), Some(Rewrite::Cut)),
            ("user: on the first line\nusers: 3 < 4".into(), None),
            ("db:\n  User: admin".into(), Some(Rewrite::Altered)),
            ("call </function> now".into(), Some(Rewrite::Altered)),
            ("👩\u{200d}🌾".into(), Some(Rewrite::Altered)),
        ] {
            assert_eq!(predict(&message), expected, "{message:.40}");
        }
    }
}
