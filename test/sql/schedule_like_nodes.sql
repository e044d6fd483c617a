\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\pset format unaligned
-- Like nodes in a row are handled as one block. That changes no schedule: it is the same as where a label sets each node apart.
SELECT FROM setseed(0.24);
CREATE FUNCTION pg_temp.upto(n int) RETURNS int RETURN floor(random() * n);
CREATE FUNCTION pg_temp.names(first int, last int) RETURNS text[] RETURN ARRAY(SELECT 'n' || to_char(i, 'FM000') FROM generate_series(first, last) i);
CREATE TEMP TABLE pools AS
SELECT alike, resource_pool_agg('n' || to_char(i, 'FM000'),
           concat(CASE WHEN i <= 100 THEN 'cpu=8,memory=32G' ELSE 'cpu=16,memory=64G,gpu=2' END, CASE WHEN NOT alike THEN format(',labels=[l%s]', i) END)::resources) AS pool
FROM generate_series(1, 140) i, unnest('{t,f}'::boolean[]) alike GROUP BY 1;
CREATE TEMP TABLE jobs AS
SELECT i, 'a' || pg_temp.upto(3) AS share, 3 * i + pg_temp.upto(3) AS submit, 5 + pg_temp.upto(60) AS length,
       format('cpu=%s,memory=%sG,gpu=%s,node=%s', cpu * width + CASE WHEN span THEN pg_temp.upto(70) ELSE 0 END, pg_temp.upto(14) * width, gpu * width, width)::resource_request AS request,
       jsonb_strip_nulls(jsonb_build_object(
           'span', span, 'max_nodes', CASE WHEN span AND random() < 0.5 THEN width + 4 END, 'exclusive', random() < 0.2, 'exclusive_user', random() < 0.05,
           'partitions', CASE WHEN random() < 0.3 THEN '{q}'::text[] END, 'reservation', CASE WHEN random() < 0.03 THEN 'course' END,
           'required_nodes', CASE WHEN random() < 0.05 THEN pg_temp.names(60 + i % 50, 60 + i % 50) END,
           'excluded_nodes', CASE WHEN random() < 0.1 THEN pg_temp.names(i % 50, i % 50 + 5) END)) AS details
FROM (SELECT i, 1 + pg_temp.upto(8) AS cpu, (ARRAY[1, 1, 2, 7, 20, 35, 70])[1 + pg_temp.upto(7)] AS width, random() < 0.3 AS span,
             (ARRAY[0, 0, 0, 0, 0, 1, 0.5])[1 + pg_temp.upto(7)] AS gpu
      FROM generate_series(1, 120) i) j;
-- Without TEST_WIDE, each pair of policy and strategy goes either with the rules or without.
\set wide ''
\getenv wide TEST_WIDE
CREATE TEMP TABLE sites AS
SELECT jsonb_build_object('policy', policy, 'strategy', strategy, 'down', pg_temp.names(17, 19), 'node_weights', '{"n040": 5, "n041": 5}'::jsonb,
           'partitions', jsonb_build_object('p', '{"default": true}'::jsonb, 'q', jsonb_build_object('nodes', pg_temp.names(50, 130), 'tier', 2))) ||
       CASE WHEN has_rules THEN jsonb_build_object(
           'limits', '{"a0": {"GrpTRES": "node=75"}}'::jsonb, 'preemption', '{}'::jsonb,
           'reservations', jsonb_build_array(
               jsonb_build_object('name', 'course', 'start', pg_temp.minute(100), 'end', pg_temp.minute(500), 'nodes', pg_temp.names(5, 12)),
               jsonb_build_object('name', 'part', 'start', pg_temp.minute(30), 'end', pg_temp.minute(200), 'cpus', '{"n070": 4, "n071": 4}'::jsonb)))
       ELSE '{"reservations": []}' END AS options
FROM unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy, unnest('{first,best,spread,slurm}'::text[]) strategy, unnest('{t,f}'::boolean[]) has_rules
WHERE :'wide' <> '' OR has_rules = (length(policy || strategy) % 2 = 0);
CREATE TEMP TABLE sets AS
SELECT (SELECT schedule_jobs_agg(i::text, share, share, pg_temp.minute(submit), pg_temp.minute(submit), pg_temp.minute(submit + length), '70 min', request, details) FROM jobs) AS past,
       (SELECT schedule_jobs_agg(i::text, share, share, pg_temp.minute(-1), NULL, NULL, length * interval '1 min', request, details) FROM jobs WHERE i <= 50) AS queue;
CREATE TEMP TABLE schedules AS
SELECT alike, options, 'replay' AS kind, job_id, started, nodes, granted::text, NULL AS detail FROM pools, sites, sets, schedule_replay(pool, past, options => options)
UNION ALL
SELECT alike, options, 'plan', job_id, planned_start, nodes, granted::text, detail FROM pools, sites, sets, schedule_plan(pool, queue, pg_temp.minute(0), options => options);
SELECT kind, count(*) FILTER (WHERE cardinality(a.nodes) >= 20) > 200 AS many_are_wide, count(DISTINCT a.started) > 60 AS many_wait,
       count(*) FILTER (WHERE (a.started, a.nodes, a.granted, a.detail) IS DISTINCT FROM (b.started, b.nodes, b.granted, b.detail)) AS differ
FROM (SELECT * FROM schedules WHERE alike) a FULL JOIN (SELECT * FROM schedules WHERE NOT alike) b USING (options, kind, job_id)
GROUP BY 1 ORDER BY 1;
