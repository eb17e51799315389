-- Times that are shown are ISO 8601 text in UTC; times that expire are Unix milliseconds.

CREATE TABLE users (
    number        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    email         TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL
) STRICT;

CREATE TABLE sign_ins (
    id              INTEGER PRIMARY KEY,
    user_id         TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    refresh_digest  BLOB NOT NULL UNIQUE,
    -- The token before it, until the client shows that it received the new pair.
    previous_digest BLOB UNIQUE,
    expires_ms      INTEGER NOT NULL
) STRICT;

CREATE TABLE access_tokens (
    digest     BLOB PRIMARY KEY,
    sign_in_id INTEGER NOT NULL REFERENCES sign_ins (id) ON DELETE CASCADE,
    expires_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX access_tokens_by_sign_in ON access_tokens (sign_in_id);

CREATE TABLE sessions (
    number       INTEGER PRIMARY KEY,
    id           TEXT NOT NULL UNIQUE,
    user_id      TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    profile_id   TEXT NOT NULL,
    channel      TEXT NOT NULL,
    title        TEXT,
    -- SQLite folds the case of ASCII only.
    title_folded TEXT,
    status       TEXT NOT NULL DEFAULT 'active',
    pinned       INTEGER NOT NULL DEFAULT 0,
    feedback     TEXT,
    rating       INTEGER,
    comment      TEXT,
    created_at   TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    updated_at   TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT;
-- Holds every column that the list filters by, so a search reads no rows that it will not return.
CREATE INDEX sessions_by_recency
    ON sessions (user_id, updated_at, number, channel, status, title_folded);

CREATE TABLE messages (
    id               TEXT PRIMARY KEY,
    session_id       TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    seq              INTEGER NOT NULL,
    role             TEXT NOT NULL CHECK (role IN ('user', 'assistant')),
    interrupted      INTEGER NOT NULL DEFAULT 0,
    input_tokens     INTEGER,
    output_tokens    INTEGER,
    cached_tokens    INTEGER,
    reasoning_tokens INTEGER,
    duration_ms      INTEGER,
    created_at       TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    -- The large columns come last: SQLite reads a row only as far as the column it needs.
    images           TEXT NOT NULL DEFAULT '[]',
    content          TEXT NOT NULL,
    reasoning        TEXT,
    pipeline         TEXT NOT NULL DEFAULT '[]',
    UNIQUE (session_id, seq)
) STRICT;

CREATE TABLE uploads (
    id         TEXT PRIMARY KEY,
    user_id    TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    mime_type  TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    bytes      BLOB NOT NULL
) STRICT;

CREATE TABLE attachments (
    message_id TEXT NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
    upload_id  TEXT NOT NULL REFERENCES uploads (id) ON DELETE CASCADE,
    PRIMARY KEY (message_id, upload_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX attachments_by_upload ON attachments (upload_id);

CREATE TRIGGER an_image_goes_with_its_last_message AFTER DELETE ON attachments
WHEN NOT EXISTS (SELECT 1 FROM attachments WHERE upload_id = OLD.upload_id)
BEGIN
    DELETE FROM uploads WHERE id = OLD.upload_id;
END;

CREATE TABLE documents (
    id         INTEGER PRIMARY KEY,
    user_id    TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    slug       TEXT NOT NULL,
    scope      TEXT NOT NULL CHECK (scope IN ('personal', 'team')),
    title      TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    updated_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    content    TEXT NOT NULL,
    UNIQUE (user_id, slug)
) STRICT;
CREATE INDEX documents_by_recency ON documents (user_id, updated_at);

-- Filled by the station, which first spaces out scripts that are written without spaces.
CREATE VIRTUAL TABLE document_words USING fts5 (
    title, body, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);
