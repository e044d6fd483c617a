
CREATE FUNCTION share_budget(
    tree share_tree, timeline share_timeline, granted share_usage, at timestamptz,
    committed share_usage DEFAULT NULL, lookback interval DEFAULT '30 days',
    options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, granted float8, used float8, committed float8,
    remaining float8, rate float8, runs_out timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_budget(
    share_tree, share_timeline, share_usage, timestamptz, share_usage, interval, jsonb) IS
    'what is left of each allocation at a moment, and when it runs out or was used up';
