//! The user's clock and time zone.

use js_sys::{Array, Date, Intl, Object, Reflect};

const WEEKDAYS: [&str; 7] = [
    "Sunday",
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
];

/// In Unix milliseconds.
pub fn now() -> i64 {
    Date::now() as i64
}

/// How many milliseconds the local clock is ahead of UTC at an instant.
pub fn offset(at: i64) -> i64 {
    (Date::new(&(at as f64).into()).get_timezone_offset() * -60_000.0) as i64
}

/// The date, the time and the zone, for a model.
pub fn in_words() -> String {
    let now = Date::new_0();
    let options = Intl::DateTimeFormat::new(&Array::new(), &Object::new()).resolved_options();
    let zone = Reflect::get(&options, &"timeZone".into())
        .ok()
        .and_then(|zone| zone.as_string());
    format!(
        "It is {} {}-{:02}-{:02} {:02}:{:02} in the user's time zone, {}.",
        WEEKDAYS[now.get_day() as usize % 7],
        now.get_full_year(),
        now.get_month() + 1,
        now.get_date(),
        now.get_hours(),
        now.get_minutes(),
        zone.as_deref().unwrap_or("UTC"),
    )
}
