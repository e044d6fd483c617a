\set ECHO none
\i test/data/schedule.sql
\set ECHO all
\pset format unaligned
-- A forecast blends a simulation with the site's own waits. src/sim/nodes/forecast.c has the method.
SET client_min_messages = error;
SELECT FROM setseed(0.31);
CREATE TEMP TABLE jobs (id text, owner text, partition text, submit float8, start float8, runtime float8, time_limit float8, cpus int, gpus int, details jsonb);
CREATE TEMP VIEW job_set AS
SELECT schedule_jobs_agg(id, owner, owner, to_timestamp(submit), to_timestamp(start), to_timestamp(start + runtime), time_limit * interval '1 s',
           format('cpu=%s,gpu=%s', cpus, gpus)::resource_request, coalesce(details, '{}') || jsonb_build_object('partitions', ARRAY[partition])) AS jobs FROM jobs;
CREATE FUNCTION pg_temp.forecast(at float8, options jsonb DEFAULT '{}', node text DEFAULT 'n cpu=1000,gpu=100')
RETURNS TABLE (id text, band float8[], basis text) LANGUAGE sql AS $$
    SELECT job_id, ARRAY[extract(epoch FROM p10) - at, extract(epoch FROM p50) - at, extract(epoch FROM p90) - at], basis
    FROM job_set, schedule_forecast(pg_temp.pool(node), jobs, to_timestamp(at), options => options) $$;

-- Forty days of a site that always has room, and yet holds most jobs back: for longer if they are wide, or u0's.
INSERT INTO jobs
SELECT i, 'u' || owner, 'p' || i % 3 / 2, submit, submit + CASE WHEN i % 5 > 0 THEN ceil(random() ^ 2 * 3000 * cpus * CASE owner WHEN 0 THEN 4 ELSE 1 END) ELSE 1 END,
       ceil(random() * 600), 600 * 2 ^ floor(random() * 4), cpus, (i % 7 = 0)::int
FROM (SELECT i, i * 2400 + floor(random() * 9000) AS submit, floor(random() * 4)::int AS owner, 2 ^ floor(random() * 5) AS cpus FROM generate_series(1, 1440) i) j;

-- The past waits alone, as plain SQL has them.
CREATE FUNCTION pg_temp.by_waits(job jobs, at float8) RETURNS float8[] LANGUAGE sql AS $$
    WITH past AS (
        SELECT *, least(start, at) - submit AS wait, start <= at AS started FROM jobs WHERE submit > greatest(at - 60 * 86400, (SELECT min(start + runtime) FROM jobs)) AND submit <= at),
    weighed AS (
        SELECT wait, started, id,
               exp(-0.5 * abs(ln(cpus::float8 / job.cpus)) - 0.5 * abs(ln(time_limit / job.time_limit)) - (owner <> job.owner)::int
                   - (partition <> job.partition OR gpus <> job.gpus)::int - (at - submit) / 86400 / 14)
               / sqrt(count(*) OVER (PARTITION BY owner, floor(submit / 3600))) AS weight
        FROM past WHERE wait > (SELECT 30 * 8 ^ floor(log(8, ((at - job.submit) / 30)::numeric)))),
    steps AS (
        SELECT wait, started, weight / sum(weight) OVER (ORDER BY wait DESC, started, id) AS hazard FROM weighed WHERE wait > at - job.submit),
    curve AS (
        SELECT wait, started, exp(sum(CASE WHEN started THEN ln(greatest(1 - hazard, 1e-99)) ELSE 0 END) OVER (ORDER BY wait)) AS waiting FROM steps)
    SELECT array_agg(greatest(exp(w * ln(1 + coalesce(rest, 0)) + (1 - w) * ln(1 + greatest(age, 600) * times)) - 1, floor * age) ORDER BY p)
    FROM (VALUES (0.08, 0.1, 0), (0.5, 1, 0), (0.93, 6, 3)) q (p, times, floor), LATERAL (SELECT at - job.submit AS age) a,
         LATERAL (SELECT coalesce(min(wait) FILTER (WHERE waiting <= 1 - p), 2 * max(wait)) - age AS rest, count(*) FILTER (WHERE started) AS n FROM curve) c,
         LATERAL (SELECT CASE WHEN n >= 5 THEN n / (n + 15.0) ELSE 0 END AS w) w $$;
CREATE FUNCTION pg_temp.near(a float8[], b float8[], seconds float8) RETURNS boolean
RETURN (SELECT bool_and(abs(x - y) <= seconds) FROM unnest(a, b) u (x, y));
SELECT count(*) > 50 AS many, bool_and(pg_temp.near(band, pg_temp.by_waits(jobs, at), 0.51)) AS as_plain_sql
FROM generate_series(400000, 3400000, 150000) at, pg_temp.forecast(at, '{"simulation_weight": 0}') JOIN jobs USING (id) WHERE at - submit >= 30;

-- The simulation would start them all at once. Each quantile is the square of the weighted mean of the roots.
SELECT bool_and(s.band = '{0,0,0}') AS simulation, bool_and(pg_temp.near(b.band, ARRAY(SELECT 0.6 ^ 2 * x FROM unnest(w.band) x), 1)) AS blended
FROM pg_temp.forecast(3000000, '{"simulation_weight": 1}') s JOIN pg_temp.forecast(3000000, '{"simulation_weight": 0}') w USING (id)
     JOIN pg_temp.forecast(3000000, '{"simulation_weight": 0.4}') b USING (id);

-- So here it learns not to trust the simulation, and the band holds. By the simulation alone, it holds no start.
SELECT weight, round(within_band::numeric, 1) AS within_band
FROM job_set, unnest('{NULL,1}'::int[]) weight,
     schedule_backtest(pg_temp.pool('n cpu=1000,gpu=100'), jobs, '(,)', options => jsonb_build_object('moments', 200, 'simulation_weight', weight));

-- It reads nothing after its moment, not even to learn the weight.
CREATE TEMP TABLE seeing AS SELECT * FROM pg_temp.forecast(2000000);
BEGIN;
DELETE FROM jobs WHERE submit > 2000000;
UPDATE jobs SET start = CASE WHEN start <= 2000000 THEN start END, runtime = NULL WHERE start + runtime > 2000000;
SELECT count(*) > 0 AS some, bool_and(s.band IS NOT DISTINCT FROM b.band) AS the_same FROM seeing s FULL JOIN pg_temp.forecast(2000000) b USING (id);
ROLLBACK;

-- Every job that can start gets a band, and one that cannot gets none. Only "first" is planned.
DELETE FROM jobs WHERE start + runtime > 3000000;
INSERT INTO jobs (id, submit, cpus, time_limit, details) VALUES
    ('first', 2999000, 1, 600, '{"not_before": "1970-02-04T17:20:01+00:00"}'), ('beyond_planning', 2999001, 1, 600, '{"not_before": "1970-02-04T17:20:01+00:00"}'),
    ('not_eligible', 2999002, 1, 600, '{"eligible": null}'), ('older_than_any', 1, 1, 600, '{"eligible": null}'), ('after_those', 2999003, 1, 600, '{"after": ["not_eligible"]}'),
    ('held', 2999004, 1, 600, '{"held": true}'), ('after_held', 2999005, 1, 600, '{"after": ["held"]}'), ('too_wide', 2999006, 1001, 600, NULL);
UPDATE jobs SET owner = 'u1', partition = 'p0', gpus = 0 WHERE start IS NULL;
SELECT id, basis, 0 < band[1] AND band[1] < band[2] AND band[2] < band[3] AS is_band FROM pg_temp.forecast(3000000, '{"planned": 1}') ORDER BY 1;

-- A band never lies before a begin time, before the end of the job that it depends on, or in a maintenance.
DELETE FROM jobs WHERE start IS NULL;
INSERT INTO jobs (id, submit, cpus, time_limit, details) VALUES
    ('later', 2999000, 1, 600, '{"not_before": "1970-02-10T00:00:00+00:00"}'), ('a', 2999000, 16, 600, NULL), ('b', 2999999, 1, 600, '{"after": ["a"]}'),
    ('c', 2999999, 1, 600, '{"after": ["b"]}');
UPDATE jobs SET owner = CASE id WHEN 'a' THEN 'u0' ELSE 'u1' END, partition = 'p0', gpus = 0 WHERE start IS NULL;
SELECT later.band[1] >= 40 * 86400 - 3000000 AS after_its_begin, bool_and(a.band[q] < b.band[q] AND b.band[q] < c.band[q]) AS in_turn
FROM pg_temp.forecast(3000000) later, pg_temp.forecast(3000000) a, pg_temp.forecast(3000000) b, pg_temp.forecast(3000000) c, generate_series(1, 3) q
WHERE (later.id, a.id, b.id, c.id) = ('later', 'a', 'b', 'c') GROUP BY 1;
SELECT options ? 'reservations' AS in_maintenance, count(*) FILTER (WHERE seconds > 3600 - 600 AND seconds < 200000) > 0 AS some_would_meet_it
FROM unnest(ARRAY['{}', jsonb_build_object('reservations', jsonb_build_array(jsonb_build_object('name', 'm', 'start', to_timestamp(3003600), 'end', to_timestamp(3200000))))]) options,
     pg_temp.forecast(3000000, options), unnest(band) seconds GROUP BY 1 ORDER BY 1;

-- Tasks that planning does not reach come after those that it does, and a throttle holds for them too.
DELETE FROM jobs WHERE start IS NULL;
INSERT INTO jobs VALUES ('7_[1-2000]', 'u1', 'p0', 2999990, NULL, NULL, 600, 1000, 0, NULL), ('8_[1-2000%2]', 'u1', 'p0', 2999991, NULL, NULL, 600, 1, 0, '{"throttle": 2}');
SELECT left(id, 1) AS array, bool_and(band[2] >= before) AS in_order, max(band[2]) > 86400 AS takes_days
FROM (SELECT id, band, lag(band[2]) OVER (PARTITION BY left(id, 1), substr(id, 3)::int % 2 ORDER BY substr(id, 3)::int) AS before
      FROM pg_temp.forecast(3000000, '{"policy": "fcfs", "planned": 1500, "draws": 5, "simulation_weight": 1}')) f GROUP BY 1 ORDER BY 1;

-- Where the simulation is right, it learns to trust that: each hour two jobs come, and one waits for the other.
TRUNCATE jobs;
INSERT INTO jobs SELECT i, 'u', 'p', i / 2 * 3600, i / 2 * 3600 + i % 2 * 1200, 1200, 7200, 8, 0 FROM generate_series(0, 1999) i;
SELECT * FROM pg_temp.forecast(900 * 3600 + 300, node => 'n cpu=8');

\set VERBOSITY terse
SELECT * FROM pg_temp.forecast(0, '{"simulation_weight": 1.1}');
