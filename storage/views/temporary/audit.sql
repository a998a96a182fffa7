-- What an audit reads besides its checks.

CREATE TEMP VIEW _resource_uses AS
SELECT page AS source, target FROM _resource;

-- The URLs on other sites that a link or a redirect leads to.
CREATE TEMP VIEW _external AS
SELECT p.id, p.url, c.at, c.verdict, c.status, c.reason
FROM _page p LEFT JOIN _checked_url c ON c.url = p.url
WHERE p.state = {state.external} AND p.kind = {kind.page}
  AND (EXISTS (SELECT 1 FROM _links WHERE target = p.id) OR EXISTS (SELECT 1 FROM _page WHERE redirect_to = p.id));

-- Each URL that is not known to work or to be broken, with why, and the number of pages that point to it.
CREATE TEMP VIEW _unjudged_links AS
WITH unread AS (
    SELECT id, CASE state WHEN {state.queued} THEN 'they are still queued'
                          WHEN {state.blocked} THEN 'robots.txt forbids them'
                          ELSE 'the crawl skips them, as it does some files, actions and nofollow links' END AS why
    FROM _page p
    WHERE state IN ({state.queued}, {state.blocked}, {state.skipped}) AND NOT EXISTS (SELECT 1 FROM _declined WHERE id = p.id))
SELECT why, (SELECT count(*) FROM _clickable WHERE target = u.id) AS links
FROM (SELECT id, why FROM unread UNION ALL SELECT start, why FROM _redirect_ends JOIN unread ON id = final) u;

CREATE TEMP VIEW _unjudged_external AS
WITH unread AS (
    SELECT id, ifnull(reason, 'they are on other sites, and have not been asked for') AS why
    FROM _external WHERE verdict IS NULL OR verdict = 'unknown')
SELECT why, (SELECT count(*) FROM _clickable WHERE target = u.id) AS links
FROM (SELECT id, why FROM unread UNION ALL SELECT start, why FROM _redirect_ends JOIN unread ON id = final) u;

CREATE TEMP VIEW _unjudged_resources AS
SELECT ifnull(reason, iif(on_crawled_origin, 'they have not been asked for', 'they are on other sites')) AS why,
       (SELECT count(*) FROM _resource WHERE target = r.id) AS links
FROM _resources r WHERE (verdict IS NULL OR verdict = 'unknown') AND page IS NULL;

-- The pages that an earlier release read. They have facts once their bodies are analysed again.
CREATE TEMP VIEW _pages_without_facts AS
SELECT id FROM _page p
WHERE state = {state.ok} AND kind = {kind.page} AND NOT EXISTS (SELECT 1 FROM _facts WHERE page = p.id);

-- What a comparison of two crawls looks at. The status is NULL where it would mislead, as the 200 of a meta refresh would.
CREATE TEMP VIEW _snapshots AS
SELECT p.id, p.url, iif(failed.id IS NULL, {state.name p.state}, 'error') AS state,
       ifnull(CASE WHEN failed.id IS NOT NULL THEN nullif(failed.status, 200)
                   WHEN p.state = {state.redirect} THEN nullif(p.status, 200)
                   WHEN p.state <> {state.blocked} THEN p.status END, 0) AS status,
       p.state = {state.ok} AND failed.id IS NULL AS was_read, f.page IS NOT NULL AS has_facts,
       EXISTS (SELECT 1 FROM _noindex WHERE id = p.id) AS noindex,
       ifnull(p.title, '') AS title, ifnull(f.description, '') AS description, ifnull(f.h1, '') AS h1,
       ifnull(p.declared_url, '') AS canonical, ifnull((SELECT hash FROM _text WHERE id = p.text), '') AS text_hash
FROM _page p LEFT JOIN _failed failed ON failed.id = p.id LEFT JOIN _facts f ON f.page = p.id
WHERE p.kind = {kind.page} AND p.state <> {state.external}
  AND (p.state <> {state.skipped} OR EXISTS (SELECT 1 FROM _declined WHERE id = p.id));
