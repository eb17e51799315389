//! A turn's context is one text, in which each file and page stands in a fence of its own. When it
//! is too long the longest of them gives way, so that a large file never pushes out a small one.

use std::ops::Range;

/// How the extension begins a file's or a page's fence.
const NAMED_BY: [&str; 2] = ["File: ", "Title: "];
const MAX_NAME_CHARS: usize = 200;

pub struct Part {
    pub bytes: Range<usize>,
    pub name: Option<String>,
}

/// Of the texts inside the fences and those between them. It is without its last line break.
pub fn longest_part(context: &str) -> Part {
    let (mut longest, mut start, mut at) = (0..0, 0_usize, 0_usize);
    let mut consider = |part: Range<usize>| {
        if part.len() > longest.len() {
            longest = part;
        }
    };
    let mut open = None;
    for line in context.split_inclusive('\n') {
        let rest = line.trim_start_matches('`');
        let ticks = line.len() - rest.len();
        let is_fence = match open {
            Some(opening) => ticks >= opening && rest.trim().is_empty(),
            None => ticks >= 3 && !rest.contains('`'),
        };
        if is_fence {
            open = open.xor(Some(ticks));
            consider(start..start.max(at.saturating_sub(1)));
            start = at + line.len();
        }
        at += line.len();
    }
    consider(start..at);
    let heading = context[longest.clone()].lines().next().unwrap_or_default();
    let name = NAMED_BY.iter().find_map(|it| heading.strip_prefix(it));
    Part {
        name: (name.filter(|name| !name.is_empty()))
            .map(|name| name.chars().take(MAX_NAME_CHARS).collect()),
        bytes: longest,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest(context: &str) -> (&str, Option<String>) {
        let part = longest_part(context);
        (&context[part.bytes], part.name)
    }

    #[test]
    fn a_fence_inside_a_file_does_not_end_it() {
        let file = "File: 笔记.md\n\n```\ncode\n```\nmore";
        let context = format!("```py\nx\n```\nA:\n````\n{file}\n````\n\nB:\n```\nFile: b\n```");
        assert_eq!(longest(&context), (file, Some("笔记.md".into())));
    }

    #[test]
    fn any_other_text_is_one_part_with_no_name() {
        for context in ["", "页", "a\nb"] {
            assert_eq!(longest(context), (context, None));
        }
        assert_eq!(longest("```\nopen"), ("open", None));
    }
}
