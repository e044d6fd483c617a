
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

CREATE FUNCTION share_budget_terms(
    tree share_tree, timeline share_timeline, granted share_usage, at timestamptz,
    committed share_usage, lookback interval, options jsonb, half_life interval, decayed share_usage)
RETURNS TABLE (
    name text, parent text, depth integer, granted float8, used float8, committed float8,
    remaining float8, rate float8, runs_out timestamptz, valid_from timestamptz,
    valid_to timestamptz, own boolean, since timestamptz, other float8)
    AS 'MODULE_PATHNAME', 'share_budget' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_budget_terms(
    share_tree, share_timeline, share_usage, timestamptz, share_usage, interval, jsonb, interval, share_usage) IS
    'support: share_budget, also of usage that decays, with each row''s dates, the start of the usage that it needs, and other use';
