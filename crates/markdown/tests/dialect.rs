//! What the renderer reads beyond CommonMark: maths, bare addresses, and emphasis in CJK text.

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

/// The text, with each stretch of emphasis as `<b>`, `<i>` or `<s>`.
fn marked(nodes: &[Node]) -> String {
    let of_node = |node: &Node| {
        let inside = marked(&node.children);
        match &node.kind {
            Kind::Text(text) | Kind::Maths { tex: text, .. } => text.clone(),
            Kind::Strong => format!("<b>{inside}</b>"),
            Kind::Emphasis => format!("<i>{inside}</i>"),
            Kind::Strikethrough => format!("<s>{inside}</s>"),
            _ => inside,
        }
    };
    nodes.iter().map(of_node).collect()
}

#[test]
fn emphasis_begins_and_ends_beside_punctuation_in_cjk_text() {
    for (text, expected) in [
        ("**浇水：**每周两次", "<b>浇水：</b>每周两次"),
        (
            "**甲：**一**乙**二，**丙。**3",
            "<b>甲：</b>一<b>乙</b>二，<b>丙。</b>3",
        ),
        ("读**《温室》**吧", "读<b>《温室》</b>吧"),
        ("他说**“好”**2次", "他说<b>“好”</b>2次"),
        ("**浇水:**2次", "<b>浇水:</b>2次"),
        ("**Note：**twice", "<b>Note：</b>twice"),
        ("涨了**50%**左右", "涨了<b>50%</b>左右"),
        ("*注意！*别忘", "<i>注意！</i>别忘"),
        ("***注意！***别忘", "<i><b>注意！</b></i>别忘"),
        ("__浇水：__每周", "<b>浇水：</b>每周"),
        ("~~旧法（废）~~新法", "<s>旧法（废）</s>新法"),
        ("これは**「大事」**です", "これは<b>「大事」</b>です"),
        ("**물(매주)**을", "<b>물(매주)</b>을"),
        (
            "用**`ls`**和**[它](/a)**及**$x$**吧",
            "用<b>ls</b>和<b>它</b>及<b>x</b>吧",
        ),
        (
            "| **水：**两次 |\n|-|\n|**肥：**一次|",
            "<b>水：</b>两次<b>肥：</b>一次",
        ),
        ("\u{1D000}**水：**两次", "\u{1D000}<b>水：</b>两次"),
    ] {
        assert_eq!(marked(&parse(text)), expected, "{text:?}");
    }
}

#[test]
fn other_asterisks_in_cjk_text_stay_as_they_were_written() {
    for text in [
        "单价*（1+税率）*数量",
        "电话：****1234，卡号：****5678",
        "报告_（终稿）_2024",
        "甲：____是，乙：____是",
        "** 浇水：**每周",
        "**Note:**twice",
    ] {
        assert_eq!(marked(&parse(text)), text);
    }
    for text in [
        "`**水：**两次`",
        "```\n**水：**两次",
        "\\*\\*水：\\*\\*两次",
    ] {
        assert_eq!(marked(&parse(text)), "**水：**两次", "{text:?}");
    }
    assert_eq!(
        links("[一](/水：**两) [甲**]和\n\n[甲**]: /肥：**一"),
        ["/水：**两", "/肥：**一"]
    );
}
