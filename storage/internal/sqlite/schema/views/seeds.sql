-- The seeds, as they will be once the crawl has taken what `add` and `remove` have left for it.
CREATE VIEW seeds AS
SELECT url, datetime(min(added) / 1000, 'unixepoch') AS added
FROM (SELECT p.url, s.added, 0 AS position FROM seed s CROSS JOIN page p ON p.id = s.page WHERE p.kind <> {kind.abandoned}
      UNION ALL
      SELECT url, at, id FROM inbox WHERE NOT remove) given
WHERE NOT EXISTS (SELECT 1 FROM inbox WHERE remove AND url = given.url AND id > given.position)
GROUP BY url;
