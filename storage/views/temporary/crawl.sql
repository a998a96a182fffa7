-- The crawl as a whole, and its sites.

-- One row about the crawl as a whole.
CREATE TEMP VIEW _crawl AS
SELECT (SELECT CAST(value AS INTEGER) FROM _meta WHERE name = 'ranked_at') AS ranked_at,
       ifnull((SELECT value = 'null' FROM _meta WHERE name = 'ranked'), 0) AS ranks_stale,
       -- The id up to which the change log has been thinned, and the last id that it gave out.
       ifnull((SELECT CAST(value AS INTEGER) FROM _meta WHERE name = 'pruned'), 0) AS pruned,
       -- The last entry up to there that is about a document.
       ifnull((SELECT CAST(value AS INTEGER) FROM _meta WHERE name = 'pruned_documents'), 0) AS pruned_documents,
       ifnull((SELECT seq FROM sqlite_sequence WHERE name = '_change_log'), 0) AS last_change;

-- All host names. Most are only linked to; crawled marks those that the crawl has had work for.
CREATE TEMP VIEW _hosts AS
SELECT id, name, paused_until, crawled, admitted FROM _host;

-- Each scheme, host and port whose robots.txt was asked for.
CREATE TEMP VIEW _origins AS
SELECT url, crawl_delay, problem, failures > 0 AND outcome <> {outcome.fetched} AS unreachable, withheld FROM _origin;

-- The sites whose documents are held through an outage.
CREATE TEMP VIEW _outages AS
SELECT origin, since, problem, (SELECT count(*) FROM _held_page h WHERE h.origin = o.origin) AS pages
FROM _outage o
WHERE accepted_at IS NULL
  AND EXISTS (SELECT 1 FROM _page WHERE url >= o.origin || '/' AND url < o.origin || '0' AND due IS NOT NULL); -- or it was removed
