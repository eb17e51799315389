//! Tells the values that a recording must not keep.

use percent_encoding::percent_decode_str;

/// What stands for a secret that never left its page.
pub const HIDDEN: &str = "(hidden)";

/// A shorter secret, such as a card's three digits, occurs inside other text by chance.
const DISTINCTIVE_CHARS: usize = 6;

/// Whether the name of a field or parameter says that it takes a secret.
pub fn is_label(label: &str) -> bool {
    actions::secret::named_by(label).is_some()
}

/// Whether a text is a secret by its own look, or holds one of those that the run entered.
pub fn is_in(text: &str, entered: &[String]) -> bool {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let forms = [
        text.to_owned(),
        decoded(text),
        decoded(&text.replace('+', " ")),
    ];
    let holds = |secret: &String| match secret.chars().count() {
        0 | 1 => false,
        DISTINCTIVE_CHARS.. => forms.iter().any(|form| form.contains(secret)),
        _ => text == secret,
    };
    entered.iter().any(holds) || is_card_number(text) || is_url_with_credentials(text)
}

fn is_card_number(text: &str) -> bool {
    let digits = text.chars().filter(|c| !matches!(c, ' ' | '-'));
    let Some(digits) = digits.map(|c| c.to_digit(10)).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let weigh = |(at, digit): (usize, &u32)| match at % 2 {
        0 => *digit,
        _ => digit * 2 % 10 + digit / 5,
    };
    let luhn = || digits.iter().rev().enumerate().map(weigh).sum::<u32>();
    (14..=19).contains(&digits.len()) && luhn().is_multiple_of(10)
}

fn is_url_with_credentials(text: &str) -> bool {
    let Some(rest) = text
        .strip_prefix("https://")
        .or(text.strip_prefix("http://"))
    else {
        return false;
    };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let mut parameters = rest.split(['?', '&', '#']).skip(1);
    authority.contains('@')
        || parameters.any(|pair| pair.split_once('=').is_some_and(|(name, _)| is_label(name)))
}
