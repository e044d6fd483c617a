-- fairshare check. The file "starved" gets the names alone: figures change all the time.
SELECT CASE WHEN NOT :'has_status' THEN format('%s has no column "status" (in sacct, State), so nothing is known to be queued. '
            'Name the right one with --column status=NAME.', :'jobs_name') END AS problem \gset
\i stop_if_problem.sql

-- With no capacity, share out what is running or, on a cluster that has stalled, what is queued.
SELECT :usage AS used \gset
\set usage :'used'
SELECT coalesce(:capacity, (SELECT greatest(CASE WHEN sum(executing) > 0 THEN sum(executing) ELSE sum(queued) END, 0)
                            FROM share_report(:tree, :usage, :states) WHERE depth = 1)) AS whole,
       format(:'as_text_cell', 'message') AS message \gset
\set alerts 'share_alerts(' :tree ', ' :usage ', ' :whole ', ' :fraction ', ' :states ') WHERE depth <= ' :depth
COPY (SELECT name FROM :alerts) TO STDOUT \g starved

\if :as_html
    \set timeline NULL
    \set totals false
    \i page.sql
\elif :as_text
    SELECT message FROM :alerts;
\else
    \set rows 'SELECT ' :names ', depth, executing, queued, entitled, ' :message ' FROM ' :alerts
    \set prefix fairshare_starved_
    \set metrics '{"executing":"Amount that a starved share is running.","entitled":"Amount that it is entitled to.","queued":"Amount that it has queued."}'
    \i print.sql
\endif
