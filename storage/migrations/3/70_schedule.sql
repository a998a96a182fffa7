-- describePlans fills in the first two.
ALTER TABLE _page ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _page ADD COLUMN change_rate REAL;
ALTER TABLE _seed ADD COLUMN list INTEGER;
ALTER TABLE _seed ADD COLUMN reading INTEGER;
ALTER TABLE _inbox ADD COLUMN guards TEXT;
