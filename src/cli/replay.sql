-- fairshare replay. Jobs that never ran or have not ended are left out.
SELECT CASE WHEN NOT 'submitted' = ANY (:'jobs_roles') THEN format('%s has no column "submitted" (in sacct, Submit). Name the right one with --column submitted=NAME.', :'jobs_name')
            WHEN NOT (:'has_times' OR :'jobs_roles'::text[] && '{runtime,elapsed}')
            THEN format('%s has neither a column "runtime" nor "started" and "ended". Name one with --column runtime=NAME.', :'jobs_name')
            WHEN :'cpus' = '' THEN 'replay needs --cpus, the size of the machine' END AS problem,
       CASE WHEN 'runtime' = ANY (:'jobs_roles') THEN 'runtime'
            WHEN :'has_times' THEN 'CASE WHEN started IS NOT NULL AND ended IS NOT NULL THEN coalesce(elapsed, ended - started) END'
            ELSE 'nullif(elapsed, ''0'')' END AS runtime,
       CASE WHEN 'id' = ANY (:'jobs_roles') THEN 'coalesce(id, -row_number() OVER ())' ELSE 'row_number() OVER ()' END AS id,
       format('%L::text[]', nullif(regexp_split_to_array(:'policies', ' *, *'), '{""}')) AS policies,
       :'shares' || :'shares_table' <> '' AS fair \gset
\i stop_if_problem.sql

\set workload '(SELECT workload_agg(id, submitted, runtime, estimate, cpus, owner, share) FROM (SELECT ' :id ' AS id, submitted, ' :runtime ' AS runtime, estimate, ceil(amount)::bigint AS cpus, coalesce(owner, ' :job_share ') AS owner, ' :job_share ' AS share FROM ' :jobs_source ' j) j WHERE runtime IS NOT NULL)'
\if :fair
    \set rows 'SELECT policy, s.* FROM unnest(coalesce(' :policies ', ''{fcfs,easy,sjbf,easy++}'')) policy, workload_summary(' :workload ', ' :cpus ', policy, tree => ' :tree ') s'
\else
    \set tree NULL
    \set rows 'SELECT * FROM workload_compare(' :workload ', ' :cpus ', ' :policies ')'
\endif

\if :as_html
    SELECT workload_html(:workload, :cpus, :policies, :tree, coalesce(nullif(:'title', ''), 'Scheduling policies'));
\elif :as_text
    SELECT policy, jobs, unstarted, round(mean_wait) * interval '1 s' AS mean_wait, p95_wait * interval '1 s' AS p95_wait,
           max_wait * interval '1 s' AS max_wait, round(bounded_slowdown::numeric, 2) AS bounded_slowdown, round(utilization::numeric, 3) AS utilization
    FROM (:rows) r \g (format=aligned tuples_only=off footer=off)
\else
    \set prefix fairshare_replay_
    \set labels '{"policy":"policy"}'
    \set metrics '{"mean_wait":"Mean wait in seconds.","p95_wait":"Wait that 95% of jobs stay within.","max_wait":"Longest wait.","bounded_slowdown":"Mean bounded slowdown.","utilization":"Fraction of the processors in use."}'
    \i print.sql
\endif
