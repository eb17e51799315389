//! Who is connected. A client that holds no connection counts as one until it has been quiet for a while.

use std::time::Instant;

use protocol::link::{Client, ClientId};

use crate::limits::{LINK_CLIENT_IDLE, LINK_CLIENT_NAME_CHARS, LINK_CLIENTS};
use crate::secret::random_hex;

/// A client as it names itself. With a connection of its own it is told from others of its name.
pub fn client(name: &str, is_connected: bool) -> Client {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    let name = match words.is_empty() {
        true => "Unnamed".to_owned(),
        false => words.chars().take(LINK_CLIENT_NAME_CHARS).collect(),
    };
    let id = match is_connected {
        true => random_hex::<16>(),
        false => format!("named {name}"),
    };
    Client {
        id: ClientId(id),
        name,
    }
}

#[derive(Default)]
pub struct Roster {
    entries: Vec<Entry>,
    /// The list that the browser has.
    announced: Option<Vec<Client>>,
}

struct Entry {
    client: Client,
    connections: usize,
    seen: Instant,
}

impl Roster {
    pub fn saw(&mut self, client: &Client, now: Instant) {
        self.entry(client, now);
    }

    pub fn connect(&mut self, client: &Client, now: Instant) {
        self.entry(client, now).connections += 1;
    }

    pub fn disconnect(&mut self, client: &Client) {
        self.entries.retain_mut(|entry| {
            let is_it = entry.client.id == client.id;
            entry.connections = entry.connections.saturating_sub(is_it.into());
            !is_it || entry.connections > 0
        });
    }

    pub fn sweep(&mut self, now: Instant) {
        self.entries
            .retain(|entry| entry.connections > 0 || now - entry.seen < LINK_CLIENT_IDLE);
    }

    pub fn announce_anew(&mut self) {
        self.announced = None;
    }

    /// The list, if it has changed since it was last asked for.
    pub fn news(&mut self) -> Option<Vec<Client>> {
        let clients = Vec::from_iter(self.entries.iter().map(|entry| entry.client.clone()));
        (self.announced.replace(clients.clone()).as_ref() != Some(&clients)).then_some(clients)
    }

    fn entry(&mut self, client: &Client, now: Instant) -> &mut Entry {
        let known = self.entries.iter().position(|it| it.client.id == client.id);
        let at = known.unwrap_or_else(|| {
            let quietest = (0..self.entries.len()).min_by_key(|at| self.entries[*at].seen);
            if let Some(at) = quietest.filter(|_| self.entries.len() >= LINK_CLIENTS) {
                self.entries.remove(at);
            }
            self.entries.push(Entry {
                client: client.clone(),
                connections: 0,
                seen: now,
            });
            self.entries.len() - 1
        });
        self.entries[at].seen = now;
        &mut self.entries[at]
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn only_a_client_with_no_connection_lapses() {
        let (mut roster, now) = (Roster::default(), Instant::now());
        let (shell, editor) = (client("Shell", false), client("Editor", true));
        roster.saw(&shell, now);
        roster.connect(&editor, now);
        assert_eq!(roster.news(), Some(vec![shell, editor.clone()]));
        assert_eq!(roster.news(), None);
        roster.sweep(now + LINK_CLIENT_IDLE);
        assert_eq!(roster.news(), Some(vec![editor.clone()]));
        roster.disconnect(&editor);
        assert_eq!(roster.news(), Some(vec![]));
    }

    #[test]
    fn past_the_limit_the_quietest_client_gives_way() {
        let (mut roster, start) = (Roster::default(), Instant::now());
        let order = (0..LINK_CLIENTS).chain([0, LINK_CLIENTS]);
        for (second, number) in (0..).zip(order) {
            let now = start + Duration::from_secs(second);
            roster.saw(&client(&number.to_string(), false), now);
        }
        let names = Vec::from_iter(roster.news().unwrap().into_iter().map(|it| it.name));
        assert_eq!(names.len(), LINK_CLIENTS);
        assert_eq!(names[..2], ["0", "2"]);
    }

    #[test]
    fn a_name_is_one_short_line() {
        assert_eq!(client(" My\n\u{1b}agent ", false).name, "My agent");
        assert_eq!(client("\n", true).name, "Unnamed");
        let long = client(&"种".repeat(500), false).name;
        assert_eq!(long.chars().count(), LINK_CLIENT_NAME_CHARS);
    }
}
