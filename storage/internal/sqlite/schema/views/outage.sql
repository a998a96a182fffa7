-- The sites whose documents are held through an outage.
CREATE VIEW _outages AS
SELECT origin, since, problem, (SELECT count(*) FROM held_page h WHERE h.origin = o.origin) AS pages
FROM outage o
WHERE accepted_at IS NULL;
