-- tune against one replay of the same jobs: 40,000 in a month, on 100 nodes that cannot keep up.
-- Each share submits the same, in a tree of 5 faculties and 50 groups. "rare" submits a hundredth.
SELECT setseed(0.4) \g /dev/null
INSERT INTO shares
SELECT 'faculty' || i, NULL, 10 FROM generate_series(0, 4) i
UNION ALL SELECT 'group' || i, 'faculty' || i % 5, 1 FROM generate_series(0, 49) i
UNION ALL SELECT 'rare', NULL, 10;
CREATE TABLE nodes AS SELECT 'n' || i AS name, 32 AS cpus, '128G' AS memory FROM generate_series(1, 100) i;
CREATE TABLE runs AS
SELECT i AS id, CASE WHEN i % 100 = 0 THEN 'rare' ELSE 'group' || floor(50 * random()) END AS share,
       timestamptz '2026-11-01Z' + i * interval '64 s' AS submitted, (600 + 68000 * random())::integer AS runtime,
       86400 AS time_limit, (2 ^ floor(5 * random()))::integer AS cpus
FROM generate_series(1, 40000) i;
ANALYZE;

CREATE FUNCTION tuning(target text) RETURNS text
RETURN format('SELECT count(*) FROM fairshare_tune(''runs'', options => ''{"target": "%s"}'')', target);

-- One target is met, one is missed after a whole search, and one needs no replay.
SELECT require_equal(1, count(*)) FROM fairshare_tune('runs', options => '{"target": "faculty0=17"}') WHERE abs(delivered - target) < 1 AND tuned_weight <> weight;
SELECT require_equal(1, count(*)) FROM fairshare_tune('runs', options => '{"target": "faculty0=12"}') WHERE limited_by IS NOT NULL AND replays > 6;
SELECT require_equal(1, count(*)) FROM fairshare_tune('runs', options => '{"target": "rare=20"}') WHERE limited_by = 'demand' AND replays = 0;

SELECT race(label, tuning(target), ARRAY['SELECT count(*) FROM fairshare_replay_nodes(''runs'')'], costs => costs, rounds => rounds)
FROM (VALUES ('tune to a target that is met, against one replay', 'faculty0=17', 15, 2),
             ('tune to one that is missed, against one replay', 'faculty0=12', 15, 2),
             ('tune to one beyond the demand, against one replay', 'rare=20', 1, 5)) v (label, target, costs, rounds);
