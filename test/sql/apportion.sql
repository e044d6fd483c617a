\pset null (null)
\set VERBOSITY terse

-- The largest remainders get the spare units, ties go to the first row, and a negative total
-- mirrors a positive one. The frame plays no part.
SELECT total, array_agg(units ORDER BY n) FROM (
    SELECT total, n, share_apportion(total, weight) OVER (PARTITION BY total ORDER BY n) AS units
    FROM unnest('{100,-100,1,0,NULL,9223372036854775807,-9223372036854775808}'::bigint[]) total,
         unnest('{0,1,1,1,NULL}'::float8[]) WITH ORDINALITY w (weight, n)) a
GROUP BY 1 ORDER BY 1;
SELECT share_apportion(5, weight) OVER () FROM unnest('{1.7e308,1.7e308,5e-324}'::float8[]) weight;

SELECT share_apportion(5, 0) OVER ();
SELECT share_apportion(5, -1) OVER ();
SELECT share_apportion(i, 1) OVER () FROM generate_series(1, 2) i;
SELECT * FROM share_tree_apportion('{"shares":[{"name":"a","weight":1},{"name":"b","parent":"a","weight":0}]}', 1);

-- An inheriting branch shows its children's sum; an inheriting leaf leaves the units with its host.
SELECT * FROM share_tree_apportion((SELECT share_tree_agg(n, p, w, jsonb_build_object('inherit', w IS NULL)) FROM (VALUES
    ('a', NULL, 1), ('guest', 'a', NULL), ('group', NULL, NULL), ('x', 'group', 1), ('y', 'group', 1)) v (n, p, w)), 10);

-- Property: the units are those of largest remainder in exact numeric arithmetic, for totals of
-- every size and sign.
SELECT setseed(0.1) \gset
CREATE TEMP TABLE parts AS
SELECT total, n, CASE WHEN n = 1 THEN 1 ELSE floor(random() ^ 3 * 10 ^ (1 + k % 12)) END AS weight
FROM (SELECT k, ((random() - 0.5) * 2 ^ (1 + k % 63))::bigint + k AS total FROM generate_series(1, 250) k) t,
     generate_series(1, 1 + k % 40) n WHERE abs(total) > 300 OR k = 1;
SELECT count(*) > 3000 AS many, bool_and(units = sign(total::numeric) * (whole + (place <= spare)::int)) AS largest_remainder
FROM (SELECT *, row_number() OVER (w ORDER BY remainder DESC, n) AS place, abs(total) - sum(whole) OVER w AS spare
      FROM (SELECT total, n, share_apportion(total, weight) OVER (w ORDER BY n) AS units,
                   div(abs(total) * weight::numeric, sum(weight::numeric) OVER w) AS whole,
                   mod(abs(total) * weight::numeric, sum(weight::numeric) OVER w) AS remainder
            FROM parts WINDOW w AS (PARTITION BY total)) q
      WINDOW w AS (PARTITION BY total)) r;

-- Property: in a deep tree the children add up to their parent, weight 0 gets nothing, and every
-- share is within one unit of its exact part, both of the total and of its parent's units.
CREATE TEMP TABLE shares AS
SELECT i::text AS name, nullif(i / 3, 0)::text AS parent, floor(random() * 6) + (i % 3 = 1)::int AS weight FROM generate_series(1, 728) i;
WITH RECURSIVE part AS (SELECT *, weight::numeric(60, 50) / sum(weight::numeric) OVER (PARTITION BY parent) AS part FROM shares),
exact AS (SELECT *, part AS whole FROM part WHERE parent IS NULL
          UNION ALL SELECT p.*, round(p.part * e.whole, 50) FROM part p JOIN exact e ON e.name = p.parent),
split AS MATERIALIZED (
    SELECT * FROM (SELECT generate_series(1, 4000, 37) UNION ALL VALUES (-1000), (9007199254740993), (9223372036854775807)) t (total),
         share_tree_apportion((SELECT share_tree_agg(name, parent, weight) FROM shares), total) JOIN exact USING (name))
SELECT bool_and(adds_up) AS adds_up, bool_and(weight > 0 OR units = 0) AS zero_gets_nothing,
       bool_and(abs(units - total * whole) < 1) AS near_in_all, bool_and(abs(units - above * part) < 1) AS near_in_parent
FROM (SELECT c.*, coalesce(p.units, c.total) AS above, sum(c.units) OVER (PARTITION BY c.total, c.parent) = coalesce(p.units, c.total) AS adds_up
      FROM split c LEFT JOIN split p ON (p.total, p.name) = (c.total, c.parent)) s;
