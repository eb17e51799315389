//! What is saved: settings files, stored values, manifests, and workflows with their references.
#![no_main]

#[path = "../../../crates/plugins/src/error.rs"]
mod error;
#[path = "../../../crates/plugins/src/json_file.rs"]
mod json_file;
#[path = "../../../crates/plugins/src/manifest.rs"]
mod manifest;

mod settings;
mod workflows;

use error::Fault;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [parser, bytes @ ..] = input else {
        return;
    };
    match parser % 5 {
        0 => settings::file(bytes),
        1 => serde_json::from_slice(bytes)
            .iter()
            .for_each(settings::stored),
        2 => manifest(bytes),
        3 => json_file::parse(bytes).iter().for_each(workflows::file),
        _ => workflows::text(&String::from_utf8_lossy(bytes)),
    }
});

/// Plain JSON is accepted, UTF-16 reads the same, and a manifest that loads is usable.
fn manifest(bytes: &[u8]) {
    let Ok(json) = json_file::parse(bytes) else {
        assert!(!serde_json::from_slice::<Value>(bytes).is_ok_and(|json| json.is_object()));
        return;
    };
    let marked = format!("\u{feff}{}", text_file::decode(bytes).unwrap());
    let wide: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(json_file::parse(&wide).as_ref(), Ok(&json));
    if let Ok(manifest) = manifest::Manifest::parse(&json) {
        assert!(!manifest.name.is_empty() && !manifest.name.contains('\n'));
        assert!(manifest.capabilities.is_empty() || manifest.entry.is_some());
    }
}
