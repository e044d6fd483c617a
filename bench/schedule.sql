-- Plans, replays and forecasts on nodes. Every fourth node has 8 GPUs.
CREATE FUNCTION make_pool(nodes integer) RETURNS resource_pool
RETURN (SELECT resource_pool_agg('n' || i, make_resources(64, 512 * 1024, gpu => CASE i % 4 WHEN 0 THEN 8 END)) FROM generate_series(1, nodes) i);

-- 1 to 32 cpus with 1 to 8 GiB each. One job in eight has GPUs, and one in a hundred four nodes.
CREATE FUNCTION random_request() RETURNS resource_request LANGUAGE sql AS $$
    SELECT format('cpu=%s,memory=%s,gpu=%s,node=%s', nodes * cpus, nodes * cpus * (1024 + floor(7168 * random())), nodes * gpus, nodes)::resource_request
    FROM (SELECT 2 ^ floor(6 * random()), CASE WHEN random() < 0.125 THEN 2 ^ floor(3 * random()) ELSE 0 END, CASE WHEN random() < 0.01 THEN 4 ELSE 1 END OFFSET 0) r (cpus, gpus, nodes) $$;
SELECT setseed(0.1) \gset

-- The running jobs are where resource_place put them.
CREATE TABLE sites (nodes integer, pool resource_pool, jobs schedule_jobs, waiting resource_request[]);
CREATE PROCEDURE add_site(n integer) LANGUAGE sql AS $$
    WITH asked AS MATERIALIZED (SELECT i, random_request() AS request, (1 + floor(24 * random())) * interval '1 hour' AS time_limit FROM generate_series(1, 15 * n) i),
    placed AS (SELECT ordinal AS i, jsonb_build_object('nodes', jsonb_object_agg(node, granted::text)) AS details
               FROM resource_place(make_pool(n), ARRAY(SELECT request FROM asked WHERE i <= 5 * n ORDER BY i)) WHERE node IS NOT NULL GROUP BY 1)
    INSERT INTO sites
    SELECT n, make_pool(n), schedule_jobs_agg(i::text, 'u' || i % 300, 'u' || i % 300, to_timestamp(-86400),
               CASE WHEN details IS NOT NULL THEN to_timestamp(0) - date_trunc('second', random() * time_limit) END, NULL, time_limit, request, details),
           array_agg(request ORDER BY i) FILTER (WHERE details IS NULL)
    FROM asked LEFT JOIN placed USING (i);
$$;
CALL add_site(2000);
CALL add_site(20000);
CREATE FUNCTION plan(nodes integer, policy text) RETURNS text
RETURN format('SELECT count(reason), count(planned_start) FROM sites, schedule_plan(pool, jobs, ''epoch'', options => ''{"policy": "%s"}'') WHERE sites.nodes = %s', policy, nodes);
SELECT require_equal(count(*), count(*) FILTER (WHERE (starts_now OR reason IS NOT NULL) AND (planned_start IS NOT NULL OR ordinal > 500)))
FROM sites, unnest('{easy,slurm}'::text[]) policy, schedule_plan(pool, jobs, 'epoch', options => jsonb_build_object('policy', policy)) WHERE sites.nodes = 2000;
SELECT race('a plan for 2,000 nodes, ' || policy || ', against resource_place', plan(2000, policy),
            '{"SELECT count(node) FROM sites, resource_place(pool, waiting) WHERE nodes = 2000"}', costs => 20, rounds => 2)
FROM unnest('{easy,slurm,conservative}'::text[]) policy;
SELECT race('ten times the nodes and jobs, ' || policy, plan(20000, policy), ARRAY[plan(2000, policy)], costs => 20, rounds => 1)
FROM unnest('{easy,slurm}'::text[]) policy;

-- The same with 100 reservations: a maintenance of all nodes in 12 hours, and others of 0.5% of the nodes, of which a tenth recur.
CREATE TABLE calendars AS
SELECT nodes, jsonb_agg(jsonb_build_object('name', 'r' || i, 'start', to_timestamp(3600 * CASE i WHEN 0 THEN 12 ELSE i % 48 - 4 END),
           'end', to_timestamp(3600 * CASE i WHEN 0 THEN 20 ELSE i % 48 + 2 END), 'every', CASE i % 10 WHEN 1 THEN 7 * 86400 END,
           'nodes', (SELECT array_agg('n' || (i * nodes / 100 + k)) FROM generate_series(1, nodes / 200) k WHERE i > 0))) AS reservations
FROM sites, generate_series(0, 99) i GROUP BY 1;
CREATE FUNCTION reserved_plan(nodes integer, policy text) RETURNS text
RETURN format('SELECT count(reason), count(planned_start) FROM sites JOIN calendars USING (nodes),
               schedule_plan(pool, jobs, ''epoch'', options => jsonb_build_object(''policy'', %L, ''reservations'', reservations)) WHERE sites.nodes = %s', policy, nodes);
SELECT race('a plan with 100 reservations, ' || policy || ', against resource_place', reserved_plan(2000, policy),
            '{"SELECT count(node) FROM sites, resource_place(pool, waiting) WHERE nodes = 2000"}', costs => 20, rounds => 2)
FROM unnest('{easy,slurm,conservative}'::text[]) policy;
SELECT race('ten times the nodes and jobs, with 100 reservations, ' || policy, reserved_plan(20000, policy), ARRAY[reserved_plan(2000, policy)], costs => 20, rounds => 1)
FROM unnest('{easy,slurm}'::text[]) policy;

-- A million jobs that keep 80% of the cpus busy. They run for up to their limit, of 1 to 8 hours.
CREATE TABLE asked AS
SELECT i, request, time_limit, ceil(random() * time_limit) AS runtime
FROM (SELECT i, random_request() AS request, 3600 * 2 ^ floor(4 * random()) AS time_limit FROM generate_series(1, 1000000) i OFFSET 0) j;
SELECT avg(resource_amount(request, 'cpu') * runtime) / (0.8 * 64 * 2000) AS gap FROM asked \gset
CREATE TABLE million AS
SELECT make_pool(2000) AS pool,
       schedule_jobs_agg(i::text, 'u' || i % 300, 'u' || i % 300, at, at, at + runtime * interval '1 s', time_limit * interval '1 s', request) AS jobs,
       workload_agg(i, at, runtime * interval '1 s', time_limit * interval '1 s', resource_amount(request, 'cpu')::integer, 'u' || i % 300) AS workload
FROM asked, to_timestamp(floor(i * :gap)) at;
SELECT require_equal(1000000, count(started)) FROM million, schedule_replay(pool, jobs);
SELECT race('a million jobs on 2,000 nodes, against workload_replay', 'SELECT max(started) FROM million, schedule_replay(pool, jobs)',
            '{"SELECT max(started) FROM million, workload_replay(workload, 128000)"}', costs => 15, rounds => 1);

-- A year of 300,000 such jobs on 20 nodes, and then 1,000 that wait.
CREATE TABLE year AS
SELECT make_pool(20) AS pool, schedule_jobs_agg(i::text, 'u' || i % 300, 'u' || i % 300, at, CASE WHEN i > 1000 THEN at END,
           CASE WHEN i > 1000 THEN at + runtime * interval '1 s' END, time_limit * interval '1 s', request) AS jobs
FROM asked, to_timestamp(-105 * greatest(i - 1000, 0)) at WHERE i <= 301000;
SET client_min_messages = error;
SELECT require_equal(1000, count(p50)) FROM year, schedule_forecast(pool, jobs, 'epoch');
SELECT race('a forecast of 30 draws, against one plan', 'SELECT count(p50) FROM year, schedule_forecast(pool, jobs, ''epoch'')',
            '{"SELECT count(planned_start) FROM year, schedule_plan(pool, jobs, ''epoch'')"}', costs => 60, rounds => 2);
