//! Notices that a small model has chosen a control that the request does not single out.
//!
//! Such a model misreads an index by a line, takes the next row where the right one has no button,
//! and picks one of two that fit. It does better when its thought is written for it from the rows.

use std::collections::BTreeSet;

use actions::Index;
use actions::outline::CELLS;

use super::outline::{Control, control, latest, prose};

/// Words that say nothing of a row.
const IDLE: &str = "a an the my me i it its this that to of in into on at for from about and is \
    how what when where which who does do please can could would you want like";
/// Words by which a request can mean a row that it does not name, or several rows.
const RELATING: &str = "all every everything everyone each both any other others another rest not \
    no t except but besides without keep first second third last next previous after before above \
    below than";
const ROWS_QUOTED: usize = 4;

type Words = BTreeSet<String>;

/// The thought with which a reply is asked for again.
#[derive(Debug, PartialEq)]
pub struct Doubt {
    pub thought: String,
    /// Only the user can settle it.
    pub must_ask: bool,
}

/// What a reply is judged by.
pub struct Choice<'a> {
    pub request: &'a str,
    pub thought: &'a str,
    /// What the model has read, oldest first.
    pub seen: &'a [&'a str],
    /// The controls that this turn has already acted on.
    pub used: &'a [Index],
    /// Those that the reply acts on.
    pub planned: &'a [Index],
}

struct Row<'a> {
    text: String,
    controls: Vec<Control<'a>>,
}

impl Choice<'_> {
    pub fn doubt(&self, index: Index) -> Option<Doubt> {
        let mut pages = self.seen.iter().rev();
        let (page, chosen) = pages.find_map(|&page| Some((page, latest(&[page], index)?)))?;
        let said = words(self.request);
        if !said.is_disjoint(&words(RELATING)) {
            return None;
        }
        let said = &said - &words(IDLE);
        match chosen.row() {
            Some(own) => self.of_row(page, &chosen, own, &said),
            None => self.of_name(page, &chosen, &said),
        }
    }

    /// Neither the request nor the thought speaks of this control, and the request does of another.
    fn of_name(&self, page: &str, chosen: &Control, said: &Words) -> Option<Doubt> {
        // A field or a button, such as OK, is often right without being named.
        let rivals: &[&str] = match chosen.role {
            "link" => &["link", "button", "tab"],
            "checkbox" | "switch" => &["checkbox", "switch"],
            _ => return None,
        };
        let name = words(&chosen.name);
        if name.is_empty() || !name.is_disjoint(said) || name.is_subset(&words(self.thought)) {
            return None;
        }
        let fit = |it: &Control| words(&it.name).intersection(said).count();
        let others = page.lines().filter_map(control);
        let others = Vec::from_iter(others.filter(|it| rivals.contains(&it.role)));
        let best = others.iter().map(fit).max().filter(|most| *most > 0)?;
        let fitting = Vec::from_iter(others.iter().filter(|it| fit(it) == best));
        let is_seen_to =
            |it: &&Control| self.used.contains(&it.index) || self.planned.contains(&it.index);
        let named = fitting
            .iter()
            .map(|it| format!("[{}] {}", it.index, it.name));
        (fitting.len() <= ROWS_QUOTED && !fitting.iter().any(is_seen_to)).then(|| Doubt {
            thought: format!(
                "The request speaks of {}.",
                Vec::from_iter(named).join(" and ")
            ),
            must_ask: false,
        })
    }

    fn of_row(&self, page: &str, chosen: &Control, own: String, said: &Words) -> Option<Doubt> {
        let telling = said - &words(&chosen.name);
        let fit = |row: &str| -> Words {
            let row = words(row);
            let is_in = |word: &&String| row.contains(*word) || row.contains(singular(word));
            telling.iter().filter(is_in).cloned().collect()
        };
        let (header, rows) = rows_like(page, &own);
        let own_fit = fit(&own);
        let fits = rows.iter().map(|row| fit(&row.text));
        let best = (fits.filter(|it| it.is_superset(&own_fit))).max_by_key(Words::len)?;
        let fitting = Vec::from_iter(rows.iter().filter(|row| fit(&row.text) == best));
        let mut controls = fitting.iter().flat_map(|row| &row.controls);
        if best.is_empty() || controls.any(|it| self.used.contains(&it.index)) {
            return None;
        }

        // Any further word may be the model's reason. The first is the verb.
        let titles =
            (page.lines()).filter(|it| it.starts_with("Title: ") || it.starts_with("heading "));
        let verb = self.request.split_whitespace().take(1);
        let setting = words(&Vec::from_iter(titles.chain(verb).chain([&*header])).join(" "));
        let is_explained = (&telling - &best).is_subset(&setting);
        let namesake = |row: &Row| row.controls.iter().any(|it| it.name == chosen.name);
        let is_doubtful = if best == own_fit {
            let is_plural = !best.is_subset(&words(&own));
            is_explained && !is_plural && fitting.iter().filter(|row| namesake(row)).count() > 1
        } else {
            is_explained || best.is_subset(&words(self.thought))
        };
        is_doubtful.then(|| thought_of(&best, &fitting, &chosen.name, is_explained))
    }
}

/// In the words of the worked example.
fn thought_of(best: &Words, fitting: &[&Row], name: &str, is_explained: bool) -> Doubt {
    let sought = Vec::from_iter(best.iter().map(String::as_str)).join(" ");
    let quoted = fitting.iter().take(ROWS_QUOTED);
    let quoted = Vec::from_iter(quoted.map(|row| format!("'{}'", row.text))).join(", ");
    let controls = Vec::from_iter(fitting.iter().flat_map(|row| &row.controls));
    let namesakes = Vec::from_iter(controls.iter().filter(|it| it.name == name));
    let (finding, must_ask) = match namesakes[..] {
        [it] => (format!("Its {} is [{}] {name}.", it.role, it.index), false),
        [] if controls.is_empty() => ("It has no button.".into(), true),
        [] => (format!("It has no {name} button."), false),
        [_, _] => ("Two rows fit.".into(), is_explained),
        _ => ("Several rows fit.".into(), is_explained),
    };
    Doubt {
        thought: format!("Rows with {sought}: {quoted}. {finding}"),
        must_ask,
    }
}

/// The header, if there is one, and the rows that have controls or as many cells as `own`.
fn rows_like<'a>(page: &'a str, own: &str) -> (String, Vec<Row<'a>>) {
    let cells = |text: &str| text.matches(CELLS).count();
    let (mut rows, mut is_open) = (Vec::<Row>::new(), false);
    for line in page.lines() {
        let found = control(line);
        let text = match &found {
            Some(it) => it.row(),
            None => prose(line).filter(|it| cells(it) > 0 && cells(it) >= cells(own)),
        };
        is_open = text.is_some() || (is_open && found.is_some());
        if let Some(text) = text.filter(|it| rows.last().is_none_or(|last| last.text != *it)) {
            let controls = Vec::new();
            rows.push(Row { text, controls });
        }
        if let Some(row) = rows.last_mut().filter(|_| is_open) {
            row.controls.extend(found);
        }
    }
    let has_header = rows.first().is_some_and(|it| it.controls.is_empty());
    let header = has_header.then(|| rows.remove(0).text);
    (header.unwrap_or_default(), rows)
}

fn words(text: &str) -> Words {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = r#"heading "Evening courses"
text "Course | Day | Places"
[1] button "Join" in "Wood carving | Monday | 4"
text "Pottery | Monday | Full"
[2] button "Join" in "Drawing | Tuesday | 9"
[3] button "Join" in "Wood turning | Friday | 2"
[4] button "Print"
[5] switch "Send reminders" checked
[6] switch "Show prices" checked
[7] link "Home""#;

    fn doubt(request: &str, thought: &str, index: u32, used: &[Index]) -> Option<(String, bool)> {
        let seen = &[PAGE];
        let choice = Choice {
            request,
            thought,
            seen,
            used,
            planned: &[],
        };
        choice
            .doubt(Index(index))
            .map(|it| (it.thought, it.must_ask))
    }

    #[test]
    fn a_row_that_fits_better_is_named_with_its_control() {
        let named = "Rows with turning wood: 'Wood turning | Friday | 2'. Its button is [3] Join.";
        let expected = Some((named.into(), false));
        assert_eq!(doubt("Join wood turning.", "", 1, &[]), expected);
        assert_eq!(
            doubt("Sign me up for wood turning", "Wood turning.", 2, &[]),
            expected
        );
    }

    #[test]
    fn the_user_is_asked_when_two_rows_fit_or_the_one_has_no_control() {
        let (two, must_ask) = doubt("Join the wood course", "", 1, &[]).unwrap();
        assert!(two.ends_with("| 4', 'Wood turning | Friday | 2'. Two rows fit.") && must_ask);
        let none = "Rows with pottery: 'Pottery | Monday | Full'. It has no button.";
        assert_eq!(doubt("Join pottery", "", 2, &[]), Some((none.into(), true)));
    }

    #[test]
    fn a_switch_or_a_link_that_nothing_speaks_of_gives_way_to_one_that_is_named() {
        let named = |text: &str| Some((format!("The request speaks of {text}."), false));
        assert_eq!(
            doubt("Stop reminders", "", 6, &[]),
            named("[5] Send reminders")
        );
        assert_eq!(doubt("Print it", "", 7, &[]), named("[4] Print"));
        assert_eq!(doubt("Print it", "It is under Home.", 7, &[]), None);
        assert_eq!(doubt("Stop reminders", "", 6, &[Index(5)]), None);
    }

    #[test]
    fn a_choice_that_may_have_a_reason_stands() {
        for (request, index) in [
            ("Join wood turning", 3),
            ("Join wood carving and drawing", 2),
            ("Join the course on Monday", 1),
            ("Join all wood courses", 1),
            ("Join anything but pottery", 2),
            ("Join the one after pottery", 2),
            ("Join the emptiest wood course", 1),
            ("Join something that is calmer than wood turning", 2),
            ("Print the pottery course", 4),
            ("报名陶艺课", 2),
        ] {
            assert_eq!(doubt(request, request, index, &[]), None, "{request}");
        }
        assert_eq!(doubt("Join drawing", "", 1, &[Index(2)]), None);
    }
}
