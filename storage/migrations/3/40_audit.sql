ALTER TABLE _facts ADD COLUMN body_canonical TEXT;
ALTER TABLE _facts ADD COLUMN body_alternates TEXT;
ALTER TABLE _facts ADD COLUMN invalid_links TEXT;

CREATE TABLE _listed_alternates (
    listing    INTEGER NOT NULL REFERENCES _page,
    page       INTEGER NOT NULL REFERENCES _page,
    is_entry   INTEGER NOT NULL,
    alternates TEXT,
    PRIMARY KEY (listing, page)
);
CREATE INDEX _listed_alternates_page ON _listed_alternates (page);

-- A sitemap's body is not stored, so its alternates can only come with its next answer, which must not be a 304.
UPDATE _response SET etag = '', last_modified = '' WHERE body IS NULL;
