-- The pages that were rendered, or that should have been at their last visit.
-- A rendered page's response has the rendered HTML as its body.
CREATE TABLE rendering (
    page            INTEGER PRIMARY KEY,
    why             TEXT NOT NULL,
    served          INTEGER, -- the body that the server sent, if the stored page is a rendered one
    failed_requests TEXT,    -- of that rendering: a JSON array of {url, reason}
    problem         TEXT     -- why the last rendering failed, if it did
);
CREATE INDEX rendering_served ON rendering (served) WHERE served IS NOT NULL;
