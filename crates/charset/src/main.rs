//! Guesses the code page of a text file that is not Unicode.
//!
//! It is a wasm module of its own because its tables are large and seldom needed: the side panel
//! loads it on first use.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use wasm_bindgen::prelude::wasm_bindgen;

/// A label for `TextDecoder`. `country` is a two-letter code that settles a close call.
#[wasm_bindgen(js_name = guessEncoding)]
pub fn guess_encoding(bytes: &[u8], country: &str) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The detector panics on anything but lower-case letters.
    let country = country.to_ascii_lowercase();
    let hint = Some(country.as_bytes()).filter(|code| matches!(code, [b'a'..=b'z', b'a'..=b'z']));
    detector.guess(hint, Utf8Detection::Deny).name().to_owned()
}

fn main() {}
