-- Write jobs.psv, sacct's output for a million jobs of the 35 days before 2026-12-02, and tree.csv: 10 faculties, 100 labs
-- and 1,000 users. 3% of the jobs come twice, as from overlapping exports: first running, and at the end of the file done.
INSERT INTO shares
SELECT 'faculty' || i, NULL, 1 + i FROM generate_series(0, 9) i
UNION ALL SELECT 'lab' || i, 'faculty' || i % 10, 1 FROM generate_series(0, 99) i
UNION ALL SELECT 'lab' || i % 100 || '/user' || i, 'lab' || i % 100, 1 FROM generate_series(0, 999) i;
\copy shares TO tree.csv CSV HEADER

SELECT FROM setseed(0.3);
CREATE TEMP TABLE made AS
SELECT 1000000 + i AS id, floor(1000 * random() ^ 2)::int AS owner, 1 << floor(8 * random() ^ 2)::int AS cpus,
       CASE WHEN random() < 0.15 THEN 1 << floor(3 * random() ^ 2)::int ELSE 0 END AS gpus, 1 + floor(8 * random()) AS memory,
       timestamp '2026-10-28' + i * 3024::int8 / 1000 * interval '1 s' AS submitted, floor(40000 * random() ^ 4) * interval '1 s' AS wait,
       (1 + floor(170000 * random() ^ 3)) * interval '1 s' AS runtime, random() < 0.03 AS twice
FROM generate_series(0, 999999) i;

CREATE FUNCTION pg_temp.stamp(t timestamp) RETURNS text RETURN coalesce(to_json(t) #>> '{}', 'Unknown');

\set now 'timestamp ''2026-12-02'''
SELECT 'JobID|JobIDRaw|User|Account|Partition|State|Submit|Start|End|Elapsed|Timelimit|ReqTRES|AllocTRES'
UNION ALL
(SELECT concat_ws('|', id, id, 'user' || owner, 'lab' || owner % 100, CASE gpus WHEN 0 THEN 'batch' ELSE 'gpu' END, state,
                  pg_temp.stamp(submitted), pg_temp.stamp(started), pg_temp.stamp(ended),
                  replace(replace(justify_hours(elapsed)::text, ' day ', '-'), '1 day', '1-00:00:00'), '2-00:00:00',
                  tres, CASE state WHEN 'PENDING' THEN '' ELSE tres END)
 FROM made,
      format('billing=%s,cpu=%s,%smem=%sG,node=1', cpus + 8 * gpus, cpus, 'gres/gpu=' || nullif(gpus, 0) || ',', cpus * memory) tres,
      LATERAL (SELECT submitted + wait, submitted + wait + runtime) t (start, stop),
      LATERAL (SELECT 'PENDING', NULL::timestamp, NULL::timestamp, interval '0' WHERE start >= :now
               UNION ALL SELECT 'RUNNING', start, NULL, :now - start WHERE start < :now AND stop >= :now
               UNION ALL SELECT 'RUNNING', start, NULL, date_trunc('second', runtime / 2) WHERE stop < :now AND twice
               UNION ALL SELECT 'COMPLETED', start, stop, runtime WHERE stop < :now) r (state, started, ended, elapsed)
 ORDER BY twice AND ended IS NOT NULL, id) \g jobs.psv
