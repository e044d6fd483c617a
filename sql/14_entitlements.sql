
-- Entitlements

CREATE FUNCTION share_entitlements(
    tree share_tree, usage share_usage, capacity float8, guarantee text DEFAULT 'floor',
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, demand float8, steady float8, entitled float8,
    limited_by text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_entitlements(share_tree, share_usage, float8, text, text[], text[]) IS
    'what each share should get once idle shares lend what they do not need';

CREATE FUNCTION share_alerts(
    tree share_tree, usage share_usage, capacity float8, fraction float8 DEFAULT 0.5,
    guarantee text DEFAULT 'floor', executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, executing float8, queued float8, entitled float8,
    message text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_alerts(share_tree, share_usage, float8, float8, text, text[], text[]) IS
    'the topmost shares with work queued that run less than a fraction of their entitlement';

CREATE FUNCTION share_check(tree share_tree, usage share_usage, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, executing float8, queued float8, entitled float8,
    message text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_check(share_tree, share_usage, jsonb) IS
    'share_alerts down to a depth, and without a capacity out of what is running';
