-- The views for those who follow a crawl's changes.

-- The content of a version is its text followed by its marks.
CREATE VIEW _present_versions AS
SELECT d.page, d.version AS number, d.since, d.title, d.reread, 0 AS text_only, 1 AS present, 1 AS listed,
       (SELECT length(CAST(text AS BLOB)) FROM text WHERE id = d.text) AS text_size,
       (SELECT CAST(text || ifnull((SELECT marks FROM marks WHERE page = d.page), '') AS BLOB) FROM text WHERE id = d.text) AS content
FROM document d;

-- The content of an earlier version is built by applying deltas, back from the nearest one
-- with a base of its own. Those beyond history.versions are not listed: they only wait for a webhook.
CREATE VIEW _earlier_versions AS
SELECT v.page, v.number, v.since, v.title, v.reread, v.text_only, 0 AS present,
       v.number + (SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'versions_kept')
           > ifnull((SELECT version FROM document WHERE page = v.page), (SELECT max(number) FROM version WHERE page = v.page)) AS listed,
       v.text_size,
       (WITH RECURSIVE chain (number, content) AS (
            SELECT start.number + 1, CAST(t.text || ifnull(start.base_marks, '') AS BLOB)
            FROM version start JOIN text t ON t.id = start.base
            WHERE start.page = v.page AND start.number = (
                SELECT min(number) FROM version WHERE page = v.page AND number >= v.number AND +base IS NOT NULL)
            UNION ALL
            SELECT step.number, iif(step.pieces IS NULL, chain.content, (
                SELECT CAST(ifnull(group_concat(iif(
                    json_extract(piece.value, '$[0]') < length(chain.content),
                    substr(chain.content, json_extract(piece.value, '$[0]') + 1, json_extract(piece.value, '$[1]')),
                    substr(step.added, json_extract(piece.value, '$[0]') - length(chain.content) + 1, json_extract(piece.value, '$[1]'))
                ), ''), '') AS BLOB)
                FROM json_each(step.pieces) piece))
            FROM chain JOIN version step ON step.page = v.page AND step.number = chain.number - 1
            WHERE chain.number > v.number)
        SELECT content FROM chain WHERE number = v.number) AS content
FROM version v;

-- Ask this for one page by its id. In a join, SQLite may build every version first.
CREATE VIEW _versions AS
SELECT * FROM _earlier_versions UNION ALL SELECT * FROM _present_versions;

CREATE VIEW versions AS
SELECT p.url, v.number AS version, datetime(v.since / 1000, 'unixepoch') AS at, v.title,
       ifnull(CAST(substr(v.content, 1, v.text_size) AS TEXT), '') AS text
FROM _earlier_versions v JOIN page p ON p.id = v.page WHERE v.listed
UNION ALL
SELECT p.url, d.version, datetime(d.since / 1000, 'unixepoch'), d.title, ifnull((SELECT text FROM text WHERE id = d.text), '')
FROM document d JOIN page p ON p.id = d.page;

-- The version that each entry of the change log is about. Format 1 did not record it.
CREATE VIEW _change_versions AS
SELECT id, page, version, coalesce(
           (SELECT title FROM version WHERE page = c.page AND number = c.version),
           (SELECT title FROM document WHERE page = c.page), '') AS title,
       kind = {change.changed} AND coalesce(
           (SELECT reread FROM version WHERE page = c.page AND number = c.version),
           (SELECT reread FROM document WHERE page = c.page AND version = c.version), 0) AS reread
FROM change_log c;

CREATE VIEW _webhooks AS
SELECT url, cursor, failure, failed_at, dropped_at FROM webhook;

-- A config with the selectors under which each page was read. A page of an earlier
-- release has no signature until it is analysed again, and was read under the stored settings.
CREATE VIEW _page_selectors AS
SELECT id AS page, coalesce(
           (SELECT config FROM selector_set WHERE read_with = p.read_with),
           (SELECT json_extract(value, '$') FROM meta WHERE name = 'settings'
               AND (EXISTS (SELECT 1 FROM reanalysis WHERE page = p.id) OR NOT EXISTS (SELECT 1 FROM meta WHERE name = 'analysis'))),
           '') AS config
FROM page p;

-- The include selectors that once matched a page, and no longer do.
CREATE VIEW _lost_selectors AS
SELECT selector, (SELECT url FROM page WHERE id = u.page) AS url, lost_at FROM unmatched_selector u WHERE lost_at IS NOT NULL;
