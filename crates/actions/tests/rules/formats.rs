use actions::{
    Index,
    outline::{Entry, Location, Outline, Section, address, json_size},
    reading::part,
};
use proptest::{prelude::*, test_runner::RngSeed};

#[test]
fn a_link_is_shortened_only_within_its_own_origin() {
    let at = Location {
        url: "https://shop.example/cart?a#top".into(),
        frame: None,
    };
    for (href, shown) in [
        ("https://shop.example/help", "/help"),
        ("https://shop.example/cart?a#total", "#total"),
        (
            "https://shop.example//evil.test",
            "https://shop.example//evil.test",
        ),
        (
            "https://shop.example.evil.test/",
            "https://shop.example.evil.test/",
        ),
    ] {
        let mut outline = Outline::new(200);
        let entry = Entry {
            role: "link".into(),
            href: Some(href.into()),
            ..Entry::default()
        };
        outline.control(Index(9), &entry, &at, "");
        assert_eq!(outline.finish(0, 0), format!("[9] link \"\" {shown}"));
    }
}

#[test]
fn an_address_does_not_show_the_secret_fields_of_a_form_sent_by_get() {
    assert_eq!(
        address("https://shop.example/?user=ann&user_password=hunter2&cc-number=4242&pin="),
        "https://shop.example/?user=ann&user_password=(hidden)&cc-number=(hidden)&pin="
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_text_forges_a_line_or_breaks_the_budget(text in "(\\PC|[\n\r\u{2028}\"\\\\]|\\[7\\] button){0,12}") {
        let sections = vec![Section { role: text.clone(), name: text.clone() }];
        let some = || Some(text.clone());
        let entry = Entry {
            role: text.clone(), name: text.clone(), row: text.clone(), states: vec![text.clone()],
            value: some(), href: some(), sections, ..Entry::default()
        };
        let (mut outline, at) = (Outline::new(2_000), Location { url: text.clone(), frame: some() });
        let taken = (1..).take_while(|index| outline.control(Index(*index), &entry, &at, "")).count();
        let written = outline.finish(0, 0);
        prop_assert_eq!(written.split(['\n', '\r', '\u{2028}']).filter(|line| line.starts_with('[')).count(), taken);
        prop_assert_eq!(json_size(&written), serde_json::to_string(&written).unwrap().len());
        prop_assert!(json_size(&written) <= 2_000);
    }

    #[test]
    fn the_parts_of_a_text_add_up_to_it(text in "(\\PC|\n| ){0,200}", bytes in 0_usize..50) {
        let (mut joined, mut next) = (String::new(), Some(0));
        while let Some(start) = next {
            let (piece, after) = part(&text, start, bytes).unwrap();
            prop_assert!(piece.len() <= bytes + 4);
            joined.push_str(piece);
            next = after;
        }
        prop_assert_eq!(joined, text);
    }
}
