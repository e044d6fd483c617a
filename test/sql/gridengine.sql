\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;
SET intervalstyle = postgres;

-- Reruns and an array's tasks are jobs. Parallel tasks are not, nor are attempts that have no time.
\set log `cat test/data/gridengine/accounting`
\set json `cat test/data/gridengine/accounting.jsonl`
SELECT file_format(:'log'), job_id, raw_id, share, account, partition, state, started, elapsed, time_limit, allocation FROM read_jobs(:'log');
SELECT file_format(:'json'), count(*), count(*) FILTER (WHERE to_jsonb(a) - '{fields,line}'::text[] = to_jsonb(b) - '{fields,line}'::text[]) AS equal
FROM read_jobs(:'log') WITH ORDINALITY a FULL JOIN read_jobs(:'json') WITH ORDINALITY b USING (ordinality);
SELECT job_id, fields FROM read_jobs(replace(:'json', 'pe_taskid', 'pe_task_id')) WHERE raw_id = 1;
SELECT count(*) FROM read_jobs(E'# Version: 8.1.9\n# DO NOT MODIFY THIS FILE MANUALLY!\n');

CREATE FUNCTION pg_temp.record(times text DEFAULT '100:200:3800', outcome text DEFAULT '0:0', category text DEFAULT 'NONE', name text DEFAULT 'sim')
RETURNS text RETURN format('all.q:n1:staff:ana:%s:7:sge:0:%s:%s:60:%sNONE:science:smp:4:0:0:0:0:%s:0.0:NONE:0', name, times, outcome, repeat('0:', 17), category);

-- Later releases add fields, and count milliseconds or microseconds. A start may precede the submission.
SELECT width, count(*) FROM unnest('{43,45,46,47,52,74}'::int[]) width, read_jobs(pg_temp.record() || repeat(':x', width - 43)) GROUP BY 1 ORDER BY 1;
SELECT submitted, started, elapsed FROM unnest(ARRAY[
    '1793577601:1793577600:1793577660', '1793577600001:1793577600500:1793577660000', '1793577600000001:1793577600500000:1793577660000000',
    '1793577600:0:0', '1793577600:1793577700:1793577650']) times, read_jobs(pg_temp.record(times));

SELECT outcome, limited, state FROM unnest('{0:0,0:1,25:99,37:137,100:137}'::text[]) outcome, unnest('{3600,7200}'::int[]) limited,
    read_jobs(pg_temp.record(outcome => outcome, category => '-l h_rt=' || limited)) WHERE limited = 3600 OR outcome ~ '^100';

-- Memory is per slot, and GPUs are per job. Soft requests do not count.
SELECT category, time_limit, request FROM unnest(ARRAY[
    '-l h_vmem=1G,gpu=2', '-l h_vmem=1g,s_rt=60', '-U a -l h_vmem=8G,m_mem_free=0.500G -pe smp 4', '-l h_rt=100:00:00,mem_free=1M', '-l h_rt=1::1',
    '-l h_rt=INFINITY,gpu=TRUE', '-l ngpus=1 -soft -l h_vmem=1G']) category, read_jobs(pg_temp.record(category => category));
SELECT share FROM read_jobs(pg_temp.record(), '{"roles":{"share":"department"}}');

-- A damaged record is refused.
SELECT FROM read_jobs(pg_temp.record() || E'\n' || left(pg_temp.record(), 50), '{"file":"accounting"}');
SELECT FROM read_jobs(pg_temp.record(name => 'a:b'));
SELECT FROM read_jobs(pg_temp.record(name => 'a:1'));
SELECT FROM read_jobs(pg_temp.record('100:soon:300'));
SELECT FROM read_jobs(pg_temp.record() || 'all.q:n1');
SELECT FROM read_jobs(pg_temp.record(category => '-l h_vmem=4X'));
SELECT FROM read_jobs(:'json' || E'\n{"job_number":9,"owner":"ana"}');
SELECT FROM read_jobs(left(:'json', -9));

-- A user under a project is project/user, whatever lies between. The root is not a share.
\set tree `cat test/data/gridengine/sharetree`
SELECT file_format(:'tree'), name, parent, weight, options FROM read_shares(:'tree');

-- Projects and users get their names before groupings do.
SELECT name, parent FROM read_shares(replace(replace(:'tree', 'people', 'soil'), 'seniors', 'ana'));

SELECT FROM read_shares(replace(:'tree', 'id=8', 'id=7'));
SELECT FROM read_shares(replace(:'tree', '7,8', '7,9'));
SELECT FROM read_shares(replace(:'tree', '7,8', '7,8,0'));
SELECT FROM read_shares(replace(:'tree', '7,8', '7'));
SELECT FROM read_shares(replace(:'tree', E'shares=30\n', ''));
