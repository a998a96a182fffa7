-- When each seed was given, which may be long after its URL was first seen.
CREATE TABLE seed (
    page  INTEGER PRIMARY KEY,
    added INTEGER NOT NULL
);
INSERT INTO seed SELECT id, first_seen FROM page WHERE found IN ({found.seed}, {found.guessed_seed});

-- The seeds that redirect to another site for now, which is in the crawl for as long as that lasts.
CREATE TABLE seed_detour (
    page   INTEGER PRIMARY KEY,
    target INTEGER NOT NULL
);

ALTER TABLE inbox ADD COLUMN at INTEGER;
ALTER TABLE inbox ADD COLUMN remove INTEGER NOT NULL DEFAULT 0; -- the seed is to be forgotten
CREATE INDEX inbox_removals ON inbox (url) WHERE remove;
