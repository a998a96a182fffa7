CREATE VIEW renderings AS
SELECT p.url, r.served IS NOT NULL AS rendered, r.why, r.problem, ifnull(r.failed_requests, '[]') AS failed_requests
FROM rendering r
JOIN page p ON p.id = r.page
WHERE p.kind = {kind.page};

-- Like _responses, but a rendered page has the body that its server sent.
CREATE VIEW _served AS
SELECT r.page, p.url, r.at, r.status, r.header, b.id AS body_id, b.packed, b.hash AS body_hash
FROM response r
CROSS JOIN page p ON p.id = r.page
CROSS JOIN body b ON b.id = ifnull((SELECT served FROM rendering WHERE page = r.page), r.body)
WHERE p.kind = {kind.page};
