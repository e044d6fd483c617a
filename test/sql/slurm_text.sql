\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;
SET intervalstyle = postgres;
CREATE TEMP TABLE files (name text, content text);
\copy files FROM PROGRAM 'cd test/data && for f in faults/sub* faults/all* faults/sacct* faults/squeue-g* faults/units* faults/nodes-1* faults/header-none* faults/quoted* faults/totalcpu* slurm/squeue.psv; do printf "%s,\"" ${f#*/}; sed s/\"/\"\"/g $f; echo \"; done' (FORMAT csv)
CREATE FUNCTION pg_temp.file(wanted text) RETURNS text RETURN (SELECT content FROM files WHERE name = wanted);

-- Any free text may hold the delimiter or a newline. The fields around it settle where it ends.
SELECT f.name AS file, j.name, share, cpus, fields FROM files f, read_jobs(content) j
WHERE f.name ~ '^(submitline|all-)' ORDER BY f.name COLLATE "C", job_id;

-- Only a field that is read must not stay in doubt. Between a name and a constraint, bars go to the constraint.
SELECT name, fields FROM read_jobs(E'JobID|JobName|ExitCode|Comment\n1|a|b|c|d');
SELECT name, account FROM read_jobs(E'JobID|JobName|Account|Comment\n1|a|b|c|d');
SELECT name, request FROM read_jobs(E'JOBID|ST|CPUS|NAME|FEATURES\n1|PD|1|a|b|(null)\n2|PD|1|scan|amd|big\n3|PD|1|x|y z|ib');

-- In any order of the columns after the id, and whatever the texts hold, no figure and no owner changes.
SELECT FROM setseed(0.7);
CREATE FUNCTION pg_temp.noise() RETURNS text VOLATILE
RETURN (SELECT string_agg((ARRAY['|', E'\n', ' ', 'zcat a.gz', ' | ', '"'])[1 + floor(6 * random())], '') FROM generate_series(1, 4));
CREATE FUNCTION pg_temp.outcome(file text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT string_agg(concat_ws(' ', job_id, share, state, elapsed, cpus), ', ') FROM read_jobs(file));
EXCEPTION WHEN data_exception THEN
    RETURN 'refused';
END $$;
WITH cells AS MATERIALIZED (
    SELECT trial, random() - (cells[1] = 'JobID')::int AS place, cells FROM generate_series(1, 300) trial, LATERAL (VALUES
        (ARRAY['JobID', '1', '2']), ('{State,RUNNING,CANCELLED by 0}'), ('{Elapsed,01:00:00,00:10}'), ('{AllocTRES,cpu=8,cpu=2}'),
        ('{Account,marine,soil}'), ('{User,olga,quin}'), (ARRAY['JobName', 'a b' || pg_temp.noise() || trial || ' c', 'd e']),
        (ARRAY['SubmitLine', 'sbatch x', 'srun y ' || pg_temp.noise() || trial || ' z'])) c (cells)),
trials AS (
    SELECT pg_temp.outcome(concat_ws(E'\n', string_agg(cells[1], '|' ORDER BY place), string_agg(cells[2], '|' ORDER BY place),
                                     string_agg(cells[3], '|' ORDER BY place))) AS outcome
    FROM cells GROUP BY trial)
SELECT outcome, count(*) FROM trials GROUP BY outcome;

-- A name of 100,000 bars is a name.
SELECT length(name), state FROM read_jobs(E'JobID|JobName|State|Comment\n1|' || repeat('a|', 100000) || 'a|RUNNING|');

-- A job that waits with 0 cpus has not told how many it wants.
SELECT job_id, cpus, amount FROM read_jobs(pg_temp.file('sacct-default-pending.psv'));

-- GPUs come from a TRES list, else from what was asked for each node or task, else from AllocGRES.
SELECT sum(allocation) FROM read_jobs(pg_temp.file('squeue-gpus.psv'));
SELECT allocation FROM read_jobs(pg_temp.file('allocgres.psv'));
SELECT request FROM read_jobs($$JOBID|ST|NODES|CPUS|TASKS|TRES_PER_NODE|TRES_PER_JOB|TRES_PER_TASK
1|PD|2|2|2|gres:gpu:A100:2|N/A|N/A
2|PD|2|2|2|N/A|gres/gpu:3|N/A
3|PD|1|8|4|N/A|N/A|cpu=2,gres/gpu:2080ti=1
4|PD|1|1|1|gpu|N/A|N/A
5|PD|1|1|1|gpu(IDX:0-1,3)|N/A|N/A$$);

-- These five ask for more cpus, memory, scratch or GPUs than any node has.
SELECT name, request FROM read_jobs(pg_temp.file('squeue.psv')) WHERE raw_id BETWEEN 50 AND 54 ORDER BY raw_id;

-- A constraint is read from left to right. What only some of the nodes must have is no condition.
SELECT fields ->> 'Constraints' AS constraints, details -> 'labels' AS labels FROM read_jobs($$JobID;ReqCPUS;Constraints
1;1;a&b
2;1;[a|b]
3;1;x86&(32gb|48gb)
4;1;a|b&c
5;1;(a&b)|c
6;1;[a*2&b*4]&c
7;1;(a$$);

-- squeue's codes are states, and its two ids may come in either order.
SELECT job_id, raw_id, state FROM read_jobs(E'JOBID|JOBID|ST\n1|1|OOM\n2|2|NF\n3|3|PR\n4|4|RQ\n5_1|6|SE\n7|5_2|DL');

-- 0.00G is a count too small to show.
SELECT f.name AS file, nodes, cpus FROM files f, read_jobs(content) WHERE f.name ~ '^(units|nodes)' ORDER BY 1;
SELECT nodes FROM read_jobs(E'JobID|NNodes\n1|1.50K\n2|0.00K\n3|2K');

SELECT share, cpus, elapsed FROM read_jobs(pg_temp.file('header-none.psv'), '{"columns": "JobID,User,Account,State,Start,End,Elapsed,AllocCPUS"}');
SELECT share, allocation FROM read_jobs(pg_temp.file('quoted.csv'));
SELECT slurm_duration(fields ->> 'TotalCPU') FROM read_jobs(pg_temp.file('totalcpu.psv'));

-- ReqGRES may say what it is for, and AllocGRES may have the GPUs' number anywhere in its list.
SELECT job_id, request, allocation FROM read_jobs($$JobID|State|Start|Elapsed|AllocCPUS|NNodes|ReqGRES|AllocGRES
1|RUNNING|2026-11-02T08:00:00|01:00:00|4|2|PER_NODE:gpu:3|
2|RUNNING|2026-11-02T08:00:00|01:00:00|4|2|PER_JOB:gpu:a100:3|
3|RUNNING|2026-11-02T08:00:00|01:00:00|4|2|PER_TASK:gpu:1|mic:1,7696487:4$$);

-- A list of nodes that cannot be read costs the job nothing else.
SELECT job_id, cpus, fields FROM sacct_jobs(E'JobID|State|AllocCPUS|NodeList\n1|RUNNING|4|c[01-04,0+\n2|RUNNING|8|bgq[0000x0011]');

-- squeue -r gives each waiting task its array's number. They are three jobs, also beside the array's own row.
SELECT job_id, raw_id, tasks FROM read_jobs($$JOBID|JOBID|STATE|SUBMIT_TIME|CPUS
33_[1-3]|33|PENDING|2026-12-25T16:00:00|2
33_1|33|PENDING|2026-12-25T16:00:00|2
33_2|33|PENDING|2026-12-25T16:00:00|2
33_3|33|PENDING|2026-12-25T16:00:00|2$$) ORDER BY 1;
SELECT job_id, raw_id FROM read_jobs($$JOBID|ARRAY_JOB_ID|ARRAY_TASK_ID|STATE|CPUS
33|33|1|PENDING|2
33|33|2|PENDING|2$$);

-- GPUs for each task need the number of tasks.
SELECT job_id, request FROM read_jobs($$JOBID|ST|CPUS|CPUS_PER_TASK|TRES_PER_TASK
1|PD|8|2|gres/gpu:1
2|PD|1|N/A|gres/gpu:1
3|PD|8|N/A|gres/gpu:1$$);

-- A name that imitates scontrol's record does not pass in silence.
SELECT job_id FROM read_jobs('JobId=1 JobName=a UserId=bob GroupId=g UserId=eve(1) GroupId=h(1) JobState=PENDING NumCPUs=1 Command=x');
