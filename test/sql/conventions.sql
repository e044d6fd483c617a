-- What holds for all functions alike.
\set VERBOSITY terse
\pset format unaligned
\pset tuples_only
SET timezone = 'UTC';

-- NULL options are no options. They must not read as an empty file, or as nobody being starved.
SELECT proname FROM pg_proc
WHERE probin LIKE '%fairshare' AND proisstrict AND pg_get_function_arguments(oid) LIKE '%options jsonb DEFAULT%';
SELECT share_tree_agg('a', NULL, 1) AS tree, share_usage_agg('a', 'queued', 4) AS usage,
       share_resources_agg('a', 'queued', 'cpu=4') AS resources \gset
SELECT name, entitled FROM share_check(:'tree', :'usage', NULL);
SELECT name, entitled FROM resource_check(:'tree', :'resources', 'cpu=3', NULL);
SELECT share, amount FROM read_jobs(E'share,amount\na,2', NULL);
SELECT name, weight FROM read_shares(E'name,parent,weight\na,,2', NULL);
SELECT name, total FROM read_nodes(E'name,cpus\nn,2', NULL);
SELECT share, amount FROM read_grants(E'share,amount\na,2', NULL);
SELECT name FROM read_partitions('PartitionName=p State=UP', NULL);
SELECT name, priority FROM read_qos(E'Name|Priority|UsageFactor\nhigh|2|1', NULL);
SELECT name, value FROM read_config('ClusterName = c', NULL);

-- A NULL for anything else that they need gives no rows.
SELECT count(*) FROM (
    SELECT FROM share_check(NULL, :'usage') UNION ALL SELECT FROM share_check(:'tree', NULL)
    UNION ALL SELECT FROM resource_check(NULL, :'resources', 'cpu=3') UNION ALL SELECT FROM resource_check(:'tree', NULL, 'cpu=3')
    UNION ALL SELECT FROM read_jobs(NULL) UNION ALL SELECT FROM read_shares(NULL) UNION ALL SELECT FROM read_nodes(NULL)
    UNION ALL SELECT FROM read_grants(NULL) UNION ALL SELECT FROM read_partitions(NULL)
    UNION ALL SELECT FROM read_qos(NULL) UNION ALL SELECT FROM read_config(NULL)) found;

-- A time in JSON is the same in every session. DateStyle would decide the day of the first, and the zone that of CST.
SET datestyle = 'ISO, DMY';
CREATE FUNCTION pg_temp.deferred(time_text text) RETURNS text RETURN (
    SELECT details ->> 'not_before' FROM schedule_jobs_rows((
        SELECT schedule_jobs_agg('1', 'a', 'a', 'epoch', NULL, NULL, NULL, NULL, jsonb_build_object('not_before', time_text)))));
SELECT pg_temp.deferred('01/02/2026 10:00+00');
SELECT pg_temp.deferred('2026-01-02 10:00 CST');
SELECT DISTINCT pg_temp.deferred(time_text)
FROM unnest('{2026-01-02 10:00,2026-01-02T10:00Z,2026-01-02 10:00:00 UTC,2026-01-02T12:00:00+02:00}'::text[]) time_text;
SELECT share_changes('[{"name":"a","weight":1,"valid_from":"01/02/2026 10:00+00"}]');
SELECT share_changes('[{"name":"a","weight":1,"valid_from":"2026-01-02 10:00 NZDT"}]');
SELECT share_page(:'tree', options => '{"made": "01/02/2026"}');

-- A name that a value lacks is an undefined object, be it a share's or a job's.
\set VERBOSITY sqlstate
SELECT share_tree_set(:'tree', 'b', 1);
SELECT share_tree_over('[]', '(,)', 'b');
SELECT schedule_remedies('{"nodes":[{"name":"n","available":"cpu=1"}]}', '{"jobs":[]}', 'epoch', '1');
