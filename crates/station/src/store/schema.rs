//! The database's format and its upgrades. A released migration is never edited.

use rusqlite::{Connection, TransactionBehavior};

use super::{Result, StoreError};

const MIGRATIONS: &[&str] = &[
    include_str!("migrations/001_initial.sql"),
    include_str!("migrations/002_channels.sql"),
];

pub const VERSION: usize = MIGRATIONS.len();
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"GHBS");

/// The format of `db`, 0 if it is empty. Writes nothing, and refuses what we cannot read.
pub fn version(db: &Connection) -> Result<usize> {
    let sql = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_user_version, pragma_application_id";
    match db.query_row(sql, [], |row| <(usize, i32, usize)>::try_from(row))? {
        (found, ..) if found > VERSION => Err(StoreError::Newer { found }),
        (0, _, 0) => Ok(0),
        (found, APPLICATION_ID, _) => Ok(found),
        _ => Err(StoreError::Foreign),
    }
}

pub fn migrate(db: &mut Connection) -> Result<()> {
    let found = version(db)?;
    db.pragma_update(None, "journal_mode", "WAL")?;
    if found == VERSION {
        return Ok(());
    }
    let upgrade = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Read again under the lock: another process may have just done the work.
    for migration in &MIGRATIONS[version(&upgrade)?..] {
        upgrade.execute_batch(migration)?;
    }
    upgrade.pragma_update(None, "application_id", APPLICATION_ID)?;
    upgrade.pragma_update(None, "user_version", VERSION)?;
    Ok(upgrade.commit()?)
}
