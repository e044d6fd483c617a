-- A year's report from daily summaries.
CALL make_shares(100);
CALL make_jobs(100, 5000000);
CREATE TABLE daily AS SELECT id % 365 AS day, share_usage_agg(share, status, hs) AS usage FROM jobs GROUP BY 1;
VACUUM (FREEZE, ANALYZE);
\set report 'SELECT * FROM share_report(' :tree ', (SELECT sum(usage) FROM daily))'
SELECT require_equal(count(*), count(*) FILTER (WHERE near(r.executing, b.executing) AND near(r.queued, b.queued)
                                                  AND r.rank IS NOT DISTINCT FROM b.leaf_rank))
FROM (:report) r FULL JOIN baseline_rollup() b USING (name);
SELECT race('365 daily summaries, against baseline_rollup', :'report', '{SELECT * FROM baseline_rollup()}', faster => 50, rounds => 3);

-- Factors and entitlements as the tree grows, each leaf with usage of its own.
CREATE TABLE sized (n integer, fan_out integer, tree share_tree, usage share_usage);
SELECT format('CALL make_shares(%s, %s)', n, fan_out),
       format('INSERT INTO sized SELECT %s, %s, share_tree_agg(name, parent, weight), share_usage_agg(name, 100 * random()) FROM shares', n, fan_out)
FROM unnest('{10000,100000}'::int[]) n, unnest('{10,1000000}'::int[]) fan_out \gexec
SELECT race(format('%s, 100,000 %s against 10,000', split_part(call, '(', 1), shape), query || 100000, ARRAY[query || 10000], costs => 13, rounds => 15)
FROM unnest('{"share_factors(tree, usage)","share_entitlements(tree, usage, 30 * n)"}'::text[]) call,
     (VALUES (10, 'shares'), (1000000, 'siblings')) v (fan_out, shape),
     format('SELECT count(*) FROM sized, %s WHERE fan_out = %s AND n = ', call, fan_out) query;

-- Tagging a million jobs, each with a name of its own, by 100 rules. The opponent has every help:
-- the rules anchored and in order, and so few distinct patterns that the server keeps all compiled.
CREATE TABLE rules AS
SELECT i AS precedence, 'share_' || i AS share,
       ARRAY[('{managed,user,test|debug,prod_.*}'::text[])[1 + i % 4], 'GP_' || i / 5 || '$',
             ('{mc[0-9]+_,data,.*_sim,NULL,re(proc|co)}'::text[])[1 + i % 5]] AS patterns
FROM generate_series(0, 99) i;
CREATE TABLE anchored AS
SELECT share, '^(?:' || patterns[1] || ')' AS a, '^(?:' || patterns[2] || ')' AS b, '^(?:' || patterns[3] || ')' AS c FROM rules ORDER BY precedence;
CREATE TABLE tasks AS
SELECT ('{managed,user,debug,prod_test}'::text[])[1 + floor(4 * random())] AS label, 'GP_' || floor(20 * random()) AS team,
       ('{mc23_,data18_,fast_sim_,reco_,other_}'::text[])[1 + floor(5 * random())] || i AS name
FROM generate_series(1, 1000000) i;
VACUUM (FREEZE, ANALYZE) tasks, anchored;
\set matched 'share_match((SELECT share_rules_agg(precedence, share, patterns) FROM rules), label, team, name)'
\set joined 'LEFT JOIN LATERAL (SELECT share FROM anchored WHERE team ~ b AND label ~ a AND (c IS NULL OR name ~ c) LIMIT 1) r ON true'
SELECT require_equal(count(*), count(*) FILTER (WHERE :matched IS NOT DISTINCT FROM share)) FROM tasks :joined;
SELECT race('tagging, against a lateral join', 'SELECT count(' || :'matched' || ') FROM tasks',
            ARRAY['SELECT count(share) FROM tasks ' || :'joined'], faster => 10, rounds => 1);
