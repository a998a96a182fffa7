-- The views of pages, classes, links and the logs.
-- A view whose name starts with an underscore is private.

CREATE VIEW pages AS
SELECT p.url,
       h.name AS host,
       {state.name p.state} AS state,
       p.reason, p.status, p.content_type, p.title,
       CASE WHEN p.depth < {depth.unlinked} THEN p.depth END AS depth,
       {layer.name p.layer} AS layer,
       p.rank AS pagerank,
       CASE WHEN c.id IS NOT NULL THEN printf('%016x', c.fingerprint) END AS fingerprint,
       CASE WHEN k.id IS NOT NULL THEN printf('%016x', k.code) END AS class,
       canonical.url AS canonical_url,
       CASE WHEN k.canonical <> p.id THEN iif(k.content = p.content, 'exact', 'near') END AS duplicate,
       CASE WHEN k.canonical <> p.id THEN c.similarity END AS similarity,
       p.declared_url AS declared_canonical,
       CASE WHEN p.state = {state.redirect} THEN (SELECT url FROM page WHERE id = p.redirect_to) END AS redirect_to,
       datetime(p.first_seen / 1000, 'unixepoch') AS first_seen,
       datetime(p.fetched_at / 1000, 'unixepoch') AS last_fetched,
       datetime(p.changed_at / 1000, 'unixepoch') AS last_changed,
       datetime(iif(p.urgency IS NULL, max(p.due, p.visited_at), p.first_seen) / 1000, 'unixepoch') AS next_fetch,
       p.fetch_count, p.change_count,
       {kind.name p.kind} AS kind,
       p.noindex,
       (SELECT url FROM page WHERE id = p.via) AS found_on,
       EXISTS (SELECT 1 FROM rendering WHERE page = p.id AND served IS NOT NULL) AS rendered
FROM page p
LEFT JOIN host h ON h.id = p.host
LEFT JOIN content c ON c.id = p.content
LEFT JOIN class k ON k.id = c.class
LEFT JOIN page canonical ON canonical.id = k.canonical
WHERE p.kind IN ({kind.page}, {kind.listing});

CREATE VIEW classes AS
SELECT printf('%016x', k.code) AS class,
       canonical.url AS canonical_url,
       k.size,
       (SELECT sum(p.rank) FROM content c JOIN page p ON p.content = c.id WHERE c.class = k.id) AS pagerank
FROM class k
JOIN content own ON own.id = k.content AND own.class = k.id
JOIN page canonical ON canonical.id = k.canonical AND canonical.content = own.id;

CREATE VIEW documents AS
SELECT p.url, d.title, t.text
FROM document d
JOIN page p ON p.id = d.page
JOIN text t ON t.id = d.text;

CREATE VIEW links AS
SELECT source.url AS source_url, target.url AS target_url, anchor.value AS anchor, l.nofollow
FROM link l
JOIN page source ON source.id = l.source
JOIN page target ON target.id = l.target
JOIN json_each(l.anchors) anchor;

-- For each link target, the page that gets the credit: the end of its
-- permanent redirects, and then that page's canonical.
CREATE VIEW _credit AS
SELECT canonical.id AS page, canonical.url, member.id AS target
FROM page canonical
JOIN content own ON own.id = canonical.content
JOIN class k ON k.id = own.class AND k.canonical = canonical.id
JOIN content c ON c.class = k.id
JOIN page member ON member.content = c.id
UNION ALL
SELECT canonical.id, canonical.url, alias.id
FROM page canonical
JOIN content own ON own.id = canonical.content
JOIN class k ON k.id = own.class AND k.canonical = canonical.id
JOIN content c ON c.class = k.id
JOIN page member ON member.content = c.id
JOIN page alias ON alias.lands_on = member.id
UNION ALL
SELECT id, url, id FROM page WHERE content IS NULL AND lands_on IS NULL
UNION ALL
SELECT p.id, p.url, alias.id FROM page p JOIN page alias ON alias.lands_on = p.id WHERE p.content IS NULL;

CREATE VIEW anchors AS
SELECT credit.url, anchor.value AS anchor, count(*) AS links
FROM _credit credit
JOIN link l ON l.target = credit.target
JOIN json_each(l.anchors) anchor
WHERE anchor.value <> ''
GROUP BY credit.url, anchor.value;

CREATE VIEW elections AS
SELECT datetime(e.at / 1000, 'unixepoch') AS at,
       old.url AS old_url, new.url AS new_url,
       printf('%016x', e.old_code) AS old_class, printf('%016x', e.new_code) AS new_class,
       e.old_rank AS old_pagerank, e.new_rank AS new_pagerank, e.reason
FROM election_log e
JOIN page old ON old.id = e.old_page
JOIN page new ON new.id = e.new_page;

CREATE VIEW fetches AS
SELECT datetime(f.at / 1000, 'unixepoch') AS at, p.url, f.status, f.changed,
       {layer.name f.layer} AS layer,
       f.elapsed AS elapsed_ms
FROM fetch_log f
JOIN page p ON p.id = f.page
WHERE p.kind IN ({kind.page}, {kind.listing});

CREATE VIEW changes AS
SELECT c.id, datetime(c.at / 1000, 'unixepoch') AS at, p.url,
       {change.name c.kind} AS kind
FROM change_log c
JOIN page p ON p.id = c.page;

CREATE VIEW url_rules AS
SELECT path, name AS parameter, {param.name verdict} AS state, agreements,
       datetime(since / 1000, 'unixepoch') AS since,
       (SELECT count(*) FROM page
        WHERE url > path || '?' AND url < path || '@' AND hold = {hold.param} AND verdict = {param.active}) AS skipped
FROM param
WHERE verdict IN ({param.active}, {param.withdrawn});

CREATE VIEW workers AS
SELECT name, state, reason, datetime(seen_at / 1000, 'unixepoch') AS last_seen, visits FROM worker;
