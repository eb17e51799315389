//! The words that mark a field as secret. The page hides such a field's value, the gate asks before
//! it is written, an address hides a parameter of that name, and a workflow never saves it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A kind of field whose value never leaves the page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Secret {
    /// Or a key, or another lasting proof of who someone is.
    Password,
    Card,
    Code,
}

pub struct Words {
    pub kind: Secret,
    /// They count anywhere in a name, as whole words, with or without their spaces. Chinese has no
    /// spaces, so it counts inside a word too.
    pub phrases: &'static str,
    /// These are too common to count unless they are the whole name.
    pub names: &'static str,
}

pub const WORDS: [Words; 3] = [
    Words {
        kind: Secret::Password,
        phrases: "pass word, pass wd, pass code, pass phrase, pwd, pin, api key, access key, \
            private key, secret, token, credential, credentials, authorization, recovery phrase, \
            seed phrase, ssn, social security, 密码, 密碼, 口令, 密钥, 密鑰, 令牌",
        names: "pw, pass",
    },
    Words {
        kind: Secret::Card,
        phrases: "credit card, debit card, card number, card num, card no, cc number, cc num, cc no, \
            cc exp, ccn, cvv, cvc, csc, cvn, security code, card expiry, card expiration, 卡号, 卡號, \
            信用卡, 安全码, 安全碼",
        names: "card",
    },
    Words {
        kind: Secret::Code,
        phrases: "otp, totp, 2 fa, m fa, one time code, verification code, authentication code, \
            authenticator code, sms code, recovery code, backup code, digit code, 验证码, 驗證碼, 动态码",
        names: "",
    },
];

/// The kind of secret that a label, or the name of a field or a parameter, says it takes.
pub fn named_by(name: &str) -> Option<Secret> {
    let words = words_of(name);
    let holds = |phrase: &str| match phrase.is_ascii() {
        true => (0..words.len()).any(|at| begins_with(&words[at..], phrase)),
        false => words.concat().contains(phrase),
    };
    let is_named = |whole: &str| words == [whole];
    let is_listed =
        |it: &&Words| it.phrases.split(", ").any(holds) || it.names.split(", ").any(is_named);
    WORDS.iter().find(is_listed).map(|it| it.kind)
}

/// In lower case, split also where `camelCase`, digits or another script begin.
fn words_of(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in name
        .chars()
        .filter(|c| !crate::vocabulary::is_invisible(*c))
    {
        let is_new_word = (previous.is_lowercase() && c.is_uppercase())
            || previous.is_ascii_digit() != c.is_ascii_digit()
            || previous.is_ascii() != c.is_ascii();
        spaced.extend(is_new_word.then_some(' '));
        spaced.extend(if c.is_alphanumeric() { c } else { ' ' }.to_lowercase());
        previous = c;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Whether the first words are the phrase's, of which any may be run together.
fn begins_with(words: &[String], phrase: &str) -> bool {
    let mut words = words.iter();
    let mut rest = "";
    let is_next = |part| {
        if rest.is_empty() {
            rest = words.next().map_or("", String::as_str);
        }
        rest.strip_prefix(part).map(|after| rest = after).is_some()
    };
    phrase.split(' ').all(is_next) && rest.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_named_in_any_usual_spelling() {
        for (kind, names) in [
            (
                Secret::Password,
                &[
                    "New password2",
                    "user[passwd]",
                    "apiKey",
                    "APIKEY",
                    "access_token",
                    "pw",
                    "登录密码",
                ][..],
            ),
            (Secret::Card, &["Card no.", "cardnumber", "ccNum", "Card *"]),
            (
                Secret::Code,
                &["2FA code", "mfa", "Backup code", "one-time-code"],
            ),
        ] {
            for name in names {
                assert_eq!(named_by(name), Some(kind), "{name}");
            }
        }
    }

    #[test]
    fn words_that_only_resemble_one_are_not_secret() {
        for name in [
            "",
            "Shipping",
            "Send to Ken",
            "Max tokens",
            "Card title",
            "Boarding pass",
            "Post code",
        ] {
            assert_eq!(named_by(name), None, "{name}");
        }
    }
}
