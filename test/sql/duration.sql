\pset null (null)
\set VERBOSITY terse
\set model '{"specs":{"n":{"mean":100,"variance":25},"l":{"mean":10,"variance":25,"distribution":"lognormal"},"floor":{"mean":1,"variance":4,"min_value":1},"fixed":{"mean":3}}}'

-- A spec comes first, then the default, then the fallback raised to 0, then an error.
SELECT duration_sample(:'model', 'fixed', 1, 1, 9) AS spec, duration_sample('{"default":{"mean":2}}', 'x', 1, 1, 9) AS by_default,
       duration_sample(:'model', 'x', 1, 1, 9) AS fallback, duration_sample(:'model', 'x', 1, 1, -9) AS raised;
SELECT duration_sample(:'model', 'x', 1, 1);

-- Many draws have the mean and the variance, within four standard errors; half of those around
-- the floor lie on it. A model fitted to them has the same figures.
CREATE TEMP TABLE draws AS SELECT operation, duration_sample(:'model', operation, 7, key) AS seconds
FROM unnest('{n,l,floor}'::text[]) operation, generate_series(1, 40000) key;
SELECT operation, abs(avg(seconds) - mean) < 0.1 AS mean, abs(var_pop(seconds) - 25) < 1.4 AS variance,
       abs((fitted -> 'mean')::float8 - avg(seconds)) + abs((fitted -> 'variance')::float8 - var_pop(seconds)) < 1e-9 AS fitted
FROM draws JOIN (VALUES ('n', 100), ('l', 10)) v (operation, mean) USING (operation)
JOIN jsonb_each((SELECT duration_model_agg(operation, seconds) FROM draws)::text::jsonb -> 'specs') f (operation, fitted) USING (operation)
GROUP BY operation, mean, fitted ORDER BY 1;
SELECT min(seconds), round(avg((seconds = 1)::int), 1) AS on_the_floor FROM draws WHERE operation = 'floor';

-- These draws never change, in any release. Seed, key and operation each matter.
SELECT seed, key, operation, round(duration_sample('{"default":{"mean":100,"variance":25}}', operation, seed, key)::numeric, 9)
FROM (VALUES (1, 2, 'a'), (2, 1, 'a'), (1, 2, 'b')) v (seed, key, operation);

-- The fit is exact where plain sums of squares are not: the variance of 1e9 + (0, 0.5, 1) is 1/6.
SELECT duration_model_agg('a', s, 'lognormal') FROM unnest('{1e9,1000000000.5,1000000001,NULL}'::float8[]) s;

SELECT '{"specs":{"a":{"mean":-1}}}'::duration_model;
SELECT '{"default":{"mean":1,"variance":-1}}'::duration_model;
SELECT '{"default":{"mean":1,"sd":1}}'::duration_model;
SELECT '{"default":{"mean":1,"distribution":"gamma"}}'::duration_model;
SELECT duration_model_agg('a', -1);
SELECT duration_model_agg('a', 1, d) FROM unnest('{normal,lognormal}'::text[]) d;
