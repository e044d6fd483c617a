-- Five random trees, as PanDA's GlobalShares class reports them.
CREATE TABLE shares (tree int, name text, parent text, weight float8);
CREATE TABLE jobs (tree int, share text, status text, hs float8);
CREATE TABLE expected (tree int, name text, percent float8, executing float8, queued float8, pledged float8, rank int);
\copy shares FROM 'panda/shares.csv' (FORMAT csv, HEADER match)
\copy jobs FROM 'panda/jobs.csv' (FORMAT csv, HEADER match)
\copy expected FROM 'panda/expected.csv' (FORMAT csv, HEADER match)

SELECT agree('PanDA''s report', count(*), count(*) FILTER (
           WHERE near(r.percent, e.percent) AND near(r.executing, e.executing) AND near(r.queued, e.queued)
             AND near(r.pledged, e.pledged) AND r.rank IS NOT DISTINCT FROM e.rank), 118)
FROM ((SELECT tree, share_tree_agg(name, parent, weight) AS t FROM shares GROUP BY tree) s
      JOIN (SELECT tree, share_usage_agg(share, status, hs) AS u FROM jobs GROUP BY tree) j USING (tree)
      CROSS JOIN share_report(t, u, executing_states => '{sent,running}', queued_states => '{activated}')) r
FULL JOIN expected e USING (tree, name);

-- A real Slurm cluster, against plain SQL.
CREATE TABLE assoc (cluster text, id int, parent_id int, parent_name text, account text, login text,
                    partition text, share text, tres text, tres_minutes text, wall text, qos text);
CREATE TABLE squeue (id text, raw_id text, login text, account text, partition text, qos text, state text,
                     reason text, submit text, start text, time_limit text, nodes int, cpus int, min_cpus int,
                     memory text, tmp text, gres text, features text, priority int, name text);
\copy assoc FROM 'slurm/assoc.psv' (FORMAT csv, HEADER, DELIMITER '|')
\copy squeue FROM 'slurm/squeue.psv' (FORMAT csv, HEADER, DELIMITER '|')

WITH RECURSIVE above (id, ancestor) AS (
    SELECT id, id FROM assoc
    UNION ALL
    SELECT above.id, parent_id FROM above JOIN assoc ON assoc.id = ancestor WHERE parent_id > 0),
plain AS (
    SELECT concat_ws('/', top.account, top.login) AS name,
           coalesce(sum(cpus) FILTER (WHERE state = 'RUNNING'), 0) AS executing,
           coalesce(sum(cpus) FILTER (WHERE state = 'PENDING'), 0) AS queued
    FROM assoc top JOIN above ON ancestor = top.id JOIN assoc own ON own.id = above.id
    LEFT JOIN squeue q ON (q.account, q.login) = (own.account, own.login)
    GROUP BY 1)
SELECT agree('a Slurm queue, at every level', count(*),
             count(*) FILTER (WHERE (r.executing, r.queued, r.other) = (p.executing, p.queued, 0)), 39)
FROM share_report(
    (SELECT share_tree_agg(concat_ws('/', account, login), CASE WHEN login IS NULL THEN parent_name ELSE account END,
                           nullif(share, 'parent')::float8, jsonb_build_object('inherit', share = 'parent'))
     FROM assoc),
    (SELECT share_usage_agg(account || '/' || login, state, cpus) FROM squeue)) r
FULL JOIN plain p USING (name);

-- The KTH log's core-seconds per user, and their total.
CREATE TABLE kth (job_id int, submit int, runtime bigint, estimate int, cpus int, user_id text);
\copy kth FROM 'replay/kth/jobs.csv' (FORMAT csv, HEADER match)

SELECT agree('KTH''s core-seconds per user', count(*), count(*) FILTER (WHERE r.executing = p.used),
             (SELECT count(DISTINCT user_id) + 1 FROM kth))
FROM share_report(
    (SELECT share_tree_agg(name, parent, 1)
     FROM (SELECT user_id, 'kth' FROM kth UNION SELECT 'kth', NULL) s (name, parent)),
    (SELECT share_usage_agg(user_id, runtime * cpus) FROM kth)) r
FULL JOIN (SELECT coalesce(user_id, 'kth'), sum(runtime * cpus) FROM kth GROUP BY ROLLUP (user_id)) p (name, used)
    USING (name);
