\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;
\set day '\'[2026-01-01,2026-01-02)\''

-- A run counts inside the period only. No start is 0; no end runs to the period's end.
SELECT usage_seconds(s::timestamptz, e::timestamptz, :day) FROM (VALUES
    ('2025-12-31 23:00', '2026-01-01 00:00:01.5'), (NULL, '2026-01-01 05:00'), ('2026-01-01 23:00', NULL), ('2026-01-03', NULL)) v (s, e);
SELECT usage_seconds('2026-01-02', '2026-01-01', :day);
SELECT usage_seconds('2026-01-01', NULL, '[2026-01-01,)');

-- A run of one half-life counts 1 / (2 ln 2) of its time, and half that a half-life later. A
-- half-life of 0 is no decay.
SELECT round((usage_decayed('2026-01-01', '2026-01-02', h::interval, t::timestamptz) / 86400)::numeric, 6) FROM (VALUES
    ('1 day', '2026-01-02'), ('1 day', '2026-01-03'), ('0', '2026-01-01 12:00'), ('1 s', '2027-01-01'), ('1 day', '2025-01-01')) v (h, t);
SELECT usage_decayed('2026-01-01', NULL, '-1 day', '2026-01-02');

-- Two cores over a month's end: 4 core-hours in January and 6 in February.
SELECT bucket, amount / 3600 AS hours FROM share_timeline_rows(
    (SELECT share_timeline_agg('a', '2026-01-31 22:00', '2026-02-01 03:00', 2, '[2026-01-01,2026-04-01)', '1 month', 'UTC')));

-- Days follow the zone's summer time, and months from the 31st do not drift.
SELECT bucket, amount / 3600 AS hours FROM share_timeline_rows(
    (SELECT share_timeline_agg('a', '2025-01-01', NULL, 1, '[2026-01-01 00:00+01,2027-01-01 00:00+01)', '1 day', 'Europe/Zurich')))
WHERE amount <> 86400;
SELECT bucket, amount / 86400 AS days FROM share_timeline_rows(
    (SELECT share_timeline_agg('a', '2026-01-01', NULL, 1, '[2026-01-31,2026-05-10)', '1 month', 'UTC')));

-- Idle buckets are exactly zero, and a job that never started is not charged.
SELECT share_timeline_agg(s, b::timestamptz, e::timestamptz, r, :day, '6 hours') AS timeline FROM (VALUES
    ('a1', '2026-01-01 03:00', '2026-01-01 12:00', 2), ('a2', NULL, NULL, 8), ('gone', '2026-01-01 23:00', NULL, 0.5)) v (s, b, e, r) \gset
\echo :timeline
SELECT share_tree_agg(n, p, 1) AS tree FROM (VALUES ('a', NULL), ('a1', 'a'), ('a2', 'a')) v (n, p) \gset
SELECT * FROM share_history(:'tree', :'timeline', capacity => 4) WHERE name <> 'a2' AND bucket <> '2026-01-01 12:00';
SELECT name, pledged FROM share_history(:'tree', :'timeline') WHERE bucket = '2026-01-01 18:00';

-- Over the last 15 hours a1 used half a bucket, 21,600: 0.4 a second. Its 36,000 last 25 hours. a
-- sums its children's grants, unless it has its own.
SELECT * FROM share_burn(:'tree', :'timeline', (SELECT share_usage_agg(s, g) FROM (VALUES ('a1', 108000), ('a2', 3600)) v (s, g)),
                         committed => (SELECT share_usage_agg('a1', 7200)), lookback => '15 hours');
SELECT name, granted, remaining, rate, runs_out FROM share_burn(:'tree', :'timeline', (SELECT share_usage_agg('a', 100)));

-- The start 0 is that of a job that never started, unless the log's own times count from 0.
SELECT usage_seconds('epoch', '2026-01-01 12:00', :day) AS cancelled, usage_seconds('epoch', NULL, :day) AS waiting,
       usage_decayed('epoch', NULL, '7 days', '2026-01-01') AS decayed,
       (SELECT count(*) FROM share_timeline_rows((SELECT share_timeline_agg('a', 'epoch', NULL, 1, :day, '6 hours')))) AS buckets,
       usage_seconds('epoch', NULL, '[1970-01-01,1970-01-02)') AS from_zero, usage_seconds('epoch', to_timestamp(60), '(,)') AS a_minute,
       job_ended('CANCELLED', 'epoch', '2026-01-01', NULL, '2026-01-02') AS until;

-- Bad input names itself.
SELECT share_timeline_agg('a', '2026-01-02', '2026-01-01', 1, :day, '1 hour');
SELECT share_timeline_agg('a', NULL, NULL, 'NaN', :day, '1 hour');
SELECT share_timeline_agg('a', NULL, NULL, 1, '[2026-01-01,)', '1 hour');
SELECT share_timeline_agg('a', NULL, NULL, 1, 'empty', '1 hour');
SELECT share_timeline_agg('a', NULL, NULL, 1, :day, '0');
SELECT share_timeline_agg('a', NULL, NULL, 1, :day, '1 ms');
SELECT share_timeline_agg('a', NULL, NULL, 1, :day, '1 day');
SELECT share_timeline_agg('a', NULL, NULL, 1, :day, '1 day', 'Mars/Olympus');
SELECT share_timeline_agg('a', NULL, NULL, 1, :day, i * interval '1 hour') FROM generate_series(1, 2) i;
SELECT replace(:'timeline', '[2,0]', '[4,0]')::share_timeline;
SELECT replace(:'timeline', '2026-01-02T00:00:00+00:00', 'tomorrow')::share_timeline;

-- Property: for fixed and calendar buckets, and shares with few and many runs, the amounts are
-- those of a plain join, to the last bit.
SELECT setseed(0.7) \gset
CREATE TABLE runs AS
SELECT i, 's' || floor(30 * random() ^ 4) AS share, started, started + date_trunc('second', random() ^ 8 * interval '2000 hours') AS ended,
       floor(random() * 64 - 4) / 8 AS rate
FROM generate_series(1, 2000) i, LATERAL (SELECT timestamptz '2026-02-20' + random() * (2400 + 0 * i) * interval '1 hour') s (started);
SET timezone = 'America/New_York';
SELECT width, count(*) > 50 AS many, bool_and(amount IS NOT DISTINCT FROM plain) AS equal
FROM unnest('{17 hours,1 day,1 month,1 day 1 hour}'::interval[]) width, LATERAL (
    SELECT * FROM share_timeline_rows(
        (SELECT share_timeline_agg(share, started, ended, rate, '[2026-03-01,2026-05-20)', width, 'America/New_York') FROM runs))
    FULL JOIN (
        SELECT share, bucket, sum(rate::numeric * extract(epoch FROM least(ended, next, '2026-05-20') - greatest(started, bucket)))::float8 AS plain
        FROM generate_series(0, 120) k, LATERAL (SELECT timestamptz '2026-03-01' + k * width,
             timestamptz '2026-03-01' + (k + 1) * width) b (bucket, next)
        JOIN runs ON greatest(started, bucket) < least(ended, next, '2026-05-20') GROUP BY 1, 2) p USING (share, bucket)
    WHERE plain IS DISTINCT FROM 0 OR amount IS NOT NULL) c
GROUP BY 1 ORDER BY 1;

-- Property: serial, parallel and merged through text are identical. An empty timeline merges with any.
\set timeline 'share_timeline_agg(share, started, ended, rate / 7, ''[2026-03-01,2026-05-20)'', ''10 minutes'')'
CREATE TABLE serial AS SELECT :timeline::text AS serial FROM runs;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SELECT serial = (SELECT :timeline::text FROM runs) AS parallel,
       serial = (SELECT sum(part::jsonb::text::share_timeline)::text
                 FROM (SELECT (:timeline FILTER (WHERE i % 5 > 0 OR i % 10 = 0))::text AS part FROM runs GROUP BY i % 10
                       UNION ALL SELECT :timeline::text FROM runs WHERE i % 10 = 5) p) AS merged
FROM serial;
DROP TABLE runs, serial;

-- Many short runs of one share have sums of their own. Whatever their rates, also where those sums would overflow, the
-- timeline is that of the same runs added one by one.
SELECT setseed(0.7) \gset
CREATE TEMP TABLE short_runs AS
SELECT i, 's' || i % 3 AS share, started, started + random() ^ 2 * interval '3 days' AS ended,
       CASE i % 3 WHEN 0 THEN 1000 * random() WHEN 1 THEN 1e7 + 2e7 * random() ELSE (random() - 0.5) * 10 ^ (40 * random() - 20) END AS rate
FROM (SELECT i, timestamptz '2026-03-23Z' + random() * interval '12 days' FROM generate_series(1, 1500) i) s (i, started);
SELECT zone, (SELECT share_timeline_agg(share, started, ended, rate, during, bucket, zone) FROM short_runs)::text
           = (SELECT sum(one) FROM (SELECT share_timeline_agg(share, started, ended, rate, during, bucket, zone) FROM short_runs GROUP BY i) r (one))::text AS same
FROM (VALUES (interval '1 day', 'Europe/Berlin'), ('25 hours', 'UTC')) b (bucket, zone), tstzrange('2026-03-24Z', '2026-04-03 12:00Z') during;
