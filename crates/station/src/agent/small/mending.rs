//! Slips that only a small model makes. They are mended before the call runs, so its card shows
//! what will really be done.

use actions::{Action, naming::Mention};
use serde_json::{Value, json};

use super::outline::latest;
use super::target;
use crate::model::Call;

pub const TAKE_TEXT: [&str; 5] = ["textbox", "textarea", "searchbox", "spinbutton", "slider"];
/// Of 1, for two addresses to be one that was copied badly.
const LIKENESS: f64 = 0.6;
/// What stood for addresses in the text that some models learnt from, so that they copy them badly.
const MASK: &str = "<EMAIL>";
const ADDRESS_BYTES: usize = 254;

/// `seen` is what the model has read, oldest first.
pub fn mend(calls: &mut Vec<Call>, request: &str, seen: &[&str]) {
    // It guesses at what a click will bring up, and chooses better once it has seen that.
    let click = calls
        .iter()
        .position(|call| call.name == Action::Click.name());
    let is_guess =
        |(at, call): (usize, &Call)| click.is_some_and(|click| click < at) && is_unseen(call, seen);
    if let Some(guess) = calls.iter().enumerate().position(is_guess) {
        calls.truncate(guess);
    }
    // It clicks an empty field as if that filled it in, and would go on to send it.
    let sends_unfilled = |pair: &[Call]| {
        pair.iter().all(|call| call.name == Action::Click.name()) && is_on_field(&pair[0], seen)
    };
    if let Some(at) = calls.windows(2).position(sends_unfilled) {
        calls.truncate(at + 1);
    }
    calls
        .iter_mut()
        .for_each(|call| mend_one(call, request, seen));
}

fn is_unseen(call: &Call, seen: &[&str]) -> bool {
    call.replayed_input()["element"]
        .as_str()
        .is_some_and(|element| match Mention::new(element).index {
            Some(index) => latest(seen, index).is_none(),
            None => !seen
                .iter()
                .any(|text| text.contains(&json!(element).to_string())),
        })
}

fn is_on_field(call: &Call, seen: &[&str]) -> bool {
    let control = target(call).and_then(|index| latest(seen, index));
    control.is_some_and(|it| TAKE_TEXT.contains(&it.role))
}

fn mend_one(call: &mut Call, request: &str, seen: &[&str]) {
    let mut input = call.replayed_input();
    let is_choice = !matches!(input["option"].as_str(), None | Some("true" | "false"));
    if call.name == Action::Select.name() && is_choice && is_on_field(call, seen) {
        input = json!({"element": input["element"], "text": input["option"]});
        (call.name, call.arguments) = (Action::Type.name().into(), input.to_string());
    }
    if let Some(address) = input["text"]
        .as_str()
        .and_then(|it| address_meant(it, request, seen))
    {
        input["text"] = Value::from(address);
        call.arguments = input.to_string();
    }
}

fn address_meant<'a>(typed: &str, request: &'a str, seen: &[&str]) -> Option<&'a str> {
    let is_word = |text: &str| !text.contains(' ') && text.len() <= ADDRESS_BYTES;
    let is_masked = typed.contains(MASK);
    let is_made_up = || typed.contains('@') && !seen.iter().any(|text| text.contains(typed));
    if !is_word(typed) || !(is_masked || is_made_up()) {
        return None;
    }
    let words = request
        .split_whitespace()
        .map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()));
    let mut alike = (words.filter(|it| it.contains('@') && is_word(it)))
        .filter(|it| is_masked || strsim::normalized_levenshtein(it, typed) >= LIKENESS);
    alike.next().filter(|_| alike.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(name: &str, input: Value, request: &str) -> (String, Value) {
        let mut call = Call::new("", name, input.to_string());
        mend_one(
            &mut call,
            request,
            &["[1] textbox \"To\" value=\"anne@example.test\"\n[2] combobox \"Size\""],
        );
        (call.name.clone(), call.replayed_input())
    }

    #[test]
    fn what_follows_a_click_is_dropped_from_an_unseen_control_or_after_an_unfilled_field() {
        let kept = |elements: &[&str]| {
            let click = |it| Call::new("", "browser_click", json!({"element": it}).to_string());
            let mut calls = Vec::from_iter(elements.iter().map(click));
            mend(
                &mut calls,
                "",
                &["[1] tab \"More\"\n[2] button \"Save\"\n[9] textbox \"Name\""],
            );
            calls.len()
        };
        assert_eq!(kept(&["[1] More", "Save", "[2]"]), 3);
        assert_eq!(kept(&["[1] More", "[3] Details", "[2] Save"]), 1);
        assert_eq!(kept(&["Details"]), 1);
        assert_eq!(kept(&["[9] Name", "[2] Save"]), 1);
    }

    #[test]
    fn choosing_in_a_text_field_is_typing() {
        let select = |element| {
            mended(
                "browser_select",
                json!({"element": element, "option": "4"}),
                "",
            )
        };
        assert_eq!(
            select("[1] To"),
            (
                "browser_type".into(),
                json!({"element": "[1] To", "text": "4"})
            )
        );
        assert_eq!(select("[2] Size").0, "browser_select");
    }

    #[test]
    fn an_address_is_mended_only_if_it_is_made_up_and_one_in_the_request_is_like_it() {
        let typed = |text, request| {
            mended("browser_type", json!({"text": text}), request).1["text"].clone()
        };
        assert_eq!(
            typed("an@example.test", "Write to anna@example.test."),
            "anna@example.test"
        );
        assert_eq!(
            typed("anne@example.test", "Write to anna@example.test."),
            "anne@example.test"
        );
        assert_eq!(
            typed("an@example.test", "anna@example.test, ian@example.test"),
            "an@example.test"
        );
        assert_eq!(
            typed("bo@other.org", "Write to anna@example.test."),
            "bo@other.org"
        );
        assert_eq!(
            typed("an<EMAIL>", "I am anna@example.test."),
            "anna@example.test"
        );
    }
}
