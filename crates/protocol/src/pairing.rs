//! Signing in to a local station with a code from its terminal.

use serde::{Deserialize, Serialize};

/// `GET` shows that a station pairs, and `POST` has it print a code.
pub const ASK: &str = "/api/auth/pair";
/// Takes a [`Confirmation`], and answers as a login does.
pub const CONFIRM: &str = "/api/auth/pair/confirm";

pub const DIGITS: usize = 8;

/// The reply to either request of [`ASK`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub code_digits: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Confirmation {
    pub code: crate::Password,
}

/// The digits of a code as it was typed or pasted, on any keyboard.
pub fn digits_of(typed: &str) -> String {
    let digit = |c: char| match c {
        '0'..='9' => Some(c),
        '０'..='９' => char::from_digit(u32::from(c) - u32::from('０'), 10),
        _ => None,
    };
    typed.chars().filter_map(digit).collect()
}
