-- 80 jobs that a real Slurm ran, run again under its settings.
\set config `cat slurm-site/replay/scontrol-config.txt`
\set partitions `cat slurm-site/replay/scontrol-partitions.txt`
\set assoc `cat slurm-site/replay/assoc.psv`
\set qos `cat slurm-site/replay/qos.psv`
\set nodes `cat slurm-site/replay/scontrol-nodes.txt`
\set sshare `cat slurm-site/replay/sshare.psv`
\set jobs `cat slurm-site/replay/sacct-epoch.psv`
SELECT agree(format('%s of a real Slurm''s %s starts within 15 s', near, jobs), jobs, CASE WHEN near >= 65 THEN jobs END, 80)
FROM (SELECT count(*) AS jobs, count(*) FILTER (WHERE abs(extract(epoch FROM started - observed_start)) <= 15) AS near
      FROM schedule_replay(
          (SELECT resource_pool_agg(name, total) FROM read_nodes(:'nodes')),
          (SELECT schedule_jobs_agg(job_id, share, owner, submitted, started, ended, time_limit, request, details) FROM read_jobs(:'jobs')),
          (SELECT share_tree_agg(name, parent, weight, options) FROM read_shares(:'assoc')),
          slurm_options(:'config', :'partitions', :'assoc', :'qos', :'nodes')
              || (SELECT jsonb_build_object('usage', jsonb_object_agg(name, raw_usage)) FROM read_shares(:'sshare')))) r;

-- Alibaba's pods, many with a fraction of a GPU: on all its nodes, and on a hundredth, where they must wait.
\set nodes `cat alibaba/openb_node_list_all_node.csv`
CREATE TABLE nodes AS SELECT name, total, ordinality AS number FROM read_nodes(:'nodes') WITH ORDINALITY;
CREATE TABLE pods (name text, cpu_milli int, memory_mib int, num_gpu int, gpu_milli int, gpu_spec text, qos text,
                   pod_phase text, creation_time bigint, deletion_time bigint, scheduled_time bigint);
\copy pods FROM 'alibaba/openb_pod_list_gpuspec33.csv' (FORMAT csv, HEADER match)
CREATE TABLE replayed AS
SELECT every, r.*
FROM (SELECT schedule_jobs_agg(name, qos, qos, to_timestamp(creation_time), to_timestamp(creation_time), to_timestamp(deletion_time), NULL,
                 make_resource_request(cpu_milli / 1000.0, memory_mib, gpu => num_gpu * gpu_milli / 1000.0, labels => array_remove(ARRAY[gpu_spec], NULL)))
      FROM pods) j (jobs), unnest('{1,101}'::int[]) every,
     schedule_replay((SELECT resource_pool_agg(name, total) FROM nodes WHERE number % every = 0), jobs) r;
SELECT agree('Alibaba''s pod that never starts', count(*), count(*) FILTER (WHERE job_id = 'openb-pod-1639'), 1)
FROM replayed WHERE every = 1 AND started IS NULL;

-- No two jobs with more than half a GPU share one, so those count whole.
WITH held AS (
    SELECT every, nodes[1] AS name, resource, at, sign * CASE resource WHEN 'devices' THEN floor(resource_amount(granted[1], 'gpu') + 0.4999)
                                                                     ELSE resource_amount(granted[1], resource) END::numeric AS amount
    FROM replayed, unnest('{cpu,memory,gpu,devices}'::text[]) resource, LATERAL (VALUES (started, 1), (ended, -1)) e (at, sign) WHERE started IS NOT NULL),
most AS (
    SELECT every, name, resource, max(amount) AS amount
    FROM (SELECT every, name, resource, sum(amount) OVER (PARTITION BY every, name, resource ORDER BY at) AS amount FROM held) h GROUP BY 1, 2, 3)
SELECT agree('Alibaba''s nodes are never overfilled, whether or not pods wait', count(*), count(*) FILTER (WHERE fits AND (every = 1 OR waited)), 2)
FROM (SELECT every, bool_and(amount <= resource_amount(total, replace(resource, 'devices', 'gpu'))) AS fits FROM most JOIN nodes USING (name) GROUP BY 1) f
JOIN (SELECT every, count(*) FILTER (WHERE started > submitted) > 100 AS waited FROM replayed GROUP BY 1) w USING (every);
