-- How long jobs waited. docs/waits.md has the rules.
SET timezone = 'UTC';
SET intervalstyle = postgres;
CREATE TEMP TABLE shares (name text, parent text);
INSERT INTO shares VALUES ('science', NULL), ('astro', 'science'), ('hep', 'science'), ('arts', NULL);
CREATE TEMP VIEW tree AS SELECT share_tree_agg(name, parent, 1) AS tree FROM shares;
CREATE TEMP TABLE jobs (id text, share text, submit float8, start float8, finish float8, details jsonb);
CREATE TEMP VIEW job_set AS
SELECT schedule_jobs_agg(id, share, NULL, to_timestamp(submit), to_timestamp(start), to_timestamp(finish), NULL, NULL, details) AS jobs FROM jobs;
CREATE FUNCTION pg_temp.span(since float8, until float8) RETURNS tstzrange RETURN tstzrange(to_timestamp(since), to_timestamp(until));
\set waits 'SELECT w.* FROM job_set j, tree, schedule_waits'

-- A branch has its own jobs and all below. Shares that the tree lacks follow it. No wait is not a wait of 0.
INSERT INTO jobs VALUES ('1', 'astro', 0, 10, 99), ('2', 'astro', 0, 20, 99), ('3', 'hep', 0, 90, NULL), ('4', 'science', 0, 40, 99),
    ('5', 'arts', 0, NULL, NULL), ('6', 'stray', 5, 5, 6), ('7', NULL, 0, 7, 8);
:waits(j.jobs, tree, '(,)') w;

-- Without a tree every share is at the top. The total has depth 0.
:waits(j.jobs, NULL, '(,)', '{"total": true}') w;

-- Of the waits 1 to n, the median and p95 are the least that 50% and 95% stay within.
SELECT n, median_wait, p95_wait FROM unnest('{1,2,3,19,20,21,40}'::int[]) n, schedule_waits(
    (SELECT schedule_jobs_agg(i::text, 'a', NULL, 'epoch', to_timestamp(i), NULL, NULL, NULL) FROM generate_series(1, n) i), NULL, '(,)');

-- A wait counts from eligibility, or else from a deferred start; never from before the submission, and never below 0.
TRUNCATE jobs;
INSERT INTO jobs VALUES ('1', 'eligible at 40', 10, 50, 60, '{"eligible": "1970-01-01 00:00:40"}'),
    ('2', 'deferred to 30', 10, 50, 60, '{"not_before": "1970-01-01 00:00:30"}'),
    ('3', 'eligible before', 10, 50, 60, '{"eligible": "1970-01-01 00:00:05"}'),
    ('4', 'eligible after', 10, 50, 60, '{"eligible": "1970-01-01 00:00:55"}'),
    ('5', 'not known', 10, 50, 60, '{"eligible": null}'), ('6', 'wrong clock', 10, 5, 60, NULL);
SELECT name, max_wait FROM job_set j, schedule_waits(j.jobs, NULL, '(,)');

-- The period from 100 to 200 has its start, but not its end. What comes later is not known in it.
TRUNCATE jobs;
INSERT INTO jobs VALUES ('1', 'started at 99', 0, 99, 300, NULL), ('2', 'started at 100', 0, 100, 300, NULL),
    ('3', 'started at 200', 0, 200, 300, NULL), ('4', 'submitted at 200', 200, NULL, NULL, NULL),
    ('5', 'cancelled at 150', 0, NULL, 150, NULL), ('6', 'cancelled at 250', 0, NULL, 250, NULL),
    ('7', 'held', 0, NULL, NULL, '{"held": true}'), ('8_[1-5]', 'array', 0, NULL, NULL, '{"tasks": 5}');
SELECT name, w.jobs, waiting FROM job_set j, schedule_waits(j.jobs, NULL, pg_temp.span(100, 200)) w;
SELECT during, w.jobs, waiting
FROM job_set j, unnest(ARRAY['(,)', pg_temp.span(NULL, 100), pg_temp.span(100, NULL), 'empty']) during,
     schedule_waits(j.jobs, NULL, during, '{"total": true}') w WHERE depth = 0;

-- An array has as many jobs as in a plan: those that its id lists, or else its tasks.
SELECT id, tasks, (SELECT waiting FROM schedule_waits(jobs, NULL, '(,)')),
       (SELECT count(*) FROM schedule_plan((SELECT resource_pool_agg('n', 'cpu=1')), jobs, at => to_timestamp(1))) AS planned
FROM (VALUES ('13_[1-8]', 0), ('13_[1,4-10:3%2]', 9), ('13_[1-8,...]', 3), ('13_[8-1]', 0), ('13', 2)) v (id, tasks),
     LATERAL (SELECT schedule_jobs_agg(id, 'a', 'ann', to_timestamp(0), NULL, NULL, '1 h', 'cpu=1', jsonb_build_object('tasks', tasks))
              FROM (SELECT id, tasks) one (id, tasks)) j (jobs);

-- A further run waits from the end of the one before, and not while that runs: 10 s, 30 s, and now again.
TRUNCATE jobs;
INSERT INTO jobs VALUES ('1', 'a', 0, 10, 100), ('1', 'a', 0, 130, 200), ('1', 'a', 0, NULL, NULL);
SELECT until, w.jobs, mean_wait, max_wait, waiting
FROM job_set j, unnest('{5,50,110,150,NULL}'::float8[]) until, schedule_waits(j.jobs, NULL, pg_temp.span(0, until)) w;

-- A job counts in each partition that it names. A QOS has any letter case.
TRUNCATE jobs;
INSERT INTO jobs VALUES ('1', 'a', 0, 10, 99, '{"partitions": ["cpu"], "qos": "High"}'), ('2', 'a', 0, 20, 99, '{"partitions": ["gpu"], "qos": "low"}'),
    ('3', 'a', 0, NULL, NULL, '{"partitions": ["cpu", "gpu"], "qos": "low"}'), ('4', 'a', 0, 40, 99, NULL);
SELECT options, w.jobs, max_wait, waiting
FROM job_set j, unnest(ARRAY['{"partition": "cpu"}', '{"partition": "gpu"}', '{"partition": ["cpu", "gpu"]}', '{"qos": "high"}',
                             '{"partition": "cpu", "qos": ["low"]}', '{"partition": []}', '{"qos": null}']::jsonb[]) options,
     schedule_waits(j.jobs, NULL, '(,)', options || '{"total": true}') w WHERE depth = 0;

-- Without jobs or a period there is no answer; an empty set has the tree's rows.
SELECT (SELECT count(*) FROM schedule_waits(NULL, tree, '(,)')) AS no_jobs, (SELECT count(*) FROM schedule_waits(j.jobs, tree, NULL)) AS no_period,
       (SELECT count(*) FROM schedule_waits((SELECT schedule_jobs_agg(id, share, NULL, NULL, NULL, NULL, NULL, NULL) FROM jobs WHERE false), tree, '(,)')) AS empty
FROM job_set j, tree;
\set VERBOSITY terse
:waits(j.jobs, tree, '(,)', '{"queue": "cpu"}') w;
:waits(j.jobs, tree, '(,)', '{"partition": {"a": "b"}}') w;
:waits(j.jobs, tree, '(,)', '{"qos": [null]}') w;
