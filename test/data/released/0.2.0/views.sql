-- A user's views over every public function of 0.2.0: those of 0.1.0, and these.
\ir ../0.1.0/views.sql

CREATE VIEW kept.site AS
SELECT share_resources_agg(n, s, r) AS held, share_resources_agg(n, s, r, 0.5) AS halved,
       resource_pool_agg('c' || i, resource_offer('cpu=4,gpu=1', '{batch}')) FILTER (WHERE i = 1) AS machine,
       schedule_jobs_agg(i::text, n, n, t, began, NULL, '1 hour', r::text::resource_request) AS queue,
       schedule_jobs_agg(i::text, n, n, t, t + i * interval '1 min', t + '1 hour', '2 hours', 'cpu=4', '{"qos": "high"}') AS past,
       share_timeline_agg(n, t, NULL, i, '[2026-01-01,2026-01-03)', '1 day', 'UTC', '{2026-01-01 12:00+00}') AS cut,
       '[{"name": "a", "weight": 1}, {"name": "b", "weight": 1}, {"name": "b", "weight": 3, "valid_from": "2026-01-01 12:00+00"}]'::json AS dated,
       timestamptz '2026-01-01 02:30+00' AS at, tstzrange '[2026-01-01,2026-01-03)' AS during
FROM (VALUES (1, 'a', 'running', resources 'cpu=3', timestamptz '2026-01-01 01:00+00', timestamptz '2026-01-01 02:00+00'),
             (2, 'b', 'pending', 'cpu=2,gpu=1', '2026-01-01 01:10+00', NULL)) v (i, n, s, r, t, began);

CREATE VIEW kept.more_scalars AS
SELECT usage + usage - usage = usage AS is_same, usage <> usage AS differs, share_resources_amount(held, 'gpu'),
       resource_amount(total, 'memory', 'G') AS memory, resource_amount(resource_request 'memory=1G', 'memory', 'M') AS asked, share_resources_charge(halved, 'CPU=2'),
       resource_ask('cpu=4,node=2', 'batch'), usage_period('last-month', at, 'Asia/Tokyo'), file_format(E'share,amount\na,1'), slurm_duration('1-02'),
       slurm_options('PriorityWeightAge = 5', NULL, NULL, NULL) -> 'weights' AS weights,
       slurm_options(NULL, NULL, NULL, NULL, 'NodeName=a CPUTot=8 State=DOWN') -> 'down' AS down,
       job_share(tree, 'a/x', 'a'), job_status('PENDING', 'JobHeldUser'), job_ended('RUNNING', at, NULL, '1 min', at),
       job_rate(4, at, at + '2 hours', '1 hour'), job_runtime('COMPLETED', at, at + '2 hours', NULL), job_resources('PENDING', 'cpu=2', NULL, 3),
       job_rerun_request('cpu=1', 'cpu=2'), job_billing('cpu=2', 'batch', 'high', '{"*": "CPU=3"}', '{"high": 2}'), job_names('a/x', 'a'),
       share_tree_at(dated, at), share_changes(dated, during), share_tree_over(dated, during),
       left(share_page(tree, ARRAY[usage]), 15) AS page, left(workload_page(workload, 2), 15) AS replay_page,
       left(schedule_plan_page('[]'), 15) AS queue_page,
       left(schedule_replay_page('[{"scenario": "today", "mean_wait": 60}]'), 15) AS scenario_page
FROM kept.aggregates, kept.site;

CREATE VIEW kept.more_sums AS SELECT sum(held) FROM kept.site, generate_series(1, 2);
CREATE VIEW kept.share_pages AS SELECT file, share FROM kept.aggregates, share_pages(tree, 1, ARRAY[usage]);

SELECT format('CREATE VIEW kept.%s AS SELECT f.* FROM kept.aggregates, kept.site, %s f', split_part(call, '(', 1), call)
FROM unnest(ARRAY[
    $$share_check(tree, usage_by_status, '{"capacity": 3}')$$, $$resource_stranded(pool, '{cpu=2}')$$,
    $$resource_fit_job(machine, 'cpu=8', 'batch')$$, 'share_resources_rows(held)', $$resource_report(tree, held, 'cpu=4,gpu=1')$$,
    $$resource_entitlements(tree, held, 'cpu=4,gpu=1')$$, $$resource_check(tree, held, 'cpu=4,gpu=1')$$,
    $$share_budget(tree, cut, usage, '2026-01-01 12:00+00')$$, 'workload_compare_shares(shared_workload, 2, tree)',
    'schedule_jobs_rows(queue)', 'schedule_plan(machine, queue, at)', 'schedule_priorities(machine, queue, at)',
    $$schedule_remedies(machine, queue, at, '2')$$, 'schedule_forecast(machine, queue, at)', 'schedule_backtest(machine, past, during)',
    'schedule_replay(machine, past)', $$schedule_tune(machine, past, tree, (SELECT share_usage_agg('a', 50)), during)$$,
    'schedule_waits(past, tree, during)', $$read_jobs(E'id;user;state;cpus;start\n7;ana;running;2;2026-01-01 01:00')$$,
    $$read_shares(E'name,parent,weight,valid_from\na,,2,2026-01-01')$$, $$read_nodes(E'name,cpu,memory\nc[1-2],8,16G')$$,
    $$read_partitions('PartitionName=batch Nodes=c[1-2] MaxTime=01:00:00 State=UP')$$, $$read_qos(E'Name|Priority|UsageFactor\nhigh|10|2')$$,
    $$read_config(E'ClusterName = x\nPriorityWeightAge = 5')$$, $$read_grants(E'share,amount,from\na,100,2026-01-01')$$,
    'share_stretches(dated, during)', 'share_dated_report(dated, cut)', 'share_dated_chart(dated, cut)',
    'share_dated_history(dated, cut)', 'share_dated_usage(dated, cut)']) call \gexec
