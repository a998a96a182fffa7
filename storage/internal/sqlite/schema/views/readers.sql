-- The private views through which reports, exports and the inspector read. Unlike
-- the public ones, they have ids, times in Unix milliseconds, and enumerations as
-- the numbers that package urlstate defines.
--
-- Columns from other tables are subqueries rather than joins. SQLite evaluates only
-- those that a query names, so counting or sorting costs what it does on the table.

-- The known URLs, without those that the crawler made up.
CREATE VIEW _pages AS
SELECT p.id, p.url, p.host AS host_id, p.kind = {kind.listing} AS is_listing, p.state, p.reason, p.status, p.content_type,
       p.title, p.noindex, p.found,
       p.found IN ({found.seed}, {found.guessed_seed}, {found.seed_redirect}) AS is_seed,
       p.via, p.depth, p.urgency IS NOT NULL AS queued,
       p.layer, p.due, p.recheck, p.rank, p.history, p.failures, p.arrival,
       p.first_seen, p.visited_at, p.fetched_at, p.changed_at, p.fetch_count, p.change_count,
       p.redirect_to, p.lands_on, p.declared_url,
       p.reason LIKE 'needs rendering%' AS needs_rendering,
       EXISTS (SELECT 1 FROM rendering WHERE page = p.id AND served IS NOT NULL) AS rendered,
       EXISTS (SELECT 1 FROM rendering WHERE page = p.id AND problem IS NOT NULL) AS render_failed,
       (SELECT class FROM content WHERE id = p.content) AS class_id,
       (SELECT k.size FROM content c JOIN class k ON k.id = c.class WHERE c.id = p.content) AS class_size,
       (SELECT iif(k.content = c.id, 'exact', 'near') FROM content c JOIN class k ON k.id = c.class
        WHERE c.id = p.content AND k.canonical <> p.id) AS duplicate,
       (SELECT c.similarity FROM content c JOIN class k ON k.id = c.class
        WHERE c.id = p.content AND k.canonical <> p.id) AS similarity,
       p.state = {state.ok} AND p.failures = 0 AS works,
       -- Whether it is kept as it was although its last visit failed.
       p.state IN ({state.ok}, {state.redirect}) AND p.failures > 0 AS failing,
       p.is_file, p.declared IS p.id OR (SELECT lands_on FROM page WHERE id = p.declared) IS p.id AS names_itself,
       -- Whether its rel=canonical names another member of its class.
       EXISTS (SELECT 1 FROM page declared
               JOIN page named ON named.id = ifnull(declared.lands_on, declared.id)
               JOIN content its ON its.id = named.content
               JOIN content own ON own.id = p.content AND own.class = its.class
               WHERE declared.id = p.declared AND named.id <> p.id) AS names_member,
       -- Whether the site marks a copy as one: it is noindex, or names its canonical or what that one names.
       p.noindex OR EXISTS (SELECT 1 FROM page declared
                            JOIN content own ON own.id = p.content
                            JOIN class k ON k.id = own.class
                            JOIN page canonical ON canonical.id = k.canonical
                            WHERE declared.id = p.declared AND declared.id <> p.id
                              AND (ifnull(declared.lands_on, declared.id) = canonical.id OR declared.id = canonical.declared)) AS handled
FROM page p
WHERE p.kind IN ({kind.page}, {kind.listing});

CREATE VIEW _classes AS
SELECT k.id, printf('%016x', k.code) AS code, k.size, k.canonical,
       (SELECT count(*) - 1 FROM page WHERE content = k.content) AS exact_copies,
       EXISTS (SELECT 1 FROM _members m JOIN _pages p ON p.id = m.page
               WHERE m.class = k.id AND p.id <> k.canonical AND NOT p.handled) AS has_unhandled
FROM class k;

CREATE VIEW _members AS
SELECT c.class, p.id AS page, p.rank, p.arrival
FROM content c CROSS JOIN page p ON p.content = c.id;

CREATE VIEW _documents AS
SELECT d.page, d.title, (SELECT text FROM text WHERE id = d.text) AS text
FROM document d;

-- Each page's content, and what it was before its last change. old_title is null
-- where only the old text is known.
CREATE VIEW _texts AS
SELECT p.id AS page, ifnull(p.title, '') AS title,
       (SELECT text FROM text WHERE id = p.text) AS text,
       (SELECT marks FROM marks WHERE page = p.id) AS marks,
       ifnull(e.at, p.changed_at) AS changed_at, e.old_title,
       (SELECT text FROM text WHERE id = p.old_text) AS old_text, e.old_marks
FROM page p LEFT JOIN last_edit e ON e.page = p.id;

-- The stored response of each page that is no sitemap or feed. Equal bodies have equal ids.
CREATE VIEW _responses AS
SELECT r.page, p.url, p.title, p.text IS NOT NULL AS has_text, ifnull(p.changed_at, p.first_seen) AS updated_at,
       r.at, r.status, r.header, r.last_modified, r.body AS body_id, b.packed, b.hash AS body_hash
FROM response r CROSS JOIN page p ON p.id = r.page CROSS JOIN body b ON b.id = r.body
WHERE p.kind = {kind.page};

-- The anchors of the links to each URL, as JSON arrays.
CREATE VIEW _link_anchors AS
SELECT target, anchors FROM link;

CREATE VIEW _elections AS
SELECT e.id, e.at, e.old_page, e.new_page, e.old_rank, e.new_rank, e.reason,
       (SELECT url FROM page WHERE id = e.old_page) AS old_url,
       (SELECT url FROM page WHERE id = e.new_page) AS new_url
FROM election_log e;

-- All requests. Those for made-up URLs, such as probes for soft 404s, are marked.
CREATE VIEW _fetches AS
SELECT id, at, page, status, changed, layer, elapsed, page IN (SELECT id FROM page WHERE kind NOT IN ({kind.page}, {kind.listing})) AS made_up
FROM fetch_log;

CREATE VIEW _changes AS
SELECT id, at, page FROM change_log;

-- All host names. Most are only linked to; crawled marks those that the crawl has had work for.
CREATE VIEW _hosts AS
SELECT id, name, paused_until, crawled FROM host;

-- Each scheme, host and port whose robots.txt was asked for.
CREATE VIEW _origins AS
SELECT url, crawl_delay, problem, failures > 0 AND outcome <> {outcome.fetched} AS unreachable FROM origin;

-- One row about the crawl as a whole.
CREATE VIEW _crawl AS
SELECT (SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'ranked_at') AS ranked_at,
       ifnull((SELECT value = 'null' FROM meta WHERE name = 'ranked'), 0) AS ranks_stale,
       -- The id up to which the change log has been thinned, and the last id that it gave out.
       ifnull((SELECT CAST(value AS INTEGER) FROM meta WHERE name = 'pruned'), 0) AS pruned,
       ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'change_log'), 0) AS last_change;
