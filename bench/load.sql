-- fairshare load on 500,000 jobs, against COPY of the same rows into the same table.
\set folder `mktemp -d`
\cd :folder
\pset footer off
SELECT FROM setseed(0.4);
SELECT 'JobID|JobIDRaw|JobName|User|Account|Partition|QOS|State|Submit|Eligible|Start|End|Elapsed|Timelimit|ReqTRES|AllocTRES|NodeList|ExitCode'
UNION ALL
SELECT format('%s|%1$s|run_%1$s|user%s|lab%s|batch|normal|COMPLETED|%s|%4$s|%4$s|%s|%s|1-00:00:00|%s|%7$s|c%2$s|0:0', i, i % 500, i % 50,
              to_json(started) #>> '{}', to_json(started + elapsed) #>> '{}', elapsed, format('billing=%s,cpu=%1$s,mem=%sG,node=1', cpus, 4 * cpus))
FROM (SELECT i, timestamp '2026-01-01' + i * interval '1 min', floor(86000 * random()) * interval '1 s', 1 + floor(64 * random())
      FROM generate_series(1, 500000) i) j (i, started, elapsed, cpus) \g sacct.psv

\! fairshare load -d bench --jobs-table loaded sacct.psv
CREATE TABLE plain AS TABLE loaded;
\copy plain TO 'plain.tsv'

CREATE TABLE timings (ours float8, theirs float8);
\set round 'TRUNCATE loaded; CHECKPOINT; SELECT clock_timestamp() AS started'
\o rounds.sql
SELECT $$:round \gset
\copy loaded FROM 'plain.tsv'
SELECT clock_timestamp() - :'started' AS copying \gset
:round \gset
\! fairshare load -d bench --jobs-table loaded sacct.psv
INSERT INTO timings VALUES (extract(epoch FROM clock_timestamp() - :'started'), extract(epoch FROM interval :'copying'));$$ FROM generate_series(1, 3);
\o
\i rounds.sql
SELECT require_equal(500000, count(*)) FROM (TABLE loaded INTERSECT TABLE plain) same;
SELECT outcome('500,000 jobs, against COPY', array_agg(1000 * ours), array_agg(1000 * theirs), costs => 3) FROM timings;
\setenv folder :folder
\! rm -r "$folder"
