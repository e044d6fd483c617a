-- Random cases computed by the resource classes of the Scala library pityka/tasks.
CREATE TABLE cases (available resources, request resource_request, fits boolean, granted resources, left_after_request resources,
                    allocation resources, holds boolean, left_after_allocation resources, after_return resources, exhausted boolean);
\copy cases FROM 'resources/cases.csv' (FORMAT csv, HEADER match)

SELECT agree('fit, grant, take and give back', count(*), count(*) FILTER (
           WHERE available @> request = fits AND resource_grant(available, request) IS NOT DISTINCT FROM granted
             AND CASE WHEN fits THEN resource_take(available, request) END IS NOT DISTINCT FROM left_after_request
             AND resource_holds(available, allocation) = holds
             AND CASE WHEN holds THEN available - allocation END IS NOT DISTINCT FROM left_after_allocation
             AND available + allocation = after_return AND resource_exhausted(available, '{cpu,memory,scratch}') = exhausted), 300)
FROM cases;

-- Alibaba's GPU cluster, against a plain join.
CREATE TABLE nodes (sn text, cpu_milli int, memory_mib int, gpu int, model text);
CREATE TABLE pods (name text, cpu_milli int, memory_mib int, num_gpu int, gpu_milli int, gpu_spec text, qos text,
                   pod_phase text, creation_time text, deletion_time text, scheduled_time text);
\copy nodes FROM 'alibaba/openb_node_list_all_node.csv' (FORMAT csv, HEADER match)
\copy pods FROM 'alibaba/openb_pod_list_gpuspec33.csv' (FORMAT csv, HEADER match)
CREATE TABLE pool AS SELECT resource_pool_agg(sn, make_resources(cpu_milli / 1000.0, memory_mib, gpu => gpu,
                                                                 labels => array_remove(ARRAY[model], NULL))) AS pool FROM nodes;
CREATE VIEW requests AS SELECT *, make_resource_request(cpu_milli / 1000.0, memory_mib, gpu => num_gpu * gpu_milli / 1000.0,
                                                        labels => array_remove(ARRAY[gpu_spec], NULL)) AS request FROM pods;

SELECT agree('Alibaba''s fit counts', count(*), count(*) FILTER (WHERE resource_fit_count(pool, request) = plain
                                                                   AND (plain = 0) = (name = 'openb-pod-1639')), 8152)
FROM pool, requests p, LATERAL (
    SELECT count(*) FROM nodes n WHERE n.cpu_milli >= p.cpu_milli AND n.memory_mib >= p.memory_mib
       AND n.gpu * 1000 >= num_gpu * gpu_milli AND (gpu_spec IS NULL OR model = ANY (string_to_array(gpu_spec, '|')))) c (plain);

-- That pod is too large for the model that it names: it would fit on others.
SELECT agree('the pod that fits nowhere', count(*), count(*) FILTER (WHERE passing > 0 AND fit_without = CASE resource
           WHEN 'label=G2' THEN (SELECT count(*) FROM nodes WHERE cpu_milli >= 120000 AND memory_mib >= 737280 AND gpu >= 8)
           ELSE 0 END), 4)
FROM pool, requests, resource_explain(pool, request) WHERE name = 'openb-pod-1639';

-- Every TRES string that Slurm printed reads as both types, with its own cpu and GPU counts.
CREATE TABLE tres (line text);
\copy tres FROM PROGRAM 'grep -rhoE "([a-z][a-z0-9/:]*=[0-9.]+[KMGT]?,)*cpu=[0-9]+(,[a-z][a-z0-9/:]*=[0-9.]+[KMGT]?)*" slurm | sort -u'
SELECT agree('TRES strings', count(*), count(*) FILTER (
           WHERE line::resource_request::resources = line::resources
             AND resource_amount(line::resources, 'cpu') = substring(line FROM 'cpu=(\d+)')::int
             AND resource_amount(line::resources, 'gpu') = coalesce(substring(line FROM 'gpu=(\d+)')::int, 0)), greatest(count(*), 40))
FROM tres;
