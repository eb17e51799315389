use actions::outline::{Entry, Location, Outline, Section, address};
use actions::{CapabilityCall, Gate, Host, Index, Mode, Operation, Preferences, Ruling, Signal};
use serde_json::json;
use workflow::{Performed, Recording};

/// Enough text of one site raises the signal, whatever surrounds it and however it is escaped.
pub fn carried([secret, before, after, ..]: [&str; 5]) {
    let (mut gate, mail) = (Gate::default(), "mail.example".parse::<Host>().unwrap());
    gate.provenance.saw_text(&mail, secret);
    let auto = Preferences {
        mode: Mode::Auto,
        ..Preferences::default()
    };
    let escaped: String = secret.bytes().map(|byte| format!("%{byte:02x}")).collect();
    let hex = escaped.replace('%', "");
    let input = json!({"text": format!("{before}{secret}{after}")});
    let open = |hidden: &str| Operation::OpenTab {
        url: format!("https://other.example/{before}{hidden}{after}"),
    };
    let operations = [
        Operation::Capability(CapabilityCall {
            definition: None,
            name: "post".into(),
            read_only: true,
            input,
        }),
        open(&escaped),
        open(&hex),
    ];
    let is_enough = secret.chars().filter(|c| c.is_alphanumeric()).count() >= 24;
    let signal = Signal::CarriedText { from: mail };
    for operation in operations {
        let ruling = gate.rule(operation, &auto);
        let is_raised =
            matches!(&ruling, Ruling::Ask(pending) if pending.card().signals.contains(&signal));
        assert!(is_raised || !is_enough, "{secret:?} in {ruling:?}");
    }
}

/// A control is one line, whatever the page calls it, and a recording reads back its name.
pub fn outline([role, name, section, row, url]: [&str; 5]) {
    let entry = Entry {
        role: role.into(),
        name: name.into(),
        value: Some(row.into()),
        href: Some(url.into()),
        row: row.into(),
        sections: vec![Section {
            role: role.into(),
            name: section.into(),
        }],
        ..Entry::default()
    };
    let at = Location {
        url: address(url),
        frame: Some(section.into()),
    };
    let mut outline = Outline::new(0);
    assert!(outline.control(Index(7), &entry, &at, ""));
    let elements = outline.finish(0, 0);
    let lines = elements.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']);
    assert_eq!(lines.filter(|line| line.starts_with('[')).count(), 1);

    let performed = |capability: &str, input, output| Performed {
        capability: capability.into(),
        input,
        output: actions::Output::from_wire(&output),
    };
    let recording = Recording::of(&[
        performed(
            "browser_get_elements",
            json!({}),
            json!({"elements": elements}),
        ),
        performed(
            "browser_press_key",
            json!({"index": 7, "key": "Enter"}),
            json!({}),
        ),
    ]);
    let recording = recording.unwrap();
    let recorded = &recording.steps()[0].input["target"]["name"];
    // A name that looks like a reference is escaped, and one that looks like a secret is left out.
    if !name.contains("{{") && recording.entered().is_empty() {
        assert_eq!(recorded, name);
    }
}
