//! Telling a channel what became of a message, so that it acknowledges only what is stored.

use serde_json::{Value, json};
use tokio::sync::mpsc;

/// Why a message was not stored.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it is blank")]
    Blank,
    #[error("it is too large")]
    TooLarge,
    #[error("its sender is not in allowed_senders")]
    Sender,
    #[error("too many are waiting")]
    Busy,
    #[error("{0}")]
    Storage(String),
}

/// Answers the process that passed on one message.
#[derive(Debug)]
pub struct Receipt {
    id: u64,
    channel: String,
    process: mpsc::UnboundedSender<String>,
}

impl Receipt {
    pub(crate) fn new(id: u64, channel: String, process: mpsc::UnboundedSender<String>) -> Self {
        Self {
            id,
            channel,
            process,
        }
    }

    /// The message is on disk, or was already.
    pub fn accept(self) {
        self.settle(&json!({}));
    }

    pub fn refuse(self, refusal: &Refusal) {
        let code = match refusal {
            Refusal::Blank => "invalid",
            Refusal::TooLarge => "too-large",
            Refusal::Sender => "sender",
            Refusal::Busy => "busy",
            Refusal::Storage(_) => "storage",
        };
        if !matches!(refusal, Refusal::Blank | Refusal::Sender) {
            tracing::warn!("[{}] a message was refused: {refusal}", self.channel);
        }
        self.settle(&json!({"refused": {"code": code, "reason": refusal.to_string()}}));
    }

    fn settle(self, receipt: &Value) {
        let line = json!({"method": "settle", "params": {"id": self.id, "receipt": receipt}});
        // A process that has ended has acknowledged nothing.
        let _ = self.process.send(format!("{line}\n"));
    }
}
