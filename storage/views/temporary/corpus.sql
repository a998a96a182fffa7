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
FROM _current_versions d;

-- Ask this for one page by its id. In a join, SQLite may build every version first.
CREATE TEMP VIEW _versions AS
SELECT * FROM _earlier_versions UNION ALL SELECT * FROM _present_versions;

-- The entries of the view changes.
CREATE TEMP VIEW _document_changes AS
SELECT id, at, page, {change.name kind} AS kind FROM _change_log WHERE NOT variant;

CREATE TEMP VIEW _changes AS
SELECT c.id, c.at, c.page, {change.name c.kind} AS kind, c.variant, c.previous_url,
       (SELECT url FROM _page WHERE id = c.page) AS url FROM _change_log c;

-- What webhooks get: the entries about documents, and the events. Each is about a version, which format 1
-- did not record, or else about the page's last. has_diff says that it differs from the one before.
CREATE TEMP VIEW _notices AS
SELECT id, at, 'document.' || {change.name c.kind} AS type, (SELECT url FROM _page WHERE id = c.page) AS url,
       ifnull(previous_url, '') AS previous_url, '' AS detail, page, version, differs OR kind = {change.changed} AS has_diff,
       iif(kind = {change.changed}, coalesce(
           (SELECT reread FROM _version WHERE page = c.page AND number = c.version),
           (SELECT reread FROM _document WHERE page = c.page AND version = c.version), 0), 0) AS reread
FROM _change_log c WHERE NOT variant
UNION ALL
SELECT id, at, type, url, '', detail, (SELECT id FROM _page WHERE url = e.url AND e.type NOT GLOB 'site.*'), version, version IS NOT NULL, 0
FROM _event e;

CREATE TEMP VIEW _change_versions AS
SELECT id, page, version, has_diff, reread, coalesce(
           (SELECT title FROM _version WHERE page = n.page AND number = n.version),
           (SELECT title FROM _current_versions WHERE page = n.page),
           (SELECT title FROM _version WHERE page = n.page ORDER BY number DESC LIMIT 1), '') AS title
FROM _notices n;

-- The pages whose last visit failed, or that have lost their content. The reader may have other pins than their last plan had.
CREATE TEMP VIEW _failing_pages AS
SELECT url, found BETWEEN {found.seeds} AS is_seed, pinned, visited_at,
       coalesce(iif(failures > 0, reason, NULL), (SELECT detail FROM _event WHERE url = p.url AND type = 'page.failing' ORDER BY id DESC LIMIT 1),
                reason, 'it has lost its content') AS problem,
       -- Whether it fails in the sense of the event page.failing, or is a seed that has no answer.
       lost_at OR failures >= {failures.lasting} OR (found BETWEEN {found.seeds} AND state IN ({state.error}, {state.blocked})) AS is_trouble
FROM _page p
WHERE kind IN ({kind.page}, {kind.listing}) AND hold <> {hold.scope} AND (is_trouble OR failures > 0)
  -- A seed that has lost its content to a redirect counts once, not again as its target.
  AND NOT (found = {found.seed_redirect} AND checked_at IS NULL
           AND EXISTS (SELECT 1 FROM _page seed WHERE seed.id = p.via AND seed.redirect_to = p.id AND seed.lost_at));

CREATE TEMP VIEW _passed_over_entries AS
SELECT webhook, entry, at, url, failure FROM _passed_over;

CREATE TEMP VIEW _webhooks AS
SELECT name, pattern, events, is_chat, cursor, delivered, failure, failed_at, dropped_at FROM _webhook;
