-- Totals that triggers keep, by the recipe of docs/dashboards.md, beside the same idea in stock SQL.
CALL make_shares(10000);
CALL make_jobs(10000, 5000000);
CREATE TABLE totals AS SELECT :usage AS usage;
CREATE TABLE stock_totals AS SELECT share, status, sum(hs::numeric) AS hs FROM jobs GROUP BY 1, 2;

CREATE FUNCTION note_ours() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO totals SELECT (SELECT share_usage_agg(share, status, hs) FROM added) - (SELECT share_usage_agg(share, status, hs) FROM removed);
    RETURN NULL;
END $$;

-- Only numeric keeps stock SQL's totals from drifting.
CREATE FUNCTION note_stock() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO stock_totals
    SELECT share, status, sum(hs) FROM (SELECT share, status, hs::numeric FROM added UNION ALL SELECT share, status, -hs::numeric FROM removed) c GROUP BY 1, 2;
    RETURN NULL;
END $$;

CREATE PROCEDURE watch(target text, keeper text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TRIGGER %s AFTER UPDATE ON %s REFERENCING NEW TABLE added OLD TABLE removed EXECUTE FUNCTION note_%1$s()', keeper, target);
END $$;

CREATE FUNCTION change(target text, statements integer, each integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    FOR i IN 1 .. statements LOOP
        EXECUTE format('UPDATE %s SET status = CASE status WHEN ''running'' THEN ''queued'' ELSE ''running'' END WHERE id BETWEEN $1 AND $2', target)
        USING (i - 1) * each + 1, i * each;
    END LOOP;
END $$;

CREATE INDEX ON jobs (id) WHERE id <= 10000;
CALL watch('jobs', 'ours');
CALL watch('jobs', 'stock');
SELECT change('jobs', 1000, 1) \gset
VACUUM (FREEZE, ANALYZE);
SELECT require_equal(1001, count(*)) FROM totals HAVING sum(usage) = :usage;

-- baseline_rollup reads whatever is named jobs.
CREATE SCHEMA stock;
CREATE VIEW stock.jobs AS SELECT share, status, hs::float8 FROM stock_totals;
CREATE FUNCTION stock_rollup() RETURNS TABLE (name text, executing float8, queued float8, leaf_rank bigint)
LANGUAGE sql SET search_path = stock, public AS 'SELECT name, executing, queued, leaf_rank FROM baseline_rollup()';

\set report 'SELECT * FROM share_report(' :tree ', (SELECT sum(usage) FROM totals))'
SELECT require_equal(count(*), count(*) FILTER (WHERE near(r.executing, b.executing) AND near(r.queued, b.queued) AND near(r.executing, s.executing)
                                                  AND r.rank IS NOT DISTINCT FROM b.leaf_rank))
FROM (:report) r FULL JOIN baseline_rollup() b USING (name) FULL JOIN stock_rollup() s USING (name);
SELECT race('totals with 1,000 differences, against baseline_rollup', :'report', '{SELECT * FROM baseline_rollup()}', faster => 75);
SELECT race('the same, against totals in stock SQL', :'report', '{SELECT * FROM stock_rollup()}');

SELECT format('CREATE TABLE %s AS SELECT * FROM jobs WHERE id <= 10000; CREATE INDEX ON %1$s (id)', name) FROM unnest('{plain_jobs,our_jobs,stock_jobs}'::text[]) name \gexec
CALL watch('our_jobs', 'ours');
CALL watch('stock_jobs', 'stock');
SELECT race(format('%s updates of %s, against %s', statements, size, other), format(work, 'our_jobs'), ARRAY[format(work, target)], rounds => 2)
FROM (VALUES (1000, 1, 'one row'), (10, 1000, '1,000 rows')) v (statements, each, size),
     format('SELECT change(%%L, %s, %s)', statements, each) work,
     (VALUES ('plain_jobs', 'no trigger'), ('stock_jobs', 'that of stock SQL')) o (target, other);
