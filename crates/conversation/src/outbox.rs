//! When a conversation's questions are sent, and when they go back to the composer.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Loading,
    /// The stored conversation could not be fetched.
    Unopened,
    Idle,
    Running,
}

#[derive(Debug, Clone)]
pub struct Outbox<Question> {
    phase: Phase,
    /// A workflow is running. It needs no station, and so no conversation that is open.
    is_replaying: bool,
    /// Those that wait for the turn under way to end.
    waiting: Vec<Question>,
    /// The one that is on its way, until the station has it.
    unsent: Option<Question>,
}

#[derive(Debug)]
pub enum Event<Question> {
    Asked(Question),
    /// The user took back the one that waits at this place.
    Withdrawn(usize),
    LoadBegan,
    Loaded,
    LoadFailed,
    /// Something other than a waiting question has begun, such as an edit.
    Began,
    ReplayBegan,
    ReplayEnded {
        finished: bool,
    },
    Sending(Question),
    Delivered,
    Ended {
        answered: bool,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub enum Effect<Question> {
    Load,
    Send(Question),
    /// Oldest first.
    TakeBack(Vec<Question>),
}

impl<Question> Default for Outbox<Question> {
    fn default() -> Self {
        Self {
            phase: Phase::Idle,
            is_replaying: false,
            waiting: Vec::new(),
            unsent: None,
        }
    }
}

impl<Question: Clone> Outbox<Question> {
    pub fn phase(&self) -> Phase {
        match self.is_replaying {
            true => Phase::Running,
            false => self.phase,
        }
    }

    /// Whether it is known what the station has of the conversation.
    pub fn is_opened(&self) -> bool {
        !matches!(self.phase, Phase::Loading | Phase::Unopened)
    }

    pub fn waiting(&self) -> &[Question] {
        &self.waiting
    }

    /// All that the station does not have, oldest first.
    pub fn undelivered(&self) -> impl Iterator<Item = &Question> {
        self.unsent.iter().chain(&self.waiting)
    }

    pub fn update(&mut self, event: Event<Question>) -> Option<Effect<Question>> {
        match event {
            Event::Asked(question) => {
                self.waiting.push(question);
                return self.advance();
            }
            Event::Withdrawn(at) => {
                return (at < self.waiting.len())
                    .then(|| Effect::TakeBack(vec![self.waiting.remove(at)]));
            }
            Event::Loaded | Event::Ended { answered: true } => {
                self.phase = Phase::Idle;
                return self.advance();
            }
            Event::LoadFailed => return Some(self.give_up(Phase::Unopened)),
            // What was typed ahead assumed an answer, so without one the user decides again.
            Event::Ended { answered: false } => return Some(self.give_up(Phase::Idle)),
            Event::ReplayEnded { finished } => {
                self.is_replaying = false;
                return match finished {
                    true => self.advance(),
                    false => Some(self.give_up(self.phase)),
                };
            }
            Event::ReplayBegan => self.is_replaying = true,
            Event::LoadBegan => self.phase = Phase::Loading,
            Event::Began => self.phase = Phase::Running,
            Event::Sending(question) => self.unsent = Some(question),
            Event::Delivered => self.unsent = None,
        }
        None
    }

    fn advance(&mut self) -> Option<Effect<Question>> {
        match self.phase {
            _ if self.waiting.is_empty() || self.is_replaying => None,
            Phase::Idle => {
                self.phase = Phase::Running;
                Some(Effect::Send(
                    self.unsent.insert(self.waiting.remove(0)).clone(),
                ))
            }
            Phase::Unopened => Some(Effect::Load),
            Phase::Loading | Phase::Running => None,
        }
    }

    fn give_up(&mut self, phase: Phase) -> Effect<Question> {
        self.phase = phase;
        Effect::TakeBack(
            self.unsent
                .take()
                .into_iter()
                .chain(self.waiting.drain(..))
                .collect(),
        )
    }
}

/// Texts that return to the composer, as one.
pub fn paragraphs<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    texts
        .into_iter()
        .filter(|text| !text.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
}

#[cfg(test)]
mod tests {
    use super::{Effect::*, Event::*, *};

    fn check<const N: usize>(events: [Event<char>; N], expected: &[Effect<char>]) {
        let mut outbox = Outbox::default();
        assert_eq!(
            Vec::from_iter(events.into_iter().filter_map(|event| outbox.update(event))),
            expected
        );
    }

    #[test]
    fn a_question_typed_ahead_is_sent_after_an_answer() {
        check(
            [Asked('a'), Asked('b'), Delivered, Ended { answered: true }],
            &[Send('a'), Send('b')],
        );
    }

    #[test]
    fn without_an_answer_all_that_the_station_lacks_comes_back() {
        check(
            [Asked('a'), Asked('b'), Ended { answered: false }],
            &[Send('a'), TakeBack(vec!['a', 'b'])],
        );
        check(
            [Asked('a'), Asked('b'), Delivered, Ended { answered: false }],
            &[Send('a'), TakeBack(vec!['b'])],
        );
    }

    #[test]
    fn a_question_waits_for_its_conversation_and_tries_again_to_open_it() {
        check(
            [
                LoadBegan,
                Asked('a'),
                LoadFailed,
                Asked('b'),
                LoadBegan,
                Loaded,
            ],
            &[TakeBack(vec!['a']), Load, Send('b')],
        );
    }

    #[test]
    fn a_question_waits_for_a_workflow_though_its_conversation_opens_meanwhile() {
        check([LoadBegan, ReplayBegan, Asked('a'), Loaded], &[]);
        let ended = || ReplayEnded { finished: true };
        check([LoadBegan, ReplayBegan, Asked('a'), ended()], &[]);
        check([ReplayBegan, Asked('a'), ended()], &[Send('a')]);
    }

    #[test]
    fn one_that_waits_can_be_taken_back_once() {
        check(
            [
                Began,
                Asked('a'),
                Withdrawn(0),
                Withdrawn(0),
                Ended { answered: true },
            ],
            &[TakeBack(vec!['a'])],
        );
    }
}
