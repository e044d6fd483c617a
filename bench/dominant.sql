-- Shares over four resources. The opponent has them in four plain columns of a table of its own.
CALL make_shares(10000);
CREATE UNLOGGED TABLE plain AS
SELECT random_leaf(10000) AS share, ('{running,sent,activated,queued,holding}'::text[])[1 + floor(5 * random())] AS status,
       1 + floor(64 * random())::integer AS cpu, 1 + floor(200000 * random())::integer AS memory,
       floor(100000 * random())::integer AS scratch, floor(9 * random() ^ 4)::integer AS gpu
FROM generate_series(1, 5000000);
CREATE UNLOGGED TABLE held AS SELECT share, status, make_resources(cpu, memory, scratch, gpu) AS value FROM plain;
VACUUM (FREEZE, ANALYZE);

\set report 'SELECT * FROM resource_report(' :tree ', (SELECT share_resources_agg(share, status, value) FROM held), ''cpu=100000000,memory=200P,scratch=100P,gpu=4000000'')'
\set baseline 'baseline_dominant(1e8, 200 * 2 ^ 30, 100 * 2 ^ 30, 4e6)'
SELECT require_equal(count(*), count(*) FILTER (WHERE near(r.executing, b.executing * unit) AND near(r.queued, b.queued * unit)
           AND near(r.pledged, b.pledged * unit) AND near(r.dominant_share, b.dominant_share) AND r.rank IS NOT DISTINCT FROM b.leaf_rank))
FROM (:report) r FULL JOIN :baseline b USING (name, resource), LATERAL (SELECT CASE WHEN resource IN ('memory', 'scratch') THEN 2 ^ 20 ELSE 1 END) u (unit);
\set read 'SELECT max(rank), sum(executing + queued + pledged + dominant_share) FROM (' :report ') r'
\set opponent 'SELECT max(leaf_rank), sum(executing + queued + pledged + dominant_share) FROM ' :baseline
SELECT race('10,000 shares, against baseline_dominant', :'read', ARRAY[:'opponent'], faster => 3, rounds => 3);

\connect
SELECT memory('memory, 10,000 shares, 1 million jobs', replace(:'report', 'FROM held', 'FROM (TABLE held LIMIT 1e6) h'));
\connect
SELECT memory('memory, 10,000 shares, 5 million jobs', :'report');

-- Entitlements as the tree grows. Each leaf runs one kind of job and has another queued, and about half of it fits.
CREATE TABLE sized (n integer, tree share_tree, usage share_resources, capacity resources);
CREATE PROCEDURE add_size(n integer) LANGUAGE sql AS $$
    CALL make_shares(n);
    INSERT INTO sized
    SELECT n, (SELECT share_tree_agg(name, parent, weight) FROM shares),
           share_resources_agg('share_' || i, status, make_resources(ceil(64 * random()), ceil(200000 * random()), floor(1000 * random()), floor(9 * random() ^ 4))),
           make_resources(30 * n, 100000.0 * n, 600 * n, n)
    FROM generate_series(n / 10 + 1, n) i, unnest('{running,queued}'::text[]) status;
$$;
CALL add_size(10000);
CALL add_size(100000);
\set entitle 'SELECT sum(entitled + owed + reclaim) FROM sized, resource_entitlements(tree, usage, capacity) WHERE n = '
SELECT race('entitlements, 100,000 shares against 10,000', :'entitle' || 100000, ARRAY[:'entitle' || 10000], costs => 20, rounds => 3);
