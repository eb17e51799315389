//! The queue of questions that wait for the user. Calls fill it, and any view may show it.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::Arc,
};

use actions::{Answer, Card, Host, TabId};
use futures::channel::oneshot;
use serde::{Deserialize, Serialize};

use crate::caller_state::CallerId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ApprovalId(u64);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Approval {
    pub id: ApprovalId,
    pub caller: CallerId,
    /// The other agent that asks. `None` for the panel.
    pub client: Option<String>,
    pub subject: Arc<Subject>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Subject {
    Operation(Box<Card>),
    /// Access to the site at this origin.
    Access(String),
    /// Chrome's leave to take a picture of a tab on this site.
    Capture(Host),
    /// The tab is the user's until they answer. With no request, they took it themselves.
    HandOver {
        tab: TabId,
        host: Host,
        request: Option<String>,
    },
}

pub(crate) struct Approvals {
    waiting: RefCell<Vec<(Approval, oneshot::Sender<Answer>)>>,
    asked: Cell<u64>,
    on_change: Rc<dyn Fn()>,
}

/// Takes a question out of the queue if its call is dropped.
struct Withdrawal<'a>(&'a Approvals, ApprovalId);

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        self.0.answer(self.1, Answer::Decline);
    }
}

impl Approvals {
    pub fn new(on_change: Rc<dyn Fn()>) -> Self {
        Self {
            waiting: RefCell::default(),
            asked: Cell::new(0),
            on_change,
        }
    }

    pub async fn ask(&self, caller: CallerId, client: Option<String>, subject: Subject) -> Answer {
        let id = ApprovalId(self.asked.replace(self.asked.get() + 1));
        let (reply, answer) = oneshot::channel();
        let _withdrawal = Withdrawal(self, id);
        self.waiting.borrow_mut().push((
            Approval {
                id,
                caller,
                client,
                subject: Arc::new(subject),
            },
            reply,
        ));
        (self.on_change)();
        answer.await.unwrap_or(Answer::Decline)
    }

    pub fn waiting(&self) -> Vec<Approval> {
        self.waiting
            .borrow()
            .iter()
            .map(|(approval, _)| approval.clone())
            .collect()
    }

    /// Only the first answer counts.
    pub fn answer(&self, id: ApprovalId, answer: Answer) {
        let taken = self
            .waiting
            .borrow_mut()
            .extract_if(.., |(it, _)| it.id == id)
            .next();
        if let Some((_, reply)) = taken {
            _ = reply.send(answer);
            (self.on_change)();
        }
    }
}
