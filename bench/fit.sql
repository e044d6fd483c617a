-- Fit counts for 100,000 requests, with the pool built from plain columns. The requests are columns too, or made of them.
CREATE TABLE nodes (id int, cpus int, mem_mb int, scratch_mb int, gpus int);
CREATE TABLE requests (id int, min_cpus int, max_cpus int, mem_mb int, scratch_mb int, gpus int);
CREATE PROCEDURE make_nodes(n integer, shapes integer) LANGUAGE sql AS $$
    TRUNCATE nodes;
    INSERT INTO nodes
    WITH shape AS MATERIALIZED (
        SELECT s, 4 + 124 * random(), 4096 + 1e6 * random(), 4e6 * random(), 8 * random() ^ 2 FROM generate_series(0, shapes - 1) s)
    SELECT i, cpus, mem_mb, scratch_mb, gpus
    FROM generate_series(1, n) i JOIN shape s (s, cpus, mem_mb, scratch_mb, gpus) ON s = i % shapes;
$$;
SELECT FROM setseed(0.2);
INSERT INTO requests
SELECT i, 1 + 64 * random() ^ 2, 128, 512 + 5e5 * random() ^ 2, 1e6 * random() ^ 2, 4 * random() ^ 4 FROM generate_series(1, 100000) i;

\set pool '(SELECT resource_pool_agg(id::text, make_resources(cpus, mem_mb, scratch_mb, gpus)) FROM nodes)'
\set by_numbers 'SELECT id, resource_fit_count(' :pool ', min_cpus, mem_mb, scratch_mb, gpus) AS fits FROM requests'
\set by_request 'SELECT id, resource_fit_count(' :pool ', make_resource_request(min_cpus, mem_mb, scratch_mb, gpus, cpu_max => max_cpus)) AS fits FROM requests'

CREATE FUNCTION races(label text, fit text, opponents text[], target float8) RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY EXECUTE format('SELECT require_equal(count(*), count(*) FILTER (WHERE f.fits = b.fits)) FROM (%s) f FULL JOIN baseline_fit_bitmap() b USING (id)', fit);
    RETURN NEXT race(label, format('SELECT sum(fits) FROM (%s) f', fit), opponents, faster => target, rounds => 9);
END $$;

-- With all nodes different, the other two opponents take many seconds.
CALL make_nodes(2000, 2000);
VACUUM (FREEZE, ANALYZE);
\set opponents '{SELECT sum(fits) FROM baseline_fit_bitmap()}'
SELECT races('2,000 nodes, all different', :'by_numbers', :'opponents', 10);
SELECT races('the same through make_resource_request', :'by_request', :'opponents', 8);

CALL make_nodes(2000, 20);
VACUUM (FREEZE, ANALYZE);
\set opponents '{SELECT sum(fits) FROM baseline_fit_bitmap(),SELECT sum(fits) FROM baseline_fit_shapes()}'
SELECT races('2,000 nodes of 20 shapes', :'by_numbers', :'opponents', 10);
SELECT races('the same through make_resource_request', :'by_request', :'opponents', 8);

CALL make_nodes(100000, 100000);
\connect
SELECT memory('memory, 100,000 nodes, all different', :'by_numbers' || ' LIMIT 1000', 200);
