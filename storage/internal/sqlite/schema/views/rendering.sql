CREATE VIEW renderings AS
SELECT p.url, r.served IS NOT NULL AS rendered, r.why, r.problem, ifnull(r.failed_requests, '[]') AS failed_requests
FROM rendering r
JOIN page p ON p.id = r.page
WHERE p.kind = {kind.page};
