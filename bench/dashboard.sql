-- A year by the day from nightly timelines, for 10 faculties, 100 labs and 1,000 users who all have use on every day.
\getenv jobs DASHBOARD_JOBS
\if :{?jobs}
\else
\set jobs 10000000
\endif
SET timezone = 'Europe/Berlin';
INSERT INTO shares
SELECT 'faculty' || i, NULL, 1 + i FROM generate_series(0, 9) i
UNION ALL SELECT 'lab' || i, 'faculty' || i % 10, 1 FROM generate_series(0, 99) i
UNION ALL SELECT 'user' || i, 'lab' || i % 100, 1 FROM generate_series(0, 999) i;

SELECT FROM setseed(0.3);
CREATE UNLOGGED TABLE runs AS
SELECT 'user' || (1000 * random() - 0.5)::int AS share, 1 << (8 * random() ^ 2)::int AS cpus, started,
       started + make_interval(secs => ceil(-21600 * ln(1 - random()))) AS ended
FROM (SELECT to_timestamp(1672527600 + floor(i * 31536000::float8 / :jobs)) FROM (SELECT generate_series(0, :jobs - 1)) n (i)) s (started);
CREATE TABLE timelines AS SELECT * FROM fairshare_timeline(jobs => 'runs', period => '2023');
ALTER TABLE timelines ADD PRIMARY KEY (resource, during);
VACUUM (FREEZE, ANALYZE);

CREATE FUNCTION history(source text, under text) RETURNS text
RETURN format('fairshare_history(jobs => %L, period => ''2023'', under => %L)', source, under);
CREATE FUNCTION total(source text, under text) RETURNS text
RETURN format('SELECT sum(used), sum(pledged) FROM %s', history(source, under));

SELECT format('SELECT require_equal(%s, count(*)) FROM (SELECT * FROM %s INTERSECT SELECT * FROM %s) same',
              365 * size, history('timelines', under), history('runs', under)),
       format('SELECT race(%L, %L, ARRAY[%L], faster => 50, rounds => 3)',
              format('%s shares'' year from timelines, against the jobs', size), total('timelines', under), total('runs', under))
FROM (VALUES ('lab7', 11), ('faculty7', 111)) v (under, size) \gexec

-- The same rows, picked from those of the whole tree. A subtree's top has no parent.
\set columns 'bucket, name, depth, used, pledged, ratio'
SELECT format('SELECT %s FROM %s WHERE ''lab7'' IN (name, parent)', :'columns', history('timelines', NULL)) AS picked,
       format('SELECT %s FROM %s', :'columns', history('timelines', 'lab7')) AS own \gset
SELECT require_equal(365 * 11, count(*)) FROM (:own INTERSECT :picked) same;
SELECT race('11 shares'' year, against the rows of all 1,110', :'own', ARRAY[:'picked'], faster => 10, rounds => 5);

-- Ten times the shares, of which the new ones are idle.
CREATE TABLE more_shares AS TABLE shares UNION ALL SELECT 'idle' || i, 'faculty' || i % 7, 1 FROM generate_series(1, 9990) i;
SELECT replace(:'own', 'period =>', 'shares => ''more_shares'', period =>') AS larger \gset
SELECT require_equal(365 * 11, count(*)) FROM (:own INTERSECT :larger) same;
SELECT race('the same in a tree of 11,100, against that of 1,110', :'larger', ARRAY[:'own'], rounds => 5);
