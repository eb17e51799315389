//! Tells a reply that only says what it will do from one that is an answer.

const FUTURE: [&str; 5] = ["i will", "i'll", "i am going to", "i'm going to", "we will"];
const ABOUT_TO: [&str; 7] = [
    "i need to",
    "i should",
    "let me",
    "let's",
    "we need to",
    "next step is to",
    "i can now",
];
/// A longer reply is an answer, whatever it mentions on the way.
const SHORT_BYTES: usize = 600;
const FILLERS: [&str; 12] = [
    "now", "first", "then", "next", "just", "also", "go", "ahead", "and", "proceed", "to", "by",
];
const ACTING: [&str; 31] = [
    "click", "type", "select", "choose", "enter", "fill", "press", "submit", "tick", "untick",
    "check", "uncheck", "open", "navigate", "scroll", "search", "look", "read", "find", "call",
    "drag", "switch", "set", "add", "remove", "delete", "save", "send", "turn", "do", "start",
];
const ANNOUNCING_CHINESE: [&str; 5] = ["我将", "我会", "我来", "让我", "我现在"];
const ACTING_CHINESE: [&str; 8] = [
    "点击", "输入", "选择", "填写", "打开", "提交", "搜索", "查看",
];
/// With one of these, the action waits on the user or belongs to another day.
const CONDITIONS: [&str; 9] = [
    "if ",
    "once ",
    "when ",
    "let me know",
    "next time",
    "with you",
    "?",
    "？",
    "如果",
];

/// "Let me check" counts only at the end, since an answer may begin so and then give what was found.
pub fn is_unkept(reply: &str) -> bool {
    let reply = reply.trim().to_lowercase().replace('’', "'");
    let ending = match reply.rsplit_once("\n\n") {
        Some((_, paragraph)) if reply.len() > SHORT_BYTES => paragraph,
        _ => &reply,
    };
    let sentences = ending
        .split_inclusive(['\n', '。'])
        .flat_map(|it| it.split(". "));
    let last = sentences
        .filter(|it| !it.trim().is_empty())
        .last()
        .unwrap_or_default();
    let in_chinese = after(&ANNOUNCING_CHINESE, last)
        .any(|rest| ACTING_CHINESE.iter().any(|verb| rest.contains(verb)));
    let in_english = after(&FUTURE, ending)
        .chain(after(&ABOUT_TO, last))
        .any(|rest| {
            let verb = words(rest).find(|word| !FILLERS.contains(word));
            verb.is_some_and(|verb| ACTING.contains(&verb))
        });
    (in_english || in_chinese) && !CONDITIONS.iter().any(|it| ending.contains(it))
}

/// Whether a reply tells its reader to work the controls of an outline, which only the model sees.
pub fn hands_over(reply: &str) -> bool {
    let reply = reply.to_lowercase();
    !reply.trim_end().ends_with(['?', '？'])
        && reply.split(['\n', '.']).any(|sentence| {
            let has_index = sentence.split('[').skip(1).any(|rest| {
                rest.split_once(']')
                    .is_some_and(|(index, _)| index.parse::<u32>().is_ok())
            });
            has_index
                && words(sentence)
                    .next()
                    .is_some_and(|verb| ACTING.contains(&verb))
        })
}

/// What follows each of the phrases in a text.
fn after<'a>(phrases: &'a [&str], text: &'a str) -> impl Iterator<Item = &'a str> {
    phrases
        .iter()
        .flat_map(move |phrase| text.split(phrase).skip(1))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphabetic())
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_that_ends_on_what_it_will_do_is_a_promise() {
        for reply in [
            "I will click the Submit button.",
            "Sure! I’ll go ahead and fill in the form now.",
            "The name is typed. Next, I need to press Save.",
            "Let me search your notes:",
            "I will click Send. That delivers it.",
            "I will:\n\n1. Type the name\n2. Save",
            "好的，我将点击提交按钮。",
        ] {
            assert!(is_unkept(reply), "{reply}");
        }
    }

    #[test]
    fn answers_offers_and_questions_are_not() {
        for reply in [
            "I clicked Submit.",
            "Let me check. The price is 4.00.",
            "Done. Let me know what to open next.",
            "I will send it once you confirm the address.",
            "Shall I go on? I'll click Pay.",
            "I will be brief.",
            "",
        ] {
            assert!(!is_unkept(reply), "{reply}");
        }
    }

    #[test]
    fn telling_the_user_to_use_an_index_hands_the_task_over() {
        assert!(hands_over("1. Type \"Ann\" into [1].\n2. Click [3]."));
        assert!(!hands_over("Ivy is hardy [1]. Open the shop to buy it."));
    }
}
