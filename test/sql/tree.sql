\pset null (null)
\set VERBOSITY terse
CREATE TABLE shares (name text, parent text, weight float8, options jsonb);
INSERT INTO shares VALUES
    ('science', NULL, 3), ('arts', '', 1), ('physics', 'science', 2), ('chemistry', 'science', 1),
    ('Zoology', 'science', 0), ('music', 'arts', 0), ('dance', 'arts', 0);
CREATE TABLE stored AS SELECT share_tree_agg(name, parent, weight) AS tree FROM shares;

-- The top level splits 100 percent by weight, and each share splits its own. Siblings go in byte
-- order, and get 0 if all their weights are 0.
SELECT n.* FROM stored, share_nodes(tree) n;

-- The text form is the rows that make the tree, whatever order they came in. No rows, no shares.
SELECT tree FROM stored;
SELECT tree::text = (SELECT share_tree_agg(name, parent, weight ORDER BY md5(name))::text FROM shares) AS any_order,
       tree::text = tree::text::share_tree::text AS round_trip,
       (SELECT share_tree_agg(name, parent, weight) FROM shares WHERE false) AS empty
FROM stored;

-- Per-row helpers. A name outside the tree has no percent and is within nothing.
SELECT name, share_percent(tree, name), share_ancestor(tree, name, 1) AS top, share_ancestor(tree, name, 2) AS second,
       share_within(tree, name, 'science'), share_resolve(tree, NULL, name, 'arts')
FROM stored, unnest('{physics,science,music,nobody}'::text[]) name;

-- A what-if changes one share. Options that are not named stay, and null resets one.
SELECT share_percent(share_tree_set(tree, 'arts', weight => 3), 'arts') FROM stored;
SELECT share_tree_set(share_tree_set('{"shares":[{"name":"a","weight":1,"options":{"min":1,"user":true}}]}',
                                     'a', options => '{"max":5,"priority":-2}'), 'a', options => '{"min":null}');
SELECT share_tree_set(tree, 'nobody', 1) FROM stored;
SELECT share_tree_set(tree, 'arts', 'NaN') FROM stored;

-- An inheriting branch dissolves: b and c compete with a, and it shows their sum. An inheriting
-- leaf has no part.
SELECT name, weight, percent FROM share_nodes((SELECT share_tree_agg(n, p, w, o::jsonb) FROM (VALUES
    ('a', NULL, 5, NULL), ('outer', NULL, NULL, '{"inherit":true}'), ('inner', 'outer', 99, '{"inherit":true}'),
    ('b', 'outer', 3, '{}'), ('c', 'inner', 2, 'null'), ('guest', 'a', 7, '{"inherit":true}')) v (n, p, w, o)));

-- Weights at either end of float8's range still split evenly.
SELECT w, n.percent FROM unnest('{1.7e308,5e-324}'::float8[]) w,
    share_nodes((SELECT share_tree_agg(i::text, NULL, w + 0 * i) FROM generate_series(1, 2) i)) n;

-- One error lists every fault, by name.
SELECT share_tree_agg(n, p, w) FROM (VALUES
    ('x', NULL, 1::float8), ('y', NULL, -1), ('twice', 'x', 1), ('twice', 'y', 1), ('a', 'b', 1), ('b', 'a', 1),
    ('below', 'a', 1), ('self', 'self', 1), ('orphan', 'gone', 1), (NULL, 'x', 1), ('', NULL, 1),
    ('nan', NULL, 'NaN'), ('huge', NULL, 'Infinity'), ('unset', NULL, NULL)) v (n, p, w);
\echo :SQLSTATE
SELECT share_tree_agg(i::text, 'gone', 1) FROM generate_series(10, 99) i;
SELECT share_tree_agg('a', NULL, 1, '{"maximum":1}');
SELECT share_tree_agg('a', NULL, 1, '{"min":-1}');
SELECT share_tree_agg('a', NULL, 1, '{"priority":1.5}');
SELECT share_tree_agg('a', NULL, 1, '[]');

-- Text input passes the same checks.
SELECT '{"shares":[{"name":"a","parent":"a","weight":1}]}'::share_tree;
SELECT '{"shares":[{"name":"a","weight":"1"}]}'::share_tree;
SELECT '{"shares":[{"name":"a","weight":1e999}]}'::share_tree;
SELECT '{"shares":[{"name":"a","name":"b"}]}'::share_tree;
SELECT '{"shares":[{"name":"a","weight":1}'::share_tree;
SELECT '{"shares":{}}'::share_tree;
SELECT '{}'::share_tree;
SELECT repeat('[', 100000)::share_tree;

-- A tree has at most 2,000 levels. Neither a longer chain nor a long cycle touches the stack.
SELECT share_ancestor(share_tree_agg(i::text, nullif(i - 1, 0)::text, 1), '2000', 7) FROM generate_series(1, 2000) i;
SELECT share_tree_agg(i::text, nullif(i - 1, 0)::text, 1) FROM generate_series(1, 200000) i;
\echo :SQLSTATE
SELECT share_tree_agg(i::text, (i % 200000 + 1)::text, 1) FROM generate_series(1, 200000) i;

-- Many shares work. The tests of limits have millions.
SELECT count(*), round(sum(percent) FILTER (WHERE kind = 'leaf')) AS percent, max(rank)
FROM share_report((SELECT share_tree_agg(i::text, nullif((i - 1) / 1000, 0)::text, 1) FROM generate_series(1, 200000) i),
                  (SELECT share_usage_agg('200000', 1)));

-- Each row's own tree is used, whether it is inline, out of line, compressed, or in a PL/pgSQL
-- variable whose address is used again. Tree k gives its share "0" k percent.
CREATE TABLE trees (k int, plain share_tree, packed share_tree);
ALTER TABLE trees ALTER packed SET STORAGE main;
INSERT INTO trees
SELECT k, t, t::text::share_tree FROM generate_series(1, 40) k, LATERAL (
    SELECT share_tree_agg(i::text, NULL, CASE i WHEN 0 THEN k WHEN 1 THEN 100 - k ELSE 0 END)
    FROM generate_series(0, CASE WHEN k <= 20 THEN 1 ELSE 200 END) i) s (t);
SELECT bool_and(share_percent(plain, '0') = k AND share_percent(packed, '0') = k) AS own_tree FROM trees;
DO $$
DECLARE
    tree share_tree;
BEGIN
    FOR i IN 1 .. 40 LOOP
        SELECT plain INTO tree FROM trees WHERE k = i;
        ASSERT share_percent(tree, '0') = i;
    END LOOP;
END $$;

DROP TABLE shares, stored, trees;
