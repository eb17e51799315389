//! A PostgreSQL server, which several stations can share.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::error::Error;
use std::fmt;
use std::pin::pin;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use bytes::BytesMut;
use futures::TryStreamExt;
use rustls_platform_verifier::BuilderVerifierExt;
use serde::Deserialize;
use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio_postgres::config::{Config, Host, SslMode};
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{AsyncMessage, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{NOW, Params, Row, Value};
use crate::store::{Result, StoreError};

const CONNECT_TIME: Duration = Duration::from_secs(10);
/// A server that is silent for this long counts as gone.
const ANSWER_TIME: Duration = Duration::from_secs(60);
/// PostgreSQL's text cannot hold U+0000, which a message may. It is stored as this noncharacter
/// and a zero, and the noncharacter itself is doubled.
const ESCAPE: char = '\u{FFFF}';

/// A `postgres://` address. It is shown without its password.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct DatabaseUrl(Box<Config>);

impl FromStr for DatabaseUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = |cause: &str| {
            format!(
                "the database's address {cause}; give one such as postgres://USER:PASSWORD@HOST/DATABASE"
            )
        };
        let text = text.trim();
        if !text.starts_with("postgres://") && !text.starts_with("postgresql://") {
            return Err(wrong("must begin with postgres://"));
        }
        // The certificate and its name are checked whenever TLS is used.
        let text = text.replace("sslmode=verify-full", "sslmode=require");
        let text = text.replace("sslmode=verify-ca", "sslmode=require");
        let parsed = text.parse::<Config>();
        let mut config = parsed.map_err(|error| wrong(&format!("has an {}", causes(&error))))?;
        if config.get_hosts().is_empty() {
            return Err(wrong("names no host"));
        }
        if config.get_ssl_mode() != SslMode::Require {
            config.ssl_mode(SslMode::Disable);
        }
        config.keepalives_idle(Duration::from_secs(30));
        Ok(Self(Box::new(config)))
    }
}

impl TryFrom<String> for DatabaseUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.0.get_dbname().or(self.0.get_user());
        write!(f, "PostgreSQL's database {:?}", name.unwrap_or_default())?;
        match self.0.get_hosts().first() {
            Some(Host::Tcp(host)) => write!(f, " at {host}"),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl DatabaseUrl {
    /// `news` is signalled for each notification, and when the connection ends.
    pub async fn connect(&self, news: Arc<Notify>) -> Result<tokio_postgres::Client> {
        let connecting = tokio::time::timeout(CONNECT_TIME, self.0.connect(self.tls()?));
        let unreachable = |cause: String| StoreError::Unreachable(format!("{self}: {cause}"));
        let (client, mut connection) = (connecting.await)
            .map_err(|_| unreachable("no answer".into()))?
            .map_err(|error| unreachable(causes(&error)))?;
        tokio::spawn(async move {
            while let Some(Ok(message)) =
                std::future::poll_fn(|it| connection.poll_message(it)).await
            {
                if let AsyncMessage::Notification(_) = message {
                    news.notify_one();
                }
            }
            drop(connection);
            news.notify_one();
        });
        Ok(client)
    }

    fn tls(&self) -> Result<MakeRustlsConnect> {
        let failed = |error: rustls::Error| StoreError::Unreachable(format!("{self}: {error}"));
        let builder =
            rustls::ClientConfig::builder_with_provider(crate::model::cryptography().into());
        let builder = builder
            .with_safe_default_protocol_versions()
            .map_err(failed)?;
        let builder = match self.0.get_ssl_mode() {
            SslMode::Require => builder.with_platform_verifier().map_err(failed)?,
            // Loading the system's certificates is slow, and fails where there are none.
            _ => builder.with_root_certificates(rustls::RootCertStore::empty()),
        };
        Ok(MakeRustlsConnect::new(builder.with_no_client_auth()))
    }
}

/// Its methods block the thread.
pub struct Client {
    client: tokio_postgres::Client,
    runtime: Handle,
    statements: RefCell<HashMap<String, Statement>>,
    answer_time: Cell<Duration>,
    is_silent: Cell<bool>,
}

impl Client {
    pub fn connect(url: &DatabaseUrl) -> Result<Self> {
        let runtime = Handle::current();
        let db = Self {
            client: runtime.block_on(url.connect(Arc::default()))?,
            runtime,
            statements: RefCell::default(),
            answer_time: Cell::new(ANSWER_TIME),
            is_silent: Cell::new(false),
        };
        // Otherwise a station that froze in mid-write would hold its locks against the others.
        db.batch("SET idle_in_transaction_session_timeout = '60s'")?;
        Ok(db)
    }

    pub(super) fn allow_long_work(&self) -> Result<()> {
        self.answer_time.set(Duration::MAX);
        self.batch("SET idle_in_transaction_session_timeout = 0")
    }

    pub(super) fn is_broken(&self) -> bool {
        self.is_silent.get() || self.client.is_closed()
    }

    pub(super) fn batch(&self, sql: &str) -> Result<()> {
        self.wait(self.client.batch_execute(sql))
    }

    pub(super) fn each(
        &self,
        sql: &str,
        params: &Params,
        visit: &mut dyn FnMut(Row) -> Result<()>,
    ) -> Result<u64> {
        let values = params.iter().map(|param| param.value());
        let mut rows = pin!(self.wait(self.client.query_raw(&self.prepared(sql)?, values))?);
        while let Some(row) = self.wait(rows.try_next())? {
            let values = (0..row.len()).map(|at| row.try_get(at));
            visit(Row(values.collect::<Result<Vec<_>, _>>()?.into_iter()))?;
        }
        Ok(rows.rows_affected().unwrap_or_default())
    }

    fn prepared(&self, sql: &str) -> Result<Statement> {
        if let Some(known) = self.statements.borrow().get(sql) {
            return Ok(known.clone());
        }
        let own = sql.replace('?', "$").replace(NOW, "utc_now()");
        let statement = self.wait(self.client.prepare(&own))?;
        (self.statements.borrow_mut()).insert(sql.into(), statement.clone());
        Ok(statement)
    }

    fn wait<T>(&self, answer: impl Future<Output = Result<T, tokio_postgres::Error>>) -> Result<T> {
        let in_time = async { tokio::time::timeout(self.answer_time.get(), answer).await };
        if !self.is_silent.get()
            && let Ok(answer) = self.runtime.block_on(in_time)
        {
            return Ok(answer?);
        }
        self.is_silent.set(true);
        let seconds = ANSWER_TIME.as_secs();
        Err(StoreError::Unreachable(format!(
            "PostgreSQL gave no answer in {seconds} seconds"
        )))
    }
}

type Mismatch = Box<dyn Error + Sync + Send>;

impl ToSql for Value<'_> {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Result<IsNull, Mismatch> {
        match self {
            Self::Null => Ok(IsNull::Yes),
            Self::Integer(number) if *kind == Type::BOOL => (*number != 0).to_sql(kind, out),
            Self::Integer(number) if *kind == Type::INT4 => {
                i32::try_from(*number)?.to_sql(kind, out)
            }
            Self::Integer(number) => number.to_sql_checked(kind, out),
            Self::Real(number) => number.to_sql_checked(kind, out),
            Self::Text(text) if text.contains(['\0', ESCAPE]) => {
                escape(text).to_sql_checked(kind, out)
            }
            Self::Text(text) => text.to_sql_checked(kind, out),
            Self::Bytes(bytes) => bytes.to_sql_checked(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl<'a> FromSql<'a> for Value<'static> {
    fn from_sql(kind: &Type, raw: &'a [u8]) -> Result<Self, Mismatch> {
        Ok(match *kind {
            Type::BOOL => Self::Integer(bool::from_sql(kind, raw)?.into()),
            Type::INT4 => Self::Integer(i32::from_sql(kind, raw)?.into()),
            Type::INT8 => Self::Integer(i64::from_sql(kind, raw)?),
            Type::FLOAT8 => Self::Real(f64::from_sql(kind, raw)?),
            Type::BYTEA => Self::Bytes(raw.to_vec().into()),
            _ => Self::Text(unescape(str::from_utf8(raw)?).into()),
        })
    }

    fn from_sql_null(_: &Type) -> Result<Self, Mismatch> {
        Ok(Self::Null)
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

fn escape(text: &str) -> String {
    (text.replace(ESCAPE, "\u{FFFF}\u{FFFF}")).replace('\0', "\u{FFFF}0")
}

fn unescape(text: &str) -> String {
    let pieces = text.split("\u{FFFF}\u{FFFF}");
    Vec::from_iter(pieces.map(|piece| piece.replace("\u{FFFF}0", "\0"))).join("\u{FFFF}")
}

/// The client's own words are only a heading, such as "db error". A server's detail is left out,
/// since it may quote a row.
fn causes(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        let is_cut_off = error
            .source()
            .is_some_and(<dyn Error>::is::<std::io::Error>);
        match error.code() {
            Some(&SqlState::DISK_FULL) => Self::Full,
            Some(&SqlState::ADMIN_SHUTDOWN) => Self::Unreachable(causes(&error)),
            None if error.is_closed() || is_cut_off => Self::Unreachable(causes(&error)),
            _ => Self::Sql(causes(&error)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn any_text_comes_back_as_it_was_stored(text in "[a0\\x00\\x{FFFF}]{0,8}") {
            assert!(!escape(&text).contains('\0'));
            assert_eq!(unescape(&escape(&text)), text);
        }
    }

    #[test]
    fn an_address_is_never_shown_with_its_password() {
        let url: DatabaseUrl = "postgres://ada:hunter2@db.test/team".parse().unwrap();
        assert_eq!(
            format!("{url:?}"),
            "PostgreSQL's database \"team\" at db.test"
        );
        for wrong in ["mysql://ada:hunter2@db", "postgres://ada:hunter2@db:x"] {
            let error = wrong.parse::<DatabaseUrl>().unwrap_err();
            assert!(!error.contains("hunter2"), "{error}");
        }
    }
}
