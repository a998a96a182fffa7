-- The views for those who follow a crawl's changes.

-- The content of a version is its text followed by its marks. That of an earlier
-- one is built by applying deltas, back from the nearest version with a base of its own.
-- Versions beyond history.versions are not listed: they only wait for a webhook.
CREATE VIEW _versions AS
SELECT d.page, d.version AS number, d.since, d.title, d.reread, 0 AS text_only, 1 AS present, 1 AS listed,
       (SELECT length(CAST(text AS BLOB)) FROM text WHERE id = d.text) AS text_size,
       (SELECT CAST(text || ifnull((SELECT marks FROM marks WHERE page = d.page), '') AS BLOB) FROM text WHERE id = d.text) AS content
FROM document d
UNION ALL
SELECT v.page, v.number, v.since, v.title, v.reread, v.text_only, 0,
       v.number + (SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'versions_kept')
           > ifnull((SELECT version FROM document WHERE page = v.page), (SELECT max(number) FROM version WHERE page = v.page)),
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
        SELECT content FROM chain WHERE number = v.number)
FROM version v;

CREATE VIEW versions AS
SELECT p.url, v.number AS version, datetime(v.since / 1000, 'unixepoch') AS at, v.title,
       ifnull(CAST(substr(v.content, 1, v.text_size) AS TEXT), '') AS text
FROM page p JOIN _versions v ON v.page = p.id
WHERE v.listed;

CREATE VIEW _change_versions AS
SELECT id, page, version FROM change_log;

CREATE VIEW _webhooks AS
SELECT url, cursor, failure, failed_at, dropped_at FROM webhook;

-- One row, with the settings of the last crawl.
CREATE VIEW _settings AS
SELECT ifnull((SELECT json_extract(value, '$') FROM meta WHERE name = 'settings'), '') AS yaml;
