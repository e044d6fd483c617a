-- Each of these calls would run for minutes or hours, so the test ends only if statement_timeout stops them.
\set VERBOSITY sqlstate
CREATE TEMP TABLE large AS SELECT
    (SELECT workload_agg(i, 'epoch', (1 + i % 97) * interval '1 s', '1 hour', 1 + i % 7, 'a') FROM generate_series(1, 200000) i) AS workload,
    (SELECT share_tree_agg(i::text, NULL, 1) FROM generate_series(1, 50000) i) AS tree,
    (SELECT share_timeline_agg(i::text, 'epoch', NULL, 1, tstzrange('epoch', to_timestamp(1e6)), '1 s') FROM generate_series(1, 50000) i) AS timeline,
    (SELECT resource_pool_agg(i::text, 'cpu=1') FROM generate_series(1, 100000) i) AS pool,
    ARRAY(SELECT format('cpu=1,node=%s', 100000 + i)::resource_request FROM generate_series(1, 50000) i) AS requests;

SET statement_timeout = '200ms';
SELECT s.* FROM large, workload_summary(workload, 8, 'conservative') s;
SELECT s.* FROM large, workload_summary(workload, 8, 'probabilistic') s;
SELECT s.* FROM large, workload_summary(workload, 8, 'easy++', '{"repredict":true}') s;
SELECT count(*) FROM large, share_timeline_rows(timeline);
SELECT count(*) FROM large, share_history(tree, timeline);
SELECT length(share_html(tree, '{"usage":[]}', timeline => timeline)) FROM large;
SELECT count(*) FROM large, resource_place(pool, requests);
RESET statement_timeout;

-- Statuses are looked up among the states. Comparing each with each would take some minutes.
SELECT executing, queued, other FROM share_report('{"shares":[]}',
    (SELECT share_usage_agg('a', 's' || i, 1) FROM generate_series(1, 200000) i),
    executing_states => ARRAY(SELECT 's' || i FROM generate_series(1, 100000) i),
    queued_states => ARRAY(SELECT 's' || i FROM generate_series(150001, 250000) i));

-- Nodes that fail a condition are skipped, not tried: here 40,000 of them for each of 40,000 requests.
SELECT label, count(node), min(node)
FROM (SELECT resource_pool_agg(i::text, CASE WHEN i < 140000 THEN 'cpu=1,labels=[spot]' ELSE 'cpu=1,labels=[a100]' END::resources)
      FROM generate_series(100000, 179999) i) p (pool),
    unnest('{a100|h%s,!spot,!spot|h%s}'::text[]) label,
    resource_place(pool, ARRAY(SELECT format('cpu=1,labels=[' || label || ']', i)::resource_request FROM generate_series(1, 40000) i))
GROUP BY 1 ORDER BY 1;

-- A pass does not visit each width. Beside the first job, each of 200,000 others fits but would delay the second.
SELECT s.jobs
FROM (SELECT workload_agg(i, 'epoch', CASE WHEN i <= 0 THEN interval '10 s' ELSE '100 s' END, NULL,
                          CASE i WHEN -1 THEN 1 WHEN 0 THEN 400000 ELSE i END, 'a') FROM generate_series(-1, 200000) i) w (workload),
    workload_summary(workload, 400000, 'easy') s;

-- Nor does a ranking visit each share: here are 50,000 rankings of as many shares.
SELECT jobs, makespan FROM workload_summary(
    (SELECT workload_agg(i, 'epoch', '10 min', NULL, 1, i::text) FROM generate_series(1, 50000) i), 1, 'easy', tree => (SELECT tree FROM large));
