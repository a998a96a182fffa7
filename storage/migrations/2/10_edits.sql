-- Whether a page is a file, such as a PDF, rather than HTML.
ALTER TABLE page ADD COLUMN is_file INTEGER NOT NULL DEFAULT 0;

-- The document.Marks of each page that has any. They are not kept with the text,
-- which copies share even where their links differ.
CREATE TABLE marks (
    page  INTEGER PRIMARY KEY,
    marks BLOB NOT NULL
);

-- When a page's content or title last changed, and what goes with page.old_text.
-- A change that format 1 stored has no row.
CREATE TABLE last_edit (
    page      INTEGER PRIMARY KEY,
    at        INTEGER NOT NULL,
    old_title TEXT NOT NULL,
    old_marks BLOB
);
