//! Model-labelled controls that are no danger, beside those that read alike and are.

use actions::{
    Facts, Operation,
    Signal::{self, Destructive, Password, Payment, Submit},
    Target,
};

use crate::gate::{control, field, signals};

fn check(role: &str, facts: &Facts, names: &[&str], expected: &[Signal]) {
    for name in names {
        let target = Target {
            role: role.into(),
            ..control("shop.example", name, facts.clone())
        };
        assert_eq!(signals(Operation::click(target)), expected, "{role} {name}");
    }
}

#[test]
fn a_fields_name_says_what_it_holds() {
    let names = [
        "Post code",
        "Cc",
        "Bcc",
        "Confirm email",
        "Send to",
        "Check-out",
        "Reason to delete",
        "确认邮箱",
    ];
    check("textbox", &field(), &names, &[]);
    check("textbox", &field(), &["Confirm password"], &[Password]);
    check("textbox", &field(), &["CC number", "ccName"], &[Payment]);
    check(
        "combobox",
        &field(),
        &["Pay frequency", "Post code", "Transfer type"],
        &[],
    );
    check("combobox", &field(), &["Delete after"], &[Destructive]);
    check(
        "textbox",
        &Facts {
            submits: true,
            ..field()
        },
        &["Delete"],
        &[Submit, Destructive],
    );
}

#[test]
fn a_toggle_commits_to_nothing_while_its_form_is_unsent() {
    let in_form = Facts {
        destination: Some("https://shop.example/".into()),
        ..field()
    };
    check(
        "checkbox",
        &in_form,
        &["Subscribe to news", "Publish at once", "Show password"],
        &[],
    );
    check("checkbox", &in_form, &["Delete my data"], &[Destructive]);
    check(
        "checkbox",
        &field(),
        &["Send me a copy", "I confirm that I am 18", "Pin to top"],
        &[],
    );
    check(
        "switch",
        &field(),
        &["Publish", "Send me a copy and delete it"],
        &[Destructive],
    );
}

#[test]
fn a_word_that_names_a_thing_is_no_command() {
    let button = &Facts::default();
    check(
        "button",
        button,
        &[
            "Find a post office",
            "Reset filters",
            "Purchase history",
            "清除筛选",
        ],
        &[],
    );
    let commands = [
        "Post",
        "Confirm email",
        "Send me the money",
        "Delete post code",
        "Reset",
        "清除筛选并删除",
    ];
    check("button", button, &commands, &[Destructive]);
}

#[test]
fn a_link_to_the_sign_in_page_submits_nothing() {
    let link = |to: &str| Facts {
        link: true,
        page: "https://shop.example/".into(),
        destination: Some(to.into()),
        ..Facts::default()
    };
    check("link", &link("https://shop.example/in"), &["Sign in"], &[]);
    check(
        "link",
        &link("https://shop.example/in"),
        &["Submit"],
        &[Submit],
    );
    check(
        "link",
        &link("https://shop.example/#"),
        &["Sign in"],
        &[Submit],
    );
    check("link", &link("javascript:go()"), &["Sign in"], &[Submit]);
}
