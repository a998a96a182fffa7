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

-- The classes that a content was most like when it was stored, without being their copy.
CREATE TEMP VIEW _lookalikes AS
SELECT c.id AS content, c.class, other.class AS other_class, s.value ->> 2 AS similarity, c.sketch, other.sketch AS other_sketch
FROM _content c
CROSS JOIN json_each(c.similar) s
CROSS JOIN _content other ON other.id = s.value ->> 0 AND other.fingerprint = s.value ->> 1 AND other.class <> c.class
WHERE c.similar IS NOT NULL;

-- For a class, the contents that may have its canonical's as a lookalike. It reads only an index.
CREATE TEMP VIEW _later_lookalikes AS
SELECT k.id AS class, c.id AS content
FROM _class k CROSS JOIN _content c INDEXED BY _content_similar
WHERE c.similar IS NOT NULL AND instr(c.similar, '[' || k.content || ',');

-- Each copy that adds lines to its canonical, with the copy of the same text under which those are kept.
CREATE TEMP VIEW _own_lines AS
SELECT p.id AS page, v.page AS holder, v.text
FROM _page p
CROSS JOIN _content c ON c.id = p.content
CROSS JOIN _class k ON k.id = c.class
CROSS JOIN _variant v ON v.source = p.text AND v.canonical = k.canonical;
