-- The config.AnalysisSignature under which a page's body was read.
ALTER TABLE page ADD COLUMN read_with INTEGER;
