\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\pset format unaligned
\set VERBOSITY terse
\set one 'pg_temp.pool(''a cpu=4,memory=8G'')'

-- A set keeps its jobs in the order of submission and id, with numbers by their value. A limit of 0 is none.
SELECT * FROM schedule_jobs_rows(pg_temp.jobs(pg_temp.waits('10', NULL, NULL), pg_temp.waits('9_10', 0, 'cpu=1', NULL), pg_temp.waits('9_2', 0.001, 'cpu=1', '{"after": [7], "eligible": null}'),
    pg_temp.runs('11', 5, 'cpu=2', '{"nodes": ["b", "a"], "held": false, "nice": -3}', 'hep/ana')));
SELECT pg_temp.jobs(pg_temp.waits('1', 1, 'cpu=1', '{"qos": "high"}'));
SELECT '{"jobs": []}'::schedule_jobs, (SELECT schedule_jobs_agg('1', NULL, NULL, now(), NULL, NULL, NULL, NULL) WHERE false) AS of_no_rows;

-- Rows and details that are refused.
SELECT pg_temp.jobs(pg_temp.waits(NULL, 1, 'cpu=1'));
SELECT pg_temp.jobs(pg_temp.waits('1', 1, 'cpu=1'), pg_temp.waits('1', 2, 'cpu=2'));
SELECT pg_temp.jobs(pg_temp.waits('1', -1, 'cpu=1'));
SELECT schedule_jobs_agg('1', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
SELECT schedule_jobs_agg('1', NULL, NULL, '-infinity', NULL, NULL, NULL, NULL);
SELECT schedule_jobs_agg('1', NULL, NULL, pg_temp.minute(0), pg_temp.minute(2), pg_temp.minute(1), NULL, NULL);
SELECT format('SELECT pg_temp.jobs(pg_temp.waits(''1'', 1, ''cpu=1'', %L))', details) FROM unnest(ARRAY[
    '[]', '{"partition": "p"}', '{"partitions": "p"}', '{"held": 1}', '{"tasks": -1}', '{"nice": 1e30}', '{"not_before": "soon"}', '{"nodes": ["a", "a"]}',
    '{"nodes": {"a": "cpu=x"}}', '{"after": [null]}']) details \gexec
SELECT pg_temp.jobs(pg_temp.waits('1', 1, 'cpu=1', jsonb_build_object('partitions', ARRAY(SELECT 'p' || generate_series(1, 101)))));
SELECT '{"jobs": [["1"]]}'::schedule_jobs;

-- Options that are refused.
CREATE FUNCTION pg_temp.refusal(options jsonb) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN pg_temp.brief(pg_temp.pool('a cpu=1'), options, pg_temp.waits('1', 1, 'cpu=1'));
EXCEPTION WHEN data_exception THEN
    RETURN split_part(SQLERRM, ' (valid keys', 1);
END $$;
SELECT options, pg_temp.refusal(options) FROM unnest(ARRAY[
    '7', '{"polcy": 1}', '{"policy": "easy++"}', '{"strategy": "worst"}', '{"down": "a"}', '{"down": [null]}', '{"planned": -1}', '{"draws": 0}',
    '{"half_life": "long"}', '{"backfill_window": -1}', '{"node_weights": {"a": -1}}', '{"partitions": []}', '{"partitions": {"p": {"tier": 70000}}}',
    '{"partitions": {"p": {"Nodes": []}}}', '{"qos": {"q": 1}}', '{"limits": {"a": {"GrpCPUs": 1}}}', '{"limits": {"a": {"GrpTRES": "cpu"}}}',
    '{"limits": {"a": {"GrpJobs": -1}}}', '{"priority": {"age": 0.5}}', '{"priority": {"raw": ["age"]}}', '{"priority": {"dampening": 0}}',
    '{"priority": {"tres": {"mem": 1, "memory": 2}}}', '{"partitions": {"p": {"default": true}, "q": {"default": true}}}']::jsonb[]) options;
SELECT * FROM schedule_plan(:one, '{"jobs": []}', 'infinity');

-- One odd job never stops the plan for the others: a cycle, and what waits behind it.
SELECT id, start, reason, detail FROM pg_temp.plan(:one, '{}', pg_temp.waits('1', 1, 'cpu=1', '{"after": [2]}'), pg_temp.waits('2', 1, 'cpu=1', '{"after": [1]}'),
    pg_temp.waits('3', 1, 'cpu=1', '{"after": [2]}'), pg_temp.waits('4', 1, 'cpu=1', '{"after": [4]}'), pg_temp.waits('5', 1, 'cpu=1', '{"after": [99], "eligible": null}'),
    pg_temp.waits('6', 1, 'cpu=1', '{"eligible": null}'), pg_temp.waits('7', 1, NULL), pg_temp.waits('8', 1, 'cpu=4'));

-- A running job on an unknown node, in an unknown partition, too large for its node, that fits none, of unknown size, past its limit, with none.
SELECT pg_temp.brief(:one, '{}', pg_temp.runs('1', 30, 'cpu=4', '{"nodes": ["z"]}'), pg_temp.waits('2', 1, 'cpu=4'));
SELECT pg_temp.brief(:one, '{"partitions": {"p": {}}}', pg_temp.runs('1', 30, 'cpu=4', '{"partitions": ["z"]}'), pg_temp.waits('2', 1, 'cpu=4'));
SELECT pg_temp.brief(:one, '{}', pg_temp.runs('1', 30, 'cpu=9', '{"nodes": ["a"]}'), pg_temp.waits('2', 1, 'memory=1G'));
SELECT pg_temp.brief(:one, '{}', pg_temp.runs('1', 30, 'cpu=9'), pg_temp.waits('2', 1, 'cpu=4'));
SELECT pg_temp.brief(:one, '{}', pg_temp.runs('1', 30, NULL, '{"nodes": ["a"]}'), pg_temp.waits('2', 1, 'cpu=4'));
SELECT pg_temp.brief(:one, '{}', pg_temp.runs('1', -5, 'cpu=2'), pg_temp.runs('2', 0, 'cpu=2'), pg_temp.waits('3', 1, 'cpu=4'));
SELECT pg_temp.brief(:one, '{}', pg_temp.waits('1', NULL, 'cpu=4'), pg_temp.waits('2', 1, 'cpu=4'));

-- A job without a limit gets the least of its partition's default, that one's limit, and MaxWall.
SELECT pg_temp.brief(:one, options, pg_temp.waits('1', NULL, 'cpu=4', share => 'hep'), pg_temp.waits('2', 1, 'cpu=4')) FROM unnest(ARRAY[
    '{"partitions": {"p": {"default": true, "default_time": "5 min", "time_limit": "1 h"}}}', '{"partitions": {"p": {"default": true, "time_limit": "1 h"}}}',
    '{"limits": {"hep": {"MaxWall": "7 min"}}}']::jsonb[]) options;

-- What is not modelled is planned with a warning.
SELECT pg_temp.brief(:one, '{}', pg_temp.waits('1', 1, 'cpu=1', '{"reservation": "r"}'), pg_temp.waits('2+0', 1, 'cpu=1'), pg_temp.waits('3', 1, 'cpu=1,license/matlab=1'));

-- Nothing, and too much.
SELECT * FROM pg_temp.plan('{"nodes": []}', '{"priority": {"size": 1, "tres": {"cpu": 1}}}', pg_temp.waits('1', 1, 'cpu=1'));
SELECT (SELECT count(*) FROM schedule_plan(:one, '{"jobs": []}', pg_temp.minute(0), options => jsonb_build_object('policy', policy))) AS no_jobs,
       (SELECT count(*) FROM schedule_plan(NULL, pg_temp.jobs(pg_temp.waits('1', 1, 'cpu=1')), pg_temp.minute(0))) AS no_pool,
       (SELECT count(*) FROM schedule_priorities(:one, pg_temp.jobs(pg_temp.waits('1', 1, 'cpu=1')), pg_temp.minute(0), NULL, NULL, NULL)) AS no_options,
       pg_temp.brief(pg_temp.pool('a cpu=9000000000000000,memory=8191P,gpu=9000000000000000', 'b cpu=9000000000000000,memory=8191P,gpu=9000000000000000'),
             jsonb_build_object('policy', policy) || '{"priority": {"size": 1}, "limits": {"x": {"GrpTRES": "cpu=9000000000000000"}}}',
             pg_temp.waits('1', 35791394, 'cpu=9000000000000000,memory=8191P', '{"span": true, "memory_per_cpu": true}', 'x'), pg_temp.waits('2', 35791394, 'cpu=2,gpu=4000000000000000,node=2'),
             pg_temp.waits('3', 1, 'cpu=1,node=9000000000000000'), pg_temp.waits('4', 1, 'cpu=9000000000000000', '{"span": true, "cpus_per_task": 4294967295, "max_nodes": 4294967295}'),
             pg_temp.waits('5_[9223372036854775807]', 1, ''), pg_temp.waits('6_[', 1, ''))
FROM unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy;

-- slurm_options. Any file may be missing.
\set config `cat test/data/slurm-site/scontrol-config.txt`
\set partitions `cat test/data/slurm-site/scontrol-partitions.txt`
\set assoc `cat test/data/slurm-site/assoc.psv`
\set qos `cat test/data/slurm-site/qos.psv`
\set nodes `cat test/data/slurm-site/scontrol-nodes.txt`
SELECT * FROM jsonb_each(slurm_options(:'config', :'partitions', :'assoc', :'qos', :'nodes'));
SELECT slurm_options(NULL, NULL, NULL, NULL);
\set VERBOSITY default
SELECT config, slurm_options(E'ClusterName = x\n' || replace(config, ';', E'\n'), NULL, NULL, NULL) - '{partitions,limits,qos}'::text[] FROM unnest(ARRAY[
    'PriorityType = priority/basic;PriorityWeightAge = 5;SchedulerType = sched/builtin;SelectTypeParameters = CR_CORE,CR_LLN;AccountingStorageEnforce = none',
    'PriorityFlags = ACCRUE_ALWAYS,SMALL_RELATIVE_TO_TIME,NO_FAIR_TREE,NO_NORMAL_ALL;PriorityFavorSmall = Yes;SchedulerParameters = bf_window=60,bf_max_job_test=7',
    'PreemptMode = REQUEUE;TopologyPlugin = topology/tree;SchedulerParameters = bf_max_job_user=5,bf_max_job_part=0,bf_busy_nodes;PrioritySiteFactorPlugin = (null)']) config;
SELECT slurm_options(NULL, E'PartitionName=empty Nodes=(null) State=UP\nPartitionName=whole Nodes=n[1-2] OverSubscribe=EXCLUSIVE MaxCPUsPerNode=4 LLN=YES ExclusiveUser=YES State=UP',
                     NULL, E'Name|Priority|GrpTRESMins\nlow|1|cpu=100') - '{policy,strategy,backfill_jobs,backfill_window}'::text[];
SELECT slurm_options(E'ClusterName = x\nPriorityWeightTRES = CPU=1000,GRES/gpu=-500', NULL, NULL, NULL) -> 'priority';
SELECT slurm_options(E'ClusterName = x\nPriorityWeightAge = many', NULL, NULL, NULL);
SELECT slurm_options(NULL, :'qos', NULL, NULL);
