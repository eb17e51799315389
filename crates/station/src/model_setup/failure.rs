//! Why a choice failed, in a form that the options page puts in its own words.

use protocol::model_setup::Cause;

use crate::config::ModelSettings;
use crate::model::ModelError;

#[derive(Debug)]
pub struct Failure {
    pub cause: Cause,
    pub detail: String,
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        let detail = String::new();
        Self { cause, detail }
    }
}

impl Failure {
    /// The error's own text speaks of flags and files, so only what it quotes is kept.
    pub(super) fn of(error: ModelError, tried: &ModelSettings) -> Self {
        use ModelError::*;
        let (cause, detail) = match error {
            UnsendableKey => return Cause::UnsendableKey.into(),
            NotAnApi { .. } => return Cause::NotAnApi.into(),
            Silent(_) | Idle(_) => return Cause::Silent.into(),
            Unauthorized(_) if tried.key().is_none() => return Cause::KeyMissing.into(),
            Unauthorized(said) => (Cause::KeyRefused, said),
            Unreachable { cause, .. } => (Cause::Unreachable, cause),
            UnknownModel(said) => (Cause::UnknownModel, said),
            NotServed { message: said, .. } | Busy(said, _) | OutOfQuota(said) | Failed(said) => {
                (Cause::Refused, said)
            }
            other => (Cause::Refused, other.to_string()),
        };
        Self { cause, detail }
    }
}
