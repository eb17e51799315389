//! How stations that share a PostgreSQL database reach each other. They need no other connection.
//!
//! A letter is a row, since a notification holds only 8,000 bytes. A station is there for as long
//! as its mailbox's connection holds the advisory lock that has its id.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;

use super::{Result, Row, StationId, Store, StoreError};

/// How often a quiet mailbox shows that its connection still works.
const LOOK_EVERY: Duration = Duration::from_secs(10);

pub struct Mailbox {
    client: tokio_postgres::Client,
    news: Arc<Notify>,
    station: StationId,
}

/// The letters that a station has read and not yet deleted. It outlasts a mailbox.
#[derive(Default)]
pub struct Receipt(Vec<i64>);

impl Mailbox {
    /// Waits for letters that are not on `receipt`, and gives them oldest first. Only the next call
    /// deletes them, since this one's answer may be lost. After an error, open a new mailbox.
    pub async fn collect(&self, receipt: &mut Receipt) -> Result<Vec<Vec<u8>>> {
        let sql = "WITH gone AS (DELETE FROM letters WHERE station = $1 AND number = ANY($2))
                   SELECT number, body FROM letters WHERE station = $1 AND number <> ALL($2)
                   ORDER BY number";
        loop {
            let rows = async { self.client.query(sql, &[&self.station.0, &receipt.0]).await };
            let silent = |_| StoreError::Unreachable("PostgreSQL gave no answer".into());
            let rows = tokio::time::timeout(LOOK_EVERY, rows)
                .await
                .map_err(silent)??;
            let letter = |row: &tokio_postgres::Row| {
                Ok((row.try_get::<_, i64>(0)?, row.try_get::<_, Vec<u8>>(1)?))
            };
            let (numbers, bodies): (_, Vec<_>) = rows.iter().map(letter).collect::<Result<_>>()?;
            receipt.0 = numbers;
            if !bodies.is_empty() {
                return Ok(bodies);
            }
            let _ = tokio::time::timeout(LOOK_EVERY, self.news.notified()).await;
        }
    }
}

impl Store {
    /// `None` on SQLite, where a station is alone.
    pub async fn open_mailbox(&self, station: StationId) -> Result<Option<Mailbox>> {
        let Some(server) = &self.server else {
            return Ok(None);
        };
        let news = Arc::new(Notify::new());
        let client = server.connect(Arc::clone(&news)).await?;
        // Shared, because the server may not yet have noticed the end of an earlier mailbox.
        let sql = format!(
            "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
             LISTEN station_{station}; SELECT pg_advisory_lock_shared({station});
             DELETE FROM letters WHERE NOT ({})",
            is_there("station")
        );
        client.batch_execute(&sql).await?;
        Ok(Some(Mailbox {
            client,
            news,
            station,
        }))
    }

    /// Whether the station is there to read it.
    pub async fn post(&self, to: StationId, letter: &[u8]) -> Result<bool> {
        let sql = format!(
            "WITH posted AS (INSERT INTO letters (station, body) SELECT ?1, ?2 WHERE {} RETURNING station)
             SELECT count(*) FROM posted, pg_notify('station_' || station, '')",
            is_there("CAST(?1 AS BIGINT)")
        );
        self.write(|db| db.one(&sql, &[&to.0, &letter], Row::take))
            .await
    }
}

fn is_there(station: &str) -> String {
    format!(
        "{station} IN (SELECT (CAST(classid AS BIGINT) << 32) | CAST(objid AS BIGINT)
                       FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1)"
    )
}
