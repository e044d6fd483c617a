-- Licences, lists of QOS, and what scales a limit.
\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\set one 'pg_temp.pool(''a cpu=8'')'
\set three 'pg_temp.pool(''a cpu=4'', ''b cpu=4'', ''c cpu=4'')'

-- Job 2 finds too few, and holds nothing back. With book_licences, only job 4 ends in time to pass it.
SELECT book, policy, pg_temp.brief(:one, jsonb_build_object('licences', '{"x": 4}'::jsonb, 'book_licences', book, 'policy', policy),
    pg_temp.runs('1', 10, 'cpu=1,license/x=2'), pg_temp.waits('2', 10, 'cpu=1', '{"licences": "x:4"}'),
    pg_temp.waits('3', 30, 'cpu=1', '{"licences": "x"}'), pg_temp.waits('4', 5, 'cpu=1', '{"licences": "X=1"}'))
FROM unnest('{f,t}'::bool[]) book, unnest('{fcfs,easy,conservative,slurm}'::text[]) policy ORDER BY 1, 2;

-- All of a list, or the first of several that is free. What our jobs do not hold of `used` stays in use.
SELECT id, start, reason, detail FROM pg_temp.plan(:one, '{"licences": {"x": {"total": 6, "used": 3, "reserved": 1}, "y": 1}}',
    pg_temp.runs('1', 10, 'cpu=1', '{"licences": "x:2"}'), pg_temp.waits('2', 20, 'cpu=1', '{"licences": "x:3|y"}'),
    pg_temp.waits('3', 10, 'cpu=1', '{"licences": "x:3|y"}'), pg_temp.waits('4', 10, 'cpu=1', '{"licences": "x,y,x:2"}'),
    pg_temp.waits('5', 10, 'cpu=1', '{"licences": "x:7"}'), pg_temp.waits('6', 10, 'cpu=1', '{"licences": "x:5"}'),
    pg_temp.waits('7', 10, 'cpu=1', '{"licences": "x:0,z:9"}'));
SELECT pg_temp.brief(:one, options, pg_temp.waits('1', 1, 'cpu=1')) FROM (VALUES ('{"licences": {"x": {"used": 1}}}'::jsonb)) v (options);
SELECT pg_temp.brief(:one, options, pg_temp.waits('1', 1, 'cpu=1')) FROM (VALUES ('{"licences": {"x": -1}}'::jsonb)) v (options);
SELECT o -> 'licences' AS licences, o -> 'book_licences' AS book
FROM slurm_options(E'ClusterName = c\nLicenses = a:4,b,c*2\nSchedulerParameters = bf_licenses', NULL, NULL, NULL) o;
SELECT slurm_options(E'ClusterName = c\nPreemptParameters = reclaim_licenses', 'PartitionName=p MaxCPUsPerSocket=4 Topology=ring State=UP', NULL, NULL) IS NOT NULL AS admitted;

-- A limit on nodes counts each once, and draws a job to those that are counted.
SELECT policy, pg_temp.brief(:three, jsonb_build_object('policy', policy, 'limits', '{"s": {"GrpTRES": "node=2"}}'::jsonb),
    pg_temp.runs('1', 10, 'cpu=1', '{"nodes": ["c"]}', 's'), pg_temp.waits('2', 10, 'cpu=1', '{}', 's'), pg_temp.waits('3', 10, 'cpu=2,node=2', '{}', 's'),
    pg_temp.waits('4', 10, 'cpu=4', '{}', 's'), pg_temp.waits('5', 10, 'cpu=3', '{}', 's'), pg_temp.waits('6', 10, 'cpu=4'))
FROM unnest('{easy,conservative,slurm}'::text[]) policy;

-- LimitFactor scales a share's GrpTRES and MaxTRES. A job that asks for none of what is overdrawn is not stopped.
SELECT id, start, detail FROM pg_temp.plan(pg_temp.pool('a cpu=16,gpu=4'),
    '{"qos": {"wide": {"limit_factor": 2.5}}, "limits": {"s": {"GrpTRES": "gres/gpu=1", "MaxTRES": "cpu=3"}}}',
    pg_temp.waits('1', 10, 'cpu=7,gpu=2', '{"qos": "wide"}', 's'), pg_temp.waits('2', 10, 'cpu=8', '{"qos": "wide"}', 's'),
    pg_temp.waits('3', 10, 'cpu=1', '{}', 's'), pg_temp.waits('4', 10, 'cpu=1,gpu=1', '{}', 's'));

-- A running job's 40 cpu-minutes count with its usage factor; a request does only under UsageFactorSafe.
SELECT running, waiting, pg_temp.brief(:one, '{"qos": {"dear": {"usage_factor": 2}, "safe": {"usage_factor": 2, "flags": ["UsageFactorSafe"]},
                                               "free": {"usage_factor": 0}}, "limits": {"s": {"GrpTRESRunMins": "cpu=90"}}}',
    pg_temp.runs('1', 10, 'cpu=4', jsonb_build_object('qos', running), 's'), pg_temp.waits('2', 30, 'cpu=1', jsonb_build_object('qos', waiting), 's'))
FROM (VALUES ('normal', 'dear'), ('normal', 'safe'), ('dear', 'normal'), ('dear', 'free')) v (running, waiting);

-- Relative limits are of the cluster, or of the partition that has the QOS.
SELECT id, start, detail FROM pg_temp.plan(pg_temp.pool('a cpu=10,memory=10G', 'b cpu=20,memory=10G'),
    '{"partitions": {"p": {"default": true}, "q": {"nodes": ["a"], "qos": "part"}},
      "qos": {"some": {"flags": ["Relative"], "limits": {"MaxTRES": "cpu=25,mem=10M"}}, "part": {"flags": ["Relative"], "limits": {"MaxTRES": "cpu=25"}}}}',
    pg_temp.waits('1', 10, 'cpu=7,memory=2G', '{"qos": "some"}'), pg_temp.waits('2', 10, 'cpu=8', '{"qos": "some"}'),
    pg_temp.waits('3', 10, 'cpu=1,memory=3G', '{"qos": "some"}'), pg_temp.waits('4', 10, 'cpu=3', '{"partitions": ["q"]}'));

-- Each QOS of a list has its own place in line. Job 3 is too large for the better one, but shows its priority.
SELECT job_id, priority, pg_temp.minutes(planned_start) AS start
FROM schedule_plan(:one, pg_temp.jobs(pg_temp.waits('1', 10, 'cpu=4', '{"qos": "low"}'), pg_temp.waits('2', 10, 'cpu=2', '{"qos": "low,high"}'),
                                      pg_temp.waits('3', 10, 'cpu=4', '{"qos": "high,low"}')), pg_temp.minute(0),
                   options => '{"priority": {"qos": 100}, "qos": {"low": {"priority": 1}, "high": {"priority": 10, "limits": {"MaxTRES": "cpu=2"}}}}');

-- Nothing is booked for a job of a QOS with NoReserve.
SELECT qos, policy, pg_temp.brief(:one, jsonb_build_object('policy', policy, 'qos', '{"meek": {"flags": ["NoReserve"]}}'::jsonb),
    pg_temp.runs('1', 10, 'cpu=4'), pg_temp.waits('2', 10, 'cpu=8', jsonb_build_object('qos', qos)), pg_temp.waits('3', 30, 'cpu=4'))
FROM unnest('{normal,meek}'::text[]) qos, unnest('{conservative,slurm}'::text[]) policy;

-- On random sites no licence and no limit is ever overbooked, in a plan or in a replay, and every job starts.
SELECT setseed(0.23);
CREATE FUNCTION pg_temp.upto(n int) RETURNS int RETURN 1 + floor(random() * n);
CREATE TEMP TABLE asks AS
SELECT site, i::text AS id, 's' || pg_temp.upto(3) AS share, 5 * pg_temp.upto(12) AS length, random() AS used, pg_temp.upto(100) AS submitted, pg_temp.upto(3) AS cpu,
       pg_temp.upto(2) AS width, pg_temp.upto(4) - 1 AS x, pg_temp.upto(3) - 1 AS y, random() < 0.2 AS either, (ARRAY['normal', 'wide', 'normal,wide'])[pg_temp.upto(3)] AS qos
FROM generate_series(1, 8) site, generate_series(1, 40) i;
CREATE TEMP TABLE sets AS
SELECT site, schedule_jobs_agg(id, share, share, at, NULL, NULL, length * interval '1 min', request, details) AS waiting,
       schedule_jobs_agg(id, share, share, at, at, at + length * used * interval '1 min', length * interval '1 min', request, details) AS finished
FROM asks, pg_temp.minute(-submitted) at, CAST(format('cpu=%s,node=%s', cpu * width, width) AS resource_request) request,
     jsonb_build_object('qos', qos, 'licences', CASE WHEN either THEN 'v:2|w' ELSE format('x:%s,y:%s', x, y) END) details
GROUP BY 1;
CREATE TEMP TABLE ran AS
SELECT site, concat(policy, book, kind) AS run, r.*, share, cpu * width AS cpus, qos, either, x, y
FROM sets, unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy, unnest('{f,t}'::bool[]) book, pg_temp.pool('a cpu=4', 'b cpu=6', 'c cpu=8', 'd cpu=4') pool,
     LATERAL (SELECT jsonb_build_object('policy', policy, 'book_licences', book) || '{"licences": {"x": 4, "y": 3, "v": 3, "w": 1}, "qos": {"wide": {"limit_factor": 1.5}},
                     "limits": {"s1": {"GrpTRES": "node=2"}, "s2": {"GrpTRES": "cpu=6"}}}' AS options) o,
     LATERAL (SELECT 'plan' AS kind, job_id AS id, planned_start AS started, planned_end AS ended, nodes FROM schedule_plan(pool, waiting, pg_temp.minute(0), options => options)
              UNION ALL SELECT 'replay', job_id, started, ended, nodes FROM schedule_replay(pool, finished, options => options)) r,
     LATERAL (SELECT share, cpu, width, qos, either, x, y FROM asks a WHERE (a.site, a.id) = (sets.site, r.id)) a;
ANALYZE ran;
SELECT kind, count(*) AS jobs, count(started) AS started FROM ran GROUP BY 1 ORDER BY 1;
SELECT max(x) AS x, max(y) AS y, max(either) AS of_v_or_w, max(cpus) FILTER (WHERE share = 's2') AS cpus, max(nodes) FILTER (WHERE share = 's1') AS nodes,
       max(nodes) FILTER (WHERE share = 's1' AND all_plain) AS nodes_without_factor, max(cpus) FILTER (WHERE share = 's2' AND all_plain) AS cpus_without_factor
FROM (SELECT a.share, sum(b.x) FILTER (WHERE NOT b.either AND n = 1) AS x, sum(b.y) FILTER (WHERE NOT b.either AND n = 1) AS y, count(*) FILTER (WHERE b.either AND n = 1) AS either,
             sum(b.cpus) FILTER (WHERE b.share = a.share AND n = 1) AS cpus, count(DISTINCT node) FILTER (WHERE b.share = a.share) AS nodes,
             bool_and(b.qos = 'normal') FILTER (WHERE b.share = a.share) AS all_plain
      FROM ran a JOIN ran b USING (site, run), unnest(b.nodes) WITH ORDINALITY u (node, n)
      WHERE b.started <= a.started AND a.started < b.ended GROUP BY site, run, a.id, a.share) u;

-- Nobody is pre-empted for a licence, but a victim gives back its licences and its counted node.
SELECT wanted, pg_temp.brief(:one, '{"licences": {"x": 1}, "limits": {"s": {"GrpTRES": "node=1"}}, "partitions": {"low": {}, "high": {"tier": 2}},
                                     "preemption": {"by": "partition", "mode": "cancel"}}',
    pg_temp.runs('1', 10, 'cpu=8', '{"partitions": ["low"], "licences": "x"}', 's'),
    pg_temp.waits('2', 10, 'cpu=4', jsonb_build_object('partitions', '["high"]'::jsonb, 'licences', wanted)),
    pg_temp.waits('3', 10, 'cpu=4', '{"partitions": ["low"], "licences": "x"}', 's'))
FROM (VALUES ('x'), (NULL)) v (wanted);
