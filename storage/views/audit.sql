-- What the audit's checks share. The checks are in audit_*.sql, and each of their rows is
-- something that a site's owner may want to mend.
--
-- CROSS JOIN is a plain join whose order SQLite keeps. With it, a check starts from the few
-- faulty pages and not from all links.

-- Each redirect, with the page at which its chain ends or last failed. The bound
-- on hops ends a circle that the crawl is still trying.
CREATE VIEW _redirect_ends AS
WITH RECURSIVE walk(start, final, hops, chain) AS (
    SELECT id, id, 0, url FROM _pages WHERE redirect_to IS NOT NULL AND state = {state.redirect} AND NOT failing
    UNION ALL
    SELECT walk.start, next.id, walk.hops + 1, walk.chain || ' -> ' || next.url
    FROM walk
    JOIN _page here ON here.id = walk.final AND here.state = {state.redirect} AND here.failures = 0
    JOIN _page next ON next.id = here.redirect_to
    WHERE walk.hops <= 20
)
SELECT start, final, max(hops) AS hops, chain FROM walk GROUP BY start;

-- Each URL whose last visit failed. A page or redirect that is kept through a
-- failure still has the status of its last success, so the log is asked.
CREATE VIEW _failed AS
SELECT id, url, reason,
       iif(failing, (SELECT status FROM _fetch_log WHERE page = p.id AND at = p.visited_at ORDER BY id DESC), status) AS status
FROM _pages p
WHERE state = {state.error} OR failing;

-- Each URL that fails, at once or after redirects.
CREATE VIEW _broken AS
SELECT id AS page, url AS final_url, status, reason FROM _failed
UNION ALL
SELECT e.start, final.url, final.status, final.reason
FROM _redirect_ends e CROSS JOIN _failed final ON final.id = e.final;

-- Each URL that answered with something that the crawl does not read, such as an image.
-- It is skipped, but unlike the other skipped ones it is known to work.
CREATE VIEW _declined AS
SELECT id FROM _page WHERE state = {state.skipped} AND status IS NOT NULL AND hold = {hold.none};

-- One row for a pair of different pages, although a pair may be linked both with and without nofollow.
-- It is nofollow only if all its links are.
-- A hint is a link that no visitor can click, such as rel=next or a refresh.
CREATE VIEW _linked AS
SELECT source, target, nofollow, ifnull((SELECT value FROM json_each(anchors) WHERE value <> ''), '') AS anchor,
       is_hint
FROM _links l
WHERE source <> target AND NOT EXISTS (
    SELECT 1 FROM _link other WHERE l.nofollow AND other.source = l.source AND other.target = l.target AND NOT other.nofollow);

-- The links that a visitor can click.
CREATE VIEW _clickable AS
SELECT source, target, nofollow, anchor FROM _linked WHERE NOT is_hint;
