\pset null (null)
\set VERBOSITY terse
CREATE TABLE shares (name text, parent text, weight float8, options jsonb, used float8);
\set both '(SELECT share_tree_agg(name, parent, weight, options) FROM shares), (SELECT share_usage_agg(name, used) FROM shares)'
INSERT INTO shares VALUES ('root', NULL, 1, NULL, 0), ('a', 'root', 1, NULL, 0), ('b', 'root', 1, NULL, 0),
    ('a1', 'a', 1, NULL, 2), ('a2', 'a', 1, NULL, 6), ('b1', 'b', 3, NULL, 6), ('b2', 'b', 1, NULL, 0), ('b3', 'b', NULL, '{"inherit":true}', 2);

-- With no user option the five leaves are the users. a and b tie, so a is walked first and b's best
-- repeats the rank of a's worst. Idle b2 and inheriting b3 tie.
SELECT * FROM share_factors(:both);
SELECT * FROM share_explain(:both, 'a2', 'b1');
SELECT * FROM share_explain(:both, 'a', 'a1');

-- Classic: a1's effective usage is 1/8 + (1/2 - 1/8) / 2, and its factor 2^(-0.3125 / 0.25 / 2).
-- Depth-oblivious: a is on target, so a1's is its own 1/8.
SELECT algorithm, name, norm_shares, effective_usage, round(factor::numeric, 6) AS factor
FROM unnest('{classic,depth_oblivious}'::text[]) algorithm, share_factors(:both, algorithm, dampening => 2) WHERE name IN ('root', 'a1', 'b3');

-- Ties are exact: 1/10 and 3/30 tie, and quotients that only round alike do not.
TRUNCATE shares;
INSERT INTO shares VALUES ('p', NULL, 1, NULL, 10), ('q', NULL, 3, NULL, 30),
    ('r', NULL, 1e9, NULL, 1e9 + 1), ('s', NULL, 1e9 + 1, NULL, 1e9 + 2);
SELECT name, factor FROM share_factors(:both);

-- Two equal users, 2,000 half-lives later, have finite and equal factors.
SELECT algorithm, name, factor FROM unnest('{fair_tree,classic}'::text[]) algorithm, share_factors(
    (SELECT share_tree_agg(name, NULL, 1) FROM unnest('{p,q}'::text[]) name),
    (SELECT share_usage_agg(name, 0.5 * usage_decayed('2020-01-01 00:00+00', '2020-01-01 01:00+00', '1 day', timestamptz '2020-01-01 00:00+00' + '2000 days'))
     FROM unnest('{p,q}'::text[]) name), algorithm);

-- Usage under an unknown name is shown, and changes no factor.
SELECT * FROM share_factors('{"shares":[{"name":"a","weight":1}]}', (SELECT share_usage_agg('gone', 5)));

SELECT * FROM share_factors('{"shares":[]}', (SELECT share_usage_agg('a', 'queued', 1)));
SELECT * FROM share_factors('{"shares":[]}', (SELECT share_usage_agg('a', -1)));
SELECT * FROM share_factors(:both, 'lottery');
SELECT * FROM share_factors(:both, dampening => 0);
DROP TABLE shares;
