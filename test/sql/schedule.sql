\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\pset format unaligned
\set one 'pg_temp.pool(''a cpu=4,memory=8G'')'
\set two 'pg_temp.pool(''a cpu=4,memory=8G'', ''b cpu=4,memory=8G'')'

-- Each reason. Only the jobs that wait for room stand in each other's way.
SELECT * FROM pg_temp.plan(pg_temp.pool('a cpu=4', 'big cpu=64'),
    '{"down": ["big"], "partitions": {"p": {"default": true}}, "limits": {"hep": {"MaxJobs": 1}}}',
    pg_temp.runs('0', 30, 'cpu=1', share => 'hep'),
    pg_temp.waits('1', 10, 'cpu=1', '{"held": true}'),
    pg_temp.waits('2', 10, 'cpu=1', '{"after": [0]}'),
    pg_temp.waits('3', 10, 'cpu=1', '{"not_before": "2026-01-01 02:00"}'),
    pg_temp.waits('4', 10, 'cpu=1', '{"partitions": ["q"]}'),
    pg_temp.waits('5', 10, 'cpu=8'),
    pg_temp.waits('6_[1-2%1]', 5, 'cpu=1', '{"throttle": 1}'),
    pg_temp.waits('7', 10, 'cpu=1', share => 'hep'),
    pg_temp.waits('8', 10, 'cpu=4'),
    pg_temp.waits('9', 60, 'cpu=1'));

-- Each policy. Job 2 is first in line, for minute 60, and 3 next, for 70. Job 4 would delay only 3. Of 5 and 6, one fits beside it.
SELECT policy, pg_temp.brief(pg_temp.pool('a cpu=8'), jsonb_build_object('policy', policy), pg_temp.runs('1', 60, 'cpu=6'),
    pg_temp.waits('2', 10, 'cpu=7'), pg_temp.waits('3', 10, 'cpu=8'), pg_temp.waits('4', 100, 'cpu=1'), pg_temp.waits('5', 50, 'cpu=1'), pg_temp.waits('6', 5, 'cpu=2'))
FROM unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy;

-- Slurm books whole nodes, so a long job may not use the cpu that the booked one leaves. Nothing is booked beyond the window,
-- and no job is tried beyond the depth.
SELECT options, pg_temp.brief(:one, options, pg_temp.runs('1', 60, 'cpu=2'), pg_temp.waits('2', 10, 'cpu=3'), pg_temp.waits('3', 100, 'cpu=1'))
FROM unnest(ARRAY['{"policy": "easy"}', '{"policy": "slurm"}', '{"policy": "slurm", "backfill_window": "59 min"}',
                  '{"backfill_jobs": 1}']::jsonb[]) options;

-- Totals cannot show fragmentation: four cpus are free, but on no one node. A job that may span takes them.
SELECT id, start, nodes, granted, detail FROM pg_temp.plan(:two, '{}', pg_temp.runs('1', 20, 'cpu=2', '{"nodes": ["a"]}'), pg_temp.runs('2', 30, 'cpu=2', '{"nodes": ["b"]}'),
    pg_temp.waits('3', 10, 'cpu=4'), pg_temp.waits('4', 10, 'cpu=4,memory=1G', '{"span": true}'));

-- A request is the whole job's, in equal parts on its nodes. One that spans goes in whole tasks, over at most max_nodes;
-- its memory is each node's, unless that goes with the cpus.
SELECT request, details, nodes, granted, reason
FROM (VALUES ('cpu=6,memory=2G,node=2'::resource_request, '{}'::jsonb), ('cpu=6', '{}'), ('cpu=6', '{"span": true}'),
             ('cpu=6', '{"span": true, "cpus_per_task": 3}'), ('cpu=6', '{"span": true, "max_nodes": 1}'),
             ('cpu=4,memory=16G', '{"span": true, "memory_per_cpu": true}'), ('cpu=4,memory=16G', '{"span": true}'),
             ('cpu=2..8', '{}'), ('cpu=1,memory=1G', '{"exclusive": true}')) v (request, details),
     pg_temp.plan(:two, '{}', pg_temp.waits('1', 10, request, details));

-- Features, and nodes that a job names or excludes. One that names several has its request divided among them.
SELECT request, details, nodes, granted, detail
FROM (VALUES ('cpu=1,labels=[ib]'::resource_request, '{}'::jsonb), ('cpu=1', '{"labels": ["amd|arm"]}'), ('cpu=1,labels=[arm]', '{}'),
             ('cpu=1', '{"required_nodes": ["c"]}'), ('cpu=1', '{"excluded_nodes": ["a"]}'), ('cpu=2,node=2', '{"required_nodes": ["c"]}'),
             ('cpu=2', '{"required_nodes": ["b", "c", "b"]}'), ('cpu=1', '{"required_nodes": ["z"]}'),
             ('cpu=10', '{"span": true, "max_nodes": 2, "required_nodes": ["a"]}'),
             ('cpu=11', '{"span": true, "max_nodes": 2, "required_nodes": ["a"]}')) v (request, details),
     pg_temp.plan(pg_temp.pool('a cpu=2', 'b cpu=8,labels=[ib]', 'c cpu=8,labels=[amd]'), '{}', pg_temp.waits('1', 10, request, details));

-- An exclusive job needs an idle node, and keeps all others off it.
SELECT pg_temp.brief(:one, '{}', pg_temp.runs('1', 20, 'cpu=1'), pg_temp.waits('2', 10, 'cpu=1', '{"exclusive": true}'), pg_temp.waits('3', 30, 'memory=1G'));

-- Memory binds unless it is not counted.
SELECT pg_temp.brief(:one, options, pg_temp.waits('1', 10, 'cpu=1,memory=6G'), pg_temp.waits('2', 10, 'cpu=1,memory=6G'))
FROM unnest(ARRAY['{}', '{"count_memory": false}']::jsonb[]) options;

-- A GPU of a type, or of any.
SELECT id, start, granted, detail FROM pg_temp.plan(pg_temp.pool('g cpu=8,gpu:a100=1,gpu:v100=2'), '{}',
    pg_temp.waits('1', 10, 'gpu:a100=1'), pg_temp.waits('2', 10, 'gpu:a100=1'), pg_temp.waits('3', 10, 'gpu=2'), pg_temp.waits('4', 10, 'gpu:h100=1'));

-- A fraction lives on one device: 0.8 is free, but 0.6 of no one GPU. A device is whole again when its last job ends.
SELECT id, start, granted FROM pg_temp.plan(pg_temp.pool('g gpu=2'), '{"policy": "fcfs"}',
    pg_temp.waits('1', 10, 'gpu=0.6'), pg_temp.waits('2', 20, 'gpu=0.6'), pg_temp.waits('3', 30, 'gpu=0.6'), pg_temp.waits('4', 50, 'gpu=0.4'), pg_temp.waits('5', 10, 'gpu=2'));

-- Strategies. Slurm's takes the lowest weight, and there the tightest node.
SELECT options, pg_temp.brief(pg_temp.pool('n1 cpu=4', 'n2 cpu=2', 'n3 cpu=8'), options, pg_temp.waits('1', 10, 'cpu=2'))
FROM unnest(ARRAY['{"strategy": "first"}', '{"strategy": "best"}', '{"strategy": "spread"}', '{"strategy": "slurm"}',
                  '{"strategy": "slurm", "node_weights": {"n1": 5, "n2": 5}}']::jsonb[]) options;

-- A drained node takes no job, though what runs there goes on.
SELECT pg_temp.brief(:two, '{"down": ["a"]}', pg_temp.runs('1', 5, 'cpu=1', '{"nodes": ["a"]}'), pg_temp.waits('2', 10, 'cpu=3'), pg_temp.waits('3', 10, 'cpu=3'),
    pg_temp.waits('4', 10, 'cpu=2,node=2'));

-- A higher tier goes first. Its waiting job withdraws the shared node a from the lower one, whose jobs can use it only by backfilling.
SELECT policy, pg_temp.brief(:two, jsonb_build_object('policy', policy) || '{"partitions": {"high": {"nodes": ["a"], "tier": 2}, "low": {"default": true}}}',
    pg_temp.runs('0', 30, 'cpu=2', '{"nodes": ["a"]}'), pg_temp.waits('1', 60, 'cpu=4'), pg_temp.waits('2', 20, 'cpu=2'), pg_temp.waits('3', 10, 'cpu=4', '{"partitions": ["high"]}'))
FROM unnest('{fcfs,easy}'::text[]) policy;

-- A job of several partitions starts in the first that has room.
SELECT job_id, partition, nodes FROM schedule_plan(:two, pg_temp.jobs(pg_temp.runs('0', 30, 'cpu=4', '{"nodes": ["a"]}'), pg_temp.waits('1', 10, 'cpu=1', '{"partitions": ["p", "q"]}')),
    pg_temp.minute(0), options => '{"partitions": {"p": {"nodes": ["a"]}, "q": {"nodes": ["b"]}}}');

-- What a partition refuses.
SELECT p, reason, detail
FROM unnest(ARRAY['{"state": "DOWN"}', '{"state": "DRAIN"}', '{"time_limit": "9 min"}', '{"time_limit": 600}', '{"max_nodes": 1}', '{"min_nodes": 3}',
                  '{"allowed_accounts": ["bio"]}', '{"denied_accounts": ["HEP"]}', '{"allowed_qos": ["high"]}', '{"denied_qos": ["low"]}',
                  '{"nodes": []}']::jsonb[]) p,
     pg_temp.plan(:two, jsonb_build_object('partitions', jsonb_build_object('p', p)), pg_temp.waits('1', 10, 'cpu=2,node=2', '{"partitions": ["p"], "qos": "low"}', 'hep/ana'));

-- A job waits for all the tasks of an array, or for one. A job that the set lacks has ended. Running tasks count in a throttle.
SELECT pg_temp.brief(:one, '{}', pg_temp.runs('1_1', 5, 'cpu=1'), pg_temp.waits('1_[2-6:2%2]', 10, 'cpu=1', '{"throttle": 2}'),
    pg_temp.waits('2', 1, 'cpu=1', '{"after": ["1"]}'), pg_temp.waits('3', 1, 'cpu=1', '{"after": ["1_2"]}'), pg_temp.waits('4', 1, 'cpu=1', '{"after": ["99"]}'),
    pg_temp.waits('5', 1, 'cpu=1', '{"held": true}'), pg_temp.waits('6', 1, 'cpu=1', '{"after": ["5"]}'));

-- In the past, job 1 runs to its limit though it ended early, job 2 still waits, and job 3 does not exist.
SELECT at, job_id, pg_temp.minutes(planned_start) AS start
FROM unnest(ARRAY[5, 12, 25]) at, schedule_plan(:one, pg_temp.jobs(
    ('1', NULL, NULL, pg_temp.minute(0), pg_temp.minute(0), pg_temp.minute(10), '1 h', 'cpu=4', NULL), ('2', NULL, NULL, pg_temp.minute(1), pg_temp.minute(10), pg_temp.minute(20), '30 min', 'cpu=4', NULL),
    ('3', NULL, NULL, pg_temp.minute(11), pg_temp.minute(20), NULL, '1 h', 'cpu=4', NULL)), pg_temp.minute(at));

-- Planning stops after so many jobs, but follows what those depend on. Every job has its reason.
SELECT id, start, reason, detail FROM pg_temp.plan(:one, '{"planned": 2}', pg_temp.waits('1', 10, 'cpu=4'), pg_temp.waits('2', 10, 'cpu=4', '{"after": [5]}'),
    pg_temp.waits('3', 10, 'cpu=4'), pg_temp.waits('4', 10, 'cpu=4'), pg_temp.waits('5', 10, 'cpu=4'));
SELECT count(planned_start) AS planned, count(reason) AS reasons FROM schedule_plan(:one, pg_temp.jobs(pg_temp.waits('1', 1, 'cpu=4', '{"tasks": 1500}')), pg_temp.minute(0));

-- Remedies, the smallest first. Job 3 fits the 2 cpus that are free, but not before job 2's booking.
CREATE TEMP TABLE site AS SELECT :two AS pool, '{"partitions": {"p": {"nodes": ["a"], "default": true}, "q": {"nodes": ["b"], "time_limit": "1 h"}}}'::jsonb AS options,
    pg_temp.jobs(pg_temp.runs('1', 30, 'cpu=2,memory=5G'), pg_temp.waits('2', 90, 'cpu=4'), pg_temp.waits('3', 40, 'cpu=2'), pg_temp.waits('4', 20, 'cpu=1,memory=4G'),
         pg_temp.waits('5', 5, 'cpu=1', '{"held": true}'), pg_temp.waits('6_[1-2]', 70, 'cpu=1'), pg_temp.waits('6', 10, 'cpu=3')) AS jobs;
SELECT id, r.* FROM site, unnest('{2,3,4,5,6,6_2}'::text[]) id, schedule_remedies(pool, jobs, pg_temp.minute(0), id, options => options) r;
SELECT * FROM schedule_remedies(pg_temp.pool('g gpu:a100=4'), pg_temp.jobs(pg_temp.runs('1', 30, 'gpu=1'), pg_temp.waits('2_[7-8]', 10, 'gpu:a100=4')), pg_temp.minute(0), '2');
SELECT count(*) AS starts_anyway FROM schedule_remedies(:one, pg_temp.jobs(pg_temp.waits('1', 10, 'cpu=2')), pg_temp.minute(0), '1');
SELECT r.* FROM site, schedule_remedies(pool, jobs, pg_temp.minute(0), '1') r;
