\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\pset format unaligned
-- Twelve random sites, each under every policy. Job i may depend on an earlier one, and ids 50_1 and so on are one array.
SELECT FROM setseed(0.14);
CREATE FUNCTION pg_temp.upto(n int) RETURNS int RETURN floor(random() * n);
CREATE TEMP TABLE nodes AS
SELECT site, 'n' || i AS node, 4 + 4 * pg_temp.upto(3) AS cpu, 8 + 8 * pg_temp.upto(3) AS memory, pg_temp.upto(3) AS gpu, i > 1 AND random() < 0.15 AS down, i <= 3 AS in_q
FROM generate_series(1, 12) site, generate_series(1, 6) i;
CREATE TEMP TABLE asks AS
SELECT site, i, CASE WHEN i > 50 THEN '50_' || i - 50 ELSE i::text END AS id, 'a' || pg_temp.upto(3) AS share, 5 + pg_temp.upto(60) AS length,
       1 + pg_temp.upto(9) AS cpu, pg_temp.upto(14) AS memory, (ARRAY[0, 0, 0, 0, 1, 2, 0.3, 0.6])[1 + pg_temp.upto(8)] AS gpu,
       (ARRAY[1, 1, 1, 2, 3])[1 + pg_temp.upto(5)] AS width, random() < 0.2 AS span, random() < 0.1 AS exclusive, random() < 0.3 AS in_q,
       CASE WHEN i BETWEEN 2 AND 50 AND random() < 0.15 THEN (1 + pg_temp.upto(i - 1))::text END AS after, CASE WHEN random() < 0.1 THEN pg_temp.upto(200) END AS begins
FROM generate_series(1, 12) site, generate_series(1, 58) i;
CREATE TEMP TABLE given AS
SELECT site, (pg_temp.waits(id, length, format('cpu=%s,memory=%sG,gpu=%s,node=%s', cpu * width, memory * width, gpu * width, width)::resource_request,
       jsonb_strip_nulls(jsonb_build_object('span', span, 'exclusive', exclusive, 'partitions', CASE WHEN in_q THEN '["q"]'::jsonb END, 'not_before', pg_temp.minute(begins),
                                            'after', CASE WHEN after IS NOT NULL THEN ARRAY[after] END, 'throttle', CASE WHEN i > 50 THEN 2 END)), share)).*
FROM asks;
CREATE TEMP TABLE sites AS
SELECT site, policy, pool, jsonb_build_object('policy', policy, 'down', down) ||
       '{"partitions": {"p": {"default": true}, "q": {"nodes": ["n1", "n2", "n3"], "tier": 2}}, "limits": {"a0": {"GrpTRES": "cpu=16,gpu=2"}, "a1": {"GrpJobs": 2}}}' AS options
FROM (SELECT site, resource_pool_agg(node, format('cpu=%s,memory=%sG,gpu=%s', cpu, memory, gpu)::resources) AS pool, array_agg(node) FILTER (WHERE down) AS down
      FROM nodes GROUP BY 1) n, unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy;
CREATE FUNCTION pg_temp.set_of(site int) RETURNS schedule_jobs
RETURN (SELECT schedule_jobs_agg(id, share, owner, submitted, started, ended, time_limit, request, details) FROM given g WHERE g.site = $1);
CREATE TEMP TABLE planned AS SELECT site, policy, p.* FROM sites, schedule_plan(pool, pg_temp.set_of(site), pg_temp.minute(0), options => options) p;
CREATE TEMP TABLE held AS
SELECT site, policy, job_id, share, planned_start, planned_end, node, resource_amount(part, 'cpu')::numeric AS cpu,
       resource_amount(part, 'memory')::numeric AS memory, resource_amount(part, 'gpu')::numeric AS gpu
FROM planned, unnest(nodes, granted) g (node, part);
ANALYZE nodes, asks, planned, held;
SELECT policy, count(planned_start) > 350 AS most_start, count(DISTINCT reason) >= 6 AS many_reasons FROM planned GROUP BY 1 ORDER BY 1;

-- No node is overfilled at any planned moment, and an exclusive job is alone.
SELECT count(*) FILTER (WHERE u.cpu > n.cpu OR u.memory > n.memory * resource_amount('memory=1G'::resources, 'memory') OR u.gpu > n.gpu OR down OR exclusive AND jobs > 1) AS overfilled
FROM (SELECT site, node, a.job_id AS id, sum(b.cpu) AS cpu, sum(b.memory) AS memory, sum(b.gpu) AS gpu, count(*) AS jobs
      FROM held a JOIN held b USING (site, policy, node) WHERE b.planned_start <= a.planned_start AND a.planned_start < b.planned_end
      GROUP BY site, policy, node, a.job_id) u JOIN nodes n USING (site, node) JOIN asks USING (site, id);

-- Nor is a limit.
SELECT count(*) FILTER (WHERE share = 'a0' AND (cpu > 16 OR gpu > 2) OR share = 'a1' AND jobs > 2) AS past_a_limit
FROM (SELECT share, sum(cpu) AS cpu, sum(gpu) AS gpu, count(DISTINCT b.job_id) AS jobs
      FROM planned a JOIN held b USING (site, policy, share) WHERE b.planned_start <= a.planned_start AND a.planned_start < b.planned_end
      GROUP BY site, policy, share, a.job_id) u;

-- Each job gets what it asks for, in its partition.
SELECT count(*) AS short FROM (
    SELECT FROM held h JOIN asks a ON (a.site, a.id) = (h.site, h.job_id) JOIN nodes n ON (n.site, n.node) = (h.site, h.node)
    GROUP BY h.site, policy, job_id, a.cpu, a.gpu, width, span, exclusive
    HAVING sum(h.cpu) < a.cpu * width OR NOT exclusive AND sum(h.cpu) > a.cpu * width OR min(h.gpu) < a.gpu OR count(*) < width OR NOT span AND count(*) > width
        OR bool_or(a.in_q AND NOT n.in_q)) s;

-- Dependencies, begin times and throttles hold.
SELECT count(*) FILTER (WHERE after IS NOT NULL AND NOT coalesce(p.planned_start >= d.planned_end, false)) AS before_dependency,
       count(*) FILTER (WHERE p.planned_start < pg_temp.minute(begins)) AS before_begin
FROM planned p JOIN asks a ON (a.site, a.id) = (p.site, p.job_id) LEFT JOIN planned d ON (d.site, d.policy, d.job_id) = (p.site, p.policy, after)
WHERE p.planned_start IS NOT NULL;
SELECT max(tasks) AS most_tasks FROM (
    SELECT count(*) AS tasks FROM planned a JOIN planned b USING (site, policy)
    WHERE a.job_id ~ '_' AND b.job_id ~ '_' AND b.planned_start <= a.planned_start AND a.planned_start < b.planned_end GROUP BY site, policy, a.job_id) t;

-- Unless an earlier reason applies, a job has no_node exactly when the nodes that are up cannot hold it. Every other starts in the end,
-- but for a limit or a dependency.
SELECT count(*) FILTER (WHERE (reason IS NOT DISTINCT FROM 'no_node') = possible AND after IS NULL AND begins IS NULL) AS wrong_reason,
       count(*) FILTER (WHERE (planned_start IS NULL) = possible AND after IS NULL AND a.share <> 'a0') AS wrong_start
FROM planned p JOIN asks a ON (a.site, a.id) = (p.site, p.job_id),
     LATERAL (SELECT count(*) >= a.width AND sum(n.cpu) >= a.cpu * a.width AS possible FROM nodes n
              WHERE n.site = a.site AND NOT down AND (n.in_q OR NOT a.in_q) AND n.memory >= a.memory AND n.gpu >= a.gpu AND (a.span OR n.cpu >= a.cpu)) n;

-- The order of the rows does not matter.
SELECT count(*) AS differ FROM generate_series(1, 12) s WHERE pg_temp.set_of(s)::text <>
    (SELECT schedule_jobs_agg(id, share, owner, submitted, started, ended, time_limit, request, details ORDER BY random()) FROM given WHERE site = s)::text;

-- No backfilled job delays the first one that waits: in one queue, that starts as it would without the jobs behind it.
CREATE TEMP TABLE plain AS SELECT site, policy, pool, options - 'partitions' - 'limits' AS options,
    ARRAY(SELECT pg_temp.waits(id, extract(epoch FROM time_limit) / 60, request, details - '{after,not_before,throttle,partitions}'::text[]) FROM given g WHERE g.site = s.site AND id !~ '_') AS list
FROM sites s;
SELECT count(*) AS plans, count(*) FILTER (WHERE head.start > alone.start) AS delayed
FROM plain, pg_temp.plan(pool, options, VARIADIC list) head,
     pg_temp.plan(pool, options, VARIADIC ARRAY(SELECT j FROM unnest(list) j WHERE j.id::int <= head.id::int)) alone
WHERE head.reason = 'resources' AND alone.id = head.id;

-- What lies after the moment changes nothing. The history is a site's first plan, with each job submitted a while before its start.
CREATE TEMP TABLE history AS
SELECT g.site, id, g.share, owner, planned_start - pg_temp.upto(300) * interval '1 min' AS submitted, planned_start AS started,
       planned_start + time_limit * random() AS ended, time_limit, request, details
FROM given g JOIN planned p ON (p.site, job_id, policy) = (g.site, id, 'easy') WHERE planned_start IS NOT NULL;
SET client_min_messages = error;
SELECT count(*) AS plans, min(cardinality(whole)) > 0 AS have_jobs, count(*) FILTER (WHERE whole <> blanked) AS differ
FROM sites s, LATERAL (SELECT options || '{"priority": {"age": 100, "fairshare": 100}}' AS weighted, pg_temp.minute(100) AS at,
                              (SELECT share_tree_agg('a' || i, NULL, 1, '{"user": true}') FROM generate_series(0, 2) i) AS tree) a,
     LATERAL (SELECT schedule_jobs_agg(id, share, owner, submitted, started, ended, time_limit, request, details) AS known,
                     schedule_jobs_agg(id, share, owner, submitted, CASE WHEN started <= at THEN started END, CASE WHEN ended <= at THEN ended END,
                                       time_limit, request, details) FILTER (WHERE submitted <= at) AS past FROM history h WHERE h.site = s.site) h,
     LATERAL (SELECT ARRAY(SELECT p::text FROM schedule_plan(pool, known, at, tree, NULL, weighted) p) AS whole,
                     ARRAY(SELECT p::text FROM schedule_plan(pool, past, at, tree, NULL, weighted) p) AS blanked OFFSET 0) p;
RESET client_min_messages;

-- On one node, a plan is the replay of jobs that run to their limits. A first job fills the node until all the others are there.
SELECT policy, count(*) AS jobs, count(*) FILTER (WHERE planned_start <> started) AS differ
FROM (SELECT site, workload_agg(i, pg_temp.minute(-60), length * interval '1 min', length * interval '1 min', cpu, NULL) AS workload,
             pg_temp.jobs(VARIADIC array_agg(pg_temp.waits(i::text, length, make_resource_request(cpu)))) AS jobs
      FROM (SELECT site, i, length, cpu FROM asks UNION ALL SELECT generate_series(1, 12), 0, 10, 16) a GROUP BY 1) s,
     unnest('{fcfs,easy,sjbf,conservative}'::text[]) policy, schedule_plan(pg_temp.pool('a cpu=16'), jobs, pg_temp.minute(-60), options => jsonb_build_object('policy', policy)) p,
     workload_replay(workload, 16, policy) r
WHERE r.job_id::text = p.job_id GROUP BY 1 ORDER BY 1;
