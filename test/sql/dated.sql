SET timezone = 'UTC';
SET datestyle = 'ISO';

-- A row holds until its valid_to or the share's next row. An earlier row does not come back.
CREATE TABLE dated (name text, parent text, weight float8, valid_from timestamptz, valid_to timestamptz, note text);
INSERT INTO dated VALUES
    ('a', NULL, 1, NULL, NULL), ('a', NULL, 3, '2026-01-02 12:00', NULL), ('b', NULL, 1, NULL, NULL),
    ('x', 'a', 1, NULL, NULL), ('x', 'b', 1, '2026-01-03', '2026-01-04'),
    ('b', NULL, 1, '2026-01-01 06:00', NULL);
CREATE VIEW rows AS SELECT json_agg(d) AS shares FROM dated d;

-- A row that changes nothing, as b's second, begins no stretch.
SELECT during, string_agg(concat(parent || '/', name, '=', percent), ' ' ORDER BY name) AS percents
FROM rows, share_stretches(shares), share_nodes(tree) GROUP BY during ORDER BY during;
SELECT share_changes(shares, '[2026-01-02 12:00,2026-01-04)') FROM rows;
SELECT share_tree_at(shares, '2026-01-02 12:00') FROM rows;
SELECT count(*) FROM rows, share_stretches(shares, 'empty');

-- Over a period every share stands under its last parent, and one that lapsed weighs nothing.
SELECT share_tree_over(shares, '(,)') FROM rows;
SELECT share_tree_over(shares, '(,)', under => 'a') FROM rows;

-- x runs 1 core for four days, of a capacity of 4.
CREATE VIEW cut AS
SELECT shares, share_timeline_agg('x', '2026-01-01', '2026-01-05', 1, '[2026-01-01,2026-01-05)', '1 day', 'UTC',
                                  share_changes(shares)) OVER () AS timeline FROM rows;

-- a has 50% for 36 hours and 75% for 60: 4 * (18 + 45) = 252. x counts for a for 48 hours, then for b
-- for 24, and then for nobody.
SELECT r.* FROM cut, share_dated_report(shares, timeline, 4, '{"hours": true}') r;
SELECT c.* FROM cut, share_dated_chart(shares, timeline, 4, '{"hours": true}') c;

-- Without a capacity, what was used in each stretch is shared out. The second day has two halves.
SELECT h.* FROM cut, share_dated_history(shares, timeline, NULL, '{"hours": true}') h;

-- Under a share, another counts only while it is within.
SELECT r.* FROM cut, share_dated_report(shares, timeline, 4, '{"hours": true, "under": "b"}') r;
SELECT r.* FROM cut, share_dated_report(shares, timeline, 4, '{"hours": true, "under": "x"}') r;
SELECT during, usage FROM cut, share_dated_usage(shares, timeline);

-- A share that has lapsed has nothing under it. One that never was is an error.
SELECT share_tree_over(shares, '[2026-02-01,)', under => 'x') FROM rows;
SELECT share_tree_over(shares, '(,)', under => 'B') FROM rows;
SELECT r.* FROM cut, share_dated_report(shares, timeline, 4, '{"under": "B"}') r;
SELECT h.* FROM cut, share_dated_history(shares, timeline, 4, '{"under": "B"}') h;

-- A timeline that is cut survives its text, and merges only with its like.
SELECT timeline, timeline::text::share_timeline::text = timeline::text AS survives FROM cut;
CREATE VIEW uncut AS
SELECT share_timeline_agg('x', '2026-01-01', '2026-01-05', 1, '[2026-01-01,2026-01-05)', '1 day', 'UTC') AS timeline;
SELECT sum(timeline) FROM (SELECT timeline FROM cut UNION ALL SELECT timeline FROM uncut) t;
SELECT * FROM rows, uncut, share_dated_report(shares, timeline);
SELECT share_timeline_agg('x', NULL, NULL, 1, '[2026-01-01,2026-01-05)', '1 day', 'UTC', '{NULL}');
SELECT count(*) FROM rows, share_dated_report(shares, '{"usage":[]}');
SELECT * FROM cut, share_dated_report(shares, timeline, NULL, '{"hour": true}');

-- Errors name the share and the time.
SELECT share_changes('[{"name":"a","weight":1},{"name":"a","weight":2}]');
SELECT share_changes('[{"name":"a","weight":1,"valid_from":"2026-01-01T01:00+01"},{"name":"a","weight":2,"valid_from":"2026-01-01T00:00Z"}]');
SELECT share_changes('[{"name":"a","weight":1,"valid_from":"2026-01-02T00:00Z","valid_to":"2026-01-01T00:00Z"}]');
SELECT share_changes('[{"name":"a","weight":1,"valid_to":"2026-01-01T00:00Z"},{"name":"b","parent":"a","weight":1}]');
SELECT share_changes('[{"name":"a","weight":1,"valid_from":"2026-01-01"}]');
SELECT share_changes('[{"name":"a","weight":"NaN"}]');
SELECT share_changes('[{"weight":1}]');
SELECT share_changes('{}');
SELECT share_changes('[1]');
SELECT share_changes(json_agg(json_build_object('name', 's' || i, 'weight', 1, 'valid_from', to_timestamp(i))))
FROM generate_series(1, 10001) i;

-- Seeded rows and jobs. Users come, go and move between three groups, of which the weights change.
SELECT setseed(0.16);
CREATE FUNCTION some_time() RETURNS timestamptz RETURN '2026-03-26'::timestamptz + floor(random() * 80) * interval '3 hours';
TRUNCATE dated;
INSERT INTO dated
SELECT DISTINCT ON (name, valid_from) name, parent, floor(random() * 4), valid_from,
       CASE WHEN parent IS NOT NULL AND random() < 0.3 THEN valid_from + floor(random() * 5) * interval '11 hours' END
FROM (SELECT 'g' || i % 3, NULL, CASE WHEN i >= 3 THEN some_time() END FROM generate_series(0, 9) i
      UNION ALL SELECT 'u' || i % 8, 'g' || floor(random() * 3), some_time() FROM generate_series(1, 30) i
     ) r (name, parent, valid_from);
CREATE TABLE runs AS
SELECT 'u' || i % 10 AS share, 'g' || i % 4 AS account, started, started + random() * interval '3 days' AS ended,
       1 + floor(random() * 8) AS cores
FROM (SELECT i, some_time() - interval '1 hour' FROM generate_series(1, 200) i) r (i, started);

-- In plain SQL: hour by hour, each against the latest rows. The clocks change on the 29th.
SET timezone = 'Europe/Berlin';
CREATE TABLE hourly AS
WITH hours AS MATERIALIZED (
    SELECT hour, (SELECT share_tree_agg(name, parent, weight)
                  FROM (SELECT DISTINCT ON (name) * FROM dated WHERE valid_from <= hour IS NOT FALSE
                        ORDER BY name, valid_from DESC NULLS LAST) latest
                  WHERE valid_to > hour IS NOT FALSE) AS tree
    FROM generate_series(timestamptz '2026-03-27', '2026-04-03 23:00', '1 hour') hour)
SELECT hour, capacity, r.*
FROM hours, unnest('{40,NULL}'::float8[]) capacity,
     share_report(tree, (SELECT share_usage_agg(job_share(tree, share, account),
                                                cores * usage_seconds(started, ended, tstzrange(hour, hour + '1 hour')))
                         FROM runs), capacity * 3600) r;
CREATE TABLE measured AS
SELECT share_timeline_agg(job_names(share, account), started, ended, cores, '[2026-03-27,2026-04-04)', '1 day',
                          'Europe/Berlin', (SELECT share_changes(shares) FROM rows)) AS timeline FROM runs;
CREATE FUNCTION differ(a float8, b float8) RETURNS boolean RETURN abs(coalesce(a, 0) - coalesce(b, 0)) > 1e-6;

SELECT cardinality(share_changes(shares)) > 20 AS many_changes FROM rows;

SELECT count(*) > 20 AS many, count(*) FILTER (WHERE differ(r.used, p.used) OR differ(r.pledged, p.pledged)
           OR differ(r.percent, p.percent) OR differ(r.outside, p.outside)) AS wrong_in_report
FROM (SELECT coalesce(capacity, 0) AS capacity, r.*
      FROM rows, measured, unnest('{40,NULL}'::float8[]) capacity, share_dated_report(shares, timeline, capacity) r) r
FULL JOIN (SELECT coalesce(capacity, 0) AS capacity, name, sum(executing) AS used, sum(pledged) AS pledged,
                  sum(percent) / 191 AS percent, sum(executing) FILTER (WHERE kind = 'unknown') AS outside
           FROM hourly GROUP BY 1, 2) p USING (capacity, name);

SELECT count(*) > 300 AS many, count(*) FILTER (WHERE differ(h.used, p.used) OR differ(h.pledged, p.pledged)
           OR h.parent IS DISTINCT FROM p.parent) AS wrong_in_history
FROM (SELECT coalesce(capacity, 0) AS capacity, coalesce(under, '') AS under, h.*
      FROM rows, measured, unnest('{40,NULL}'::float8[]) capacity, unnest('{NULL,g0,g1,g2}'::text[]) under,
           share_dated_history(shares, timeline, capacity, jsonb_build_object('under', under)) h) h
FULL JOIN (SELECT coalesce(capacity, 0) AS capacity, under, date_trunc('day', hour) AS bucket, name,
                  sum(executing) AS used, sum(pledged) AS pledged,
                  (array_agg(parent ORDER BY hour DESC) FILTER (WHERE kind <> 'unknown'))[1] AS parent
           FROM hourly, unnest('{"",g0,g1,g2}'::text[]) under WHERE under IN ('', path[1])
           GROUP BY 1, 2, 3, 4) p USING (capacity, under, bucket, name);

DROP VIEW cut, uncut, rows;
DROP TABLE dated, runs, hourly, measured;
DROP FUNCTION some_time, differ;

-- Cuts come in any order, and shares as json, jsonb or a literal.
SELECT share_timeline_agg('a', '2026-01-01', '2026-01-02', 1, '[2026-01-01,2026-01-03)', '1 day', 'UTC', '{2026-01-02 12:00,2026-01-01 12:00}')::text
     = share_timeline_agg('a', '2026-01-01', '2026-01-02', 1, '[2026-01-01,2026-01-03)', '1 day', 'UTC', '{2026-01-01 12:00,2026-01-02 12:00}')::text AS same;
SELECT share_percent(share_tree_at(json_agg(s), now()), 'a') AS of_json, share_percent(share_tree_at(jsonb_agg(s), now()), 'a') AS of_jsonb,
       share_percent(share_tree_at('[{"name": "a", "weight": 1}, {"name": "b", "weight": 3}]', now()), 'a') AS of_literal
FROM (VALUES ('a', 1), ('b', 3)) s (name, weight);

-- The parents may be in a column of another name.
SELECT share_percent(share_tree_at(json_agg(s), now()), 'b') FROM (VALUES ('a', NULL, 1), ('b', 'a', 1)) s (name, parent_acct, weight);

-- A run that ends before it starts stops no period that it lies outside.
SELECT (SELECT count(*) FROM share_timeline_rows((
            SELECT share_timeline_agg('a', '2019-01-01 10:00:01', '2019-01-01 10:00:00', 1, '[2026-11-01,2026-12-01)', '24h')))) AS buckets,
       usage_seconds('2019-01-01 10:00:01', '2019-01-01 10:00:00', '[2026-11-01,2026-12-01)') AS seconds;
