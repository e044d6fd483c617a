-- Write the snapshot of a Slurm site into the current folder: 400 nodes in four partitions, 1,000 users in 100 labs, and 520,000 jobs of the
-- 90 days before 2026-12-02. Their starts are those of a replay. More come in the last two days, so that some 2,500 wait at the end.
\set now 1796169600
SELECT FROM setseed(0.24);
CREATE TEMP TABLE partitions (partition, stem, nodes, gigabytes, gpus) AS
VALUES ('batch', 'c', 300, 256, 0), ('gpu', 'g', 60, 512, 4), ('condo', 'k', 32, 256, 0), ('bigmem', 'm', 8, 2048, 0);
CREATE TEMP VIEW machines AS SELECT *, stem || to_char(i, 'FM000') AS node FROM partitions, generate_series(1, nodes) i;
CREATE TEMP TABLE made AS
SELECT i AS id, 'lab' || owner % 100 AS account, 'user' || owner AS owner, partition, cpus, cpus * 3 AS gigabytes, (partition = 'gpu')::int AS gpus, time_limit,
       ceil(time_limit * 0.86 * random() ^ 2) AS runtime,
       :now - CASE WHEN i > 503600 THEN (520000 - i) * 10.54 ELSE 172800 + (503600 - i) * 15.1 END::bigint AS submitted
FROM (SELECT i, floor(1000 * random() ^ 2)::int AS owner, 1 << floor(7 * random())::int AS cpus, 3600 * (ARRAY[2, 4, 12, 24, 48])[1 + floor(5 * random())] AS time_limit,
             CASE WHEN i % 200 < 3 THEN 'bigmem' WHEN i % 200 < 19 THEN 'condo' WHEN i % 200 < 45 THEN 'gpu' ELSE 'batch' END AS partition
      FROM generate_series(1, 520000) i) j;
CREATE TEMP TABLE ran AS
SELECT made.*, nodes[1] AS node, start, start + runtime AS stop, CASE WHEN start > :now THEN 'PENDING' WHEN start + runtime > :now THEN 'RUNNING' ELSE 'COMPLETED' END AS state,
       format('billing=%s,cpu=%s,%smem=%sG,node=1', cpus, cpus, 'gres/gpu=' || nullif(gpus, 0) || ',', gigabytes) AS tres,
       format('%s-%s:00:00', time_limit / 86400, to_char(time_limit % 86400 / 3600, 'FM00')) AS wall
FROM schedule_replay(
         (SELECT resource_pool_agg(node, resource_offer(make_resources(64, gigabytes * 1024, gpu => gpus), ARRAY[partition])) FROM machines),
         (SELECT schedule_jobs_agg(id::text, NULL, NULL, to_timestamp(submitted), 'epoch', to_timestamp(runtime), time_limit * interval '1 s',
                     format('cpu=%s,memory=%sG,gpu=%s', cpus, gigabytes, gpus)::resource_request, jsonb_build_object('partitions', ARRAY[partition])) FROM made)) r
     JOIN made ON id::text = job_id, LATERAL (SELECT extract(epoch FROM started)::bigint AS start) s;

SELECT :now \g time.txt
SELECT unnest(ARRAY['ClusterName = bench', 'PriorityType = priority/multifactor', 'PriorityWeightAge = 5000', 'PriorityWeightFairShare = 10000',
                    'PriorityCalcPeriod = 00:01:00', 'PriorityDecayHalfLife = 7-00:00:00', 'SchedulerType = sched/backfill', 'SelectType = select/cons_tres',
                    'SelectTypeParameters = CR_CPU_MEMORY', 'SchedulerParameters = bf_window=4320,bf_max_job_test=1000']) \g scontrol-config.txt
SELECT format('PartitionName=%s MaxTime=3-00:00:00 Nodes=%s[001-%s] State=UP', partition, stem, to_char(nodes, 'FM000')) FROM partitions \g scontrol-partitions.txt
SELECT format('NodeName=%s CPUAlloc=0 CPUTot=64 Gres=%s RealMemory=%s AllocMem=0 State=MIXED Partitions=%s', node, coalesce('gpu:' || nullif(gpus, 0), '(null)'), gigabytes * 1024, partition)
FROM machines \g scontrol-nodes.txt
SELECT unnest(ARRAY['Name|Priority', 'normal|0']) \g qos.psv
CREATE TEMP VIEW tree AS
SELECT 0 AS place, 'root' AS account, '' AS owner, '' AS parent, '' AS indent
UNION ALL SELECT 100 * i + 1, 'lab' || i, '', 'root', ' ' FROM generate_series(0, 99) i
UNION ALL SELECT 100 * (i % 100) + 2 + i / 100, 'lab' || i % 100, 'user' || i, '', '  ' FROM generate_series(0, 999) i;
SELECT 'Cluster|ParentName|Account|User|Share' UNION ALL (SELECT concat_ws('|', 'bench', parent, account, owner, 1) FROM tree ORDER BY place) \g assoc.psv
SELECT 'Account|User|RawShares|RawUsage' UNION ALL
(SELECT concat_ws('|', indent || account, owner, 1, coalesce(usage, 0)) FROM tree
 LEFT JOIN (SELECT coalesce(account, 'root') AS account, coalesce(owner, '') AS owner, sum(cpus * runtime * 2 ^ ((start - :now) / 604800.0)::float8)::bigint AS usage
            FROM ran WHERE start <= :now GROUP BY ROLLUP (ran.account, ran.owner)) u USING (account, owner) ORDER BY place) \g sshare.psv
SELECT format('JobId=%s JobName=job UserId=%s(3001) Account=%s QOS=normal JobState=%s Reason=%s TimeLimit=%s SubmitTime=%s EligibleTime=%7$s AccrueTime=%7$s '
              'StartTime=%s Partition=%s NodeList=%s NumNodes=1 NumCPUs=%s TRES=%s Command=(null) WorkDir=/ StdOut=/dev/null Power=',
              id, owner, account, state, CASE WHEN start > :now THEN 'Priority' ELSE 'None' END, wall, submitted,
              CASE WHEN start > :now THEN 'Unknown' ELSE start::text END, partition, CASE WHEN start <= :now THEN node END, cpus, tres)
FROM ran WHERE stop > :now ORDER BY id \g scontrol-jobs-detail.txt
SELECT 'JobID|JobIDRaw|JobName|User|Account|Partition|QOS|State|Submit|Eligible|Start|End|Elapsed|Timelimit|ReqCPUS|AllocCPUS|NNodes|ReqMem|ReqTRES|AllocTRES|NodeList|ExitCode|Priority|Reason|Constraints|Flags'
UNION ALL
(SELECT concat_ws('|', id, id, 'job', owner, account, partition, 'normal', state, submitted, submitted, start, stop, to_char(runtime * interval '1 s', 'HH24:MI:SS'), wall,
                  cpus, cpus, 1, gigabytes || 'G', tres, tres, node, '0:0', 5000, 'None', '', 'SchedMain')
 FROM ran WHERE stop <= :now ORDER BY id) \g sacct.psv
