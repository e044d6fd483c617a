-- The command on a real site's snapshot, against what Slurm then did. schedule.sql has the exact counts.
\set ours `fairshare queue --site slurm-site/before --timezone UTC --format json`
CREATE TABLE slurm (job_id text, priority bigint, started boolean, nodes text, reason text, expected_start bigint);
\copy slurm FROM 'slurm-site/expected.csv' (FORMAT csv, HEADER)
CREATE TABLE compared AS
SELECT job_id, started, starts_now, p.priority = s.priority AS same_priority, starts_now AND p.nodes = s.nodes AS same_nodes, p.reason = CASE
           WHEN s.reason ~ '^(Resources|Nodes required)' THEN 'resources' WHEN s.reason ~ '^ReqNodeNotAvail' THEN 'no_node'
           WHEN s.reason ~ '^(Assoc|QOS)' THEN 'limit' WHEN s.reason = 'JobArrayTaskLimit' THEN 'array_limit'
           WHEN s.reason = 'JobHeldUser' THEN 'held' WHEN s.reason = 'BeginTime' THEN 'begin_time' ELSE lower(s.reason) END AS same_reason
FROM json_to_recordset(:'ours') p (job_id text, priority bigint, starts_now boolean, nodes text, reason text)
FULL JOIN slurm s USING (job_id);

-- Job 45 has two partitions, and scontrol shows its priority in the one where it does not run.
SELECT agree('queue''s priorities', count(*), count(*) FILTER (WHERE same_priority), 57) FROM compared WHERE job_id <> '45';
SELECT agree('queue starts or not as Slurm does, for 92%', 1, (count(*) FILTER (WHERE started = starts_now) >= 0.92 * count(*))::int, 1) FROM compared;
SELECT agree('... on the same nodes, for 80%', 1, (count(*) FILTER (WHERE same_nodes) >= 0.8 * count(*))::int, 1) FROM compared WHERE started;
SELECT agree('... or for the same reason, for 90%', 1, (count(*) FILTER (WHERE same_reason) >= 0.9 * count(*))::int, 1) FROM compared WHERE NOT started;
