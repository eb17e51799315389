//! Reads an attached text file, in whatever code page it has.
//!
//! It is a wasm module of its own because its tables are large and seldom needed: the side panel
//! loads it on first use.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use wasm_bindgen::prelude::wasm_bindgen;

/// `country` is a two-letter code that settles a close call.
#[wasm_bindgen(js_name = decodeFile)]
pub fn decode_file(bytes: &[u8], country: &str) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The detector panics on anything but lower-case letters.
    let country = country.to_ascii_lowercase();
    let hint = Some(country.as_bytes()).filter(|code| matches!(code, [b'a'..=b'z', b'a'..=b'z']));
    text_file::decode_as(bytes, detector.guess(hint, Utf8Detection::Allow)).0
}

fn main() {}
