-- The jobs that fit no node, against those that Slurm itself would never start.
\set squeue `cat slurm/squeue.psv`
\set unfit `fairshare fit --jobs slurm/squeue.psv --nodes slurm/scontrol-nodes.txt --format json 2>/dev/null`
SELECT agree('fit, against Slurm''s reasons', count(*), count(*) FILTER (WHERE f[1] = job_id), 8)
FROM (SELECT f FROM string_to_table(:'squeue', E'\n') line, string_to_array(line, '|') f
      WHERE f[20] LIKE 'nofit\_%' OR f[8] IN ('PartitionConfig', 'PartitionNodeLimit')) slurm
FULL JOIN json_to_recordset(:'unfit') ours (job_id text) ON f[1] = job_id;

-- Alibaba's nodes, read as they are published.
CREATE TABLE plain (sn text, cpu_milli int, memory_mib int, gpu int, model text);
\copy plain FROM 'alibaba/openb_node_list_all_node.csv' (FORMAT csv, HEADER match)
\set nodes `cat alibaba/openb_node_list_all_node.csv`
CREATE TABLE nodes AS SELECT * FROM read_nodes(:'nodes');
SELECT agree('Alibaba''s nodes', count(*), count(*) FILTER (
           WHERE (resource_amount(total, 'cpu', 'm'), resource_amount(total, 'memory', 'MiB'), resource_amount(total, 'gpu'),
                  coalesce(resource_amount(total, 'gpu:' || lower(model)), 0)) = (cpu_milli, memory_mib, gpu, gpu)), 1523)
FROM nodes FULL JOIN plain ON name = sn;

CREATE TABLE pods (name text, cpu_milli int, memory_mib int, num_gpu int, gpu_milli int, gpu_spec text, qos text,
                   pod_phase text, creation_time text, deletion_time text, scheduled_time text);
\copy pods FROM 'alibaba/openb_pod_list_gpuspec33.csv' (FORMAT csv, HEADER match)
CREATE TABLE requests AS
SELECT name AS job_id, qos AS share, 'queued' AS status,
       make_resource_request(cpu_milli / 1000.0, memory_mib, gpu => num_gpu * gpu_milli / 1000.0,
                             labels => array_remove(ARRAY[gpu_spec], NULL)) AS request FROM pods;
\set unfit `fairshare fit --jobs-table fit.requests --nodes alibaba/openb_node_list_all_node.csv --format json 2>/dev/null`
SELECT agree('Alibaba''s pod that fits nowhere', count(*), count(*) FILTER (WHERE job_id = 'openb-pod-1639'), 1)
FROM json_to_recordset(:'unfit') ours (job_id text);

-- What is stranded once the pods are placed, against a plain join.
CREATE TABLE free AS
SELECT name, total - sum(granted) AS available
FROM nodes LEFT JOIN resource_place((SELECT resource_pool_agg(name, total) FROM nodes),
                                    ARRAY(SELECT request FROM requests ORDER BY job_id)) ON node = name GROUP BY name, total;
CREATE TABLE wanting AS SELECT DISTINCT request FROM requests WHERE resource_amount(request, 'gpu') > 0;
SELECT agree('Alibaba''s stranded GPUs', count(*), count(*) FILTER (
           WHERE coalesce(stranded, 0) = CASE WHEN EXISTS (SELECT FROM wanting WHERE free.available @> request) THEN 0
                                              ELSE resource_amount(free.available, 'gpu') END), 1523)
FROM free LEFT JOIN resource_stranded((SELECT resource_pool_agg(name, available) FROM free), ARRAY(SELECT request FROM requests))
    ON node = name AND resource = 'gpu';
