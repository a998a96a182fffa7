-- An llms-full.txt is now a document only as a seed. The next crawl judges all URLs again if it has one.
UPDATE _meta SET value = '"earlier rules"'
WHERE name = 'scope' AND EXISTS (SELECT 1 FROM _page WHERE url LIKE '%/llms-full.txt%');
