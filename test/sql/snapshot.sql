\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;
SELECT cpu_snapshot_agg(('2026-01-01 ' || s)::timestamptz, ('2026-01-01 ' || e)::timestamptz, c) AS snapshot FROM (VALUES
    ('01:00', '02:00', 6), ('02:00', '03:00', 6), ('05:00', '06:00', 4), ('05:30', NULL, 2), (NULL, NULL, 9)) v (s, e, c) \gset

-- Runs that meet are one slice, and one with no end goes on.
SELECT * FROM cpu_snapshot_slices(:'snapshot');
SELECT cpu_snapshot_free(:'snapshot', 8, '2026-01-01 02:59') AS busy, cpu_snapshot_free(:'snapshot', 8, '2026-01-01 03:00') AS just_ended;

-- A gap that is exactly long enough will do. Seven of eight are never free for good.
SELECT cpus, duration, cpu_snapshot_earliest(:'snapshot', 8, cpus, duration::interval, '2026-01-01 00:30')
FROM (VALUES (8, '30 min'), (8, '2 hours'), (4, '3 hours'), (7, '3 hours'), (9, '1 s')) v (cpus, duration);
SELECT cpu_snapshot_agg('2026-01-01', NULL, -1);
SELECT '{"slices":[["2026-01-02T00:00:00+00:00",1],["2026-01-01T00:00:00+00:00",0]]}'::cpu_snapshot;

-- The text of a very large snapshot has its times in microseconds since 2000.
SELECT '{"slices":[[-9223372036854775808,1],[-1,2],[86400000001,0]]}'::cpu_snapshot;
SELECT '{"slices":[[9223372036854775806,1]]}'::cpu_snapshot;

-- Property: over many pages, the earliest opening is the one that plain SQL finds.
SELECT setseed(0.9) \gset
CREATE TEMP TABLE runs AS SELECT s, s + 1 + floor(random() * 60) AS e, 1 + floor(random() * 8)::int AS cpus
FROM (SELECT floor(random() * 1500) FROM generate_series(1, 500)) r (s);
CREATE TEMP TABLE busy AS SELECT t, (SELECT coalesce(sum(cpus), 0) FROM runs WHERE s <= t AND t < e) AS cpus FROM generate_series(0, 2200) t;
SELECT bool_and(cpu_snapshot_earliest(snapshot, 100, wanted, length * interval '1 s', to_timestamp(since)) = to_timestamp((
           SELECT min(t) FROM (SELECT t, max(cpus) OVER (ORDER BY t ROWS BETWEEN CURRENT ROW AND length - 1 FOLLOWING) FROM busy) w (t, most)
           WHERE t >= since AND most <= 100 - wanted))
       AND cpu_snapshot_free(snapshot, 100, to_timestamp(since)) = (SELECT 100 - cpus FROM busy WHERE t = since)) AS agree
FROM (SELECT cpu_snapshot_agg(to_timestamp(s), to_timestamp(e), cpus) FROM runs) s (snapshot),
     (SELECT 10 + floor(random() * 85)::int, 1 + floor(random() ^ 3 * 400)::int, floor(random() * 1500) FROM generate_series(1, 30)) q (wanted, length, since);
