-- What a real Slurm did with 58 waiting jobs, from a snapshot that was taken before its schedulers ran.
\set config `cat slurm-site/before/scontrol-config.txt`
\set partitions `cat slurm-site/before/scontrol-partitions.txt`
\set assoc `cat slurm-site/before/assoc.psv`
\set qos `cat slurm-site/before/qos.psv`
\set nodes `cat slurm-site/before/scontrol-nodes.txt`
\set sshare `cat slurm-site/before/sshare.psv`
\set jobs `cat slurm-site/before/scontrol-jobs-detail.txt`
\set at `cat slurm-site/before/time.txt`
CREATE TEMP TABLE site AS SELECT
    (SELECT resource_pool_agg(name, total) FROM read_nodes(:'nodes')) AS pool,
    (SELECT schedule_jobs_agg(job_id, share, owner, submitted, started, ended, time_limit, request, details)
     FROM read_jobs(:'jobs', '{"timezone": "UTC"}')) AS jobs,
    to_timestamp(:at) AS at,
    (SELECT share_tree_agg(name, parent, weight, options) FROM read_shares(:'assoc')) AS tree,
    (SELECT share_usage_agg(name, raw_usage) FROM read_shares(:'sshare')) AS usage,
    slurm_options(:'config', :'partitions', :'assoc', :'qos', :'nodes') AS options;

CREATE TEMP TABLE sprio (job_id text, partition text, priority bigint, site int, age int, assoc int, fairshare int, job_size int,
                         partition_factor int, qos int, nice int, tres_cpu int, tres_mem int, tres_gpu int);
\copy sprio FROM 'slurm-site/priority.csv' (FORMAT csv, HEADER)
SELECT agree('priorities and their terms, against sprio', count(*), count(*) FILTER (WHERE
           (p.priority, p.nice) = (s.priority, s.nice)
           AND greatest(abs(age_term - age), abs(fairshare_term - fairshare), abs(size_term - job_size), abs(partition_term - partition_factor),
                        abs(qos_term - qos), abs(association_term - assoc), abs((tres_terms -> 'cpu')::float8 - tres_cpu),
                        abs((tres_terms -> 'memory')::float8 - tres_mem), abs((tres_terms -> 'gpu')::float8 - tres_gpu)) <= 0.5), 56)
FROM site, schedule_priorities(pool, jobs, at, tree, usage, options) p
JOIN sprio s ON (s.job_id, s.partition) = (split_part(p.job_id, '_', 1), p.partition);

CREATE TEMP TABLE slurm (job_id text, priority bigint, started boolean, nodes text, reason text, expected_start bigint);
\copy slurm FROM 'slurm-site/expected.csv' (FORMAT csv, HEADER)
CREATE TEMP TABLE compared AS
SELECT job_id, started, starts_now, array_to_string(p.nodes, ',') = s.nodes AS same_nodes, p.reason = CASE
           WHEN s.reason ~ '^(Resources|Nodes required)' THEN 'resources' WHEN s.reason ~ '^ReqNodeNotAvail' THEN 'no_node'
           WHEN s.reason ~ '^(Assoc|QOS)' THEN 'limit' WHEN s.reason = 'JobArrayTaskLimit' THEN 'array_limit'
           WHEN s.reason = 'JobHeldUser' THEN 'held' WHEN s.reason = 'BeginTime' THEN 'begin_time' ELSE lower(s.reason) END AS same_reason
FROM site, schedule_plan(pool, jobs, at, tree, usage, options) p FULL JOIN slurm s USING (job_id);

-- Slurm releases running jobs in batches when it books, which let it start two more: 22 and 53.
SELECT agree('jobs that start now, or do not', count(*), count(*) FILTER (WHERE started = starts_now), 56) FROM compared WHERE job_id NOT IN ('22', '53');
SELECT agree('the nodes of those that start', count(*), count(*) FILTER (WHERE same_nodes), 20) FROM compared WHERE starts_now;
SELECT agree('the reasons of those that wait', count(*), count(*) FILTER (WHERE same_reason), 36) FROM compared WHERE NOT started;
