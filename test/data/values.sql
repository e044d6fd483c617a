-- One value of every type, in a column named after it, using all that the type can hold.
CREATE TABLE samples AS SELECT
    (SELECT share_tree_agg(n, p, w, o::jsonb) FROM (VALUES
        ('science', NULL, 0.1, '{"min":1,"max":2.5,"priority":-3}'), ('größe "x"', 'science', NULL, '{"inherit":true}'),
        ('ana', 'größe "x"', 2, '{"user":true}')) v (n, p, w, o)) AS share_tree,
    (SELECT share_usage_agg(s, t, a) FROM (VALUES
        ('ana', 'running', 0.1), ('ana', 'running', 1e30), (NULL, NULL, -2.5)) v (s, t, a)) AS share_usage,
    'cpu=0.5,memory=1500M,scratch=1B,gpu=[0,0,1],gpu:a100=2,node=1,version=v2,labels=[ib,größe]'::resources AS resources,
    'cpu=2..8,memory=16G,gpu=0.5,node=2,license/matlab=1,version=v2,labels=[a100|h100,!spot]'::resource_request AS resource_request,
    (SELECT resource_pool_agg(n, r::resources) FROM (VALUES
        ('c01', 'cpu=4'), ('c02', 'cpu=4'), ('g01', 'cpu=8,gpu=[0,1],labels=[ib]')) v (n, r)) AS resource_pool,
    (SELECT share_rules_agg(p, s, r::text[]) FROM (VALUES (2, 'rest', '{}'), (1, 'ana', '{"a|b",NULL}')) v (p, s, r)) AS share_rules,
    (SELECT share_timeline_agg(s, '2026-03-28 12:00:00.5+00', NULL, r, '[2026-03-28 00:00+01,2026-03-31 00:00+02)', '1 day', 'Europe/Zurich')
     FROM (VALUES ('ana', 0.1), (NULL, 1e-30)) v (s, r)) AS share_timeline,
    '{"specs":{"b":{"mean":2,"variance":0.1,"min_value":0.5,"distribution":"lognormal"},"a":{"mean":0}},"default":{"mean":1}}'::duration_model AS duration_model,
    (SELECT workload_agg(i, '1969-12-31 23:59:59.5+00', '1 min', '1 day', i, o, 'science') FROM (VALUES (2, 'ana'), (1, NULL)) v (i, o)) AS workload,
    (SELECT cpu_snapshot_agg('2026-01-01 00:00+00', e::timestamptz, 4) FROM (VALUES ('2026-01-01 00:00:00.5+00'), (NULL)) v (e)) AS cpu_snapshot,
    (SELECT work_freeze(work_plan_agg(-i, 'größe', 'GBM' || i, 'model', i, 10 * i)) FROM generate_series(0, 1) i) AS work_plan;

-- What 0.2.0 adds. The test of the promise to 0.1.0 runs this file under that release's script.
SELECT to_regtype('share_resources') IS NOT NULL AS is_current \gset
\if :is_current
ALTER TABLE samples ADD share_resources share_resources, ADD schedule_jobs schedule_jobs;
UPDATE samples SET
    share_tree = share_tree_set(share_tree, 'ana', options => '{"resources":{"gpu:a100":{"min":4,"max":8.5,"lend":0},"memory":{"max":"64G"}}}'),
    share_timeline = (SELECT share_timeline_agg(s, '2026-03-28 12:00:00.5+00', NULL, r, '[2026-03-28 00:00+01,2026-03-31 00:00+02)', '24 hours',
        'Europe/Zurich', '{2026-03-28 18:00:00.25+00,2026-03-30 06:00+00}') FROM (VALUES ('ana', 0.1), (NULL, 1e-30)) v (s, r)),
    share_resources = (SELECT share_resources_agg(s, t, v::resources, f) FROM (VALUES
        ('ana', 'running', 'cpu=0.5,memory=1B', 0.1), ('ana', 'running', 'gpu:a100=2', 1e30), (NULL, NULL, NULL, 1)) v (s, t, v, f)),
    schedule_jobs = (SELECT schedule_jobs_agg(i, s, o, '1969-12-31 23:59:59.5+00', b::timestamptz, e::timestamptz, l::interval, r::resource_request, d::jsonb) FROM (VALUES
        ('9', 'größe "x"', NULL, '1970-01-01 00:00+00', '1970-01-01 01:00+00', NULL, NULL, NULL),
        ('10', 'ana', 'ana', '1970-01-01 00:00+00', NULL, '1 day', 'cpu=5,node=2', '{"nodes":{"c01":"cpu=4","c02":null},"exclusive":true,"eligible":"1970-01-01"}'),
        ('11_[1-2%1]', 'ana', 'ana', NULL, NULL, '1 min', 'cpu=2..8,memory=1G,gpu:a100=0.5,labels=[!spot]',
         '{"partitions":["a","b"],"qos":"high","reservation":"r","held":true,"span":true,"memory_per_cpu":true,"tasks":2,"throttle":1,"max_nodes":3,
           "cpus_per_task":2,"after":["10"],"labels":["ib|eth"],"required_nodes":["g01"],"excluded_nodes":["c01"],"eligible":null,
           "accruing":"1970-01-01","not_before":"1970-01-02","priority":7,"nice":-1}')) v (i, s, o, b, e, l, r, d));
\endif

-- What 0.3.0 adds.
SELECT to_regtype('job_survey') IS NOT NULL AS is_current \gset
\if :is_current
ALTER TABLE samples ADD job_survey job_survey;
UPDATE samples SET job_survey = (
    SELECT fairshare_survey_agg(fairshare_survey('{"release":"0.3.0","topic":0,"by_command":0,"options":{},"now":"2026-01-01T00:00:00+00:00",
        "timezone":"UTC","date_order":0,"table":"jobs","columns":{"share":"text","status":"text","cores":"float8"},
        "purpose":0,"flags":88,"resources":["cpu"],"period":[0,0]}', s, 'running', c))
    FROM (VALUES ('größe|%', 0.1), ('ana', NULL), (NULL, 2)) v (s, c));
\endif
