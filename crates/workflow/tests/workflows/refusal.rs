use actions::remarks::{Gesture, Remark, Remarks, Tone};
use workflow::refusal::{Aftermath, Refusal, of_alert};

fn form(fields: &[&str], lines: &[(Tone, &str)]) -> Remarks {
    let line = |&(tone, text): &(Tone, &str)| Remark {
        text: text.into(),
        tone,
        in_form: true,
        ..Remark::default()
    };
    Remarks {
        fields: fields.iter().map(|it| it.to_string()).collect(),
        values: vec!["Fix the login error".into()],
        lines: lines.iter().map(line).collect(),
        ..Remarks::default()
    }
}

fn judge(before: &Remarks, after: &Remarks) -> Option<Refusal> {
    let aftermath = Aftermath {
        before,
        after,
        has_left: false,
        gesture: Gesture::Submit,
    };
    aftermath.refusal()
}

#[test]
fn a_complaint_is_told_from_good_news_by_its_look_or_its_words() {
    for (tone, text, is_refusal) in [
        (Tone::Error, "Adresse inconnue", true),
        (Tone::Red, "We don't deliver there", true),
        (Tone::Notice, "That name is taken", true),
        (Tone::Notice, "It could not be saved", true),
        (Tone::Plain, "Phone is required", true),
        (Tone::Plain, "邮箱格式不正确", true),
        (Tone::Notice, "We do not deliver there", true),
        (Tone::Plain, "Sorry, no such address", true),
        (Tone::Plain, "Thanks! We will not share it.", false),
        (Tone::Notice, "Saved", false),
        (Tone::Notice, "Saved. You must confirm your address.", false),
        (Tone::Notice, "Imported with no errors", false),
        (Tone::Notice, "Added “Fix the login error”", false),
        (Tone::Error, "Record deleted", false),
        (Tone::Red, "*", false),
        (Tone::Plain, "Mustard and terrors", false),
    ] {
        let found = judge(&form(&["Email"], &[]), &form(&["Email"], &[(tone, text)]));
        assert_eq!(
            found,
            is_refusal.then(|| Refusal::Said(text.into())),
            "{text}"
        );
    }
}

#[test]
fn the_hints_of_the_next_part_and_those_that_were_there_are_no_complaint() {
    let hint = [(Tone::Red, "* Required")];
    assert_eq!(judge(&form(&["Name"], &[]), &form(&["Town"], &hint)), None);
    assert_eq!(
        judge(&form(&["Name"], &hint), &form(&["Name"], &hint)),
        None
    );
}

#[test]
fn a_form_that_objected_already_and_does_nothing_has_refused() {
    let objecting = form(&["Email"], &[(Tone::Error, "Invalid address")]);
    assert_eq!(
        judge(&objecting, &objecting),
        Some(Refusal::Said("Invalid address".into()))
    );
}

#[test]
fn an_alert_refuses_only_by_its_words() {
    assert!(of_alert("Please enter a phone number").is_some());
    assert_eq!(of_alert("Saved!"), None);
}
