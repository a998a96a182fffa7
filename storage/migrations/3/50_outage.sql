ALTER TABLE _page RENAME COLUMN demoted_at TO lost_at;
ALTER TABLE _page ADD COLUMN unclear INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _page ADD COLUMN unlinked_at INTEGER;
CREATE INDEX _page_unlinked ON _page (unlinked_at) WHERE unlinked_at IS NOT NULL;
REPLACE INTO _meta VALUES ('paths_stale', 'true'); -- so that a walk finds the unlinked pages

ALTER TABLE _origin ADD COLUMN robots_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _origin ADD COLUMN earlier_robots BLOB;
ALTER TABLE _origin ADD COLUMN robots_doubted INTEGER NOT NULL DEFAULT 0;
