-- fairshare load: all of the file, or none of it.
BEGIN;
SELECT coalesce(nullif(:'jobs_table', ''), 'jobs') AS name \gset
\i relation.sql
\if :{?relation}
\else
    \set relation :new_relation
    CREATE TABLE :relation AS SELECT * FROM sacct_jobs('');
    ALTER TABLE :relation ALTER raw_id SET NOT NULL, ALTER submitted SET NOT NULL,
        ADD UNIQUE NULLS NOT DISTINCT (raw_id, submitted, cluster);
\endif
LOCK TABLE :relation IN SHARE ROW EXCLUSIVE MODE;

-- Each job is looked up by the index, so the time does not grow with the table.
SET LOCAL enable_hashjoin = off;
SET LOCAL enable_mergejoin = off;
SET LOCAL enable_seqscan = off;
SET LOCAL work_mem = '32MB';

-- A job is its raw id, its submission and its cluster, which an export may leave out. Of two rows
-- for one job the one that got further wins, so an older export never undoes a newer one.
SELECT format($merge$
        MERGE INTO %s AS known
        USING (SELECT DISTINCT ON (raw_id, submitted, cluster) * FROM sacct_jobs(NEW.content) WITH ORDINALITY job
               ORDER BY raw_id, submitted, cluster, %s DESC, ordinality DESC) job
        ON (known.raw_id, known.submitted) = (job.raw_id, job.submitted) AND (known.cluster = job.cluster) IS NOT FALSE
        WHEN MATCHED AND %2$s >= %s AND (%s) IS DISTINCT FROM (%s) THEN UPDATE SET (%s) = (%4$s)
        WHEN MATCHED AND known.cluster IS NULL AND job.cluster IS NOT NULL THEN UPDATE SET cluster = job.cluster
        WHEN NOT MATCHED THEN INSERT (%6$s) VALUES (%s)$merge$,
    :'relation', format(progress, 'job'), format(progress, 'known'),
    string_agg(format(CASE WHEN name = 'fields' THEN 'known.fields || job.fields' WHEN name IN ('started', 'ended') THEN 'job.%I'
                           ELSE 'coalesce(job.%I, known.%1$I)' END, name), ', '),
    string_agg(format('known.%I', name), ', '), string_agg(quote_ident(name), ', '), string_agg(format('job.%I', name), ', ')) AS store,
    CASE WHEN count(attname) < count(*) THEN format('%s is not a table of sacct jobs: it has no column "%s". Name a new one with --jobs-table.',
                                                    :'name', min(name) FILTER (WHERE attname IS NULL)) END AS problem
FROM (SELECT '(%s.ended IS NOT NULL AND %1$s.state IS DISTINCT FROM ''RUNNING'', %1$s.started IS NOT NULL, '
             'CASE WHEN %1$s.ended IS NULL THEN coalesce(%1$s.elapsed, ''0'') ELSE ''0'' END, -coalesce(%1$s.tasks, 1e9))') p (progress),
     (SELECT unnest(proargnames[pronargs + 1:]) FROM pg_proc WHERE oid = 'sacct_jobs'::regproc) c (name)
LEFT JOIN pg_attribute ON attrelid = :'relation'::regclass AND attname = name
GROUP BY progress \gset
\i stop_if_problem.sql

\i sacct.sql
SELECT current_setting('fairshare.stored') AS stored \gset
COMMIT;

-- Silent under cron, where any output is a mail.
\getenv progress progress
SELECT format('%s jobs added or updated in %s', :stored, :'name') WHERE :'progress' <> '';
