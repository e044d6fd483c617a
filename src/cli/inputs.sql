-- From the tables or files to the pieces of which the commands' queries are made.

\set role jobs
\set kind :jobs_kind
SELECT coalesce(nullif(:'jobs' || :'jobs_table', ''), 'jobs') AS name, :'kind' = 'slurm' AS is_slurm, :'kind' = 'swf' AS is_swf \gset
\if :is_slurm
    \set relation pg_temp.sacct
    CREATE TABLE :relation AS SELECT * FROM sacct_jobs('');
    \set store 'INSERT INTO pg_temp.sacct SELECT * FROM sacct_jobs(NEW.content)'
    \i sacct.sql
    \i sacct_columns.sql
\elif :is_swf
    \i swf.sql
\endif
\i source.sql
\set jobs_source :source
\set jobs_name :name
\set jobs_roles :roles
SELECT 'status' = ANY (:'roles') AS has_status, :'roles'::text[] @> '{started,ended}' AS has_times,
       CASE WHEN 'share' = ANY (:'roles') THEN 'share' ELSE 'nullif(concat_ws(''/'', account, owner), '''')' END AS job_share,
       CASE WHEN 'share' = ANY (:'roles') THEN 'NULL' ELSE 'owner' END AS bare_owner,
       :'roles'::text[] && '{account,partition}' AS resolving,
       CASE WHEN NOT :'roles'::text[] && '{share,account,owner}' AND :'command' <> 'replay'
            THEN format('%s has no column "share". Name the right one with --column share=NAME.', :'name') END AS problem \gset
\i stop_if_problem.sql

\set role shares
\set kind :shares_kind
SELECT coalesce(nullif(:'shares' || :'shares_table', ''), 'shares') AS name, :'kind' = 'slurm' AS is_slurm,
       :'shares' || :'shares_table' = '' AND (:own_server OR :'command' = 'replay') AS all_equal \gset
\if :is_slurm
    \set relation pg_temp.associations
    \i whole_file.sql
    CREATE TABLE :relation AS SELECT s.* FROM pg_temp.file, slurm_shares(content) s;
\endif
\if :all_equal
    \set resolving false
    \set tree '(SELECT share_tree_agg(name, NULL, 1) FROM (SELECT DISTINCT ' :job_share ' FROM ' :jobs_source ' j) s (name) WHERE length(name) > 0)'
\else
    \i source.sql
    \set tree '(SELECT share_tree_agg(name, parent, weight, options) FROM ' :source ' s)'
\endif

-- A job is charged to the most specific share that the tree has.
\if :resolving
    \set job_share 'coalesce(share_resolve(' :tree ', ' :job_share ' || ''/'' || partition, ' :job_share ', account, ' :bare_owner '), ' :job_share ')'
\endif

-- Slurm charges a suspended job by its elapsed time, and a running one has run until the export.
\set runs '(SELECT ' :job_share ' AS share, started, coalesce(ended, started + elapsed, greatest(started, ' :'now' ')) AS ended, amount * coalesce(date_part(''epoch'', elapsed) / nullif(date_part(''epoch'', ended - started), 0), 1) AS rate FROM ' :jobs_source ' j) runs'

SELECT coalesce(nullif(:'capacity', ''), 'NULL') || '::float8' AS capacity, coalesce(nullif(:'depth', ''), '1000000') AS depth,
       format('executing_states => %L, queued_states => %L', regexp_split_to_array(:'executing', ' *, *'), regexp_split_to_array(:'queued', ' *, *')) AS states,
       CASE WHEN :'has_status' OR NOT :'has_times'
            THEN format('(SELECT share_usage_agg(%s, %s amount * coalesce(tasks, 1)) FROM %s j)', :'job_share', CASE WHEN :'has_status' THEN 'status,' END, :'jobs_source')
            ELSE format('(SELECT share_usage_agg(share, rate) FROM %s WHERE started <= %L AND ended >= %2$L)', :'runs', :'now') END AS usage,
       -- A spreadsheet would take a cell that begins so for a formula.
       CASE :'format' WHEN 'csv' THEN 'regexp_replace(%I, ''^(?= *[-=+@\t\r])'', '''''''') AS %1$I' ELSE '%I' END AS as_text_cell \gset
SELECT format(:'as_text_cell', 'name') || ', ' || format(:'as_text_cell', 'parent') AS names \gset
