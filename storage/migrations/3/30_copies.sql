-- The variants come from the new analysis of the stored bodies.
CREATE TABLE _variant (
    page      INTEGER PRIMARY KEY REFERENCES _page,
    canonical INTEGER NOT NULL REFERENCES _page,
    source    INTEGER NOT NULL REFERENCES _text,
    title     TEXT NOT NULL,
    text      TEXT NOT NULL
);
CREATE INDEX _variant_source ON _variant (source, canonical);
ALTER TABLE _change_log ADD COLUMN variant INTEGER NOT NULL DEFAULT 0;

-- The next rank job must not take the stored ranks for current, since the domains have none.
CREATE TABLE _domain_rank (domain TEXT PRIMARY KEY, rank REAL NOT NULL) WITHOUT ROWID;
DELETE FROM _meta WHERE name = 'ranked' AND value <> 'null';

-- Where the log no longer has a page's first fetch, the time at which it was found is the nearest that is known.
ALTER TABLE _page ADD COLUMN first_fetched INTEGER;
UPDATE _page SET first_fetched = iif(fetch_count = 1, fetched_at, (
    SELECT iif(count(*) >= _page.fetch_count, min(at), _page.first_seen) FROM _fetch_log WHERE page = _page.id))
WHERE fetch_count > 0;

-- So far, all entries of the change log were about documents.
INSERT INTO _meta SELECT 'pruned_documents', value FROM _meta WHERE name = 'pruned';

CREATE TABLE _catch_all (
    folder TEXT NOT NULL,
    page   INTEGER NOT NULL REFERENCES _page,
    varies INTEGER NOT NULL,
    PRIMARY KEY (folder, page)
) WITHOUT ROWID;

DROP INDEX _content_similar;
CREATE INDEX _content_similar ON _content (id, similar) WHERE similar IS NOT NULL;
