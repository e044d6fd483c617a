\pset format unaligned
\pset tuples_only
CREATE FUNCTION pg_temp.one(share text, status text, amount float8) RETURNS share_usage
RETURN (SELECT share_usage_agg(share, status, amount));

-- A job that starts leaves one status for another. One that grows changes an amount, but no count.
SELECT pg_temp.one('a', 'running', 4) - pg_temp.one('a', 'queued', 4);
SELECT pg_temp.one('a', 'running', 6) - pg_temp.one('a', 'running', 4);
SELECT -pg_temp.one(NULL, NULL, 0);

-- What comes to nothing vanishes, with its share and its status.
SELECT pg_temp.one('a', 'queued', 0.1) + pg_temp.one('b', 'running', 1) - pg_temp.one('a', 'queued', 0.1) = pg_temp.one('b', 'running', 1);
SELECT '{"usage":[{"share":"a","status":"s","amount":0,"jobs":0}]}'::share_usage = '{"usage":[]}';

-- Nothing is rounded: in float8 the small term would be lost, and 0.1 + 0.2 is not 0.3.
SELECT pg_temp.one('a', 's', 1e300) + pg_temp.one('a', 's', 1e-300) - pg_temp.one('a', 's', 1e300) = pg_temp.one('a', 's', 1e-300);
SELECT pg_temp.one('a', 's', 0.1) + pg_temp.one('a', 's', 0.2) <> pg_temp.one('a', 's', 0.3) + pg_temp.one('a', 's', 0);

-- Property: for any two sets of rows, over more statuses than have a cell of their own.
SELECT FROM setseed(0.3);
CREATE TEMP TABLE sets AS
SELECT share_usage_agg(share, status, amount) FILTER (WHERE side < 2) AS a, share_usage_agg(share, status, amount) FILTER (WHERE side > 0) AS b,
       share_usage_agg(share, status, amount) AS either, share_usage_agg(share, status, amount) FILTER (WHERE side = 1) AS common,
       share_usage_agg(share, status, amount) FILTER (WHERE side = 0) AS only_a
FROM (SELECT i % 200 AS trial, nullif('s' || floor(5 * random()), 's0') AS share, nullif('t' || floor(12 * random()), 't0') AS status,
             (random() - 0.3) * 10 ^ floor(60 * random() - 30) AS amount, floor(3 * random()) AS side
      FROM generate_series(1, 6000) i) j
GROUP BY trial;
SELECT count(*) FILTER (WHERE a + b - common = either), count(*) FILTER (WHERE a - common = only_a), count(*) FILTER (WHERE a - b = -(b - a)),
       count(*) FILTER (WHERE (a - b)::text::share_usage = a - b), count(*) FILTER (WHERE a - a = '{"usage":[]}'), count(*) FILTER (WHERE a = b)
FROM sets;
SELECT (SELECT sum(a - b) + sum(b) = sum(a) FROM sets), (SELECT count(*) FROM (SELECT a FROM sets UNION SELECT either - b + common FROM sets) u);

SELECT -'{"usage":[{"share":"a","status":"s","amount":1,"jobs":-9223372036854775808}]}'::share_usage;
SELECT '{"usage":[{"share":"a","status":"s","amount":1,"jobs":0},{"share":"a","status":"s","amount":1,"jobs":0}]}'::share_usage;
