-- Views in the current schema over slurmdbd's tables, as Slurm 22.05 to 26.05 have them: jobs, shares, grants and
-- nodes_events. The tables may be copies, or those that mysql_fdw imported. See docs/slurm.md.
--
--     psql -v schema=slurm -v cluster=hpc -f slurmdbd.sql
--
-- Every column that is computed has a CASE, a coalesce or a nullif in it, and no condition calls a function:
-- mysql_fdw would send the function to MariaDB, which lacks it.
\set dbd_stop :ON_ERROR_STOP
\set ON_ERROR_STOP on

SELECT :{?schema} AND :{?cluster} AS dbd_is_named \gset
\if :dbd_is_named
\else
DO $$ BEGIN
    RAISE 'slurmdbd.sql needs the psql variables schema and cluster'
        USING HINT = 'With -v schema=slurm -v cluster=hpc it reads slurm.hpc_job_table and the tables beside it.';
END $$;
\endif

SELECT format('%I.%I', :'schema', :'cluster' || '_job_table') AS jobs,
       format('%I.%I', :'schema', :'cluster' || '_assoc_table') AS associations,
       format('%I.%I', :'schema', :'cluster' || '_suspend_table') AS suspensions,
       format('%I.%I', :'schema', :'cluster' || '_step_table') AS steps,
       format('%I.%I', :'schema', :'cluster' || '_event_table') AS events,
       format('%I.%I', :'schema', :'cluster' || '_resv_table') AS reservations,
       coalesce((SELECT extnamespace::regnamespace || '.' FROM pg_extension WHERE extname = 'fairshare'), '') || 'slurm_tres' AS tres,
       NOT EXISTS (SELECT FROM pg_class
                   WHERE oid = to_regclass(quote_ident(current_schema) || '.grants')
                     AND obj_description(oid, 'pg_class') IS DISTINCT FROM 'GrpTRESMins, from slurmdbd') AS has_no_other_grants
\gset dbd_

SELECT format('DO %L', format('BEGIN RAISE USING MESSAGE = %L, HINT = %L; END', format('relation "%s" does not exist', :'dbd_jobs'),
                              'The variable cluster is the beginning of the tables'' names, as hpc is in hpc_job_table.'))
WHERE to_regclass(:'dbd_jobs') IS NULL
\gexec

-- The views of another cluster are somebody else's too.
SELECT 'From slurmdbd: ' || :'dbd_jobs' AS dbd_mark \gset
SELECT format('DO %L', format('BEGIN RAISE USING MESSAGE = %L, HINT = %L; END',
                              format('the view %s is there already, and was not made of this cluster''s tables', oid::regclass),
                              'Drop it, or put another schema first on the search path.'))
FROM pg_class
WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema) AND relkind = 'v'
  AND relname IN ('jobs', 'shares', 'nodes_events') AND obj_description(oid, 'pg_class') IS DISTINCT FROM :'dbd_mark'
\gexec

-- Where a later Slurm has moved a reservation's start, it keeps the new one in a column of its own.
SELECT coalesce(min(attname::text), 'time_start') AS dbd_forced_start
FROM pg_attribute WHERE attrelid = to_regclass(:'dbd_reservations') AND attname = 'time_force'
\gset

-- mysql_fdw imports unsigned columns as signed ones, which cannot hold Slurm's 4294967294 for "none".
SELECT format('ALTER FOREIGN TABLE %s ALTER %I TYPE %s', attrelid::regclass, attname, wide)
FROM pg_foreign_table JOIN pg_attribute ON attrelid = ftrelid
JOIN (VALUES ('{id_array_task,het_job_offset,timelimit,priority,id_user,id_assoc,cpus_req}'::name[], 'integer'::regtype, 'bigint'),
             ('{job_db_inx}', 'bigint', 'numeric')) AS t (names, narrow, wide) ON attname = ANY (names) AND atttypid = narrow
JOIN pg_foreign_server AS server ON server.oid = ftserver
JOIN pg_foreign_data_wrapper AS wrapper ON wrapper.oid = srvfdw AND fdwname = 'mysql_fdw'
WHERE ftrelid IN (:'dbd_jobs'::regclass, :'dbd_suspensions'::regclass, to_regclass(:'dbd_steps'))
\gexec

-- A copy may lack the reservations, the QOS, the steps, and the columns that only name a job.
SELECT lacks_reservations,
       CASE WHEN lacks_reservations
            THEN $$(SELECT 0 AS id_resv, '' AS resv_name, 0 AS flags, '' AS nodelist, '' AS tres, '' AS assoclist, 0 AS time_start, 0 AS time_end LIMIT 0)$$
            ELSE :'dbd_reservations' END AS reservations,
       CASE WHEN to_regclass(qos) IS NULL THEN $$(SELECT 0 AS id, '' AS name LIMIT 0)$$ ELSE qos END AS qos,
       CASE WHEN to_regclass(:'dbd_steps') IS NULL
            THEN $$(SELECT 0 AS job_db_inx, 0 AS deleted, 0 AS state, 0 AS time_start, 0 AS time_end, 0 AS time_suspended,
                           0 AS user_sec, 0 AS user_usec, 0 AS sys_sec, 0 AS sys_usec, '' AS tres_usage_in_tot LIMIT 0)$$
            ELSE :'dbd_steps' END AS steps,
       coalesce((SELECT '(SELECT *, ' || string_agg(format('%s AS %I', blank, name), ', ') || ' FROM ' || :'dbd_jobs' || ')'
                 FROM (VALUES ('job_name', 'NULL::text'), ('array_task_str', 'NULL::text'), ('id_array_job', '0'), ('id_array_task', '0'),
                              ('het_job_id', '0'), ('het_job_offset', '0'), ('id_resv', '0')) AS optional (name, blank)
                 WHERE (name <> 'id_resv' OR lacks_reservations)
                   AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = :'dbd_jobs'::regclass AND attname = name)), :'dbd_jobs') AS jobs
FROM (SELECT to_regclass(:'dbd_reservations') IS NULL, format('%I.qos_table', :'schema')) AS found (lacks_reservations, qos)
\gset dbd_

-- From here on all is sent as one command, so it is made whole or not at all.

-- `heir` is the account itself or, if that was deleted, the nearest above it that remains.
CREATE OR REPLACE VIEW slurmdbd_associations AS
WITH RECURSIVE listed AS (
    SELECT assoc.id_assoc::bigint AS id, assoc.acct::text AS account, nullif(assoc."user"::text, '') AS owner,
           nullif(assoc.partition::text, '') AS partition, nullif(assoc.parent_acct::text, '') AS parent_account,
           assoc.shares::bigint AS shares, assoc.grp_tres_mins::text AS grp_tres_mins, assoc.deleted <> 0 AS is_deleted
    FROM :dbd_associations AS assoc
), heirs (account, heir) AS (
    SELECT account, account FROM listed WHERE owner IS NULL AND NOT is_deleted
    UNION
    SELECT listed.account, heir FROM listed JOIN heirs ON heirs.account = parent_account WHERE owner IS NULL AND is_deleted
)
SELECT listed.*, concat_ws('/', account, owner, partition) AS name, heir
FROM listed LEFT JOIN heirs USING (account)
\;

-- Each is read once in a query, and then looked up.
CREATE OR REPLACE VIEW slurmdbd_names AS
SELECT (SELECT coalesce(jsonb_object_agg(tres.id, concat_ws('/', tres.type, nullif(tres.name, ''))), '{}')
        FROM :"schema".tres_table AS tres) AS tres,
       (SELECT jsonb_object_agg(qos.id, qos.name) FROM :dbd_qos AS qos) AS qos,
       (SELECT jsonb_object_agg(resv.id_resv, resv.resv_name) FROM :dbd_reservations AS resv) AS reservations,
       (SELECT jsonb_object_agg(account, heir) FROM slurmdbd_associations WHERE heir <> account) AS heirs
\;

-- The tasks of an array that wait are the bits of a number: 0x2E is 1-3,5.
CREATE OR REPLACE FUNCTION slurmdbd_tasks(bits text) RETURNS text IMMUTABLE STRICT PARALLEL SAFE
RETURN (SELECT string_agg(concat_ws('-', lower(tasks), nullif(upper(tasks) - 1, lower(tasks))), ',' ORDER BY tasks)
        FROM unnest((SELECT range_agg(int8range(place - 1, place))
                     FROM string_to_table(reverse(substr(bits, 2)::varbit::text), NULL) WITH ORDINALITY AS b (digit, place)
                     WHERE digit = '1')) AS tasks)
\;

-- The stretches of a run between its pauses. The first has the run's start, even if a pause begins there.
CREATE OR REPLACE FUNCTION slurmdbd_stretches(run int8range, pauses int8multirange)
RETURNS TABLE (since bigint, until bigint, is_resumed boolean, is_last boolean, seconds_of_all numeric)
IMMUTABLE STRICT PARALLEL SAFE ROWS 1
BEGIN ATOMIC
    SELECT s.since, s.until, s.since > lower(run), s.since = max(s.since) OVER (), sum(s.until - s.since) OVER ()
    FROM (SELECT lower(stretch), upper(stretch) FROM unnest(multirange(run) - pauses) AS stretch
          UNION ALL
          SELECT lower(run), lower(run) WHERE pauses @> lower(run)) AS s (since, until);
END
\;

-- One figure of a list such as 1=8990,2=30855168. One that was never set has twenty digits.
CREATE OR REPLACE FUNCTION slurmdbd_figure(list text, id text) RETURNS float8 IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN length(split_part(split_part(',' || list, ',' || id || '=', 2), ',', 1)) BETWEEN 1 AND 18
            THEN split_part(split_part(',' || list, ',' || id || '=', 2), ',', 1)::float8 END
\;

-- A row for each run. One that was suspended has a row for each stretch, as load makes them of a log.
CREATE OR REPLACE VIEW jobs AS
SELECT :'cluster'::text AS cluster,
       CASE WHEN job.array_task_str LIKE '0x%' THEN concat(job.id_array_job, '_[', slurmdbd_tasks(job.array_task_str), ']')
            WHEN job.id_array_job <> 0 AND job.id_array_task < 4294967294 THEN concat(job.id_array_job, '_', job.id_array_task)
            WHEN job.het_job_id <> 0 AND job.het_job_offset < 4294967294 THEN concat(job.het_job_id, '+', job.het_job_offset)
            ELSE job.id_job::text END AS job_id,
       job.id_job::bigint AS raw_id,
       job.job_name::text AS name,
       run.owner,
       run.account,
       coalesce((SELECT heirs FROM slurmdbd_names) ->> run.account, run.account || '/' || run.owner, run.owner) AS share,
       nullif(job.partition::text, '') AS partition,
       (SELECT qos FROM slurmdbd_names) ->> job.id_qos::text AS qos,
       CASE WHEN job.id_resv <> 0 THEN (SELECT reservations FROM slurmdbd_names) ->> job.id_resv::text END AS reservation,
       CASE WHEN NOT stretch.is_last THEN 'RESIZING' ELSE run.state END AS state,
       to_timestamp(CASE WHEN stretch.is_resumed THEN stretch.since ELSE nullif(job.time_submit::bigint, 0) END) AS submitted,
       to_timestamp(CASE WHEN stretch.is_resumed THEN stretch.since
                         WHEN job.time_eligible < 4294967294 THEN nullif(job.time_eligible::bigint, 0) END) AS eligible,
       to_timestamp(coalesce(stretch.since, run.since)) AS started,
       to_timestamp(CASE WHEN stretch.is_last AND run.until IS NULL THEN NULL ELSE coalesce(stretch.until, run.until) END) AS ended,

       -- Once its pauses are purged, a job has only their sum; or, during one, that pause's start less the sum.
       CASE WHEN stretch.since IS NOT NULL THEN stretch.until - stretch.since
            WHEN job.time_suspended >= run.since THEN job.time_suspended::bigint - run.since
            WHEN run.since IS NOT NULL AND (run.until IS NOT NULL OR job.time_suspended <> 0)
            THEN greatest(coalesce(run.until, extract(epoch FROM now())::bigint) - run.since - job.time_suspended::bigint, 0)
       END * interval '1 second' AS elapsed,
       CASE WHEN job.timelimit BETWEEN 1 AND 4294967293 THEN job.timelimit::bigint * interval '1 minute' END AS time_limit,
       CASE WHEN run.since IS NULL THEN greatest(job.array_task_pending::bigint, 1) ELSE 1 END AS tasks,
       CASE WHEN run.since IS NULL
            THEN coalesce(nullif(split_part(split_part(',' || job.tres_req, ',1=', 2), ',', 1), '')::bigint, job.cpus_req::bigint)
            ELSE nullif(split_part(split_part(',' || job.tres_alloc, ',1=', 2), ',', 1), '')::bigint END AS cpus,
       :dbd_tres(job.tres_req, (SELECT tres FROM slurmdbd_names)) AS request,
       CASE WHEN run.since IS NOT NULL THEN :dbd_tres(job.tres_alloc, (SELECT tres FROM slurmdbd_names)) END AS allocation,
       job.priority::bigint AS priority,
       CASE WHEN stretch.is_resumed OR NOT stretch.is_last
            THEN jsonb_strip_nulls(jsonb_build_object('run', jsonb_build_object(
                     'resumed', nullif(stretch.is_resumed, false),
                     'runtime', CASE WHEN NOT stretch.is_resumed THEN stretch.seconds_of_all END,
                     'fraction', CASE WHEN run.until IS NOT NULL THEN use.fraction END,
                     'outcome', CASE WHEN run.until IS NOT NULL AND NOT stretch.is_last THEN run.state END)))
            WHEN job.state = 0 AND job.time_eligible NOT BETWEEN 1 AND 4294967293
            THEN jsonb_build_object('eligible', NULL, 'held', job.priority = 0)
       END AS details,
       job.time_start AS raw_started,
       job.time_end AS raw_ended,
       CASE WHEN use.is_known AND (steps.cpu >= 0.5 OR steps.memory > 0) THEN floor(steps.cpu + 0.5)
            WHEN use.is_known THEN steps.cpu END * coalesce(use.fraction, 1) AS used_cpu_seconds,
       CASE WHEN use.is_known THEN steps.memory END AS used_memory_bytes,

       -- A slice of a GPU has a type such as 1g.10gb, and shows no utilization but 0.
       CASE WHEN use.is_known AND steps.gpu IS NOT NULL AND use.gpu_seconds > 0
                 AND :dbd_tres(job.tres_alloc, (SELECT tres FROM slurmdbd_names))::text !~ 'g\..*gb'
            THEN least(steps.gpu / use.gpu_seconds, 100) END AS used_gpu_percent
FROM :dbd_jobs AS job

-- OFFSET and nullif keep MariaDB from joining the jobs, and from sorting them by association.
LEFT JOIN (SELECT assoc.id_assoc, assoc.acct, assoc."user" FROM :dbd_associations AS assoc OFFSET 0) AS assoc
    ON assoc.id_assoc = nullif(job.id_assoc, 0)
LEFT JOIN (
    SELECT suspend.job_db_inx, range_agg(int8range(suspend.time_start::bigint, nullif(suspend.time_end::bigint, 0))) AS pauses,
           sum(coalesce(nullif(suspend.time_end::float8, 0), 'infinity') - suspend.time_start) AS seconds
    FROM :dbd_suspensions AS suspend
    WHERE suspend.time_start <> 0 AND (suspend.time_end = 0 OR suspend.time_end > suspend.time_start)
    GROUP BY suspend.job_db_inx
) AS paused ON paused.job_db_inx = job.job_db_inx

-- Only a query that asks for use reads the steps. TotalCPU of one that was killed lacks what its samples have.
LEFT JOIN (
    SELECT job_db_inx, max(memory) AS memory, sum(gpu * seconds) AS gpu,
           sum(CASE WHEN state <> 3 AND sampled > total + 1 THEN sampled WHEN total > 0 OR memory > 0 THEN total END) AS cpu
    FROM (SELECT step.job_db_inx, step.state, step.time_start, step.time_end, step.time_suspended,
                 step.user_sec, step.user_usec, step.sys_sec, step.sys_usec, step.tres_usage_in_tot::text AS usage
          FROM :dbd_steps AS step WHERE step.deleted = 0 OFFSET 0) AS step,
         LATERAL (SELECT user_sec::float8 + sys_sec::float8 + (user_usec::float8 + sys_usec::float8) / 1000000,
                         floor(slurmdbd_figure(usage, '1') / 1000), nullif(slurmdbd_figure(usage, '2'), 0),
                         slurmdbd_figure(usage, (SELECT key FROM slurmdbd_names, jsonb_each_text(tres) WHERE value = 'gres/gpuutil' LIMIT 1)),
                         greatest(time_end::float8 - time_start::float8 - time_suspended::float8, 0)) AS figures (total, sampled, memory, gpu, seconds)
    GROUP BY job_db_inx
) AS steps ON steps.job_db_inx = job.job_db_inx

-- The start of a job that waits is an estimate, and one that was refused or withdrawn got nothing.
-- After a resize, the row has the first start, and the resize as its submission.
CROSS JOIN LATERAL (
    SELECT coalesce(nullif(assoc."user"::text, ''), job.id_user::text) AS owner,
           coalesce(nullif(job.account::text, ''), assoc.acct::text) AS account,
           CASE WHEN job.time_start <> 0 AND job.state <> 0 AND (job.tres_alloc <> '' OR job.time_end = 0 OR job.time_end > job.time_start)
                THEN least(greatest(job.time_start, job.time_submit), nullif(job.time_end, 0))::bigint END AS since,
           nullif(job.time_end::bigint, 0) AS until,
           CASE WHEN job.state::bigint & 8192 <> 0 THEN 'RESIZING'
                WHEN job.state::bigint & 1024 <> 0 THEN 'REQUEUED'
                WHEN job.state::bigint & 524288 <> 0 THEN 'REVOKED'
                ELSE ('{PENDING,RUNNING,SUSPENDED,COMPLETED,CANCELLED,FAILED,TIMEOUT,NODE_FAIL,PREEMPTED,BOOT_FAIL,DEADLINE,OUT_OF_MEMORY}'::text[])
                     [(job.state::bigint & 255) + 1] END AS state
) AS run
LEFT JOIN LATERAL slurmdbd_stretches(CASE WHEN paused.seconds >= job.time_suspended AND run.since IS NOT NULL
                                          THEN int8range(run.since, run.until) END, paused.pauses) AS stretch ON true

-- A step may go on through a resize.
CROSS JOIN LATERAL (
    SELECT run.until IS NOT NULL AND job.state::bigint & 8192 = 0 AND job.time_start >= job.time_submit AS is_known,
           (stretch.until - stretch.since) / nullif(stretch.seconds_of_all::float8, 0) AS fraction,
           slurmdbd_figure(job.tres_alloc, (SELECT key FROM slurmdbd_names, jsonb_each_text(tres) WHERE value = 'gres/gpu' LIMIT 1))
               * (run.until - run.since - job.time_suspended::bigint) AS gpu_seconds
) AS use
WHERE job.deleted = 0
\;

-- 2147483647 shares are fairshare=parent.
CREATE OR REPLACE VIEW shares AS
SELECT name,
       CASE WHEN owner IS NULL THEN parent_account ELSE account END AS parent,
       nullif(shares, 2147483647)::float8 AS weight,
       jsonb_strip_nulls(jsonb_build_object('user', nullif(owner IS NOT NULL, false), 'inherit', nullif(shares = 2147483647, false))) AS options
FROM slurmdbd_associations
WHERE NOT is_deleted
\;

-- Slurm has minutes, and sizes in MiB. A limit that was cleared is -1, with or without the sign.
\if :dbd_has_no_other_grants
CREATE OR REPLACE VIEW grants AS
SELECT name AS share, resource,
       item[2]::float8 / 60 / CASE WHEN resource ~ '^(v?mem$|fs/|bb/|gres/gpumem$)' THEN 1024 ELSE 1 END AS amount,
       item[2]::bigint AS grp_tres_mins
FROM slurmdbd_associations, regexp_matches(grp_tres_mins, '(\d+)=(\d{1,18})(?:,|$)', 'g') AS item,
     LATERAL (SELECT coalesce((SELECT tres FROM slurmdbd_names) ->> item[1], item[1])) AS named (resource)
WHERE NOT is_deleted
\;
COMMENT ON VIEW grants IS 'GrpTRESMins, from slurmdbd'
\;
\endif

-- An event of no node is a registration or, if it has a state, time without slurmctld. Of a node's state, 6 is FUTURE
-- and 4096 POWERED_DOWN. Of a reservation's flags, 1 is MAINT and 64 IGNORE_JOBS. One that was deleted has ended then.
CREATE OR REPLACE VIEW nodes_events AS
SELECT CASE WHEN coalesce(event.node_name, '') = '' THEN CASE WHEN event.state = 0 THEN 'cluster' ELSE 'down' END
            WHEN event.state::bigint & 15 = 6 OR event.state::bigint & 4096 <> 0 THEN 'off'
            ELSE 'down' END AS kind,
       nullif(event.node_name::text, '') AS name,
       nullif(event.cluster_nodes::text, '') AS nodes,
       :dbd_tres(event.tres, (SELECT tres FROM slurmdbd_names)) AS resources,
       NULL::text[] AS shares,
       to_timestamp(coalesce(event.time_start, 0)) AS valid_from,
       to_timestamp(nullif(event.time_end, 0)) AS valid_to,
       NULL::float8 AS unused
FROM :dbd_events AS event
WHERE event.time_end = 0 OR event.time_end > event.time_start
UNION ALL
SELECT 'unclear', NULL, NULL, NULL, NULL, NULL, NULL, NULL WHERE :'dbd_lacks_reservations'
UNION ALL
SELECT CASE WHEN resv.flags % 2 = 1 THEN 'maintenance' ELSE 'reservation' END,
       resv.resv_name::text,
       nullif(resv.nodelist::text, ''),
       :dbd_tres(resv.tres, (SELECT tres FROM slurmdbd_names)),
       ARRAY(SELECT known.names ->> id
             FROM string_to_table(resv.assoclist, ',') AS id WHERE known.names ? id),
       to_timestamp(greatest(resv.time_start, resv.:dbd_forced_start)),
       to_timestamp(nullif(resv.time_end, 0)),
       NULL
FROM :dbd_reservations AS resv,
     (SELECT (SELECT jsonb_object_agg(id, CASE WHEN is_deleted THEN coalesce(heir, account) ELSE name END) FROM slurmdbd_associations)
      OFFSET 0) AS known (names)
WHERE (resv.flags % 2 = 1 OR resv.flags % 128 < 64) AND resv.time_end > resv.time_start AND resv.time_end > resv.:dbd_forced_start
\;

COMMENT ON VIEW jobs IS :'dbd_mark' \;
COMMENT ON VIEW shares IS :'dbd_mark' \;
COMMENT ON VIEW nodes_events IS :'dbd_mark';

\set ON_ERROR_STOP :dbd_stop
