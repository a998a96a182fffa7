-- Tables are private; users query the views. Times are Unix milliseconds.
-- Everything here must open in the sqlite3 shell of version 3.40.

-- What the crawl remembers about itself.
CREATE TABLE memo (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- Seeds left by another process for the crawl to take.
CREATE TABLE inbox (
    id             INTEGER PRIMARY KEY,
    url            TEXT NOT NULL,
    guessed_scheme INTEGER NOT NULL
);

-- A host name: the unit of politeness.
CREATE TABLE host (
    id            INTEGER PRIMARY KEY,
    name          TEXT NOT NULL UNIQUE,
    domain        TEXT NOT NULL,
    crawled       INTEGER NOT NULL DEFAULT 0, -- it has had work; most hosts are only linked to
    seeded        INTEGER NOT NULL DEFAULT 0, -- a seed has this name, so it may be private
    admitted      INTEGER NOT NULL DEFAULT 0, -- URLs taken into the crawl
    paused_until  INTEGER NOT NULL DEFAULT 0, -- by Retry-After
    lastmod_true  INTEGER NOT NULL DEFAULT 0, -- fetches that a lastmod asked for and that found a change
    lastmod_false INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX host_domain ON host (domain);
CREATE INDEX host_crawled ON host (id) WHERE crawled;

-- The sites (weburl.Site) and domains of the seeds and of where they redirect.
CREATE TABLE seed_area (
    is_domain INTEGER NOT NULL,
    name      TEXT NOT NULL,
    PRIMARY KEY (is_domain, name)
) WITHOUT ROWID;

-- A scheme, host and port whose robots.txt was asked for.
CREATE TABLE origin (
    url         TEXT NOT NULL UNIQUE,
    robots      BLOB,
    outcome     INTEGER NOT NULL DEFAULT 0, -- visit.Outcome for its pages if robots.txt is out of reach, else 0
    status      INTEGER NOT NULL DEFAULT 0,
    problem     TEXT NOT NULL DEFAULT '',
    failures    INTEGER NOT NULL DEFAULT 0,
    expires     INTEGER NOT NULL DEFAULT 0,
    crawl_delay INTEGER NOT NULL DEFAULT 0,
    answered_at INTEGER NOT NULL DEFAULT 0, -- the last time that it served a page
    error_shape INTEGER NOT NULL DEFAULT 0  -- of the page that it serves for a made-up path
);

-- Every known URL. Package urlstate has the enumerations, and describes the columns.
CREATE TABLE page (
    id           INTEGER PRIMARY KEY,
    url          TEXT NOT NULL UNIQUE,
    host         INTEGER NOT NULL,
    kind         INTEGER NOT NULL,
    state        INTEGER NOT NULL,
    hold         INTEGER NOT NULL DEFAULT 0, -- what keeps it from being fetched
    reason       TEXT,
    note         TEXT, -- what is odd about its content; the reason while nothing else is

    found        INTEGER NOT NULL, -- how
    via          INTEGER,          -- on which page
    depth        INTEGER NOT NULL, -- from 1048576 up, only sitemaps lead to it
    hops         INTEGER NOT NULL DEFAULT 0, -- redirects in a row that led here
    first_seen   INTEGER NOT NULL,

    -- A page waits for a first fetch in the backlog (urgency), or for another in its layer (due).
    urgency      INTEGER,
    layer        INTEGER NOT NULL DEFAULT 0,
    due          INTEGER,
    hurried      INTEGER NOT NULL DEFAULT 0, -- why it is due ahead of its plan
    rank         REAL,
    history      BLOB,
    failures     INTEGER NOT NULL DEFAULT 0, -- in a row
    strikes      INTEGER NOT NULL DEFAULT 0, -- those of them before which its site had served a page
    failing_from INTEGER,

    arrival      INTEGER, -- the order of first fetches
    visited_at   INTEGER, -- its last visit, with or without a request
    fetched_at   INTEGER, -- its last request
    checked_at   INTEGER, -- the last time that its content was seen or confirmed
    changed_at   INTEGER,
    fetch_count  INTEGER NOT NULL DEFAULT 0,
    change_count INTEGER NOT NULL DEFAULT 0,
    status       INTEGER,
    content_type TEXT,

    redirect_to  INTEGER, -- also the page that a URL skipped by a parameter rule stands for
    lands_on     INTEGER, -- where links to it count instead: the end of its permanent redirects

    title        TEXT,
    noindex      INTEGER NOT NULL DEFAULT 0,
    declared_url TEXT,    -- its rel=canonical
    declared     INTEGER, -- the page at declared_url; NULL if that is invalid
    content      INTEGER,
    text         INTEGER,
    old_text     INTEGER, -- before its last change
    shape        INTEGER,
    links_hash   INTEGER
);
CREATE INDEX page_backlog ON page (host, urgency DESC, rank DESC) WHERE urgency IS NOT NULL;
CREATE INDEX page_due ON page (host, layer, due) WHERE due IS NOT NULL;
CREATE INDEX page_content ON page (content) WHERE content IS NOT NULL;
CREATE INDEX page_text ON page (text) WHERE text IS NOT NULL;
CREATE INDEX page_old_text ON page (old_text) WHERE old_text IS NOT NULL;
CREATE INDEX page_redirect_to ON page (redirect_to) WHERE redirect_to IS NOT NULL;
CREATE INDEX page_lands_on ON page (lands_on) WHERE lands_on IS NOT NULL;

-- The latest full response of each page in state ok.
CREATE TABLE response (
    page          INTEGER PRIMARY KEY,
    at            INTEGER NOT NULL,
    status        INTEGER NOT NULL,
    header        TEXT NOT NULL, -- as on the wire, without cookies
    etag          TEXT NOT NULL,
    last_modified TEXT NOT NULL,
    digest        INTEGER NOT NULL,
    body          INTEGER        -- NULL for a sitemap or feed
);
CREATE INDEX response_body ON response (body);

-- Bodies and main texts are stored once each, and go with their last user.
CREATE TABLE body (
    id     INTEGER PRIMARY KEY,
    hash   BLOB NOT NULL UNIQUE,
    packed BLOB NOT NULL -- visit.Packer
);
CREATE TABLE text (
    id   INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    text TEXT NOT NULL
);

-- Pages belong to classes through their fingerprint, so exact copies cannot be split.
CREATE TABLE content (
    id          INTEGER PRIMARY KEY,
    fingerprint INTEGER NOT NULL UNIQUE,
    class       INTEGER NOT NULL,
    similarity  REAL NOT NULL, -- to the content of the class's canonical
    sketch      BLOB
);
CREATE INDEX content_class ON content (class);

CREATE TABLE class (
    id        INTEGER PRIMARY KEY,
    canonical INTEGER NOT NULL,
    content   INTEGER NOT NULL, -- the canonical's
    code      INTEGER NOT NULL,
    size      INTEGER NOT NULL
);
CREATE INDEX class_shared ON class (id) WHERE size > 1;

-- The near-duplicate index, over the sketches of canonicals.
CREATE TABLE band (
    key   INTEGER NOT NULL,
    class INTEGER NOT NULL,
    PRIMARY KEY (key, class)
) WITHOUT ROWID;

-- One row for a pair of pages rather than for a link halves the rows on real sites.
CREATE TABLE link (
    source   INTEGER NOT NULL,
    target   INTEGER NOT NULL,
    nofollow INTEGER NOT NULL,
    anchors  TEXT NOT NULL, -- a JSON array
    PRIMARY KEY (source, target, nofollow)
) WITHOUT ROWID;
CREATE INDEX link_target ON link (target);

-- What sitemaps and feeds list.
CREATE TABLE entry (
    listing  INTEGER NOT NULL,
    page     INTEGER NOT NULL,
    modified INTEGER NOT NULL, -- 0 if not given
    PRIMARY KEY (listing, page)
) WITHOUT ROWID;

-- What is known of a query parameter under one path.
CREATE TABLE param (
    path       TEXT NOT NULL, -- a URL without its query
    name       TEXT NOT NULL,
    verdict    INTEGER NOT NULL,
    agreements INTEGER NOT NULL,
    tried      BLOB,             -- hashes of values that have been fetched
    since      INTEGER NOT NULL,
    PRIMARY KEY (path, name)
) WITHOUT ROWID;

-- The first page of those whose URLs are equal but for some parameters.
CREATE TABLE witness (
    key  INTEGER PRIMARY KEY,
    page INTEGER NOT NULL
);

-- The documents, as the change log has announced them.
CREATE TABLE document (
    page  INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    text  INTEGER NOT NULL
);

-- The remote workers that the crawl has heard from.
CREATE TABLE worker (
    name    TEXT PRIMARY KEY,
    state   TEXT NOT NULL, -- active, refused or gone
    reason  TEXT,
    seen_at INTEGER NOT NULL,
    visits  INTEGER NOT NULL
) WITHOUT ROWID;

-- The logs. They are pruned from the front, and ids are never used twice.
CREATE TABLE change_log (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    at   INTEGER NOT NULL,
    page INTEGER NOT NULL,
    kind INTEGER NOT NULL
);
CREATE INDEX change_log_page ON change_log (page);

CREATE TABLE fetch_log (
    id      INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    page    INTEGER NOT NULL,
    status  INTEGER,
    changed INTEGER NOT NULL,
    layer   INTEGER NOT NULL,
    elapsed INTEGER NOT NULL
);
CREATE INDEX fetch_log_page ON fetch_log (page);

CREATE TABLE election_log (
    id       INTEGER PRIMARY KEY,
    at       INTEGER NOT NULL,
    old_page INTEGER NOT NULL,
    new_page INTEGER NOT NULL,
    old_code INTEGER NOT NULL,
    new_code INTEGER NOT NULL,
    old_rank REAL,
    new_rank REAL,
    reason   TEXT NOT NULL
);
CREATE INDEX election_log_new_page ON election_log (new_page);
