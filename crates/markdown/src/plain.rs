//! An answer as text without markup.

use crate::fence::Fence;
use crate::tree::{Kind, Node};

/// The words of `markdown`, one block a line, for a screen reader to announce.
pub fn plain(markdown: &str) -> String {
    text_of(&crate::parse(markdown))
}

pub(crate) fn text_of(nodes: &[Node]) -> String {
    let mut text = String::new();
    write(nodes, &mut text);
    text.trim().to_owned()
}

fn write(nodes: &[Node], out: &mut String) {
    for (index, node) in nodes.iter().enumerate() {
        match &node.kind {
            Kind::Cell { .. } if index > 0 => out.push_str(", "),
            kind if !kind.is_inline() && !out.ends_with('\n') => out.push('\n'),
            _ => {}
        }
        match &node.kind {
            Kind::Text(text) | Kind::Image { alt: text, .. } | Kind::Maths { tex: text, .. } => {
                out.push_str(text);
            }
            Kind::Break => out.push('\n'),
            Kind::Code { language, .. } => {
                let mut source = String::from("\n");
                write(&node.children, &mut source);
                let caption = Fence::named(language).caption(&source);
                out.push_str(caption.as_deref().unwrap_or(&source[1..]));
            }
            _ => write(&node.children, out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn markup_is_dropped_and_each_block_gets_a_line() {
        let answer = "# Plan\n\nSee **the** [list](https://a.example):\n- one\n  - `two`\n\n\
                      | a | b |\n|---|---|\n| 1 | 2 |\n\n```js\nlet x;\n```";
        assert_eq!(
            plain(answer),
            "Plan\nSee the list:\none\ntwo\na, b\n1, 2\nlet x;"
        );
    }

    #[test]
    fn a_rich_block_is_announced_by_its_caption_and_not_its_json() {
        let answer = "```chart\n{\"title\":\"Yield\",\"labels\":[]}\n```\n\
                      ```confirm\n{\"text\":\"Water now?\"}\n```";
        assert_eq!(plain(answer), "Yield\nWater now?");
    }
}
