-- The one script that psql runs. Options arrive as variables, which are empty if not given.
\cd :tmp
SET client_min_messages = warning;
SET datestyle = ISO;
SET intervalstyle = postgres;
SET extra_float_digits = 1;
SET standard_conforming_strings = on;
SET jit = off;
\if :own_server
    CREATE EXTENSION fairshare;
\endif

SELECT CASE WHEN schema IS NULL THEN format('the extension is not in database "%s". Run CREATE EXTENSION fairshare there.', current_database()) END AS problem,
       set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''), schema), false) AS path,
       set_config('timezone', coalesce(nullif(:'timezone', ''), current_setting('timezone')), false) AS timezone,
       :'command' = 'load' AS loading, :'command' || '.sql' AS script,
       :'format' = 'text' AS as_text, :'format' = 'html' AS as_html
FROM (SELECT (SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'fairshare')) e (schema) \gset
\i stop_if_problem.sql
SELECT coalesce(nullif(:'now', '')::timestamptz, now()) AS now \gset
\set labels '{"share":"name","parent":"parent","depth":"depth"}'

\if :loading
\else
    \i inputs.sql
\endif
\i :script
