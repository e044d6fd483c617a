\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\pset format unaligned
\set pool 'pg_temp.pool(''a cpu=16,memory=64G,gpu:a100=2,gpu:v100=2'', ''b cpu=16,memory=64G'')'
\set running 'pg_temp.runs(''1'', 30, ''cpu=4,memory=8G,gpu:a100=1'', share => ''hep/ana'')'

-- Each limit of a share, at what it takes and just below. Ana runs 4 cpus for 30 more minutes, and asks for 2 for an hour.
SELECT l AS limits, start, detail
FROM unnest(ARRAY['{"GrpJobs": 2}', '{"GrpJobs": 1}', '{"MaxJobs": 1}', '{"GrpTRES": "cpu=6"}', '{"GrpTRES": "cpu=5"}', '{"GrpTRES": "mem=9G"}',
                  '{"GrpTRES": "gres/gpu=1"}', '{"GrpTRES": "gres/gpu:a100=1"}', '{"GrpTRES": "gres/gpu:v100=0"}', '{"GrpTRES": "node=1"}',
                  '{"GrpTRESRunMins": "cpu=240"}', '{"GrpTRESRunMins": "cpu=239"}', '{"MaxTRES": "cpu=2"}', '{"MaxTRES": "cpu=1"}',
                  '{"MaxTRESPerNode": "cpu=1"}', '{"MaxTRESMins": "cpu=120"}', '{"MaxTRESMins": "cpu=119"}', '{"MaxWall": "1 h"}',
                  '{"MaxWall": 3599}', '{"MaxSubmit": 0}']::jsonb[]) l,
     pg_temp.plan(:pool, jsonb_build_object('limits', jsonb_build_object('hep', l)), :running, pg_temp.waits('2', 60, 'cpu=2,memory=2G,gpu:v100=1', share => 'hep/ana'));

-- Whom a limit counts together: Ana again, Ben in her account, Ana in another, and a stranger.
CREATE FUNCTION pg_temp.stopped(options jsonb) RETURNS text[] RETURN ARRAY(
    SELECT share FROM unnest('{hep/ana,hep/ben,bio/ana,bio/cleo}'::text[]) share,
         pg_temp.plan(:pool, options, :running, pg_temp.waits('2', 60, 'cpu=2', '{"partitions": ["p"]}', share)) WHERE reason = 'limit');
SELECT l AS share_limits, pg_temp.stopped(jsonb_build_object('limits', jsonb_build_object('hep', l)))
FROM unnest(ARRAY['{"GrpJobs": 1}', '{"MaxJobs": 1}']::jsonb[]) l;
SELECT l AS qos_limits, pg_temp.stopped(jsonb_build_object('qos', jsonb_build_object('normal', jsonb_build_object('limits', l))))
FROM unnest(ARRAY['{"GrpJobs": 1}', '{"MaxJobsPU": 1}', '{"MaxJobsPA": 1}', '{"GrpTRES": "cpu=5"}', '{"MaxTRESPU": "cpu=5"}', '{"MaxTRESPA": "cpu=5"}',
                  '{"MaxTRESRunMinsPU": "cpu=200"}', '{"MaxTRESRunMinsPA": "cpu=200"}']::jsonb[]) l;

-- A nearer Max limit takes the place of one above, but every Grp limit holds. A QOS overrides the shares in what it sets,
-- and a partition's QOS the job's, unless that has OverPartQOS. The six plans that have a limit for Ben but no job of his warn of it.
SELECT lesson, pg_temp.stopped(options::jsonb) FROM (VALUES
    ('nearer Max', '{"limits": {"hep": {"MaxTRES": "cpu=1"}, "hep/ben": {"MaxTRES": "cpu=2"}}}'),
    ('every Grp', '{"limits": {"hep": {"GrpTRES": "cpu=5"}, "hep/ben": {"GrpTRES": "cpu=50"}}}'),
    ('QOS over Grp', '{"limits": {"hep": {"GrpTRES": "cpu=5"}}, "qos": {"normal": {"limits": {"GrpTRES": "cpu=6"}}}}'),
    ('another resource', '{"limits": {"hep": {"GrpTRES": "cpu=5"}}, "qos": {"normal": {"limits": {"GrpTRES": "gpu=6"}}}}'),
    ('QOS over MaxJobs', '{"limits": {"hep": {"MaxJobs": 1}}, "qos": {"normal": {"limits": {"MaxJobsPU": 2}}}}'),
    ('default QOS', '{"limits": {"bio": {"DefaultQOS": "low"}}, "qos": {"low": {"limits": {"MaxWall": 60}}}}'),
    ('partition first', '{"partitions": {"p": {"qos": "part"}}, "qos": {"part": {"limits": {"MaxWall": 3600}}, "normal": {"limits": {"MaxWall": 60}}}}'),
    ('OverPartQOS', '{"partitions": {"p": {"qos": "part"}}, "qos": {"part": {"limits": {"MaxWall": 3600}}, "normal": {"limits": {"MaxWall": 60}, "flags": ["OverPartQOS"]}}}'),
    ('not enforced', '{"limits": {"hep": {"GrpJobs": 0}}, "enforce_limits": false}')) v (lesson, options);

-- With a tree, the limits above an account hold too.
SELECT reason, detail FROM schedule_plan(:pool, pg_temp.jobs(:running, pg_temp.waits('2', 60, 'cpu=2', share => 'bio/cleo')), pg_temp.minute(0),
    (SELECT share_tree_agg(n, p, 1) FROM (VALUES ('science', NULL), ('hep', 'science'), ('bio', 'science')) v (n, p)),
    options => '{"limits": {"science": {"GrpTRES": "cpu=5"}}}');

-- What a job is granted counts: a whole node's cpus, and the type of GPU that it gets.
SELECT id, start, detail FROM pg_temp.plan(:pool, '{"limits": {"hep": {"GrpTRES": "cpu=16"}}}', :running, pg_temp.waits('2', 60, 'cpu=1', '{"exclusive": true}', 'hep/ana'));
SELECT id, start, detail FROM pg_temp.plan(pg_temp.pool('a gpu:a100=4'), '{"limits": {"hep": {"GrpTRES": "gpu:a100=1"}}}',
    pg_temp.waits('1', 60, 'gpu=1', share => 'hep'), pg_temp.waits('2', 60, 'gpu=1', share => 'hep'));

-- EASY keeps a limit's room for the booked job, as it keeps its nodes.
SELECT id, start, detail FROM pg_temp.plan(pg_temp.pool('a cpu=8'), '{"limits": {"hep": {"GrpTRES": "cpu=6"}}}', pg_temp.runs('1', 30, 'cpu=4'),
    pg_temp.waits('2', 10, 'cpu=6', share => 'hep'), pg_temp.waits('3', 60, 'cpu=1', share => 'hep'), pg_temp.waits('4', 60, 'cpu=1'));

-- Limits for a share or QOS that nothing else has get a warning: a misspelt account, a user without her account, a misspelt QOS.
CREATE FUNCTION pg_temp.planned(options jsonb, tree share_tree DEFAULT NULL) RETURNS bigint RETURN (
    SELECT count(*) FROM schedule_plan(:pool, pg_temp.jobs(pg_temp.waits('1', 60, 'cpu=1', '{"qos": "High"}', 'hep/ana')), pg_temp.minute(0), tree, options => options));
\set one '{"MaxJobs": 1}'
SELECT pg_temp.planned(jsonb_build_object('limits', jsonb_object_agg(name, :'one'::jsonb))) FROM unnest('{hep,hep/ana,hpe,ana,hep/anna}'::text[]) name;
SELECT pg_temp.planned(jsonb_build_object('qos', jsonb_object_agg(name, jsonb_build_object('limits', :'one'::jsonb))))
FROM unnest('{high,hihg,normal}'::text[]) name;

-- A site's own get none, though all its accounts and its QOS low are idle here: with its tree, another, or none.
\set assoc `cat test/data/slurm-site/assoc.psv`
\set qos `cat test/data/slurm-site/qos.psv`
CREATE TEMP TABLE site AS
SELECT slurm_options(NULL, NULL, :'assoc', :'qos') AS options, share_tree_agg(name, parent, weight) AS tree FROM read_shares(:'assoc');
SELECT pg_temp.planned(options, tree), pg_temp.planned(options, (SELECT share_tree_agg('hep', NULL, 1))), pg_temp.planned(options) FROM site;

-- What is added to them does.
SELECT pg_temp.planned(jsonb_set(jsonb_set(options, '{limits,plsama}', :'one'), '{qos,lwo}', jsonb_build_object('limits', :'one'::jsonb)), tree) FROM site;
