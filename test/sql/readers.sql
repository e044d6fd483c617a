\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;
SET intervalstyle = postgres;

-- Steps are skipped, a name keeps its bars and newlines, and a job that never ran has no start and
-- shows what it asked for. A title, a byte order mark and CRLF change nothing.
\x on
SELECT * FROM sacct_jobs(E'\uFEFF$ sacct -P -o JobID,User\r\n\r\n'
    'jobid|JobIDRaw|JobName|User|Account|State|Submit|Start|End|Elapsed|Timelimit|AllocCPUS|ReqTRES|AllocTRES|ExitCode\r\n'
    '13_0|24|a|b\nc|ana|hep|CANCELLED by 0|2026-01-01T10:00:00|1767258060|Unknown|00:00:05|2-00:00:00|4|cpu=3|cpu=4,mem=1G,node=1|0:0\r\n'
    '13_0.batch|24.batch|batch||hep|CANCELLED|1|1|1|00:00:05||4||cpu=4|0:0\r\n'
    '26_[4-400:3,500%1]|26|x|ben|hep|FAILED|1767258000|1767258000|1767258000|00:00:00|Partition_Limit|64|cpu=2||1:0\r\n', 'Europe/Zurich');
\x off

-- Old releases give memory per cpu or per node.
SELECT job_id, resource_amount(request, 'memory') / 1024 ^ 2 AS mebibytes
FROM sacct_jobs(E'JobID|AllocCPUS|NNodes|ReqMem\n1|4|1|1500Mc\n2|3|3|2Gn\n3|1|1|0n\n4|1|1|');

-- Durations are Slurm's, not PostgreSQL's. Columns may be named instead of a header.
SELECT extract(epoch FROM elapsed) AS seconds, time_limit, tasks
FROM sacct_jobs(E'1|1-02:00:00|90\n2|02:03:04|UNLIMITED\n3_[1,3,...]|02:03.500|', columns => '{JobID,Elapsed,TimelimitRaw}');

-- Suspension is not charged (8 core-hours), a requeued run is (8), a resized job's first stretch
-- counts once (180 seconds), and an id that comes again is another job.
SELECT job_id, count(DISTINCT submitted) AS rows, sum(cpus * extract(epoch FROM elapsed)) AS cpu_seconds FROM sacct_jobs($$
JobID|State|Submit|Start|End|Elapsed|AllocCPUS
4|COMPLETED|2026-01-01T00:00:00|2026-01-01T00:00:00|2026-01-01T10:00:00|02:00:00|4
9|REQUEUED|2026-01-01T00:00:00|2026-01-01T00:00:00|2026-01-01T01:00:00|01:00:00|2
9|COMPLETED|2026-01-01T01:00:00|2026-01-01T02:00:00|2026-01-01T05:00:00|03:00:00|2
5|RESIZING|2026-01-01T00:00:00|2026-01-01T00:00:00|2026-01-01T00:00:10|00:00:10|8
5|COMPLETED|2026-01-01T00:00:10|2026-01-01T00:00:00|2026-01-01T00:01:00|00:01:00|2
6|RESIZING|2026-01-01T00:00:00|2026-01-01T00:00:00|2026-01-01T00:00:10|00:00:10|8
6|COMPLETED|2026-01-01T00:00:00|2026-01-01T00:00:00|2026-01-01T00:01:00|00:01:00|2
7|COMPLETED|2026-01-05T00:00:00|2026-01-05T00:00:00|2026-01-05T00:00:01|00:00:01|1
7|COMPLETED|2026-06-05T00:00:00|2026-06-05T00:00:00|2026-06-05T00:00:01|00:00:01|1
$$) GROUP BY 1 ORDER BY 1;

-- When summer time ends, the elapsed time tells which 02:50 is meant. A name may be the last field.
SELECT started, ended, name FROM sacct_jobs(E'JobID;Start;End;Elapsed;JobName\n1;2026-10-25T02:50:00;2026-10-25T02:10:00;20:00;two\nlines\n', 'Europe/Zurich');

-- A constraint may hold bars too, unless another field is then in doubt. squeue's codes are states.
SELECT name, state, fields FROM sacct_jobs(E'JobID|JobName|ST|Constraints\n1|a|b|R|x\n2|a|PD|x|y');
SELECT * FROM sacct_jobs(E'JobID|Constraints|User|JobName\n5|a100|h100|bob|train');
SELECT * FROM sacct_jobs('JobID', '+02:00');

-- A line that the job's name cannot explain is an error with its number.
\set header '\'JobID|JobName|User|State|Elapsed\n1|a|ana|RUNNING|00:01\n\''
SELECT count(*) FROM sacct_jobs(:header || '2|a|ana|RUNNING|00:01|extra');
SELECT count(*) FROM sacct_jobs(:header || E'2|a|ana\n3|a|ana|RUNNING|00:01');
SELECT count(*) FROM sacct_jobs(:header || E'2|a|ana|RUNNING\n3|a|ana|RUNNING');
SELECT count(*) FROM sacct_jobs(:header || 'x|a|ana|RUNNING|00:01');
SELECT count(*) FROM sacct_jobs(E'JobID|Start\n1|2026-02-30T00:00:00');
SELECT count(*) FROM sacct_jobs(E'JobID|AllocTRES\n\n1|mem=1X');
SELECT count(*) FROM sacct_jobs(E'User|Start\nana|1');
SELECT count(*) FROM sacct_jobs('name,weight');
\set fixed `cat test/data/slurm/sacct-default.txt`
SELECT count(*) FROM sacct_jobs(:'fixed');

-- sshare, a listing and a dump give the same tree.
SELECT * FROM slurm_shares($$Account|User|Partition|RawShares|RawUsage
root||||9
 lab|||parent|9
  lab|ana|gpu|2|9$$);
SELECT * FROM slurm_shares($$Account|User|Partition|Share|Par Name
lab|ana|gpu|2|
lab|||parent|root
root|||1|$$);
SELECT * FROM slurm_shares($$# a comment
Cluster - 'c':Fairshare=1
Parent - 'root'
Account - 'lab':Description='it's a:b=c':MaxWall=1:00:00:Fairshare=2147483647
Parent - 'lab'
User - 'ana':Partition='gpu':Fairshare=2$$);
SELECT * FROM slurm_shares(E'Account|User|Share\nroot||1\nlab||1');
SELECT * FROM slurm_shares(E'Account|User|RawShares\nlab|ana|1\nlab|ana|1');
SELECT * FROM slurm_shares(E'Cluster|Account|Share\na|root|1\nb|root|1');

-- A drained node has nothing available, and a node in two partitions is one node.
SELECT * FROM slurm_nodes($$NODELIST|PARTITION|STATE|CPUS(A/I/O/T)|MEMORY|ALLOCMEM|GRES|GRES_USED
a|batch*|mixed|4/4/0/8|2048|1024|gpu:t4:2(S:0,1),mps:100|gpu:t4:1(IDX:0)
a|debug|mixed|4/4/0/8|2048|1024|gpu:t4:2(S:0,1),mps:100|gpu:t4:1(IDX:0)
b|batch*|drained|0/0/8/8|2048|0|(null)|
c|debug|idle^|0/8/0/8|2048|0|(null)|$$);
SELECT * FROM slurm_nodes($$NodeName=a CPUAlloc=0 CPUTot=8
   RealMemory=2048 MemSpecLimit=1024 AvailableFeatures=ib
   State=IDLE+POWERED_DOWN Partitions=x,y

NodeName=b CPUAlloc=0 CPUTot=8 State=IDLE+DRAIN Reason=was State=IDLE$$);

-- Bare carriage returns end lines too.
SELECT name, parent FROM slurm_shares(E'Account;RawShares\rroot;\r lab;1\r');

-- SWF fields come as they are, with -1 as NULL.
SELECT job_id, submit_time, wait_time, run_time, requested_cpus, user_id FROM swf_jobs(E'; note\n\n 1 0 -1 9.5 4 -1 -1 8 60 -1 1 -1 1 -1 -1 -1 -1 -1');
SELECT * FROM swf_jobs(E';\n1 2 3');
