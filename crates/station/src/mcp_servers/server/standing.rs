//! How a server stands, in words for its user.

use actions::outline::clip;
use protocol::{Capability, McpServer, ServerState};

use super::{Server, Setback, State};
use crate::mcp_servers::entry::{Entry, Plan, Reach};
use crate::mcp_servers::fault::Fault;

const FAULT_CHARS: usize = 1500;

impl Server {
    /// How it stands, and its tools.
    pub fn describe(&self) -> (McpServer, Vec<Capability>) {
        let (state, problem) = self.standing();
        let (mut problems, mut capabilities) = (Vec::from_iter(problem), Vec::new());
        if let State::Ready(connection) = self.state() {
            let (listing, accepted) = (connection.listing(), self.spec.records.accepted());
            capabilities.extend(
                listing
                    .tools
                    .iter()
                    .map(|tool| self.capability(tool, &accepted)),
            );
            problems.extend(listing.omissions.iter().cloned());
            let lately = self.spec.records.recent_fault();
            problems.extend(lately.map(|fault| format!("it failed within the last hour: {fault}")));
        }
        let described = McpServer {
            name: self.name().to_owned(),
            is_of_project: self.is_of_project(),
            place: self.plan().map(Plan::place).unwrap_or_default(),
            state,
            problems,
        };
        (described, capabilities)
    }

    pub(super) fn standing(&self) -> (ServerState, Option<String>) {
        match (&self.spec.entry, self.state()) {
            (Entry::Off(reason), _) => (ServerState::Off, reason.map(str::to_owned)),
            (Entry::Mistaken(cause), _) => (
                ServerState::Failed,
                Some(format!("in {}, {cause}", self.spec.file.display())),
            ),
            (_, State::Ready(_)) => (ServerState::Ready, None),
            (
                _,
                State::Down(setback)
                | State::Starting {
                    setback: Some(setback @ Setback { failures: 1.., .. }),
                    ..
                },
            ) => {
                let state = match setback.fault {
                    Fault::SignIn(_) if !self.has_own_key() => ServerState::NeedsSignIn,
                    _ => ServerState::Failed,
                };
                (state, Some(self.explain(&setback.fault)))
            }
            (_, State::Starting { since, .. }) => {
                let waited = since.elapsed().as_secs();
                (
                    ServerState::Starting,
                    Some(format!(
                        "it is slow to start, and has not answered in {waited} seconds"
                    )),
                )
            }
            (_, State::New) => (ServerState::Starting, None),
        }
    }

    /// In words that hold none of its keys.
    pub(in crate::mcp_servers) fn explain(&self, fault: &Fault) -> String {
        let name = shlex::try_quote(self.name()).unwrap_or_default();
        match fault {
            Fault::SignIn(_) if self.has_own_key() => {
                "it refuses the key in its Authorization header".into()
            }
            Fault::SignIn(_) => format!(
                "{fault}; run `bridge-station mcp login {name}`, or sign in on the options page"
            ),
            _ => {
                let mut secrets = self.secrets();
                self.spec.records.note_tokens_in(&mut secrets);
                let words = secrets
                    .hide_in(&fault.to_string())
                    .replace(char::is_control, " ");
                clip(words.trim_end_matches(['.', ' ']), FAULT_CHARS)
            }
        }
    }

    pub(super) fn report(&self, fault: &Fault, was_ready: bool) {
        let words = self.explain(fault);
        if self.setting.is_serving() {
            tracing::warn!("[{}] {words}", self.label());
        }
        if was_ready {
            self.spec.records.note_fault(&words);
        }
    }

    fn has_own_key(&self) -> bool {
        matches!(self.plan().map(|it| &it.reach), Some(Reach::Remote(it)) if it.has_own_key())
    }
}
