ALTER TABLE users ADD COLUMN disabled INTEGER NOT NULL DEFAULT 0;

-- Why a sign-in was ended from elsewhere, which its next refresh is told.
ALTER TABLE sign_ins ADD COLUMN ended TEXT;

-- Recent wrong passwords. The email is a digest, since people type passwords into that field.
CREATE TABLE wrong_passwords (
    email      BLOB NOT NULL,
    address    TEXT NOT NULL,
    expires_ms INTEGER NOT NULL
) STRICT;

-- The one claim that may change the session's messages.
ALTER TABLE sessions ADD COLUMN holder TEXT;
CREATE INDEX pinned_sessions ON sessions (user_id) WHERE pinned = 1;

ALTER TABLE messages ADD COLUMN ended TEXT;
ALTER TABLE messages ADD COLUMN about TEXT;

-- Kept apart from the messages, so that deleting a conversation does not unspend its tokens.
CREATE TABLE token_use (
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    month   TEXT NOT NULL,
    tokens  INTEGER NOT NULL,
    PRIMARY KEY (user_id, month)
) STRICT, WITHOUT ROWID;
INSERT INTO token_use
SELECT user_id, substr(messages.created_at, 1, 7), coalesce(sum(min(input_tokens + output_tokens, 0xFFFFFFFF)), 0)
FROM sessions JOIN messages ON session_id = sessions.id GROUP BY 1, 2;

CREATE INDEX documents_by_slug ON documents (slug, scope);
CREATE INDEX documents_by_scope ON documents (scope, updated_at);

-- A channel's message stays in the inbox until its answer has been sent.
ALTER TABLE channel_inbox ADD COLUMN taken_by TEXT;
ALTER TABLE channel_inbox ADD COLUMN is_final INTEGER NOT NULL DEFAULT 0;
