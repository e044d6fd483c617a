\pset null (null)
\set VERBOSITY terse
SET timezone = 'UTC';
SET datestyle = ISO;

-- Through January and February 2026, a runs 1 core, b 2 and c 4. The unit of these tests is core-days.
CREATE TEMP TABLE given AS SELECT
    (SELECT share_tree_agg(name, parent, 1) FROM (VALUES ('top', NULL), ('a', 'top'), ('b', 'top'), ('c', 'top')) v (name, parent)) AS tree,
    (SELECT share_timeline_agg(share, '2026-01-01', '2026-03-01', cores, '[2026-01-01,2027-01-01)', '1 day', 'UTC', '{2026-01-11 12:00}')
     FROM (VALUES ('a', 1), ('b', 2), ('c', 4)) v (share, cores)) AS timeline;

-- Each grant is [share, core-days, from, to].
CREATE FUNCTION pg_temp.budget(at timestamptz, grants jsonb, OUT name text, OUT granted float8, OUT used float8,
                               OUT remaining float8, OUT rate float8, OUT runs_out timestamptz) RETURNS SETOF record AS $$
    SELECT name, granted / 86400, used / 86400, remaining / 86400, rate, runs_out
    FROM given, (SELECT share_usage_agg(g ->> 0, n::text, (g ->> 1)::float8 * 86400),
                        jsonb_agg(jsonb_build_object('share', g -> 0, 'status', n::text, 'from', g -> 2, 'to', g -> 3))
                 FROM jsonb_array_elements(grants) WITH ORDINALITY e (g, n)) g (amounts, dates),
         share_budget(tree, timeline, amounts, at, options => jsonb_build_object('grants', dates))
    WHERE granted IS NOT NULL $$ LANGUAGE sql;

-- After 10.5 days a has 9.5 left, and b used its 5 up after 2.5. The branch sums the two, without c, which has no grant:
-- together they use 3 a day, and so 25 in 8 days and 8 hours.
SELECT * FROM pg_temp.budget('2026-01-11 12:00', '[["a", 20], ["b", 5]]');

-- A grant that was used exactly is used up when its last job ends. One of nothing is from its start.
SELECT * FROM pg_temp.budget('2026-06-01', '[["a", 59], ["b", 0, "2026-01-05"]]') WHERE name <> 'top';

-- Only usage within its dates counts, and a bare end includes its day. a lasts beyond its end, b has
-- ended, c has not begun and x is not in the tree. The branch sums only those in force.
SELECT * FROM pg_temp.budget('2026-01-21', '[["a", 100, "2026-01-11", "2026-01-31"], ["b", 50, "2026-01-01", "2026-01-10"],
                                             ["c", 8, "2026-02-01"], ["x", 1]]');

-- Children of different dates: 10 of a's and 40 of b's. The other 150 last 50 days.
SELECT * FROM pg_temp.budget('2026-01-21', '[["a", 100, "2026-01-11"], ["b", 100, "2026-01-01"]]');

-- A branch's own grant replaces their sum.
SELECT * FROM pg_temp.budget('2026-01-21', '[["top", 700, "2026-01-11"], ["a", 1]]');

-- Successive grants: at the moment between them the first is shown, and its debt is not passed on.
SELECT at::date, b.* FROM unnest('{2026-02-01,2026-02-11}'::timestamptz[]) at,
    pg_temp.budget(at, '[["a", 20, "2026-01-01", "2026-01-31"], ["a", 15, "2026-02-01", "2026-02-28"]]') b WHERE name = 'a';

-- Overlapping grants: the one that ends first pays first, here for January 11 to 15. So the other has
-- paid for 10 days before and 16 since, and reached 20 on January 26.
SELECT at::date, b.* FROM unnest('{2026-01-06,2026-01-13,2026-02-01}'::timestamptz[]) at,
    pg_temp.budget(at, '[["a", 20, "2026-01-01", "2026-12-31"], ["a", 5, "2026-01-11", "2026-01-20"]]') b WHERE name = 'a';

-- Usage before the timeline is unknown, after its end the figures are those of the end, and before its start there is no rate.
SELECT * FROM pg_temp.budget('2026-01-11', '[["a", 100, "2025-12-01"], ["b", 100, "2025-01-01", "2025-12-31"], ["b", 100, "2026-01-01"]]');
SELECT * FROM pg_temp.budget('2028-01-01', '[["top", 1000]]');
SELECT * FROM pg_temp.budget('2025-01-01', '[["top", 1000]]');

-- What is committed counts only against a grant in force. If it takes the rest, the grant runs out at once.
SELECT name, committed, remaining, runs_out FROM given, share_budget(tree, timeline,
    (SELECT share_usage_agg(s, 1e6) FROM unnest('{a,b}'::text[]) s), '2026-01-02',
    (SELECT share_usage_agg(s, 1e6) FROM unnest('{a,b}'::text[]) s), options => '{"grants": [{"share": "b", "from": "2027-01-01"}]}');

-- A bucket does not tell what was used before a time inside it. So that is refused, as the moment or as a date that decides who pays.
SELECT pg_temp.budget('2026-01-12 12:00', '[["a", 20]]');
SELECT pg_temp.budget('2026-01-21', '[["a", 20, "2026-01-05 12:00"]]');
SELECT pg_temp.budget('2026-01-21', '[["top", 20, null, "2026-01-05 12:00"]]');
SELECT pg_temp.budget('2026-01-21', '[["a", 20, "2026-01-01"], ["a", 20, "2026-01-03", "2026-01-05 12:00"]]');

-- It is no matter in an idle bucket, in the future, between grants that are shown together, or for a grant that is past.
SELECT name, used FROM pg_temp.budget('2026-03-05 12:00', '[["a", 100]]') WHERE name = 'a';
SELECT name, used FROM pg_temp.budget('2026-01-21', '[["a", 100, "2026-01-01", "2026-02-05 12:00"], ["a", 1, "2026-01-05 12:00"],
    ["b", 1, "2026-01-01 12:00", "2026-01-05 12:00"], ["b", 100, "2026-01-11"], ["x", 1, "2026-01-05 12:00"]]') WHERE name <> 'top';

SELECT pg_temp.budget('infinity', '[["a", 1]]');
SELECT pg_temp.budget('2026-01-02', '[["a", -1]]');
SELECT pg_temp.budget('2026-01-02', '[["a", 1, "soon"]]');
SELECT pg_temp.budget('2026-01-02', '[["a", 1, "2026-02-01", "2026-01-31"]]');
CREATE FUNCTION pg_temp.with_options(options jsonb) RETURNS bigint
RETURN (SELECT count(*) FROM given, share_budget(tree, timeline, (SELECT share_usage_agg('a', 1)), '2026-01-02', options => options));
SELECT pg_temp.with_options('{"grant": []}');
SELECT pg_temp.with_options('{"grants": [{"share": "b"}]}');
SELECT pg_temp.with_options('{"grants": [{"share": "z"}]}');
SELECT pg_temp.with_options('{"grants": [{"share": "a"}, {"share": "a"}]}');

-- Random runs of whole hours, in 5 branches of 6 leaves; and a grant with random dates for each share.
SELECT setseed(0.16);
CREATE TEMP TABLE budget_shares AS
SELECT i::text AS name, CASE WHEN i > 5 THEN (1 + i % 5)::text END AS parent, floor(random() * 30000) * 3600 AS amount,
       timestamptz '2026-01-01' + floor(random() * 900) * interval '1 hour' AS valid_from,
       timestamptz '2026-01-01' + floor(1000 + random() * 4000) * interval '1 hour' AS valid_to
FROM generate_series(1, 35) i;
CREATE TEMP TABLE budget_runs AS
SELECT share, started, started + floor(1 + random() * 100) * interval '1 hour' AS ended, floor(1 + random() * 16) AS cores
FROM (SELECT floor(1 + random() * 35)::text, timestamptz '2026-01-01' + floor(random() * 2400) * interval '1 hour'
      FROM generate_series(1, 1500)) r (share, started);
CREATE TEMP VIEW budget_input AS SELECT
    (SELECT share_tree_agg(name, parent, 1) FROM budget_shares) AS tree, timestamptz '2026-03-20 07:00' AS at,
    (SELECT share_timeline_agg(share, started, ended, cores, '[2026-01-01,2027-01-01)', '1 hour') FROM budget_runs) AS timeline;
CREATE FUNCTION pg_temp.used(top text, since timestamptz, until timestamptz) RETURNS float8
RETURN (SELECT sum(cores * greatest(extract(epoch FROM least(ended, until) - greatest(started, since)), 0))
        FROM budget_runs JOIN budget_shares ON name = share WHERE top IN (name, parent));

-- Against plain SQL: what is used, the rate, and when each grant was used up or will be.
SELECT CASE WHEN used >= granted THEN 'used up' WHEN runs_out IS NULL THEN 'lasts' ELSE 'runs out' END AS fate, count(*) > 2 AS several,
       bool_and(used = pg_temp.used(name, valid_from, least(at, valid_to))) AS used,
       bool_and(abs(rate - pg_temp.used(name, at - interval '20 days', at) / 20 / 86400) < 1e-9) AS rate,
       bool_and(CASE WHEN used >= granted
                     THEN abs(pg_temp.used(name, valid_from, runs_out) - granted) < 0.01 AND pg_temp.used(name, valid_from, runs_out - interval '1 s') < granted
                     WHEN runs_out IS NULL THEN remaining >= rate * extract(epoch FROM valid_to - at)
                     ELSE runs_out < valid_to AND abs(rate * extract(epoch FROM runs_out - at) - remaining) < 0.01 END) AS runs_out
FROM budget_input, share_budget(tree, timeline, (SELECT share_usage_agg(name, amount) FROM budget_shares), at, lookback => '20 days',
    options => (SELECT jsonb_build_object('grants', jsonb_agg(jsonb_build_object('share', name, 'from', valid_from, 'to', valid_to))) FROM budget_shares))
JOIN budget_shares USING (name) GROUP BY 1 ORDER BY 1;

-- A branch without a grant has the sums of its children that have one, whatever the others use.
WITH rows AS (SELECT b.* FROM budget_input, share_budget(tree, timeline,
    (SELECT share_usage_agg(name, amount) FROM budget_shares WHERE parent IS NOT NULL AND name::int % 3 = 0), at) b)
SELECT count(*), bool_and((top.granted, top.used) = (below.granted, below.used) AND abs(top.rate - below.rate) < 1e-9) AS sums
FROM rows top JOIN (SELECT parent, sum(granted), sum(used), sum(rate) FROM rows WHERE granted IS NOT NULL GROUP BY parent) below (name, granted, used, rate) USING (name);

-- With a timeline of no rows, share_burn has no moment at which a grant could run out.
SELECT name, used, remaining, rate, runs_out FROM given, share_burn(tree, '{"usage":[]}', (SELECT share_usage_agg('a', 0))) WHERE name = 'a';

-- Without dates it is share_burn of a timeline that ends at that moment.
SELECT count(*), bool_and(a IS NOT DISTINCT FROM b) AS same
FROM budget_input, (SELECT share_usage_agg(name, amount) FILTER (WHERE name::int % 3 = 0), share_usage_agg(name, 1e5) FROM budget_shares) g (grants, promised),
     share_budget(tree, timeline, grants, at, promised) a
     JOIN share_burn(tree, (SELECT share_timeline_agg(share, started, ended, cores, '[2026-01-01,2026-03-20 07:00)', '1 hour') FROM budget_runs), grants, promised) b USING (name);

-- Grants as people save them. The 31st shows the order of all dates, and the zone has summer time.
SELECT * FROM read_grants($$Allocations 2026
Project;Hours;Unit;Start Date;End Date;Note
hep;1.500,5;GPU-hours;01/02/2026;29/03/2026;"a; b"
;;;;;
astro;20 000;Cores;;31/12/2026 12:00;
bio;3;mem;n/a;;
$$, '{"timezone": "Europe/Berlin"}');
SELECT * FROM read_grants(E'who,amount,from,to\na,1,2026-01-01,2026-01-01\nb,1,"Feb 1, 2026",20260228\nc,1,,1798761600', '{"roles": {"grant_share": "who"}}');
SELECT share FROM read_grants(E'share,amount,renewal due\na,1,2026-12-31');
SELECT count(*) FROM read_grants(E'share,amount,renewal due\na,1,\nb,1,2026-12-31\nc,1,2026-12-31');
SELECT read_grants(E'share,amount\na,');
SELECT read_grants(E'share,amount\n,1');
SELECT read_grants(E'share,amount\na,-1');
SELECT read_grants(E'share,amount,from,to\na,1,2026-02-01,2026-01-31');
SELECT read_grants(E'share,amount,to\na,1,01/02/2026');
SELECT read_grants(E'share,amount\na,1\nb,2\nTotal,3');
SELECT read_grants(E'x,y\na,1');

-- The amount's heading may name the resource. What could mean two things is refused.
SELECT heading, resource, amount
FROM unnest('{GPU hours,core-hours,CPU_hrs,NodeHours,CPU core hours,Amount (GPU-hours),Granted billing hours,Hours}'::text[]) heading,
    read_grants('Project,' || heading || E'\na,5');
SELECT resource, amount FROM read_grants(E'share,GPU hours,resource\na,1,gpu:a100\nb,2,\nc,3,GPUs');
SELECT resource, amount FROM read_grants(E'share,CPU hours,Awarded GPU hours\na,1,2', '{"roles": {"grant_amount": "Awarded GPU hours"}}');
SELECT read_grants(E'share,GPU hours,resource\na,1,cpu');
SELECT read_grants(E'share,CPU hours,GPU hours\na,1,2');
SELECT read_grants(E'share,Budget,core-hours\na,1,2');
SELECT read_grants(E'share,Used GPU hours\na,1');
SELECT read_grants(E'share,score hours\na,1');

-- GrpTRESMins are minutes, and memory is in MiB unless it has a unit.
SELECT * FROM read_grants(E'Account|User|ParentName|Share|GrpTRESMins\nroot|||1|\nlab||root|1|cpu=600,gres/gpu=90,mem=120G\nlab|ann||1|mem=61440,cpu=-1');
SELECT read_grants(E'Account|User|ParentName|Share|GrpTRESMins\nroot|||1|cpu=many');
