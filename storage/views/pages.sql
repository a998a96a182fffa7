-- What is known of each URL.

CREATE VIEW pages (
    -- Every known URL, fetched or not.
    url,                -- The normalised URL
    host,               -- Its host name, without the port
    state,              -- `queued`, `ok`, `redirect`, `error`, `blocked` (by robots.txt), `skipped` or `external`
    reason,             -- Why it was not read, or not in full
    status,             -- The HTTP status of its last response
    content_type,       -- The media type of that response
    title,              -- The page's title
    depth,              -- Links from a seed; NULL if only sitemaps or feeds lead to it
    layer,              -- `base`, `daily` or `realtime`; NULL if it has no `next_fetch`
    pagerank,           -- Scaled to a mean of 1; NULL until it is ranked
    fingerprint,        -- 16 hex digits, equal for exact duplicates
    class,              -- Its class's id; NULL for a page that is not `ok` or has no text
    canonical_url,      -- The elected page of its class
    duplicate,          -- `exact` or `near`; NULL for a canonical
    similarity,         -- A copy's likeness to its canonical, from 0 to 1
    declared_canonical, -- Its `rel=canonical`
    redirect_to,        -- The next step of a redirect
    first_seen,         -- When the crawl learned of it
    last_fetched,       -- When it was last asked for
    last_changed,       -- When a fetch last found other main text. A first fetch is no change
    next_fetch,         -- When it is due
    fetch_count,        -- How often it was fetched
    change_count,       -- How many of those fetches found a change
    kind,               -- `page`, or `listing` for a sitemap or feed
    noindex,            -- Whether it asks not to be indexed
    found_on,           -- The URL that led to it
    rendered,           -- Whether it was rendered in a browser
    first_fetched       -- When it was first asked for
) AS
SELECT p.url,
       h.name AS host,
       {state.name p.state} AS state,
       p.reason, p.status, p.content_type, p.title,
       CASE WHEN p.depth < {depth.unlinked} THEN p.depth END AS depth,
       CASE WHEN p.urgency IS NOT NULL OR p.due IS NOT NULL THEN {layer.name p.layer} END AS layer,
       p.rank AS pagerank,
       CASE WHEN c.id IS NOT NULL THEN printf('%016x', c.fingerprint) END AS fingerprint,
       CASE WHEN k.id IS NOT NULL THEN printf('%016x', k.code) END AS class,
       canonical.url AS canonical_url,
       CASE WHEN k.canonical <> p.id THEN iif(k.content = p.content, 'exact', 'near') END AS duplicate,
       CASE WHEN k.canonical <> p.id THEN c.similarity END AS similarity,
       p.declared_url AS declared_canonical,
       CASE WHEN p.state = {state.redirect} THEN (SELECT url FROM _page WHERE id = p.redirect_to) END AS redirect_to,
       datetime(p.first_seen / 1000, 'unixepoch') AS first_seen,
       datetime(p.fetched_at / 1000, 'unixepoch') AS last_fetched,
       datetime(p.changed_at / 1000, 'unixepoch') AS last_changed,
       datetime(iif(p.urgency IS NULL, max(p.due, p.visited_at), p.first_seen) / 1000, 'unixepoch') AS next_fetch,
       p.fetch_count, p.change_count,
       {kind.name p.kind} AS kind,
       p.noindex,
       (SELECT url FROM _page WHERE id = p.via) AS found_on,
       EXISTS (SELECT 1 FROM _rendering WHERE page = p.id AND served IS NOT NULL) AS rendered,
       datetime(p.first_fetched / 1000, 'unixepoch') AS first_fetched
FROM _page p
LEFT JOIN _host h ON h.id = p.host
LEFT JOIN _content c ON c.id = p.content
LEFT JOIN _class k ON k.id = c.class
LEFT JOIN _page canonical ON canonical.id = k.canonical
WHERE p.kind IN ({kind.page}, {kind.listing});

-- The known URLs, without those that the crawler made up, for Go code and other views. Unlike pages, it has
-- ids, times in Unix milliseconds, and enumerations as numbers. Columns from other tables are subqueries
-- rather than joins: SQLite evaluates only those that a query names, so counting costs what it does on the table.
CREATE VIEW _pages AS
SELECT p.id, p.url, p.host AS host_id, p.kind = {kind.listing} AS is_listing, p.state, p.reason, p.status, p.content_type,
       substr(p.url, 1, 7 + instr(substr(p.url, 9), '/')) AS origin, -- up to the first slash after those of http:// or https://
       p.title, p.noindex, p.found,
       p.found BETWEEN {found.seeds} AS is_seed,
       p.via, p.depth, p.urgency IS NOT NULL AS queued,
       p.layer, p.pinned, p.due, p.recheck, p.rank, p.history, p.failures, p.arrival,
       p.first_seen, p.visited_at, p.fetched_at, p.changed_at, p.fetch_count, p.change_count,
       p.redirect_to, p.lands_on, p.declared_url,
       p.obstacle = {obstacle.scripts} AND p.reason = p.note AS needs_rendering,
       EXISTS (SELECT 1 FROM _rendering WHERE page = p.id AND served IS NOT NULL) AS rendered,
       EXISTS (SELECT 1 FROM _rendering WHERE page = p.id AND problem IS NOT NULL) AS render_failed,
       (SELECT class FROM _content WHERE id = p.content) AS class_id,
       (SELECT k.size FROM _content c JOIN _class k ON k.id = c.class WHERE c.id = p.content) AS class_size,
       (SELECT iif(k.content = c.id, 'exact', 'near') FROM _content c JOIN _class k ON k.id = c.class
        WHERE c.id = p.content AND k.canonical <> p.id) AS duplicate,
       (SELECT c.similarity FROM _content c JOIN _class k ON k.id = c.class
        WHERE c.id = p.content AND k.canonical <> p.id) AS similarity,
       p.state = {state.ok} AND p.failures = 0 AS works,
       -- Whether it is kept as it was although its last visit failed.
       p.state IN ({state.ok}, {state.redirect}) AND p.failures > 0 AS failing,
       p.is_file, p.declared IS p.id OR (SELECT lands_on FROM _page WHERE id = p.declared) IS p.id AS names_itself,
       -- Whether the site marks a copy as one: it is noindex, or names its canonical or what that one names.
       p.noindex OR EXISTS (SELECT 1 FROM _page declared
                            JOIN _content own ON own.id = p.content
                            JOIN _class k ON k.id = own.class
                            JOIN _page canonical ON canonical.id = k.canonical
                            WHERE declared.id = p.declared AND declared.id <> p.id
                              AND (ifnull(declared.lands_on, declared.id) = canonical.id OR declared.id = canonical.declared)) AS handled
FROM _page p
WHERE p.kind IN ({kind.page}, {kind.listing});

CREATE VIEW fetches (
    -- Each fetch of a page, sitemap or feed.
    at,         -- When
    url,        -- What was asked for
    status,     -- 304 if the server said that it was unchanged; NULL without a response
    changed,    -- Whether it found a change
    layer,      -- The page's layer at that time
    elapsed_ms  -- How long it took, in milliseconds
) AS
SELECT datetime(f.at / 1000, 'unixepoch') AS at, p.url, f.status, f.changed,
       {layer.name f.layer} AS layer,
       f.elapsed AS elapsed_ms
FROM _fetch_log f
JOIN _page p ON p.id = f.page
WHERE p.kind IN ({kind.page}, {kind.listing});

CREATE VIEW url_rules (
    -- Query parameters that the crawl has found to change nothing.
    path,       -- The URL without its query
    parameter,  -- The parameter's name
    state,      -- `active`, or `withdrawn` once a page showed otherwise
    agreements, -- How often another value gave the same content
    since,      -- Since when it has had that state
    skipped     -- The URLs under that path that are skipped for a parameter
) AS
SELECT path, name AS parameter, {param.name verdict} AS state, agreements,
       datetime(since / 1000, 'unixepoch') AS since,
       (SELECT count(*) FROM _page
        WHERE url > path || '?' AND url < path || '@' AND hold = {hold.param} AND verdict = {param.active}) AS skipped
FROM _param
WHERE verdict IN ({param.active}, {param.withdrawn});

CREATE VIEW renderings (
    -- The pages that are rendered, or should have been at their last visit.
    url,             -- The page
    rendered,        -- Whether it was rendered in a browser
    why,             -- Why it needs rendering
    problem,         -- Why the last rendering failed, if it did
    failed_requests  -- Its failed requests for scripts and data, as a JSON array of `url` and `reason`
) AS
SELECT p.url, r.served IS NOT NULL AS rendered, r.why, r.problem, ifnull(r.failed_requests, '[]') AS failed_requests
FROM _rendering r
JOIN _page p ON p.id = r.page
WHERE p.kind = {kind.page};
