\pset null (null)
\set VERBOSITY terse

-- A sum and a row count per share and status. A negative amount is a refund; NULL adds nothing.
SELECT * FROM share_usage_rows((SELECT share_usage_agg(s, t, a) FROM (VALUES
    ('b', 'running', 5), ('b', 'running', -2), ('b', 'running', NULL), ('a', NULL, 1), ('a', '', 2),
    (NULL, 'running', 3), ('', 'running', 4)) v (s, t, a)));

-- Two arguments mean "executing". No rows give an empty value.
SELECT share_usage_agg('a', 1.5) AS one, share_usage_agg('a', 1) FILTER (WHERE false) AS none,
       sum(NULL::share_usage) AS sum_of_none;

-- Sums are exact and rounded once. Adding float8s in order gives 0, 0.9999999999999999, an
-- overflow, 0, and twice 2^53 where the last term breaks the tie.
SELECT amounts, r.amount FROM (VALUES
    ('{1e16,1,-1e16}'::float8[]), (array_fill(0.1::float8, '{10}')), ('{1e308,1e308,-1e308}'), ('{1e300,5e-324,-1e300}'),
    ('{9007199254740992,1}'), ('{9007199254740992,1,1e-300}'), ('{-9007199254740992,-1,-1e-300}')) v (amounts),
    share_usage_rows((SELECT share_usage_agg('a', a) FROM unnest(amounts) a)) r;
SELECT * FROM share_usage_rows((SELECT share_usage_agg('a', 1e308) FROM generate_series(1, 2)));
SELECT share_usage_agg('a', 'NaN');
SELECT share_usage_agg(NULL, 'running', '-Infinity');

-- The text has every digit: 1 + 2^-70. A typed 0.1 means the float8 0.1.
SELECT share_usage_agg('a', a) FROM unnest(ARRAY[1, 2::float8 ^ -70]) a;
SELECT '{"usage":[{"share":"a","status":null,"amount":0.1,"jobs":1}]}'::share_usage;

-- Damaged text is refused, and so is a count that overflows.
SELECT '{"usage":[{"share":"a","status":"s","amount":1}]}'::share_usage;
SELECT '{"usage":[{"share":"a","status":"s","amount":1,"jobs":0.5}]}'::share_usage;
SELECT '{"usage":[{"share":"a","status":"s","amount":1e400,"jobs":1}]}'::share_usage;
SELECT '{"usage":[{"share":"a","status":"s","amount":1,"jobs":1},{"share":"a","status":"s","amount":1,"jobs":1}]}'::share_usage;
SELECT sum('{"usage":[{"share":"a","status":"s","amount":1,"jobs":9223372036854775807}]}'::share_usage) FROM generate_series(1, 2);

-- Property: on amounts of every size and sign, the text holds the sum that numeric arithmetic
-- gives, and reading rounds it as PostgreSQL does.
SELECT setseed(0.2) \gset
CREATE TABLE jobs AS
SELECT i, repeat('s', i % 50) || i % 50 AS share, 't' || i % 11 AS status, floor((random() - 0.5) * 2 ^ 53)::bigint AS mantissa,
       floor((random() - 0.6) * ('{20,100,200,1700}'::int[])[1 + i % 50 % 4] - 30)::int AS exponent
FROM generate_series(1, 6000) i;
ALTER TABLE jobs ADD amount float8, ADD exact numeric;
UPDATE jobs SET amount = mantissa * 2::float8 ^ exponent,
    exact = mantissa * CASE WHEN exponent >= 0 THEN 2::numeric ^ exponent
                            ELSE trunc(5::numeric ^ -exponent) * ('1e' || exponent)::numeric END;
CREATE TABLE whole AS SELECT share_usage_agg(share, status, amount) AS usage FROM jobs;
SELECT count(*), bool_and(t.amount = p.total) AS text_is_exact, bool_and(r.amount = p.total::float8) AS rounded_once
FROM (SELECT share, status, sum(exact) AS total FROM jobs GROUP BY 1, 2) p
JOIN share_usage_rows((TABLE whole)) r USING (share, status)
JOIN jsonb_to_recordset((TABLE whole)::text::jsonb -> 'usage') t (share text, status text, amount numeric) USING (share, status);

-- Property: any order, parts merged through text, and parallel workers give the same text.
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SELECT usage::text = (SELECT share_usage_agg(share, status, amount ORDER BY md5(i::text))::text FROM jobs) AS any_order,
       usage::text = (SELECT sum(part::share_usage)::text
                      FROM (SELECT share_usage_agg(share, status, amount)::text AS part FROM jobs GROUP BY i % 7) p) AS merged,
       usage::text = (SELECT share_usage_agg(share, status, amount)::text FROM jobs) AS parallel
FROM whole;

-- Property: text as printed takes a shorter way in. After any change of one byte, it gives the same
-- value or error as it does behind a blank, which only the JSON parser takes.
CREATE FUNCTION read_back(given text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN given::share_usage::text;
EXCEPTION WHEN data_exception THEN
    RETURN SQLERRM;
END $$;
SELECT count(*) AS changes, count(*) FILTER (WHERE read_back(changed) IS DISTINCT FROM read_back(' ' || changed)) AS differ,
       bool_or(read_back(changed) ~ '^{') AND bool_or(read_back(changed) ~ '^invalid') AS both_outcomes
FROM (VALUES ('{"usage":[{"share":"a","status":"s","amount":-10.25,"jobs":12},{"share":"a","status":"t","amount":9223372036854775808,"jobs":1},'
              '{"share":null,"status":"","amount":0.5,"jobs":1}]}')) v (printed),
    generate_series(1, length(printed) + 1) place, generate_series(0, 1) width,
    unnest(ARRAY['', '0', '1', '-', '.', 'e', 's', '"', '\', ',', '}', ' ', E'\t']) byte,
    overlay(printed PLACING byte FROM place FOR width) changed;
DROP FUNCTION read_back;

-- Reading a running summary does not disturb it.
SELECT i, r.amount FROM (SELECT i, share_usage_agg('a', i) OVER (ORDER BY i) AS u FROM generate_series(1, 4) i) w,
    share_usage_rows(u) r;

DROP TABLE jobs, whole;
