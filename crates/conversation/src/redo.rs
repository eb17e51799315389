//! How to get a new answer to an earlier question without destroying anything else.

use protocol::{Message, MessageId, Role};

/// A Greenhouse server returns, and regenerates within, only a session's oldest 100 messages.
pub const GREENHOUSE_WINDOW: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Plan {
    /// The question is the last stored message: only ask for its answer.
    Answer,
    /// Delete the last answer first.
    Regenerate,
    /// Rewrite this message first, which deletes all after it.
    Edit(MessageId),
    /// Deleting is not safe, so send the question as a new message.
    AskAnew,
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

    /// The stored questions, if they are as many as those on screen. If not, another window has
    /// added to the conversation, and positions mean nothing.
    fn questions(self, shown: usize) -> Option<Vec<&'a Message>> {
        let questions: Vec<_> = self
            .messages
            .iter()
            .filter(|message| message.role == Role::User)
            .collect();
        (!self.may_have_more() && questions.len() == shown).then_some(questions)
    }

    /// For the last of the `shown` questions on screen.
    pub fn regenerate(self, shown: usize) -> Plan {
        match (
            self.questions(shown),
            self.messages.last().map(|message| message.role),
        ) {
            (Some(_), Some(Role::User)) => Plan::Answer,
            (Some(_), Some(Role::Assistant)) => Plan::Regenerate,
            _ => Plan::AskAnew,
        }
    }

    /// For the question at `position` among the `shown` ones.
    pub fn edit(self, position: usize, shown: usize) -> Plan {
        let question = self
            .questions(shown)
            .and_then(|questions| questions.get(position).copied());
        question.map_or(Plan::AskAnew, |question| Plan::Edit(question.id.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn messages(count: usize) -> Vec<Message> {
        let message = |at: usize| {
            let role = ["user", "assistant"][at % 2];
            serde_json::from_value(serde_json::json!({"id": at.to_string(), "role": role})).unwrap()
        };
        (0..count).map(message).collect()
    }

    #[test]
    fn nothing_is_deleted_from_a_greenhouse_session_of_a_hundred_messages() {
        let stored = Stored {
            messages: &messages(100),
            whole: false,
        };
        assert_eq!(stored.regenerate(50), Plan::AskAnew);
        assert_eq!(stored.edit(3, 50), Plan::AskAnew);
        assert_eq!(
            Stored {
                whole: true,
                ..stored
            }
            .regenerate(50),
            Plan::Regenerate
        );
        assert_eq!(
            Stored {
                messages: &messages(98),
                whole: false
            }
            .regenerate(49),
            Plan::Regenerate
        );
    }

    #[test]
    fn retrying_an_unanswered_question_leaves_the_answer_before_it_alone() {
        assert_eq!(
            Stored {
                messages: &messages(3),
                whole: false
            }
            .regenerate(2),
            Plan::Answer
        );
    }

    #[test]
    fn nothing_is_deleted_from_a_conversation_that_grew_elsewhere() {
        let stored = Stored {
            messages: &messages(6),
            whole: true,
        };
        assert_eq!(stored.regenerate(2), Plan::AskAnew);
        assert_eq!(stored.edit(1, 2), Plan::AskAnew);
        assert_eq!(stored.edit(1, 3), Plan::Edit("2".into()));
    }
}
