\pset format unaligned
\pset tuples_only
CREATE FUNCTION pg_temp.found(page text, pattern text) RETURNS text
RETURN (SELECT string_agg(match[1], ' | ') FROM regexp_matches(page, pattern, 'g') match);
CREATE FUNCTION pg_temp.said(page text) RETURNS SETOF text
BEGIN ATOMIC SELECT match[1] FROM regexp_matches(page, '<p class="finding">([^<]*)', 'g') match; END;
CREATE FUNCTION pg_temp.flat(count integer) RETURNS share_tree
RETURN (SELECT share_tree_agg(i::text, NULL, 1) FROM generate_series(1, count) i);
CREATE FUNCTION pg_temp.steady(rate float8, during tstzrange, bucket interval, zone text DEFAULT 'UTC') RETURNS text
RETURN (SELECT share_page(pg_temp.flat(1), timelines => ARRAY[share_timeline_agg('1', '-infinity', NULL, rate, during, bucket, zone)]));

-- The charts are of the heaviest, not of the largest pledges. Those that tie go by their numbers.
SELECT pg_temp.found(page, '<figcaption><a[^>]*>([^<]*)'), pg_temp.found(page, '<tr class="leaf"><td><a[^>]*>([^<]*)')
FROM (SELECT share_html(pg_temp.flat(12), '{"usage":[]}', totals => true,
                        timeline => share_timeline_agg(i::text, 'epoch', NULL, i, tstzrange('epoch', to_timestamp(86400)), '1 h'))
      FROM unnest('{7,11}'::integer[]) i) p (page);

-- Ticks are at round times of the zone's calendar.
SELECT pg_temp.found(substring(pg_temp.steady(1, during, bucket, 'Europe/Berlin') FROM '<defs>.*</defs>'), '<text[^>]*>([^<]*)')
FROM (VALUES (tstzrange '[2026-11-01 00:00+01,2026-12-01 00:00+01)', interval '1 day'), ('[2026-10-25 00:00+02,2026-10-26 00:00+01)', '1 h'),
             ('[2026-08-15,2027-08-15)', '1 day'), ('[2001-06-01,2027-01-01)', '1 month'), ('[2026-11-01 10:00:07Z,2026-11-01 10:00:47Z)', '1 s')) v (during, bucket);

-- An axis has whole labels and no exponents, and a point has its figures.
SELECT pg_temp.found(substring(page FROM 'class="plot"><div>.*?</div>'), '<span>([^<]*)'), substring(page FROM '<rect[^>]*><title>([^<]*)')
FROM unnest('{0.0000516,1234567}'::float8[]) rate, pg_temp.steady(rate, '[2026-11-01Z,2026-11-03Z)', '1 day') page;

-- Cuts make no points of their own: 2 units for the first day and an hour are 2, and then 1/12.
SELECT pg_temp.found(substring(share_page(pg_temp.flat(1), timelines => ARRAY[timeline], options => options)
                               FROM 'class="plot">.*?</figure>'), '<title>([^<]*)')
FROM (SELECT share_timeline_agg('1', '2026-01-01Z', '2026-01-02 01:00Z', 2, '[2026-01-01Z,2026-01-03Z)', '1 day', 'UTC',
                                '{2026-01-02 01:00Z}')) t (timeline),
     LATERAL (SELECT jsonb_build_object('history', jsonb_agg(h)) FROM share_dated_history('[{"name": "1", "weight": 1}]', timeline) h) r (resource),
     LATERAL (VALUES ('{}'), (jsonb_build_object('resources', ARRAY[resource]))) o (options);

-- Use under a name that the tree lacks is a finding, and the first row. One who inherits has no pledge to be over.
CREATE TEMP VIEW lab AS SELECT share_html(
    (SELECT share_tree_agg(name, parent, weight, options::jsonb)
     FROM (VALUES ('hep', NULL, 1, NULL), ('hep/ann', 'hep', NULL, '{"inherit": true}'), ('bio', NULL, 1, NULL)) v (name, parent, weight, options)),
    (SELECT share_usage_agg(share, amount) FROM (VALUES ('Hep', 90), ('hep/ann', 10)) v (share, amount))) AS page;
SELECT pg_temp.said(page) FROM lab;
SELECT regexp_replace(match[1], '(<[^>]*>| )+', ' ', 'g') FROM lab, regexp_matches(page, '<tr class="\w+">([^\n]*)', 'g') match;

-- A flat tree has no icicle. A deep one says what is not drawn, and what is left out.
SELECT share_html(pg_temp.flat(200), '{"usage":[]}') ~ 'class="icicle"';
SELECT pg_temp.found(share_html(share_tree_agg(name, parent, 1), '{"usage":[]}'), '(Only \d+ levels|\d+ of the deepest)')
FROM (SELECT i::text, nullif(i - 1, 0)::text FROM generate_series(1, 30) i UNION ALL VALUES ('other', NULL)) v (name, parent);

-- However many shares there are, a page has a bounded size. Each is on it, or counted as left out.
SELECT octet_length(page) < 3000000,
       regexp_count(page, '<header id=') + replace(substring(page FROM 'small, ([\d,]+) of the deepest'), ',', '')::integer
FROM share_html(pg_temp.flat(50000), '{"usage":[]}') page;

-- A name too long to show is cut between characters, and its file's name is short but its own.
SELECT substring(share_html(share_tree_agg('a' || repeat('é', 600), NULL, 1), '{"usage":[]}') FROM '(..&#8230;)');
SELECT count(DISTINCT file), max(length(file)) < 255
FROM share_pages((SELECT share_tree_agg(repeat('é', 300) || i, NULL, 1) FROM generate_series(1, 3) i), 1) WHERE share IS NOT NULL;

-- Some file systems ignore letter case, so a name with capitals ends in its digest.
SELECT share, replace(file, left(encode(sha256(share::bytea), 'hex'), 32), 'DIGEST') AS file, count(*) OVER (PARTITION BY lower(file)) AS alike
FROM share_pages((SELECT share_tree_agg(name, NULL, 1) FROM unnest('{hep,Hep,HEP,index,Index}'::text[]) name), 1) ORDER BY share COLLATE "C";

-- Each group's page has its own alerts, found or given. Only 2 has work queued.
SELECT share, pg_temp.found(html, '<li>([^<]*)')
FROM (VALUES (jsonb '{}'), ('{"alerts": [{"name": "1", "message": "one"}, {"name": "3", "message": "lost"}, {"name": null, "message": "none"}]}')) o (options),
     share_pages(pg_temp.flat(2), 1, (SELECT ARRAY[share_usage_agg(share, status, 8)]
                                      FROM (VALUES ('1', 'running'), ('2', 'queued')) v (share, status)), options => options)
WHERE share IS NOT NULL;

-- Rows of other functions: what is not known of a grant is not 0, and a wait may be an interval.
SELECT pg_temp.said(share_page(pg_temp.flat(2), options => '{"budgets": [
    {"name": "1", "granted": 10, "used": null, "remaining": null}, {"name": "2", "granted": null, "used": 5, "remaining": null}],
    "all_waits": {"jobs": 4, "mean_wait": "00:10:00", "median_wait": "00:05:00", "p95_wait": "1 day", "max_wait": 90000, "waiting": 1}}'));
SELECT pg_temp.said(schedule_plan_page(jsonb_agg(p ORDER BY ordinal), '{"at": "2026-11-01 00:00Z"}'))
FROM schedule_plan((SELECT resource_pool_agg('n', 'cpu=4')),
                   (SELECT schedule_jobs_agg(i::text, 'a', 'a', '2026-11-01Z', NULL, NULL, '1 h', make_resource_request(cpus))
                    FROM unnest('{4,4,8}'::integer[]) WITH ORDINALITY j (cpus, i)), '2026-11-01Z') p;
SELECT pg_temp.said(schedule_plan_page(NULL));
SELECT pg_temp.said(schedule_replay_page('[{"scenario": "today", "mean_wait": 600, "observed_mean_wait": 660}, {"scenario": "more", "mean_wait": 150}]'));

-- A grant of nothing is used up, as share_budget has it. A wait that is not known is not 0, and a hair is no gain.
SELECT pg_temp.said(share_page(pg_temp.flat(1), options => '{"at": "2026-02-01 00:00Z",
    "budgets": [{"name": "1", "granted": 0, "used": 0, "remaining": 0, "runs_out": "2026-01-01 00:00Z"}],
    "all_waits": {"jobs": 4, "mean_wait": 600, "median_wait": null, "p95_wait": null, "max_wait": 900, "waiting": 0}}'));
SELECT pg_temp.said(schedule_replay_page('[{"scenario": "today", "mean_wait": 100}, {"scenario": "more", "mean_wait": 99.9}]'));

-- On 2 processors, easy starts the third job at once. Under fcfs it waits 200 s, and the second 100 s under both.
SELECT pg_temp.said(page), pg_temp.found(page, 'style="--p:\d+">([^<]*)')
FROM (SELECT workload_page(workload_agg(id, 'epoch', '100 s', NULL, cpus, 'a'), 2, '{fcfs,easy}') FROM (VALUES (1, 1), (2, 2), (3, 1)) v (id, cpus)) p (page);

SELECT share_page(pg_temp.flat(1), options => '{"titel": "x"}');
SELECT share_page(pg_temp.flat(1), '{NULL}');
SELECT share_page(pg_temp.flat(1), ARRAY['{"usage":[]}', '{"usage":[]}']::share_usage[]);
SELECT share_page(pg_temp.flat(1), options => '{"waits": [{"name": "1"}]}');
SELECT share_page(pg_temp.flat(1), options => '{"made": "now"}');
SELECT schedule_plan_page('[{"reason": "whim"}]');
SELECT * FROM share_pages(pg_temp.flat(1), 2);
