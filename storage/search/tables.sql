-- The search index, made by the first search; see index.go. The crawl
-- only notes, through the triggers, what the next search must look at again.
-- Each note is about a page or a label, so they cannot pile up without bound.

-- Each word in its place, folded, for phrases and prefixes. Like the next table, it holds no text.
CREATE VIRTUAL TABLE _search_words USING fts5 (title, anchors, text, content = '', tokenize = 'ascii');
-- Words are sorted in lots that fit the processor's cache, and many lots are merged at a time.
INSERT INTO _search_words (_search_words, rank) VALUES ('hashsize', 256 << 10), ('automerge', 48), ('crisismerge', 96);

-- A token for each stem of a page, with the page's language and where it has the stem:
-- deploy.en.t in the title, deploy.en.a in an anchor, deploy.en.3 three times in the text.
-- So one range of _search_postings has all that BM25 needs of a word, at a byte or two for a page.
CREATE VIRTUAL TABLE _search_stems USING fts5 (stems, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '.'");
INSERT INTO _search_stems (_search_stems, rank) VALUES ('hashsize', 512 << 10), ('automerge', 48), ('crisismerge', 96);
CREATE VIRTUAL TABLE _search_postings USING fts5vocab (_search_stems, instance);

-- The sums of _search_entry for each language.
CREATE TABLE _search_language (
    language TEXT PRIMARY KEY,
    pages    INTEGER NOT NULL,
    length   INTEGER NOT NULL
) WITHOUT ROWID;

-- What the full-text tables were given for a page, which they need again to forget it.
-- (contentless_delete would spare that, but SQLite 3.40 cannot read such a table.)
CREATE TABLE _search_entry (
    page     INTEGER PRIMARY KEY,
    length   INTEGER NOT NULL, -- of its text, in words
    language TEXT NOT NULL,
    title    TEXT NOT NULL,
    anchors  TEXT NOT NULL,    -- a line for each
    text     INTEGER,
    own_text TEXT              -- in place of text, for a variant and once the crawl has dropped the text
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
INSERT INTO _search_stale SELECT page FROM _document UNION SELECT page FROM _variant;
