
-- The share tree

COMMENT ON TYPE share_tree IS 'who was promised what: shares, their parents and their weights';

CREATE FUNCTION share_tree_step(internal, text, text, float8) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_tree_step(internal, text, text, float8, jsonb) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_tree_final(internal) RETURNS share_tree
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_tree_step(internal, text, text, float8) IS 'support: share_tree_agg';
COMMENT ON FUNCTION share_tree_step(internal, text, text, float8, jsonb) IS 'support: share_tree_agg';
COMMENT ON FUNCTION share_tree_final(internal) IS 'support: share_tree_agg';

CREATE AGGREGATE share_tree_agg(name text, parent text, weight float8) (
    SFUNC = share_tree_step, STYPE = internal, FINALFUNC = share_tree_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_tree_agg(text, text, float8) IS
    'a tree from one row per share; a NULL or empty parent marks the top level';

CREATE AGGREGATE share_tree_agg(name text, parent text, weight float8, options jsonb) (
    SFUNC = share_tree_step, STYPE = internal, FINALFUNC = share_tree_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_tree_agg(text, text, float8, jsonb) IS
    'a tree whose shares have options: min, max, priority, user, inherit';

CREATE FUNCTION share_tree_set(
    tree share_tree, name text, weight float8 DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS share_tree
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_tree_set(share_tree, text, float8, jsonb) IS
    'the tree with one share''s weight or options changed';

CREATE FUNCTION share_nodes(tree share_tree)
RETURNS TABLE (
    name text, parent text, depth integer, path text[], kind text, weight float8, percent float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_nodes(share_tree) IS 'the shares of a tree, depth first';

CREATE FUNCTION share_percent(tree share_tree, name text) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_percent(share_tree, text) IS
    'a share''s percent of the whole; NULL if it is not in the tree';

CREATE FUNCTION share_ancestor(tree share_tree, name text, depth bigint) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_ancestor(share_tree, text, bigint) IS
    'the share at this depth on the path to a name; the top level is 1';

CREATE FUNCTION share_within(tree share_tree, name text, ancestor text) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_within(share_tree, text, text) IS
    'whether a share is the ancestor or lies below it';

CREATE FUNCTION share_resolve(tree share_tree, VARIADIC names text[]) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resolve(share_tree, text[]) IS 'the first of the names that is in the tree';
