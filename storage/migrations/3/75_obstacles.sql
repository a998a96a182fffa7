ALTER TABLE _page ADD COLUMN obstacle INTEGER NOT NULL DEFAULT 0;
UPDATE _page SET obstacle = {obstacle.scripts} WHERE note GLOB 'needs rendering: *';
UPDATE _page SET obstacle = {obstacle.body_limit} WHERE state = {state.skipped} AND reason GLOB '*(fetch.max_body)';
