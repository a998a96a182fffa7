CREATE VIEW about (
    -- What each column of each view means.
    view_name,   -- The view
    column_name, -- One of its columns
    meaning      -- What that holds
) AS
SELECT view_name, column_name, meaning FROM _about;
