//! What the renderer reads beyond CommonMark: maths and bare addresses.

use markdown::parse;
use markdown::tree::{Kind, Node};

fn collect(nodes: &[Node], pick: fn(&Kind) -> Option<String>) -> Vec<String> {
    let of_node = |node: &Node| {
        pick(&node.kind)
            .into_iter()
            .chain(collect(&node.children, pick))
    };
    nodes.iter().flat_map(of_node).collect()
}

fn formulas(text: &str) -> Vec<String> {
    collect(&parse(text), |kind| match kind {
        Kind::Maths { tex, display: true } => Some(format!("display {tex}")),
        Kind::Maths { tex, .. } => Some(tex.clone()),
        _ => None,
    })
}

fn links(text: &str) -> Vec<String> {
    collect(&parse(text), |kind| match kind {
        Kind::Link(target) => Some(target.address.clone()),
        _ => None,
    })
}

#[test]
fn maths_is_found_in_each_notation_that_models_use() {
    for (text, expected) in [
        ("So $x^2$.", "x^2"),
        ("$a_1 * b_2 * c$", "a_1 * b_2 * c"),
        ("It costs $5, and $2x + 1$ is odd", "2x + 1"),
        ("面积是$\\pi r^2$。", "\\pi r^2"),
        ("\\(a_i\\) first", "a_i"),
        ("**\\( \\{x\\} \\)**", "\\{x\\}"),
        ("| $x$ |\n|---|", "x"),
        ("$$E = mc^2$$", "display E = mc^2"),
        ("\\[ x \\]", "display x"),
        ("So:\n$$\na\n=\nb\n- c\n$$\nDone", "display a\n=\nb\n- c"),
        (
            "1. Step\n   \\[\n   a \\\\\n   + b\n   \\]",
            "display a \\\\\n+ b",
        ),
        ("> $$\n> a\n> $$", "display a"),
    ] {
        assert_eq!(formulas(text), [expected], "{text:?}");
    }
}

#[test]
fn prices_variables_and_code_are_not_maths() {
    for text in [
        "From $5 to $10",
        "$5-$10, or $1,000.50/$2,000",
        "US$5 and CA$6",
        "**$5**/**$10**",
        "5$ or 6$",
        "Pay $20 now or 25$ later",
        "价格是$5，折扣后是4$。",
        "Rated $$ or $$$",
        "Cheap ($) or dear ($$)",
        "Prices ($) and costs ($)",
        "$HOME/$USER and ${A}${B}",
        "\\$x\\$",
        "`$x$`",
        "```\n$x$\n```",
        "[a](/$x$)",
        "A citation \\[1\\]",
        "| $5 | 6$ |\n|---|---|",
    ] {
        assert_eq!(formulas(text), [""; 0], "{text:?}");
    }
}

#[test]
fn a_bare_address_is_a_link_without_the_punctuation_around_it() {
    for (text, expected) in [
        ("See https://a.example/x?y=1.", "https://a.example/x?y=1"),
        ("(https://a.example/A_(b))", "https://a.example/A_(b)"),
        ("访问https://a.example/温室，然后", "https://a.example/温室"),
        ("**www.a.example**", "http://www.a.example"),
        (
            "Write to first.last+x@a.example.",
            "mailto:first.last+x@a.example",
        ),
        (
            "[https://shown.example](https://real.example)",
            "https://real.example",
        ),
    ] {
        assert_eq!(links(text), [expected], "{text:?}");
    }
}

#[test]
fn what_only_resembles_an_address_stays_text() {
    for text in [
        "react@18.2.0",
        "git@a.example:me/repo",
        "http:// x",
        "awww.no",
        "`https://a.example`",
    ] {
        assert_eq!(links(text), [""; 0], "{text:?}");
    }
}
