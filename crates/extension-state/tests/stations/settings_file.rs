use extension_state::settings_file::{FileError, MAX_FILE_MIB, MAX_STATIONS, Settings};
use serde_json::{Value, json};

const EXPORT: &str = include_str!("../../../../e2e/stations/fixtures/settings-0.1.json");

fn export() -> Value {
    serde_json::from_str(EXPORT).unwrap()
}

fn read_with(field: &str, value: Value) -> Result<Settings, FileError> {
    let mut file = export();
    file[field] = value;
    Settings::from_file(file.to_string().as_bytes())
}

#[test]
fn the_export_of_release_0_1_is_read_and_written_back_the_same() {
    let written = Settings::from_file(EXPORT.as_bytes())
        .unwrap()
        .to_json()
        .unwrap();
    assert_eq!(serde_json::from_str::<Value>(&written).unwrap(), export());
}

#[test]
fn a_file_is_read_as_editors_save_it() {
    let expected = Settings::from_file(EXPORT.as_bytes());
    for text in [
        EXPORT.to_owned(),
        format!("\u{feff}{}", EXPORT.replace('\n', "\r\n")),
    ] {
        assert_eq!(Settings::from_file(text.as_bytes()), expected);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(
                Settings::from_file(&text.encode_utf16().flat_map(order).collect::<Vec<_>>()),
                expected
            );
        }
    }
}

#[test]
fn what_is_not_a_settings_file_is_refused_with_the_cause() {
    let huge = vec![b' '; (MAX_FILE_MIB << 20) + 1];
    for (bytes, error) in [
        (&b" \n"[..], FileError::Empty),
        (&huge, FileError::TooLarge),
        (b"\x89PNG", FileError::NotText),
        (b"{\n\"a\": }", FileError::NotJson { line: 2, column: 6 }),
        (b"[]", FileError::OtherFormat),
        (
            br#"{"format": "other", "version": 1}"#,
            FileError::OtherFormat,
        ),
    ] {
        assert_eq!(Settings::from_file(bytes), Err(error));
    }
    assert_eq!(read_with("version", json!(2)), Err(FileError::Newer(2)));
}

#[test]
fn a_wrong_field_is_named() {
    for (name, value) in [
        ("version", json!(0)),
        ("mode", json!("yolo")),
        ("strict", json!("yes")),
        ("trustedSite", json!([])),
        ("trustedSites", json!(["*"])),
        ("stations", json!([{"baseUrl": "ftp://files.test"}])),
        (
            "stations",
            json!(vec![json!({"baseUrl": "https://a.test"}); MAX_STATIONS + 1]),
        ),
        ("prompts", json!([{"name": "", "text": "x"}])),
        ("workflows", json!([{"name": "w", "steps": []}])),
    ] {
        let read = read_with(name, value);
        assert!(
            matches!(&read, Err(FileError::BadField { field, .. }) if field == name),
            "{name}: {read:?}"
        );
    }
}
