-- The notes that a crawl leaves for the next search.

-- The triggers say ON CONFLICT because the OR FAIL of the statement that fires
-- them would override an OR IGNORE.

CREATE TRIGGER _search_document_added AFTER INSERT ON _document BEGIN
    INSERT INTO _search_stale VALUES (new.page) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_document_changed AFTER UPDATE ON _document BEGIN
    INSERT INTO _search_stale VALUES (new.page) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_document_removed AFTER DELETE ON _document BEGIN
    INSERT INTO _search_stale VALUES (old.page) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_variant_added AFTER INSERT ON _variant BEGIN
    INSERT INTO _search_stale VALUES (new.page) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_variant_changed AFTER UPDATE ON _variant BEGIN
    INSERT INTO _search_stale VALUES (new.page) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_variant_removed AFTER DELETE ON _variant BEGIN
    INSERT INTO _search_stale VALUES (old.page) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_language_stored AFTER INSERT ON _facts BEGIN
    INSERT INTO _search_stale SELECT page FROM _search_entry WHERE page = new.page ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_text_dropped AFTER DELETE ON _text BEGIN
    UPDATE _search_entry SET text = NULL, own_text = old.text WHERE text = old.id;
END;

CREATE TRIGGER _search_links_stored AFTER UPDATE OF links_hash ON _page WHEN new.links_hash IS NOT old.links_hash BEGIN
    INSERT INTO _search_source VALUES (new.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_link_changed AFTER UPDATE OF anchors ON _link BEGIN
    UPDATE _search_label SET unverified = 1
    WHERE target = old.target AND anchors = (SELECT list FROM _link_list WHERE id = old.anchors) AND NOT unverified;
END;
CREATE TRIGGER _search_link_removed AFTER DELETE ON _link BEGIN
    UPDATE _search_label SET unverified = 1
    WHERE target = old.target AND anchors = (SELECT list FROM _link_list WHERE id = old.anchors) AND NOT unverified;
END;

-- A canonical has the labels of its class's members and of what lands on them.

CREATE TRIGGER _search_class_added AFTER INSERT ON _class BEGIN
    INSERT INTO _search_stale VALUES (new.canonical) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_class_reelected AFTER UPDATE OF canonical ON _class BEGIN
    INSERT INTO _search_stale VALUES (new.canonical) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_content_moved AFTER UPDATE OF class ON _content BEGIN
    INSERT INTO _search_stale SELECT canonical FROM _class WHERE id IN (old.class, new.class) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_member_moved AFTER UPDATE OF content ON _page BEGIN
    INSERT INTO _search_stale
    SELECT k.canonical FROM _content c JOIN _class k ON k.id = c.class
    WHERE c.id IN (old.content, new.content) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER _search_alias_moved AFTER UPDATE OF lands_on ON _page BEGIN
    INSERT INTO _search_stale
    SELECT k.canonical FROM _page p JOIN _content c ON c.id = p.content JOIN _class k ON k.id = c.class
    WHERE p.id IN (old.lands_on, new.lands_on) ON CONFLICT DO NOTHING;
END;
