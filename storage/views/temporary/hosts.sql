-- What ties hosts together.

-- Each link that passes rank from one host to another.
CREATE TEMP VIEW _links_between_hosts AS
SELECT l.source, source.host AS source_host, target.host AS target_host
FROM _link l CROSS JOIN _page target ON target.id = l.target CROSS JOIN _page source ON source.id = l.source
WHERE NOT l.nofollow AND target.state <> {state.external} AND source.host <> target.host;

-- Each copy whose canonical is on another host. Unlike host_copies, this does not
-- grow with the square of the hosts that share one page.
CREATE TEMP VIEW _copies_between_hosts AS
SELECT copy.host AS source_host, canonical.host AS target_host
FROM _copies c CROSS JOIN _page copy ON copy.id = c.page CROSS JOIN _page canonical ON canonical.id = c.canonical
WHERE copy.host <> canonical.host;
