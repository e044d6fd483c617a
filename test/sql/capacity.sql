\pset null (null)

-- A NULL capacity is what is running: here 10 cpus and 2 GPUs. b waits, and c has only a job that is over.
CREATE TEMP TABLE work (share text, status text, value resources);
INSERT INTO work VALUES ('a', 'running', 'cpu=9,gpu=2,billing=50'), ('b', 'running', 'cpu=1'), ('b', 'pending', 'cpu=8,gpu=2'), ('c', 'done', 'cpu=100');
CREATE TEMP VIEW given AS SELECT (SELECT share_tree_agg(name, NULL, 1) FROM unnest('{a,b,c}'::text[]) name) AS tree,
    share_usage_agg(share, status, resource_amount(value, 'cpu')) AS usage, share_resources_agg(share, status, value) AS held FROM work;

-- Whether a call has rows, and the same for a NULL as for a capacity.
CREATE FUNCTION pg_temp.agrees(call text, capacity text) RETURNS boolean AS $$
DECLARE
    agrees boolean;
BEGIN
    EXECUTE format('SELECT (SELECT array_agg(f::text) FROM given, %s f) = (SELECT array_agg(f::text) FROM given, %s f)',
                   format(call, NULL), format(call, capacity)) INTO agrees;
    RETURN agrees;
END $$ LANGUAGE plpgsql;
CREATE TEMP TABLE calls (call, is_report) AS VALUES
    ('share_report(tree, usage, %L)', true), ('share_chart(tree, usage, %L)', true), ('resource_report(tree, held, %L)', true),
    ('share_entitlements(tree, usage, %L)', false), ('share_alerts(tree, usage, %L)', false),
    ($$share_check(tree, usage, jsonb_build_object('capacity', %L::float8))$$, false), ('resource_entitlements(tree, held, %L)', false),
    ($$resource_entitlements(tree, held, %L, 'separate')$$, false), ('resource_check(tree, held, %L)', false);
SELECT call, pg_temp.agrees(call, CASE WHEN call LIKE 'share%' THEN '10' ELSE 'cpu=10,gpu=2' END) FROM calls;

-- Where nothing runs, the queue is shared out, so that a stalled cluster has alerts. Nothing is pledged.
DELETE FROM work WHERE status = 'running';
SELECT call, pg_temp.agrees(call, CASE WHEN call LIKE 'share%' THEN '8' ELSE 'cpu=8,gpu=2' END) FROM calls WHERE NOT is_report;
SELECT name, resource, queued, r.pledged, s.pledged AS of_one_resource, dominant_share
FROM given, resource_report(tree, held, NULL) r JOIN (SELECT name, pledged FROM given, share_report(tree, usage)) s USING (name) WHERE name = 'b';

-- With neither there is nothing to share out. And any other NULL still gives no rows.
SELECT count(*) FROM given, LATERAL (
    SELECT FROM share_alerts(tree, usage, 8, NULL) UNION ALL SELECT FROM share_entitlements(tree, usage, 8, queued_states => NULL)
    UNION ALL SELECT FROM resource_report(tree, NULL, NULL) UNION ALL SELECT FROM resource_entitlements(tree, held, NULL, NULL)) found;
DELETE FROM work WHERE status = 'pending';
SELECT count(*) FROM given, resource_entitlements(tree, held, NULL);
