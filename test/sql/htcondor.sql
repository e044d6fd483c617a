\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = 'ISO';
SET intervalstyle = 'postgres';
\set history `cat test/data/htcondor/history`
\set lines `cat test/data/htcondor/history.jsonl`
\set queue `cat test/data/htcondor/queue`
\set groups `cat test/data/htcondor/groups.conf`

-- Two submit hosts may each have a job 7.0.
SELECT file_format(:'history'), line, cluster, job_id, name, owner, account, share, state FROM read_jobs(:'history');

-- Job 8.0 ran for an hour, and was then held until it was removed.
SELECT job_id, submitted::time, started::time, ended::time, elapsed, time_limit FROM read_jobs(:'history');

-- An expression is unknown, and a parallel job has its request in each slot.
SELECT job_id, cpus, nodes, request, allocation, fields ->> 'RequestMemory' AS as_written FROM read_jobs(:'history');

-- Every form gives the same jobs, and so does a history twice over.
SELECT form, file_format(file), count(*), count(*) FILTER (WHERE to_jsonb(j) - 'line' IN (SELECT to_jsonb(h) - 'line' FROM read_jobs(:'history') h)) AS same
FROM (VALUES ('-long', regexp_replace(:'history', '^\*\*\*.*', '', 'gn')), ('-jsonl', :'lines'),
             ('-json', E'[\n' || replace(:'lines', E'\n', E'\n,\n') || E'\n]'), ('twice', :'history' || E'\n' || :'history'),
             ('other case', replace(replace(:'history', 'RequestCpus = ', 'requestcpus='), 'ClusterId', 'ClusterID'))) f (form, file),
     read_jobs(file) j
GROUP BY 1, 2 ORDER BY form COLLATE "C";
SELECT file_format('[]'), count(*) FROM read_jobs(E'[\n]\n');

-- In the queue, a job that waits again has no start.
SELECT job_id, state, reason, started::time, elapsed, cpus, allocation, details FROM read_jobs(:'queue');

-- The last value of an attribute wins. Cpus that are an expression are unknown.
\set ad 'ClusterId = 1\nProcId = 0\nQDate = 1000\nJobStatus = 1\nRequestCpus = 1\n'
SELECT state, cpus, amount FROM read_jobs(:'ad' || E'JobStatus = 3\nRequestCpus = Cpus / 2');

-- The history of runs has a row for each, and its last is the job that the plain history has.
SELECT state, elapsed FROM read_jobs(
    :'ad' || E'JobStatus = 2\nJobCurrentStartDate = 2000\nEpochWriteDate = 2001\n*** SPAWN ClusterId=1\n' ||
    :'ad' || E'JobStatus = 2\nJobCurrentStartDate = 2000\nEpochWriteDate = 2060\n*** EPOCH ClusterId=1\n' ||
    E'ClusterId = 1\nProcId = 0\nEpochWriteDate = 3001\n\n' ||
    :'ad' || E'JobStatus = 2\nJobCurrentStartDate = 3000\nEpochWriteDate = 3120\nExitCode = 0\n*** EPOCH ClusterId=1\n' ||
    :'ad' || E'JobStatus = 4\nJobCurrentStartDate = 3000\nCompletionDate = 3120');

-- A damaged ad is refused, with its line.
\set options '{"file": "history"}'
SELECT FROM read_jobs(:'ad' || 'nonsense', :'options');
SELECT FROM read_jobs(:'ad' || 'Owner = "an', :'options');
SELECT FROM read_jobs(:'ad' || E'\n' || :'ad' || 'QDate = noon', :'options');
SELECT FROM read_jobs(:'ad' || 'JobStatus = 40', :'options');
SELECT FROM read_jobs(:'ad' || E'\nClusterId = 2', :'options');
SELECT FROM read_jobs(:'ad' || replace(:'ad', 'ProcId = 0', 'ProcId = 1'), :'options');
SELECT FROM read_jobs(:'lines' || E'\n{"ClusterId": 1}', :'options');

-- Quotas are never scaled up: what they leave has a share of its own. A group without its parent is dropped.
CREATE FUNCTION pg_temp.tree(config text) RETURNS share_tree
RETURN (SELECT share_tree_agg(name, parent, weight, options) FROM read_shares(config));
CREATE FUNCTION pg_temp.quotas(config text) RETURNS TABLE (name text, percent numeric, options jsonb) LANGUAGE sql AS
$$ WITH shares AS MATERIALIZED (SELECT * FROM read_shares(config))
   SELECT name, round(percent::numeric, 2), s.options
   FROM share_nodes((SELECT share_tree_agg(name, parent, weight, options) FROM shares)) JOIN shares s USING (name) ORDER BY name COLLATE "C" $$;
SELECT file_format(:'groups'), * FROM pg_temp.quotas(:'groups');

-- They are scaled down.
SELECT * FROM pg_temp.quotas(E'GROUP_NAMES = a, b, c\nGROUP_QUOTA_DYNAMIC_a = 0.9\nGROUP_QUOTA_DYNAMIC_b = 0.6');

-- Static quotas come first, and win over a group's dynamic one. Without surplus a quota is a ceiling.
\set mixed 'GROUP_NAMES = a a.x a.y b\nGROUP_QUOTA_a = 20\nGROUP_QUOTA_DYNAMIC_a = 0.9\nGROUP_QUOTA_a.x = 30\nGROUP_QUOTA_a.y = 10\n'
\set mixed :mixed 'GROUP_QUOTA_DYNAMIC_b = 0.5\nGROUP_ACCEPT_SURPLUS_a.y = true\n'
SELECT * FROM pg_temp.quotas(:'mixed' || 'FAIRSHARE_POOL_CPUS = 200');

-- Without the pool's size there is a warning, but what each is entitled to in a pool of 200 is the same.
SELECT name, steady FROM share_entitlements(pg_temp.tree(:'mixed'), (SELECT share_usage_agg('b', 'running', 1)), 200) ORDER BY name COLLATE "C";
SELECT * FROM pg_temp.quotas(E'GROUP_NAMES = a, b\nGROUP_QUOTA_a = 30\nNEGOTIATOR.GROUP_QUOTA_b = 10\nGROUP_QUOTA_b = 99');

-- What cannot be worked out is refused.
SELECT FROM read_shares(E'GROUP_NAMES = a\nGROUP_QUOTA_DYNAMIC_a = 75');
SELECT FROM read_shares(E'GROUP_NAMES = a\nGROUP_QUOTA_a = $(ELSEWHERE)');
SELECT FROM read_shares(E'GROUP_NAMES = a\nif defined X\nGROUP_QUOTA_a = 1\nendif');
SELECT FROM read_shares(E'GROUP_NAMES = $(A)\nA = $(B)\nB = $(A)');
SELECT FROM read_shares(E'GROUP_NAMES = a\n' || repeat(E'GROUP_NAMES = $(GROUP_NAMES) $(GROUP_NAMES)\n', 40));
