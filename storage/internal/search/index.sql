-- The search index, made by the first search; see index.go. The crawl
-- only notes, through the triggers, what the next search must look at again.
-- Each note is about a page or a label, so they cannot pile up without bound.

-- Holds no text: its columns get the words as words.go has folded them.
CREATE VIRTUAL TABLE search_words USING fts5 (title, anchors, text, content = '', tokenize = 'ascii');

-- What search_words was given for a page, which it needs again to forget it.
-- (contentless_delete would spare that, but SQLite 3.40 cannot read such a table.)
CREATE TABLE search_entry (
    page      INTEGER PRIMARY KEY,
    title     TEXT NOT NULL,
    anchors   TEXT NOT NULL, -- a line for each
    text      INTEGER,
    lost_text TEXT           -- in place of text, once the crawl has dropped that
);
CREATE INDEX search_entry_text ON search_entry (text);

-- The distinct anchors of the links to each page. With these, one more link to
-- a page that the whole site links to costs one row, not all of them.
CREATE TABLE search_label (
    target  INTEGER NOT NULL,
    anchors TEXT NOT NULL,              -- as in link
    unverified INTEGER NOT NULL DEFAULT 0, -- a link that had it is gone, and may have been the last
    PRIMARY KEY (target, anchors)
) WITHOUT ROWID;
CREATE INDEX search_label_unverified ON search_label (target) WHERE unverified;

-- Pages whose links may bring new labels.
CREATE TABLE search_source (page INTEGER PRIMARY KEY);
INSERT INTO search_source SELECT page FROM response;

-- Pages whose entry may be out of date.
CREATE TABLE search_stale (page INTEGER PRIMARY KEY);
INSERT INTO search_stale SELECT page FROM document;

-- The triggers say ON CONFLICT because the OR FAIL of the statement that fires
-- them would override an OR IGNORE.

CREATE TRIGGER search_document_added AFTER INSERT ON document BEGIN
    INSERT INTO search_stale VALUES (new.page) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER search_document_changed AFTER UPDATE ON document BEGIN
    INSERT INTO search_stale VALUES (new.page) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER search_document_removed AFTER DELETE ON document BEGIN
    INSERT INTO search_stale VALUES (old.page) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER search_text_dropped AFTER DELETE ON text BEGIN
    UPDATE search_entry SET text = NULL, lost_text = old.text WHERE text = old.id;
END;

CREATE TRIGGER search_links_stored AFTER UPDATE OF links_hash ON page WHEN new.links_hash IS NOT old.links_hash BEGIN
    INSERT INTO search_source VALUES (new.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER search_link_changed AFTER UPDATE ON link BEGIN
    UPDATE search_label SET unverified = 1 WHERE target = old.target AND anchors = old.anchors AND NOT unverified;
END;
CREATE TRIGGER search_link_removed AFTER DELETE ON link BEGIN
    UPDATE search_label SET unverified = 1 WHERE target = old.target AND anchors = old.anchors AND NOT unverified;
END;

-- A canonical has the labels of its class's members and of what lands on them.

CREATE TRIGGER search_class_added AFTER INSERT ON class BEGIN
    INSERT INTO search_stale VALUES (new.canonical) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER search_class_reelected AFTER UPDATE OF canonical ON class BEGIN
    INSERT INTO search_stale VALUES (new.canonical) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER search_content_moved AFTER UPDATE OF class ON content BEGIN
    INSERT INTO search_stale SELECT canonical FROM class WHERE id IN (old.class, new.class) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER search_member_moved AFTER UPDATE OF content ON page BEGIN
    INSERT INTO search_stale
    SELECT k.canonical FROM content c JOIN class k ON k.id = c.class
    WHERE c.id IN (old.content, new.content) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER search_alias_moved AFTER UPDATE OF lands_on ON page BEGIN
    INSERT INTO search_stale
    SELECT k.canonical FROM page p JOIN content c ON c.id = p.content JOIN class k ON k.id = c.class
    WHERE p.id IN (old.lands_on, new.lands_on) ON CONFLICT DO NOTHING;
END;
