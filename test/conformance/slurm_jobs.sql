-- Slurm's jobs as text and as JSON, and public output with every field.
SET timezone = 'UTC';
SET client_min_messages = error;
CREATE TABLE files (name text, content text);
\copy files FROM PROGRAM 'for f in slurm-site/before/s[acq]* slurm-json/*job* slurm-json/sacct* slurm-public/*.psv slurm/squeue.psv slurm/sacct-X-by-id.psv; do printf "%s,\"" $f; sed s/\"/\"\"/g $f; echo \"; done' (FORMAT csv)
CREATE FUNCTION file(wanted text) RETURNS text RETURN (SELECT content FROM files WHERE name = wanted);
CREATE FUNCTION jobs(wanted text, without text[]) RETURNS TABLE (job_id text, job jsonb)
BEGIN ATOMIC SELECT job_id, to_jsonb(j) - '{cluster,fields,line}'::text[] - without FROM read_jobs(file('slurm-site/before/' || wanted)) j; END;

SELECT agree(text || ' and ' || json, count(*), count(*) FILTER (WHERE same), expected)
FROM (VALUES ('sacct.psv', 'sacct.json', '{}'::text[], 66), ('scontrol-jobs-detail.txt', 'squeue.json', '{elapsed}', 59),
             ('squeue-all.psv', 'squeue.json', '{elapsed,eligible,request,allocation,details}', 59)) p (text, json, without, expected),
     LATERAL (SELECT a.job = b.job FROM jobs(text, without) a FULL JOIN jobs(json, without) b USING (job_id)) c (same)
GROUP BY text, json, expected;

SELECT agree('the running jobs, against their nodes', count(*), count(*) FILTER (WHERE (held + available)::text = split_part(total::text, ',labels', 1)), 7)
FROM (SELECT key AS name, sum(value::resources) AS held FROM read_jobs(file('slurm-site/before/scontrol-jobs-detail.txt')), jsonb_each_text(details -> 'nodes') GROUP BY 1) h
JOIN read_nodes(file('slurm-site/before/scontrol-nodes.txt')) USING (name);

-- squeue does not say whether memory is for each cpu.
SELECT agree('squeue''s requests, against sacct''s', count(*), count(*) FILTER (WHERE same), 20)
FROM (SELECT bool_and(resource_amount(a.request, what) = resource_amount(b.request, what))
      FROM read_jobs(file('slurm/squeue.psv')) a JOIN read_jobs(file('slurm/sacct-X-by-id.psv')) b USING (raw_id), unnest('{cpu,memory,gpu}'::text[]) what
      WHERE what <> 'memory' OR a.cpus = a.nodes GROUP BY raw_id) c (same);

SELECT agree('the cpus of JSON from other sites', count(*), count(*) FILTER (WHERE cpus = theirs), 20)
FROM files f, LATERAL (
    SELECT j.cpus, coalesce(job #>> '{cpus,number}', job #>> '{tres,allocated,0,count}')::bigint
    FROM read_jobs(content) j FULL JOIN jsonb_array_elements(content::jsonb -> 'jobs') job ON raw_id = (job ->> 'job_id')::bigint) c (cpus, theirs)
WHERE f.name ~ '^slurm-json';

SELECT agree('every field, and --units', count(*), count(*) FILTER (WHERE cpus * extract(epoch FROM elapsed) = extract(epoch FROM slurm_duration(fields ->> 'CPUTime')) AND owner ~ '^user\d+$'), 3)
FROM files f, read_jobs(content) WHERE f.name ~ '^slurm-public';
