
CREATE FUNCTION share_check(tree share_tree, usage share_usage, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, executing float8, queued float8, entitled float8,
    message text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_check(share_tree, share_usage, jsonb) IS
    'share_alerts down to a depth, and without a capacity out of what is running';
