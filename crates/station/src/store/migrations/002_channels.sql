-- A place is a room or a direct conversation of the service; it is '' where there is only one.
CREATE TABLE channel_conversations (
    channel    TEXT NOT NULL,
    place      TEXT NOT NULL,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    PRIMARY KEY (channel, place)
) STRICT, WITHOUT ROWID;
CREATE INDEX channel_conversations_by_session ON channel_conversations (session_id);

-- Messages that wait for their turn, in order.
CREATE TABLE channel_inbox (
    number   INTEGER PRIMARY KEY,
    channel  TEXT NOT NULL,
    metadata TEXT NOT NULL,
    text     TEXT NOT NULL
) STRICT;
CREATE INDEX channel_inbox_by_channel ON channel_inbox (channel, number);

-- The services' ids of recent messages, by which a redelivery is known.
CREATE TABLE channel_receipts (
    channel    TEXT NOT NULL,
    id         TEXT NOT NULL,
    expires_ms INTEGER NOT NULL,
    PRIMARY KEY (channel, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX channel_receipts_by_expiry ON channel_receipts (expires_ms);
