-- What an audit needs of each page that was read; see visit.Facts. It is one row,
-- with lists as JSON, since each further row would cost the writer a statement.
CREATE TABLE facts (
    page            INTEGER PRIMARY KEY,
    html            INTEGER NOT NULL,
    words           INTEGER NOT NULL,
    bytes           INTEGER NOT NULL,
    h1_count        INTEGER NOT NULL,
    description     TEXT,
    h1              TEXT,
    lang            TEXT,
    published       TEXT,
    robots          TEXT,
    engine_noindex  INTEGER NOT NULL, -- whether it is noindex for Google or Bing
    canonicals      TEXT, -- only if there are several
    alternates      TEXT,
    ids             TEXT,
    fragments       TEXT,
    extracted       TEXT,
    structured_data TEXT
);

-- The resources and external links that an audit asks for, and what came of that.
CREATE TABLE checked_url (
    id      INTEGER PRIMARY KEY,
    url     TEXT NOT NULL UNIQUE,
    at      INTEGER, -- NULL until it has been asked for
    verdict TEXT,    -- visit.Verdict
    status  INTEGER,
    reason  TEXT
);

-- The images, scripts and style sheets of each page. It is empty without audit.resources.
CREATE TABLE resource (
    page   INTEGER NOT NULL,
    target INTEGER NOT NULL, -- in checked_url
    PRIMARY KEY (page, target)
) WITHOUT ROWID;
CREATE INDEX resource_target ON resource (target);

-- The listings that are RSS or Atom feeds. Format 1 tells them only by their type and how they were found.
CREATE TABLE feed (page INTEGER PRIMARY KEY);
INSERT INTO feed
SELECT id FROM page
WHERE kind = {kind.listing} AND state = {state.ok}
  AND (content_type IN ('application/rss+xml', 'application/atom+xml') OR found = {found.link} AND url NOT LIKE '%sitemap%');

-- The canonicals that a content was most like when it was stored, without being
-- their copy: a JSON array of [id, fingerprint, share of text in common].
-- The fingerprint tells whether the id has gone to another content since.
ALTER TABLE content ADD COLUMN similar TEXT;
CREATE INDEX content_similar ON content (id) WHERE similar IS NOT NULL;

-- Finding the seeds would otherwise take a pass over all pages. The condition is that of _pages.is_seed.
CREATE INDEX page_seed ON page (id) WHERE found IN ({found.seed}, {found.guessed_seed}, {found.seed_redirect});
