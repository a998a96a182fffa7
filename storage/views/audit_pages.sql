-- The audit's checks of what pages say about themselves.

CREATE VIEW indexing_issues (
    -- Each seed that search engines may not index, and each page that names several canonicals.
    url,     -- The page
    problem, -- `noindex_seed`, `blocked_seed` or `conflicting_canonicals`
    reason   -- The problem in words
) AS
SELECT url, iif(state = {state.ok}, 'noindex_seed', 'blocked_seed') AS problem,
       iif(state = {state.ok}, ifnull((SELECT robots FROM _facts WHERE page = p.id), 'noindex'), reason) AS reason
FROM _pages p
WHERE is_seed AND (state = {state.blocked} OR EXISTS (SELECT 1 FROM _noindex WHERE id = p.id))
UNION ALL
SELECT p.url, 'conflicting_canonicals', 'it names ' || (SELECT group_concat(value, ' and ') FROM json_each(f.canonicals))
FROM _facts f CROSS JOIN _page p ON p.id = f.page
WHERE f.canonicals IS NOT NULL;

-- An alternate that is a copy is fine, as a page for Britain and one for Ireland may well be.
-- A page that opts out of search engines is no language version, so nothing needs to name it in turn.
CREATE VIEW hreflang_issues (
    -- Each `hreflang` alternate with a problem.
    url,           -- The page that names it
    alternate_url, -- The alternate
    lang,          -- Its language code
    problem        -- `invalid_lang`, `broken`, `not_indexable` or `no_return_link`
) AS
SELECT url, alternate_url, lang, problem
FROM (SELECT p.url, json_extract(a.value, '$.url') AS alternate_url, json_extract(a.value, '$.lang') AS lang,
             CASE WHEN json_extract(a.value, '$.bad_lang') THEN 'invalid_lang'
                  WHEN json_extract(a.value, '$.bad_url')
                    OR other.id IN (SELECT page FROM _broken) OR other.id IN (SELECT id FROM _broken_external) THEN 'broken'
                  WHEN p.opts_out IS NOT NULL OR other.id = p.id THEN NULL
                  WHEN other.state IN ({state.redirect}, {state.blocked})
                    OR (SELECT opts_out FROM _indexability WHERE id = other.id) IS NOT NULL THEN 'not_indexable'
                  WHEN (SELECT NOT instr(ifnull(alternates, ''), json_quote(p.url)) FROM _facts WHERE page = other.id)
                  THEN 'no_return_link' END AS problem
      FROM _facts f
      CROSS JOIN _indexability p ON p.id = f.page
      CROSS JOIN json_each(f.alternates) a
      LEFT JOIN _page other ON other.url = json_extract(a.value, '$.url')
      WHERE f.alternates IS NOT NULL)
WHERE problem IS NOT NULL;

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

-- Each document, with the earlier one that it is most like. One that would then be in no row comes last, with a
-- later one. Two classes can each have a later member that is like the other, and such a pair has one row.
CREATE VIEW similar_pages (
    -- Each document and one that it is much like, although the two were kept apart.
    url,        -- The document
    other_url,  -- The one that it is like
    similarity  -- The share of their text that both have, from 0 to 1
) AS
WITH pair AS MATERIALIZED (
    SELECT k.canonical AS later, its.canonical AS earlier, json_extract(s.value, '$[2]') AS similarity, c.id AS arrival
    FROM _content c
    CROSS JOIN _class k ON k.id = c.class
    CROSS JOIN _document d ON d.page = k.canonical
    CROSS JOIN json_each(c.similar) s
    CROSS JOIN _content near ON near.id = json_extract(s.value, '$[0]') AND near.fingerprint = json_extract(s.value, '$[1]')
    CROSS JOIN _class its ON its.id = near.class AND its.id <> k.id
    CROSS JOIN _document other ON other.page = its.canonical
    WHERE c.similar IS NOT NULL
), closest AS MATERIALIZED (SELECT later, earlier, max(similarity) AS similarity, arrival FROM pair GROUP BY later)
SELECT (SELECT url FROM _page WHERE id = page) AS url, (SELECT url FROM _page WHERE id = other) AS other_url, similarity
FROM (SELECT later AS page, earlier AS other, similarity, min(arrival) AS arrival FROM closest
      GROUP BY min(later, earlier), max(later, earlier)
      UNION ALL
      SELECT earlier, later, max(similarity), NULL FROM pair
      WHERE earlier NOT IN (SELECT later FROM closest UNION ALL SELECT earlier FROM closest) GROUP BY earlier)
ORDER BY arrival NULLS LAST;
