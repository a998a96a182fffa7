-- Bodies, texts and contents are found by their hashes through package
-- keyindex, which fills these tables, in place of UNIQUE constraints.
CREATE TABLE body_key (key INTEGER NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (key, id)) WITHOUT ROWID;
CREATE TABLE text_key (key INTEGER NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (key, id)) WITHOUT ROWID;
CREATE TABLE content_key (key INTEGER NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (key, id)) WITHOUT ROWID;

-- The near-duplicate index, over the sketches of canonicals.
DROP TABLE band;
DELETE FROM meta WHERE name = 'indexed';
CREATE TABLE class_key (key INTEGER NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (key, id)) WITHOUT ROWID;

-- SQLite can drop a constraint only by copying its table, and these hold most
-- of the file. So each constraint's index is declared an ordinary one, which
-- has the same form on disk, and is then dropped.
UPDATE sqlite_schema SET sql = replace(sql, ' NOT NULL UNIQUE', ' NOT NULL')
WHERE type = 'table' AND name IN ('body', 'text', 'content');
UPDATE sqlite_schema
SET name = tbl_name || '_unique',
    sql = 'CREATE UNIQUE INDEX ' || tbl_name || '_unique ON ' || tbl_name || iif(tbl_name = 'content', ' (fingerprint)', ' (hash)')
WHERE name IN ('sqlite_autoindex_body_1', 'sqlite_autoindex_text_1', 'sqlite_autoindex_content_1');
PRAGMA writable_schema = RESET;
DROP INDEX body_unique;
DROP INDEX text_unique;
DROP INDEX content_unique;

-- These give the newest hashes without reading the bodies and texts around them.
CREATE INDEX body_hash ON body (id, hash);
CREATE INDEX text_hash ON text (id, hash);
