\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\pset format unaligned
\set one 'pg_temp.pool(''a cpu=8'')'
\set sole '''{"exclusive_user": true}'''

-- A node with a job that is exclusive to its user takes only that user's, until that job ends.
SELECT policy, pg_temp.brief(:one, jsonb_build_object('policy', policy),
    pg_temp.runs('1', 30, 'cpu=1', :sole::jsonb || '{"nodes": ["a"]}', 'ana'),
    pg_temp.waits('2', 10, 'cpu=1', '{}', 'ana'), pg_temp.waits('3', 10, 'cpu=1', '{}', 'ben'))
FROM unnest('{fcfs,easy,conservative,slurm}'::text[]) policy;

-- Such a job joins its own user's jobs, and waits for another's.
SELECT id, start, detail FROM pg_temp.plan(:one, '{}', pg_temp.runs('1', 30, 'cpu=1', '{}', 'ana'),
    pg_temp.waits('2', 10, 'cpu=1', :sole, 'ana'), pg_temp.waits('3', 10, 'cpu=1', :sole, 'ben'));

-- Only a job that ends before its booking may pass it.
SELECT pg_temp.brief(:one, '{}', pg_temp.runs('1', 30, 'cpu=1', '{}', 'ana'), pg_temp.waits('2', 10, 'cpu=1', :sole, 'ben'),
    pg_temp.waits('3', 31, 'cpu=1', '{}', 'cleo'), pg_temp.waits('4', 30, 'cpu=1', '{}', 'cleo'));

-- A partition can make all its jobs so, which also keeps out those of another.
SELECT id, start, detail FROM pg_temp.plan(:one, '{"partitions": {"own": {"exclusive_user": true}, "open": {}}}',
    pg_temp.runs('1', 30, 'cpu=1', '{"partitions": ["own"]}', 'ana'), pg_temp.waits('2', 10, 'cpu=1', '{"partitions": ["open"]}', 'ben'));
SELECT pg_temp.brief(:one, '{}', pg_temp.waits('1', 10, 'cpu=1', '{"exclusive_mcs": true}'));

-- Cpus and memory go with GPUs: the job's own figures, or else the partition's.
SELECT id, granted, detail FROM pg_temp.plan(pg_temp.pool('g cpu=64,memory=640G,gpu=16'),
    '{"partitions": {"p": {"default": true, "cpus_per_gpu": 3, "memory_per_gpu": 10240, "memory_per_cpu": 1024}}}',
    pg_temp.waits('own', 10, 'cpu=1,memory=2G,gpu=2', '{"cpus_per_gpu": 8, "memory_per_cpu": true}'),
    pg_temp.waits('own memory', 10, 'cpu=1,memory=640G,gpu=2', '{"memory_per_gpu": 4096}'),
    pg_temp.waits('defaults', 10, 'cpu=1,memory=1G,gpu=2', '{"memory_per_cpu": true}'),
    pg_temp.waits('printed as a whole node', 10, 'cpu=1,memory=640G,gpu=1'),
    pg_temp.waits('per task', 10, 'cpu=2,memory=5G,gpu=2', '{"cpus_per_task": 2}'),
    pg_temp.waits('no GPU', 10, 'cpu=1', '{"cpus_per_gpu": 8}'),
    pg_temp.waits('too many', 10, 'cpu=1,gpu=2', '{"cpus_per_gpu": 33}')) ORDER BY id COLLATE "C";

SELECT key, value - '{nodes,state}'::text[] FROM jsonb_each(slurm_options(
    E'ClusterName = x\nJobDefaults = DefCpuPerGPU=2,DefMemPerGPU=1000',
    E'PartitionName=plain JobDefaults=(null)\nPartitionName=own JobDefaults=DefCpuPerGPU=4,DefMemPerGPU=8000 DefMemPerCPU=500\nPartitionName=bycpu DefMemPerCPU=500',
    NULL, NULL) -> 'partitions') ORDER BY key;

-- In plans and replays of random jobs, under every policy, users share nodes, but never beside such a job.
SELECT FROM setseed(0.23);
CREATE TEMP TABLE drawn AS
SELECT n::text AS id, 'u' || floor(random() * 3) AS owner, random() < 0.25 AS sole, 1 + floor(random() * 40) AS minutes,
       pg_temp.minute(floor(random() * -300)) AS submitted, random() < 0.3 AS spans, 1 + floor(random() * 4) AS cpus
FROM generate_series(1, 120) n;
CREATE TEMP TABLE placed AS
WITH sets AS (
    SELECT ran, schedule_jobs_agg(id, owner, owner, submitted, CASE WHEN ran THEN submitted END,
                                  CASE WHEN ran THEN submitted + minutes * interval '40 s' END, minutes * interval '1 min',
                                  ('cpu=' || cpus)::resource_request, jsonb_build_object('exclusive_user', sole, 'span', spans)) AS jobs
    FROM drawn, (VALUES (false), (true)) v (ran) GROUP BY ran)
SELECT policy, ran, id, owner, sole, during, nodes
FROM sets, pg_temp.pool('a cpu=4', 'b cpu=6', 'c cpu=8') pool, unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy,
     jsonb_build_object('policy', policy) options,
     LATERAL (SELECT job_id, tstzrange(planned_start, planned_end), nodes FROM schedule_plan(pool, jobs, pg_temp.minute(0), options => options) WHERE NOT ran
              UNION ALL
              SELECT job_id, tstzrange(started, ended), nodes FROM schedule_replay(pool, jobs, options => options) WHERE ran) p (id, during, nodes)
     JOIN drawn USING (id);
SELECT count(*) AS jobs, count(*) FILTER (WHERE lower_inf(during)) AS never_start FROM placed;
SELECT count(*) FILTER (WHERE a.owner <> b.owner AND a.sole) AS wrong,
       count(DISTINCT (policy, ran)) FILTER (WHERE a.owner <> b.owner) AS runs_where_users_share,
       count(DISTINCT (policy, ran)) FILTER (WHERE a.owner = b.owner AND a.sole) AS runs_where_one_user_shares
FROM placed a JOIN placed b USING (policy, ran) WHERE a.id <> b.id AND a.during && b.during AND a.nodes && b.nodes;
