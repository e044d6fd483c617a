\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\pset format unaligned
\set pool 'pg_temp.pool(''a cpu=10,memory=10G,gpu=4'', ''b cpu=10,memory=10G'', ''c cpu=10,memory=10G'', ''d cpu=10,memory=10G'')'
CREATE TEMP TABLE site AS SELECT :pool AS pool,
    (SELECT share_tree_agg(n, p, w, o::jsonb) FROM (VALUES ('hep', NULL, 1, '{}'), ('bio', NULL, 1, '{}'),
        ('hep/ana', 'hep', 1, '{"user": true}'), ('bio/cleo', 'bio', 1, '{"user": true}')) v (n, p, w, o)) AS tree,
    (SELECT share_usage_agg(n, u) FROM (VALUES ('hep/ana', 300), ('bio/cleo', 100)) v (n, u)) AS usage,
    '{"partitions": {"p": {"nodes": ["a", "b"], "factor": 2, "default": true}, "q": {"factor": 8}}, "qos": {"normal": {"priority": 10}, "high": {"priority": 50}},
      "limits": {"hep": {"Priority": 3}, "bio": {"Priority": 4}}}'::jsonb AS options;

-- Each term and flag, for a job of Ana's that has waited an hour for 2 of 40 cpus, 1 of 4 nodes and 10 minutes.
-- She has half the shares and three quarters of the usage: the lower of two ranks, or 2^-1.5.
SELECT weights, priority, tres_terms FROM site, unnest(ARRAY[
    '{}', '{"age": 1000, "max_age": "4 h"}', '{"age": 1000, "max_age": 60}', '{"fairshare": 1000}', '{"fairshare": 1000, "algorithm": "classic"}',
    '{"fairshare": 1000, "algorithm": "classic", "dampening": 3}', '{"fairshare": 1000, "algorithm": "depth_oblivious"}',
    '{"size": 1001}', '{"size": 1001, "favor_small": true}', '{"size": 1001, "size_by_time": true}',
    '{"partition": 1000}', '{"partition": 1000, "raw": ["partition"]}', '{"qos": 1000}', '{"qos": 1000, "raw": ["qos"]}',
    '{"association": 1000}', '{"association": 1000, "raw": ["association"]}', '{"tres": {"CPU": 1000, "Mem": 1000, "GRES/gpu": 1000}}',
    '{"tres": {"cpu": 10, "memory": 1}, "raw": ["tres"]}', '{"tres": {"cpu": 10, "gpu": -3}, "raw": ["tres"]}',
    '{"qos": 4294967295, "raw": ["qos"]}']::jsonb[]) weights,
    schedule_priorities(pool, pg_temp.jobs(pg_temp.waits('1', 10, 'cpu=2,memory=5G,gpu=1', share => 'hep/ana')), pg_temp.minute(0), tree, usage,
                        options || jsonb_build_object('priority', weights));

-- Age counts from when a job could start, or with accrue_always from its submission. Nice is taken off, down to 1. A held job has 0.
SELECT details, array_agg(priority ORDER BY always) AS usually_and_always
FROM unnest(ARRAY['{}', '{"eligible": "2025-12-31 23:30"}', '{"not_before": "2025-12-31 23:45"}', '{"not_before": "2026-01-02"}', '{"after": [0]}',
                  '{"accruing": "2025-12-31 23:54"}', '{"accruing": null}', '{"nice": 100}', '{"nice": -100}', '{"nice": 9000}', '{"held": true}']::jsonb[]) details,
     unnest('{f,t}'::boolean[]) always,
     schedule_priorities(:pool, pg_temp.jobs(pg_temp.runs('0', 5, 'cpu=1'), pg_temp.waits('1', 10, 'cpu=1', details)), pg_temp.minute(0),
                         options => jsonb_build_object('priority', jsonb_build_object('age', 1200, 'max_age', '2 h', 'accrue_always', always)))
GROUP BY 1 ORDER BY details::text COLLATE "C";

-- A job has a priority in each of its partitions. The terms are added before the sum is cut.
SELECT p.* FROM site, schedule_priorities(pool, pg_temp.jobs(pg_temp.waits('1', 10, 'cpu=2', '{"partitions": ["p", "q"], "qos": "high"}', 'bio/cleo')), pg_temp.minute(0), tree, usage,
    options || '{"priority": {"partition": 10, "qos": 100, "association": 1, "fairshare": 1000, "tres": {"cpu": 5}}}') p;

-- Without usage, the set's own past serves: Cleo has run, and Ana has not. Without a tree there is no such term.
SELECT job_id, fairshare_term FROM site, schedule_priorities(pool, pg_temp.jobs(pg_temp.runs('0', 5, 'cpu=1', share => 'bio/cleo'),
    pg_temp.waits('1', 10, 'cpu=1', share => 'bio/cleo'), pg_temp.waits('2', 10, 'cpu=1', share => 'hep/ana')), pg_temp.minute(0), tree, options => '{"priority": {"fairshare": 10}}');
SELECT job_id, fairshare_term FROM schedule_priorities(:pool, pg_temp.jobs(pg_temp.waits('1', 10, 'cpu=1')), pg_temp.minute(0), options => '{"priority": {"fairshare": 10}}');

-- Without weights or a tree, the jobs' own priorities count, and then submission and id.
SELECT job_id, ordinal, priority FROM schedule_plan(:pool,
    pg_temp.jobs(pg_temp.waits('10', 1, 'cpu=1'), pg_temp.waits('9', 1, 'cpu=1'), pg_temp.waits('11', 1, 'cpu=1', '{"priority": 5}'), pg_temp.waits('12', 1, 'cpu=1', '{"priority": 7}')), pg_temp.minute(0));

-- With a tree and no weights, the order is that of resource_report's ranks over what runs.
SELECT FROM setseed(0.14);
CREATE TEMP TABLE shares AS SELECT round, 's' || i AS name, CASE WHEN i > 3 THEN 's' || 1 + i % 3 END AS parent, 1 + floor(random() * 4) AS weight,
    CASE WHEN i > 3 THEN format('cpu=%s,memory=%sG,gpu=%s', floor(random() * 8), 1 + floor(random() * 8), floor(random() * 2)) END AS held
FROM generate_series(1, 20) round, generate_series(1, 12) i;
SELECT count(*) AS jobs, count(*) FILTER (WHERE ordinal = place) AS in_rank_order
FROM (SELECT round, share_tree_agg(name, parent, weight) AS tree, share_resources_agg(name, 'running', held::resources) FILTER (WHERE held IS NOT NULL) AS usage,
             array_agg(pg_temp.runs('r' || name, 5, held::resource_request, share => name)) FILTER (WHERE held IS NOT NULL) ||
             array_agg(pg_temp.waits(name, 5, 'cpu=1', share => name)) FILTER (WHERE held IS NOT NULL) AS list FROM shares GROUP BY 1) s,
     schedule_plan(pg_temp.pool('a cpu=100,memory=100G,gpu=20'), pg_temp.jobs(VARIADIC list), pg_temp.minute(0), tree) p,
     LATERAL (SELECT DISTINCT name, dense_rank() OVER (ORDER BY rank) AS place FROM resource_report(tree, usage, 'cpu=100,memory=100G,gpu=20') WHERE depth = 2) r
WHERE r.name = p.share;

-- That order also decides among equally long jobs under sjbf. Job 2 is booked, and one of 3 and 4 fits before it:
-- that of the share which runs less.
SELECT busy, job_id, share
FROM (VALUES ('b'), ('c')) v (busy),
     schedule_plan(pg_temp.pool('n cpu=8'),
                   pg_temp.jobs(pg_temp.runs('1', 60, 'cpu=6', share => busy), pg_temp.waits('2', 10, 'cpu=8', share => 'a'),
                                pg_temp.waits('3', 40, 'cpu=2', share => 'b'), pg_temp.waits('4', 40, 'cpu=2', share => 'c')),
                   pg_temp.minute(0), (SELECT share_tree_agg(name, NULL, 1) FROM unnest('{a,b,c}'::text[]) name), options => '{"policy": "sjbf"}')
WHERE starts_now;
