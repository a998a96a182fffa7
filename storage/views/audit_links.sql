-- The audit's checks of what pages point to: other pages, fragments, resources and other sites.

CREATE VIEW broken_links (
    -- Each page and a link of it whose URL failed at its last visit, at once or after redirects, or is no valid URL.
    source_url,      -- The page that has the link
    source_pagerank, -- Its rank
    target_url,      -- The URL as linked
    anchor,          -- The link's text
    final_url,       -- The URL that failed, after any redirects
    status,          -- The HTTP status; NULL without a response
    reason,          -- Why it failed
    problem          -- `failed`, or `invalid_url` for an address such as `htp://example.com`
) AS
WITH broken AS (
    SELECT l.source, (SELECT url FROM _page WHERE id = l.target) AS target_url, l.anchor,
           b.final_url, b.status, b.reason, 'failed' AS problem
    FROM _broken b CROSS JOIN _clickable l ON l.target = b.page
    UNION ALL
    SELECT f.page, link.value ->> 'href', link.value ->> 'anchor',
           link.value ->> 'href', NULL, link.value ->> 'reason', 'invalid_url'
    FROM _facts f CROSS JOIN json_each(f.invalid_links) link
    WHERE f.invalid_links IS NOT NULL
)
SELECT source.url, source.rank, b.target_url, b.anchor, b.final_url, b.status, b.reason, b.problem
FROM broken b CROSS JOIN _page source ON source.id = b.source
ORDER BY source.rank DESC, source.id, b.target_url;

-- Each fragment is stored as a key of four characters and then the name, and _facts.ids joins such keys.
-- A browser keeps the fragment through redirects. A page that needs its scripts cannot be judged.
CREATE VIEW broken_fragments (
    -- Each link to a fragment that its page does not have, also after redirects.
    source_url, -- The page that has the link
    target_url, -- The URL as linked, without the fragment
    fragment    -- The `id` that is missing
) AS
SELECT DISTINCT (SELECT url FROM _page WHERE id = l.source), (SELECT url FROM _page WHERE id = l.target), substr(fragment.value, 5)
FROM _link l
CROSS JOIN _link_list fragments ON fragments.id = l.fragments
LEFT JOIN _redirect_ends e ON e.start = l.target
CROSS JOIN _facts its ON its.page = ifnull(e.final, l.target)
CROSS JOIN json_each(fragments.list) fragment
WHERE its.html AND NOT instr(ifnull(its.ids, ''), substr(fragment.value, 1, 4))
  AND NOT EXISTS (SELECT 1 FROM _pages WHERE id = its.page AND needs_rendering);

-- The resources that pages use. One that the crawl has fetched as a page, since a link leads to it, is not asked for again.
CREATE VIEW _resources AS
SELECT c.id, c.url, c.at, c.verdict, c.status, c.reason,
       (SELECT id FROM _page WHERE url = c.url AND fetched_at IS NOT NULL) AS page,
       -- An origin ends before the first slash after those of http:// or https://.
       substr(c.url, 1, 7 + instr(substr(c.url, 9), '/')) IN (SELECT url FROM _origin) AS on_crawled_origin
FROM _checked_url c
WHERE EXISTS (SELECT 1 FROM _resource WHERE target = c.id);

CREATE VIEW _broken_resources AS
SELECT id, url, status, reason FROM _resources WHERE verdict = 'broken' AND page IS NULL
UNION ALL
SELECT r.id, r.url, b.status, b.reason
FROM _broken b CROSS JOIN _page p ON p.id = b.page CROSS JOIN _resources r ON r.url = p.url AND r.page = p.id;

CREATE VIEW broken_resources (
    -- Each page and an image, script or style sheet of it that fails. It needs `audit.resources`.
    source_url, -- The page
    target_url, -- The resource
    status,     -- The HTTP status; NULL without a response
    reason      -- Why it failed
) AS
SELECT source.url AS source_url, b.url AS target_url, b.status, b.reason
FROM _broken_resources b CROSS JOIN _resource r ON r.target = b.id CROSS JOIN _page source ON source.id = r.page;

CREATE VIEW _broken_external AS
WITH broken AS (
    SELECT p.id, p.url, c.status, c.reason
    FROM _checked_url c CROSS JOIN _page p ON p.url = c.url WHERE c.verdict = 'broken' AND p.state = {state.external})
SELECT id, url, status, reason FROM broken
UNION ALL
SELECT e.start, (SELECT url FROM _page WHERE id = e.start), b.status, b.reason || '; it redirects to ' || b.url
FROM _redirect_ends e JOIN broken b ON b.id = e.final;

CREATE VIEW broken_external_links (
    -- Each page and a link of it that fails on another site. It needs `audit.external`.
    source_url, -- The page that has the link
    target_url, -- The URL as linked
    status,     -- The HTTP status; NULL without a response
    reason      -- Why it failed
) AS
SELECT source.url AS source_url, b.url AS target_url, b.status, b.reason
FROM _broken_external b CROSS JOIN _clickable l ON l.target = b.id CROSS JOIN _page source ON source.id = l.source;
