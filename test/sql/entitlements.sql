\pset null (null)
\set VERBOSITY terse
CREATE TABLE shares (name text, parent text, weight float8, options jsonb, running float8, queued float8);
\set both '(SELECT share_tree_agg(name, parent, weight, options) FROM shares), (SELECT share_usage_agg(name, s, a) FROM shares, LATERAL (VALUES (''running'', running), (''queued'', queued)) v (s, a))'

-- A floor includes the weighted part; an additive guarantee comes on top of it.
INSERT INTO shares VALUES ('A', NULL, 1, '{"min":80}', 0, 100), ('B', NULL, 1, NULL, 0, 100), ('C', NULL, 1, NULL, 0, 100);
SELECT guarantee, name, round(entitled::numeric, 3), limited_by
FROM unnest('{floor,additive}'::text[]) guarantee, share_entitlements(:both, 100, guarantee);

-- Guarantees that exceed the capacity are scaled down together; large ones cost nothing extra.
TRUNCATE shares;
INSERT INTO shares VALUES ('A', NULL, 1, '{"min":6}', 0, 99), ('B', NULL, 1, '{"min":3}', 0, 99);
SELECT name, entitled, limited_by FROM share_entitlements(:both, 6);
UPDATE shares SET options = '{"min":2e9}', queued = 1e10;
SELECT name, entitled FROM share_entitlements(:both, 4e9);

-- Of 100, idle takes its 5 and capped its max. That leaves 80 for lab, which serves its own 10 and
-- its inheriting guest's 10 first. Of the other 60, urgent wants 70.
TRUNCATE shares;
INSERT INTO shares VALUES ('idle', NULL, 2, NULL, 5, 0), ('capped', NULL, 1, '{"max":15}', 15, 50), ('lab', NULL, 1, NULL, 10, 0),
    ('guest', 'lab', NULL, '{"inherit":true}', 0, 10), ('urgent', 'lab', 1, '{"priority":1}', 6, 64), ('later', 'lab', 9, NULL, 0, 30),
    ('unweighted', NULL, 0, NULL, 0, 9);
SELECT * FROM share_entitlements(:both, 100);

-- Only the topmost starved share is named: lab runs 16 of 80, and urgent 6 of 60.
SELECT * FROM share_alerts(:both, 100);
SELECT name, message FROM share_alerts(:both, 100, fraction => 0.2);
SELECT * FROM share_alerts(:both, 100, 50);
SELECT * FROM share_entitlements(:both, 100, 'ceiling');
SELECT * FROM share_entitlements(:both, 'Infinity');

-- A refund is no demand, and a sole top-level share does not hide who is starved.
TRUNCATE shares;
INSERT INTO shares VALUES ('root', NULL, 1, NULL, 0, 0), ('a', 'root', 1, NULL, -50, 0), ('b', 'root', 1, NULL, 0, 60);
SELECT name, demand, entitled FROM share_entitlements(:both, 100);
SELECT name FROM share_alerts(:both, 100);

-- Properties, on a random tree at many capacities.
TRUNCATE shares;
SELECT setseed(0.6) \gset
INSERT INTO shares
SELECT i, nullif(floor(random() * i / 4), 0), floor(random() * 8), jsonb_build_object(
           'min', CASE WHEN random() < 0.3 THEN random() * 30 END, 'max', CASE WHEN random() < 0.2 THEN random() * 200 END,
           'priority', floor(random() * 1.3)), CASE WHEN i > 75 OR i % 9 = 0 THEN random() * 20 ELSE 0 END, 0
FROM generate_series(1, 300) i;
CREATE TEMP TABLE result AS
SELECT guarantee, capacity, e.*, weight, running AS own, (options ->> 'max')::float8 AS max, (options ->> 'min')::float8 AS min,
       (options ->> 'priority')::int AS priority
FROM unnest('{floor,additive}'::text[]) guarantee, generate_series(0, 2400, 150) capacity,
     share_entitlements(:both, capacity, guarantee) e JOIN shares USING (name);

-- Nobody exceeds max or demand. Children never get more than their parent, and nothing is left
-- over while one of them is held back by anything but its own limits.
SELECT bool_and(entitled >= 0 AND entitled <= least(max, demand) AND steady <= coalesce(max, capacity)) AS within_limits FROM result;
SELECT bool_and(given <= amount + 1e-9) AS within_parent, bool_and(given >= amount - 1e-9 OR NOT hungry) AS none_wasted,
       count(*) FILTER (WHERE hungry) > 100 AS often_short
FROM (SELECT sum(c.entitled) AS given, min(greatest(coalesce(p.entitled - p.own, c.capacity), 0)) AS amount,
             bool_or(c.weight > 0 AND c.entitled < least(c.max, c.own) - 1e-9) AS hungry
      FROM result c LEFT JOIN result p ON (p.guarantee, p.capacity, p.name) = (c.guarantee, c.capacity, c.parent)
      GROUP BY c.guarantee, c.capacity, c.parent) f;

-- Sibling leaves that are limited by weight stand at one level.
SELECT bool_and(spread < 1e-9) AS level, count(*) > 50 AS many FROM (
    SELECT max(level) - min(level) AS spread
    FROM (SELECT *, (entitled - CASE guarantee WHEN 'additive' THEN coalesce(min, 0) ELSE 0 END) / weight AS level FROM result
          WHERE limited_by = 'weight' AND weight > 0 AND name NOT IN (SELECT parent FROM shares WHERE parent > '')) l
    GROUP BY guarantee, capacity, parent, priority HAVING count(*) > 1) g;

DROP TABLE shares;

-- share_check needs no capacity: it shares out the 8 that are running or, once those stop, the 6 queued.
-- Above its depth, the one top-level share answers for those below.
CREATE TEMP VIEW rooted AS SELECT share_tree_agg(name, nullif('root', name), 1) AS tree FROM unnest('{root,a,b}'::text[]) name;
SELECT message FROM rooted, share_check(tree, '{"usage":[{"share":"a","status":"running","amount":8,"jobs":1},{"share":"b","status":"queued","amount":6,"jobs":1}]}');
SELECT options, message FROM rooted, unnest(ARRAY['{}', '{"depth":1}', '{"capacity":2}', '{"queued_states":["waiting"]}']::jsonb[]) options,
    share_check(tree, '{"usage":[{"share":"b","status":"queued","amount":6,"jobs":1}]}', options);
SELECT message FROM rooted, share_check(tree, '{"usage":[]}', '{"deep":1}');
