\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = 'ISO';
SET intervalstyle = 'postgres';
\set log `cat test/data/lsf/lsb.acct`
SELECT split_part(:'log', E'\n', 1) AS first, split_part(:'log', E'\n', 2) AS second \gset

-- Each task and each run is a job. Tasks that never started share a row, and other events are passed over.
SELECT file_format(:'log'), line, job_id, raw_id, tasks, name, share, partition, state FROM read_jobs(:'log');
SELECT job_id, submitted::time, started::time, ended::time, elapsed, time_limit FROM read_jobs(:'log');

-- Cpus are the slots on its hosts. Memory without a unit or a scope is as LSF's defaults have it.
SELECT job_id, cpus, nodes, request, allocation FROM read_jobs(:'log');
SELECT rusage, allocation
FROM unnest(ARRAY['mem=2G/host', 'mem=2G/job', 'mem=2G', 'mem=2000/job', 'mem=(2G 1G)/job', 'mem=2G/job || mem=1G/job']) rusage,
     read_jobs(regexp_replace(:'second', 'mem=[^,:\]]*', rusage, 'g'));

-- GPUs are for each host, unless it says otherwise.
SELECT rusage, resource_amount(allocation, 'gpu') AS gpus
FROM unnest(ARRAY['2.00', '2.00/host', '1/task']) rusage, read_jobs(replace(:'second', 'physical=2.00', 'physical=' || rusage));

-- The other fields can take a role.
SELECT share, jsonb_pretty(fields) FROM read_jobs(:'first', '{"roles": {"share": "charged_path"}}');

-- A log twice over has the same jobs. So has one with more blanks, or with line ends in a command.
SELECT count(*), sum(cpus * elapsed)
FROM unnest(ARRAY[:'log', :'log' || E'\n' || :'log', replace(:'log', ' 1001 ', '  1001  '), replace(:'log', './run', E'a\n\nb')]) WITH ORDINALITY f (file, n),
     read_jobs(file)
GROUP BY n ORDER BY n;

-- A damaged record is refused, with its line.
\set options '{"file": "lsb.acct"}'
SELECT FROM read_jobs(:'first' || E'\n' || left(:'second', 60), :'options');
SELECT FROM read_jobs(left(:'first', 18) || E'\n' || :'second', :'options');
SELECT FROM read_jobs(left(:'first', -1) || :'second', :'options');
SELECT FROM read_jobs(:'first' || :'second', :'options');
SELECT FROM read_jobs(:'first' || E'\nnonsense', :'options');
SELECT FROM read_jobs(replace(:'second', ' 1772409600 0 0 ', ' noon 0 0 '), :'options');
SELECT FROM read_jobs(replace(:'second', '"" "1772409600.12" 0 2', '"" "1772409600.12" 0 4000000000'), :'options');
SELECT FROM read_jobs(replace(:'second', ' 32 1.0 ', ' 4 1.0 '), :'options');
