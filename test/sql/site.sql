\pset null (null)
\set VERBOSITY terse
\pset format unaligned
SET timezone = 'UTC';
SET datestyle = ISO;
SET intervalstyle = postgres;

CREATE TEMP TABLE samples (path text, content text);
\copy samples FROM PROGRAM 'cd test && for f in data/faults/sinfo-* data/faults/node* data/faults/sshare-no* data/faults/*.swf fuzz/seeds/s*_json_[npqs]*/* fuzz/seeds/s*_partitions/partitions fuzz/seeds/*_qos/listing fuzz/seeds/*_settings/*; do printf "%s,\"" $f; sed s/\"/\"\"/g $f; echo \"; done' (FORMAT csv)
CREATE FUNCTION pg_temp.sample(ending text) RETURNS text RETURN (SELECT content FROM samples WHERE path LIKE '%' || ending);

-- A format has the name of the command that prints it.
SELECT substr(path, 12) AS sample, file_format(content) FROM samples WHERE path LIKE 'fuzz%' ORDER BY path COLLATE "C";

-- Without RawShares, NormShares gives the weights where siblings' add up to 1: here 60 and 40.
SELECT name, parent, weight FROM read_shares(pg_temp.sample('sshare-no-rawshares.psv'));
SELECT * FROM read_shares(E'Account|User|NormShares\nroot||0\n a||1\n  a|olga|1\n  a|pat|1');
SELECT * FROM read_shares(E'Account|User|NormShares\nroot||0\n a||1\n b||0');
SELECT name, weight, raw_usage FROM read_shares(pg_temp.sample('sshare-noheader.psv'), '{"columns": "Account,User,RawShares,NormShares,RawUsage"}');

-- The tree is the same from JSON, from a listing and from a dump.
SELECT name, parent, weight, options, limits FROM read_shares(pg_temp.sample('sacctmgr_json_shares/associations'));
SELECT count(*) AS equal FROM (
    SELECT * FROM read_shares(pg_temp.sample('sacctmgr_json_shares/associations'))
    INTERSECT SELECT * FROM read_shares($$Account|User|Partition|Share|ParentName|Priority|GrpJobs|GrpTRES|MaxSubmit|MaxWall|QOS|Def QOS
root|||1||||||||
lab|||6|root|5|3|cpu=4,gres/gpu=1,mem=187.50G|9|1-00:00:00|high,normal|normal
lab|olga|gpu|parent||||||||$$)
    INTERSECT SELECT * FROM read_shares($$Cluster - 'c'
Account - 'lab':Fairshare=6:Priority=5:GrpJobs=3:GrpTRES=cpu=4,mem=192000,gres/gpu=1:MaxSubmitJobs=9:MaxWallDurationPerJob=1440:QOS='normal,high':DefaultQOS='normal'
Parent - 'lab'
User - 'olga':Partition='gpu':Fairshare=2147483647$$)) t;
SELECT name, parent, weight, options, raw_usage, limits FROM read_shares(pg_temp.sample('sshare_json_shares/shares'));
SELECT * FROM read_shares('{"associations": [{"cluster": "a", "account": "root"}, {"cluster": "b", "account": "root"}]}');

-- What is in use but not recorded is unknown. Shards take whole GPUs away, and types have no letter case.
SELECT file, name, total, available, details
FROM unnest('{sinfo-busy.psv,nodes-gpu-untracked.txt,nodes-cfgtres.txt,sinfo-boot.psv,node-states.psv,nodes-shards.txt,nodes-gpu-case.txt,nodes-gres-14t.txt}'::text[]) file,
     read_nodes(pg_temp.sample(file));
SELECT name, available, details -> 'available' AS known FROM read_nodes(
$$NodeName=one-shard CPUAlloc=1 CPUTot=2 Gres=gpu:2,shard:8 AllocTRES=cpu=1,gres/shard=1
NodeName=one-or-two-gpus CPUAlloc=1 CPUTot=2 Gres=gpu:2,shard:8 AllocTRES=cpu=1,gres/shard=2
NodeName=whole-gpu CPUAlloc=1 CPUTot=2 Gres=gpu:2,shard:8 AllocTRES=cpu=1,gres/gpu=1
NodeName=only-type CPUAlloc=1 CPUTot=2 Gres=gpu:t4:2 AllocTRES=cpu=1,gres/gpu=1
NodeName=which-type CPUAlloc=1 CPUTot=2 Gres=gpu:t4:2,gpu:l4:2 AllocTRES=cpu=1,gres/gpu=1
NodeName=upper-case CPUAlloc=1 CPUTot=2 Gres=gpu:T4:2,gpu:L4:2 AllocTRES=cpu=1,gres/gpu=1,gres/gpu:T4=1
NodeName=untracked CPUAlloc=1 CPUTot=2 Gres=fpga:2 CfgTRES=cpu=2 AllocTRES=cpu=1
NodeName=never-used-up CPUAlloc=1 CPUTot=2 Gres=lustre:no_consume:2 CfgTRES=cpu=2 AllocTRES=cpu=1
NodeName=only-tres State=MIXED CfgTRES=cpu=2,gres/gpu=2,gres/gpu:t4=2 AllocTRES=cpu=1,gres/gpu=1$$);

-- Every state in sinfo's manual, with its short forms and signs, by what a node of 8 cpus then offers.
SELECT details -> 'accepts_jobs' AS accepts_jobs, available, string_agg(typed, ' ' ORDER BY n) AS states
FROM string_to_table('idle idle~ idle# idle! idle- planned plnd powered_down IDLE+CLOUD+POWERED_DOWN IDLE+POWERING_UP IDLE+POWER_DOWN '
                     'IDLE+DYNAMIC_FUTURE IDLE+POWER alloc allocated+ alloca comp completing IDLE+COMPLETING mix mixed- MIXED+PLANNED '
                     'idle* idle$ idle@ idle^ idle% block blocked boot boot^ reboot reboot_issued reboot_requested down down~ drain drained drng '
                     'draining fail failg failing futr future inval IDLE+INVALID_REG maint IDLE+MAINTENANCE npc perfctrs powering_down resv '
                     'reserved unk unknown IDLE+NOT_RESPONDING asleep IDLE+NOVEL', ' ') WITH ORDINALITY s (typed, n),
     read_nodes(E'NODELIST|STATE|CPUS\na|' || typed || '|8')
GROUP BY 1, 2 ORDER BY min(n);

-- Nodes keep the file's order. A reason is given without its author, and is no source of other facts.
SELECT name, details FROM read_nodes($$NodeName=b CPUTot=8 State=DOWN Weight=5 Reason=disk [2] Weight=9 [root@2026-11-02T08:00:00] Comment=x
NodeName=a CPUTot=8
   State=IDLE Weight=1
   Comment=State=DOWN$$);

-- JSON has a record for each node, or for each group. Of a partly used group only the sum is told.
SELECT n.* FROM unnest('{scontrol_json_nodes/nodes,sinfo_json_nodes/nodes,sinfo_json_nodes/groups}'::text[]) file, read_nodes(pg_temp.sample(file)) n;
SELECT * FROM read_nodes('{"sinfo": [{"nodes": {"nodes": ["a", "b"]}, "cpus": {"minimum": 8, "maximum": 16}}]}');
SELECT * FROM read_nodes('{"nodes": [], "errors": [{"error_number": 1007, "description": "no controller"}]}');
SELECT * FROM read_nodes(left(pg_temp.sample('scontrol_json_nodes/nodes'), -40));
SELECT count(*) FROM read_nodes('{"nodes": []}');

-- Partitions, with and without -o and from JSON.
SELECT * FROM read_partitions(pg_temp.sample('scontrol_partitions/partitions'));
SELECT count(*) AS equal FROM (
    SELECT * FROM read_partitions(pg_temp.sample('scontrol_partitions/partitions'))
    INTERSECT SELECT * FROM read_partitions(replace(pg_temp.sample('scontrol_partitions/partitions'), E'\n   ', ' '))
    INTERSECT SELECT * FROM read_partitions(pg_temp.sample('scontrol_json_partitions/nested'))) t;
SELECT * FROM read_partitions(pg_temp.sample('scontrol_json_partitions/flat'));
SELECT * FROM read_partitions(E'PartitionName=a\nPartitionName=b MaxTime=soon', '{"file": "p.txt"}');
SELECT * FROM read_partitions('PartitionName=a Nodes=c[1-');
SELECT * FROM read_partitions('NodeName=a');

-- QOS. Before there were active_jobs, JSON had the limits on running jobs in another place.
SELECT * FROM read_qos(pg_temp.sample('sacctmgr_qos/listing'));
SELECT count(*) AS equal FROM (
    SELECT * FROM read_qos(pg_temp.sample('sacctmgr_qos/listing')) INTERSECT SELECT * FROM read_qos(pg_temp.sample('sacctmgr_json_qos/qos'))) t;
SELECT * FROM read_qos('{"QOS": [{"name": "a", "limits": {"max": {"jobs": {"per": {"user": 3}}}}}]}');
SELECT * FROM read_qos('a|90', '{"columns": "Name,MaxWall"}');
SELECT * FROM read_qos(E'Name|UsageFactor\na|much');
SELECT * FROM read_qos(E'      Name   Priority UsageFactor\n---------- ---------- -----------');
SELECT file_format('name,parent,weight,priority');

-- Settings.
SELECT * FROM read_config(pg_temp.sample('scontrol_settings/config'));
SELECT * FROM read_config('ClusterName=a');

-- A job with a line for the whole and lines for its parts counts once: 8 cpus for 2 hours.
SELECT job_id, started, ended, cpus FROM read_jobs(pg_temp.sample('partial.swf'));

-- With only the parts, the second waits 10 minutes from the end of the first.
SELECT job_id, started, ended, cpus FROM read_jobs(regexp_replace(pg_temp.sample('partial.swf'), E'1 0 0 7200[^\n]*\n', ''));

-- An offset is no zone, since POSIX gives it the other sign. Zones with digits in their names are.
CREATE FUNCTION pg_temp.midnight(zone text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN lower(usage_period('2026-11-02', 'epoch', zone))::time;
EXCEPTION WHEN invalid_parameter_value THEN
    RETURN 'refused';
END $$;
SELECT pg_temp.midnight(zone), string_agg(zone, ' ' ORDER BY n) AS zones
FROM unnest('{UTC2,utc+2,GMT-2,CET1,+02:00,UTC02:00,UTC+2h,Etc/UTC+2,UTC,GMT0,Etc/GMT+2,EST5EDT,<+02>-02}'::text[]) WITH ORDINALITY z (zone, n)
GROUP BY 1 ORDER BY min(n);
