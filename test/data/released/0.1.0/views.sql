-- A user's views over every public function of 0.1.0, on the table of test/data/values.sql.
CREATE SCHEMA kept;

CREATE VIEW kept.aggregates AS
SELECT share_tree_agg(n, NULL, i) AS tree, share_tree_agg(n, NULL, i, '{"min":1}') AS tree_with_options,
       share_usage_agg(n, i) AS usage, share_usage_agg(n, 'queued', i) AS usage_by_status,
       share_rules_agg(i, n, ARRAY[n]) AS rules, resource_pool_agg(n, make_resources(i, 1024)) AS pool,
       sum(make_resources(cpu => i, labels => '{ib}')) AS total,
       share_timeline_agg(n, t, NULL, i, '[2026-01-01,2026-01-03)', '24 hours') AS timeline,
       share_timeline_agg(n, t, NULL, i, '[2026-01-01,2026-01-03)', '1 day', 'Asia/Tokyo') AS timeline_by_zone,
       duration_model_agg('x', i) AS model, duration_model_agg('x', i, 'lognormal') AS skewed_model,
       work_plan_agg(i, n, 'g', 'k', 1, i) AS plan, cpu_snapshot_agg(t, t + '2 hours', i) AS snapshot,
       workload_agg(i, t, '2 hours', '3 hours', i, n) AS workload, workload_agg(i, t, '2 hours', NULL, i, 'x', n) AS shared_workload
FROM (VALUES (1, 'a', timestamptz '2026-01-01 01:00+00'), (2, 'b', '2026-01-01 02:00+00')) v (i, n, t);

CREATE VIEW kept.scalars AS
SELECT share_percent(share_tree_set(tree, 'a', weight => 6), 'a'), share_ancestor(share_tree, 'ana', 1),
       share_within(share_tree, 'ana', 'science'), share_resolve(tree, 'x', 'b'), share_match(rules, 'b'),
       usage_seconds('2026-01-01', NULL, '[2026-01-01,2026-01-02)'), usage_decayed('2026-01-01', '2026-01-02', '0', '2026-01-03'),
       resource_amount(resources, 'memory') AS memory, resource_amount(resource_request, 'gpu') AS gpus,
       resource_charge(resources, 'CPU=2') AS charge, resource_charge(resource_request, 'CPU=2,Mem=1G', mode => 'max') AS largest,
       resource_dominant_share('cpu=1', total), resource_exhausted(total), resource_fits(total, make_resource_request(2)),
       resource_grant(total, 'cpu=1..8'), resource_take(total, 'cpu=1'), resource_holds(total, 'cpu=4'), resource_fit_count(pool, 'cpu=2'),
       total + total - total AS same, total @> 'cpu=3' AS fits, total::jsonb AS as_json,
       duration_sample(duration_model, 'other', 1, 2), cpu_snapshot_free(snapshot, 4, '2026-01-01 02:30+00'),
       cpu_snapshot_earliest(snapshot, 3, 2, '1 hour', '2026-01-01 02:00+00'),
       work_freeze(work_remove(work_consume(work_allocate(plan, 3, 'c', 'h', 'k', 2, 5), 'a', 'g'), 'h')),
       work_ratio(plan, 'a', 'g'), work_remaining(plan), work_weight(plan, 'b', 'g'),
       left(share_html(tree, usage, timeline => timeline, totals => true), 15) AS page, left(workload_html(a.workload, 2), 15) AS replay_page
FROM samples, kept.aggregates a;

CREATE VIEW kept.sums AS SELECT sum(usage) AS usage, sum(timeline) AS timeline FROM kept.aggregates, generate_series(1, 2);
CREATE VIEW kept.apportioned AS SELECT share_apportion(10, i) OVER () FROM generate_series(1, 3) i;

SELECT format('CREATE VIEW kept.%s AS SELECT f.* FROM kept.aggregates a, %s f', split_part(call, '(', 1), call)
FROM unnest(ARRAY[
    'share_nodes(tree)', 'share_usage_rows(usage)', 'share_report(tree, usage, capacity => 30)', 'share_chart(tree, usage)',
    'share_entitlements(tree, usage, 2)', 'share_alerts(tree, usage_by_status, 3)', 'share_factors(tree, usage)',
    $$share_explain(tree, usage, 'a', 'b')$$, 'share_timeline_rows(timeline)', 'share_history(tree, timeline_by_zone)',
    'share_burn(tree, timeline, usage)', 'share_tree_apportion(tree, 7)', 'resource_pool_nodes(pool)',
    $$resource_fit_nodes(pool, 'cpu=2')$$, $$resource_explain(pool, 'cpu=3')$$, $$resource_shortfall(total, 'cpu=4')$$,
    $$resource_place(pool, '{cpu=2,cpu=2}')$$, 'work_items(plan)', 'work_budget(plan, 30)', 'cpu_snapshot_slices(snapshot)',
    'workload_jobs(a.workload)', 'workload_replay(a.workload, 2)', $$workload_summary(shared_workload, 2, 'fcfs', tree => tree)$$,
    'workload_compare(a.workload, 2, NULL)', $$slurm_shares(E'Account|User|RawShares|RawUsage\nlab||2|5\n lab|ana|parent|5')$$,
    $$sacct_jobs(E'JobID|User|State|Start|Elapsed|AllocTRES|Reason\n7_1|ana|R|1767258000|01:00|cpu=2|None\n7_1|ana|R|1767258000|02:00|cpu=2|None')$$,
    $$slurm_nodes('NodeName=a CPUAlloc=2 CPUTot=8 RealMemory=1024 AllocMem=512 State=MIXED Partitions=x')$$,
    $$swf_jobs('1 0 -1 9.5 4 -1 -1 8 60 -1 1 -1 1 -1 -1 -1 -1 -1')$$]) call \gexec
