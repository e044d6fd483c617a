-- Fit counts for 100,000 requests, with the pool and the requests built from plain columns.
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
\set fit 'SELECT id, resource_fit_count(' :pool ', make_resource_request(min_cpus, mem_mb, scratch_mb, gpus, cpu_max => max_cpus)) AS fits FROM requests'
\set total 'SELECT sum(fits) FROM (' :fit ') f'
\set check 'SELECT require_equal(count(*), count(*) FILTER (WHERE f.fits = b.fits)) FROM (' :fit ') f FULL JOIN baseline_fit_bitmap() b USING (id)'

-- With all nodes different, the other two opponents take many seconds.
CALL make_nodes(2000, 2000);
VACUUM (FREEZE, ANALYZE);
:check;
SELECT race('2,000 nodes, all different', :'total', '{SELECT sum(fits) FROM baseline_fit_bitmap()}', faster => 10, rounds => 9);

CALL make_nodes(2000, 20);
VACUUM (FREEZE, ANALYZE);
:check;
SELECT race('2,000 nodes of 20 shapes', :'total', '{SELECT sum(fits) FROM baseline_fit_bitmap(),SELECT sum(fits) FROM baseline_fit_shapes()}', faster => 5, rounds => 9);

CALL make_nodes(100000, 100000);
\connect
SELECT memory('memory, 100,000 nodes, all different', :'fit' || ' LIMIT 1000', 200);
