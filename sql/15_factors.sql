
-- Slurm factors

CREATE FUNCTION share_factors(
    tree share_tree, usage share_usage, algorithm text DEFAULT 'fair_tree',
    dampening float8 DEFAULT 1)
RETURNS TABLE (
    name text, parent text, depth integer, norm_shares float8, raw_usage float8,
    norm_usage float8, effective_usage float8, level_fs float8, factor float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_factors(share_tree, share_usage, text, float8) IS
    'the columns of sshare, under fair_tree, classic or depth_oblivious';

CREATE FUNCTION share_explain(tree share_tree, usage share_usage, name text, other text)
RETURNS TABLE (
    name text, factor float8, decided_by text, norm_shares float8, raw_usage float8,
    effective_usage float8, level_fs float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 2 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_explain(share_tree, share_usage, text, text) IS
    'why one share is behind another under Fair Tree: the two siblings that decide it';
