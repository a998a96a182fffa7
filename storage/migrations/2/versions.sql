-- A document's present version is its row in document, so a first version takes no room.
ALTER TABLE document ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
ALTER TABLE document ADD COLUMN since INTEGER NOT NULL DEFAULT 0;
ALTER TABLE document ADD COLUMN reread INTEGER NOT NULL DEFAULT 0; -- it came from a new analysis, not from a change of the site

-- The version that an entry added, changed to or removed. Format 1 did not record it.
ALTER TABLE change_log ADD COLUMN version INTEGER;

-- Earlier versions, and the last one of a removed document. The content of each
-- is its text followed by its marks, and is stored as a delta against a base.
CREATE TABLE version (
    page       INTEGER NOT NULL,
    number     INTEGER NOT NULL,
    since      INTEGER NOT NULL,
    reread     INTEGER NOT NULL,
    text_only  INTEGER NOT NULL, -- its marks are not known
    ended_by   INTEGER NOT NULL, -- the entry of the change log
    title      TEXT NOT NULL,
    text_size  INTEGER NOT NULL, -- in bytes
    base       INTEGER,          -- a row of text; if NULL, the base is the next version
    base_marks BLOB,             -- that follow that text
    pieces     TEXT,             -- delta.Delta's, as JSON; if NULL, the content is the base itself
    added      BLOB,
    PRIMARY KEY (page, number)
);
CREATE INDEX version_base ON version (base) WHERE base IS NOT NULL;

-- How many versions of each document the last crawl was told to keep.
INSERT INTO meta VALUES ('versions_kept', '10');

-- Format 1 has the text before each page's last change.
INSERT INTO version (page, number, since, reread, text_only, ended_by, title, text_size, base)
SELECT p.id, 1,
       ifnull((SELECT at FROM change_log WHERE page = p.id AND at < p.changed_at ORDER BY id DESC LIMIT 1), p.first_seen),
       0, 1, 0, d.title, length(CAST(t.text AS BLOB)), p.old_text
FROM document d JOIN page p ON p.id = d.page JOIN text t ON t.id = p.old_text;

UPDATE document SET
    version = 1 + EXISTS (SELECT 1 FROM version WHERE page = document.page),
    since = (SELECT coalesce(changed_at, (SELECT min(at) FROM change_log WHERE page = p.id), first_seen) FROM page p WHERE id = document.page);
