//! Outlines as a small model is shown them, and what those that it has seen say of a control.

use std::collections::{HashMap, HashSet};

use actions::Index;

/// Words in the name of a button that commits a form.
const COMMITTING: &str = "save submit send apply update confirm ok done continue next search go find \
    add book create login log sign register subscribe post 保存 提交 发送 确定 搜索";

/// A line such as `[4] checkbox "News" checked`.
pub struct Control<'a> {
    pub index: Index,
    pub role: &'a str,
    pub name: String,
    states: &'a str,
}

pub fn control(line: &str) -> Option<Control<'_>> {
    let (index, rest) = line.strip_prefix('[')?.split_once("] ")?;
    let (role, rest) = rest.split_once(' ')?;
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
    Some(Control {
        index: Index(index.parse().ok()?),
        role,
        name: strings.next()?.ok()?,
        states: &rest[strings.byte_offset()..],
    })
}

/// Says outright what an outline leaves to be inferred, such as the row that tells a control from
/// its namesakes, and leaves out a window's edges. Other text passes unchanged.
pub fn spelt_out(text: &str) -> String {
    let mut rows = HashMap::<_, HashSet<_>>::new();
    for (line, row) in with_rows(text) {
        if let Some(it) = control(line) {
            rows.entry((it.role, it.name)).or_default().insert(row);
        }
    }
    let mut lines = Vec::<String>::new();
    for (line, row) in with_rows(text) {
        let Some(Control {
            role, name, states, ..
        }) = control(line)
        else {
            lines.extend(remark(line));
            continue;
        };
        if states.contains(" drop-zone") {
            lines.push(line.replacen("clickable", "area", 1));
            continue;
        }
        let implied = match role {
            "clickable" if name.is_empty() && states.contains("resiz") => continue,
            "textbox" | "searchbox" if !states.contains(" value=") => " empty",
            "checkbox" | "switch" if !states.contains("checked") => " unchecked",
            "button" if name.eq_ignore_ascii_case("close") => " (the x)",
            _ => "",
        };
        let line = match line.strip_suffix(" multiline") {
            Some(line) => line.replacen("textbox", "textarea", 1),
            None => line.into(),
        };
        match row.filter(|_| rows.get(&(role, name)).is_some_and(|rows| rows.len() > 1)) {
            Some(row) => {
                lines.pop_if(|last| last.strip_prefix("text ") == Some(row));
                lines.push(format!("{line}{implied} in {row}"));
            }
            None => lines.push(format!("{line}{implied}")),
        }
    }
    lines.join("\n")
}

/// Each line, with the text that stands above its run of controls.
fn with_rows(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    text.lines().scan(None, |row, line| {
        if !line.starts_with('[') {
            *row = line.strip_prefix("text ").filter(|it| it.starts_with('"'));
        }
        Some((line, *row))
    })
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
    fn only_a_button_that_commits_and_follows_the_field_is_named() {
        let seen = [
            "[1] button \"Save\"\n[2] switch \"Dark\"\n[3] button \"Delete\"\n[4] button \"Save changes\"\n[5] switch \"Loud\"",
        ];
        let button = |field| committing_button(&seen, Index(field)).map(|it| it.index.0);
        assert_eq!([button(2), button(5), button(9)], [Some(4), None, None]);
    }
}
