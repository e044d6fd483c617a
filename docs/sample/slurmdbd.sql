-- A made-up November 2026 of the cluster "hpc", in the columns of slurmdbd's tables that sql/sites/slurmdbd.sql reads.
CREATE SCHEMA slurm;

CREATE TABLE slurm.tres_table (id, type, name) AS VALUES (1, 'cpu', ''), (2, 'mem', ''), (4, 'node', ''), (5, 'billing', ''), (1001, 'gres', 'gpu');
CREATE TABLE slurm.qos_table (id, name) AS VALUES (1, 'normal');

CREATE TABLE slurm.hpc_assoc_table (id_assoc, deleted, acct, "user", partition, parent_acct, shares, grp_tres_mins) AS
VALUES (1, 0, 'root', '', '', '', 1, ''), (2, 0, 'science', '', '', 'root', 60, '1001=600000'), (3, 0, 'engineering', '', '', 'root', 40, ''),
       (4, 0, 'science', 'ana', '', '', 1, ''), (5, 0, 'science', 'ben', '', '', 1, ''), (6, 0, 'engineering', 'cai', '', '', 1, '');

-- Each day, ana uses four GPUs for 20 hours, ben one for 12, and cai two for 18. 1793491200 is the month's start.
CREATE TABLE slurm.hpc_job_table AS
SELECT id AS job_db_inx, id AS id_job, 0 AS deleted, 'train' AS job_name, id_assoc, NULL::text AS account, 1000 + id_assoc AS id_user,
       'gpu' AS partition, 1 AS id_qos, 0 AS id_resv, 3 AS state, 1000 AS priority, 1440 AS timelimit,
       0 AS id_array_job, 4294967294 AS id_array_task, NULL::text AS array_task_str, 0 AS array_task_pending,
       0 AS het_job_id, 4294967294 AS het_job_offset,
       start - 600 AS time_submit, start - 600 AS time_eligible, start AS time_start, start + 3600 * hours AS time_end, 0 AS time_suspended,
       8 * gpus AS cpus_req, tres AS tres_req, tres AS tres_alloc
FROM generate_series(0, 29) AS day, (VALUES (4, 4, 20), (5, 1, 12), (6, 2, 18)) AS habits (id_assoc, gpus, hours),
     LATERAL (SELECT 3 * day + id_assoc, 1793491200::bigint + 86400 * day + 3600, format('1=%s,2=64000,4=1,5=%1$s,1001=%s', 8 * gpus, gpus))
         AS job (id, start, tres)
WHERE day NOT BETWEEN 10 AND 12 OR id_assoc = 4;

CREATE TABLE slurm.hpc_suspend_table (job_db_inx bigint, time_start bigint, time_end bigint);

-- Two nodes of four GPUs. One was down from the 11th to the 13th.
CREATE TABLE slurm.hpc_event_table (time_start, time_end, node_name, cluster_nodes, state, tres) AS
VALUES (1790000000, 0, '', 'g[1-2]', 0, '1=64,2=512000,4=2,1001=8'), (1794355200, 1794614400, 'g2', '', 1, '1=32,2=256000,1001=4');

CREATE TABLE slurm.hpc_resv_table (id_resv bigint, resv_name text, assoclist text, flags bigint, nodelist text,
                                   time_start bigint, time_end bigint, tres text);
