\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\pset format unaligned
CREATE TEMP TABLE site AS SELECT pg_temp.pool('a cpu=1') AS pool,
    (SELECT share_tree_agg(n, NULL, 1, '{"user": true}') FROM unnest('{ana,ben}'::text[]) n) AS tree,
    (SELECT share_usage_agg(n, u) FROM (VALUES ('ana', 300), ('ben', 100)) v (n, u)) AS usage;

-- A point for each minute of age, and 107 in partition p or 428 in q. The scheduler was asked at minute 0.
CREATE FUNCTION pg_temp.priorities(minute float8, more jsonb, VARIADIC jobs pg_temp.job[]) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(format('%s/%s=%s', job_id, partition, priority), ' ' ORDER BY job_id COLLATE "C", partition)
    FROM site, schedule_priorities(pool, pg_temp.jobs(VARIADIC jobs), pg_temp.minute(minute), tree, usage, jsonb_build_object(
        'partitions', '{"p": {"factor": 1, "default": true}, "q": {"factor": 4}}'::jsonb,
        'priority', '{"age": 1024, "max_age": 61440, "partition": 428, "reported_at": "2026-01-01T00:00:00+00:00"}' || more)) $$;

-- An hour old, so 167 in p by our terms.
CREATE FUNCTION pg_temp.told(id text, priority bigint, details jsonb DEFAULT '{}', share text DEFAULT 'ana') RETURNS pg_temp.job
RETURN pg_temp.waits(id, 10, 'cpu=1', jsonb_build_object('priority', priority, 'accruing', pg_temp.minute(-60)) || details, share);

-- The scheduler's figures hold. Later all have aged but the one set by hand. That of accounting is stale.
SELECT minute, pg_temp.priorities(minute, '{}', pg_temp.told('same', 167), pg_temp.told('lags', 163), pg_temp.told('site', 50163),
    pg_temp.told('hand', 1000000), pg_temp.told('odd', 31), pg_temp.told('held', 9, '{"held": true}'),
    pg_temp.waits('sacct', 10, 'cpu=1', '{"priority": 5}', 'ana'))
FROM unnest('{0,100,-20}'::int[]) minute;
SELECT pg_temp.priorities(0, '{"reported_at": null}', pg_temp.told('what if', 50167));

-- One figure stands for all of a job's partitions.
SELECT pg_temp.priorities(0, '{}', VARIADIC array_agg(pg_temp.told(id, priority, '{"partitions": ["p", "q"]}')))
FROM (VALUES ('low', 167), ('high', 488), ('site', 50167), ('hand', 1000000)) v (id, priority);

-- A priority that never falls stays until the terms reach it.
SELECT minute, pg_temp.priorities(minute, '{"increase_only": true}', pg_temp.told('1', 234)) FROM unnest('{0,50,100}'::int[]) minute;

-- Ana's first job makes her factor the lower one. Her second then keeps its place only if priorities never fall.
SELECT increase_only, string_agg(job_id, ' ' ORDER BY started)
FROM site, (VALUES (false), (true)) v (increase_only), schedule_replay(pool,
    (SELECT schedule_jobs_agg(id, share, share, pg_temp.minute(0), pg_temp.minute(0), pg_temp.minute(60), interval '1 h', 'cpu=1', '{}')
     FROM (VALUES ('1', 'ana'), ('2', 'ana'), ('3', 'ben')) j (id, share)),
    tree, jsonb_build_object('priority', jsonb_build_object('fairshare', 1000, 'increase_only', increase_only)))
GROUP BY 1 ORDER BY 1;

-- By the usage the factors are 0.5 and 1.
SELECT pg_temp.priorities(0, '{"fairshare": 1000, "reported_at": null, "reported_factors": {"ana": 0.75, "nobody": 1}}',
    pg_temp.told('ana', 1), pg_temp.told('ben', 1, '{}', 'ben'));
SELECT pg_temp.priorities(0, '{"reported_at": "soon"}', pg_temp.told('1', 1));

-- Whatever the figures are, a plan has them, and starts the jobs in their order.
SELECT FROM setseed(0.23);
CREATE TEMP TABLE drawn AS
SELECT n::text AS id, (1 + floor(random() * 30) * 10 ^ floor(random() * 8))::bigint - n % 2 + 1 AS reported,
       floor(random() * 4000 - 2000) AS nice, (ARRAY['ana', 'ben'])[1 + n % 2] AS share
FROM generate_series(1, 300) n;
SELECT increase_only, count(*) AS jobs, count(*) FILTER (WHERE priority <> reported) AS differ, count(*) FILTER (WHERE reported > before) AS out_of_order
FROM (SELECT increase_only, priority, reported, lag(reported) OVER (PARTITION BY increase_only ORDER BY planned_start) AS before
      FROM site, (VALUES (false), (true)) v (increase_only), schedule_plan(pool,
          (SELECT pg_temp.jobs(VARIADIC array_agg(pg_temp.told(id, reported, jsonb_build_object('nice', nice), share))) FROM drawn),
          pg_temp.minute(0), tree, usage, jsonb_build_object('priority', jsonb_build_object(
              'age', 9000, 'fairshare', 1000, 'increase_only', increase_only, 'reported_at', pg_temp.minute(0))))
      JOIN drawn ON id = job_id) p
GROUP BY 1 ORDER BY 1;
