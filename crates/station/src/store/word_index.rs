//! The words of every note, by which it is found. Each database does this in its own way.

use super::search::{Query, folded, spaced};
use super::{Connection, Result, Row};

pub(super) fn add(db: &Connection, document: i64, title: &str, content: &str) -> Result<()> {
    let words = db.pick(spaced as fn(&str) -> String, folded);
    remove(db, document)?;
    let sql = "INSERT INTO document_words (rowid, title, body) VALUES (?1, ?2, ?3)";
    (db.run(sql, &[&document, &words(title), &words(content)])).map(drop)
}

pub(super) fn remove(db: &Connection, document: i64) -> Result<()> {
    (db.run("DELETE FROM document_words WHERE rowid = ?1", &[&document])).map(drop)
}

/// Indexes every note afresh.
pub(super) fn rebuild(db: &Connection) -> Result<()> {
    db.batch(db.pick(
        "INSERT INTO document_words (document_words) VALUES ('delete-all')",
        "DELETE FROM document_words",
    ))?;
    for id in db.all("SELECT id FROM documents", &[], Row::take::<i64>)? {
        let sql = "SELECT title, content FROM documents WHERE id = ?1";
        db.one(sql, &[&id], |row| {
            add(db, id, &row.take::<String>()?, &row.take::<String>()?)
        })?;
    }
    Ok(())
}

/// The ids and scores of the best matches among the `visible` documents, the best first. That
/// condition's parameters are the `user` and the `scope`.
pub(super) fn best(
    db: &Connection,
    query: &Query,
    visible: &str,
    (user, scope): (&str, Option<&str>),
    limit: u32,
) -> Result<Vec<(i64, f64)>> {
    let read = |row: &mut Row| Ok((row.take()?, row.take()?));
    match db {
        Connection::Sqlite(_) => {
            let sql = format!(
                "SELECT id, -bm25(document_words, 4, 1) AS score
                 FROM document_words CROSS JOIN documents ON id = document_words.rowid
                 WHERE {visible} AND document_words MATCH ?3 ORDER BY score DESC LIMIT ?4"
            );
            db.all(&sql, &[&user, &scope, &query.expression(), &limit], read)
        }
        // A term counts for more in the title, and for less with each repetition.
        Connection::Postgres(_) => {
            let sql = format!(
                "SELECT id, sum(4 * sign(strpos(words.title, term)) + ln(1 + CAST(
                            (octet_length(body) - octet_length(replace(body, term, ''))) / octet_length(term)
                        AS FLOAT8))) AS score
                 FROM documents JOIN document_words AS words ON id = rowid
                 JOIN unnest(string_to_array(?3, ',')) AS term
                   ON strpos(words.title, term) > 0 OR strpos(body, term) > 0
                 WHERE {visible} GROUP BY id HAVING count(*) >= ?5 ORDER BY score DESC, id DESC LIMIT ?4"
            );
            let (terms, needed) = query.folded_terms();
            db.all(&sql, &[&user, &scope, &terms, &limit, &needed], read)
        }
    }
}
