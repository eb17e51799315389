use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::model::Model;
use super::*;
use crate::parse;
use crate::plain::text_of;
use crate::tree::{Kind, MAX_DEPTH, Node};

fn catch_up(stream: &mut Stream<Model>, text: &str, ending: Ending) {
    stream.set(text, ending);
    while stream.is_behind() {
        stream.step();
    }
}

/// Streams `text` in pieces of the given sizes, cutting the window whenever it can be cut.
fn streamed(text: &str, sizes: &[usize]) -> Vec<Node> {
    let mut stream = Stream::new(
        Model::default(),
        Limits {
            step: 64,
            cut: 0,
            ..Limits::default()
        },
    );
    let mut end = 0;
    for size in sizes.iter().cycle() {
        end = text.ceil_char_boundary(end + size);
        catch_up(&mut stream, &text[..end], Ending::Open);
        if end == text.len() {
            break;
        }
    }
    catch_up(&mut stream, text, Ending::Final);
    stream.surface.tree()
}

fn half_streamed(text: &str) -> Vec<Node> {
    let mut stream = Stream::new(Model::default(), Limits::default());
    catch_up(&mut stream, text, Ending::Open);
    stream.surface.tree()
}

#[rustfmt::skip]
const MARGINS: &[&str] = &[
    "", "", "", "", "", "", " ", "  ", "  ", "   ", "    ", "\t", "> ", ">", "> > ", "- ", "- ",
    "* ", "1. ", "2. ", "7) ", "  - ", "   1. ", "> - ", "- > ", "- [ ] ", "- [x] ",
];

#[rustfmt::skip]
const LINES: &[&str] = &[
    "", "", "", "", "", "text", "more words", "温室 🌱", "# Title", "#tag", "===", "---", "-", "***",
    "```", "```", "```js", "````", "~~~", "``` a ` b", "| a | b |", "|---|:-:|", "a | b", "- | -",
    "| 1 | 2 |", "| a | b |\n|--|--:|\n| 1 | 2 |\n| 3 | 4 |\n| 5 | 6 |", "**bold", "end**", "*a* `b",
    "c` ~~d~~", "[one]", "[ONE][] and [x][two]", "![pic][two]", "[one]: /first", "[one]: /second 'T'",
    "[two]:", "<https://a.example>", "'title", "ends'", "[a](/b) www.a.example", "note[^1]",
    "[^1]: Note", "<div>", "</div>", "<!--", "-->", "<pre>", "</pre>", "a<br>b", "$$", "$$", "\\[",
    "\\]", "$x_1$ and $5", "\\(a*b\\)", "$$y$$", "=", "slash\\", "two  ", "&amp; \\*",
    "**浇水：**每周", "说**“好", "”**的 `注：**一`", "[甲**]和", "[甲**]: /温：**室",
];

fn documents() -> impl Strategy<Value = String> {
    // A line may repeat, which is how lists, tables and code get long enough to be cut.
    let repeats = select(&[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 4, 5][..]);
    let line = (select(MARGINS), select(LINES), repeats)
        .prop_map(|(margin, line, times)| format!("{margin}{line}\n").repeat(times));
    let long_code = select(&["", "> ", "  "][..]).prop_map(|margin| {
        format!(
            "{margin}```\n{}",
            format!("{margin}let x;\n{margin}\n").repeat(70)
        )
    });
    let lines = prop::collection::vec(prop_oneof![300 => line, 1 => long_code], 1..24);
    (
        lines,
        select(&["\n", "\n", "\n", "\r\n"][..]),
        any::<bool>(),
    )
        .prop_map(|(lines, newline, trim)| {
            let text = lines.concat().replace('\n', newline);
            if trim {
                text.trim_end().to_owned()
            } else {
                text
            }
        })
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_streamed_answer_ends_up_equal_to_one_rendered_at_once(
        text in documents(),
        sizes in prop::collection::vec(1..24usize, 1..4),
    ) {
        prop_assert_eq!(streamed(&text, &sizes), parse(&text));
    }

    #[test]
    fn any_soup_of_punctuation_streams_to_the_same_result(
        text in "[-*_`~$\\\\\\[\\]()<>!|#:@.^&=+ \n\n\n\t\r1aé温：]{0,80}",
        size in 1..6usize,
    ) {
        prop_assert_eq!(streamed(&text, &[size]), parse(&text));
    }

    #[test]
    fn replaced_text_leaves_nothing_behind(first in documents(), second in documents()) {
        let mut stream = Stream::new(Model::default(), Limits { cut: 0, ..Limits::default() });
        catch_up(&mut stream, &first, Ending::Open);
        catch_up(&mut stream, &second, Ending::Final);
        prop_assert_eq!(stream.surface.tree(), parse(&second));
    }
}

#[test]
fn text_that_changes_what_came_long_before_it_is_still_right() {
    for text in [
        "[late]\n\na\n\nb\n\nc\n\n[late]: /target\n",
        "[twice]: /first\n\na\n\nb\n\nc\n\n[twice]\n\n[twice]: /second\n",
        "- a\n- b\n- c\n- d\n- e\n\n- makes the list loose\n",
        "a\n\nb\n\nthese\nlines\nare a heading\n===\n",
        "$$\na\n=\nb\n=\nc\n=\nd\n$$\n",
    ] {
        assert_eq!(streamed(text, &[1]), parse(text), "{text:?}");
    }
}

#[test]
fn bold_beside_chinese_punctuation_shows_no_asterisk_while_it_streams() {
    for text in ["**浇水：**每周两次，**施肥：**每月", "- 他说**“好”**就走了"]
    {
        for (end, _) in text.char_indices() {
            let shown = text_of(&half_streamed(&text[..end]));
            assert!(!shown.contains('*'), "{shown:?} of {:?}", &text[..end]);
        }
    }
}

#[test]
fn the_work_for_an_update_does_not_grow_with_the_block_that_it_extends() {
    for (opening, line) in [
        ("", "A paragraph with *emphasis*.\n\n"),
        ("", "- an item with `code`\n"),
        ("", "1. a loose item\n\n"),
        ("- outer\n", "  - a nested item\n"),
        ("1. outer\n", "\t- an item after a tab\n"),
        ("", "> a quoted paragraph\n>\n"),
        ("| a | b |\n|---|---|\n", "| one | **two** |\n"),
        ("```rust\n", "let answer = 42;\n"),
        ("```rust\r\n", "let answer = 42;\r\n"),
        ("1. step\n\n   ```sh\n", "   echo $HOME\n"),
    ] {
        let text = opening.to_owned() + &line.repeat(30_000 / line.len());
        let mut stream = Stream::new(Model::default(), Limits::default());
        for end in (0..text.len()).step_by(200) {
            let before = stream.surface.changes;
            catch_up(&mut stream, &text[..end], Ending::Open);
            assert!(
                stream.window.len() < 2_500,
                "{line:?} is parsed again at {end}"
            );
            assert!(
                stream.surface.changes - before < 150,
                "{line:?} is drawn again at {end}"
            );
        }
        catch_up(&mut stream, &text, Ending::Final);
        assert!(stream.surface.tree() == parse(&text), "{line:?}");
    }
}

#[test]
fn only_a_long_block_is_drawn_less_often() {
    let rest_after = |line: &str, size: usize| {
        let mut stream = Stream::new(Model::default(), Limits::default());
        let text = line.repeat(size / line.len());
        for end in (0..text.len()).step_by(1000) {
            catch_up(&mut stream, &text[..end], Ending::Open);
        }
        stream.rest()
    };
    let (paragraph, item) = ("A paragraph of its own.\n\n", "- an item of one list\n");
    assert_eq!(rest_after(item, 2_500), None);
    assert_eq!(rest_after(paragraph, 40_000), None);
    assert!(rest_after(item, 40_000) > Some(Duration::from_millis(200)));
}

#[test]
fn a_huge_update_is_taken_in_strides_that_follow_the_time_to_draw_them() {
    let mut stream = Stream::new(Model::default(), Limits::default());
    stream.set(&"A line\n\n".repeat(100_000), Ending::Final);
    let mut bytes_after = |frames: &[u64]| {
        for &frame in frames {
            stream.drawn_in(Duration::from_millis(frame));
        }
        let before = stream.surface.tree().len();
        stream.step();
        (stream.surface.tree().len() - before) * 8
    };
    assert_eq!(bytes_after(&[]), 512);
    assert_eq!(bytes_after(&[2]), 640);
    assert_eq!(bytes_after(&[2; 20]), 4096);
    assert_eq!(bytes_after(&[10]), 4096);
    assert_eq!(bytes_after(&[30]), 2048);
    assert_eq!(bytes_after(&[30; 20]), 512);
    assert!(stream.is_behind());
}

#[test]
fn a_block_past_the_limit_is_split_and_loses_no_text() {
    let mut stream = Stream::new(
        Model::default(),
        Limits {
            step: 100,
            cut: 0,
            block: 1000,
        },
    );
    catch_up(&mut stream, &"x".repeat(3000), Ending::Final);
    let blocks = stream.surface.tree();
    assert_eq!(blocks.len(), 3);
    assert_eq!(text_of(&blocks).matches('x').count(), 3000);
}

#[test]
fn nesting_past_the_limit_is_flattened_and_keeps_its_text() {
    fn depth(nodes: &[Node]) -> usize {
        nodes
            .iter()
            .map(|node| 1 + depth(&node.children))
            .max()
            .unwrap_or(0)
    }
    for (opening, closing) in [("> ", ""), ("- ", ""), ("*a ", " b*"), ("![", "](/x)")] {
        let blocks = parse(&format!(
            "{}deep{}",
            opening.repeat(5000),
            closing.repeat(5000)
        ));
        assert!(depth(&blocks) <= MAX_DEPTH + 2, "{opening}");
        assert!(text_of(&blocks).contains("deep"), "{opening}");
    }
}

#[test]
fn a_very_wide_header_does_not_multiply_the_rows_under_it() {
    let table = format!(
        "{}|\n{}|\n{}",
        "|a".repeat(500),
        "|-".repeat(500),
        "x\n".repeat(100)
    );
    assert!(shape(parse(&table)).len() < 3000);
}

#[test]
fn a_very_long_definition_is_not_copied_into_each_of_its_links() {
    let text = format!("[a]: /{}\n\n{}", "x".repeat(5000), "[a]\n\n".repeat(10));
    let blocks = streamed(&text, &[1000]);
    assert_eq!(blocks, parse(&text));
    assert_eq!(text_of(&blocks).matches('a').count(), 10);
    assert!(format!("{blocks:?}").len() < 5000);
}

#[test]
fn half_written_markup_looks_like_what_it_will_be() {
    for (so_far, looks_like) in [
        ("Some **bold te", "Some **bold te**"),
        ("Some **bold*", "Some **bold**"),
        ("Run `npm i", "Run `npm i`"),
        ("- **Run `a` and *b", "- **Run `a` and *b***"),
        ("See [the docs](https://exa", "See the docs"),
        ("An ![image](/api/up", "An image"),
        ("2 * 3 and a*b", "2 * 3 and a*b"),
        ("Not a heading\n-", "Not a heading"),
        ("Rows:\n| a | b |\n|--", "Rows:"),
        (
            "| a | b |\n|---|---|\n| **on",
            "| a | b |\n|---|---|\n| **on** |",
        ),
        ("So\n$$\n\\frac{a}{", "So"),
    ] {
        assert_eq!(
            shape(half_streamed(so_far)),
            shape(parse(looks_like)),
            "{so_far:?}"
        );
    }
}

/// The kinds of the nodes in order, without the empty text that mending leaves.
fn shape(nodes: Vec<Node>) -> Vec<Kind> {
    let kept = nodes.into_iter().filter(|node| *node != Node::text(""));
    kept.flat_map(|node| [node.kind].into_iter().chain(shape(node.children)))
        .collect()
}

#[test]
fn a_fence_is_complete_only_once_it_is_closed() {
    let is_complete = |text| {
        matches!(
            half_streamed(text)[0].kind,
            Kind::Code { complete: true, .. }
        )
    };
    assert!(!is_complete("```confirm\n{}\n"));
    assert!(!is_complete("```confirm\n{}\n```"));
    assert!(is_complete("```confirm\n{}\n```\n"));
}
