-- The sites that are on hold; see package outage.
CREATE TABLE outage (
    origin      TEXT PRIMARY KEY,
    since       INTEGER NOT NULL,
    problem     TEXT NOT NULL,
    accepted_at INTEGER -- from then on its answers are believed
) WITHOUT ROWID;

-- The pages whose last answer has not been believed.
CREATE TABLE held_page (
    page     INTEGER PRIMARY KEY,
    origin   TEXT NOT NULL,
    tries    INTEGER NOT NULL, -- such answers in a row
    retry_at INTEGER NOT NULL  -- takes the place of its planned due time
);
CREATE INDEX held_page_origin ON held_page (origin);

-- When a visit last turned a document into a copy or a temporary redirect.
ALTER TABLE page ADD COLUMN demoted_at INTEGER;
