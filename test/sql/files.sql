\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;
SET intervalstyle = postgres;

-- A file's format is told by its header, below any title.
SELECT left(content, 40) AS content, file_format(content) FROM unnest(ARRAY[
    'JobID|User', 'JOBID|USER|ST', 'JobID,Account,Status,Cores', 'JobID,Account,State,AllocCPUS', 'Account|RawShares',
    'Account|User|Share', 'Cluster - ''a''', 'NodeName=a', 'NODELIST|STATE', 'name;parent;weight', 'account,share,cpus',
    '1 0 0 9 4 -1 -1 8 60 -1 1 1 1 1 1 1 1 1', 'Dear all', '']) content;
SELECT * FROM read_jobs('Dear all');
SELECT * FROM read_jobs('Account|RawShares', '{"file":"tree.psv"}');
SELECT * FROM read_jobs('share,amount', '{"fromat":"csv"}');
SELECT * FROM read_jobs('share,amount', '{"format":"sshare"}');
SELECT * FROM read_jobs('share,amount', '{"roles":{"colour":"x"}}');

-- Slurm's jobs are those of sacct_jobs, with more columns.
\set sacct `cat test/data/slurm/sacct-X-duplicates.psv`
SELECT count(*), count(*) FILTER (WHERE to_jsonb(r) @> to_jsonb(s) AND amount = r.cpus) AS equal
FROM read_jobs(:'sacct') WITH ORDINALITY r FULL JOIN sacct_jobs(:'sacct') WITH ORDINALITY s USING (ordinality);
SELECT job_id, reason, priority, details, line FROM read_jobs($$
JOBID|PARTITION|QOS|ST|REASON|START_TIME|PRIORITY|NICE|DEPENDENCY|OVER_SUBSCRIBE
1|a,b|high|PD|JobHeldUser|N/A|0|-5|(null)|NO
2_[1-9%2]|a||PD|Dependency|N/A|7||afterok:8:9_*(unfulfilled),afterany:10+5|OK
3|a||PD|BeginTime|2026-01-01T08:00:00|7|||
4|a||R|None|2026-01-01T08:00:00|0.00002|||$$);

-- Every kind of column of a CSV file. One with no role is among the fields.
\x on
SELECT * FROM read_jobs($$Jobs of May
Job ID;User;Account;State;Cores;Submit;Start;End;Run time;Time limit;Note
7;ana;hep;done;1 024;1767258000;13.5.26, 08:00;2026-05-13T10:00:00Z;1-00:00:00;2 hours;"a ""b"";c"$$, '{"timezone":"Europe/Zurich"}');
\x off

-- A value that could mean two things is read as the others show, even later ones. Options settle it too.
SELECT amounts, (SELECT array_agg(amount) FROM read_jobs(E'share\tamount' || replace(' ' || amounts, ' ', E'\nx\t')))
FROM unnest(ARRAY['1,500 2,5', '1,500 2.5', '1.500 2', '1.500 1.000.000', '1.234,5 1,234.5', '0,500 1e3 50% −2 n/a']) amounts;
SELECT amount FROM read_jobs(E'share;amount\nx;1,500');
SELECT amount FROM read_jobs(E'share;amount\nx;1.500');
SELECT amount FROM read_jobs(E'share;amount\nx;1.500', '{"decimal":"comma"}');
SELECT amount FROM read_jobs(E'share;amount\nx;2,5\nx;1,500\nx;2.5');
SELECT amount FROM read_jobs(E'share;amount\nx;1,2,3');
SELECT started FROM read_jobs(E'amount,start,end\n1,01/02/2026,\n1,,02/13/2026');
SELECT started FROM read_jobs(E'amount,start\n1,01.02.2026\n1,3 Feb 2026 1:30 PM\n1,05/05/26');
SELECT started FROM read_jobs(E'amount,start,version\n1,01/02/2026,23.11.10', '{"file":"j.csv"}');
SELECT started FROM read_jobs(E'amount,start\n1,now');
SELECT elapsed FROM read_jobs(E'amount,runtime\n1,10:30');

-- Submissions may count from any moment. Only under a heading of the user's own may they be compact dates.
SELECT submitted FROM read_jobs(E'cpus,arrival\n1,20261102\n1,4.25', '{"roles":{"submitted":"arrival"}}');
SELECT submitted FROM read_jobs(E'cpus,arrival\n1,20261102', '{"roles":{"submitted":"arrival"}}');

-- A role may go to any column of a scheduler's output. A file without a header has its columns named.
SELECT share, amount FROM read_jobs(E'JobID|User|QOS|NNodes|AllocCPUS|WCKey\n1|ana|high|2|8|x', '{"roles":{"share":"qos","amount":"nodes"}}');
SELECT share, amount FROM read_jobs(E'JobID|User|QOS|NNodes|AllocCPUS|WCKey\n1|ana|high|2|8|x', '{"roles":{"share":"wckey"}}');
SELECT share, amount FROM read_jobs(E'1|ana|8', '{"columns":"JobID,User%20,AllocCPUS"}');
SELECT share, amount FROM read_jobs(E'a,b;2,5', '{"columns":["share","amount"]}');

-- SWF jobs come as they ran, or cleaned as pyss does: the requested width, and no run past its limit.
\set swf '''; UnixStartTime: 86400\n1 5 10 100 4 -1 -1 8 60 -1 1 3 1 -1 2 -1 -1 -1\n2 -1 -1 -1 -1 -1 -1 8 60 -1 0 -1 1 -1 2 -1 -1 -1'''
SELECT share, partition, state, submitted, started, elapsed, time_limit, amount FROM read_jobs(:swf);
SELECT share, submitted, elapsed, time_limit, amount FROM read_jobs(:swf, '{"pyss":true}');

-- Shares, with their limits spelt alike in a listing and a dump, and with their dates.
SELECT name, limits FROM read_shares(E'Account|User|Share|GrpTRES|MaxSubmit|MaxWall\nroot||1|cpu=4,gres/gpu=1|5|1-00:00:00');
SELECT name, limits FROM read_shares($$Cluster - 'c':GrpTRES=cpu=4,gres/gpu=1:MaxSubmitJobs=5:MaxWallDurationPerJob=1440$$);
SELECT * FROM read_shares(E'name,parent,weight,options,valid_from\na,,"1,500","{""min"":2}",2026-01-01\nb,a,0.5,,');
SELECT * FROM read_shares(E'name,parent,weight,options\na,,1,{"mim":2}');
SELECT * FROM read_shares(E'Account|User|NormShares|FairShare\nroot||1|\n a||0.5|1');

-- Nodes. Where it is not known what memory and GPUs are in use, only the free cpus are told.
SELECT * FROM read_nodes(E'NODELIST|STATE|CPUS(A/I/O/T)|MEMORY|GRES\na|mix|6/2/0/8|1024|gpu:2\nb|idle|0/8/0/8|1024|gpu:2');
SELECT * FROM read_nodes(E'Name,Partition,Cores,Memory,GPUs,Resources\na,"y,x",8,2G,,labels=[ib]\nb,,4,512,1,');

SELECT text, slurm_duration(text) FROM unnest('{1-02:00:00,30:00,30,2-12,00:01.500,UNLIMITED}'::text[]) text;
SELECT slurm_duration('1 hour');

-- A row's start and end go before the length that it states, as they do in a report on the file.
SELECT elapsed, job_rate(amount, started, ended, elapsed), fields
FROM read_jobs(E'share,cpus,start,end,runtime,elapsed\na,1,2026-11-02 08:00,2026-11-02 10:00,3600,01:00:00');
