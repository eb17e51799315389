//! How to get a new answer to an earlier question without destroying anything else.

use protocol::{Message, MessageId, Role};

use crate::rewrite;

/// A Greenhouse server returns, and regenerates within, only a session's oldest 100 messages.
pub const GREENHOUSE_WINDOW: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Plan {
    /// Ask in this message's place. The station keeps it, and all after it, until an answer comes.
    Replace(MessageId),
    /// The question is the last stored message: only ask for its answer.
    Answer,
    /// Delete the last answer first.
    Regenerate,
    /// Rewrite this message first, which deletes all after it.
    Edit(MessageId),
    /// Deleting is not safe, so send the question as a new message.
    AskAnew,
}

/// What the user asks for.
#[derive(Debug, Clone, Copy)]
pub struct Wish<'a> {
    /// The questions on screen.
    pub shown: &'a [&'a str],
    /// The one among them to be asked again.
    pub position: usize,
    /// Its text now.
    pub text: &'a str,
    pub adds_images: bool,
}

/// What the station holds now.
#[derive(Debug, Clone, Copy)]
pub struct Stored<'a> {
    pub messages: &'a [Message],
    /// The station announces that it returns every message.
    pub whole: bool,
}

impl<'a> Stored<'a> {
    pub fn may_have_more(self) -> bool {
        !self.whole && self.messages.len() >= GREENHOUSE_WINDOW
    }

    /// Whether its questions are known not to be those on screen, as after another window's work.
    pub fn differs_from(self, shown: &[&str]) -> bool {
        let mut pairs = self.questions().zip(shown);
        !self.may_have_more()
            && (self.questions().count() != shown.len()
                || pairs.any(|(stored, shown)| !self.says(stored, shown)))
    }

    pub fn plan(self, wish: Wish, can_replace: bool) -> Plan {
        let question = if self.may_have_more() {
            None
        } else if self.differs_from(wish.shown) {
            // Positions mean nothing then, but an unanswered question has nothing after it to lose.
            let last = self.messages.last();
            last.filter(|last| last.role == Role::User && self.says(last, wish.text))
        } else {
            self.questions().nth(wish.position)
        };
        let Some(question) = question else {
            return Plan::AskAnew;
        };
        let is_it = |message: Option<&Message>| message.is_some_and(|it| it.id == question.id);
        let is_unchanged = wish.shown.get(wish.position) == Some(&wish.text);
        if can_replace {
            Plan::Replace(question.id.clone())
        } else if wish.adds_images {
            Plan::AskAnew
        } else if !is_unchanged || !is_it(self.questions().last()) {
            Plan::Edit(question.id.clone())
        } else if is_it(self.messages.last()) {
            Plan::Answer
        } else {
            Plan::Regenerate
        }
    }

    fn questions(self) -> impl Iterator<Item = &'a Message> {
        (self.messages.iter()).filter(|message| message.role == Role::User)
    }

    fn says(self, stored: &Message, text: &str) -> bool {
        stored.content.trim() == text.trim() || (!self.whole && rewrite::predict(text).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every question is "q". The last of `shown` is asked again as `text`.
    fn plan(count: usize, is_local: bool, shown: &[&str], text: &str) -> Plan {
        let message = |at: usize| {
            let role = ["user", "assistant"][at % 2];
            let message = serde_json::json!({"id": at.to_string(), "role": role, "content": "q"});
            serde_json::from_value(message).unwrap()
        };
        let stored = Stored {
            messages: &Vec::from_iter((0..count).map(message)),
            whole: is_local,
        };
        let wish = Wish {
            shown,
            position: shown.len() - 1,
            text,
            adds_images: false,
        };
        stored.plan(wish, is_local)
    }

    #[test]
    fn nothing_is_deleted_from_a_greenhouse_session_of_a_hundred_messages() {
        assert_eq!(plan(100, false, &["q"; 50], "q"), Plan::AskAnew);
        assert_eq!(plan(100, false, &["q"; 50], "new"), Plan::AskAnew);
        assert_eq!(plan(100, true, &["q"; 50], "q"), Plan::Replace("98".into()));
        assert_eq!(plan(98, false, &["q"; 49], "q"), Plan::Regenerate);
        assert_eq!(plan(98, false, &["q"; 49], "new"), Plan::Edit("96".into()));
    }

    #[test]
    fn retrying_an_unanswered_question_leaves_the_answer_before_it_alone() {
        assert_eq!(plan(3, false, &["q"; 2], "q"), Plan::Answer);
    }

    #[test]
    fn nothing_is_deleted_from_a_conversation_that_grew_or_was_edited_elsewhere() {
        assert_eq!(plan(6, true, &["q"; 2], "q"), Plan::AskAnew);
        assert_eq!(plan(6, true, &["q"; 2], "new"), Plan::AskAnew);
        assert_eq!(plan(2, true, &["old"], "old"), Plan::AskAnew);
    }

    #[test]
    fn an_edit_that_was_stored_and_not_answered_is_not_stored_twice() {
        assert_eq!(plan(1, false, &["old"], "q"), Plan::Edit("0".into()));
    }

    #[test]
    fn what_greenhouse_rewrote_is_not_taken_for_an_edit() {
        assert_eq!(plan(2, false, &["q<user>"], "q<user>"), Plan::Regenerate);
    }
}
