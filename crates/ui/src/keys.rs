//! Keys that an input method has not taken for itself.

use leptos::ev::KeyboardEvent;

/// The code that browsers report for a key that an input method has taken.
const IME_KEY_CODE: u32 = 229;

/// An Enter that confirms a word in an input method must not also submit.
pub fn is_plain_enter(event: &KeyboardEvent) -> bool {
    event.key() == "Enter" && !event.shift_key() && !is_composing(event)
}

/// An Escape that dismisses an input method's candidates must not also cancel.
pub fn is_plain_escape(event: &KeyboardEvent) -> bool {
    event.key() == "Escape" && !is_composing(event)
}

pub fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == IME_KEY_CODE
}
