//! The database's format and its upgrades. A released migration is never edited, and each new
//! format has one for either database.

use super::database::{Access, Connection, Row};
use super::{Result, StoreError};

/// Each with the format that it leads to.
const SQLITE: &[(usize, &str)] = &[
    (1, include_str!("migrations/001_initial.sql")),
    (2, include_str!("migrations/002_channels.sql")),
    (3, include_str!("migrations/003_team.sql")),
];
const POSTGRES: &[(usize, &str)] = &[(3, include_str!("migrations/postgres/003_initial.sql"))];

pub const VERSION: usize = SQLITE.len();
const APPLICATION_ID: i64 = i32::from_be_bytes(*b"GHBS") as i64;

/// The format of `db`, 0 if it is empty. Writes nothing, and refuses what we cannot read.
pub fn version(db: &Connection) -> Result<usize> {
    let read = |row: &mut Row| Ok((row.take::<bool>()?, row.take::<bool>()?));
    let (is_ours, is_empty) = db.one(
        db.pick(
            &format!(
                "SELECT application_id = {APPLICATION_ID}, NOT EXISTS (SELECT 1 FROM sqlite_schema)
                 FROM pragma_application_id"
            ),
            "SELECT count(*) FILTER (WHERE tablename = 'bridge_station') > 0, count(*) = 0
             FROM pg_tables WHERE schemaname = current_schema()",
        ),
        &[],
        read,
    )?;
    let stated = db.pick(
        Some("PRAGMA user_version"),
        is_ours.then_some("SELECT format FROM bridge_station"),
    );
    match stated.map_or(Ok(0), |sql| db.one(sql, &[], Row::take))? {
        found if found > VERSION => Err(StoreError::Newer { found }),
        0 if is_empty => Ok(0),
        found if is_ours => Ok(found),
        _ => Err(db.pick(StoreError::Foreign, StoreError::Occupied)),
    }
}

pub fn migrate(db: &Connection) -> Result<()> {
    let found = version(db)?;
    db.batch(db.pick("PRAGMA journal_mode = WAL", ""))?;
    if found == VERSION {
        return Ok(());
    }
    db.transact(Access::Write, |db| {
        db.exclusively("format")?;
        // Read again under the lock: another process may have just done the work.
        let found = version(db)?;
        let mut due = db.pick(SQLITE, POSTGRES).iter().filter(|it| it.0 > found);
        due.try_for_each(|(_, sql)| db.batch(sql))?;
        db.batch(&db.pick(
            format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}"),
            format!("UPDATE bridge_station SET format = {VERSION}"),
        ))
    })
}
