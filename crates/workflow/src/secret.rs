//! Tells the values that a recording must not keep.

const WORDS: &[&str] = &[
    "apikey",
    "authorization",
    "credential",
    "credentials",
    "cvc",
    "cvv",
    "otp",
    "passcode",
    "passphrase",
    "passwd",
    "password",
    "pin",
    "pwd",
    "secret",
    "ssn",
    "token",
];

const PHRASES: &[&str] = &[
    "access key",
    "api key",
    "card number",
    "one time",
    "private key",
    "recovery code",
    "recovery phrase",
    "security code",
    "seed phrase",
    "social security",
    "verification code",
    "密码",
    "口令",
    "密钥",
    "令牌",
    "验证码",
    "安全码",
    "卡号",
];

/// A shorter secret, such as a card's three digits, occurs inside other text by chance.
const DISTINCTIVE_CHARS: usize = 6;

/// Whether the name of a field or parameter says that it takes a secret.
pub fn is_label(label: &str) -> bool {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in label.chars() {
        if c.is_uppercase() && after_lower {
            spaced.push(' ');
        }
        after_lower = c.is_lowercase();
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    let spaced = spaced.to_lowercase();
    spaced.split(' ').any(|word| WORDS.contains(&word))
        || PHRASES.iter().any(|phrase| spaced.contains(phrase))
}

/// Whether a text is a secret by its own look, or holds one of those that the run entered.
pub fn is_in(text: &str, entered: &[String]) -> bool {
    let forms = [
        text.to_owned(),
        percent_decoded(text),
        percent_decoded(&text.replace('+', " ")),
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

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match (part.get(..2)).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(part.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
