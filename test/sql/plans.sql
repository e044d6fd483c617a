-- Every aggregate gives the same answer under every plan.
SELECT setseed(0.2) \gset
CREATE TABLE input (part int, i int, name text, amount float8, at timestamptz, held resources, usage share_usage, timeline share_timeline,
                    summary share_resources)
    PARTITION BY LIST (part);
CREATE TABLE input_0 PARTITION OF input FOR VALUES IN (0);
CREATE TABLE input_1 PARTITION OF input FOR VALUES IN (1);
CREATE TABLE input_2 PARTITION OF input FOR VALUES IN (2); -- stays empty
\set period '\'[2026-01-01,2026-02-01)\''
INSERT INTO input
SELECT i % 2, i, name, amount, at, format('cpu=%s,gpu=[%s],labels=[all,%s]', i % 5, i % 4, name)::resources,
       share_usage_agg(name, amount), share_timeline_agg(name, at, NULL, amount, :period, '1 day', 'Asia/Tokyo'),
       share_resources_agg(name, 'running', make_resources(i % 4, i), amount)
FROM (SELECT i, 'n' || i % 7, random() * 10 ^ (i % 30 - 15), timestamptz '2026-01-01' + random() * interval '30 days'
      FROM generate_series(1, 200) i) r (i, name, amount, at)
GROUP BY 2, 3, 4, 5;
ANALYZE input;

CREATE TEMP TABLE calls (call text);
INSERT INTO calls VALUES
    ($$share_tree_agg(i::text, nullif(i / 3, 0)::text, amount)$$), ($$share_usage_agg(name, (i % 11)::text, amount)$$), ('sum(usage)'),
    ($$share_resources_agg(name, (i % 3)::text, held, amount)$$), ('sum(summary)'),
    ($$share_rules_agg(i % 9, name, ARRAY[i::text])$$), ('sum(held)'), ('resource_pool_agg(i::text, held)'),
    ($$share_timeline_agg(name, at, at + '3 days', amount, '[2026-01-01,2026-02-01)', '5 hours')$$), ('sum(timeline)'),
    ($$work_plan_agg(i % 9, i::text, name, name, 1, i)$$), ('duration_model_agg(name, amount)'),
    ($$workload_agg(i, at, i * interval '1 s', NULL, i, name)$$), ($$cpu_snapshot_agg(at, at + '1 day', i)$$),
    ($$schedule_jobs_agg(i::text, name, name, at, NULL, NULL, '1 h', make_resource_request(i % 5), jsonb_build_object('qos', name))$$);
SELECT count(DISTINCT (proname, prorettype)) = (SELECT count(*) FROM calls) AS all_are_tried
FROM pg_proc JOIN pg_depend ON objid = pg_proc.oid AND classid = pg_proc.tableoid AND deptype = 'e' WHERE prokind = 'a' AND proname !~ '^fairshare_';

CREATE FUNCTION pg_temp.answer(query text, VARIADIC settings text[] DEFAULT '{}') RETURNS text LANGUAGE plpgsql
SET max_parallel_workers_per_gather = 0 SET enable_partitionwise_aggregate = off SET enable_sort = on
SET parallel_setup_cost = 0 SET parallel_tuple_cost = 0 SET min_parallel_table_scan_size = 0 AS $$
DECLARE
    answer text;
BEGIN
    PERFORM set_config(split_part(setting, '=', 1), split_part(setting, '=', 2), true) FROM unnest(settings) setting;
    EXECUTE query INTO answer;
    RETURN answer;
END $$;

-- In the window, rows come in an order that keeps parents first, and each frame is read on the way.
SELECT split_part(call, '(', 1) AS aggregate,
       plain = pg_temp.answer(query, 'max_parallel_workers_per_gather=2') AS parallel,
       plain = pg_temp.answer(query, 'enable_partitionwise_aggregate=on') AS partitionwise,
       plain = pg_temp.answer(format('SELECT %s::text FROM input GROUP BY GROUPING SETS ((), (i > 0)) HAVING grouping(i > 0) = 0', call), 'enable_sort=off') AS grouping_sets,
       plain = pg_temp.answer(format('SELECT (array_agg(running ORDER BY i DESC))[1] FROM (SELECT i, (%s OVER (ORDER BY i))::text AS running FROM input) w', call)) AS window
FROM calls, format('SELECT %s::text FROM input', call) query, pg_temp.answer(query) plain;

-- A moving frame starts afresh for each row.
SELECT bool_and(moving::text = (SELECT sum(usage)::text FROM input WHERE i BETWEEN w.i - 2 AND w.i)) AS moving
FROM (SELECT i, sum(usage) OVER (ORDER BY i ROWS 2 PRECEDING) AS moving FROM input) w;

DROP TABLE input;
