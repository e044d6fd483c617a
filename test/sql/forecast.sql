-- The replay on nodes, forecasts and tuning. docs/queue.md and docs/replay.md describe them.
SET timezone = 'UTC';
CREATE FUNCTION pg_temp.pool(VARIADIC nodes text[]) RETURNS resource_pool
RETURN (SELECT resource_pool_agg('n' || i, node::resources) FROM unnest(nodes) WITH ORDINALITY n (node, i));
CREATE TEMP TABLE jobs (id text, share text, submit float8, start float8, runtime float8, time_limit float8, request resource_request, details jsonb);
CREATE TEMP VIEW job_set AS
SELECT schedule_jobs_agg(id, share, share, to_timestamp(submit), to_timestamp(start), to_timestamp(start + runtime),
                         time_limit * interval '1 s', request, details) AS jobs FROM jobs;
\set replayed 'SELECT job_id, extract(epoch FROM started)::int AS started, extract(epoch FROM ended)::int AS ended, nodes, granted, backfilled FROM job_set, schedule_replay'

-- Two GPUs hold 0.6, 0.6 and 0.4, but not a third 0.6, though the sum would allow it. A job gives back what it took.
-- 5 fits no node, and 6 and 7 have not finished.
INSERT INTO jobs VALUES ('1', 'a', 0, 9, 100, 100, 'gpu=0.6'), ('2', 'a', 0, 9, 200, 200, 'gpu=0.6'), ('3', 'a', 0, 9, 50, 50, 'gpu=0.6'),
    ('4', 'a', 0, 9, 80, 80, 'gpu=0.4'), ('5', 'a', 0, 9, 1, 1, 'gpu=3'), ('6', 'a', 0, 9, NULL, 1, 'gpu=1'), ('7', 'a', 0, NULL, NULL, 1, 'gpu=1');
:replayed(pg_temp.pool('gpu:t4=2'), jobs);

-- Totals would let 3 start at once, but each node has only 3 cpus left. 4 waits for 3, and 5 until it was eligible.
TRUNCATE jobs;
INSERT INTO jobs VALUES ('1', 'a', 0, 0, 100, 500, 'cpu=5', NULL), ('2', 'a', 0, 0, 200, 500, 'cpu=5', NULL), ('3', 'a', 0, 0, 10, 20, 'cpu=6', NULL),
    ('4', 'a', 0, 0, 10, 20, 'cpu=1', '{"after": ["3"]}'), ('5', 'a', 0, 60, 10, NULL, 'cpu=1', '{"eligible": "1970-01-01T00:00:40+00:00"}');
:replayed(pg_temp.pool('cpu=8', 'cpu=8'), jobs);

-- 3 finds no room in a, and starts in b. That does not keep 4 from the cpu that is left there.
TRUNCATE jobs;
INSERT INTO jobs VALUES ('1', 'a', 0, 0, 1000, 1000, 'cpu=2', '{"partitions": ["a"]}'), ('2', 'a', 0, 0, 100, 100, 'cpu=2', '{"partitions": ["b"]}'),
    ('3', 'a', 1, 1, 500, 500, 'cpu=1', '{"partitions": ["a", "b"]}'), ('4', 'a', 2, 2, 50, 50, 'cpu=1', '{"partitions": ["b"]}');
:replayed(pg_temp.pool('cpu=2', 'cpu=2'), jobs, options => '{"policy": "fcfs", "partitions": {"a": {"nodes": ["n1"]}, "b": {"nodes": ["n2"]}}}');

-- A job that waits alone is backfilled too, here in b, on a node that it has itself withdrawn for a.
DELETE FROM jobs WHERE id IN ('2', '4');
UPDATE jobs SET request = 'cpu=4,node=2' WHERE id = '3';
:replayed(pg_temp.pool('cpu=2', 'cpu=2', 'cpu=2'), jobs, options => '{"partitions": {"a": {"nodes": ["n1", "n2"]}, "b": {"nodes": ["n2", "n3"]}}}');

-- A pass steps over the like jobs that a throttle or a limit stops, but over no other: 2_1 is of another
-- array, and 350 is small enough for what its share has left. The rest go by twos and by ones.
TRUNCATE jobs;
INSERT INTO jobs SELECT '1_' || i, 'a', 0, 0, 10, 10, 'cpu=1', '{"throttle": 2}' FROM generate_series(1, 100) i;
INSERT INTO jobs VALUES ('2_1', 'a', 0, 0, 10, 10, 'cpu=1', '{"throttle": 2}');
INSERT INTO jobs SELECT i, 'b', 0, 0, 10, 10, make_resource_request(CASE i WHEN 350 THEN 1 ELSE 2 END) FROM generate_series(301, 400) i;
SELECT policy, string_agg(job_id, ' ') FILTER (WHERE started = 'epoch') AS at_once,
       extract(epoch FROM max(ended) FILTER (WHERE share = 'a'))::int AS a_ends, extract(epoch FROM max(ended) FILTER (WHERE share = 'b'))::int AS b_ends
FROM job_set, unnest('{fcfs,easy,slurm}'::text[]) policy,
     schedule_replay(pg_temp.pool('cpu=20'), jobs, options => jsonb_build_object('policy', policy) || '{"limits": {"b": {"GrpTRES": "cpu=3"}}}')
GROUP BY 1 ORDER BY 1;

-- With a tree, each start changes who goes next: jobs that end together leave their cpus by the weights.
TRUNCATE jobs;
INSERT INTO jobs SELECT i, CASE i % 2 WHEN 0 THEN 'a' ELSE 'b' END, 0, 0, 3600, 3600, 'cpu=1' FROM generate_series(1, 4000) i;
SELECT share, count(*) FROM job_set, schedule_replay(pg_temp.pool('cpu=20'), jobs, (SELECT share_tree_agg(name, NULL, weight) FROM (VALUES ('a', 3), ('b', 1)) s (name, weight)))
WHERE started BETWEEN to_timestamp(3600) AND to_timestamp(36000) GROUP BY 1 ORDER BY 1;

-- A seeded workload at a high load, with what EASY made of it.
TRUNCATE jobs;
SELECT setseed(0.4) \gset
INSERT INTO jobs
SELECT i, 'u' || owner, floor(i * 330 + random() * 300), 0, ceil(time_limit * random() ^ (1 + owner % 3)), time_limit, make_resource_request(2 ^ floor(random() * 5))
FROM (SELECT i, floor(random() * 6)::int AS owner, 600 * 2 ^ floor(random() * 4) AS time_limit FROM generate_series(1, 1500) i) j;
CREATE TEMP VIEW by_processors AS
SELECT policy, r.* FROM unnest('{fcfs,easy,sjbf,conservative}'::text[]) policy, workload_replay((
    SELECT workload_agg(id::int, to_timestamp(submit), runtime * interval '1 s', time_limit * interval '1 s', resource_amount(request, 'cpu')::int, share) FROM jobs), 20, policy) r;

-- On one node, it is the replay by processors.
SELECT policy, bool_and((n.started, n.ended, n.backfilled) = (p.started, p.ended, p.backfilled)) AS same, count(*) FILTER (WHERE n.started > n.submitted) > 500 AS many_wait
FROM (SELECT policy, job_id::int, submitted, started, ended, backfilled FROM job_set, unnest('{fcfs,easy,sjbf,conservative}'::text[]) policy,
      schedule_replay(pg_temp.pool('cpu=20'), jobs, options => jsonb_build_object('policy', policy))) n
FULL JOIN by_processors p USING (policy, job_id) GROUP BY 1 ORDER BY 1;

-- On several, under any policy, every job runs, and no node is ever overfilled.
CREATE TEMP VIEW mixed AS
SELECT schedule_jobs_agg(id, share, share, to_timestamp(submit), 'epoch', to_timestamp(runtime), time_limit * interval '1 s',
           format('cpu=%s,memory=%sG,gpu=%s,node=%s', cpus, 1 + id::int % 23, ('{0,0,0,0.25,0.5,1}'::float8[])[1 + id::int % 6], 1 + (cpus > 8)::int)::resource_request,
           jsonb_build_object('exclusive', id::int % 50 = 0, 'span', id::int % 6 = 0)) AS jobs
FROM jobs, resource_amount(request, 'cpu') cpus;
WITH held AS MATERIALIZED (
    SELECT policy, job_id, submitted, started, ended, node, grant_on_it
    FROM mixed, unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy,
         schedule_replay(pg_temp.pool(VARIADIC array_fill('cpu=8,memory=32G,gpu=1'::text, '{4}')), jobs, options => jsonb_build_object('policy', policy)),
         unnest(nodes, granted) g (node, grant_on_it))
SELECT policy, count(DISTINCT job_id) AS jobs, bool_and(amount <= resource_amount('cpu=8,memory=32G,gpu=1'::resources, resource)) AS fits, bool_and(started >= submitted) AS in_time
FROM (SELECT *, sum(sign * resource_amount(grant_on_it, resource)) OVER (PARTITION BY policy, node, resource ORDER BY at) AS amount
      FROM held, unnest('{cpu,memory,gpu}'::text[]) resource, LATERAL (VALUES (started, 1), (ended, -1)) e (at, sign)) h
GROUP BY 1 ORDER BY 1;

-- Forecasts beat the limits, and about eight in ten true starts are in the band.
UPDATE jobs SET start = extract(epoch FROM started) FROM by_processors WHERE (policy, job_id::text) = ('easy', id);
SELECT forecasts > 300 AS many, median_error < 0.6 * limits_median_error AS better, within_band BETWEEN 0.7 AND 0.9 AS calibrated
FROM job_set, schedule_backtest(pg_temp.pool('cpu=20'), jobs, '(,)', options => '{"moments": 150}');

-- The band is in order and from `at` on. It never peeks, and only another seed changes it.
CREATE FUNCTION pg_temp.forecast(at float8, blanked boolean, options jsonb DEFAULT '{}')
RETURNS TABLE (job_id text, p10 timestamptz, p50 timestamptz, p90 timestamptz, basis text) LANGUAGE sql AS $$
    SELECT * FROM schedule_forecast(pg_temp.pool('cpu=20'), (
        SELECT schedule_jobs_agg(id, share, share, to_timestamp(submit), CASE WHEN start <= at OR NOT blanked THEN to_timestamp(start) END,
                                 CASE WHEN start + runtime <= at OR NOT blanked THEN to_timestamp(start + runtime) END, time_limit * interval '1 s', request, details)
        FROM jobs WHERE submit <= at OR NOT blanked), to_timestamp(at), options => options) $$;
SELECT count(*) > 30 AS many, bool_and(basis = 'history' AND to_timestamp(at) <= p10 AND p10 <= p50 AND p50 <= p90) AS in_order
FROM generate_series(50000, 490000, 20000) at, pg_temp.forecast(at, false);
SELECT bool_and(seeing = ARRAY(SELECT pg_temp.forecast(at, true)::text)) AS never_peeks,
       bool_or(seeing <> ARRAY(SELECT pg_temp.forecast(at, false, '{"seed": 1}')::text)) AS seed_matters
FROM generate_series(50000, 490000, 20000) at, LATERAL (SELECT ARRAY(SELECT pg_temp.forecast(at, false)::text)) f (seeing);

-- With too little history it is the plan, and says so. A job that is held has no forecast.
TRUNCATE jobs;
INSERT INTO jobs VALUES ('1', 'a', 0, 0, NULL, 3600, 'cpu=20', NULL), ('2', 'a', 0, NULL, NULL, 60, 'cpu=1', NULL), ('3', 'a', 0, NULL, NULL, 60, 'cpu=1', '{"held": true}');
SELECT * FROM pg_temp.forecast(10, false);
SELECT b.* FROM job_set, schedule_backtest(pg_temp.pool('cpu=20'), jobs, '(,)') b;

-- A job that ran without a known size is warned of once, and not at each moment. Such jobs get no forecast, and are counted.
SELECT forecasts FROM schedule_backtest(pg_temp.pool('cpu=20'), (
    SELECT schedule_jobs_agg(i::text, 'a', 'a', to_timestamp(0), to_timestamp(100 * i), to_timestamp(100 * i + 100), '1 hour', NULL)
    FROM generate_series(0, 3) i), '(,)');

-- Its owner's jobs have all taken ten minutes of their hour.
INSERT INTO jobs SELECT 100 + i, 'a', -1000 * i, -1000 * i, 600, 3600, 'cpu=1' FROM generate_series(1, 60) i;
SELECT * FROM pg_temp.forecast(10, false, '{"simulation_weight": 1}');

-- Too many draws, and too many for so many jobs.
\set VERBOSITY sqlstate
SELECT * FROM pg_temp.forecast(10, false, '{"draws": 10001}');
INSERT INTO jobs VALUES ('4_[1-5000]', 'a', 0, NULL, NULL, 60, 'cpu=20', NULL);
SELECT * FROM pg_temp.forecast(10, false, '{"draws": 10000, "planned": 5001, "policy": "fcfs"}');
\set VERBOSITY default

-- For two days, more came than the node can do, and all of it ahead of job 2. So that waits for a day or more, though 1 ends
-- in four hours. A job that has been held for months does not make those months look idle.
TRUNCATE jobs;
INSERT INTO jobs SELECT 100 + i, 'a', -600 * i, -600 * i, 3600, 3600, 'cpu=20', '{"priority": 9}' FROM generate_series(6, 300) i;
INSERT INTO jobs VALUES ('1', 'a', 0, 0, NULL, 14400, 'cpu=20', NULL), ('2', 'a', 0, NULL, NULL, 60, 'cpu=20', '{"priority": 1}'),
    ('3', 'a', -1e7, NULL, NULL, 60, 'cpu=1', '{"held": true}');
SELECT p10 > to_timestamp(86400) AS is_overtaken FROM pg_temp.forecast(0, false, '{"simulation_weight": 1}') WHERE job_id = '2';

-- That a job will be requeued is not known until its first run has ended.
TRUNCATE jobs;
INSERT INTO jobs VALUES ('1', 'a', 0, 10, 100, 1000, 'cpu=20'), ('1', 'a', 0, 500, 100, 1000, 'cpu=20');
SELECT at, (SELECT count(*) FROM pg_temp.forecast(at, false)) AS waiting FROM unnest('{5,50,200,550}'::int[]) at;

-- Tuning. Five leaves keep the machine full for the whole period, and "idle" submits little.
TRUNCATE jobs;
INSERT INTO jobs
SELECT i, CASE WHEN i % 100 = 0 THEN 'idle' ELSE ('{hep,astro,bio,arts}'::text[])[1 + floor(random() * 4)] END, i * 25, 0, ceil(300 + random() * 600), 900,
       make_resource_request(ceil(random() * 4)) FROM generate_series(1, 1200) i;
CREATE FUNCTION pg_temp.tree(weights float8[]) RETURNS share_tree
RETURN (SELECT share_tree_agg(name, parent, weight)
        FROM unnest('{physics,hep,astro,bio,arts,idle}'::text[], '{NULL,physics,physics,NULL,NULL,NULL}'::text[], weights) s (name, parent, weight));
\set equal 'pg_temp.tree(''{1,1,1,1,1,1}'')'
\set period 'tstzrange(to_timestamp(0), to_timestamp(30000))'

-- Asked from equal weights for what other weights delivered, it comes within a point, by its own word and by a replay.
CREATE FUNCTION pg_temp.delivered(tree share_tree, options jsonb) RETURNS TABLE (name text, percent float8) LANGUAGE sql AS $$
    SELECT share, 100 * sum(used) / sum(sum(used)) OVER ()
    FROM job_set, schedule_replay(pg_temp.pool('cpu=12', 'cpu=12'), jobs, tree, options),
         LATERAL (SELECT resource_amount(granted[1], 'cpu') * usage_seconds(started, ended, tstzrange(to_timestamp(0), to_timestamp(30000)))) u (used)
    GROUP BY share $$;
CREATE TEMP TABLE tuned AS
SELECT options, t.*
FROM job_set, unnest(ARRAY['{}', '{"policy": "slurm", "priority": {"fairshare": 1000}, "recalculate": 60}']::jsonb[]) options,
     schedule_tune(pg_temp.pool('cpu=12', 'cpu=12'), jobs, :equal,
                   (SELECT share_usage_agg(name, percent) FROM pg_temp.delivered(pg_temp.tree('{5,2,1,3,1,1}'), options)), :period, options) t;
SELECT t.options ->> 'policy' AS policy, max(abs(target - delivered)) < 1 AS near, bool_and(abs(percent - delivered) < 1e-9) AS as_replayed, max(target) > 30 AS unequal
FROM (SELECT options, share_tree_agg(name, CASE WHEN name IN ('hep', 'astro') THEN 'physics' END, tuned_weight) AS tree FROM tuned GROUP BY 1) t,
     pg_temp.delivered(tree, options) d JOIN tuned USING (name)
WHERE tuned.options = t.options GROUP BY 1 ORDER BY 1;

-- One target moves that share and those above it. No weights give a share more than it submits.
\set tune 'SELECT name, tuned_weight <> weight AS changed, target, abs(delivered - target) < 1 AS met, limited_by, detail FROM job_set, schedule_tune(pg_temp.pool(''cpu=12'', ''cpu=12''), jobs, ' :equal
:tune, (SELECT share_usage_agg('hep', 35)), :period);
:tune, (SELECT share_usage_agg('idle', 35)), :period) WHERE target > 0;
SELECT round((100 * sum(resource_amount(request, 'cpu') * least(runtime, 30000 - submit)) / 24 / 30000)::numeric, 1) AS of_a_full_machine FROM jobs WHERE share = 'idle';
:tune, (SELECT share_usage_agg('nobody', 35)), :period);
:tune, (SELECT share_usage_agg('hep', 135)), :period);
:tune, (SELECT share_usage_agg(name, 60) FROM unnest('{hep,bio}'::text[]) name), :period);
:tune, (SELECT share_usage_agg('hep', 35)), :period, '{"resource": "gpu"}');
