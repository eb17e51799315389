//! `save_event`: iCalendar (RFC 5545), which every calendar program imports.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use serde_json::{Value, json};

use super::{Format, SaveError, text};
use crate::digest;

const LINE_BYTES: usize = 75;

pub const FORMAT: Format = Format {
    plugin: "save-event",
    summary: "Saves an event as a calendar file",
    capability: "save_event",
    description: "Save an event as a calendar (.ics) file on the user's computer.",
    extension: ".ics",
    properties: || {
        json!({
            "title": {"type": "string", "minLength": 1},
            "start": {"type": "string", "description": "An ISO 8601 date, or date and time"},
            "end": {"type": "string", "description": "In the same form"},
            "location": {"type": "string"},
            "notes": {"type": "string"},
        })
    },
    required: &["title", "start"],
    compose,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Day,
    /// A time on the clock wherever the user is.
    Local,
    Instant,
}

impl Kind {
    fn line(self, property: &str, time: NaiveDateTime) -> String {
        let form = match self {
            Self::Day => ";VALUE=DATE:%Y%m%d",
            Self::Local => ":%Y%m%dT%H%M%S",
            Self::Instant => ":%Y%m%dT%H%M%SZ",
        };
        format!("{property}{}", time.format(form))
    }
}

fn parse(written: &str) -> Option<(Kind, NaiveDateTime)> {
    let written = written.trim().replacen(' ', "T", 1);
    let read = |form: &str| {
        // ISO 8601 lets 24:00 stand for the end of a day.
        let days = TimeDelta::days(written.contains("T24:00").into());
        let written = written.replace("T24:00", "T00:00");
        let local = NaiveDateTime::parse_from_str(&written, form).map(|it| (Kind::Local, it));
        let zoned = DateTime::parse_from_str(&written, &format!("{form}%#z"));
        let (kind, time) = local
            .or(zoned.map(|it| (Kind::Instant, it.naive_utc())))
            .ok()?;
        Some((kind, time.checked_add_signed(days)?))
    };
    let day = NaiveDate::parse_from_str(&written, "%F").ok();
    (day.map(|day| (Kind::Day, day.and_time(NaiveTime::MIN))))
        .or_else(|| ["%FT%R", "%FT%T%.f"].into_iter().find_map(read))
        .filter(|(_, time)| (1000..=9999).contains(&time.year()))
}

fn compose(event: &Value) -> Result<String, SaveError> {
    let moment = |field| {
        text(event, field)
            .and_then(parse)
            .ok_or(SaveError::Date(field))
    };
    let (kind, start) = moment("start")?;
    let given = text(event, "end").map(|_| moment("end")).transpose()?;
    if given.is_some_and(|(other, _)| other != kind) {
        return Err(SaveError::End("written in the same form as"));
    }
    let given = given.map(|(_, end)| end);
    let end = match kind {
        // The format wants the day after the last one.
        Kind::Day => given.unwrap_or(start) + TimeDelta::days(1),
        _ => given.unwrap_or(start + TimeDelta::hours(1)),
    };
    if end <= start {
        return Err(SaveError::End("after"));
    }
    let now = Utc::now().naive_utc();
    let id = digest([format!("{now}{event}").as_bytes()]);
    let mut lines = vec![
        "BEGIN:VCALENDAR".into(),
        "VERSION:2.0".into(),
        "PRODID:-//Greenhouse Bridge//save-event//EN".into(),
        "BEGIN:VEVENT".into(),
        format!("UID:{id}"),
        Kind::Instant.line("DTSTAMP", now),
        kind.line("DTSTART", start),
        kind.line("DTEND", end),
    ];
    for (property, field) in [
        ("SUMMARY", "title"),
        ("LOCATION", "location"),
        ("DESCRIPTION", "notes"),
    ] {
        lines.extend(text(event, field).map(|it| format!("{property}:{}", escaped(it))));
    }
    lines.extend(["END:VEVENT".into(), "END:VCALENDAR".into()]);
    Ok(lines.iter().map(|line| folded(line)).collect())
}

fn escaped(text: &str) -> String {
    (text
        .replace('\\', "\\\\")
        .replace(';', "\\;")
        .replace(',', "\\,"))
    .replace("\r\n", "\n")
    .replace(['\r', '\n'], "\\n")
    .replace(char::is_control, " ")
}

fn folded(line: &str) -> String {
    let (mut folded, mut width) = (String::new(), 0);
    for character in line.chars() {
        if width + character.len_utf8() > LINE_BYTES {
            folded.push_str("\r\n ");
            width = 1;
        }
        folded.push(character);
        width += character.len_utf8();
    }
    folded + "\r\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_way_to_write_a_moment_is_read() {
        for (written, expected) in [
            (" 2030-01-31 ", Some(";VALUE=DATE:20300131")),
            ("2030-01-31 09:00", Some(":20300131T090000")),
            ("2030-01-31T09:00:05.250Z", Some(":20300131T090005Z")),
            ("2030-01-31T09:00Z", Some(":20300131T090000Z")),
            ("2030-01-31T00:30+01:00", Some(":20300130T233000Z")),
            ("2030-01-31T24:00", Some(":20300201T000000")),
            ("2030-02-30", None),
            ("30-01-31", None),
            ("2030-01-31T25:00", None),
            ("+262142-12-31", None),
        ] {
            let line = parse(written).map(|(kind, time)| kind.line("", time));
            assert_eq!(line.as_deref(), expected, "{written}");
        }
    }
}
