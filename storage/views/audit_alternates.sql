-- The audit's check of hreflang.

-- The alternates of each page, as JSON arrays of visit.Alternate: those of its head and its
-- Link header, and those that each sitemap gives for it.
CREATE VIEW _alternate_lists AS
SELECT page, alternates FROM _facts WHERE alternates IS NOT NULL
UNION ALL
SELECT page, alternates FROM _listed_alternates WHERE alternates IS NOT NULL;

-- Each alternate of a page that was read, with what the crawl knows of its URL.
CREATE VIEW _alternates AS
SELECT p.url, p.opts_out, a.value ->> 'url' AS alternate_url, a.value ->> 'lang' AS lang,
       a.value ->> 'bad_lang' AS has_bad_lang,
       a.value ->> 'relative' AS is_relative,
       a.value ->> 'bad_url' OR other.id IN (SELECT page FROM _broken) OR other.id IN (SELECT id FROM _broken_external) AS is_broken,
       other.id = p.id AS is_the_page,
       other.state IN ({state.redirect}, {state.blocked})
           OR (SELECT opts_out FROM _indexability WHERE id = other.id) IS NOT NULL AS is_not_indexable,
       EXISTS (SELECT 1 FROM _facts WHERE page = other.id) AS was_read,
       -- Looking for the URL in the JSON's text is many times as fast as parsing that.
       EXISTS (SELECT 1 FROM _alternate_lists WHERE page = other.id AND instr(alternates, json_quote(p.url))) AS names_the_page
FROM _alternate_lists list
CROSS JOIN _indexability p ON p.id = list.page
CROSS JOIN json_each(list.alternates) a
LEFT JOIN _page other ON other.url = a.value ->> 'url';

-- An alternate that is a copy is fine, as a page for Britain and one for Ireland may well be.
-- A page that opts out of search engines is no language version, so nothing needs to name it.
CREATE VIEW hreflang_issues (
    -- Each `hreflang` alternate with a problem, whether a tag, a header or a sitemap gives it.
    url,           -- The page that has the alternate
    alternate_url, -- The alternate; for `no_self_link`, the page itself
    lang,          -- Its language code; NULL for `no_self_link`
    problem        -- `invalid_lang`, `broken`, `relative_url`, `not_indexable`, `no_return_link`, `no_self_link` or `in_body`
) AS
WITH judged AS (
    SELECT url, alternate_url, lang,
           CASE WHEN has_bad_lang THEN 'invalid_lang'
                WHEN is_broken THEN 'broken'
                WHEN is_relative THEN 'relative_url'
                WHEN opts_out IS NOT NULL OR is_the_page THEN NULL
                WHEN is_not_indexable THEN 'not_indexable'
                WHEN was_read AND NOT names_the_page THEN 'no_return_link' END AS problem
    FROM _alternates
)
SELECT url, alternate_url, lang, problem FROM judged WHERE problem IS NOT NULL
UNION
SELECT p.url, p.url, NULL, 'no_self_link'
FROM _alternate_lists list CROSS JOIN _indexability p ON p.id = list.page
WHERE p.opts_out IS NULL
  AND NOT EXISTS (SELECT 1 FROM _alternate_lists WHERE page = p.id AND instr(alternates, json_quote(p.url)))
UNION
SELECT p.url, a.value ->> 'url', a.value ->> 'lang', 'in_body'
FROM _facts f CROSS JOIN _page p ON p.id = f.page CROSS JOIN json_each(f.body_alternates) a
WHERE f.body_alternates IS NOT NULL;
