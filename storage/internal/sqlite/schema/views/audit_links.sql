-- The audit views of what pages point to: redirects, fragments, resources and other sites.

CREATE VIEW _working_redirects AS
SELECT e.start AS id, (SELECT url FROM page WHERE id = e.start) AS url, final.url AS final_url
FROM _redirect_ends e CROSS JOIN page final ON final.id = e.final
WHERE NOT EXISTS (SELECT 1 FROM _failed WHERE id = e.final);

-- A redirect that ends badly is in broken_links instead.
CREATE VIEW links_to_redirects AS
SELECT source.url AS source_url, r.url AS target_url, r.final_url
FROM _working_redirects r CROSS JOIN _clickable l ON l.target = r.id CROSS JOIN page source ON source.id = l.source;

-- Each entry of facts.fragments is a key of four characters and then the name, and facts.ids joins such keys.
-- A browser keeps the fragment through redirects. A page that needs its scripts cannot be judged.
CREATE VIEW broken_fragments AS
SELECT (SELECT url FROM page WHERE id = f.page) AS source_url, target.url AS target_url, substr(fragment.value, 5) AS fragment
FROM facts f
CROSS JOIN json_each(f.fragments) link
CROSS JOIN page target ON target.url = link.key
LEFT JOIN _redirect_ends e ON e.start = target.id
CROSS JOIN facts its ON its.page = ifnull(e.final, target.id)
CROSS JOIN json_each(link.value) fragment
WHERE f.fragments IS NOT NULL AND its.html AND NOT instr(ifnull(its.ids, ''), substr(fragment.value, 1, 4))
  AND NOT EXISTS (SELECT 1 FROM _pages WHERE id = its.page AND needs_rendering);

CREATE VIEW _resource_uses AS
SELECT page AS source, target FROM resource;

-- The resources that pages use. One that the crawl has fetched as a page, since a link leads to it, is not asked for again.
CREATE VIEW _resources AS
SELECT c.id, c.url, c.at, c.verdict, c.status, c.reason,
       (SELECT id FROM page WHERE url = c.url AND fetched_at IS NOT NULL) AS page,
       substr(c.url, 1, 7 + instr(substr(c.url, 9), '/')) IN (SELECT url FROM origin) AS on_crawled_origin
FROM checked_url c
WHERE EXISTS (SELECT 1 FROM resource WHERE target = c.id);

CREATE VIEW _broken_resources AS
SELECT id, url, status, reason FROM _resources WHERE verdict = 'broken' AND page IS NULL
UNION ALL
SELECT r.id, r.url, b.status, b.reason
FROM _broken b CROSS JOIN page p ON p.id = b.page CROSS JOIN _resources r ON r.url = p.url AND r.page = p.id;

CREATE VIEW broken_resources AS
SELECT source.url AS source_url, b.url AS target_url, b.status, b.reason
FROM _broken_resources b CROSS JOIN resource r ON r.target = b.id CROSS JOIN page source ON source.id = r.page;

-- The URLs on other sites that a link or a redirect leads to.
CREATE VIEW _external AS
SELECT p.id, p.url, c.at, c.verdict, c.status, c.reason
FROM page p LEFT JOIN checked_url c ON c.url = p.url
WHERE p.state = {state.external} AND p.kind = {kind.page}
  AND (EXISTS (SELECT 1 FROM link WHERE target = p.id) OR EXISTS (SELECT 1 FROM page WHERE redirect_to = p.id));

CREATE VIEW _broken_external AS
WITH broken AS (
    SELECT p.id, p.url, c.status, c.reason
    FROM checked_url c CROSS JOIN page p ON p.url = c.url WHERE c.verdict = 'broken' AND p.state = {state.external})
SELECT id, url, status, reason FROM broken
UNION ALL
SELECT e.start, (SELECT url FROM page WHERE id = e.start), b.status, b.reason || '; it redirects to ' || b.url
FROM _redirect_ends e JOIN broken b ON b.id = e.final;

CREATE VIEW broken_external_links AS
SELECT source.url AS source_url, b.url AS target_url, b.status, b.reason
FROM _broken_external b CROSS JOIN _clickable l ON l.target = b.id CROSS JOIN page source ON source.id = l.source;

-- Each URL that is not known to work or to be broken, with why, and the number of pages that point to it.
CREATE VIEW _unjudged_links AS
WITH unread AS (
    SELECT id, CASE state WHEN {state.queued} THEN 'they are still queued'
                          WHEN {state.blocked} THEN 'robots.txt forbids them'
                          ELSE 'the crawl skips them, as it does some files, actions and nofollow links' END AS why
    FROM page
    WHERE state IN ({state.queued}, {state.blocked}) OR state = {state.skipped} AND (status IS NULL OR hold <> {hold.none}))
SELECT why, (SELECT count(*) FROM _clickable WHERE target = u.id) AS links
FROM (SELECT id, why FROM unread UNION ALL SELECT start, why FROM _redirect_ends JOIN unread ON id = final) u;

CREATE VIEW _unjudged_external AS
WITH unread AS (
    SELECT id, ifnull(reason, 'they are on other sites, and have not been asked for') AS why
    FROM _external WHERE verdict IS NULL OR verdict = 'unknown')
SELECT why, (SELECT count(*) FROM _clickable WHERE target = u.id) AS links
FROM (SELECT id, why FROM unread UNION ALL SELECT start, why FROM _redirect_ends JOIN unread ON id = final) u;

CREATE VIEW _unjudged_resources AS
SELECT ifnull(reason, iif(on_crawled_origin, 'they have not been asked for', 'they are on other sites')) AS why,
       (SELECT count(*) FROM resource WHERE target = r.id) AS links
FROM _resources r WHERE (verdict IS NULL OR verdict = 'unknown') AND page IS NULL;
