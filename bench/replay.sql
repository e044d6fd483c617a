-- Replays, with the workload built in each.
\ir logs.sql

CREATE FUNCTION workload_of(jobs text, submitted text DEFAULT 'submitted') RETURNS text
RETURN format('(SELECT workload_agg(id, %s, runtime, estimate, cpus, owner) FROM %s)', submitted, jobs);
CREATE FUNCTION replay(jobs text, machine integer, policy text, submitted text DEFAULT 'submitted') RETURNS text
RETURN format('SELECT * FROM workload_summary(%s, %s, %L)', workload_of(jobs, submitted), machine, policy);

CALL make_log('small', 1000000, 100, 100);
CALL make_log('large', 1000000, 100000, 100);
CALL make_log('wide', 1000000, 100000, 100000);
CREATE TABLE ten AS SELECT * FROM small WHERE id <= 10000;
CREATE TABLE hundred AS SELECT * FROM small WHERE id <= 100000;
VACUUM (FREEZE, ANALYZE);

-- Every job runs, once: the replay's work is the table's.
SELECT workload_of('small') AS workload \gset
SELECT require_equal(1, (sum(cpus * (ended - started)) = (SELECT sum(cpus * runtime) FROM small))::integer) FROM workload_replay(:workload, 100);

SELECT race(policy || ', against sum(cpus)', replay('small', 100, policy), '{SELECT sum(cpus) FROM small}', jobs => 1000000,
            costs => CASE policy WHEN 'easy' THEN 10 WHEN 'conservative' THEN 40 END, rounds => CASE policy WHEN 'easy' THEN 5 ELSE 1 END)
FROM workload_compare('{"jobs":[]}', 1);
SELECT race('easy, 100,000 jobs at once against 10,000', replay('hundred', 100, 'easy', '''epoch'''), ARRAY[replay('ten', 100, 'easy', '''epoch''')], costs => 30);
SELECT race('easy, 100,000 processors against 100, ' || what, replay(log, 100000, 'easy'), ARRAY[replay('small', 100, 'easy')], costs => 3, rounds => 2)
FROM (VALUES ('large', 'narrow jobs'), ('wide', 'wide jobs')) v (log, what);

-- All at once, with a share for every ten jobs, or with no two jobs of one width.
CREATE FUNCTION crowd(jobs integer, cpus text, hours text, machine integer, shares integer) RETURNS text
RETURN format($$SELECT * FROM workload_summary(
    (SELECT workload_agg(i, 'epoch', make_interval(secs => 600 + i %% 3000), (%5$s) * interval '1 h', %1$s, 'u' || i %% %s) FROM generate_series(1, %s) i), %s, 'easy',
    tree => (SELECT share_tree_agg('u' || i, NULL, 1) FROM generate_series(0, %2$s - 1) i HAVING %2$s > 1))$$, cpus, shares, jobs, machine, hours);
SELECT race('easy, 100,000 jobs of 10,000 shares against a tenth', crowd(100000, '1 << i % 9', '1 + i % 97 / 16.0', 256, 10000),
            ARRAY[crowd(10000, '1 << i % 9', '1 + i % 97 / 16.0', 256, 1000)], costs => 30, rounds => 3);
SELECT race('easy, 100,000 jobs of as many widths against a tenth', crowd(100000, '1 + i * 7919 % 100000', '2', 100000, 1),
            ARRAY[crowd(10000, '1 + i * 7919 % 10000', '2', 10000, 1)], costs => 30, rounds => 3);
SELECT race('the same with time limits that ' || how, crowd(100000, '1 + i * 7919 % 100000', replace(hours, 'JOBS', '100000'), 100000, 1),
            ARRAY[crowd(10000, '1 + i * 7919 % 10000', replace(hours, 'JOBS', '10000'), 10000, 1)], costs => 30, rounds => 3)
FROM (VALUES ('vary', '1 + i * 131 % 997 / 160.0'), ('fall with the width', '7 - 6.0 * (i * 7919 % JOBS) / JOBS')) v (how, hours);

-- For a million jobs, megabytes are about bytes a job: 200 bytes are 190 MB.
\connect
SELECT memory('memory, easy, a million jobs', replay('small', 100, 'easy'), 190);
