-- A fraction of a GPU lives on one device: two devices hold two jobs of 0.6, and then two of 0.4 but none of 0.5.
CREATE FUNCTION pg_temp.place(node resources, VARIADIC requests resource_request[]) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(coalesce(granted::text, '-'), ' ' ORDER BY ordinal)
    FROM resource_place((SELECT resource_pool_agg('n', $1)), requests) $$;
SELECT pg_temp.place('gpu=2', 'gpu=0.6', 'gpu=0.6', 'gpu=0.6', 'gpu=0.5', 'gpu=0.4', 'gpu=0.4', 'gpu=0.1');

-- A whole GPU is not made of parts, and a fraction goes to the fullest device that has room.
SELECT pg_temp.place('gpu=3', 'gpu=0.6', 'gpu=0.6', 'gpu=0.6', 'gpu=1');
SELECT pg_temp.place('gpu=2', 'gpu=0.5', 'gpu=0.7', 'gpu=0.3', 'gpu=0.5');
SELECT pg_temp.place('gpu:a=1,gpu:b=1', 'gpu=0.6', 'gpu=0.6', 'gpu=0.6', 'gpu:b=0.4', 'gpu:b=0.1');
SELECT pg_temp.place('gpu=1.3', 'gpu=0.3', 'gpu=1');

-- In one value, each type is whole devices and at most one that is partly free.
SELECT node, request, node @> request AS fits, resource_grant(node, request),
       resource_fit_count((SELECT resource_pool_agg('n', node) FROM (SELECT node) n (node)), request)
FROM (VALUES ('gpu:a=0.4,gpu:b=0.4'::resources, 'gpu=0.6'::resource_request), ('gpu:a=0.5,gpu:b=0.5', 'gpu=1'),
             ('gpu:a=0.4,gpu:b=1', 'gpu=0.6'), ('gpu:a=0.5,gpu:b=1', 'gpu=1.5'),
             ('gpu:a=0.4,gpu:b=0.4', 'gpu:a=0.4,gpu:b=0.4')) v (node, request);
SELECT resource_holds('gpu:a=0.5,gpu:b=0.5', 'gpu=1') AS a_sum_of_allocations_is_held;

-- Placing fractions is what a plain loop over devices gives.
SELECT FROM setseed(0.13);
CREATE TEMP TABLE wishes AS SELECT i, (ARRAY[100, 250, 300, 470, 600, 810, 1000, 2000])[1 + floor(random() * 8)] AS milli FROM generate_series(1, 300) i;
CREATE TEMP TABLE devices AS SELECT 'n' || n AS node, 1000 AS free FROM generate_series(10, 49) n, generate_series(1, 1 + n % 4);
CREATE TEMP TABLE placed AS SELECT ordinal, node FROM resource_place(
    (SELECT resource_pool_agg(node, make_resources(gpu => n)) FROM (SELECT node, count(*) AS n FROM devices GROUP BY 1) d),
    ARRAY(SELECT make_resource_request(gpu => milli / 1000.0) FROM wishes ORDER BY i));
CREATE FUNCTION pg_temp.take(milli int) RETURNS text LANGUAGE sql AS $$
    UPDATE devices SET free = free - least(milli, 1000) WHERE ctid IN (
        SELECT ctid FROM devices WHERE free >= least(milli, 1000) AND node = (
            SELECT node FROM devices WHERE free >= least(milli, 1000) GROUP BY node HAVING count(*) >= milli / 1000 ORDER BY node LIMIT 1)
        ORDER BY free LIMIT greatest(milli / 1000, 1))
    RETURNING node $$;
SELECT count(node) BETWEEN 100 AND 290 AS some_fail, bool_and(node IS NOT DISTINCT FROM plain) AS same
FROM (SELECT i, pg_temp.take(milli) AS plain FROM (SELECT * FROM wishes ORDER BY i OFFSET 0) w) p JOIN placed ON ordinal = i;

-- Untyped capacity covers the types that it does not name: 0.04, 4 of 6, and none at all.
SELECT resource_dominant_share('cpu=4,gpu=2,gpu:a100=2', 'cpu=100,gpu=56') AS untyped,
       resource_dominant_share('gpu:a100=2,gpu:h100=2', 'gpu=56,gpu:v100=50') AS the_rest,
       resource_dominant_share('gpu:a100=2', 'gpu:v100=50') AS lacking;

-- Terms of 10, 4 and 16, and a licence of 3. A weight for billing is ignored.
SELECT mode, resource_charge('cpu=10,mem=16G,gres/gpu=2,billing=99'::resources, 'CPU=1,Mem=0.25G,GRES/gpu=8,Billing=5', mode) AS plain,
       resource_charge('cpu=10,gres/mps=1,gpu:a100=2,license/x=1'::resources, 'CPU=1,GRES/mps=2,GRES/gpu:a100=8,License/x=3', mode) AS more
FROM unnest('{sum,max,max_gres}'::text[]) mode;

-- Each row gets its own weights, however many there are.
SELECT bool_and(resource_charge('cpu=2'::resources, 'cpu=' || i % 9000) = 2 * (i % 9000)) FROM generate_series(1, 20000) i;

-- Kubernetes' sizes count bytes, with or without a suffix.
SELECT resource_amount('ephemeral-storage=100Gi'::resources, 'ephemeral-storage') = 100 * 2 ^ 30 AS bytes,
       'hugepages-2Mi=1Ki'::resources = 'hugepages-2Mi=1024' AS bare;

-- An amount in MiB goes back into a constructor.
SELECT make_resources(memory => resource_amount('mem=1G'::resources, 'mem', 'MiB')),
       resource_amount('mem=1536M'::resource_request, 'memory', 'G') AS gib, resource_amount('cpu=2'::resources, 'cpu', 'm') AS milli;
SELECT resource_amount('cpu=2'::resources, 'cpu', 'G');
-- With a unit too, a generic resource is found with or without its gres/.
SELECT resource_amount('gres/shard=2'::resources, 'shard', 'm') AS bare, resource_amount('shard=2'::resources, 'gres/shard', 'm') AS prefixed;

-- Stranded: a has no cpus left and b too little memory. No request wants scratch, so it is only idle.
SELECT * FROM resource_stranded(
    (SELECT resource_pool_agg(name, free::resources) FROM (VALUES ('a', 'mem=1K,gpu=2'), ('b', 'cpu=8,mem=1B,gpu=1'),
                                                                 ('c', 'cpu=8,mem=1K,tmp=5B,gpu=1')) v (name, free)),
    ARRAY['cpu=2,mem=8B,gpu=1', NULL, 'cpu=1']::resource_request[]);

-- One type may be stranded beside another that is usable.
SELECT * FROM resource_stranded((SELECT resource_pool_agg('a', 'cpu=4,gpu:a=1,gpu:b=2')), '{"cpu=1,gpu:a=1","cpu=8,gpu=1"}');

-- It equals a plain join, over more shapes than one block of the index holds.
CREATE TEMP TABLE free AS
SELECT 'n' || i AS name, make_resources(floor(random() * 30), floor(random() * 200), gpu => floor(random() * 9) / 2,
                                        labels => CASE WHEN random() < 0.5 THEN '{ib}'::text[] END) AS available
FROM generate_series(1, 1500) i;
CREATE TEMP TABLE asked AS
SELECT make_resource_request(4 + floor(random() * 40), 30 + floor(random() * 200), gpu => floor(random() * 7) / 2,
                             labels => CASE WHEN random() < 0.7 THEN '{ib}'::text[] END) AS request
FROM generate_series(1, 25);
CREATE TEMP TABLE ours AS SELECT * FROM resource_stranded((SELECT resource_pool_agg(name, available) FROM free), ARRAY(TABLE asked));
SELECT count(*) FILTER (WHERE ours.stranded > 0) > 500 AND count(*) FILTER (WHERE ours.stranded = 0) > 500 AS both_kinds,
       bool_and((ours.available, ours.stranded) IS NOT DISTINCT FROM (plain.amount, plain.stranded)) AS same
FROM ours FULL JOIN (
    SELECT name AS node, resource, amount, CASE WHEN bool_or(available @> request) THEN 0 ELSE amount END AS stranded
    FROM free, unnest('{cpu,memory,gpu}'::text[]) resource, resource_amount(available, resource) amount, asked
    WHERE amount > 0 AND resource_amount(request, resource) > 0 GROUP BY 1, 2, 3) plain USING (node, resource);

-- stopped_by is the need that keeps the most of those requests off.
SELECT bool_and(stopped_by = (SELECT s.resource FROM asked, resource_shortfall(free.available, request) s
                              WHERE resource_amount(request, 'gpu') > 0 GROUP BY 1
                              ORDER BY count(*) DESC, array_position('{cpu,memory,gpu}', s.resource) LIMIT 1)) AS same
FROM ours JOIN free ON name = node WHERE resource = 'gpu' AND stranded > 0;

-- Jobs against nodes in partitions.
SELECT resource_pool_agg(name, resource_offer(total, partitions)) AS pool FROM read_nodes($$Node,Cores,Memory (GB),GPUs,GPU type,Features,Partitions
c[1-2],32,128,,,ib,batch
c3,16,128,,,,batch
g1,32,256,4,A100,ib,gpu
g2,16,96,2,V100,,"gpu,debug"$$) \gset
SELECT request, partition, f.* FROM (VALUES
    ('cpu=1,license/x=1'::resource_request, 'batch', NULL::jsonb), ('mem=200G', 'batch', NULL), ('mem=200G', 'batch,gpu', NULL),
    ('mem=200G', NULL, NULL), ('mem=200G', 'batch', '{"partitions":["gpu"]}'), ('cpu=1', 'typo', NULL),
    ('cpu=1,mem=200G,gpu:v100=1', 'gpu', NULL), ('cpu=64,gpu=1', 'batch', NULL), ('cpu=1', 'debug', '{"labels":["ib"]}'),
    ('cpu=96,node=3', 'batch', NULL), ('cpu=96,node=3', 'batch,gpu', NULL), (NULL, 'batch', NULL)) v (request, partition, details),
    resource_fit_job(:'pool', request, partition, details) f;

-- A job that may spread has batch's 32, 32 and 16 cpus, and 128G on each.
SELECT request, details, fits, stopped_by, detail FROM (VALUES
    ('cpu=80'::resource_request, '{"span":true}'::jsonb), ('cpu=81', '{"span":true}'), ('cpu=80', '{"span":true,"max_nodes":2}'),
    ('cpu=72', '{"span":true,"cpus_per_task":12}'), ('cpu=6,mem=360G', '{"span":true,"memory_per_cpu":true}'),
    ('cpu=7,mem=420G', '{"span":true,"memory_per_cpu":true}'), ('cpu=6,mem=360G', '{"span":true}')) v (request, details),
    resource_fit_job(:'pool', request, 'batch', details);

-- Nodes that tell no partitions are in all.
SELECT fits FROM resource_fit_job((SELECT resource_pool_agg('a', resource_offer('cpu=1', NULL))), 'cpu=1', 'batch');
SELECT partitions, resource_offer('cpu=4,gpu=[0]', partitions) @> resource_ask('cpu=8,gpu=2,node=2', 'a,b') AS fits
FROM (VALUES ('{b}'::text[]), ('{c}'), ('{}')) v (partitions);

-- Files of nodes as people write them.
SELECT name, total FROM read_nodes(E'sn,cpu_milli,memory_mib,gpu,model\na,32000,262144,0,\nb,500,8192,2,Tesla T4');
SELECT name, total FROM read_nodes(E'Hostname;CPU cores;RAM in GB;tmp [TB]\nn[01-02];8;187,5;1\nm;8;1 TB;');
SELECT name, total FROM read_nodes(E'name,cpus,mem_gb\na,8,"1,024"\nb,8,1.5');
SELECT name, total FROM read_nodes(E'name,cpus,Speicher,Gres,Count\na,8,64,gpu:2,4\nb,8,64,,1');
SELECT name, total FROM read_nodes(E'name,memory\na,256');
SELECT * FROM read_nodes(E'name,cpus,mem_gb,mem_mb\na,8,1,1024');
SELECT * FROM read_nodes(E'name,cpus,mem,gpu_type\na,8,8G,A100');
SELECT * FROM read_nodes(E'name,cpus,mem\nn[1-2],8,8G\nn2,8,8G');
SELECT * FROM read_nodes(E'name,cpus,mem\nn[1-,8,8G');
SELECT * FROM read_nodes(E'name,cpus,mem\nn,8,lots');
