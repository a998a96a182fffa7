ALTER TABLE _origin ADD COLUMN withheld INTEGER NOT NULL DEFAULT 0;

ALTER TABLE _seed ADD COLUMN plain_host INTEGER REFERENCES _host;
CREATE INDEX _seed_by_plain_host ON _seed (plain_host) WHERE plain_host IS NOT NULL;
-- A seed that fell back to http has left its https form behind.
UPDATE _seed SET plain_host = (
    SELECT host FROM _page p WHERE id = _seed.page AND url GLOB 'http:*' AND NOT EXISTS (
        SELECT 1 FROM _page WHERE url = 'https' || substr(p.url, length('http') + 1) AND found = {found.guessed_seed}));
