-- A year's usage for a million runs of six hours on average.
CREATE UNLOGGED TABLE runs (id bigint, share text, start_time timestamptz, end_time timestamptz, hs float8);
CREATE PROCEDURE make_runs(shares integer) LANGUAGE sql AS $$
    TRUNCATE runs;
    SELECT setseed(0.3);
    INSERT INTO runs
    SELECT i, random_leaf(shares), started, started - floor(21600 * ln(1 - random())) * interval '1 s', 1 + floor(100000 * random()) / 100
    FROM (SELECT i, timestamptz '2026-01-01' + floor(random() * 365 * 86400) * interval '1 s' FROM generate_series(1, 1000000) i) s (i, started);
$$;

CREATE FUNCTION ours(bucket text) RETURNS text
RETURN format('share_timeline_rows((SELECT share_timeline_agg(share, start_time, end_time, hs, ''[2026-01-01,2027-01-01)'', %L, ''UTC'') FROM runs))', bucket);
CREATE FUNCTION opponents(width integer) RETURNS text[]
RETURN ARRAY(SELECT format('SELECT sum(usage) FROM baseline_usage_%s(''2026-01-01'', %s, %s)', method, width, 365 * 86400 / width)
             FROM unnest('{series,delta}'::text[]) method);

CALL make_runs(100);
VACUUM (FREEZE, ANALYZE);
SELECT format('SELECT require_equal(count(*), count(*) FILTER (WHERE near(amount, usage)))
               FROM %s FULL JOIN baseline_usage_series(''2026-01-01'', %s, %s) USING (share, bucket)', ours(bucket), width, 365 * 86400 / width),
       format('SELECT race(%L, %L, %L, faster => %s, rounds => %s)', '100 shares by ' || bucket, 'SELECT sum(amount) FROM ' || ours(bucket), opponents(width), target, rounds)
FROM (VALUES ('1 day', 86400, 9, 5), ('1 hour', 3600, 5, 3)) v (bucket, width, target, rounds) \gexec

CALL make_runs(10000);
\connect
SET work_mem = '4MB';
SELECT memory('memory, 10,000 shares by 1 hour', 'SELECT sum(amount) FROM ' || ours('1 hour'), 500);
