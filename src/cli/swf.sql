-- An SWF log as the table pg_temp.swf. Reports use its jobs as they ran. For a replay they are
-- cleaned as the simulator pyss does, so that the results can be compared with published ones.
\set relation pg_temp.swf
\i whole_file.sql
SELECT coalesce(substring(head FROM 'UnixStartTime: *(\d+)'), '0') AS origin,
       coalesce(nullif(:'cpus', ''), substring(head FROM 'MaxProcs: *(\d+)'), '') AS cpus
FROM pg_temp.file, left(content, 10000) head \gset

CREATE TABLE :relation AS
SELECT job_id AS id, coalesce(user_id, -1) AS share,
       CASE WHEN :'command' <> 'replay' THEN coalesce(nullif(allocated_cpus, 0), requested_cpus)
            WHEN valid THEN width ELSE greatest(allocated_cpus, 1) END AS amount,
       started, started + greatest(run_time, 0) AS ended,
       :origin + CASE WHEN valid THEN submit_time ELSE greatest(submit_time, 1) END AS submitted,
       CASE WHEN valid THEN least(trunc(run_time), requested_time) ELSE 1 END AS runtime,
       CASE WHEN valid THEN greatest(run_time, requested_time) ELSE 1 END AS estimate
FROM pg_temp.file, swf_jobs(content),
     LATERAL (SELECT CASE WHEN requested_cpus > 0 THEN requested_cpus ELSE allocated_cpus END, :origin + submit_time + coalesce(wait_time, 0)) j (width, started),
     LATERAL (SELECT run_time > 0 AND width > 0 AND submit_time >= 0) v (valid);
