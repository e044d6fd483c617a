\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;

-- The nodes tell their partitions, and so do the jobs, each of which takes a node for an hour. No option does.
CREATE TEMP TABLE asked (id, partitions) AS VALUES
    ('1', '["gpu"]'::jsonb), ('2', '["gpu"]'), ('3', '["nowhere"]'), ('4', '["gpu", "batch"]'), ('5', '["a|b"]'), ('6', NULL);
CREATE TEMP VIEW site AS SELECT
    (SELECT resource_pool_agg(name, resource_offer('cpu=8', partitions))
     FROM (VALUES ('c1', '{batch}'::text[]), ('g1', '{gpu}'), ('u1', NULL), ('x1', '{a|b}')) n (name, partitions)) AS pool,
    (SELECT schedule_jobs_agg(id, 'a', 'u', '2026-01-01', NULL, NULL, '1h', 'cpu=8', jsonb_build_object('partitions', partitions)) FROM asked) AS jobs;

-- Job 2 waits for g1, though others are idle. Only the job without a partition may use u1.
SELECT job_id, partition, planned_start, nodes, reason FROM site, schedule_plan(pool, jobs, '2026-01-01') ORDER BY 1;

-- It is the same if the options give settings for some partitions, or for all, and under every policy.
SELECT count(*), count(DISTINCT plan) AS plans FROM site,
    unnest(ARRAY['{}', '{"gpu": {"tier": 1}}', '{"batch": {}, "gpu": {}, "a|b": {}}', '{"batch": {"nodes": []}, "gpu": {"nodes": ["g1"]}}']::jsonb[]) partitions,
    unnest('{easy,sjbf,conservative,slurm}'::text[]) policy,
    LATERAL (SELECT array_agg((job_id, planned_start, nodes)::text ORDER BY job_id)
             FROM schedule_plan(pool, jobs, '2026-01-01', options => jsonb_build_object('partitions', partitions, 'policy', policy))) p (plan);

-- A job gets a start exactly if resource_fit_job finds it a node.
SELECT bool_and(fits = (planned_start IS NOT NULL)) FROM site, schedule_plan(pool, jobs, '2026-01-01') JOIN asked ON id = job_id,
    resource_fit_job(pool, 'cpu=8', details => jsonb_build_object('partitions', partitions));

-- A partition that the options name, and no node has, is empty.
SELECT reason FROM site, schedule_plan(pool, jobs, '2026-01-01', options => '{"partitions": {"nowhere": {}}}') WHERE job_id = '3';

-- Where no node tells its partitions, any job may use any: four start at once.
SELECT count(*) FILTER (WHERE starts_now) FROM site, unnest(ARRAY['cpu=8', resource_offer('cpu=8', NULL)]::resources[]) WITH ORDINALITY o (offer, kind),
    LATERAL (SELECT resource_pool_agg(i::text, offer) FROM generate_series(1, 4) i) p (untold), schedule_plan(untold, jobs, '2026-01-01') GROUP BY kind;

-- Two jobs for g1. Another partition would start the second; a forecast and a replay make it wait for the first.
CREATE FUNCTION pg_temp.two(started timestamptz) RETURNS schedule_jobs RETURN (
    SELECT schedule_jobs_agg(i::text, 'a', 'u', '2026-01-01', started, started + '1 hour', '1h', 'cpu=8', '{"partitions": ["gpu"]}') FROM generate_series(1, 2) i);
SELECT change, value FROM site, schedule_remedies(pool, pg_temp.two(NULL), '2026-01-01', '2');
SELECT f.* FROM site, schedule_forecast(pool, pg_temp.two(NULL), '2026-01-01') f;
SELECT job_id, started, nodes FROM site, schedule_replay(pool, pg_temp.two('2026-01-02')) ORDER BY 1;
