-- The notes that a crawl leaves for the next search.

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
