\pset null (null)
\set VERBOSITY terse
SELECT resource_pool_agg(n, r::resources) AS pool FROM (VALUES
    ('b', 'cpu=4,memory=8G'), ('a', 'cpu=8,memory=4G'), ('c', 'cpu=16,memory=4G,gpu=[0,1],labels=[spot]')) v (n, r) \gset
\echo :pool

-- Each need alone is met somewhere, but never together. Only b lacks just cpus; a lacks just memory.
SELECT * FROM resource_explain(:'pool', 'cpu=8,memory=8G,labels=[!spot]');
SELECT * FROM resource_explain(:'pool', 'cpu=24,node=3');
SELECT * FROM resource_fit_nodes(:'pool', 'cpu=8');

-- first goes by name, best takes the node with the fewest cpus free, spread the most. A request
-- for several nodes gets all or none.
SELECT strategy, p.* FROM unnest('{first,best,spread}'::text[]) strategy,
    resource_place(:'pool', ARRAY['cpu=4', 'cpu=15,node=3', NULL, 'cpu=8,node=2', 'cpu=1..99,gpu=1']::resource_request[], strategy) p;

SELECT resource_place(:'pool', '{}', 'worst');
SELECT resource_pool_agg('a', 'cpu=1') FROM generate_series(1, 2);
SELECT resource_pool_agg('a', NULL);
SELECT '{"nodes":[{"name":"a","available":"cpu=x"}]}'::resource_pool;
SELECT resource_fit_count(resource_pool_agg('a', 'cpu=1') FILTER (WHERE false), 'cpu=0') AS in_no_nodes;

-- Properties, on random nodes (more shapes than one block of the index holds) and requests.
SELECT setseed(0.4) \gset
CREATE FUNCTION pg_temp.pick(VARIADIC choices text[]) RETURNS text RETURN choices[1 + floor(random() * cardinality(choices))];
CREATE FUNCTION pg_temp.upto(n int) RETURNS int RETURN floor(random() * n);
CREATE TABLE nodes AS SELECT 'n' || i AS name, CASE WHEN i % 5 = 0 THEN 'cpu=8,memory=4G' ELSE concat_ws(',',
    'cpu=' || pg_temp.upto(32), 'memory=' || pg_temp.upto(9000000) || 'K', 'fpga=' || pg_temp.upto(3),
    pg_temp.pick(NULL, 'gpu=2.5', 'gpu=[0,0,1]', 'gpu=[0,1,2],gpu:a=2', 'gpu=4,gpu:a=1,gpu:b=2'),
    pg_temp.pick(NULL, 'version=1', 'version=2'), pg_temp.pick(NULL, 'labels=[x]', 'labels=[x,y]', 'labels=[z]'))
    END::resources AS available FROM generate_series(1, 1500) i;
CREATE TABLE requests AS SELECT i, concat_ws(',',
    'cpu=' || pg_temp.upto(24) / 2.0 || pg_temp.pick('', '..20'), 'memory=' || pg_temp.upto(8000), pg_temp.pick(NULL, NULL, 'fpga=1'),
    pg_temp.pick(NULL, NULL, 'gpu=0.5', 'gpu=3', 'gpu:a=1', 'gpu=2,gpu:b=1'), pg_temp.pick(NULL, NULL, 'node=3'),
    pg_temp.pick(NULL, NULL, 'version=1'), pg_temp.pick(NULL, 'labels=[x]', 'labels=[y|z]', 'labels=[!x|y,!z]', 'labels=[w]'))
    ::resource_request AS request FROM generate_series(1, 200) i;
CREATE TABLE pool AS SELECT resource_pool_agg(name, available) AS pool FROM nodes;

-- The pool agrees with @>, node by node.
SELECT bool_and(resource_fit_count(pool, request) = cardinality(plain)
                AND ARRAY(SELECT resource_fit_nodes(pool, request)) = plain) AS agrees, count(*) FILTER (WHERE plain <> '{}') > 100 AS many_fit
FROM pool, requests, LATERAL (SELECT ARRAY(SELECT name FROM nodes WHERE available @> request ORDER BY name) OFFSET 0) p (plain);

-- So it does for amounts of every size, asked for exactly and a byte to either side.
CREATE TEMP TABLE amounts AS SELECT i, (2 ^ (62.0 * i / 1100) + i % 7)::bigint AS bytes FROM generate_series(1, 1100) i;
SELECT bool_and(resource_fit_count(pool, format('memory=%sB', asked)::resource_request) = (SELECT count(*) FROM amounts WHERE bytes >= asked)) AS agrees
FROM (SELECT resource_pool_agg(i::text, format('cpu=%s,memory=%sB', i, bytes)::resources) FROM amounts) p (pool),
    (SELECT bytes + step FROM amounts, generate_series(-1, 1) step) a (asked);

-- Requests of numbers alone take a shorter way. They are the values that their text is, and fit the same nodes.
SELECT bool_and(request = format('cpu=%s..40,memory=%sM,gpu=%s', cpus, memory, gpus)::resource_request) AS same_value,
       bool_and(resource_fit_count(pool, request) = (SELECT count(*) FROM nodes WHERE available @> request)) AS agrees,
       bool_and(resource_fit_count(pool, request) = resource_fit_count(pool, cpus, memory, gpu => gpus)) AS from_numbers,
       count(DISTINCT resource_fit_count(pool, request)) > 50 AS counts_vary
FROM pool, (SELECT i % 35, i * 7919 % 9500 * sign(i % 11), i % 10 / 2.0 FROM generate_series(1, 200) i) a (cpus, memory, gpus),
     make_resource_request(cpus, memory, gpu => gpus, cpu_max => 40) request;
-- As in a request, a NULL asks for nothing and a negative amount is refused.
SELECT resource_fit_count(two, NULL, NULL) AS all_nodes, resource_fit_count(two, 1, NULL, 10) AS with_scratch, resource_fit_count(NULL, 1, 1) AS no_pool
FROM (SELECT resource_pool_agg(i::text, make_resources(1, scratch => 5 * i)) FROM generate_series(1, 2) i) p (two);
SELECT resource_fit_count(pool, 1, -1) FROM pool;

-- Its explanations agree with each node's shortfall.
SELECT bool_and((passing, fit_without) = (
    SELECT count(*) FILTER (WHERE resource <> ALL (lacks)), count(*) FILTER (WHERE lacks <@ ARRAY[resource])
    FROM (SELECT ARRAY(SELECT s.resource FROM resource_shortfall(available, request) s) FROM nodes OFFSET 0) l (lacks))) AS explains
FROM pool, requests, resource_explain(pool, request) WHERE i <= 10 AND resource <> 'node';

-- Granting, taking and giving back restores a node.
SELECT bool_and(resource_holds(available, granted) AND available - granted = resource_take(available, request)
                AND available - granted + granted = available) AS restores
FROM nodes, requests, resource_grant(available, request) granted WHERE i <= 50 AND granted IS NOT NULL;

-- Placement is what a plain loop over the nodes gives, so it never overfills one.
CREATE FUNCTION pg_temp.place(strategy text) RETURNS TABLE (ordinal int, node text, granted resources) LANGUAGE plpgsql AS $$
DECLARE
    asked resource_request;
    chosen text[];
    sign int := CASE strategy WHEN 'first' THEN 0 WHEN 'best' THEN 1 ELSE -1 END;
BEGIN
    CREATE TEMP TABLE free AS SELECT * FROM nodes WHERE length(name) <= 3;
    FOR ordinal, asked IN SELECT * FROM requests ORDER BY i LOOP
        chosen := ARRAY(SELECT name FROM free WHERE available @> asked
                        ORDER BY sign * resource_amount(available, 'cpu'), sign * resource_amount(available, 'memory'),
                                 sign * resource_amount(available, 'gpu'), name LIMIT greatest(resource_amount(asked, 'node'), 1));
        CONTINUE WHEN cardinality(chosen) < resource_amount(asked, 'node');
        RETURN QUERY SELECT ordinal, name, resource_grant(available, asked) FROM free WHERE name = ANY (chosen);
        UPDATE free SET available = resource_take(available, asked) WHERE name = ANY (chosen);
    END LOOP;
    DROP TABLE free;
END $$;
SELECT strategy, count(*) > 50 AS many, count(*) = count(ours) AND count(*) = count(plain) AS same
FROM unnest('{first,best,spread}'::text[]) strategy, LATERAL (
    SELECT ours.node AS ours, plain.node AS plain
    FROM (SELECT * FROM resource_place((SELECT resource_pool_agg(name, available) FROM nodes WHERE length(name) <= 3),
                                       ARRAY(SELECT request FROM requests ORDER BY i), strategy) WHERE node IS NOT NULL) ours
    FULL JOIN pg_temp.place(strategy) plain USING (ordinal, node, granted)) c
GROUP BY 1 ORDER BY 1;

-- Property: with more labels than have a bit, a request goes to the first node that has room and meets its conditions.
CREATE TEMP TABLE labelled AS SELECT (1000 + i)::text AS name,
    make_resources(1000, labels => ARRAY(SELECT 'l' || k FROM generate_series(1, 100 + 0 * i) k WHERE random() < 0.9 / sqrt(k))) AS available
FROM generate_series(1, 200) i;
CREATE TEMP TABLE conditions AS SELECT i, format('cpu=1,labels=[!l%s|l%s,l%s|l%s,!l%s]', VARIADIC
    ARRAY(SELECT ceil(110 * random() ^ 2) FROM generate_series(1, 5 + 0 * i)))::resource_request AS request
FROM generate_series(1, 500) i;
SELECT bool_and(node IS NOT DISTINCT FROM (SELECT min(name) FROM labelled WHERE available @> request)) AS same, count(DISTINCT node) > 20 AS varied
FROM resource_place((SELECT resource_pool_agg(name, available) FROM labelled), ARRAY(SELECT request FROM conditions ORDER BY i))
JOIN conditions ON i = ordinal;

-- Text and JSON round-trip. The binary form is the text after a version byte.
SELECT (SELECT bool_and(available::text::resources = available AND available::jsonb::resources = available
                        AND resources_send(available) = '\x01' || convert_to(available::text, 'UTF8')) FROM nodes) AS resources,
       (SELECT bool_and(request::text::resource_request = request AND request::jsonb::resource_request = request) FROM requests) AS requests,
       (SELECT pool::text::resource_pool::text = pool::text FROM pool) AS pool;

-- Rows that take turns among more pools than a function keeps at first each get their own.
SELECT bool_and(resource_fit_count(p, make_resource_request(cpu => 1 + 0 * i)) = k) AS own_pool FROM generate_series(1, 3) i,
    LATERAL (SELECT k, resource_pool_agg(n::text, make_resources((n <= k)::int)) AS p
             FROM generate_series(1, 40 + 0 * i) k, generate_series(1, 50) n GROUP BY k) pools;

-- However many stored pools take turns, they come to be kept: 20,000 calls fetch 100 pools a few times each.
CREATE TABLE turns AS SELECT k, resource_pool_agg(n::text, make_resources((n <= k)::int)) AS p
FROM generate_series(1, 100) k, generate_series(1, 300) n GROUP BY k;
ALTER TABLE turns ADD PRIMARY KEY (k);
SELECT reltoastrelid AS toast FROM pg_class WHERE oid = 'turns'::regclass \gset
BEGIN;
SELECT pg_stat_get_xact_tuples_fetched(indexrelid) AS earlier, indexrelid FROM pg_index WHERE indrelid = :toast \gset
SELECT bool_and(resource_fit_count((SELECT p FROM turns WHERE k = 1 + i % 100), 'cpu=1') = 1 + i % 100) AS own_pool
FROM generate_series(1, 20000) i;
SELECT pg_stat_get_xact_tuples_fetched(:indexrelid) - :earlier BETWEEN 100 AND 1000 AS few_chunks;
COMMIT;

DROP TABLE nodes, requests, pool, turns;
