//! Who may change a session's messages.
//!
//! The session's row names its holder, and every such change checks that name in its own
//! transaction. So a turn that was overtaken, by a restore or by another station, stores nothing.

use std::fmt;

use protocol::SessionId;
use serde::{Deserialize, Serialize};

use super::{Connection, NOW, Result, Row, Session, Store, StoreError, UserId};
use crate::secret::random_hex;

/// One run of a station.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct StationId(pub(super) i64);

impl StationId {
    pub fn generate() -> Self {
        Self(i64::from_str_radix(&random_hex::<7>(), 16).unwrap_or_default())
    }
}

impl fmt::Display for StationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Whoever last took a session, if anyone has.
#[derive(Debug, Clone)]
pub struct Holder(Option<String>);

impl Holder {
    pub fn station(&self) -> Option<StationId> {
        let (station, _) = self.0.as_ref()?.split_once(':')?;
        station.parse().ok().map(StationId)
    }
}

#[derive(Debug)]
pub struct Hold {
    /// As it was when it was taken.
    pub session: Session,
    name: String,
}

impl Hold {
    /// Begins a change to the messages: marks the session as updated, and locks its row.
    pub(super) fn touch(&self, db: &Connection) -> Result<()> {
        let sql = format!("UPDATE sessions SET updated_at = {NOW} WHERE id = ?1 AND holder = ?2");
        match db.run(&sql, &[&self.session.id.0, &self.name])? {
            0 => Err(StoreError::Overtaken),
            _ => Ok(()),
        }
    }
}

impl Store {
    /// `None` if the account has no such session.
    pub async fn holder(&self, user: &UserId, session: &SessionId) -> Result<Option<Holder>> {
        let sql = "SELECT holder FROM sessions WHERE id = ?1 AND user_id = ?2";
        let read = |row: &mut Row| row.take().map(Holder);
        self.read(|db| db.first(sql, &[&session.0, &user.0], read))
            .await
    }

    /// `None` if someone else has taken the session `from` that holder first.
    pub async fn take(
        &self,
        session: &Session,
        from: &Holder,
        station: StationId,
    ) -> Result<Option<Hold>> {
        let name = format!("{station}:{}", random_hex::<8>());
        let sql = format!(
            "UPDATE sessions SET holder = ?1 WHERE id = ?2 AND holder IS NOT DISTINCT FROM ?3 RETURNING {}",
            super::sessions::COLUMNS
        );
        let taken = self.write_unflushed(|db| {
            db.first(
                &sql,
                &[&name, &session.id.0, &from.0],
                super::sessions::read,
            )
        });
        Ok(taken.await?.map(|session| Hold { session, name }))
    }
}
