-- Documents, versions and the change log.

CREATE TEMP VIEW _documents AS
SELECT d.page, d.title, (SELECT text FROM _text WHERE id = d.text) AS text
FROM _document d;

CREATE TEMP VIEW _variants AS
SELECT v.page, v.text, (SELECT url FROM _page WHERE id = v.canonical) AS canonical_url FROM _variant v;

-- Each page's content, and what it was before its last change. old_title is null
-- where only the old text is known.
CREATE TEMP VIEW _texts AS
SELECT p.id AS page, ifnull(p.title, '') AS title,
       (SELECT text FROM _text WHERE id = p.text) AS text,
       (SELECT marks FROM _marks WHERE page = p.id) AS marks,
       ifnull(e.at, p.changed_at) AS changed_at, e.old_title,
       (SELECT text FROM _text WHERE id = p.old_text) AS old_text, e.old_marks
FROM _page p LEFT JOIN _last_edit e ON e.page = p.id;

-- The content of a version is its text followed by its marks.
CREATE TEMP VIEW _present_versions AS
SELECT d.page, d.version AS number, d.since, d.title, d.reread, 0 AS text_only, 1 AS present, 1 AS listed,
       (SELECT length(CAST(text AS BLOB)) FROM _text WHERE id = d.text) AS text_size,
       (SELECT CAST(text || ifnull((SELECT marks FROM _marks WHERE page = d.page), '') AS BLOB) FROM _text WHERE id = d.text) AS content
FROM _document d;

-- Ask this for one page by its id. In a join, SQLite may build every version first.
CREATE TEMP VIEW _versions AS
SELECT * FROM _earlier_versions UNION ALL SELECT * FROM _present_versions;

-- The entries of the view changes.
CREATE TEMP VIEW _document_changes AS
SELECT id, at, page, {change.name kind} AS kind FROM _change_log WHERE NOT variant;

CREATE TEMP VIEW _changes AS
SELECT c.id, c.at, c.page, {change.name c.kind} AS kind, c.variant, (SELECT url FROM _page WHERE id = c.page) AS url FROM _change_log c;

-- The version that each entry of the change log is about. Format 1 did not record it.
CREATE TEMP VIEW _change_versions AS
SELECT id, page, version, coalesce(
           (SELECT title FROM _version WHERE page = c.page AND number = c.version),
           (SELECT title FROM _document WHERE page = c.page), '') AS title,
       kind = {change.changed} AND coalesce(
           (SELECT reread FROM _version WHERE page = c.page AND number = c.version),
           (SELECT reread FROM _document WHERE page = c.page AND version = c.version), 0) AS reread
FROM _change_log c;

CREATE TEMP VIEW _webhooks AS
SELECT name, pattern, cursor, failure, failed_at, dropped_at FROM _webhook;
