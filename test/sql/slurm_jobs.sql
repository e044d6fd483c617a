\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;
SET intervalstyle = postgres;
\set scontrol `cat test/data/slurm-jobs/scontrol.txt`
\set squeue_old `cat test/data/slurm-jobs/squeue-22.05.json`
\set squeue_new `cat test/data/slurm-jobs/squeue-24.11.json`
\set sacct_old `cat test/data/slurm-jobs/sacct-21.08.json`
\set sacct_new `cat test/data/slurm-jobs/sacct-24.11.json`

SELECT file_format(:'scontrol'), file_format(:'squeue_old'), file_format(:'sacct_new'), file_format('{"jobs": [}'), file_format('{"a": 1}');

-- scontrol's jobs, on one line or on many. A key in a name or a command is only text. A running job has
-- no end yet, and one that was cancelled while it waited has no start.
\x on
SELECT job_id, raw_id, name, share, partition, state, started, ended, time_limit, tasks, request, allocation, reason, details
FROM read_jobs(:'scontrol');
\x off

-- The controller's JSON of any release gives the same rows, but for a running job's elapsed time, which it lacks.
CREATE FUNCTION pg_temp.rows(file text, also_without text) RETURNS jsonb
RETURN (SELECT jsonb_agg(to_jsonb(j) - '{fields,line}'::text[] - also_without) FROM read_jobs(file) j);
SELECT pg_temp.rows(file, 'elapsed') = pg_temp.rows(:'scontrol', 'elapsed') AS same FROM unnest(ARRAY[:'squeue_old', :'squeue_new']) file;

-- So does the database's, also on one line, as a bare array, or job by job. Steps and unmeasured energy do not count.
SELECT pg_temp.rows(file, '') = pg_temp.rows($$JobID|JobIDRaw|JobName|User|Account|Partition|State|Submit|Eligible|Start|End|Elapsed|Timelimit|ReqTRES|AllocTRES
6_0|7|wind|olga|marine|gpu|REQUEUED|2026-11-02T07:00:00|2026-11-02T07:00:00|2026-11-02T08:00:00|2026-11-02T10:00:00|02:00:00|1-00:00:00|cpu=8,mem=8G,node=1|cpu=8,gres/gpu=2,mem=8G,node=1
8_[2-5,9%2]|8|clay|quin|soil|batch|PENDING|2026-11-02T07:00:00|Unknown|Unknown|Unknown|00:00:00|Partition_Limit|cpu=2,node=1|$$, '') AS same
FROM unnest(ARRAY[:'sacct_old', :'sacct_new', :'sacct_new'::jsonb::text, :'sacct_new'::jsonb ->> 'jobs', :'sacct_old' || :'sacct_new',
                  (SELECT string_agg(job::text, E'\n') FROM jsonb_array_elements(:'sacct_new'::jsonb -> 'jobs') job)]) file;

-- No jobs are no rows, but an answer that may not be whole is an error.
SELECT count(*) FROM read_jobs('No jobs in the system');
SELECT count(*) FROM read_jobs('{"errors": [{"error_number": 9003}], "jobs": []}');
SELECT count(*) FROM read_jobs('{"jobs": [], "errors": [{"error_number": 7000, "error": "Unable to connect to database"}]}');
SELECT count(*) FROM read_jobs(left(:'sacct_new', -20));
SELECT count(*) FROM read_jobs(left(:'scontrol', -30));

-- A damaged record is named by its line.
SELECT count(*) FROM read_jobs(replace(:'sacct_new', '"elapsed": 0', '"elapsed": "long"'), '{"file": "jobs.json"}');
SELECT count(*) FROM read_jobs(replace(:'sacct_new', '"clay"', 'clay'));
SELECT count(*) FROM read_jobs(replace(:'scontrol', 'g[08-09]', 'g[09-08]'));
SELECT count(*) FROM read_jobs('{"name": "lab"}');

-- What many nodes hold alike is read once, and not for each.
SELECT details #>> '{nodes,n100000}' AS last_node
FROM read_jobs('JobId=1 JobState=RUNNING NodeList=n[1-100000] Nodes=n[1-100000] CPU_IDs=0 Mem=1 GRES=' || repeat('gpu:1,', 1000) || ' Command=x');
