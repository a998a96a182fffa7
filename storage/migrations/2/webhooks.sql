-- How far each webhook has come in the change log.
CREATE TABLE webhook (
    url        TEXT PRIMARY KEY, -- as configured, with its variables not filled in
    cursor     INTEGER NOT NULL, -- nothing up to this entry is left to deliver
    failure    TEXT,             -- why the last attempt failed, if it did
    failed_at  INTEGER,
    dropped_at INTEGER           -- since when the settings have not had it
) WITHOUT ROWID;
