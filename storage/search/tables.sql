-- The search index, made by the first search; see index.go. The crawl
-- only notes, through the triggers, what the next search must look at again.
-- Each note is about a page or a label, so they cannot pile up without bound.

-- Holds no text: its columns get the words as words.go has folded them.
CREATE VIRTUAL TABLE _search_words USING fts5 (title, anchors, text, content = '', tokenize = 'ascii');
-- Words are sorted in lots that fit the processor's cache, and many lots are merged at a time.
INSERT INTO _search_words (_search_words, rank) VALUES ('hashsize', 256 << 10), ('automerge', 48), ('crisismerge', 96);

-- What _search_words was given for a page, which it needs again to forget it.
-- (contentless_delete would spare that, but SQLite 3.40 cannot read such a table.)
CREATE TABLE _search_entry (
    page      INTEGER PRIMARY KEY,
    title     TEXT NOT NULL,
    anchors   TEXT NOT NULL, -- a line for each
    text      INTEGER,
    lost_text TEXT           -- in place of text, once the crawl has dropped that
);
CREATE INDEX _search_entry_text ON _search_entry (text);

-- The distinct anchors of the links to each page. With these, one more link to
-- a page that the whole site links to costs one row, not all of them.
CREATE TABLE _search_label (
    target  INTEGER NOT NULL,
    anchors TEXT NOT NULL,              -- as in link
    unverified INTEGER NOT NULL DEFAULT 0, -- a link that had it is gone, and may have been the last
    PRIMARY KEY (target, anchors)
) WITHOUT ROWID;
CREATE INDEX _search_label_unverified ON _search_label (target) WHERE unverified;

-- Pages whose links may bring new labels.
CREATE TABLE _search_source (page INTEGER PRIMARY KEY);
INSERT INTO _search_source SELECT page FROM _response;

-- Pages whose entry may be out of date.
CREATE TABLE _search_stale (page INTEGER PRIMARY KEY);
INSERT INTO _search_stale SELECT page FROM _document;
