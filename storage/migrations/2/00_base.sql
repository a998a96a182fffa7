-- The search index is derived from the other tables, and the next search builds it again.
DROP TRIGGER IF EXISTS search_document_added;
DROP TRIGGER IF EXISTS search_document_changed;
DROP TRIGGER IF EXISTS search_document_removed;
DROP TRIGGER IF EXISTS search_text_dropped;
DROP TRIGGER IF EXISTS search_links_stored;
DROP TRIGGER IF EXISTS search_link_changed;
DROP TRIGGER IF EXISTS search_link_removed;
DROP TRIGGER IF EXISTS search_class_founded;
DROP TRIGGER IF EXISTS search_class_crowned;
DROP TRIGGER IF EXISTS search_content_moved;
DROP TRIGGER IF EXISTS search_member_moved;
DROP TRIGGER IF EXISTS search_alias_moved;
DROP TABLE IF EXISTS search_words;
DROP TABLE IF EXISTS search_entry;
DROP TABLE IF EXISTS search_label;
DROP TABLE IF EXISTS search_source;
DROP TABLE IF EXISTS search_stale;
DELETE FROM memo WHERE name = 'search';

ALTER TABLE memo RENAME TO meta;
ALTER TABLE witness RENAME TO representative;
ALTER TABLE page RENAME COLUMN hurried TO recheck;
ALTER TABLE page RENAME COLUMN strikes TO own_failures;

-- Where a page redirects if that closes a loop. Format 1 has this only in the page's reason.
ALTER TABLE page ADD COLUMN loops_to INTEGER;
UPDATE page SET loops_to = (
    SELECT id FROM page target WHERE target.url = substr(page.reason, length('a redirect loop, through ') + 1))
WHERE state = {state.error} AND reason GLOB 'a redirect loop, through *';

-- The pages whose stored bodies wait to be analysed again.
CREATE TABLE reanalysis (page INTEGER PRIMARY KEY);
