-- Observed waits, against plain SQL over the files' own fields. In `plain`, a wait is in seconds.
CREATE TYPE figures AS (name text, jobs bigint, mean_wait float8, median_wait float8, p95_wait float8, max_wait float8, waiting bigint);
CREATE TABLE plain (input text, name text, wait float8, waiting bigint);
CREATE FUNCTION compare(what text, of_input text, ours json, expected bigint) RETURNS text
RETURN (SELECT agree(what, count(*), count(*) FILTER (WHERE near(o.mean_wait, p.mean_wait, 1e-6) AND
                   (o.jobs, o.median_wait, o.p95_wait, o.max_wait, o.waiting) IS NOT DISTINCT FROM (p.jobs, p.median_wait, p.p95_wait, p.max_wait, p.waiting)), expected)
        FROM (SELECT * FROM json_populate_recordset(NULL::figures, ours) WHERE jobs + waiting > 0) o
        FULL JOIN (SELECT name, count(wait) AS jobs, avg(wait) AS mean_wait, percentile_disc(0.5) WITHIN GROUP (ORDER BY wait) AS median_wait,
                          percentile_disc(0.95) WITHIN GROUP (ORDER BY wait) AS p95_wait, max(wait) AS max_wait, sum(waiting) AS waiting
                   FROM plain WHERE input = of_input GROUP BY name) p USING (name));
CREATE FUNCTION in_seconds(jobs schedule_jobs, tree share_tree, during tstzrange) RETURNS json
RETURN (SELECT json_agg((name, w.jobs, extract(epoch FROM mean_wait), extract(epoch FROM median_wait), extract(epoch FROM p95_wait),
                         extract(epoch FROM max_wait), waiting)::figures) FROM schedule_waits(jobs, tree, during) w);

-- The KTH log, whose times count from 843480031: all of it, and one month.
CREATE TABLE kth (submit bigint, wait bigint, user_id text);
\copy kth FROM PROGRAM 'awk ''!/^;/ && NF { print 843480031 + $2 "," $3 "," $12 }'' replay/kth/KTH-SP2.swf' (FORMAT csv)
INSERT INTO plain SELECT 'kth', user_id, wait, 0 FROM kth;
INSERT INTO plain SELECT 'february', user_id, CASE WHEN submit + wait < until THEN wait END, (submit + wait >= until)::int
FROM kth, date_part('epoch', timestamptz '1997-02-01 UTC') since, date_part('epoch', timestamptz '1997-03-01 UTC') until
WHERE submit < until AND submit + wait >= since;
\set swf `cat replay/kth/KTH-SP2.swf`
CREATE TABLE kth_set AS SELECT schedule_jobs_agg(job_id, share, owner, submitted, started, ended, time_limit, make_resource_request(cpus), details) AS jobs FROM read_jobs(:'swf');
SELECT count(DISTINCT name) FILTER (WHERE input = 'kth') AS users, count(DISTINCT name) FILTER (WHERE input = 'february') AS in_february FROM plain \gset
SELECT compare('KTH''s waits', 'kth', in_seconds(jobs, NULL, '(,)'), :users) FROM kth_set;
SELECT compare('... in February', 'february', in_seconds(jobs, NULL, '[1997-02-01 UTC, 1997-03-01 UTC)'), :in_february) FROM kth_set;

\set ours `fairshare waits --jobs replay/kth/KTH-SP2.swf --format json`
SELECT compare('the command on KTH', 'kth', :'ours', :users);
\set ours `fairshare waits --jobs replay/kth/KTH-SP2.swf --period 1997-02 --timezone UTC --format json`
SELECT compare('... in February', 'february', :'ours', :in_february);

-- A Slurm site, up its tree: sacct's jobs that started, and squeue's tasks that wait.
CREATE TABLE site (share text, eligible timestamp, started timestamp);
\copy site FROM PROGRAM 'awk -F"|" ''NR > 1 && $1 !~ /\./ && $11 ~ /^2/ { print $5 "/" $4 "," $10 "," $11 }'' slurm-site/before/sacct.psv' (FORMAT csv)
\copy site (share) FROM PROGRAM 'awk -F"|" ''NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } $at["STATE"] == "PENDING" { print $at["ACCOUNT"] "/" $at["USER"] }'' slurm-site/before/squeue-tasks-epoch.psv'
\set sshare `cat slurm-site/before/sshare.psv`
INSERT INTO plain SELECT 'site', above, date_part('epoch', started - eligible), (started IS NULL)::int
FROM site JOIN share_nodes((SELECT share_tree_agg(name, parent, weight, options) FROM read_shares(:'sshare'))) ON name = share, unnest(path) above;
\set ours `fairshare waits --site slurm-site/before --timezone UTC --format json`
SELECT compare('a Slurm site''s waits', 'site', :'ours', 21);
