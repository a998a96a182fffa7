CREATE TABLE _cookie_source (
    host INTEGER NOT NULL REFERENCES _host,
    page INTEGER NOT NULL REFERENCES _page,
    PRIMARY KEY (host, page)
) WITHOUT ROWID;
