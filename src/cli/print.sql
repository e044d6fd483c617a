-- Print the query :rows as CSV or JSON, or its columns :metrics for Prometheus.
SELECT :'format' = 'csv' AS as_csv, :'format' = 'json' AS as_json \gset
\if :as_csv
    COPY (:rows) TO STDOUT (FORMAT csv, HEADER);
\elif :as_json
    SELECT coalesce(json_agg(r), '[]') FROM (:rows) r;
\else
    WITH result AS MATERIALIZED (SELECT row_number() OVER () AS n, to_jsonb(r) AS row FROM (:rows) r),
    labelled AS MATERIALIZED (
        SELECT n, row, (SELECT string_agg(format('%s="%s"', label, replace(regexp_replace(coalesce(row ->> field, CASE field WHEN 'name' THEN '(null)' ELSE '' END), '["\\]', '\\\&', 'g'), E'\n', '\n')), ',')
                        FROM json_each_text(:'labels') l (label, field)) AS labels FROM result)
    SELECT line FROM json_each_text(:'metrics') WITH ORDINALITY m (field, help, position), LATERAL (SELECT :'prefix' || field) f (metric), LATERAL (
        SELECT 0, format(E'# HELP %s %s\n# TYPE %1$s gauge', metric, help)
        UNION ALL
        SELECT n, format('%s{%s} %s', metric, labels, replace((row ->> field)::float8::text, 'Infinity', 'Inf')) FROM labelled WHERE row ->> field IS NOT NULL) l (n, line)
    ORDER BY position, n;
\endif
