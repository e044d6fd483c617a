\pset null (null)
\set VERBOSITY terse
\set names '{"1": "cpu", "2": "mem", "1001": "gres/gpu", "1002": "gres/gpu:a100", "1004": "gres/gpumem", "1006": "license/fluent"}'

-- Memory is in MiB, and a typed GPU is one of those counted. Slurm's numbers for no value are left out.
SELECT tres, slurm_tres(tres, :'names') FROM (VALUES
    ('1=8,2=16000,1001=2'), ('1=32,2=65536,3=18446744073709551614,4=1,5=32'), ('1001=2,1002=2,1004=40960'), ('1002=1,1006=3'),
    ('1=4294967294,2=18446744073709551615,4=1,1001=18446744073709551613,1006=-1'), (',1=2, 2 = 1024,'), ('cpu=2,1001=1'), (''), (NULL)) v (tres);

-- The first eight ids are Slurm's own. A null name leaves an id out, and a type may end in the slash before an empty name.
SELECT slurm_tres('1=1,2=2,3=3,4=4,5=5,6=6,7=7,8=8') AS fixed, slurm_tres('1=2,1001=1', '{"1": "cpu/", "1001": null}') AS named;

SELECT slurm_tres('1=8,1003=2', :'names');
SELECT slurm_tres('0=8', :'names');
SELECT slurm_tres('99999999999999999999=8', :'names');
SELECT slurm_tres('1', :'names');
SELECT slurm_tres('1=', :'names');
SELECT slurm_tres('1=8,1=4', :'names');
SELECT slurm_tres('2=99999999999999999', :'names');
SELECT slurm_tres('1=8', '["cpu"]');
SELECT slurm_tres('1=8', '{"1": 1}');
SELECT slurm_tres('1=8', '{"1": ""}');
SELECT slurm_tres('1=8', '{"1": "1"}');

-- No other way in takes an id for a name.
SELECT '1=8,2=16000'::text::resources;
SELECT 'cpu=8,1001=2'::text::resource_request;
SELECT '{"1": 8}'::jsonb::resources;
SELECT '{"1": 8}'::jsonb::resource_request;
SELECT make_resources(other => '{"1001": 2}');
SELECT '{"nodes":[{"name":"a","available":"1=8"}]}'::text::resource_pool;
SELECT '{"usage":[{"share":"a","status":null,"amounts":{"1":8},"jobs":1}]}'::text::share_resources;
SELECT share_tree_agg('a', NULL, 1, '{"resources": {"1001": {"min": 2}}}');
SELECT allocation FROM read_jobs(E'share,status,amount,allocation\na,running,8,"1=8,2=16000"');
SELECT schedule_plan((SELECT resource_pool_agg('n', 'cpu=1')), (SELECT schedule_jobs_agg('1', 'a', 'u', 'epoch', NULL, NULL, '1h', 'cpu=1')),
                     'epoch', options => '{"limits": {"a": {"GrpTRES": "1=100"}}}');

-- A name that only has digits in it is no id.
SELECT '1g.5gb=2,gpu:2080=1'::resources;

-- An earlier release's dump has ids as that release printed them. It is restored with this setting, which pg_dump writes.
SET check_function_bodies = off;
CREATE TEMP TABLE stored AS SELECT '1=8,2=16000'::resources AS resources, 'cpu=1,1001=2'::resource_request AS request,
    '{"nodes":[{"name":"a","available":"1=8"}]}'::resource_pool AS pool,
    '{"usage":[{"share":"a","status":null,"amounts":{"1":8,"cpu":1},"jobs":1}]}'::share_resources AS usage,
    (SELECT share_tree_agg('a', NULL, 1, '{"resources": {"1001": {"min": 2}}}')) AS tree,
    (SELECT schedule_jobs_agg('1', 'a', 'u', 'epoch', 'epoch', NULL, '1h', '1=8', '{"nodes": {"a": "1=8"}}')) AS jobs;
RESET check_function_bodies;

-- Such a value prints its ids in brackets, which every way in takes.
\x on
TABLE stored;
SELECT resources::text::resources = resources AS resources, resources::jsonb::resources = resources AS as_json,
       request::text::resource_request = request AS request, pool::text::resource_pool::text = pool::text AS pool,
       usage::text::share_resources::text = usage::text AS usage, tree::text::share_tree::text = tree::text AS tree,
       jobs::text::schedule_jobs::text = jobs::text AS jobs,
       resource_amount(resources, '1') AS amount, slurm_tres(resources::text, :'names') AS mended
FROM stored;
