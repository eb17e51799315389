//! Outlines as a small model is shown them, and what those that it has seen say of a control.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use actions::outline::{CELLS, clip};
use actions::{Action, Index};
use serde_json::json;

use super::action::UPLOAD;

const ROW_LINES: usize = 3;
const ROW_CHARS: usize = 40;
/// With fewer namesakes, the lines before the nearest may well be rows that have no such control.
const PATTERN: usize = 3;

/// Words in the name of a button that commits a form.
const COMMITTING: &str = "save submit send apply update confirm ok done continue next search go find \
    add book create login log sign register subscribe post 保存 提交 发送 确定 搜索";

/// A line such as `[4] checkbox "News" checked`.
pub struct Control<'a> {
    pub index: Index,
    pub role: &'a str,
    /// Or, if it has none, the hint from its markup.
    pub name: String,
    states: &'a str,
}

pub fn control(line: &str) -> Option<Control<'_>> {
    let (index, rest) = line.strip_prefix('[')?.split_once("] ")?;
    let (role, rest) = rest.split_once(' ')?;
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
    let name: String = strings.next()?.ok()?;
    let states = &rest[strings.byte_offset()..];
    let hint = states.rsplit(' ').find_map(|it| it.strip_prefix("hint="));
    Some(Control {
        index: Index(index.parse().ok()?),
        role,
        name: hint.filter(|_| name.is_empty()).map_or(name, str::to_owned),
        states,
    })
}

/// The words of a line such as `text "Ann | 3"`.
pub fn prose(line: &str) -> Option<String> {
    serde_json::from_str(line.strip_prefix("text ")?).ok()
}

/// A turn's context. Where that has a tab's address and nothing of its page, it says how to see it.
pub fn context(hint: &str) -> String {
    let mut from_address = hint.lines().skip_while(|line| !line.starts_with("URL: "));
    let is_bare = from_address
        .nth(1)
        .is_some_and(|line| line.starts_with("```"));
    let way = if is_bare {
        "\n{\"find\": \"\"} shows the page."
    } else {
        ""
    };
    let uploadable = guidance::UPLOADABLE.replace(Action::Upload.name(), UPLOAD);
    spelt_out(&hint.replace(guidance::UPLOADABLE, &uploadable)) + way
}

/// Says outright what an outline leaves to be inferred, such as the row that tells a control from
/// its namesakes, and leaves out a window's edges. Other text passes unchanged.
pub fn spelt_out(text: &str) -> String {
    let mut rows = rows(text);
    let mut lines = Vec::<String>::new();
    for line in text.lines() {
        let Some(control) = control(line) else {
            lines.extend(remark(line));
            continue;
        };
        let Some(line) = control.plainly() else {
            continue;
        };
        match rows.remove(&control.index) {
            Some(row) => {
                lines.pop_if(|last| last.strip_prefix("text ") == Some(&row));
                lines.push(format!("{line} in {row}"));
            }
            None => lines.push(line),
        }
    }
    lines.join("\n")
}

impl Control<'_> {
    /// The row that [`spelt_out`] has put beside it.
    pub fn row(&self) -> Option<String> {
        // A quotation mark within a value is escaped, so only the row can follow this.
        let at = self.states.rfind(" in \"")?;
        serde_json::from_str(&self.states[at + " in ".len()..]).ok()
    }

    fn plainly(&self) -> Option<String> {
        let has = |state: &str| self.states.split(' ').any(|it| it == state);
        let (role, implied) = match self.role {
            "clickable" if self.name.contains("resiz") && self.states.contains(" hint=") => {
                return None;
            }
            _ if has("drop-zone") => ("area", ""),
            "clickable" if has("slider") => ("slider", ""),
            "textbox" | "searchbox" => (
                if has("multiline") {
                    "textarea"
                } else {
                    self.role
                },
                if self.states.contains(" value=") {
                    ""
                } else {
                    " empty"
                },
            ),
            "checkbox" | "switch" if !has("checked") && !has("unchecked") => {
                (self.role, " unchecked")
            }
            "button" if self.name.eq_ignore_ascii_case("close") => (self.role, " (the x)"),
            role => (role, ""),
        };
        let states = self.states.replace(&format!(" hint={}", self.name), "");
        Some(format!(
            "[{}] {role} {}{states}{implied}",
            self.index,
            json!(self.name)
        ))
    }
}

/// For each control that has namesakes, the quoted text that tells it from them: the last lines
/// since the one before, as many as each of them has.
fn rows(text: &str) -> HashMap<Index, String> {
    let mut said = Vec::<String>::new();
    let mut namesakes = HashMap::<_, Vec<(Index, Range<usize>)>>::new();
    for line in text.lines() {
        said.extend(prose(line));
        if let Some(it) = control(line) {
            let group = namesakes.entry((it.role, it.name)).or_default();
            let start = group.last().map_or(0, |(_, before)| before.end);
            group.push((it.index, start..said.len()));
        }
    }
    // A name that only some rows have must not reach back past one that more of them have.
    let mut groups = Vec::from_iter(namesakes.into_values().filter(|group| group.len() > 1));
    groups.sort_by_key(|group| (Reverse(group.len()), group[0].0.0));
    let commonest = groups.first().cloned().unwrap_or_default();
    let mut rows = HashMap::new();
    for mut group in groups {
        if group.len() < commonest.len() {
            for (_, lines) in &mut group {
                let before = commonest.partition_point(|(_, row)| row.end < lines.end);
                let row_before = commonest[..before].last();
                lines.start = lines.start.max(row_before.map_or(0, |(_, row)| row.end));
            }
        }
        let most = if group.len() < PATTERN { 1 } else { ROW_LINES };
        let count = group
            .iter()
            .map(|(_, lines)| lines.len())
            .fold(most, usize::min);
        for (index, lines) in group.iter().filter(|_| count > 0) {
            // A line of cells is a whole row.
            let count = if said[lines.end - 1].contains(CELLS) {
                1
            } else {
                count
            };
            let row = said[lines.end - count..lines.end].join(CELLS);
            rows.insert(
                *index,
                json!(if count > 1 {
                    clip(&row, ROW_CHARS)
                } else {
                    row
                })
                .to_string(),
            );
        }
    }
    rows
}

fn remark(line: &str) -> Option<String> {
    Some(match line {
        "(end of row)" => return None,
        "(browser_read_page has more text)" => r#"({"read": "page"} shows more text)"#.into(),
        _ if line.starts_with('(') && line.ends_with(" more below)") => {
            line.replace(')', r#"; {"find": words} looks among them)"#)
        }
        _ => line.into(),
    })
}

/// For each outline in `seen` that lists a control, newest first: the controls from that one on.
fn listed_from<'a>(
    seen: &[&'a str],
    index: Index,
) -> impl Iterator<Item = impl Iterator<Item = Control<'a>>> {
    let onward = move |text: &&'a str| {
        text.lines()
            .filter_map(control)
            .skip_while(move |it| it.index != index)
    };
    seen.iter().rev().map(onward)
}

pub fn latest<'a>(seen: &[&'a str], index: Index) -> Option<Control<'a>> {
    listed_from(seen, index).find_map(|mut controls| controls.next())
}

/// The first button after a field that would save or send it.
pub fn committing_button<'a>(seen: &[&'a str], field: Index) -> Option<Control<'a>> {
    let commits = |it: &Control| {
        let name = it.name.to_lowercase();
        it.role == "button"
            && name
                .split(' ')
                .any(|word| COMMITTING.split(' ').any(|it| it == word))
    };
    listed_from(seen, field).find_map(|mut controls| controls.find(commits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_controls_carry_their_rows_and_others_stay_as_they_are() {
        let given = "text \"Ann | 3\"\n[1] button \"Edit\"\ntext \"Bo | 4\"\n[2] button \"Edit\"\n(end of row)\n\
            text \"Sign up\"\n[3] textbox \"Name\" required\n[4] checkbox \"Unchecked\"\n[5] checkbox \"News\" checked";
        assert_eq!(
            spelt_out(given),
            "[1] button \"Edit\" in \"Ann | 3\"\n[2] button \"Edit\" in \"Bo | 4\"\n\
            text \"Sign up\"\n[3] textbox \"Name\" required empty\n[4] checkbox \"Unchecked\" unchecked\n[5] checkbox \"News\" checked"
        );
    }

    #[test]
    fn a_control_under_a_post_carries_its_author_and_takes_its_hint_for_a_name() {
        let post = |author, index| {
            format!("text \"{author}\"\ntext \"Hi\"\n[{index}] clickable \"\" hint=share\n")
        };
        let shown = spelt_out(&format!(
            "text \"Feed\"\n{}{}{}",
            post("Ann", 1),
            post("Bo", 2),
            post("Cy", 3)
        ));
        assert!(
            shown.contains("[1] clickable \"share\" in \"Ann | Hi\"")
                && shown.ends_with("[3] clickable \"share\" in \"Cy | Hi\"")
        );
    }

    #[test]
    fn a_name_that_only_some_rows_share_is_not_put_in_the_row_before() {
        let post = |(at, (author, age))| {
            format!(
                "text \"{author}\"\n[{at}1] link \"{age}\"\ntext \"Hi\"\n[{at}2] button \"Like\"\n"
            )
        };
        let posts = [("Ann", "1h"), ("Bo", "2h"), ("Cy", "3h"), ("Di", "2h")];
        let shown = spelt_out(&String::from_iter((1..).zip(posts).map(post)));
        for line in [
            "[21] link \"2h\" in \"Bo\"",
            "[41] link \"2h\" in \"Di\"",
            "[42] button \"Like\" in \"Di | Hi\"",
        ] {
            assert!(shown.lines().any(|it| it == line), "{line} in {shown}");
        }
    }

    #[test]
    fn a_row_that_has_no_such_control_is_not_given_the_next_one() {
        for (between, count) in [(" | ", 2), (" | ", 4), (", ", 2)] {
            let pair = |at| {
                format!(
                    "text \"Sent{between}{at}\"\ntext \"Open{between}{at}\"\n[{at}] button \"Cancel\"\n"
                )
            };
            let shown = spelt_out(&String::from_iter((1..=count).map(pair)));
            let last = format!("[{count}] button \"Cancel\" in \"Open{between}{count}\"");
            assert_eq!(shown.lines().last(), Some(&*last));
        }
    }

    #[test]
    fn a_tab_without_an_outline_comes_with_the_way_to_see_it() {
        let tab = |lines| {
            context(&format!(
                "```\nTitle: A\nURL: https://a.example/\n{lines}```"
            ))
        };
        assert!(tab("").contains("{\"find\": ") && !tab("text \"Hi\"\n").contains("find"));
    }

    #[test]
    fn only_a_button_that_commits_and_follows_the_field_is_named() {
        let seen = [
            "[1] button \"Save\"\n[2] switch \"Dark\"\n[3] button \"Delete\"\n[4] button \"Save changes\"\n[5] switch \"Loud\"",
        ];
        let button = |field| committing_button(&seen, Index(field)).map(|it| it.index.0);
        assert_eq!([button(2), button(5), button(9)], [Some(4), None, None]);
    }
}
