-- The whole report over 5 million jobs.
\set report 'SELECT * FROM share_report(' :tree ', ' :usage ')'
\set read 'SELECT max(rank), sum(percent + executing + queued + pledged) FROM (' :report ') r'
\set opponent '{"SELECT max(leaf_rank), sum(fraction + executing + queued + pledged) FROM baseline_rollup()"}'
\set check 'SELECT require_equal(count(*), count(*) FILTER (WHERE near(r.percent, 100 * b.fraction) AND near(r.executing, b.executing) AND near(r.queued, b.queued) AND near(r.pledged, b.pledged) AND r.rank IS NOT DISTINCT FROM b.leaf_rank)) FROM (' :report ') r FULL JOIN baseline_rollup() b USING (name)'

CALL make_shares(10000);
CALL make_jobs(10000, 5000000);
VACUUM (FREEZE, ANALYZE);
:check;
SELECT race('10,000 shares, against baseline_rollup', :'read', :'opponent', faster => 3);
SELECT race('10,000 shares, against sum(hs)', :'read', '{SELECT sum(hs) FROM jobs}', costs => 1.6, rounds => 9);

SET max_parallel_workers_per_gather = 1;
:check;
SELECT race('10,000 shares, both on two cores', :'read', :'opponent', faster => 3, rounds => 3);
RESET max_parallel_workers_per_gather;

CREATE TABLE stored AS SELECT :tree AS tree;
CREATE TABLE percents AS SELECT name, percent FROM stored, share_nodes(tree);
ANALYZE stored, percents;
\set looked_up 'SELECT sum(share_percent(tree, share)) FROM jobs, stored'
\set joined 'SELECT sum(percent) FROM jobs JOIN percents ON name = share'
SELECT require_equal(1, near((:looked_up), (:joined))::integer);
SELECT race('share_percent on a stored tree, against a hash join', :'looked_up', ARRAY[:'joined'], costs => 1, rounds => 3);

\connect
SELECT memory('memory, 10,000 shares, 1 million jobs', replace(:'report', 'FROM jobs', 'FROM jobs WHERE id <= 1e6'));
\connect
SELECT memory('memory, 10,000 shares, 5 million jobs', :'report');

CALL make_shares(100000);
CALL make_jobs(100000, 5000000);
VACUUM (FREEZE, ANALYZE);
:check;
SELECT race('100,000 shares, against baseline_rollup', :'read', :'opponent', faster => 6);
