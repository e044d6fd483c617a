\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\pset format unaligned
\pset tuples_only on
CREATE FUNCTION pg_temp.held(name text, starts float8, ends float8, more jsonb DEFAULT '{}') RETURNS jsonb
RETURN jsonb_build_object('name', name, 'start', pg_temp.minute(starts), 'end', pg_temp.minute(ends)) || more;
CREATE FUNCTION pg_temp.site(VARIADIC list jsonb[]) RETURNS jsonb RETURN jsonb_build_object('reservations', list);

-- One line if all policies agree, and otherwise one for each outcome.
CREATE FUNCTION pg_temp.each(pool resource_pool, options jsonb, VARIADIC jobs pg_temp.job[]) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT concat(CASE WHEN count(*) < 5 THEN string_agg(policy, ',' ORDER BY policy) || ': ' END, brief)
    FROM unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy,
         pg_temp.brief(pool, options || jsonb_build_object('policy', policy), VARIADIC jobs) brief GROUP BY brief ORDER BY 1 $$;
\set one 'pg_temp.pool(''a cpu=4'')'
\set two 'pg_temp.pool(''a cpu=4'', ''b cpu=4'')'
\set works 'pg_temp.held(''works'', 60, 120, ''{"flags": ["MAINT"]}'')'
\set in_r '''{"reservation": "r"}'''

-- A job that would overlap starts at the end, and holds nobody up. One that ends at the start fits.
SELECT pg_temp.each(:one, pg_temp.site(:works), pg_temp.waits('1', 61, 'cpu=4'), pg_temp.waits('2', 60, 'cpu=4'), pg_temp.waits('3', 5, 'cpu=4'));
SELECT detail FROM pg_temp.plan(:one, pg_temp.site(:works), pg_temp.waits('1', 90, 'cpu=4'));
SELECT change, value FROM schedule_remedies(:one, pg_temp.jobs(pg_temp.waits('1', 90, 'cpu=4')), pg_temp.minute(0), '1', options => pg_temp.site(:works));

-- Nobody sees an outage coming: job 1 starts and runs into it. Job 2 has room from minute 70, and starts when it is over.
SELECT pg_temp.each(:one, pg_temp.site(pg_temp.held('fault', 60, 120, '{"flags": ["OUTAGE"]}')), pg_temp.waits('1', 70, 'cpu=4'), pg_temp.waits('2', 5, 'cpu=4'));

-- With a least time it is backfilled for all that fits: before a reservation, before a booking, and within its partition's limit.
SELECT pg_temp.minutes(planned_start), pg_temp.minutes(planned_end), detail
FROM schedule_plan(:one, pg_temp.jobs(pg_temp.waits('1', 90, 'cpu=1', '{"time_min": 600}'), pg_temp.waits('2', 90, 'cpu=1', '{"time_min": 3660}')),
                   pg_temp.minute(0.5), options => pg_temp.site(:works));
SELECT policy, pg_temp.minutes(planned_start), pg_temp.minutes(planned_end)
FROM unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy,
     schedule_plan(:one, pg_temp.jobs(pg_temp.runs('1', 30, 'cpu=2'), pg_temp.waits('2', 10, 'cpu=4'), pg_temp.waits('3', 90, 'cpu=1', '{"time_min": 600}')),
                   pg_temp.minute(0), options => jsonb_build_object('policy', policy)) WHERE job_id = '3';
SELECT pg_temp.minutes(planned_end) FROM schedule_plan(:one, pg_temp.jobs(pg_temp.waits('1', 90, 'cpu=1', '{"time_min": 600}')), pg_temp.minute(0),
                                                       options => '{"partitions": {"p": {"default": true, "time_limit": 1200}}}');

-- A job inside goes first, waits for the reservation's nodes alone, and is ended with it. FLEX lifts both.
SELECT pg_temp.each(:two, pg_temp.site(pg_temp.held('r', -5, 100, '{"nodes": ["b"]}')),
                    pg_temp.waits('1', 10, 'cpu=2'), pg_temp.waits('2', 10, 'cpu=4', :in_r), pg_temp.waits('3', 10, 'cpu=1', :in_r));
SELECT pg_temp.each(:two, pg_temp.site(pg_temp.held('r', -5, 100, '{"nodes": ["a"], "flags": ["FLEX"]}')),
                    pg_temp.waits('2', 200, 'cpu=4', :in_r), pg_temp.waits('3', 10, 'cpu=1', :in_r));
SELECT pg_temp.each(:one, pg_temp.site(pg_temp.held('r', 10, 100, '{"overrun": 300}')), pg_temp.waits('1', 200, 'cpu=4'), pg_temp.waits('2', 200, 'cpu=4', :in_r));
SELECT id, detail FROM pg_temp.plan(:two, pg_temp.site(pg_temp.held('r', -5, 100, '{"nodes": ["b"]}'), pg_temp.held('old', -9, -1), pg_temp.held('new', 200, 300)),
    pg_temp.runs('1', 30, 'cpu=4', '{"nodes": ["a"]}'), pg_temp.waits('2', 10, 'cpu=4'), pg_temp.waits('3', 10, 'cpu=8,node=2', :in_r),
    pg_temp.waits('4', 10, 'cpu=1', '{"reservation": "old"}'), pg_temp.waits('5', 10, 'cpu=1', '{"reservation": "new"}'),
    pg_temp.waits('6', 10, 'cpu=1', '{"reservation": "other"}'), pg_temp.waits('7', 10, 'cpu=1', '{"required_nodes": ["b"]}')) ORDER BY 1;
SELECT pg_temp.each(:one, pg_temp.site(pg_temp.held('r', -5, 20, '{"flags": ["NO_HOLD_JOBS_AFTER_END"]}')), pg_temp.runs('1', 30, 'cpu=4'), pg_temp.waits('2', 10, 'cpu=4', :in_r));

-- Maintenance keeps out the jobs of other reservations too, and what runs already goes on.
SELECT pg_temp.each(:one, pg_temp.site(:works, pg_temp.held('r', -5, 500, '{"flags": ["OVERLAP"]}')), pg_temp.runs('1', 130, 'cpu=3'),
                    pg_temp.waits('2', 90, 'cpu=1', :in_r), pg_temp.waits('3', 10, 'cpu=2', :in_r));

-- MAGNETIC attracts its accounts' jobs that end in time.
SELECT pg_temp.each(:one, pg_temp.site(pg_temp.held('r', -5, 60, '{"flags": ["MAGNETIC"], "accounts": ["geo"], "users": ["-bo"]}')),
                    pg_temp.waits('1', 10, 'cpu=1', share => 'bio/al'), pg_temp.waits('2', 61, 'cpu=1', share => 'geo/al'),
                    pg_temp.waits('3', 60, 'cpu=1', share => 'geo/al'), pg_temp.waits('4', 10, 'cpu=1', share => 'geo/bo'));

-- Three cpus of four: one is left to others, however many are used inside.
SELECT pg_temp.each(:one, pg_temp.site(pg_temp.held('r', -5, 60, '{"cpus": {"a": 3}}')), pg_temp.waits('1', 10, 'cpu=2'), pg_temp.waits('2', 20, 'cpu=1'),
                    pg_temp.waits('3', 10, 'cpu=2', :in_r), pg_temp.waits('4', 10, 'cpu=2', :in_r));

-- Every day from 1:00 to 13:00: twelve hours fit between two, and more never does. One that floats is always an hour ahead.
SELECT pg_temp.each(:one, pg_temp.site(pg_temp.held('r', 60, 780, '{"every": "1 day"}')),
                    pg_temp.waits('1', 721, 'cpu=4'), pg_temp.waits('2', 720, 'cpu=4'), pg_temp.waits('3', 720, 'cpu=4'));
SELECT id, start, detail FROM pg_temp.plan(:one, pg_temp.site(pg_temp.held('r', 60, 780, '{"flags": ["TIME_FLOAT"]}')),
                                           pg_temp.waits('1', 61, 'cpu=4'), pg_temp.waits('2', 60, 'cpu=4'), pg_temp.waits('3', 60, 'cpu=4'));
SELECT pg_temp.each(:two, pg_temp.site(pg_temp.held('r', 0, 60, '{"every": 7200, "nodes": ["a"]}'), pg_temp.held('s', 60, 120, '{"every": 7200, "nodes": ["b"]}')),
                    pg_temp.waits('1', 10, 'cpu=8,node=2'), pg_temp.waits('2', 10, 'cpu=1'));

-- Slurm's text, here as 22.05 prints it without -o. It ends on a Thursday.
SELECT jsonb_pretty(slurm_options(E'Configuration data as of 2026-01-01T00:00:00\nResvOverRun             = 5 min', NULL, NULL, NULL, NULL,
'ReservationName=my class StartTime=2026-01-01T08:00:00 EndTime=2026-01-01T10:00:00 Duration=02:00:00
   Nodes=n[1-2] NodeCnt=2 CoreCnt=5 Features=(null) PartitionName=(null) Flags=IGNORE_JOBS,DAILY,SPEC_NODES,MAGNETIC
     NodeName=n1 CoreIDs=0-3
     NodeName=n2 CoreIDs=7
   TRES=cpu=10
   Users=(null) Groups=(null) Accounts=geo Licenses=(null) State=INACTIVE BurstBuffer=(null) Watts=n/a
   MaxStartDelay=(null)
   Comment=Users=root
and more
') -> 'reservations');
SELECT flag, string_agg(concat(to_char((r ->> 'start')::timestamptz, 'Dy DD'), '/' || (r ->> 'every')), ' ')
FROM unnest('{WEEKDAY,WEEKEND,HOURLY}'::text[]) flag, jsonb_array_elements(slurm_options(NULL, NULL, NULL, NULL, NULL,
     'ReservationName=r StartTime=1767254400 EndTime=1767255000 Nodes=a Flags=' || flag || ' State=ACTIVE') -> 'reservations') r GROUP BY 1 ORDER BY 1;
SELECT slurm_options(NULL, NULL, NULL, NULL, E'NodeName=a CPUTot=4 State=IDLE+MAINTENANCE+RESERVED\nNodeName=b CPUTot=4 State=DOWN+RESERVED\nNodeName=c CPUTot=4 State=IDLE+RESERVED',
                     'ReservationName=r StartTime=1767254400 EndTime=1767255000 Nodes=a,b Flags=MAINT State=ACTIVE') -> 'down';
SELECT slurm_options(NULL, NULL, NULL, NULL, NULL, 'No reservations in the system') -> 'reservations';
\set VERBOSITY terse
SELECT slurm_options(NULL, NULL, NULL, NULL, NULL, 'ReservationName=r StartTime=1767254400 EndTime=1767255000 Nodes=a');
SELECT slurm_options(NULL, NULL, NULL, NULL, NULL, 'ReservationName=r StartTime=soon EndTime=1767255000 Nodes=a Flags= State=ACTIVE');
SELECT slurm_options(NULL, NULL, NULL, NULL, NULL, 'NodeName=a');
SELECT pg_temp.brief(:one, pg_temp.site(pg_temp.held('r', 5, 5)), pg_temp.waits('1', 1, 'cpu=1'));
SELECT pg_temp.brief(:one, pg_temp.site(pg_temp.held('r', 0, 5, '{"every": 1}')), pg_temp.waits('1', 1, 'cpu=1'));
SELECT pg_temp.brief(:one, pg_temp.site(pg_temp.held('r', 0, 5, '{"flags": ["DAILY"]}')), pg_temp.waits('1', 1, 'cpu=1'));
SELECT pg_temp.brief(:one, '{"reservations": [{"name": "r"}]}', pg_temp.waits('1', 1, 'cpu=1'));

-- One that recurs by days keeps its time on the wall clock. Berlin's goes forward on 29 March, and back on 25 October.
SET timezone = 'Europe/Berlin';
CREATE FUNCTION pg_temp.start_beside(flag text, starts text, ends text, at timestamptz, minutes float8) RETURNS SETOF timestamptz LANGUAGE sql AS $$
    SELECT DISTINCT planned_start FROM unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy,
        schedule_plan(pg_temp.pool('a cpu=4'), pg_temp.jobs(pg_temp.waits('1', minutes, 'cpu=4')), at,
                      options => slurm_options(NULL, NULL, NULL, NULL, NULL, format('ReservationName=r StartTime=%s EndTime=%s Nodes=a Flags=%s State=INACTIVE', starts, ends, flag))
                                 || jsonb_build_object('policy', policy)) $$;
-- From 9:00 to 17:00 on either side of the change. At 8:30, half an hour is left.
SELECT flag, minutes, pg_temp.start_beside(flag, day || 'T09:00:00', day || 'T17:00:00', at::timestamptz, minutes)
FROM (VALUES ('DAILY', '2026-03-28', '2026-03-29 08:30'), ('DAILY', '2026-10-24', '2026-10-25 08:30'), ('WEEKLY', '2026-03-24', '2026-06-30 08:30'),
             ('WEEKDAY', '2026-03-27', '2026-03-30 08:30'), ('WEEKEND', '2026-03-22', '2026-04-04 08:30')) v (flag, day, at),
     unnest('{30,31}'::float8[]) minutes ORDER BY at, minutes;
-- The night of the change has 15 hours in March, so a job of 16 waits for the next. In October it has 17, and no more.
SELECT minutes, pg_temp.start_beside('DAILY', day || 'T09:00:00', day || 'T17:00:00', (day || ' 12:00')::timestamptz, minutes)
FROM (VALUES ('2026-03-28', 900), ('2026-03-28', 960), ('2026-10-24', 1020), ('2026-10-24', 1021)) v (day, minutes);
-- 2:30 does not exist on that day, and means 3:30.
SELECT pg_temp.start_beside('DAILY', '2026-03-28T02:30:00', '2026-03-28T03:00:00', '2026-03-29 03:40', 10);
SELECT pg_temp.brief(:one, pg_temp.site(pg_temp.held('r', 0, 5, '{"every": "1 day", "timezone": "Atlantis"}')), pg_temp.waits('1', 1, 'cpu=1'));
SET timezone = 'UTC';

-- Twenty random sites of five nodes with 8 cpus, under every policy, planned and replayed. r1 and r2 hold parts of nodes, and r3 recurs.
SELECT FROM setseed(0.23);
CREATE FUNCTION pg_temp.upto(n int) RETURNS int RETURN floor(random() * n);
CREATE TEMP TABLE given AS
SELECT site, 'r' || i AS name, pg_temp.upto(200) - 20 AS starts, 10 + pg_temp.upto(80) AS length, CASE WHEN i <= 2 THEN 1 + pg_temp.upto(4) END AS cpus,
       CASE i WHEN 3 THEN 240 END AS every, ARRAY['n' || 1 + pg_temp.upto(2), 'n' || 3 + pg_temp.upto(3)] AS nodes
FROM generate_series(1, 20) site, generate_series(1, 5) i;
CREATE TEMP TABLE asks AS
SELECT site, i::text AS id, 5 + pg_temp.upto(70) AS length, 1 + pg_temp.upto(6) AS cpu, 1 + pg_temp.upto(5) / 4 AS width, random() < 0.2 AS span,
       CASE WHEN random() < 0.25 THEN 'r' || 1 + pg_temp.upto(5) END AS inside, CASE WHEN random() < 0.2 THEN 300 END AS time_min
FROM generate_series(1, 20) site, generate_series(1, 50) i;
CREATE TEMP TABLE sites AS
SELECT site, policy, options || jsonb_build_object('policy', policy) AS options, waiting, finished,
       pg_temp.pool('n1 cpu=8', 'n2 cpu=8', 'n3 cpu=8', 'n4 cpu=8', 'n5 cpu=8') AS pool
FROM (SELECT site, pg_temp.site(VARIADIC array_agg(pg_temp.held(name, starts, starts + length, jsonb_build_object('nodes', nodes, 'every', every * 60,
             'cpus', CASE WHEN cpus > 0 THEN jsonb_build_object(nodes[1], cpus, nodes[2], cpus) END)))) AS options FROM given GROUP BY 1) o
JOIN (SELECT site, schedule_jobs_agg(id, NULL, NULL, pg_temp.minute(0), NULL, NULL, length * interval '1 min', request, details) AS waiting,
             schedule_jobs_agg(id, NULL, NULL, pg_temp.minute(0), pg_temp.minute(0), pg_temp.minute(length - 3), length * interval '1 min', request, details) AS finished
      FROM asks, LATERAL (SELECT format('cpu=%s,node=%s', cpu * width, width)::resource_request,
                                 jsonb_build_object('span', span, 'reservation', inside, 'time_min', time_min)) j (request, details) GROUP BY 1) j USING (site),
     unnest('{fcfs,easy,sjbf,conservative,slurm}'::text[]) policy;
CREATE TEMP TABLE runs AS
SELECT site, policy AS way, job_id AS id, pg_temp.minutes(planned_start) AS starts, pg_temp.minutes(planned_end) AS ends, nodes, granted
FROM sites, schedule_plan(pool, waiting, pg_temp.minute(0), options => options);
INSERT INTO runs
SELECT site, policy || ' replay', job_id, pg_temp.minutes(started), pg_temp.minutes(ended), nodes, granted FROM sites, schedule_replay(pool, finished, options => options);
CREATE TEMP TABLE spans AS SELECT site, name, node, cpus, starts + coalesce(every, 0) * k AS starts, starts + length + coalesce(every, 0) * k AS ends
FROM given, unnest(nodes) node, generate_series(0, CASE WHEN every > 0 THEN 20 ELSE 0 END) k;
CREATE TEMP TABLE placed AS
SELECT site, way, id, starts, ends, node, resource_amount(part, 'cpu') AS cpu,
       CASE WHEN way NOT LIKE '%replay' OR EXISTS (SELECT FROM spans s WHERE (s.site, s.name) = (a.site, inside) AND s.ends > 0) THEN inside END AS inside
FROM runs JOIN asks a USING (site, id), unnest(nodes, granted) g (node, part);
ANALYZE spans, placed;
SELECT count(*) FILTER (WHERE inside IS NULL AND starts IS NULL) AS others_unstarted, count(starts) FILTER (WHERE inside IS NOT NULL) > 500 AS many_inside,
       count(*) FILTER (WHERE way NOT LIKE '%replay' AND inside IS NULL AND ends - starts < length) > 20 AS some_are_cut,
       count(*) FILTER (WHERE way NOT LIKE '%replay' AND inside IS NULL AND ends - starts NOT BETWEEN coalesce(time_min / 60, length) AND length) AS cut_wrongly
FROM runs JOIN asks USING (site, id);

-- None overlaps a whole node of another's, and each that names one starts within it.
SELECT count(*) FROM placed p JOIN spans s USING (site, node) WHERE cpus IS NULL AND name IS DISTINCT FROM inside AND p.starts < s.ends AND s.starts < p.ends;
SELECT count(*) FROM placed p WHERE inside IS NOT NULL
   AND NOT EXISTS (SELECT FROM spans s WHERE (s.site, s.node, s.name) = (p.site, p.node, inside) AND s.starts <= p.starts AND p.starts < s.ends);

-- At no moment is a node overbooked, or a part of one by the jobs inside it, or the rest by those that name none.
SELECT count(*) FILTER (WHERE used > 8) AS nodes, count(*) FILTER (WHERE outside > 8 - parts) AS rests
FROM (SELECT sum(cpu) AS used, sum(cpu) FILTER (WHERE inside IS NULL) AS outside,
             (SELECT sum(cpus) FROM spans s WHERE (s.site, s.node) = (m.site, m.node) AND s.starts <= at AND at < s.ends) AS parts
      FROM (SELECT site, node, way, starts FROM placed UNION SELECT site, node, way, s.starts FROM spans s JOIN placed USING (site, node) WHERE cpus > 0) m (site, node, way, at)
      JOIN placed USING (site, node, way) WHERE starts <= at AND at < ends GROUP BY m.site, m.node, way, at) u;
SELECT count(*) FROM (SELECT FROM placed a JOIN placed b USING (site, way, node, inside) JOIN given g USING (site)
                      WHERE name = inside AND b.starts <= a.starts AND a.starts < b.ends GROUP BY site, way, node, a.id HAVING sum(b.cpu) > min(cpus)) parts;
