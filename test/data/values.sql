-- One value of every type, in a column named after it, using all that the type can hold.
CREATE TABLE samples AS SELECT
    (SELECT share_tree_agg(n, p, w, o::jsonb) FROM (VALUES
        ('science', NULL, 0.1, '{"min":1,"max":2.5,"priority":-3}'), ('größe "x"', 'science', NULL, '{"inherit":true}'),
        ('ana', 'größe "x"', 2, '{"user":true}')) v (n, p, w, o)) AS share_tree,
    (SELECT share_usage_agg(s, t, a) FROM (VALUES
        ('ana', 'running', 0.1), ('ana', 'running', 1e30), (NULL, NULL, -2.5)) v (s, t, a)) AS share_usage;
