-- A real Slurm cluster's output, in every spelling.
SET timezone = 'UTC';
CREATE TABLE files (name text, content text);
\copy files FROM PROGRAM 'cd slurm && for f in *.psv *.txt *.cfg rollup/*; do printf "%s,\"" $f; sed s/\"/\"\"/g $f; echo \"; done' (FORMAT csv)
CREATE FUNCTION file(wanted text) RETURNS text RETURN (SELECT content FROM files WHERE name = wanted);

-- The files were made seconds apart, so what is still running has run for longer in some.
CREATE VIEW jobs AS
SELECT f.name AS file, raw_id, submitted, (job_id, j.name, owner, account, share, partition, qos, state, eligible, started, ended,
       CASE WHEN state <> 'RUNNING' THEN elapsed END, time_limit, tasks, nodes, cpus, request, allocation, fields -> 'ExitCode')::text AS job
FROM files f, sacct_jobs(content) j WHERE f.name ~ '^sacct(-X|\.psv)' AND f.name !~ 'by-id';
SELECT agree(other.file, count(*), count(*) FILTER (WHERE other.job IS NOT DISTINCT FROM plain.job), 51)
FROM jobs plain JOIN jobs other USING (raw_id, submitted) WHERE plain.file = 'sacct-X.psv' AND other.file <> plain.file GROUP BY other.file;

SELECT agree('pending arrays in ' || f, count(*), count(*) FILTER (WHERE (job_id, tasks) IN (('21_[1-5]', 5), ('30_[3-9%2]', 7)) AND started IS NULL), 2)
FROM unnest('{sacct-X-by-id.psv,sacct-X-by-id-full-array.psv}'::text[]) f, sacct_jobs(file(f)) WHERE tasks > 1 GROUP BY f;

-- The same file with its columns turned round, so that the name comes late.
SELECT agree('any field order', count(*), count(*) FILTER (WHERE a IS NOT DISTINCT FROM b), 52)
FROM sacct_jobs(file('sacct-X-unitsep.txt')) WITH ORDINALITY a
FULL JOIN sacct_jobs((
    SELECT string_agg((SELECT string_agg(f, '|' ORDER BY k DESC) FROM string_to_table(rtrim(line[1], E'\n'), E'\x1f') WITH ORDINALITY t (f, k)), E'\n' ORDER BY n)
    FROM regexp_matches(file('sacct-X-unitsep.txt'), E'(?:[^\x1f]*\x1f){21}[^\n]*\n', 'g') WITH ORDINALITY l (line, n))) WITH ORDINALITY b USING (ordinality);

SELECT agree('the share tree', count(*), count(*) FILTER (WHERE tree = first AND shares = 39), 7)
FROM (SELECT share_tree_agg(s.name, parent, weight, options)::text AS tree, count(*) AS shares,
             min(share_tree_agg(s.name, parent, weight, options)::text) OVER () AS first
      FROM files f, slurm_shares(content) s WHERE f.name ~ '^(sshare.*psv|assoc.psv|assoc-tree|sacctmgr)' GROUP BY f.name) t;

SELECT agree('cpu-seconds, against sreport', count(*), count(*) FILTER (WHERE used = f[6]::numeric), 18)
FROM (SELECT share, sum(cpus * extract(epoch FROM elapsed)) AS used FROM sacct_jobs(file('rollup/sacct-X-truncated.psv'))
      WHERE started IS NOT NULL GROUP BY 1) j
FULL JOIN (SELECT f FROM string_to_table(file('rollup/sreport-cpu.psv'), E'\n') line, string_to_array(line, '|') f WHERE f[1] = 'sitea' AND f[3] <> '') s
    ON share = f[2] || '/' || f[3];

-- sinfo knows nothing of m01's reserved memory.
SELECT agree('nodes', count(*), count(*) FILTER (
           WHERE (a.state, a.partitions) = (b.state, b.partitions) AND a.total + CASE name WHEN 'm01' THEN 'memory=4000M'::resources ELSE '' END = b.total
             AND a.available + (SELECT sum(allocation) FROM sacct_jobs(file('sacct-X.psv')) j WHERE j.state = 'RUNNING' AND fields ->> 'NodeList' = a.name)
                 @> a.total::text::resource_request), 5)
FROM slurm_nodes(file('scontrol-nodes.txt')) a FULL JOIN slurm_nodes(file('sinfo-N.psv')) b USING (name);

\set swf `cat replay/kth/KTH-SP2.swf`
CREATE TABLE kth (job_id int, submit int, runtime int, estimate int, cpus int, user_id int);
\copy kth FROM 'replay/kth/jobs.csv' (FORMAT csv, HEADER match)
SELECT agree('the KTH log', count(*), count(*) FILTER (WHERE submit = submit_time AND k.user_id = coalesce(s.user_id, -1)
           AND runtime = CASE WHEN run_time > 0 AND coalesce(requested_cpus, allocated_cpus) > 0 THEN least(run_time, requested_time) ELSE 1 END), 28489)
FROM swf_jobs(:'swf') s FULL JOIN kth k USING (job_id);
