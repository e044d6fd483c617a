-- Set :source to a query over the shares or the jobs (:role), with a typed column for every role,
-- and :roles to those that were found. :kind says where they are, and :name is the file or table.
SELECT :'kind' = 'csv' AS is_csv, :'kind' = 'table' AS is_table, :'role' || '.copy' AS copy, :'role' || '.headings' AS headings \gset
\if :is_csv
    \i :copy
    \i csv_values.sql
    \set headings `cat :'headings'`
    SELECT 'pg_temp.' || :'role' || '_csv' AS relation \gset
    \set found 'SELECT heading, pg_temp.from_csv(' :'relation' ', ''c'' || n, heading, type, ' :'name' ', ' :'delimiter' ', ' :'decimal' ', ' :'dates' ') FROM string_to_table(' :'headings' ', chr(10)) WITH ORDINALITY h (heading, n)'
\else
    \if :is_table
        \i relation.sql
        \if :{?relation}
        \else
            SELECT format('there is no table or view "%s". Name one with --%s-table, or a file with --%2$s.', :'name', :'role') AS problem \gset
            \i stop_if_problem.sql
        \endif
    \endif
    -- A number is a time in seconds since 1970, or a duration in seconds.
    \set found 'SELECT attname::text, format(CASE WHEN typcategory <> ''N'' THEN ''%I'' WHEN type = ''timestamptz'' THEN ''to_timestamp(%I)'' WHEN type = ''interval'' THEN ''make_interval(secs => %I)'' ELSE ''%I'' END, attname) FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = ' :'relation' '::regclass AND attnum > 0'
\endif

WITH role (source, role, type) AS (VALUES
    ('shares', 'name', 'text'), ('shares', 'parent', 'text'), ('shares', 'weight', 'float8'), ('shares', 'options', 'jsonb'),
    ('jobs', 'share', 'text'), ('jobs', 'status', 'text'), ('jobs', 'amount', 'float8'), ('jobs', 'started', 'timestamptz'),
    ('jobs', 'ended', 'timestamptz'), ('jobs', 'account', 'text'), ('jobs', 'owner', 'text'), ('jobs', 'partition', 'text'),
    ('jobs', 'id', 'bigint'), ('jobs', 'submitted', 'timestamptz'), ('jobs', 'runtime', 'interval'), ('jobs', 'estimate', 'interval'),
    ('jobs', 'tasks', 'bigint'), ('jobs', 'elapsed', 'interval')),
-- A table of sacct_jobs' rows has two more columns that matter.
wanted AS (
    SELECT part[2] AS role, part[3] AS name, part[1] = '!' AS chosen, n
    FROM string_to_table(:'columns' || CASE WHEN (SELECT count(*) = 3 FROM pg_attribute WHERE attrelid = :'relation'::regclass AND attname IN ('raw_id', 'tasks', 'elapsed'))
                                            THEN E'\ntasks=tasks\nelapsed=elapsed' ELSE '' END, E'\n') WITH ORDINALITY l (line, n),
         regexp_match(line, '^(!?)(\w+)=(.*)$') part),
best AS (
    SELECT DISTINCT ON (role) role, type, name, chosen, expression, count(expression) OVER (PARTITION BY n, heading = name) > 1 AS twice
    FROM role JOIN wanted USING (role)
    LEFT JOIN LATERAL (:found) f (heading, expression) ON regexp_replace(lower(heading), '[ -]+', '_', 'g') = regexp_replace(lower(name), '[ -]+', '_', 'g')
    WHERE source = :'role' AND (:'command' = 'replay' OR role NOT IN ('id', 'submitted', 'runtime', 'estimate'))
    ORDER BY role, NOT chosen, expression IS NULL AND NOT chosen, n, heading <> name)
SELECT format('(SELECT %s FROM %s)', string_agg(format(CASE role WHEN 'id' THEN 'substring((%s)::text FROM ''^\d{1,18}$'')::%s AS %I' ELSE '(%s)::%s AS %I' END,
                                                       coalesce(expression, 'NULL'), role.type, role), ', '), :'relation') AS source,
       array_agg(role) FILTER (WHERE expression IS NOT NULL) || '{}' AS roles,
       min(CASE WHEN twice THEN format('%s has two columns "%s"', :'name', name)
                WHEN expression IS NULL AND (chosen OR role IN ('name', 'parent', 'weight', 'amount'))
                THEN format('%s has no column "%s". Name the right one with --column %s=NAME.', :'name', name, role) END) AS problem
FROM role LEFT JOIN best USING (role) WHERE source = :'role' \gset
\i stop_if_problem.sql
