\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;
SET intervalstyle = postgres;

-- A run is an E record, or an R record that has an end. One that comes twice counts once, and an array as a whole not at all.
\set log `cat test/data/pbs/accounting/*`
SELECT file_format(:'log'), job_id, raw_id, cluster, share, account, partition, state, started, elapsed, time_limit, allocation FROM read_jobs(:'log');
SELECT count(*) FROM read_jobs(:'log' || E'\n' || :'log');

CREATE FUNCTION pg_temp.ended(message text, id text DEFAULT '1.head') RETURNS text
RETURN format('11/02/2026 10:00:00;E;%s;user=ana ctime=100 start=200 end=3800 %s', id, message);

-- Cpus are those of the vnodes, else of the hosts, else of the request.
SELECT message, cpus, nodes, request, allocation FROM unnest(ARRAY[
    'exec_host=a/0*0 exec_vnode=(a[0]:ncpus=24:ngpus=2+a[1]:mem=1024kb:ncpus=24) Resource_List.select=1:ncpus=48:ngpus=2',
    'exec_host=a/0*8+b/0*8+a/1 Resource_List.select=2:ncpus=8:mem=1GB+mem=1gb',
    'exec_host=a/0-1,5+b/3 Resource_List.ncpus=1 Resource_List.nodes=a:ppn=3+b Resource_List.pmem=512mb',
    'exec_host=a/0*0 Resource_List.ncpus=6 Resource_List.nodect=1 Resource_List.ngpus=3 Resource_List.mem=1mw',
    'Resource_List.nodes=4:ppn=8:gpus=2:fast+1:ppn=2#shared Resource_List.mem=2048b',
    'Resource_List.nodes=1 Resource_List.procs=12',
    '']) message, read_jobs(pg_temp.ended(message));

-- The two families differ in what a status means. A signal at the time limit is a timeout.
SELECT status, pro.state AS pro, torque.state AS torque
FROM unnest('{0,1,-1,-3,-10,-11,-14,-27,-29,265,271,271 Resource_List.walltime=3600}'::text[]) status,
     read_jobs(pg_temp.ended('exec_vnode=(a:ncpus=1) Exit_status=' || status)) pro, read_jobs(pg_temp.ended('Exit_status=' || status)) torque;

-- Values may hold blanks, semicolons, equal signs and quotes.
SELECT name, account, fields FROM unnest(ARRAY[
    'jobname=a;b=c account="x y end=1" group=g', $$jobname='say "x" twice' project=p$$, 'jobname=two words group=g project=_pbs_project_default']) message,
    read_jobs(pg_temp.ended(message));

-- Servers and tasks keep jobs apart.
SELECT job_id, raw_id, cluster
FROM read_jobs((SELECT string_agg(pg_temp.ended('', id), E'\n') FROM unnest('{1.a,1.b,1,1[1].a,1[2].a,1-3.a,2[1].a,1[].a,1.a}'::text[]) id));

-- A job that never ran has no allocation, and Torque's R has no run.
SELECT job_id, started, request, allocation
FROM read_jobs(E'11/02/2026 10:00:00;R;1.a;\n11/02/2026 10:00:00;E;2.a;user=ana ctime=100 start=0 end=300 Resource_List.ncpus=2');

-- Roles may be given to the file's own keys.
SELECT share, elapsed FROM read_jobs(pg_temp.ended('group=g resources_used.walltime=00:10:00'),
                                     '{"roles":{"share":"group:user","elapsed":"resources_used.walltime"}}');

-- A damaged record is refused.
SELECT FROM read_jobs(pg_temp.ended('') || E'\nnonsense', '{"file":"20261102"}');
SELECT FROM read_jobs('11/02/2026 10:00:00;E;1.a;user=ana start=200');
SELECT FROM read_jobs('11/02/2026 10:00:00;S;1.a;user=a' || pg_temp.ended(''));
SELECT FROM read_jobs(pg_temp.ended('', 'x'));
SELECT FROM read_jobs(pg_temp.ended('etime=soon'));
SELECT FROM read_jobs(pg_temp.ended('account="a b'));
SELECT FROM read_jobs(pg_temp.ended('exec_host=a/3-1'));
SELECT FROM read_jobs(pg_temp.ended('Resource_List.mem=4xb'));
SELECT FROM read_jobs(pg_temp.ended('Resource_List.walltime=1:2:3:4'));
SELECT FROM read_jobs(pg_temp.ended('Resource_List.nodes=999999999999999999:ppn=99'));

-- However a host's cpus are listed, they add up.
SELECT FROM setseed(0.1);
SELECT count(*), count(*) FILTER (WHERE cpus = total) AS equal
FROM (SELECT sum(n) AS total, string_agg(format((ARRAY['h%s/0*%s', 'h%s/1-%s'])[1 + host % 2], host, n), '+') AS hosts
      FROM (SELECT job, host, 1 + floor(random() * 64)::int AS n FROM generate_series(1, 50) job, generate_series(1, job) host) h GROUP BY job) j,
     read_jobs(pg_temp.ended('exec_host=' || hosts));

-- The tree. A comment is no header, and the group of the unlisted is there if it has members.
\set tree `cat test/data/pbs/resource_group`
SELECT file_format(:'tree'), name, parent, weight FROM read_shares(:'tree' || E'\ndee 30 unknown 5 # a guest');
SELECT FROM read_shares(E'a 1 root 1\na 2 root 1');
SELECT FROM read_shares(E'a 1 root 1\nb 2 c 1');
SELECT FROM read_shares(E'a 1 root 1\nb 2 a');
SELECT FROM read_shares(E'a 1 root 1\nb 2 a many');
SELECT FROM read_jobs(:'tree');

-- A job's name cannot charge it to someone else.
SELECT owner, account, name
FROM read_jobs('11/02/2026 09:00:00;E;1.head;user=ana group=soil jobname=as user=ben group=marine queue=q start=1793606400 end=1793610000');
