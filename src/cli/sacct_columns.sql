-- Make pg_temp.sacct say what the export does: no column that it lacks, and each job once.
SELECT CASE WHEN count(*) > 0 AND count(cpus) = 0 THEN format('%s has no cpu counts. Add AllocTRES and ReqTRES to its fields.', :'name') END AS problem,
       count(*) > 0 AND count(state) = 0 AS no_state, count(*) > 0 AND count(submitted) = 0 AS no_submit,
       coalesce(count(started) = 0 AND bool_or(allocation IS NOT NULL), false) AS no_start,
       coalesce(bool_or(tasks IS NULL AND state = 'PENDING'), false) AS cut_arrays
FROM pg_temp.sacct \gset
\i stop_if_problem.sql
\if :cut_arrays
    \warn fairshare: Slurm cut the task list of a pending array short, so it counts as one task. Set SLURM_BITSTR_LEN=0.
\endif

-- Exports that were joined may overlap. The row that got further holds.
DELETE FROM pg_temp.sacct earlier USING pg_temp.sacct later
WHERE (earlier.job_id, earlier.submitted) = (later.job_id, later.submitted) AND (earlier.cluster = later.cluster) IS NOT FALSE
  AND (coalesce(earlier.elapsed, '0'), earlier.ctid) < (coalesce(later.elapsed, '0'), later.ctid);

SELECT 'ALTER TABLE pg_temp.sacct DROP ' || name
FROM (VALUES ('state', :'no_state'::boolean), ('submitted', :'no_submit'), ('started', :'no_start')) c (name, missing) WHERE missing \gexec
