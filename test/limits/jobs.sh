# shellcheck shell=sh disable=SC2154 # rows is set by run
# The limits of schedule_jobs.

# The details are those that sacct tells of a finished job.
stored schedule_jobs 3000000 '54000 holds at most 3000000' \
	"SELECT schedule_jobs_agg((10000000 + i)::text, 'share-' || i % 10000, 'user-' || i % 100000, to_timestamp(1767225600 + i),
        to_timestamp(1767225660 + i), to_timestamp(1767229200 + i), '1 day', requests[1 + i % 1000],
        jsonb_build_object('partitions', '[\"batch\",\"gpu\"]'::jsonb, 'qos', 'normal', 'priority', i, 'eligible', '2026-01-01T00:00:00+00:00'))
    $rows, (SELECT array_agg(format('cpu=%s,memory=%sM,gpu=1,labels=[a100|h100,!spot]', 1 + k % 64, 1000 + k)::resource_request)
        FROM generate_series(1, 1000) k) r (requests)" \
	3000000 "SELECT sum(jobs) FROM restored, schedule_waits(value, '{\"shares\":[]}', '[2026-01-01,2027-01-01)')"
stored job_partitions 100 '54000 at most 100 partitions' \
	"SELECT schedule_jobs_agg('1', 'a', 'a', 'epoch', NULL, NULL, '1 h', 'cpu=1', jsonb_build_object('partitions', ARRAY(SELECT 'p' || i $rows)))" \
	1 "SELECT count(*) FROM restored, schedule_plan((SELECT resource_pool_agg('n', 'cpu=1')), value, 'epoch')"
stored job_nodes 1000000 '' \
	"SELECT schedule_jobs_agg('1', 'a', 'a', 'epoch', 'epoch', NULL, '1 h', 'cpu=1',
        jsonb_build_object('nodes', (SELECT jsonb_object_agg('node-' || i, 'cpu=64,memory=512G,gpu:a100=4') $rows)))" \
	1 "SELECT count(*) FROM restored, schedule_jobs_rows(value)"
