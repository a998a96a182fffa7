-- The audit views of what pages say about themselves.

-- The pages that an earlier release read. They have facts once their bodies are analysed again.
CREATE VIEW _pages_without_facts AS
SELECT id FROM page p
WHERE state = {state.ok} AND kind = {kind.page} AND NOT EXISTS (SELECT 1 FROM facts WHERE page = p.id);

-- The pages that are noindex for the crawler, or for Google or Bing alone.
CREATE VIEW _noindex AS
SELECT id FROM page p WHERE state = {state.ok} AND (noindex OR (SELECT engine_noindex FROM facts WHERE page = p.id));

-- For each page that was read, why it would stay out of a search engine. opts_out
-- has the reasons that the page itself gives, and why_not has all.
CREATE VIEW _indexability AS
SELECT id, url, host, title, opts_out,
       coalesce(opts_out, failure, 'it is a copy of ' || original) AS why_not
FROM (SELECT p.id, p.url, p.host, p.title,
             CASE WHEN EXISTS (SELECT 1 FROM _noindex WHERE id = p.id) THEN 'it is noindex'
                  WHEN p.declared <> p.id AND (SELECT lands_on FROM page WHERE id = p.declared) IS NOT p.id
                  THEN 'its rel=canonical names ' || p.declared_url END AS opts_out,
             iif(p.failures > 0, p.reason, NULL) AS failure,
             (SELECT canonical.url FROM content c JOIN class k ON k.id = c.class JOIN page canonical ON canonical.id = k.canonical
              WHERE c.id = p.content AND k.canonical <> p.id) AS original
      FROM page p WHERE p.state = {state.ok} AND p.kind = {kind.page});

CREATE VIEW page_facts AS
SELECT p.url, f.description, f.h1, f.h1_count, f.lang, f.published, f.robots, f.words, f.bytes,
       (SELECT elapsed FROM fetch_log WHERE page = p.id ORDER BY id DESC) AS elapsed_ms,
       (SELECT count(*) FROM _clickable WHERE target = p.id) AS inlinks,
       (SELECT count(*) FROM _clickable WHERE source = p.id) AS outlinks,
       p.why_not IS NULL AS indexable, p.why_not
FROM _indexability p CROSS JOIN facts f ON f.page = p.id;

CREATE VIEW extracted AS
SELECT p.url, json_extract(item.value, '$.name') AS name, json_extract(item.value, '$.value') AS value
FROM page p CROSS JOIN facts f ON f.page = p.id CROSS JOIN json_each(f.extracted) item;

-- An object of several types has a row for each. One that nests too deeply for SQLite must not fail the whole view.
CREATE VIEW structured_data AS
SELECT p.url, kind.value AS type, item.value AS json
FROM page p
CROSS JOIN facts f ON f.page = p.id
CROSS JOIN json_each(iif(json_valid(f.structured_data), f.structured_data, NULL)) item
LEFT JOIN json_each(item.value, '$."@type"') kind;

CREATE VIEW indexing_issues AS
SELECT url, iif(state = {state.ok}, 'noindex_seed', 'blocked_seed') AS problem,
       iif(state = {state.ok}, ifnull((SELECT robots FROM facts WHERE page = p.id), 'noindex'), reason) AS reason
FROM _pages p
WHERE is_seed AND (state = {state.blocked} OR EXISTS (SELECT 1 FROM _noindex WHERE id = p.id))
UNION ALL
SELECT p.url, 'conflicting_canonicals', 'it names ' || (SELECT group_concat(value, ' and ') FROM json_each(f.canonicals))
FROM facts f CROSS JOIN page p ON p.id = f.page
WHERE f.canonicals IS NOT NULL;

-- An alternate that is a copy is fine, as a page for Britain and one for Ireland may well be.
-- A page that opts out of search engines is no language version, so nothing needs to name it in turn.
CREATE VIEW hreflang_issues AS
SELECT url, alternate_url, lang, problem
FROM (SELECT p.url, json_extract(a.value, '$.url') AS alternate_url, json_extract(a.value, '$.lang') AS lang,
             CASE WHEN json_extract(a.value, '$.bad_lang') THEN 'invalid_lang'
                  WHEN json_extract(a.value, '$.bad_url')
                    OR other.id IN (SELECT page FROM _broken) OR other.id IN (SELECT id FROM _broken_external) THEN 'broken'
                  WHEN p.opts_out IS NOT NULL OR other.id = p.id THEN NULL
                  WHEN other.state IN ({state.redirect}, {state.blocked})
                    OR (SELECT opts_out FROM _indexability WHERE id = other.id) IS NOT NULL THEN 'not_indexable'
                  WHEN (SELECT NOT instr(ifnull(alternates, ''), json_quote(p.url)) FROM facts WHERE page = other.id)
                  THEN 'no_return_link' END AS problem
      FROM facts f
      CROSS JOIN _indexability p ON p.id = f.page
      CROSS JOIN json_each(f.alternates) a
      LEFT JOIN page other ON other.url = json_extract(a.value, '$.url')
      WHERE f.alternates IS NOT NULL)
WHERE problem IS NOT NULL;

CREATE VIEW page_issues AS
WITH indexable AS MATERIALIZED (
    SELECT p.id, p.url, p.host, p.title IS NULL AS untitled, f.description, f.h1_count, f.words
    FROM _indexability p CROSS JOIN facts f ON f.page = p.id WHERE f.html AND p.why_not IS NULL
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
WHERE host IN (SELECT host FROM listed JOIN page ON id = listed.page) AND id NOT IN listed;

-- Each document, with the earlier one that it is most like. One that would then be in no row comes last, with a
-- later one. Two classes can each have a later member that is like the other, and such a pair has one row.
CREATE VIEW similar_pages AS
WITH pair AS MATERIALIZED (
    SELECT k.canonical AS later, its.canonical AS earlier, json_extract(s.value, '$[2]') AS similarity, c.id AS arrival
    FROM content c
    CROSS JOIN class k ON k.id = c.class
    CROSS JOIN document d ON d.page = k.canonical
    CROSS JOIN json_each(c.similar) s
    CROSS JOIN content near ON near.id = json_extract(s.value, '$[0]') AND near.fingerprint = json_extract(s.value, '$[1]')
    CROSS JOIN class its ON its.id = near.class AND its.id <> k.id
    CROSS JOIN document other ON other.page = its.canonical
    WHERE c.similar IS NOT NULL
), closest AS MATERIALIZED (SELECT later, earlier, max(similarity) AS similarity, arrival FROM pair GROUP BY later)
SELECT (SELECT url FROM page WHERE id = page) AS url, (SELECT url FROM page WHERE id = other) AS other_url, similarity
FROM (SELECT later AS page, earlier AS other, similarity, min(arrival) AS arrival FROM closest
      GROUP BY min(later, earlier), max(later, earlier)
      UNION ALL
      SELECT earlier, later, max(similarity), NULL FROM pair
      WHERE earlier NOT IN (SELECT later FROM closest UNION ALL SELECT earlier FROM closest) GROUP BY earlier)
ORDER BY arrival NULLS LAST;

-- What a comparison of two crawls looks at. The status is NULL where it would mislead, as the 200 of a meta refresh would.
CREATE VIEW _snapshots AS
SELECT p.id, p.url, iif(failed.id IS NULL, {state.name p.state}, 'error') AS state,
       ifnull(CASE WHEN failed.id IS NOT NULL THEN nullif(failed.status, 200)
                   WHEN p.state = {state.redirect} THEN nullif(p.status, 200)
                   WHEN p.state <> {state.blocked} THEN p.status END, 0) AS status,
       p.state = {state.ok} AND failed.id IS NULL AS was_read, f.page IS NOT NULL AS has_facts,
       EXISTS (SELECT 1 FROM _noindex WHERE id = p.id) AS noindex,
       ifnull(p.title, '') AS title, ifnull(f.description, '') AS description, ifnull(f.h1, '') AS h1,
       ifnull(p.declared_url, '') AS canonical, ifnull((SELECT hash FROM text WHERE id = p.text), '') AS text_hash
FROM page p LEFT JOIN _failed failed ON failed.id = p.id LEFT JOIN facts f ON f.page = p.id
WHERE p.kind = {kind.page} AND p.state <> {state.external}
  AND (p.state <> {state.skipped} OR p.status IS NOT NULL AND p.hold = {hold.none});
