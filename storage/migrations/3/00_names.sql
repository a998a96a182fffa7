-- The search index is derived from the other tables, and the next search builds it again.
DROP TRIGGER IF EXISTS search_document_added;
DROP TRIGGER IF EXISTS search_document_changed;
DROP TRIGGER IF EXISTS search_document_removed;
DROP TRIGGER IF EXISTS search_text_dropped;
DROP TRIGGER IF EXISTS search_links_stored;
DROP TRIGGER IF EXISTS search_link_changed;
DROP TRIGGER IF EXISTS search_link_removed;
DROP TRIGGER IF EXISTS search_class_added;
DROP TRIGGER IF EXISTS search_class_reelected;
DROP TRIGGER IF EXISTS search_content_moved;
DROP TRIGGER IF EXISTS search_member_moved;
DROP TRIGGER IF EXISTS search_alias_moved;
DROP TABLE IF EXISTS search_words;
DROP TABLE IF EXISTS search_entry;
DROP TABLE IF EXISTS search_label;
DROP TABLE IF EXISTS search_source;
DROP TABLE IF EXISTS search_stale;
DELETE FROM meta WHERE name = 'search';

-- All that is private gets a name that starts with _.
ALTER TABLE meta RENAME TO _meta;
ALTER TABLE reanalysis RENAME TO _reanalysis;
ALTER TABLE worker RENAME TO _worker;
ALTER TABLE page RENAME TO _page;
ALTER TABLE host RENAME TO _host;
ALTER TABLE origin RENAME TO _origin;
ALTER TABLE seed RENAME TO _seed;
ALTER TABLE seed_area RENAME TO _seed_area;
ALTER TABLE seed_detour RENAME TO _seed_detour;
ALTER TABLE inbox RENAME TO _inbox;
ALTER TABLE entry RENAME TO _entry;
ALTER TABLE param RENAME TO _param;
ALTER TABLE representative RENAME TO _representative;
ALTER TABLE response RENAME TO _response;
ALTER TABLE body RENAME TO _body;
ALTER TABLE body_key RENAME TO _body_key;
ALTER TABLE text RENAME TO _text;
ALTER TABLE text_key RENAME TO _text_key;
ALTER TABLE marks RENAME TO _marks;
ALTER TABLE last_edit RENAME TO _last_edit;
ALTER TABLE rendering RENAME TO _rendering;
ALTER TABLE selector_set RENAME TO _selector_set;
ALTER TABLE unmatched_selector RENAME TO _unmatched_selector;
ALTER TABLE fetch_log RENAME TO _fetch_log;
ALTER TABLE document RENAME TO _document;
ALTER TABLE change_log RENAME TO _change_log;
ALTER TABLE version RENAME TO _version;
ALTER TABLE webhook RENAME TO _webhook;
ALTER TABLE link RENAME TO _link;
ALTER TABLE content RENAME TO _content;
ALTER TABLE content_key RENAME TO _content_key;
ALTER TABLE class RENAME TO _class;
ALTER TABLE class_key RENAME TO _class_key;
ALTER TABLE election_log RENAME TO _election_log;
ALTER TABLE outage RENAME TO _outage;
ALTER TABLE held_page RENAME TO _held_page;
ALTER TABLE facts RENAME TO _facts;
ALTER TABLE checked_url RENAME TO _checked_url;
ALTER TABLE resource RENAME TO _resource;
ALTER TABLE feed RENAME TO _feed;

-- SQLite has no statement that renames an index, and making them anew would read the whole file.
UPDATE sqlite_schema SET name = '_' || name, sql = replace(sql, 'CREATE INDEX ', 'CREATE INDEX _')
WHERE type = 'index' AND name IN (
    'page_backlog', 'page_due', 'page_content', 'page_text', 'page_old_text', 'page_redirect_to',
    'page_lands_on', 'page_seed', 'host_domain', 'host_crawled', 'inbox_removals', 'response_body',
    'body_hash', 'text_hash', 'rendering_served', 'fetch_log_page', 'change_log_page', 'version_base',
    'link_target', 'content_class', 'content_similar', 'class_shared', 'election_log_new_page', 'held_page_origin',
    'resource_target');

-- Package keyindex keeps its progress under the name of its table.
UPDATE _meta SET name = '_' || name WHERE name IN ('body_key', 'text_key', 'content_key', 'class_key');

CREATE TABLE _about (view_name TEXT NOT NULL, column_name TEXT NOT NULL, meaning TEXT NOT NULL);
