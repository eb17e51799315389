//! The database under a test. The whole suite runs on SQLite, and again on the PostgreSQL that
//! `BRIDGE_TEST_DATABASE_URL` names, where each test has a schema of its own.

use tokio_postgres::{NoTls, SimpleQueryMessage};

/// The address of a new, empty place in PostgreSQL, if this run has one.
pub fn fresh_postgres() -> Option<String> {
    let server = std::env::var("BRIDGE_TEST_DATABASE_URL").ok()?;
    let schema = format!("test_{}", bridge_station::secret::random_hex::<8>());
    query(&server, &format!("CREATE SCHEMA {schema}"));
    Some(format!("{server}?options=-csearch_path%3D{schema}"))
}

/// The first column of each row.
pub fn query(url: &str, sql: &str) -> Vec<String> {
    let ask = async {
        let (client, connection) = tokio_postgres::connect(url, NoTls).await.unwrap();
        tokio::spawn(connection);
        client.simple_query(sql).await.unwrap()
    };
    // On a thread of its own, so that a test need not await it.
    let run = || tokio::runtime::Runtime::new().unwrap().block_on(ask);
    let messages = std::thread::scope(|scope| scope.spawn(run).join().unwrap());
    let first = |message| match message {
        SimpleQueryMessage::Row(row) => row.get(0).map(String::from),
        _ => None,
    };
    messages.into_iter().filter_map(first).collect()
}

pub fn holds(url: &str, text: &str) -> bool {
    let tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()";
    let rows = |table| query(url, &format!("SELECT whole::text FROM {table} AS whole"));
    (query(url, tables).into_iter().flat_map(rows)).any(|row| row.contains(text))
}
