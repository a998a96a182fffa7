-- The audit's checks of redirects.

-- The redirect that closes a loop is stored as an error.
CREATE VIEW _loop_closers AS
SELECT id, url, reason, loops_to
FROM _page WHERE state = {state.error} AND kind IN ({kind.page}, {kind.listing}) AND loops_to IS NOT NULL;

-- Each URL in a loop or leading into one, with its chain up to the first URL that comes again.
CREATE VIEW _redirect_loops AS
WITH RECURSIVE looping(id, url, reason) AS (
    -- Backwards from each loop's last step, to all that lead there.
    SELECT id, url, reason FROM _loop_closers
    UNION ALL
    SELECT p.id, p.url, looping.reason
    FROM looping JOIN _page p ON p.redirect_to = looping.id
    WHERE p.state = {state.redirect} AND p.failures = 0
), walk(start, reason, at, hops, chain, has_come_round) AS (
    -- Forwards from each of those, until a URL is in the chain already.
    SELECT id, reason, id, 0, url, FALSE FROM looping
    UNION ALL
    SELECT walk.start, walk.reason, next.id, walk.hops + 1, walk.chain || ' -> ' || next.url,
           instr(' ' || walk.chain || ' ', ' ' || next.url || ' ') > 0
    FROM walk JOIN _page next ON next.id = ifnull(
        (SELECT redirect_to FROM _page WHERE id = walk.at AND state = {state.redirect}),
        (SELECT loops_to FROM _loop_closers WHERE id = walk.at))
    WHERE NOT walk.has_come_round
)
SELECT start, max(hops) AS hops, chain, reason FROM walk GROUP BY start;

-- The middle of a chain has a row of its own only if a page links to it, or it is a seed.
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
WITH chain AS (
    SELECT e.start, e.hops, e.chain, final.url AS final_url, final.reason AS final_reason,
           iif(failed.id IS NULL, final.status, failed.status) AS final_status
    FROM _redirect_ends e
    CROSS JOIN _page final ON final.id = e.final
    LEFT JOIN _failed failed ON failed.id = e.final
    WHERE e.hops > 1 AND NOT EXISTS (SELECT 1 FROM _loop_closers WHERE id = e.final)
    UNION ALL
    SELECT start, hops, chain, NULL, reason, NULL FROM _redirect_loops
)
SELECT p.url, c.final_url, c.hops, c.chain, c.final_status, c.final_reason,
       (SELECT count(*) FROM _linked WHERE target = p.id) AS links
FROM chain c CROSS JOIN _page p ON p.id = c.start
WHERE links > 0
   OR p.found IN ({found.seed}, {found.guessed_seed})
   OR NOT EXISTS (SELECT 1 FROM _page earlier WHERE earlier.redirect_to = p.id AND earlier.state = {state.redirect})
ORDER BY c.hops DESC, links DESC, p.id;

CREATE VIEW _working_redirects AS
SELECT e.start AS id, (SELECT url FROM _page WHERE id = e.start) AS url, final.url AS final_url
FROM _redirect_ends e CROSS JOIN _page final ON final.id = e.final
WHERE NOT EXISTS (SELECT 1 FROM _failed WHERE id = e.final);

-- A redirect that ends badly is in broken_links instead.
CREATE VIEW links_to_redirects (
    -- Each page and a redirect that it links to, unless that ends in a failure.
    source_url, -- The page that has the link
    target_url, -- The URL as linked
    final_url   -- Where the redirects end
) AS
SELECT source.url AS source_url, r.url AS target_url, r.final_url
FROM _working_redirects r CROSS JOIN _clickable l ON l.target = r.id CROSS JOIN _page source ON source.id = l.source;
