-- fairshare report. Jobs that have times but no status can only be reported over a period.
\set timeline NULL
SELECT totals, totals OR :'as_html' AND :'has_times' AS timed,
       coalesce(nullif(:'period', ''), CASE WHEN totals OR :'jobs_kind' <> 'table' THEN 'all' ELSE '30d' END) AS period
FROM (SELECT :'period' <> '' OR :'has_times' AND NOT :'has_status') t (totals) \gset
\if :timed
    \i period.sql
\endif

\if :as_html
    \i page.sql
    \quit
\endif

\if :totals
    SELECT share_usage_agg(share, rate * usage_seconds(started, ended, :'during') / 3600) AS used FROM :runs
    WHERE started < upper(:'during'::tstzrange) AND ended > lower(:'during'::tstzrange) OR ended < started \gset
    \set arguments :tree ', ' :'used' ', ' :capacity ' * ' :hours
\else
    SELECT :usage AS used \gset
    \set arguments :tree ', ' :'used' ', ' :capacity ', ' :states
\endif

\if :as_text
    \if :totals
        \echo :caption '\n'
    \endif
    SELECT repeat('  ', depth - 1) || name AS share, trim_scale(round(percent::numeric, 2)) AS percent,
           trim_scale(round(executing::numeric, 2)) AS executing, trim_scale(round(queued::numeric, 2)) AS queued,
           trim_scale(round(other::numeric, 2)) AS other, trim_scale(round(pledged::numeric, 2)) AS pledged,
           round(ratio::numeric, 2) AS ratio, rank
    FROM share_report(:arguments) WHERE depth <= :depth \g (format=aligned tuples_only=off footer=off)

    -- After its heading, the chart has a line for each row of the report.
    SELECT line FROM share_chart(:arguments) WITH ORDINALITY c (line, n)
    LEFT JOIN share_report(:arguments) WITH ORDINALITY r ON r.ordinality = n - 1 WHERE n = 1 OR depth <= :depth ORDER BY n;
\else
    \set rows 'SELECT ' :names ', depth, kind, weight, percent, executing, queued, other, pledged, ratio, rank FROM share_report(' :arguments ') WHERE depth <= ' :depth
    \set prefix fairshare_
    \set metrics '{"percent":"Percent of the whole that the share was promised.","executing":"Amount executing or, over a period, amount times hours.","queued":"Amount queued.","pledged":"Amount pledged.","ratio":"Use over pledge.","rank":"Place in the order of who goes next."}'
    \i print.sql
\endif
