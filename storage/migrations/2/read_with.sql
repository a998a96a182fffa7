-- The config.AnalysisSignature under which a page's body was read.
ALTER TABLE page ADD COLUMN read_with INTEGER;

-- The selectors behind each such signature, as the text of a config.
CREATE TABLE selector_set (
    read_with INTEGER PRIMARY KEY,
    config    TEXT NOT NULL
);
