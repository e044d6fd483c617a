-- How soon calls on large values stop: each is given a timeout halfway through its own run.
CALL make_shares(1000000);
CREATE TABLE large AS SELECT :tree AS tree, (SELECT share_usage_agg(name, weight) FROM shares) AS usage,
    (SELECT resource_pool_agg(i::text, make_resources(i % 997, i)) FROM generate_series(1, 300000) i) AS pool,
    (SELECT workload_agg(i, to_timestamp(i), '1 min', '2 min', 1 + i % 9, 'a') FROM generate_series(1, 3000000) i) AS workload,
    (SELECT 'JobID|AllocTRES' || string_agg(E'\n' || i || '|cpu=1', '') FROM generate_series(1, 500000) i) AS sacct;
CREATE TABLE calls AS SELECT 'SELECT count(*) FROM large, ' || call AS query FROM unnest(ARRAY[
    'share_tree_set(tree, ''share_1'', 2)', 'length(tree::text::share_tree::text)', 'length(usage::text::share_usage::text)',
    'share_report(tree, usage)', 'share_chart(tree, usage)', 'share_factors(tree, usage)', 'share_entitlements(tree, usage, 1e6)',
    'share_tree_apportion(tree, 1000000000)', 'share_html(tree, usage)', 'resource_fit_count(pool, ''cpu=1'')',
    'resource_place(pool, ''{cpu=1}'', ''best'')', 'workload_summary(workload, 400)', 'sacct_jobs(sacct)']) call;
UPDATE calls SET query = replace(query, 'count(*)', 'count(c)') || ' c';

CREATE TABLE delays (query text, milliseconds float8);
CREATE FUNCTION delay(query text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE query;
EXCEPTION WHEN query_canceled THEN
    INSERT INTO delays VALUES (query, 1000 * extract(epoch FROM clock_timestamp() - statement_timestamp() - current_setting('statement_timeout')::interval));
END $$;
SELECT format('SET statement_timeout = %s', ceil(milliseconds(query, false) / 2)), format('DO %L', format('BEGIN PERFORM delay(%L); END', query)),
       'RESET statement_timeout'
FROM calls \gexec
SELECT format('%-58s %8s ms', format('longest delay in stopping %s calls', count(*)), round(max(milliseconds))) FROM delays;
SELECT query FROM delays ORDER BY milliseconds DESC LIMIT 1;
