//! The SQLite file in the data folder.

use std::io;
use std::path::Path;
use std::time::Duration;

use rusqlite::types::{self, ValueRef};
use rusqlite::{ErrorCode, OpenFlags, Statement};

use super::{Connection, Params, Row, Value};
use crate::private;
use crate::store::{Result, StoreError};

/// Makes the file if it is missing, since SQLite would make it readable by all. Its side files copy the mode.
pub fn create(path: &Path) -> Result<()> {
    match private::create_file(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => private::restrict(path),
        created => created.map(drop),
    }
    .map_err(StoreError::at(path))
}

/// Fails if the file is gone: an empty one in its place would pass for the database that is in use.
pub fn connect(path: &Path) -> Result<Connection> {
    let db = open(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")?;
    Ok(Connection::Sqlite(db))
}

pub fn open(path: &Path, flags: OpenFlags) -> Result<rusqlite::Connection> {
    let db = rusqlite::Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(Duration::from_secs(10))?;
    db.set_prepared_statement_cache_capacity(64);
    Ok(db)
}

pub(super) fn run(db: &rusqlite::Connection, sql: &str, params: &Params) -> Result<u64> {
    each(db, sql, params, &mut |_| Ok(()))?;
    Ok(db.changes())
}

pub(super) fn each(
    db: &rusqlite::Connection,
    sql: &str,
    params: &Params,
    visit: &mut dyn FnMut(Row) -> Result<()>,
) -> Result<()> {
    let mut statement = db.prepare_cached(sql)?;
    bind(&mut statement, params)?;
    let width = statement.column_count();
    let mut rows = statement.raw_query();
    while let Some(row) = rows.next()? {
        let values = (0..width).map(|at| Ok(owned(row.get(at)?)));
        visit(Row(values.collect::<Result<Vec<_>>>()?.into_iter()))?;
    }
    Ok(())
}

fn bind(statement: &mut Statement, params: &Params) -> rusqlite::Result<()> {
    (1..).zip(params).try_for_each(|(at, param): (usize, _)| {
        let value = param.value();
        let borrowed = match &value {
            Value::Null => ValueRef::Null,
            Value::Integer(number) => ValueRef::Integer(*number),
            Value::Real(number) => ValueRef::Real(*number),
            Value::Text(text) => ValueRef::Text(text.as_bytes()),
            Value::Bytes(bytes) => ValueRef::Blob(bytes),
        };
        statement.raw_bind_parameter(at, borrowed)
    })
}

fn owned(value: types::Value) -> Value<'static> {
    match value {
        types::Value::Null => Value::Null,
        types::Value::Integer(number) => Value::Integer(number),
        types::Value::Real(number) => Value::Real(number),
        types::Value::Text(text) => Value::Text(text.into()),
        types::Value::Blob(bytes) => Value::Bytes(bytes.into()),
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::SystemIoFailure | ErrorCode::ReadOnly | ErrorCode::CannotOpen) => {
                Self::Disk(error.to_string())
            }
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Self::Damaged(error.to_string())
            }
            _ => Self::Sql(error.to_string()),
        }
    }
}
