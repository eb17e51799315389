use serde_json::{Value, json};
use workflow::target::{Candidate, Miss, Target, TargetError, find_tab, slots};

fn find(target: Value, buttons: &[(&str, &str)]) -> Result<usize, Miss> {
    let role = "button";
    let candidates: Vec<_> = (buttons.iter())
        .map(|&(name, context)| Candidate {
            role,
            name,
            context,
            section: "Users",
            is_nested: false,
        })
        .collect();
    serde_json::from_value::<Target>(target)
        .unwrap()
        .find(&candidates)
}

#[test]
fn context_tells_namesakes_apart_in_any_order_or_style() {
    let delete = json!({"role": "button", "name": "Delete", "context": "Ann Admin"});
    let page = [
        ("Delete", "Bo Admin"),
        ("Edit", "Ann Admin"),
        ("DELETE:", "Ann · Admin"),
    ];
    assert_eq!(find(delete, &page), Ok(2));
}

#[test]
fn the_last_namesake_does_not_stand_in_for_one_that_is_gone() {
    let delete = json!({"role": "button", "name": "Delete", "context": "Ann"});
    assert_eq!(find(delete, &[("Delete", "Ann Lee")]), Err(Miss::Missing));
}

#[test]
fn a_control_that_had_no_namesake_may_move_to_another_section_and_not_to_another_item() {
    for (role, name, context, section, is_nested, is_found) in [
        ("button", "Save", "Account", "Account", true, true),
        ("button", "Send", "Invoice 2", "Invoice 2", false, true),
        ("textbox", "Email", "Ann Not valid", "Users", false, true),
        ("button", "Delete", "Bo", "Users", false, false),
        ("button", "Edit", "Ann Lee", "Users", false, false),
        ("textbox", "Hours", "Bo", "Users", false, false),
        ("button", "Delete", "Bo", "Bo", true, false),
    ] {
        let target = json!({"role": role, "name": name, "context": "Ann", "unique": true});
        let target: Target = serde_json::from_value(target).unwrap();
        let page = [Candidate {
            role,
            name,
            context,
            section,
            is_nested,
        }];
        assert_eq!(
            target.find_moved(&page, &page).is_ok(),
            is_found,
            "{name} in {context}"
        );
    }
}

#[test]
fn a_point_needs_a_target() {
    assert_eq!(
        slots(&json!({"x": 3, "y": 4})),
        Err(TargetError::Blind("target"))
    );
}

#[test]
fn a_section_still_tells_a_control_once_the_markup_makes_it_a_row() {
    let edit = || json!({"role": "button", "name": "Edit", "context": "Users"});
    assert_eq!(find(edit(), &[("Edit", "Users Name Email")]), Ok(0));
    assert_eq!(
        find(edit(), &[("Edit", "Ann"), ("Edit", "Bo")]),
        Err(Miss::Ambiguous(2))
    );
}

#[test]
fn a_near_name_or_another_role_is_missing_and_twins_are_ambiguous() {
    let named = |name| json!({"role": "button", "name": name});
    assert_eq!(find(named("Save"), &[("Save all", "")]), Err(Miss::Missing));
    assert_eq!(find(named("+1"), &[("-1", "")]), Err(Miss::Missing));
    assert_eq!(find(named("*"), &[("", "")]), Err(Miss::Missing));
    assert_eq!(
        find(json!({"role": "link", "name": "Go"}), &[("Go", "")]),
        Err(Miss::Missing)
    );
    assert_eq!(
        find(named("Go"), &[("Go", "A"), ("Go", "B")]),
        Err(Miss::Ambiguous(2))
    );
}

#[test]
fn each_target_gives_its_index_to_its_own_parameter() {
    let target = json!({"role": "textbox", "name": "A"});
    let mut input = json!({"to_target": target, "fields": [{}, {"target": target}]});
    for (slot, index) in slots(&input).unwrap().iter().zip(7..) {
        slot.fill(&mut input, index.into());
    }
    assert_eq!(
        (&input["to_index"], &input["fields"][1]["index"]),
        (&json!(7), &json!(8))
    );
}

#[test]
fn a_step_cannot_name_a_control_by_index() {
    assert_eq!(
        slots(&json!({"index": 3})),
        Err(TargetError::ByIndex("index", "target"))
    );
    assert_eq!(
        slots(&json!({"target": "Save"})),
        Err(TargetError::Malformed("target"))
    );
}

#[test]
fn a_tab_is_found_by_its_address() {
    let open = ["https://a.test/x#top", "https://a.test/", "https://a.test/"];
    assert_eq!(find_tab("https://a.test/x", &open), Ok(0));
    assert_eq!(find_tab("https://a.test/", &open), Err(Miss::Ambiguous(2)));
}
