-- The audit's checks of what pages say about themselves.

CREATE VIEW indexing_issues (
    -- Each seed that fails or that search engines may not index, and each page that names several canonicals.
    url,     -- The page
    problem, -- `noindex_seed`, `blocked_seed`, `broken_seed` or `conflicting_canonicals`
    reason   -- The problem in words
) AS
SELECT url, iif(state = {state.ok}, 'noindex_seed', 'blocked_seed') AS problem,
       iif(state = {state.ok}, ifnull((SELECT robots FROM _facts WHERE page = p.id), 'noindex'), reason) AS reason
FROM _pages p
WHERE is_seed AND (state = {state.blocked} OR EXISTS (SELECT 1 FROM _noindex WHERE id = p.id))
UNION ALL
SELECT f.url, 'broken_seed', f.reason FROM _pages p CROSS JOIN _failed f ON f.id = p.id WHERE p.is_seed
UNION ALL
SELECT p.url, 'conflicting_canonicals', 'it names ' || (SELECT group_concat(value, ' and ') FROM json_each(f.canonicals))
FROM _facts f CROSS JOIN _page p ON p.id = f.page
WHERE f.canonicals IS NOT NULL;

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

CREATE VIEW page_issues (
    -- Each indexable HTML page and a problem of it.
    url,     -- The page
    problem, -- `no_title`, `no_description`, `repeated_description`, `no_h1`, `thin` or `not_in_sitemap`
    reason   -- The repeated description, or the number of words
) AS
WITH indexable AS MATERIALIZED (
    SELECT p.id, p.url, p.host, p.title IS NULL AS untitled, f.description, f.h1_count, f.words
    FROM _indexability p CROSS JOIN _facts f ON f.page = p.id WHERE f.html AND p.why_not IS NULL
), listed AS MATERIALIZED (SELECT page FROM _sitemap_entries)
SELECT url, 'no_title' AS problem, NULL AS reason FROM indexable WHERE untitled
UNION ALL
SELECT url, 'no_description', NULL FROM indexable WHERE description IS NULL
UNION ALL
SELECT url, 'repeated_description', description FROM indexable
WHERE description IN (SELECT description FROM indexable WHERE description IS NOT NULL GROUP BY description HAVING count(*) > 1)
UNION ALL
SELECT url, 'no_h1', NULL FROM indexable WHERE h1_count = 0
UNION ALL
SELECT url, 'thin', words || iif(words = 1, ' word', ' words') FROM indexable WHERE words < 100
UNION ALL
SELECT url, 'not_in_sitemap', NULL FROM indexable
WHERE host IN (SELECT host FROM listed JOIN _page ON id = listed.page) AND id NOT IN listed;
