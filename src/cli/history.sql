-- fairshare history
SELECT coalesce(nullif(:'period', ''), CASE :'jobs_kind' WHEN 'table' THEN '30d' ELSE 'all' END) AS period,
       coalesce(nullif(:'bucket', ''), '1 day') AS bucket, :'format' = 'prometheus' AS last_only \gset
\i period.sql
\set rows 'SELECT bucket, ' :names ', depth, used / 3600 AS used, pledged / 3600 AS pledged, ratio FROM share_history(' :tree ', ' :timeline ', ' :capacity ') WHERE depth <= ' :depth

\if :as_html
    \set totals true
    \i page.sql
\elif :as_text
    \echo :caption '\n'
    SELECT bucket, repeat('  ', depth - 1) || name AS share, round(used::numeric, 2) AS used,
           round(pledged::numeric, 2) AS pledged, round(ratio::numeric, 2) AS ratio
    FROM (:rows) r \g (format=aligned tuples_only=off footer=off)
\else
    -- A gauge has one value.
    \if :last_only
        \set rows :rows ' ORDER BY bucket DESC FETCH FIRST 1 ROW WITH TIES'
    \endif
    \set prefix fairshare_bucket_
    \set metrics '{"used":"Amount times hours in the last bucket.","pledged":"What was pledged in it.","ratio":"Use over pledge in it."}'
    \i print.sql
\endif
