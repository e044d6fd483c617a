\pset null (null)
\set VERBOSITY terse

-- One text form, which also reads Slurm's. Aliases, order, spaces and zeroes make no difference.
SELECT t, t::resources FROM unnest(ARRAY[
    'labels=[ib, a100, ib], version=v2, gpu=[1,0,0], tmp=2T, Mem=524288, CPU=64', 'cpu=500m,memory=500m', 'mem=187.50G,scratch=1.5KiB',
    'gpu=[]', 'gpu=0', '', 'gres/gpu:t4=3', 'gres/gpu=3,gres/gpu:t4=3', 'license/matlab=2,billing=14,node=1,fs/disk=2G',
    'gres/tmpfs=2K,energy=18446744073709551614']) t;
SELECT 'labels=[h100|a100,!spot],cpu=0..8'::resource_request, 'cpu=2..2'::resource_request;

-- An error quotes the part at fault.
CREATE FUNCTION pg_temp.refusal(value text, type text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT %L::%s', value, type);
    RETURN 'accepted';
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
SELECT pg_temp.refusal(t, 'resources') FROM unnest(ARRAY[
    'memory=5X', 'cpu=4G', 'cpu=-1', 'mem=1,memory=2', 'a=0,a=0', 'memory=8E', 'cpu=9223372036854776', 'cpu=0.0001', 'memory=0.5B',
    'cpu=1..2', 'gpu=[-1]', 'gpu=[0', 'gpu=1,gpu:t4=2', 'gpu=[0],gpu:t4=0.5', 'labels=[a|b]', 'labels=a', 'version=', 'cpu', 'cpu=1,', '=1']) t;
SELECT pg_temp.refusal(t, 'resource_request') FROM unnest(ARRAY['cpu=8..2', 'memory=1..2', 'gpu=[0]', 'node=1.5', 'labels=[a|]']) t;
SELECT pg_temp.refusal(t, 'jsonb::resource_request') FROM unnest(ARRAY['{"cpu":[1]}', '{"cpu":[8,2]}', '{"gpu":true}', '{"a,b":1}', '[]']) t;
SELECT sum('memory=7E'::resources) FROM generate_series(1, 2);

-- Constructors and JSON take sizes in MiB.
SELECT make_resources(4, 1024, labels => '{ib}', other => '{"gpu:t4":2}'), make_resource_request(cpu => 0.1, cpu_max => 2, nodes => 3);
SELECT '{"cpu":[2,8],"memory":4096,"scratch":"1T","gpu":1}'::jsonb::resource_request, 'memory=1K,gpu=[3]'::resources::jsonb;
SELECT make_resources(cpu => 'NaN');
SELECT make_resources(labels => '{"a,b"}');

-- A grant has as many cpus of the range as are free, and the lowest GPU ids. Untyped GPUs go
-- first, then types in name order. Of several nodes each holds a part, rounded up. Billing is not
-- compared. A size in petabytes does not overflow.
SELECT request, node::resources @> request::resource_request AS fits, resource_grant(node::resources, request::resource_request)
FROM (VALUES
    ('cpu=6,gpu=[0,0,1]', 'cpu=2..8,gpu=2'), ('cpu=1', 'cpu=2..8'), ('gpu=[0]', 'gpu=0.5'), ('gpu=1', 'gpu=0.5'),
    ('gpu=5,gpu:v100=2,gpu:a100=2', 'gpu=4,gpu:v100=1'), ('gpu:a100=4', 'gpu:v100=1'),
    ('cpu=3,memory=2G', 'cpu=5,memory=3G,node=2,billing=99'), ('cpu=2', 'cpu=5,node=2'), ('scratch=3P', 'scratch=1G'),
    ('version=v2', 'version=v1'), ('cpu=1,version=v2,labels=[a100]', 'cpu=1,labels=[a100|h100,!spot]'),
    ('labels=[a100,spot]', 'labels=[a100,!spot]')) v (node, request);
SELECT * FROM resource_shortfall('cpu=4,memory=1G,labels=[spot]', 'cpu=2,memory=2G,fpga=1,version=v2,labels=[!spot]');

-- - and + keep the left side's version and labels, and - leaves billing alone. A sum that involves
-- a count of GPUs is a count.
SELECT 'cpu=8,gpu=[0,0,1],billing=9,version=v2,labels=[ib]'::resources - 'cpu=2,gpu=[0],billing=2' AS minus,
       'gpu:a100=4'::resources - 'gpu=1' AS untyped, 'gpu=[1]'::resources + 'gpu=[0]' AS listed, 'gpu=[1]'::resources + 'gpu=1' AS counted;
SELECT 'gpu=[0,1]'::resources - 'gpu=[0,0]';
SELECT resource_take('gpu=[0,1]', 'gpu=0.5');
SELECT resource_take('cpu=1', 'cpu=2');
SELECT 'version=v1'::resources + 'version=v2';

-- sum keeps what all inputs share.
SELECT sum(r) OVER (ORDER BY i), sum(r) FILTER (WHERE false) OVER () AS of_none FROM unnest(
    ARRAY['cpu=1,gpu=[1],node=1,version=v1,labels=[a,b]', NULL, 'cpu=2,gpu=[0],node=1,version=v1,labels=[b]', 'gpu=1']::resources[])
    WITH ORDINALITY v (r, i);

-- Charging keeps the fraction: 4 + 8 + 16 and one licence; the largest of those, plus the licence.
\set job '\'cpu=4,memory=32G,gpu:a100=2,license/matlab=1\''
\set weights '\'CPU=1.0,Mem=0.25G,GRES/gpu=8,License/Matlab=0.5\''
SELECT resource_charge(:job, :weights), resource_charge(:job, :weights, 'max') AS max, resource_charge(:job, '') AS unweighted,
       resource_amount(:job, 'mem'), resource_amount('cpu=2..8'::resource_request, 'cpu') AS least,
       resource_exhausted(:job), resource_exhausted(:job, '{scratch}') AS no_scratch;
SELECT resource_charge(:job, 'Mem=1X');
SELECT resource_charge(:job, 'CPU=1', 'min');

-- The dominant share may pass 1.
SELECT resource_dominant_share('cpu=6,memory=4G', 'cpu=2,memory=16G'), resource_dominant_share('gpu=1', 'cpu=2') AS of_nothing;

-- Equal values group together, by hash or by sorting, and sort by cpu first.
SELECT r, count(*) FROM unnest(ARRAY['cpu=10', 'cpu=2,gpu=[]', 'gpu=0,cpu=2000m', 'cpu=2,a=1']::resources[]) r GROUP BY r ORDER BY r;
