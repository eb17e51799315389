/// A line above the composer.
#[derive(Clone)]
pub enum Note {
    Info(String),
    Error(String),
    /// The station did not take the draft. Sending it again is the retry.
    Unsent(String),
    /// The old answer is back, since no new one came.
    NotRegenerated(String),
    /// The conversation could not be fetched.
    Unopened(String),
}
