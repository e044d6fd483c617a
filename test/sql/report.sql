\pset null (null)
\set VERBOSITY terse
CREATE TABLE shares (name text, parent text, weight float8, options jsonb);
CREATE TABLE jobs (share text, status text, amount float8);
\set both '(SELECT share_tree_agg(name, parent, weight, options) FROM shares), (SELECT share_usage_agg(share, status, amount) FROM jobs)'

INSERT INTO shares VALUES ('a', NULL, 3), ('b', NULL, 1), ('a1', 'a', 1), ('a2', 'a', 2);
INSERT INTO jobs VALUES ('a1', 'RUNNING', 30), ('a2', 'sent', 20), ('a', 'executing', 10), ('b', 'Running', 25),
    ('a1', 'pending', 7), ('b', 'held', 2), ('b', NULL, 1), ('typo', 'running', 10), (NULL, 'running', 5);

-- Amounts add up the tree, a branch's own included. Unknown names come last. Without a capacity the
-- pledges split the 100 that are executing. a uses 20 per weight and b 25, so a's leaves go first.
SELECT * FROM share_report(:both);
SELECT share_chart(:both, capacity => 40);

-- Absolute pledges are summed upward and decide the rank: b has used a quarter of its own.
SELECT name, pledged, ratio, rank FROM share_report(:both,
    pledges => (SELECT share_usage_agg(s, a) FROM (VALUES ('a1', 60), ('b', 100), ('gone', 1)) v (s, a)));

-- The caller may name the states.
SELECT name, executing, queued, other FROM share_report(:both, executing_states => '{sent}', queued_states => '{HELD}')
WHERE name IN ('a', 'b');

-- A NULL where a value is required gives no rows; bad arguments name themselves.
SELECT (SELECT count(*) FROM share_report(NULL, '{"usage":[]}')) AS no_tree,
       (SELECT count(*) FROM share_chart(:both, queued_states => NULL)) AS no_states,
       (SELECT count(*) FROM share_report('{"shares":[]}', '{"usage":[]}')) AS empty;
SELECT * FROM share_report(:both, capacity => -1);
SELECT * FROM share_report(:both, 1, '{"usage":[]}');
SELECT * FROM share_report(:both, pledges => (SELECT share_usage_agg('b', -1)));
SELECT * FROM share_report(:both, executing_states => '{running,Pending}');

-- An idle share of weight 0 goes last, with no NaN and no error.
TRUNCATE shares, jobs;
INSERT INTO shares VALUES ('A', NULL, 0), ('B', NULL, 1);
INSERT INTO jobs VALUES ('B', 'running', 5);
SELECT name, pledged, ratio, rank FROM share_report(:both);

-- Use counts against the pledge: 2 of 8 goes before 3 of 4.
TRUNCATE shares, jobs;
INSERT INTO shares VALUES ('A', NULL, 8), ('B', NULL, 4);
INSERT INTO jobs VALUES ('A', 'running', 2), ('B', 'running', 3);
SELECT name, pledged, rank FROM share_report(:both, 12);

-- Every one of four levels shows what its leaf runs, and what waits is not counted as running.
TRUNCATE shares, jobs;
INSERT INTO shares SELECT i, nullif(i - 1, 0), 1 FROM generate_series(1, 4) i;
INSERT INTO jobs VALUES ('4', 'running', 7), ('4', 'pending', 100);
SELECT name, executing, queued FROM share_report(:both);

-- An inheriting leaf goes first among its siblings; an inheriting branch's children take turns
-- with its siblings.
TRUNCATE shares, jobs;
INSERT INTO shares VALUES ('m', NULL, 1, NULL), ('group', NULL, NULL, '{"inherit":true}'), ('x', 'group', 1, NULL),
    ('y', 'group', 1, NULL), ('z', NULL, NULL, '{"inherit":true}');
INSERT INTO jobs VALUES ('x', 'running', 1), ('m', 'running', 2), ('y', 'running', 3), ('z', 'running', 6);
SELECT name, executing, pledged, rank FROM share_report(:both);

-- The chart uses short units, and a name stays on its line.
TRUNCATE shares, jobs;
INSERT INTO shares VALUES (E'two\nlines', NULL, 1), ('größe', NULL, 1);
INSERT INTO jobs VALUES ('größe', 'running', 12345), ('größe', 'queued', 999999), (E'two\nlines', 'queued', 0.25);
SELECT share_chart(:both);

-- Property: on a random tree with many ties and zero weights, the report is what recursive SQL gives.
TRUNCATE shares, jobs;
SELECT setseed(0.3) \gset
INSERT INTO shares SELECT 's' || i, 's' || nullif(floor(random() * i), 0), floor(random() * 4) FROM generate_series(1, 400) i;
INSERT INTO jobs SELECT 's' || 1 + floor(random() * 400), 'running', floor(random() * 4) FROM generate_series(1, 300);
WITH RECURSIVE part AS (
    SELECT *, coalesce(weight / nullif(sum(weight) OVER (PARTITION BY parent), 0), 0) AS part FROM shares),
node AS (
    SELECT name, parent, weight, ARRAY[name] AS path, 100 * part AS percent FROM part WHERE parent IS NULL
    UNION ALL
    SELECT p.name, p.parent, p.weight, path || p.name, percent * part FROM node n JOIN part p ON p.parent = n.name),
used AS (
    SELECT n.*, (SELECT coalesce(sum(amount), 0) FROM jobs JOIN node d ON d.name = share WHERE n.name = ANY (d.path)) AS executing
    FROM node n),
turn AS (
    SELECT *, row_number() OVER (ORDER BY executing / nullif(weight, 0), name) AS turn FROM used),
plain AS (
    SELECT t.*, CASE WHEN leaf THEN row_number() OVER (
        ORDER BY NOT leaf, ARRAY(SELECT turn FROM turn a WHERE a.name = ANY (t.path) ORDER BY cardinality(a.path))) END AS rank
    FROM turn t, LATERAL (SELECT NOT EXISTS (SELECT FROM shares WHERE parent = t.name)) l (leaf))
SELECT count(*), count(*) FILTER (WHERE r.path = p.path AND abs(r.percent - p.percent) < 1e-12
                                    AND r.executing = p.executing AND r.rank IS NOT DISTINCT FROM p.rank) AS agree
FROM share_report(:both) r FULL JOIN plain p USING (name);

DROP TABLE shares, jobs;
