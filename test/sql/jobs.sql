\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;
SET intervalstyle = postgres;

-- The jobs that are left of some rows, in either order. The two must agree.
CREATE FUNCTION pg_temp.left_of(header text, VARIADIC rows text[]) RETURNS TABLE (jobs text, either_order boolean) LANGUAGE sql AS $$
    SELECT min(jobs), min(jobs) = max(jobs) FROM unnest('{1,-1}'::int[]) direction, LATERAL (
        SELECT string_agg(job, ', ' ORDER BY job COLLATE "C")
        FROM read_jobs((SELECT header || string_agg(E'\n' || row, '' ORDER BY direction * n) FROM unnest(rows) WITH ORDINALITY r (row, n))),
             concat_ws(' ', cluster, job_id, share, state, extract(epoch FROM elapsed)::int, amount) job) j (jobs)
$$;

-- Of rows with one id and submission the furthest holds: by stage, then elapsed time, then fewer tasks waiting.
SELECT * FROM pg_temp.left_of('JobID|State|Submit|Elapsed', '1|CANCELLED|10|00:00', '1|PENDING|10|00:00', '2|RUNNING|10|00:09', '2|SUSPENDED|10|00:05',
                              '3_[0-9]|PENDING|10|00:00', '3_[8-9]|PENDING|10|00:00', '4_[8-9]|PENDING|10|00:00', '4_9|RUNNING|10|00:01');

-- Another submission, cluster or part of an array is another job. So is a run that follows one, as with sacct -T.
SELECT * FROM pg_temp.left_of('JobID|Cluster|State|Submit', '1||REQUEUED|10', '1||RUNNING|20', '2|a|RUNNING|10', '2|b|RUNNING|10', '2||PENDING|10',
                              '3_[0-3]||CANCELLED|10', '3_[4-9]||PENDING|10');
SELECT * FROM pg_temp.left_of('JobID|Submit|Start|End', '1|10|20|30', '1|10|30|45');

-- Without Submit, the start tells runs apart; without that, the state does.
SELECT * FROM pg_temp.left_of('JobID|State|Start|Elapsed', '1|RUNNING|20|00:01', '1|RUNNING|20|00:02', '1|PENDING||', '2|REQUEUED|20|00:01', '2|RUNNING|30|00:02');
SELECT * FROM pg_temp.left_of('JobID|State', '1|RUNNING', '1|RUNNING', '2|REQUEUED', '2|RUNNING');

-- A job that was resized twice counts each stretch once, also when exports overlap.
SELECT * FROM pg_temp.left_of('JobID|State|Submit|Start|End|AllocCPUS', '1|RESIZING|5|10|20|8', '1|RESIZING|5|10|50|4', '1|RESIZING|5|10|50|4', '1|COMPLETED|5|10|100|2');

-- The furthest row's gaps are filled from the others.
SELECT * FROM pg_temp.left_of('JobID|User|Account|State|Submit|AllocCPUS', '1|ana||RUNNING|10|', '1||hep|PENDING|10|4');

-- A user's own rows are one job only if id, submission, start and share all agree, and they are of two exports.
SELECT * FROM pg_temp.left_of('id,share,status,amount,submitted', '1,a,queued,1,10', '1,a,running,1,10', '1,b,running,1,10');
SELECT share, state, count(*) FROM read_jobs(
    E'id,share,status,amount,submitted\n' || repeat(E'1,a,queued,1,10\n', 200) || E'2,a,running,1,\n' ||
    E'id,share,status,amount,submitted\n' || repeat(E'1,a,sent,1,10\n', 150) || E'2,a,running,1,\n1,b,sent,1,10')
GROUP BY 1, 2 ORDER BY 1, 2;

-- Two clusters may have one id. Without Submit, the owner still tells their jobs apart.
SELECT * FROM pg_temp.left_of('JOBID|USER|ST|CPUS', '100|ann|R|8', '100|bob|PD|64');

-- Any rows of a history of exports, in any order, leave each job's last row among them.
SELECT FROM setseed(0.2);
CREATE TEMP TABLE exported AS
SELECT job, step, format('%s|%s|%s|%s|%s', job % 50, 1000 * (1 + job / 50), CASE step WHEN 0 THEN 'PENDING' WHEN 5 THEN 'COMPLETED' ELSE 'RUNNING' END,
                         CASE WHEN step > 0 THEN 1000 * (1 + job / 50) + 1 END, 10 * step) AS row
FROM generate_series(0, 499) job, generate_series(0, 5) step, generate_series(1, 2) WHERE random() < 0.25;
SELECT count(*) FILTER (WHERE elapsed IS DISTINCT FROM step * interval '10 s') AS wrong, count(*) > 400 AS enough
FROM (SELECT raw_id + 50 * (extract(epoch FROM submitted)::int / 1000 - 1) AS job, elapsed
      FROM read_jobs((SELECT 'JobID|Submit|State|Start|ElapsedRaw' || string_agg(E'\n' || row, '' ORDER BY random()) FROM exported))) r
FULL JOIN (SELECT job, max(step) AS step FROM exported GROUP BY job) e USING (job);

-- A job goes to the most specific share that the tree has.
SELECT share, partition, job_share(tree, share, 'lab', partition)
FROM (SELECT share_tree_agg(name, NULL, 1) AS tree FROM unnest('{lab,lab/ana,lab/ana/gpu}'::text[]) name) t,
     (VALUES ('lab/ana', 'gpu'), ('lab/ana', 'cpu'), ('lab/ben', NULL)) j (share, partition);

-- A run's end is its own, else its start and elapsed time. Only a job that is not over runs until now.
SELECT state, ended::time, elapsed, job_ended(state, started, ended, elapsed, '2026-01-01 20:00')::time AS until,
       job_rate(8, started, ended, elapsed), job_runtime(state, started, ended, elapsed)
FROM (VALUES ('COMPLETED', timestamptz '2026-01-01 12:00', interval '1 hour'), ('COMPLETED', NULL, '2 hours'), ('completed', NULL, NULL),
             ('RUNNING', '2026-01-01 08:00', '2 hours'), ('RUNNING', NULL, NULL), (NULL, NULL, NULL)) j (state, ended, elapsed),
     (VALUES (timestamptz '2026-01-01 08:00')) s (started);

-- What waits for something other than the cluster is blocked, unless sacct knows it to be eligible by now.
SELECT state, reason, eligible::date, details, job_status(state, reason, eligible, details, '2026-06-01')
FROM (VALUES ('CONFIGURING', NULL, NULL::timestamptz, NULL::jsonb), ('PENDING', 'Priority', NULL, NULL), ('PENDING', 'JobHeldAdmin', NULL, NULL),
             ('PENDING', 'Dependency', NULL, NULL), ('PENDING', 'BeginTime', '2026-01-01', NULL), ('PENDING', NULL, '2026-12-01', NULL),
             ('PENDING', NULL, NULL, '{"eligible":null}'), ('CANCELLED', 'JobHeldUser', NULL, NULL)) j (state, reason, eligible, details);
