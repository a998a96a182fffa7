-- The include selectors that apply to a page and match nothing in it.
CREATE TABLE unmatched_selector (
    page     INTEGER NOT NULL,
    selector TEXT NOT NULL,
    lost_at  INTEGER, -- when it stopped matching; NULL if it never has matched
    PRIMARY KEY (page, selector)
) WITHOUT ROWID;
