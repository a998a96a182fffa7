-- The audit's checks: each row is something that a site's owner may want to mend.
-- audit_links.sql and audit_pages.sql have more.

-- Each redirect, with the page at which its chain ends or last failed. The bound
-- on hops ends a circle that the crawl is still trying.
CREATE VIEW _redirect_ends AS
WITH RECURSIVE walk(start, final, hops, chain) AS (
    SELECT id, id, 0, url FROM _page WHERE redirect_to IS NOT NULL AND state = {state.redirect} AND failures = 0 AND kind IN ({kind.page}, {kind.listing})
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
       iif(state = {state.error}, status, (SELECT status FROM _fetch_log WHERE page = p.id AND at = p.visited_at ORDER BY id DESC)) AS status
FROM _page p
WHERE (state = {state.error} OR state IN ({state.ok}, {state.redirect}) AND failures > 0) AND kind IN ({kind.page}, {kind.listing});

-- Each URL that fails, at once or after redirects.
CREATE VIEW _broken AS
SELECT id AS page, url AS final_url, status, reason FROM _failed
UNION ALL
SELECT e.start, final.url, final.status, final.reason
FROM _redirect_ends e CROSS JOIN _failed final ON final.id = e.final;

-- One row for a pair of different pages, although a pair may be linked both with and without nofollow.
-- It is nofollow only if all its links are.
-- A hint is a link that no visitor can click, such as rel=next or a refresh.
CREATE VIEW _linked AS
SELECT source, target, nofollow, ifnull((SELECT value FROM json_each(anchors) WHERE value <> ''), '') AS anchor,
       anchors = '[]' AS is_hint
FROM _link l
WHERE source <> target AND NOT EXISTS (
    SELECT 1 FROM _link other WHERE l.nofollow AND other.source = l.source AND other.target = l.target AND NOT other.nofollow);

-- The links that a visitor can click.
CREATE VIEW _clickable AS
SELECT source, target, nofollow, anchor FROM _linked WHERE NOT is_hint;

CREATE VIEW broken_links (
    -- Each page and a URL that it links to whose last visit failed, at once or after redirects.
    source_url,      -- The page that has the link
    source_pagerank, -- Its rank
    target_url,      -- The URL as linked
    anchor,          -- The link's text
    final_url,       -- The URL that failed, after any redirects
    status,          -- The HTTP status; NULL without a response
    reason           -- Why it failed
) AS
SELECT source.url AS source_url, source.rank AS source_pagerank,
       (SELECT url FROM _page WHERE id = l.target) AS target_url,
       l.anchor, l.final_url, l.status, l.reason
FROM (SELECT l.source, l.target, l.anchor, b.final_url, b.status, b.reason
      FROM _broken b CROSS JOIN _clickable l ON l.target = b.page) l
CROSS JOIN _page source ON source.id = l.source
ORDER BY source.rank DESC, source.id, l.target;

-- The redirect that closes a loop is stored as an error.
CREATE VIEW _loop_closers AS
SELECT id, url, reason, loops_to
FROM _page WHERE state = {state.error} AND kind IN ({kind.page}, {kind.listing}) AND loops_to IS NOT NULL;

-- Each URL in a loop or leading into one, with its chain up to the first URL that comes again.
CREATE VIEW _redirect_loops AS
WITH RECURSIVE looping(id, url, reason) AS (
    SELECT id, url, reason FROM _loop_closers
    UNION ALL
    SELECT p.id, p.url, looping.reason FROM looping JOIN _page p ON p.redirect_to = looping.id AND p.state = {state.redirect} AND p.failures = 0
), walk(start, reason, at, hops, chain, closed) AS (
    SELECT id, reason, id, 0, url, 0 FROM looping
    UNION ALL
    SELECT walk.start, walk.reason, next.id, walk.hops + 1, walk.chain || ' -> ' || next.url,
           instr(' ' || walk.chain || ' ', ' ' || next.url || ' ')
    FROM walk JOIN _page next ON next.id = ifnull(
        (SELECT redirect_to FROM _page WHERE id = walk.at AND state = {state.redirect}),
        (SELECT loops_to FROM _loop_closers WHERE id = walk.at))
    WHERE NOT walk.closed
)
SELECT start, max(hops) AS hops, chain, reason FROM walk GROUP BY start;

-- A loop has no final URL. The middle of a chain has a row of its own only if a page links to it.
CREATE VIEW redirect_chains (
    -- Each URL that takes two or more redirects, or loops.
    url,          -- Where the chain starts
    final_url,    -- Where it ends; NULL for a loop
    hops,         -- The number of redirects
    chain,        -- Its URLs, in a loop up to the first that comes again
    final_status, -- The HTTP status at its end
    final_reason, -- What is wrong there, if anything
    links         -- The pages that link to its start
) AS
SELECT p.url, e.final_url, e.hops, e.chain, e.final_status, e.final_reason,
       (SELECT count(*) FROM _linked WHERE target = p.id) AS links
FROM (SELECT start, e.hops, chain, final.url AS final_url, final.reason AS final_reason,
             iif(failed.id IS NULL, final.status, failed.status) AS final_status
      FROM _redirect_ends e CROSS JOIN _page final ON final.id = e.final LEFT JOIN _failed failed ON failed.id = e.final
      WHERE e.hops > 1 AND NOT EXISTS (SELECT 1 FROM _loop_closers WHERE id = e.final)
      UNION ALL
      SELECT start, hops, chain, NULL, reason, NULL FROM _redirect_loops) e
CROSS JOIN _page p ON p.id = e.start
WHERE links > 0 OR p.found IN ({found.seed}, {found.guessed_seed})
   OR NOT EXISTS (SELECT 1 FROM _page earlier WHERE earlier.redirect_to = p.id AND earlier.state = {state.redirect})
ORDER BY e.hops DESC, links DESC, p.id;

CREATE VIEW _copies AS
SELECT p.id AS page, k.id AS class, k.canonical, k.content = c.id AS exact
FROM _class k CROSS JOIN _content c ON c.class = k.id CROSS JOIN _page p ON p.content = c.id
WHERE k.size > 1 AND p.id <> k.canonical;

-- The date of each page that names itself as the canonical. SQLite does not read a zone such as +0200, so that is left off.
CREATE VIEW _claims AS
SELECT f.page, ifnull(unixepoch(f.published), unixepoch(substr(f.published, 1, 19))) AS published
FROM _facts f CROSS JOIN _pages p ON p.id = f.page WHERE p.names_itself AND NOT p.noindex;

-- Each canonical that is a clone, with its original: both name themselves, and the original was published first.
CREATE VIEW _clones AS
SELECT page AS original, canonical AS clone, min(published) AS published
FROM (SELECT page, canonical, (SELECT published FROM _claims WHERE page = c.page) AS published FROM _copies c) c
WHERE published < (SELECT published FROM _claims WHERE page = c.canonical)
GROUP BY canonical;

-- The URLs that lead to a copy: its own, and those of permanent redirects to it.
-- An original changes places with its clone, since links should go to the original whichever was elected.
CREATE VIEW _copy_targets AS
WITH copy AS MATERIALIZED (
    SELECT iif(c.page = original, clone, c.page) AS page, ifnull(original, c.canonical) AS canonical, c.exact,
           (SELECT handled FROM _pages WHERE id = c.page) AS handled
    FROM _copies c LEFT JOIN _clones ON clone = c.canonical)
SELECT t.page, (SELECT url FROM _page WHERE id = t.page) AS url, (SELECT url FROM _page WHERE id = t.canonical) AS canonical_url,
       iif(t.exact, 'exact', 'near') AS duplicate, t.handled
FROM (SELECT page, canonical, exact, handled FROM copy
      UNION ALL
      SELECT alias.id, canonical, exact, handled FROM copy CROSS JOIN _page alias ON alias.lands_on = copy.page) t;

CREATE VIEW links_to_copies (
    -- Each page and a copy that it links to, directly or through permanent redirects.
    source_url,      -- The page that has the link
    source_pagerank, -- Its rank
    target_url,      -- The URL as linked
    anchor,          -- The link's text
    canonical_url,   -- Where the link should go
    duplicate,       -- `exact` or `near`
    handled          -- Whether the copy is `noindex` or names its canonical
) AS
WITH copy AS MATERIALIZED (SELECT * FROM _copy_targets)
SELECT source.url AS source_url, source.rank AS source_pagerank, copy.url AS target_url,
       l.anchor, copy.canonical_url, copy.duplicate, copy.handled
FROM copy CROSS JOIN _clickable l ON l.target = copy.page CROSS JOIN _page source ON source.id = l.source
WHERE NOT (l.nofollow AND copy.handled)
ORDER BY source.rank DESC, source.id, l.target;

-- A declared URL is judged only if it was fetched, as a skipped one was if it has a status and no hold.
CREATE VIEW _canonical_issues AS
SELECT p.id, k.canonical, p.declared_url, failed.reason AS failure, final.url AS final_url, final.declared_url AS onward_url,
       (SELECT class FROM _content WHERE id = named.content) IS k.id AS same_class,
       CASE WHEN p.declared IS NULL THEN 'invalid'
            WHEN failed.id IS NOT NULL THEN 'broken'
            WHEN named.state = {state.redirect} THEN 'redirect'
            WHEN named.id = p.id AND (SELECT names_itself FROM _pages WHERE id = k.canonical) AND NOT p.noindex THEN 'each_names_itself'
            WHEN named.noindex THEN 'noindex'
            WHEN named.declared <> named.id THEN iif(named.declared = p.id, 'loop', 'chain')
            WHEN (SELECT class FROM _content WHERE id = named.content) = k.id THEN 'not_elected'
            ELSE 'other_content' END AS cause
FROM _page p
LEFT JOIN _page named ON named.id = p.declared
LEFT JOIN _redirect_ends e ON e.start = p.declared
LEFT JOIN _page final ON final.id = ifnull(e.final, p.declared)
LEFT JOIN _failed failed ON failed.id = final.id
LEFT JOIN _content c ON c.id = p.content
LEFT JOIN _class k ON k.id = c.class
WHERE p.declared_url IS NOT NULL
  AND (p.declared IS NULL OR failed.id IS NOT NULL
       OR p.declared <> k.canonical AND NOT (p.noindex AND p.declared = p.id) -- such a copy is handled
          AND (named.state IN ({state.ok}, {state.redirect}) OR named.state = {state.skipped} AND named.status AND named.hold = {hold.none}));

-- Of an original and its clone, the row is for the clone, whichever was elected.
CREATE VIEW canonical_issues (
    -- Each page whose `rel=canonical` is invalid, is broken, or is not the elected canonical.
    url,                -- The page
    pagerank,           -- Its rank
    problem,            -- `invalid`, `broken`, `redirect`, `noindex`, `loop`, `chain` or `differs`
    declared_canonical, -- What its `rel=canonical` names
    canonical_url,      -- The elected page of its class
    reason,             -- The problem in words
    cause               -- As `problem`, but for `differs` it is `other_content`, `not_elected` or `each_names_itself`
) AS
SELECT p.url, p.rank AS pagerank,
       iif(cause IN ('each_names_itself', 'not_elected', 'other_content'), 'differs', cause) AS problem,
       p.declared_url AS declared_canonical, canonical_url,
       CASE cause WHEN 'invalid' THEN 'it is not a usable http or https URL'
                  WHEN 'broken' THEN failure
                  WHEN 'redirect' THEN 'it redirects to ' || final_url
                  WHEN 'noindex' THEN 'it asks not to be indexed; ' || outcome
                  WHEN 'loop' THEN 'it declares this page in turn; ' || outcome
                  WHEN 'chain' THEN 'it declares ' || onward_url || ' in turn; ' || outcome
                  WHEN 'each_names_itself' THEN iif(is_earlier,
                      'it repeats ' || (SELECT url FROM _page WHERE id = i.id) || ', which was published earlier',
                      'it has the same content as ' || canonical_url) || ', and each names itself'
                  ELSE outcome END AS reason,
       cause
FROM (SELECT i.*, canonical.url AS canonical_url,
             iif(same_class, canonical.url || ' was elected instead', 'its content is not the same') AS outcome,
             cause = 'each_names_itself' AND i.id IN (SELECT original FROM _clones) AS is_earlier
      FROM _canonical_issues i LEFT JOIN _page canonical ON canonical.id = i.canonical) i
CROSS JOIN _page p ON p.id = iif(is_earlier, i.canonical, i.id)
ORDER BY p.rank DESC, p.id;

CREATE VIEW repeated_titles (
    -- Each document whose title another document has too.
    title,    -- The title
    pages,    -- How many documents have it
    url,      -- One of them
    pagerank  -- Its rank
) AS
SELECT d.title, repeated.pages, p.url, p.rank AS pagerank
FROM (SELECT title, count(*) AS pages FROM _document WHERE title <> '' GROUP BY title HAVING pages > 1) repeated
JOIN _document d ON d.title = repeated.title
JOIN _page p ON p.id = d.page
ORDER BY repeated.pages DESC, d.title, p.rank DESC, p.id;

-- What sitemaps list. A feed is a sitemap only if robots.txt or a sitemap index names it.
-- An llms.txt is none: it is meant to list Markdown copies that no page links to.
CREATE VIEW _sitemap_entries AS
SELECT listing, page FROM _entry
WHERE listing NOT IN (
    SELECT p.id FROM _feed JOIN _page p ON p.id = _feed.page WHERE p.found NOT IN ({found.crawler}, {found.listing}))
  AND listing NOT IN (SELECT id FROM _page WHERE id IN (SELECT DISTINCT listing FROM _entry) AND url GLOB '*/llms.txt');

-- No sitemap lists those that robots.txt names. A sitemap may redirect, if it ends well.
-- A page may name its own path on a site outside the crawl, as a staging copy does.
CREATE VIEW sitemap_issues (
    -- Each entry of a sitemap that does not belong there, and each sitemap that fails.
    url,         -- The entry
    sitemap_url, -- The sitemap that lists it; NULL for a sitemap that no index lists
    problem,     -- `broken`, `blocked`, `redirect`, `noindex` or `copy`
    status,      -- The entry's HTTP status
    reason,      -- The problem in words
    cause        -- As `problem`, but `other_canonical` for a page that is no copy and declares another URL
) AS
SELECT url, (SELECT url FROM _page WHERE id = listing) AS sitemap_url, iif(cause = 'other_canonical', 'copy', cause) AS problem, status,
       CASE cause WHEN 'redirect' THEN 'it redirects to ' || final_url
                  WHEN 'noindex' THEN 'it asks not to be indexed'
                  WHEN 'copy' THEN 'its canonical is ' || (SELECT url FROM _page WHERE id = canonical)
                  WHEN 'other_canonical' THEN 'its rel=canonical names ' || declared_url
                  ELSE reason END AS reason,
       cause
FROM (SELECT p.url, listed.listing, k.canonical, p.declared_url, (SELECT url FROM _page WHERE id = e.final) AS final_url,
             iif(failed.id IS NULL, p.status, failed.status) AS status, ifnull(failed.reason, p.reason) AS reason,
             CASE WHEN failed.id IS NOT NULL THEN 'broken'
                  WHEN p.state = {state.blocked} THEN 'blocked'
                  WHEN p.kind = {kind.listing} THEN NULL
                  WHEN p.state = {state.redirect} THEN 'redirect'
                  WHEN EXISTS (SELECT 1 FROM _noindex WHERE id = p.id) THEN 'noindex'
                  WHEN k.canonical <> p.id THEN iif(p.id IN (SELECT original FROM _clones), NULL, 'copy')
                  WHEN p.declared <> p.id AND EXISTS (
                      SELECT 1 FROM _page named WHERE named.id = p.declared AND named.lands_on IS NOT p.id
                      AND NOT (named.state = {state.external}
                               AND substr(named.url, 8 + instr(substr(named.url, 9), '/')) = substr(p.url, 8 + instr(substr(p.url, 9), '/'))))
                  THEN 'other_canonical' END AS cause
      FROM (SELECT page, min(listing) AS listing
            FROM (SELECT page, listing FROM _sitemap_entries
                  UNION ALL SELECT id, NULL FROM _page WHERE kind = {kind.listing} AND found = {found.crawler})
            GROUP BY page) listed
      CROSS JOIN _page p ON p.id = listed.page
      LEFT JOIN _redirect_ends e ON e.start = p.id
      LEFT JOIN _failed failed ON failed.id = ifnull(e.final, p.id)
      LEFT JOIN _content c ON c.id = p.content
      LEFT JOIN _class k ON k.id = c.class)
WHERE cause IS NOT NULL
ORDER BY problem <> 'broken', problem, url;

-- Seeds are where links start, so they are no orphans.
CREATE VIEW sitemap_orphans (
    -- Each working page in a sitemap that no other page links to.
    url,         -- The page
    sitemap_url, -- The sitemap that lists it
    status,      -- Its HTTP status
    title        -- Its title
) AS
SELECT p.url, listing.url AS sitemap_url, p.status, p.title
FROM (SELECT page, min(listing) AS listing FROM _sitemap_entries GROUP BY page) e
CROSS JOIN _page p ON p.id = e.page
CROSS JOIN _page listing ON listing.id = e.listing
WHERE p.kind = {kind.page} AND p.state = {state.ok} AND p.failures = 0 AND p.found NOT IN ({found.seed}, {found.guessed_seed}, {found.seed_redirect})
  AND NOT EXISTS (SELECT 1 FROM _linked WHERE target = p.id)
  AND NOT EXISTS (SELECT 1 FROM _page alias JOIN _linked ON target = alias.id WHERE alias.lands_on = p.id AND source <> p.id)
  AND p.id NOT IN (SELECT final FROM _redirect_ends JOIN _linked ON target = start WHERE source <> final)
ORDER BY p.url;
