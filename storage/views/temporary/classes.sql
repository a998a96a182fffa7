-- Classes and elections.

CREATE TEMP VIEW _classes AS
SELECT k.id, printf('%016x', k.code) AS code, k.size, k.canonical,
       (SELECT count(*) - 1 FROM _page WHERE content = k.content) AS exact_copies,
       EXISTS (SELECT 1 FROM _members m JOIN _pages p ON p.id = m.page
               WHERE m.class = k.id AND p.id <> k.canonical AND NOT p.handled) AS has_unhandled
FROM _class k;

CREATE TEMP VIEW _members AS
SELECT c.class, p.id AS page, p.rank, p.arrival
FROM _content c CROSS JOIN _page p ON p.content = c.id;

CREATE TEMP VIEW _elections AS
SELECT e.id, e.at, e.old_page, e.new_page, e.old_rank, e.new_rank, e.reason,
       (SELECT url FROM _page WHERE id = e.old_page) AS old_url,
       (SELECT url FROM _page WHERE id = e.new_page) AS new_url
FROM _election_log e;
