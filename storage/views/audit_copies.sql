-- The audit's checks of copies, canonicals and pages that are alike.

-- Each member of a class other than its canonical.
CREATE VIEW _copies AS
SELECT p.id AS page, k.id AS class, k.canonical, k.content = c.id AS exact
FROM _class k CROSS JOIN _content c ON c.class = k.id CROSS JOIN _page p ON p.content = c.id
WHERE k.size > 1 AND p.id <> k.canonical;

-- The date of each page that names itself as the canonical. SQLite does not read a zone such as +0200, so that is left off.
CREATE VIEW _self_canonical_dates AS
SELECT f.page, ifnull(unixepoch(f.published), unixepoch(substr(f.published, 1, 19))) AS published
FROM _facts f CROSS JOIN _pages p ON p.id = f.page WHERE p.names_itself AND NOT p.noindex;

-- Each canonical that is a clone, with its original: both name themselves, and the original was published first.
CREATE VIEW _clones AS
WITH copy AS (SELECT page, canonical, (SELECT published FROM _self_canonical_dates WHERE page = c.page) AS published FROM _copies c)
SELECT page AS original, canonical AS clone, min(published) AS published
FROM copy
WHERE published < (SELECT published FROM _self_canonical_dates WHERE page = copy.canonical)
GROUP BY canonical;

-- The URLs that lead to a copy: its own, and those of permanent redirects to it.
-- An original changes places with its clone, since links should go to the original whichever was elected.
CREATE VIEW _copy_targets AS
WITH copy AS MATERIALIZED (
    SELECT iif(c.page = original, clone, c.page) AS page, ifnull(original, c.canonical) AS canonical, c.exact,
           (SELECT handled FROM _pages WHERE id = c.page) AS handled
    FROM _copies c LEFT JOIN _clones ON clone = c.canonical
), target AS (
    SELECT page, canonical, exact, handled FROM copy
    UNION ALL
    SELECT alias.id, canonical, exact, handled FROM copy CROSS JOIN _page alias ON alias.lands_on = copy.page
)
SELECT t.page, (SELECT url FROM _page WHERE id = t.page) AS url, (SELECT url FROM _page WHERE id = t.canonical) AS canonical_url,
       iif(t.exact, 'exact', 'near') AS duplicate, t.handled
FROM target t;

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

-- Each page that declares a canonical, with what the crawl knows of the URL that it names.
CREATE VIEW _declarations AS
SELECT p.id, p.declared_url, k.canonical AS elected,
       final.url AS final_url, final.declared_url AS onward_url, failed.reason AS failure,
       p.declared IS NULL AS is_invalid,
       failed.id IS NOT NULL AS is_broken,
       p.declared <> k.canonical AS is_not_elected,
       p.noindex AND p.declared = p.id AS is_marked_copy,
       named.state IN ({state.ok}, {state.redirect}) OR EXISTS (SELECT 1 FROM _declined WHERE id = named.id) AS was_fetched,
       (SELECT class FROM _content WHERE id = named.content) IS k.id AS has_same_content,
       named.state = {state.redirect} AS redirects,
       named.noindex AS is_noindex,
       named.id = p.id AND (SELECT names_itself FROM _pages WHERE id = k.canonical) AS both_name_themselves,
       named.declared <> named.id AS declares_another,
       named.declared = p.id AS declares_this_page
FROM _page p
LEFT JOIN _page named ON named.id = p.declared
LEFT JOIN _redirect_ends e ON e.start = p.declared
LEFT JOIN _page final ON final.id = ifnull(e.final, p.declared)
LEFT JOIN _failed failed ON failed.id = final.id
LEFT JOIN _content c ON c.id = p.content
LEFT JOIN _class k ON k.id = c.class
WHERE p.declared_url IS NOT NULL;

-- The declarations that are at fault. A URL that was never fetched is not judged.
CREATE VIEW _faulty_declarations AS
SELECT id, declared_url, elected, (SELECT url FROM _page WHERE id = elected) AS elected_url,
       final_url, onward_url, failure, has_same_content,
       CASE WHEN is_invalid THEN 'invalid'
            WHEN is_broken THEN 'broken'
            WHEN redirects THEN 'redirect'
            WHEN both_name_themselves THEN 'each_names_itself'
            WHEN is_noindex THEN 'noindex'
            WHEN declares_another THEN iif(declares_this_page, 'loop', 'chain')
            WHEN has_same_content THEN 'not_elected'
            ELSE 'other_content' END AS cause
FROM _declarations
WHERE is_invalid OR is_broken OR (is_not_elected AND was_fetched AND NOT is_marked_copy);

CREATE VIEW canonical_issues (
    -- Each page whose `rel=canonical` is invalid, is broken, is not the elected canonical, or is in its body.
    url,                -- The page
    pagerank,           -- Its rank
    problem,            -- `invalid`, `broken`, `redirect`, `noindex`, `loop`, `chain`, `differs` or `in_body`
    declared_canonical, -- What its `rel=canonical` names
    canonical_url,      -- The elected page of its class
    reason,             -- The problem in words
    cause               -- As `problem`, but for `differs` it is `other_content`, `not_elected` or `each_names_itself`
) AS
WITH faulty AS (
    SELECT *, iif(has_same_content, elected_url || ' was elected instead', 'its content is not the same') AS outcome,
           cause = 'each_names_itself' AND id IN (SELECT original FROM _clones) AS is_original
    FROM _faulty_declarations
), issue(page, cause, declared_url, elected_url, reason) AS (
    SELECT id, cause, declared_url, elected_url,
           CASE cause WHEN 'invalid' THEN 'it is not a usable http or https URL'
                      WHEN 'broken' THEN failure
                      WHEN 'redirect' THEN 'it redirects to ' || final_url
                      WHEN 'noindex' THEN 'it asks not to be indexed; ' || outcome
                      WHEN 'loop' THEN 'it declares this page in turn; ' || outcome
                      WHEN 'chain' THEN 'it declares ' || onward_url || ' in turn; ' || outcome
                      WHEN 'each_names_itself' THEN 'it has the same content as ' || elected_url || ', and each names itself'
                      ELSE outcome END
    FROM faulty WHERE NOT is_original
    UNION ALL
    -- Of an original and its clone, the clone is to blame although it was elected.
    SELECT elected, cause, (SELECT declared_url FROM _page WHERE id = elected), elected_url,
           'it repeats ' || (SELECT url FROM _page WHERE id = faulty.id) || ', which was published earlier, and each names itself'
    FROM faulty WHERE is_original
    UNION ALL
    SELECT f.page, 'in_body', f.body_canonical, (SELECT canonical_url FROM pages WHERE url = p.url),
           'the tag is in the body, or after an element that ends the head'
    FROM _facts f CROSS JOIN _page p ON p.id = f.page WHERE f.body_canonical IS NOT NULL
)
SELECT p.url, p.rank, iif(cause IN ('each_names_itself', 'not_elected', 'other_content'), 'differs', cause),
       i.declared_url, i.elected_url, i.reason, i.cause
FROM issue i CROSS JOIN _page p ON p.id = i.page
ORDER BY p.rank DESC, p.id;

-- Each document, with the earlier one that it is most like. One that would then be in no row comes last, with a
-- later one. Two classes can each have a later member that is like the other, and such a pair has one row.
CREATE VIEW similar_pages (
    -- Each document and one that it is much like, although the two were kept apart.
    url,        -- The document
    other_url,  -- The one that it is like
    similarity  -- The share of their text that both have, from 0 to 1
) AS
WITH pair AS MATERIALIZED (
    -- An item of _content.similar is [id, fingerprint, share of text in common].
    SELECT k.canonical AS later, its.canonical AS earlier, s.value ->> 2 AS similarity, c.id AS arrival
    FROM _content c
    CROSS JOIN _class k ON k.id = c.class
    CROSS JOIN _document d ON d.page = k.canonical
    CROSS JOIN json_each(c.similar) s
    CROSS JOIN _content near ON near.id = s.value ->> 0 AND near.fingerprint = s.value ->> 1
    CROSS JOIN _class its ON its.id = near.class AND its.id <> k.id
    CROSS JOIN _document other ON other.page = its.canonical
    WHERE c.similar IS NOT NULL
), closest AS MATERIALIZED (
    SELECT later, earlier, max(similarity) AS similarity, arrival FROM pair GROUP BY later
), shown(page, other, similarity, arrival) AS (
    SELECT later, earlier, similarity, min(arrival) FROM closest GROUP BY min(later, earlier), max(later, earlier)
    UNION ALL
    SELECT earlier, later, max(similarity), NULL FROM pair
    WHERE earlier NOT IN (SELECT later FROM closest UNION ALL SELECT earlier FROM closest) GROUP BY earlier
)
SELECT (SELECT url FROM _page WHERE id = page), (SELECT url FROM _page WHERE id = other), similarity
FROM shown
ORDER BY arrival NULLS LAST;
