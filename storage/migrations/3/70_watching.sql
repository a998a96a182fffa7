-- A seed or pinned page that is no document gets its first version at its next visit.
CREATE TABLE _watched_page (
    page    INTEGER PRIMARY KEY REFERENCES _page,
    title   TEXT NOT NULL,
    text    INTEGER NOT NULL REFERENCES _text,
    version INTEGER NOT NULL DEFAULT 1,
    since   INTEGER NOT NULL DEFAULT 0,
    reread  INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE _event (
    id      INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    type    TEXT NOT NULL, -- event.Type
    url     TEXT NOT NULL,
    detail  TEXT NOT NULL,
    version INTEGER        -- that a page has changed to
);
CREATE INDEX _event_url ON _event (url);
CREATE TABLE _passed_over (
    webhook TEXT NOT NULL REFERENCES _webhook,
    entry   INTEGER NOT NULL, -- of the change log, or an event
    at      INTEGER NOT NULL,
    url     TEXT NOT NULL,
    failure TEXT NOT NULL,
    PRIMARY KEY (webhook, entry)
) WITHOUT ROWID;
CREATE TABLE _ignored_edit (
    page  INTEGER PRIMARY KEY REFERENCES _page,
    title TEXT NOT NULL,
    text  TEXT NOT NULL,
    marks BLOB
);

ALTER TABLE _change_log ADD COLUMN previous_url TEXT;
ALTER TABLE _change_log ADD COLUMN differs INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _webhook ADD COLUMN events TEXT NOT NULL DEFAULT '';
ALTER TABLE _webhook ADD COLUMN is_chat INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _webhook ADD COLUMN delivered INTEGER NOT NULL DEFAULT 0;
