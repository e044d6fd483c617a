-- Set :during from :period, its length in :hours, and :timeline.
SELECT CASE WHEN NOT :'has_times' THEN format('%s has no columns "started" and "ended", which a period needs (in sacct, Start and End). '
            'Name the right ones with --column started=NAME --column ended=NAME.', :'jobs_name') END AS problem,
       lower(:'period') = 'all' AS everything \gset
\i stop_if_problem.sql

\if :everything
    -- Buckets of days or months begin at midnight.
    SELECT tstzrange(date_trunc(CASE WHEN width >= '1 month' THEN 'month' WHEN width >= '1 day' THEN 'day' WHEN width >= '1 hour' THEN 'hour' ELSE 'second' END,
                                coalesce(first, :'now')), greatest(coalesce(last, :'now'), coalesce(first, :'now') + '1 second')) AS during
    FROM (SELECT min(started), max(ended) FROM :runs WHERE started IS NOT NULL) r (first, last), (SELECT nullif(:'bucket', '')::interval) b (width) \gset
\else
    SELECT during, CASE WHEN during IS NULL THEN format('--period is "%s", which is not like last-month, this-week, yesterday, 30d, 2026-11, '
                                                        '2026-10-01..2026-12-01 or all', :'period')
                        WHEN isempty(during) THEN format('the period "%s" is empty', :'period') END AS problem
    FROM (SELECT :'now'::timestamptz, replace(replace(lower(:'period'), 'today', 'this day'), 'yesterday', 'last day')) p (now, words),
         regexp_match(words, '^(this|last)[-_ ](hour|day|week|month|quarter|year)$') named,
         regexp_match(words, '^(?:last[-_ ])?(\d{1,5})[-_ ]?(h|hours?|d|days?|w|weeks?|months?|y|years?)$') recent,
         regexp_match(words, '^\d{4}(-0[1-9]|-1[0-2])?(-\d\d)?$') dated,
         LATERAL (SELECT array_agg(CASE WHEN day ~ '^\d{4}(-\d\d)?$' THEN left(day || '-01-01', 10) ELSE day END ORDER BY n)
                  FROM string_to_table(:'period', '..') WITH ORDINALITY t (day, n)) b (bounds),
         LATERAL (SELECT CASE
             WHEN named[1] = 'this' THEN tstzrange(date_trunc(named[2], now), now)
             WHEN named[1] = 'last' THEN tstzrange(date_trunc(named[2], date_trunc(named[2], now) - interval '1 second'), date_trunc(named[2], now))
             WHEN recent IS NOT NULL THEN tstzrange(date_trunc(CASE WHEN recent[2] LIKE 'h%' THEN 'hour' ELSE 'day' END, now - (recent[1] || recent[2])::interval), now)
             WHEN dated[1] > '' OR dated = '{NULL,NULL}' THEN tstzrange(bounds[1]::timestamptz, bounds[1]::timestamptz +
                 CASE WHEN dated[2] > '' THEN interval '1 day' WHEN dated[1] > '' THEN interval '1 month' ELSE interval '1 year' END)
             WHEN cardinality(bounds) = 2 AND bounds[1] <> ''
                 THEN tstzrange(bounds[1]::timestamptz, greatest(bounds[1]::timestamptz, coalesce(nullif(bounds[2], '')::timestamptz, now)))
         END) r (during) \gset
    \i stop_if_problem.sql

    -- Nothing is pledged for the part of a period that is still to come.
    SELECT CASE WHEN lower(during) < :'now' AND upper(during) > :'now'
                THEN during * tstzrange(NULL, greatest(:'now', (SELECT max(ended) FROM :runs))) ELSE during END AS during
    FROM (SELECT :'during'::tstzrange) d (during) \gset
\endif

-- The empty run gives the timeline its period when there are no jobs.
SELECT hours, format('(SELECT share_timeline_agg(share, started, ended, rate, %L, %L, %L) '
                     'FROM (SELECT * FROM %s UNION ALL SELECT NULL, NULL, NULL, NULL) r)', :'during',
                     coalesce(nullif(:'bucket', ''), CASE WHEN hours <= 1 THEN '10 seconds' WHEN hours <= 24 THEN '10 minutes' WHEN hours <= 168 THEN '1 hour' ELSE '1 day' END),
                     :'timezone', :'runs') AS timeline,
       format('From %s to %s (%s), in amount times hours', lower(during)::timestamp(0), upper(during)::timestamp(0), :'timezone') AS caption
FROM (SELECT :'during'::tstzrange) d (during), LATERAL (SELECT extract(epoch FROM upper(during) - lower(during)) / 3600) h (hours) \gset
