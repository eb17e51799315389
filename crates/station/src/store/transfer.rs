//! Copying all that one database holds into another, of either kind.

use std::path::{Path, PathBuf};

use super::backup::{name_to_keep, set_aside};
use super::database::{Access, Param, Value, postgres, sqlite};
use super::{
    Connection, DatabaseUrl, FILE_NAME, Presence, Result, Row, StoreError, blocking, check, schema,
    word_index,
};

/// What is worth keeping, with each table after those that it refers to. A session's `holder` is
/// left out, so that no turn that was running can write into the copy.
const TABLES: &[(&str, &str)] = &[
    ("users", "number, id, email, password_hash, disabled"),
    (
        "sign_ins",
        "id, user_id, refresh_digest, previous_digest, expires_ms, ended",
    ),
    ("access_tokens", "digest, sign_in_id, expires_ms"),
    ("token_use", "user_id, month, tokens"),
    (
        "sessions",
        "number, id, user_id, profile_id, channel, title, title_folded, status, pinned, feedback, rating, \
         comment, created_at, updated_at",
    ),
    (
        "messages",
        "id, session_id, seq, role, interrupted, input_tokens, output_tokens, cached_tokens, \
         reasoning_tokens, duration_ms, created_at, images, content, reasoning, pipeline, ended, about",
    ),
    ("uploads", "id, user_id, mime_type, created_at, bytes"),
    ("attachments", "message_id, upload_id"),
    (
        "documents",
        "id, user_id, slug, scope, title, created_at, updated_at, content",
    ),
    ("channel_conversations", "channel, place, session_id"),
    (
        "channel_inbox",
        "number, channel, metadata, text, taken_by, is_final",
    ),
    ("channel_receipts", "channel, id, expires_ms"),
];
/// The columns that PostgreSQL numbers from a sequence.
const NUMBERED: [(&str, &str); 4] = [
    ("sign_ins", "id"),
    ("sessions", "number"),
    ("documents", "id"),
    ("channel_inbox", "number"),
];

/// Makes `to`, which is in a write, hold what `from` does and nothing else. Both are in the present
/// format. Returns how many rows each table has.
pub(super) fn replace_all(from: &Connection, to: &Connection) -> Result<Vec<(&'static str, u64)>> {
    from.allow_long_work()?;
    to.allow_long_work()?;
    for (table, _) in TABLES.iter().rev() {
        to.batch(&format!("DELETE FROM {table}"))?;
    }
    let mut counts = Vec::new();
    for (table, columns) in TABLES {
        let places = (1..).zip(columns.split(',')).map(|(n, _)| format!("?{n}"));
        let places = Vec::from_iter(places).join(", ");
        let insert = format!("INSERT INTO {table} ({columns}) VALUES ({places})");
        let mut count = 0;
        from.each(&format!("SELECT {columns} FROM {table}"), &[], &mut |row| {
            let values: Vec<Value> = row.0.collect();
            let params = Vec::from_iter(values.iter().map(|value| value as &dyn Param));
            to.run(&insert, &params).map(|added| count += added)
        })?;
        counts.push((*table, count));
    }
    for (table, column) in NUMBERED {
        let sequence = format!("pg_get_serial_sequence('{table}', '{column}')");
        let go_on = format!(
            "SELECT setval({sequence}, greatest(max({column}), nextval({sequence}))) FROM {table}"
        );
        to.batch(to.pick("", &go_on))?;
    }
    word_index::rebuild(to)?;
    Ok(counts)
}

pub struct Moved {
    /// How many rows each table has.
    pub counts: Vec<(&'static str, u64)>,
    /// Where the file is now.
    pub kept: PathBuf,
}

/// Copies the database in `data`, which no station may be using, into an empty one at `server`,
/// wholly or not at all. The file is renamed, so that a command without the address cannot use it.
pub fn move_to_postgres(data: &Path, server: &DatabaseUrl) -> Result<Moved> {
    blocking(|| {
        let _alone = Presence::alone(data)?;
        let from = sqlite::connect(&data.join(FILE_NAME))?;
        let to = Connection::Postgres(postgres::Client::connect(server)?);
        schema::migrate(&from)?;
        check(&from)?;
        schema::migrate(&to)?;
        let counts = to.transact(Access::Write, |to| {
            to.hold_all_writes()?;
            if to.one("SELECT count(*) FROM users", &[], Row::take)? {
                return Err(StoreError::Inhabited);
            }
            replace_all(&from, to)
        })?;
        drop(from);
        let kept = name_to_keep(data, "move");
        set_aside(data, &kept)?;
        Ok(Moved { counts, kept })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_column_is_either_copied_or_known_to_be_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        sqlite::create(&path).unwrap();
        let db = sqlite::connect(&path).unwrap();
        schema::migrate(&db).unwrap();
        let sql = "SELECT tables.name, columns.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
                   WHERE tables.type = 'table' AND tables.name NOT LIKE 'document_words%'
                     AND tables.name <> 'wrong_passwords'";
        let read = |row: &mut Row| Ok((row.take::<String>()?, row.take::<String>()?));
        let mut left = db.all(sql, &[], read).unwrap();
        left.retain(|(table, column)| {
            let copied = TABLES.iter().find(|(name, _)| name == table);
            copied.is_none_or(|(_, columns)| columns.split(", ").all(|it| it != column))
        });
        assert_eq!(left, [("sessions".into(), "holder".into())]);
    }
}
