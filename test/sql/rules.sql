\pset null (null)
\set VERBOSITY terse
SELECT share_rules_agg(p, s, r::text[]) AS rules FROM (VALUES
    (9, 'S2', '{NULL,user}'), (1, 'S1', '{GP_.*}'), (5, 'z', '{a|b}'), (5, 'y', '{b}'), (6, 'any case', '{(?i)Q,^$}')) v (p, s, r) \gset
\echo :rules

-- The lowest precedence wins, then the first name. A match begins at the field's start, and a NULL
-- field is the empty string.
SELECT a, b, share_match(:'rules', a, b) FROM (VALUES
    ('GP_1', 'user'), (NULL, 'user'), ('bx', ''), ('ax', ''), ('xb', ''), ('q', NULL), ('xq', NULL)) v (a, b);

SELECT share_match(:'rules', 'one field');
SELECT share_rules_agg(1, 'S', '{"a)(b"}');
SELECT share_rules_agg(NULL, 'S', '{a}');
SELECT '{"rules":[{"precedence":1,"share":"S","patterns":["["]}]}'::share_rules;

-- Property: random rules, more than fit one word of a bitmap, agree with the ~ operator.
SELECT setseed(0.5) \gset
CREATE FUNCTION pg_temp.word(n int, VARIADIC pieces text[]) RETURNS text
RETURN (SELECT string_agg(pieces[1 + floor(random() * cardinality(pieces))], '') FROM generate_series(1, n));
\set pattern 'CASE WHEN random() < 0.95 THEN pg_temp.word(3, ''a'', ''b'', ''é'', ''a'', ''b'', ''é'', ''éa?'', ''b*'', ''.'', ''a+'', ''(a|b)'', ''[ab]'', ''é{0}'', ''.*'') END'
CREATE TEMP TABLE rules AS SELECT i % 90 AS precedence, 's' || i AS share, ARRAY[:pattern, :pattern] AS patterns FROM generate_series(1, 150) i;
SELECT bool_and(share_match((SELECT share_rules_agg(precedence, share, patterns) FROM rules), a, b) IS NOT DISTINCT FROM plain) AS agree,
       count(DISTINCT plain) > 30 AS varied
FROM (SELECT pg_temp.word(4, 'a', 'b', 'é'), pg_temp.word(4, 'a', 'b', 'é') FROM generate_series(1, 300)) j (a, b)
LEFT JOIN LATERAL (SELECT share FROM rules WHERE (a ~ ('^' || patterns[1])) IS NOT FALSE AND (b ~ ('^' || patterns[2])) IS NOT FALSE
                   ORDER BY precedence, share LIMIT 1) r (plain) ON true;
