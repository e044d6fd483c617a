\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;

-- One core that runs all the time, from hour to hour of 1 January.
CREATE FUNCTION pg_temp.hours(since float8, until float8) RETURNS tstzrange
RETURN tstzrange('2026-01-01'::timestamptz + since * interval '1 h', '2026-01-01'::timestamptz + until * interval '1 h');
CREATE FUNCTION pg_temp.busy(since float8, until float8, bucket interval DEFAULT '1 h') RETURNS share_timeline
RETURN (SELECT share_timeline_agg('a', '2025-01-01', NULL, 1, pg_temp.hours(since, until), bucket));
CREATE FUNCTION pg_temp.total(VARIADIC parts share_timeline[]) RETURNS share_timeline RETURN (SELECT sum(p) FROM unnest(parts) p);

-- Adjacent periods join, also where a later row fills the gap. Those of one period add up.
SELECT pg_temp.total(pg_temp.busy(3, 4), pg_temp.busy(0, 2), pg_temp.busy(2, 3), pg_temp.busy(0, 2), NULL, '{"usage":[]}');

-- A gap that stays, an overlap in part, other buckets, and buckets that do not line up are errors.
SELECT pg_temp.total(pg_temp.busy(3, 4), pg_temp.busy(0, 2));
SELECT pg_temp.total(pg_temp.busy(0, 2), pg_temp.busy(1, 3));
SELECT pg_temp.total(pg_temp.busy(0, 1), pg_temp.busy(1, 2), pg_temp.busy(0, 2));
SELECT pg_temp.total(pg_temp.busy(0, 2), pg_temp.busy(2, 4, '2 h'));
SELECT pg_temp.total(pg_temp.busy(0, 1.5), pg_temp.busy(1.5, 3));

-- The rows of one share_timeline_agg still have one period.
SELECT share_timeline_agg('a', NULL, NULL, 1, pg_temp.hours(i, i + 1), '1 h') FROM generate_series(0, 1) i;

-- A slice begins its buckets anew, and the last may be short. A side without a bound is the timeline's own.
SELECT bucket, amount / 3600 AS hours FROM share_timeline_rows(share_timeline_slice(pg_temp.busy(0, 9), pg_temp.hours(1, 8), '3 h'));
SELECT bucket, amount / 3600 AS hours FROM share_timeline_rows(share_timeline_slice(pg_temp.busy(0, 30), '(,)', '1 day', 'UTC'));
SELECT share_timeline_slice(NULL, '(,)') AS of_null, share_timeline_slice(pg_temp.busy(0, 1), NULL) AS to_null;

-- What cannot be exact is an error.
SELECT share_timeline_slice(pg_temp.busy(0, 9), pg_temp.hours(0.5, 8));
SELECT share_timeline_slice(pg_temp.busy(0, 9), pg_temp.hours(0, 7.5));
SELECT share_timeline_slice(pg_temp.busy(0, 9), '(,)', '90 min');
SELECT share_timeline_slice(pg_temp.busy(0, 9), pg_temp.hours(8, 10));
SELECT share_timeline_slice(pg_temp.busy(0, 9), 'empty');
SELECT share_timeline_slice(pg_temp.busy(0, 9), '(,)', '1 day');

-- A timeline of no rows is idle, and a slice gives it its buckets. A sum of no timelines is not known to be idle.
SELECT share_timeline_agg('a', NULL, NULL, 1, pg_temp.hours(0, 2), '1 h') AS idle WHERE false \gset
SELECT bucket, name, used, pledged
FROM share_history((SELECT share_tree_agg('a', NULL, 1)), share_timeline_slice(:'idle', pg_temp.hours(0, 2), '1 h'), 10);
SELECT share_timeline_slice(:'idle', pg_temp.hours(0, 2));
SELECT share_timeline_slice(sum(pg_temp.busy(0, 1)), pg_temp.hours(0, 2), '1 h') WHERE false;

-- The state of sum is checked like any input.
SELECT share_timeline_sum_final(E'{"usage":[]}\nnonsense');

-- Seeded runs around a day of 23 hours and one of 25. Some rates are too small for a sum's window.
SELECT setseed(0.4) \gset
SET timezone = 'Europe/Berlin';
CREATE TABLE runs AS
SELECT i % 3 AS shard, 's' || floor(12 * random() ^ 3) AS share, started, started + random() ^ 6 * interval '900 hours' AS ended,
       CASE WHEN i % 40 = 0 THEN 1e-30 ELSE random() * 9 - 1 END AS rate
FROM generate_series(1, 300) i, LATERAL (SELECT timestamptz '2026-03-10' + random() * (5700 + 0 * i) * interval '1 hour') s (started);
CREATE TABLE shapes AS
SELECT bucket, cuts FROM unnest('{30 min,1 hour,1 day,7 days,1 month}'::interval[]) bucket,
     (VALUES (NULL), (ARRAY(SELECT timestamptz '2026-03-21 00:00:01' + random() * interval '5000 hours' FROM generate_series(1, 9)))) c (cuts);
CREATE FUNCTION pg_temp.direct(during tstzrange, bucket interval, cuts timestamptz[]) RETURNS text
RETURN (SELECT share_timeline_agg(share, started, ended, rate, during, bucket, 'Europe/Berlin', cuts)::text FROM runs);
CREATE TABLE nights AS
SELECT bucket, cuts, share_timeline_agg(share, started, ended, rate, tstzrange(day, day + '1 day'), bucket, 'Europe/Berlin', cuts) AS timeline
FROM shapes, generate_series(timestamptz '2026-03-20', '2026-10-31', '1 day') day, runs
GROUP BY bucket, cuts, day, shard ORDER BY random();

-- Property: the days of three shards, in any order, join to the timeline of the whole. So they do in parallel.
CREATE VIEW joined AS
SELECT count(*) AS shapes, bool_and(whole = pg_temp.direct('[2026-03-20,2026-11-01)', bucket, cuts)) AS equal
FROM shapes s, LATERAL (SELECT sum(timeline)::text FROM nights n WHERE (n.bucket, n.cuts) IS NOT DISTINCT FROM (s.bucket, s.cuts)) w (whole);
TABLE joined;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SELECT sum(timeline) AS hourly FROM nights WHERE bucket = '1 hour' AND cuts IS NOT NULL \gset
SELECT :'hourly' = pg_temp.direct('[2026-03-20,2026-11-01)', '1 hour', cuts) AS parallel FROM shapes WHERE bucket = '1 hour' AND cuts IS NOT NULL;

-- Property: a slice is the timeline of that part, in the same buckets or wider ones.
WITH parts AS MATERIALIZED (
    SELECT tstzrange(since, since + ceil(random() * 2700) * interval '1 hour') AS during
    FROM (SELECT timestamptz '2026-03-20' + floor(random() * 2700) * interval '1 hour' FROM generate_series(1, 20)) s (since))
SELECT count(*) AS slices,
       bool_and(share_timeline_slice(:'hourly', during, wider)::text = pg_temp.direct(during, coalesce(wider, '1 hour'), cuts)) AS equal
FROM parts, unnest('{NULL,5 hours,1 day,7 days,1 month}'::interval[]) wider, shapes WHERE bucket = '1 hour' AND cuts IS NOT NULL;

-- Property: a subtree's history is those rows of the whole history. The tree lacks s11.
SELECT share_tree_agg('s' || i, CASE WHEN i > 1 THEN 's' || i / 3 END, 1 + i) AS tree FROM generate_series(0, 10) i \gset
SELECT share_timeline_slice(:'hourly', '(,)', '7 days') AS weekly \gset
SELECT count(*) AS cases, count(own) AS with_rows, bool_and(own IS NOT DISTINCT FROM filtered) AS equal
FROM unnest('{NULL,s0,s1,s3,s10}'::text[]) top, unnest('{NULL,1,2}'::int[]) levels, unnest('{NULL,40}'::float8[]) capacity,
     LATERAL (SELECT array_agg(h::text) FROM share_subtree_history(:'tree', :'weekly', capacity, top, levels) h) o (own),
     LATERAL (SELECT array_agg(h::text) FROM share_history(:'tree', :'weekly', capacity) h
              WHERE (top IS NULL OR share_within(:'tree', name, top)) AND depth <= coalesce(levels, depth)) f (filtered);
SELECT * FROM share_subtree_history(:'tree', :'weekly', under => 'nobody');
DROP VIEW joined;
DROP FUNCTION pg_temp.direct;
DROP TABLE runs, shapes, nights;
