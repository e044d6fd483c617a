-- Shares over several resources. docs/gpus.md and src/share/drf/filling.h have the rules that these check.
CREATE TEMP TABLE shares (name text, parent text, weight float8, options jsonb);
CREATE TEMP TABLE jobs (share text, status text, value resources, factor float8 DEFAULT 1);
\set tree '(SELECT share_tree_agg(name, parent, weight, options) FROM shares)'
\set usage '(SELECT share_resources_agg(share, status, value, factor) FROM jobs)'
\set both :tree ', ' :usage

-- A summary has a sum for each share, status and set of resources. A job without a value still counts as a row.
INSERT INTO jobs VALUES ('a', 'running', 'cpu=2,memory=1G', 1), ('a', 'running', 'cpu=1,memory=1G', 3),
    ('a', 'running', 'cpu=1,gpu:a100=2', 0.5), (NULL, NULL, 'gpu=[0,1]', 1), ('b', 'queued', NULL, 1);
SELECT :usage;
SELECT * FROM share_resources_rows(:usage);
SELECT share_resources_amount(:usage, 'gpu'), share_resources_charge(:usage, 'CPU=1,Mem=0.25G,GRES/gpu=10');
SELECT (:usage)::text::share_resources::text = (:usage)::text AS round_trip;
SELECT share_resources_agg('a', 'running', 'cpu=1', -1);
SELECT share_resources_agg('a', 'running', 'cpu=1', 'NaN');
SELECT '{"usage":[{"share":"a","status":null,"amounts":{"cpu":-1},"jobs":1}]}'::share_resources;
SELECT '{"usage":[{"share":"a","status":null,"amounts":{"cpu":1},"jobs":1},{"share":"a","status":null,"amounts":{"cpu":2},"jobs":1}]}'::share_resources;

-- Bounds are an option of the tree. A bare size is MiB.
SELECT share_tree_agg('a', NULL, 1, '{"resources":{"gpu":{"min":4,"max":8,"lend":2},"memory":{"min":1024,"max":"2G"}}}') AS bounded \gset
SELECT :'bounded'::share_tree;
SELECT share_tree_set(:'bounded', 'a', options => '{"resources":{"gpu":{"max":0}}}');
SELECT share_tree_set(:'bounded', 'a', options => '{"resources":null}');
SELECT share_tree_agg('a', NULL, 1, '{"resources":{"gpu":{"min":1,"lend":2}}}');
SELECT share_tree_agg('a', NULL, 1, '{"resources":{"gpu":{"min":-1}}}');
SELECT share_tree_agg('a', NULL, 1, '{"resources":{"gpu":{"most":1}}}');
SELECT share_tree_agg('a', NULL, 1, '{"resources":{"gpu":4}}');

-- The example of Ghodsi and others (NSDI 2011): 9 cpus and 18 GB give three tasks of <1, 4> and two of <3, 1>.
TRUNCATE jobs;
INSERT INTO shares VALUES ('a', NULL, 1), ('b', NULL, 1);
INSERT INTO jobs VALUES ('a', 'queued', 'cpu=1,memory=4G', 100), ('b', 'queued', 'cpu=3,memory=1G', 100);
SELECT name, resource, entitled / CASE resource WHEN 'memory' THEN 2 ^ 30 ELSE 1 END AS entitled, limited_by, bottleneck
FROM resource_entitlements(:both, 'cpu=9,memory=18G');

-- Who holds every GPU is over, however few its cpus.
TRUNCATE jobs;
INSERT INTO jobs VALUES ('a', 'running', 'cpu=8,gpu=8'), ('b', 'running', 'cpu=50');
SELECT name, resource, executing, pledged, available, dominant_resource, dominant_share, rank FROM resource_report(:both, 'cpu=100,gpu=8');

-- b lends 1 of its 4 and keeps 3. So a, which runs 7, gives 2 back although b wants nothing; and 3 once b does.
TRUNCATE shares, jobs;
INSERT INTO shares VALUES ('a', NULL, 1, '{"resources":{"gpu":{"min":4}}}'), ('b', NULL, 1, '{"resources":{"gpu":{"min":4,"lend":1}}}');
INSERT INTO jobs VALUES ('a', 'running', 'gpu=7');
SELECT name, borrowed, available FROM resource_report(:both, 'gpu=8', 'additive');
SELECT name, entitled, owed, reclaim FROM resource_entitlements(:both, 'gpu=8', guarantee => 'additive');
INSERT INTO jobs VALUES ('b', 'queued', 'gpu=6');
SELECT name, entitled, owed, reclaim FROM resource_entitlements(:both, 'gpu=8', guarantee => 'additive');
SELECT message FROM resource_check(:both, 'gpu=8');
SELECT * FROM resource_entitlements(:both, 'gpu=8', 'fifo');
SELECT * FROM resource_check(:both, 'gpu=8', '{"fractoin":1}');

-- With one resource the amounts are those of share_entitlements and the rank is share_report's,
-- also beside a second resource that is too plentiful to matter.
TRUNCATE shares, jobs;
SELECT setseed(0.3) \gset
INSERT INTO shares
SELECT i, nullif(floor(random() * i / 4), 0), floor(random() * 8), jsonb_build_object(
           'min', min, 'max', max, 'priority', floor(random() * 1.3), 'inherit', i % 23 = 0,
           'resources', jsonb_build_object('gpu', jsonb_build_object('min', min, 'max', max)))
FROM (SELECT i, CASE WHEN random() < 0.3 THEN floor(random() * 30) END, CASE WHEN random() < 0.2 THEN floor(random() * 200) END
      FROM generate_series(1, 200) i) s (i, min, max);
INSERT INTO jobs
SELECT i, status, format('gpu=%s,cpu=%1$s', ceil(random() * 20))::resources
FROM generate_series(1, 205) i, unnest('{running,queued}'::text[]) status WHERE (i > 50 OR i % 9 = 0) AND random() < 0.7;
\set gpus 'share_resources_amount(' :usage ', ''gpu'')'
SELECT method, count(*) > 5000 AS many,
       bool_and(abs(r.entitled - s.entitled) < 1e-6 AND abs(r.steady - s.steady) < 1e-6 AND r.demand = s.demand) AS same_amounts
FROM unnest('{floor,additive}'::text[]) guarantee, unnest('{drf,separate}'::text[]) method,
     generate_series(100, 2500, 400) capacity, unnest('{"",",cpu=1000000"}'::text[]) more,
     LATERAL (SELECT * FROM resource_entitlements(:both, ('gpu=' || capacity || more)::resources, method, guarantee) WHERE resource = 'gpu') r
     JOIN share_entitlements(:tree, :gpus, capacity, guarantee) s USING (name)
GROUP BY 1 ORDER BY 1;
SELECT count(*) > 200 AS many, bool_and(r.rank IS NOT DISTINCT FROM s.rank AND abs(r.pledged - s.pledged) < 1e-9 AND r.executing = s.executing) AS same_report
FROM resource_report(:both, 'gpu=1000') r FULL JOIN share_report(:tree, :gpus, 1000) s USING (name);

-- Three resources, with bounds and lending on each. Only leaves have jobs, each for one set of resources.
TRUNCATE shares, jobs;
INSERT INTO shares
SELECT i, nullif(floor(random() * i / 4), 0), 1 + floor(random() * 8), jsonb_build_object('priority', floor(random() * 1.2), 'resources', (
           SELECT jsonb_object_agg(resource, jsonb_build_object('min', min, 'max', CASE WHEN random() < 0.1 THEN floor(random() * 100) END,
                                                                'lend', CASE WHEN random() < 0.3 THEN floor(random() * min) END))
           FROM (SELECT resource, CASE WHEN random() < 0.2 + 0 * i THEN floor(random() * 10) END FROM unnest('{cpu,gpu,fpga}'::text[]) resource) b (resource, min)))
FROM generate_series(1, 150) i;
INSERT INTO jobs
SELECT name, CASE WHEN random() < 0.5 THEN 'running' ELSE 'queued' END,
       format('cpu=%s,gpu=%s,fpga=%s', floor(random() * 1.8) * ceil(random() * 30), floor(random() * 2) * ceil(random() * 30), floor(random() * 1.4) * ceil(random() * 30))::resources
FROM shares WHERE name NOT IN (SELECT parent FROM shares WHERE parent > '');
CREATE TEMP TABLE result AS
SELECT row(guarantee, size)::text AS run, size AS capacity, e.*, (options #>> ARRAY['resources', resource, 'max'])::float8 AS max,
       name IN (SELECT share FROM jobs) AS leaf
FROM unnest('{floor,additive}'::text[]) guarantee, generate_series(20, 720, 70) size,
     resource_entitlements(:both, format('cpu=%s,gpu=%1$s,fpga=%1$s', size)::resources, 'drf', guarantee) e JOIN shares USING (name);

-- No capacity, max or demand is exceeded, and children add up to their parent.
SELECT bool_and(entitled BETWEEN 0 AND least(max, demand) + 1e-6) AS within_limits, bool_and(abs(owed - greatest(entitled - executing, 0)) < 1e-6) FILTER (WHERE leaf) AS owed,
       bool_and(reclaim BETWEEN 0 AND greatest(executing - entitled, 0) + 1e-6) FILTER (WHERE leaf) AS reclaim FROM result;
SELECT bool_and(given <= capacity + 1e-6) AS within_capacity, bool_and(staying <= capacity + 1e-6) AS reclaims_enough, count(*) FILTER (WHERE given > 0.9 * capacity) > 15 AS often_full
FROM (SELECT capacity, sum(entitled) AS given, sum(executing - reclaim + owed) AS staying FROM result WHERE depth = 1 GROUP BY run, capacity, resource) t;
SELECT count(*) > 1000 AS many, bool_and(abs(p.entitled - c.entitled) + abs(p.owed - c.owed) + abs(p.reclaim - c.reclaim) < 1e-6) AS children_add_up
FROM (SELECT run, parent AS name, resource, sum(entitled) AS entitled, sum(owed) AS owed, sum(reclaim) AS reclaim FROM result GROUP BY 1, 2, 3) c
JOIN result p USING (run, name, resource);

-- A leaf's resources grow in its jobs' proportions.
SELECT bool_and(spread < 1e-6) AS in_proportion
FROM (SELECT max(entitled / demand) - min(entitled / demand) AS spread FROM result WHERE leaf AND demand > 0 GROUP BY run, name) l;

-- Nothing is left idle that a demand could use: without lending limits, a leaf that is short has a bottleneck
-- that is used up, in the cluster or under a max above it.
UPDATE shares SET options = options #- '{resources,cpu,lend}' #- '{resources,gpu,lend}' #- '{resources,fpga,lend}';
TRUNCATE result;
INSERT INTO result
SELECT row(guarantee, size)::text, size, e.*, (options #>> ARRAY['resources', resource, 'max'])::float8, name IN (SELECT share FROM jobs)
FROM unnest('{floor,additive}'::text[]) guarantee, generate_series(20, 720, 70) size,
     resource_entitlements(:both, format('cpu=%s,gpu=%1$s,fpga=%1$s', size)::resources, 'drf', guarantee) e JOIN shares USING (name);
WITH used_up AS MATERIALIZED (
    SELECT run, resource, NULL AS name FROM result WHERE depth = 1 GROUP BY run, resource, capacity HAVING sum(entitled) > capacity - 1e-6
    UNION ALL SELECT run, resource, name FROM result WHERE entitled > max - 1e-6)
SELECT count(*) > 1000 AS many, bool_and(stopped) AS none_wasted
FROM (SELECT bool_or(u.run IS NOT NULL AND (u.name IS NULL OR u.name = ANY (path))) AS stopped
      FROM result l JOIN share_nodes(:tree) USING (name) LEFT JOIN used_up u ON (u.run, u.resource) = (l.run, l.bottleneck)
      WHERE leaf AND entitled < demand - 1e-6 GROUP BY l.run, l.name, l.resource) short;

-- The deepest tree, and weights that are far apart, are filled to the end.
TRUNCATE shares, jobs;
INSERT INTO shares SELECT i, nullif(i - 1, 0), 1 FROM generate_series(1, 2000) i;
INSERT INTO shares SELECT 'x' || i, NULL, 10 ^ (30 * i) FROM generate_series(-10, 10) i;
INSERT INTO jobs SELECT name, 'queued', format('cpu=%s,gpu=1', 1 + length(name))::resources FROM shares WHERE name ~ '^x|00$';
SELECT resource, round(sum(entitled)::numeric, 4) AS entitled FROM resource_entitlements(:both, 'cpu=1000,gpu=35') WHERE depth = 1 AND resource = 'gpu' GROUP BY 1;

-- Rounding that would give out more than there is, is refused.
SELECT count(*) FROM resource_entitlements(
    (SELECT share_tree_agg('s' || i, CASE WHEN i > 3 THEN 's' || i / 4 END, ('{0,1e-300,1,3,1e300,0.1}'::float8[])[1 + abs(hashint4(i)) % 6],
                           jsonb_build_object('resources', jsonb_build_object(
                               'gpu', jsonb_build_object('min', i % 5, 'lend', i % 5 / 2, 'max', 2 + i % 50), 'cpu', jsonb_build_object('min', i % 7))))
     FROM generate_series(1, 1000) i),
    (SELECT share_resources_agg('s' || 1 + i % 1050, ('{running,queued}'::text[])[1 + i % 2], make_resources(1 + i % 13, gpu => i % 3))
     FROM generate_series(1, 3000) i), 'cpu=2500,gpu=100');
