//! Storing a turn's question and its answer, and counting its tokens.

use std::time::Instant;

use protocol::{ChatMessage, Ended, MessageId, Role};

use super::running::{Claim, claim};
use super::{StartError, title};
use crate::Station;
use crate::store::{
    Answer, History, Question, Replacement, Saving, Session, Store, StoreError, UserId,
};

pub(super) struct Ledger {
    pub user: UserId,
    /// `None` for a stateless turn.
    pub claim: Option<Claim>,
    /// It waits for the first save, so that a turn with no answer leaves the old one in place.
    replacement: Option<Replacement>,
    counted_tokens: u64,
    started: Instant,
}

impl Ledger {
    pub fn stateless(user: UserId) -> Self {
        Self {
            user,
            claim: None,
            replacement: None,
            counted_tokens: 0,
            started: Instant::now(),
        }
    }

    /// Claims the session for a turn, and returns what that is to answer.
    pub async fn open(
        station: &Station,
        session: &Session,
        question: Option<Question>,
        replaces: Option<MessageId>,
    ) -> Result<(Self, History), StartError> {
        let store = &station.store;
        let claim = (claim(station, session).await?).ok_or(StartError::SessionGone)?;
        let mut ledger = Self::stateless(session.user_id.clone());
        let history = match (replaces, question) {
            (Some(_), None) => return Err(StartError::NoQuestion),
            (Some(id), Some(new)) => {
                let old = store.message(session, &id).await?;
                let old =
                    (old.filter(|old| old.role == Role::User)).ok_or(StartError::QuestionGone)?;
                store.begin_turn(&claim.hold, None).await?;
                let mut history = store.history(session, old.seq).await?;
                history.messages.push(ChatMessage {
                    role: Role::User,
                    content: new.text.clone(),
                    images: new.images.clone(),
                });
                ledger.replacement = Some(Replacement { old, new });
                history
            }
            (None, question) => {
                let title = question.as_ref().map(|it| title::cut_from(&it.text));
                (store.begin_turn(&claim.hold, question.as_ref().zip(title.as_deref()))).await?;
                store.history(session, u32::MAX).await?
            }
        };
        ledger.claim = Some(claim);
        Ok((ledger, history))
    }

    pub fn session(&self) -> Option<&Session> {
        self.claim.as_ref().map(|claim| &claim.hold.session)
    }

    pub async fn save(
        &mut self,
        store: &Store,
        answer: &Answer,
        ended: Option<Ended>,
    ) -> Result<(), StoreError> {
        let used = (answer.usage.input_tokens).saturating_add(answer.usage.output_tokens);
        let tokens = used.saturating_sub(self.counted_tokens);
        let is_worth_it = match self.replacement {
            Some(_) => answer.can_replace_another(),
            None => !answer.is_empty(),
        };
        match &self.claim {
            Some(claim) if is_worth_it => {
                let saving = Saving {
                    answer,
                    took: self.started.elapsed(),
                    ended,
                    replacement: self.replacement.as_ref(),
                    tokens,
                };
                store.save_answer(&claim.hold, saving).await?;
                self.replacement = None;
            }
            // Its caller has the answer, which a failure to count does not spoil.
            _ if tokens > 0 => {
                if let Err(error) = store.count_tokens(&self.user, tokens).await {
                    tracing::warn!("a turn's tokens were not counted: {error}");
                }
            }
            _ => {}
        }
        self.counted_tokens = used;
        Ok(())
    }
}
