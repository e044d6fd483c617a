\pset null (null)
\set VERBOSITY terse
CREATE TABLE jobs (id int, submit int, runtime int, estimate int, cpus int, owner text);
\set of_jobs 'workload_agg(id, to_timestamp(submit), runtime * interval ''1 s'', estimate * interval ''1 s'', cpus, owner'
\set workload '(SELECT ' :of_jobs ') FROM jobs)'
\set start 'extract(epoch FROM started)::int'

-- On 4 cpus easy backfills the third job at once, and fcfs does not. A job on an empty machine
-- starts when it is submitted, a runtime of 0 counts as 1, and one that is too wide never starts.
INSERT INTO jobs VALUES (1, 0, 10, NULL, 3, 'a'), (2, 0, 10, 1, 4, 'a'), (3, 0, 5, 5, 1, 'b'), (4, 50, 0, 5, 1, NULL), (5, 0, 1, 1, 5, 'b');
SELECT policy, job_id, share, :start AS start, ended - started AS ran, backfilled
FROM unnest('{easy,fcfs}'::text[]) policy, workload_replay(:workload, 4, policy);

-- Under fcfs the waits are 0, 10, 20 and 0, the slowdowns 1, 2, 2.5 and 1, and 76 of 4 * 51 cpu-seconds are used.
SELECT * FROM workload_compare(:workload, 4, '{fcfs,Conservative}');
SELECT * FROM workload_summary('{"jobs":[]}', 4);

-- Errors list what is valid, or name the job.
SELECT * FROM workload_summary(:workload, 4, 'lottery');
SELECT * FROM workload_summary(:workload, 4, 'easy', '{"window":1}');
SELECT * FROM workload_summary(:workload, 4, 'easy++', '{"predictor":"oracle"}');
SELECT * FROM workload_summary(:workload, 4, 'conservative', tree => '{"shares":[]}');
SELECT * FROM workload_summary(:workload, 0);
SELECT workload_agg(7, now(), NULL, NULL, 1, 'a');
SELECT workload_agg(7, now(), '-1 s', NULL, 1, 'a');
SELECT workload_agg(7, now(), '1 s', NULL, 0, 'a');
SELECT workload_agg(7, '2026-01-01 00:00+00', '1 s', NULL, 1, 'a') FROM generate_series(1, 2);

-- Jobs full of simultaneous events start when the simulator pyss starts them.
TRUNCATE jobs;
\copy jobs FROM 'test/data/ties/jobs.csv' (FORMAT csv, HEADER)
CREATE TEMP TABLE pyss (n serial, line text);
\copy pyss (line) FROM 'test/data/ties/starts.csv'
SELECT heading, count(*) FILTER (WHERE split_part(line, ',', k::int)::int = :start) AS same
FROM string_to_table((SELECT line FROM pyss WHERE n = 1), ',') WITH ORDINALITY h (heading, k),
     workload_replay(:workload, 16, nullif(split_part(heading, '/', 1), 'job_id'), CASE split_part(heading, '/', 2)
         WHEN 'exact' THEN '{"predictor":"exact"}' WHEN 'estimate' THEN '{"corrector":"estimate"}'
         WHEN 'original' THEN '{"corrector":"estimate","repredict":true}' WHEN 'pyss' THEN '{"pyss":true}' END::jsonb)
JOIN pyss ON n = job_id + 1 GROUP BY 1 ORDER BY 1;

-- Properties of every policy, on a machine busy enough to fill several pages of the timetable: no
-- job starts early, the machine is never overfull, row order does not matter, and the summary is
-- that of the rows.
TRUNCATE jobs;
\set wide ''
\getenv wide TEST_WIDE
SELECT setseed(0.8) \gset
INSERT INTO jobs SELECT i, random() * 4000, r, r * (1 + 3 * random()), 1 + 300 * random() ^ 40, floor(random() * 9)
FROM (SELECT i, 1 + random() * 900 FROM generate_series(1, CASE :'wide' WHEN '' THEN 800 ELSE 1500 END) i) j (i, r);
SELECT policy, bool_and(started >= submitted) AS none_early,
       (SELECT max(busy) FROM (SELECT sum(change) OVER (ORDER BY at) FROM workload_replay(:workload, 400, policy) r,
                               LATERAL (VALUES (r.started, r.cpus), (r.ended, -r.cpus)) e (at, change)) b (busy)) AS most_busy,
       array_agg(started ORDER BY n) = ARRAY(SELECT started FROM workload_replay((SELECT :of_jobs ORDER BY md5(id::text)) FROM jobs), 400, policy)) AS any_order,
       percentile_disc(0.95) WITHIN GROUP (ORDER BY extract(epoch FROM started - submitted)) = min(p95_wait) AS p95
FROM workload_compare(:workload, 400), workload_replay(:workload, 400, policy) WITH ORDINALITY r (job_id, share, submitted, started, ended, cpus, backfilled, n)
GROUP BY policy ORDER BY policy;

-- With one share, fair-share order is the plain policy.
SELECT policy, ARRAY(SELECT started FROM workload_replay(:workload, 400, policy)) = ARRAY(SELECT started FROM workload_replay(
    (SELECT :of_jobs, 'all') FROM jobs), 400, policy, tree => '{"shares":[{"name":"all","weight":1}]}')) AS same
FROM unnest('{fcfs,easy,sjbf,easy++}'::text[]) policy;

-- Conservative keeps its promise. Submitted together, each job is promised the earliest opening
-- beside those before it: exactly that if all run as estimated, and no later if they end early.
DELETE FROM jobs WHERE id > 300;
UPDATE jobs SET submit = 0;
CREATE TEMP TABLE promised (id int, at timestamptz, until timestamptz, cpus int);
DO $$
DECLARE
    job jobs;
BEGIN
    FOR job IN SELECT * FROM jobs ORDER BY id LOOP
        INSERT INTO promised SELECT job.id, at, at + job.estimate * interval '1 s', job.cpus
        FROM cpu_snapshot_earliest((SELECT cpu_snapshot_agg(at, until, cpus) FROM promised), 400, job.cpus, job.estimate * interval '1 s', 'epoch') at;
    END LOOP;
END $$;
SELECT bool_and(started <= at) AS kept, bool_or(started < at) AS some_earlier FROM workload_replay(:workload, 400, 'conservative') JOIN promised ON id = job_id;
UPDATE jobs SET runtime = estimate;
SELECT bool_and(started = at) AS as_promised FROM workload_replay(:workload, 400, 'conservative') JOIN promised ON id = job_id;

-- Two shares that always have work get processor time as 3 to 1, within 5%. One with no rank waits.
TRUNCATE jobs;
INSERT INTO jobs SELECT i, 0, 300 + random() * 900, 1200, 1 + floor(random() * 4), CASE WHEN i = 3000 THEN 'stranger' WHEN i % 2 = 0 THEN 'a' ELSE 'b' END
FROM generate_series(1, 6000) i;
SELECT policy, abs(sum(used) FILTER (WHERE share = 'a') / sum(used) FILTER (WHERE share = 'b') / 3 - 1) < 0.05 AS in_ratio,
       sum(used) FILTER (WHERE share = 'stranger') AS stranger
FROM unnest('{fcfs,easy,sjbf,easy++}'::text[]) policy,
     workload_replay(:workload, 32, policy, tree => '{"shares":[{"name":"a","weight":3},{"name":"b","weight":1}]}'),
     LATERAL (SELECT cpus * usage_seconds(started, ended, tstzrange('epoch', to_timestamp(150000)))) u (used)
GROUP BY 1 ORDER BY 1;

-- On one processor, each job that starts is of the waiting share that the report ranks first for the decayed usage.
SELECT setseed(0.25) \gset
SELECT share_tree_agg('u' || i, CASE WHEN i >= 4 THEN 'u' || i / 4 - 1 END, 1 + i % 3, CASE WHEN i IN (5, 30) THEN '{"inherit":true}'::jsonb END) AS tree
FROM generate_series(0, 39) i \gset
CREATE TEMP TABLE runs AS
WITH asked AS MATERIALIZED (SELECT i AS job_id, 'u' || 9 + floor(random() * 31) AS leaf, 2 + floor(random() * 500) AS seconds FROM generate_series(1, 200) i)
SELECT policy, leaf, extract(epoch FROM started)::float8 AS start, seconds
FROM (SELECT workload_agg(job_id, 'epoch', seconds * interval '1 s', NULL, 1, leaf) FROM asked) w (workload), unnest('{fcfs,easy}'::text[]) policy,
     workload_replay(workload, 1, policy, '{"half_life":5000,"recalculate":1}', tree => :'tree') JOIN asked USING (job_id);
SELECT policy, count(*) FILTER (WHERE leaf = (
    SELECT name FROM share_report(:'tree', (
        SELECT share_usage_agg(p.leaf, 'running', 2 ^ ((p.start + p.seconds - r.start) / 5000) - 2 ^ ((p.start - r.start) / 5000))
        FROM runs p WHERE p.policy = r.policy AND p.start < r.start))
    WHERE name IN (SELECT w.leaf FROM runs w WHERE w.policy = r.policy AND w.start >= r.start) ORDER BY rank LIMIT 1)) AS ranked_first, count(*)
FROM runs r WHERE start > 0 GROUP BY 1 ORDER BY 1;

-- A tree changes nothing if it ranks the jobs in the order of their submission: here by name, each in a share of its own.
-- With `slope` the wider a job is, the shorter, so that the queue cannot note the shortest for every width.
SELECT policy, slope, bool_and(ranked.started = plain.started) AS same, count(*) FILTER (WHERE ranked.backfilled) > 100 AS backfills
FROM unnest('{0,9}'::int[]) slope, unnest('{easy,sjbf}'::text[]) policy,
     LATERAL (SELECT workload_agg(i, to_timestamp(i), (1 + slope * (1000 - cpus) + i * 31 % (9000 - 990 * slope)) * interval '1 s', NULL, cpus, i::text),
                     share_tree_agg(i::text, NULL, 0)
              FROM (SELECT i, 1 + i * 7919 % 1000 FROM generate_series(1000, 2999) i) j (i, cpus)) w (workload, tree),
     workload_replay(workload, 1000, policy, tree => tree) ranked JOIN workload_replay(workload, 1000, policy) plain USING (job_id)
GROUP BY 1, 2 ORDER BY 1, 2;

DROP TABLE jobs, runs;

-- A comparison in fair-share order is the summary of each policy that takes a tree.
WITH w AS (SELECT workload_agg(i, to_timestamp(i), (1 + i % 7) * interval '9 s', NULL, 1 + i % 4, 'u' || i % 3) AS workload,
                  (SELECT share_tree_agg('u' || k, NULL, 1 + 9 * k) FROM generate_series(0, 2) k) AS tree FROM generate_series(1, 200) i)
SELECT c.policy, c.mean_wait = (SELECT mean_wait FROM workload_summary(workload, 4, c.policy, tree => tree)) AS with_tree,
       c.mean_wait = (SELECT mean_wait FROM workload_summary(workload, 4, c.policy)) AS without
FROM w, workload_compare_shares(workload, 4, tree) c;
