
-- Shares over several resources

COMMENT ON TYPE share_resources IS
    'who is using which resources: exact sums per share, status and set of resources used';

COMMENT ON AGGREGATE share_tree_agg(text, text, float8, jsonb) IS
    'a tree whose shares have options: min, max, priority, user, inherit, resources';

CREATE FUNCTION share_resources_step(share_resources, text, text, resources) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_resources_step(share_resources, text, text, resources, float8) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_resources_merge(share_resources, share_resources) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_step(share_resources, text, text, resources) IS 'support: share_resources_agg';
COMMENT ON FUNCTION share_resources_step(share_resources, text, text, resources, float8) IS 'support: share_resources_agg';
COMMENT ON FUNCTION share_resources_merge(share_resources, share_resources) IS 'support: share_resources_agg and sum';

CREATE AGGREGATE share_resources_agg(share text, status text, value resources) (
    SFUNC = share_resources_step, STYPE = share_resources, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_resources_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_resources_agg(text, text, resources) IS 'usage of all resources from one row per job';

CREATE AGGREGATE share_resources_agg(share text, status text, value resources, factor float8) (
    SFUNC = share_resources_step, STYPE = share_resources, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_resources_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_resources_agg(text, text, resources, float8) IS
    'the same with each row multiplied, by its hours or its tasks, say';

CREATE AGGREGATE sum(share_resources) (
    SFUNC = share_resources_merge, STYPE = share_resources, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_resources_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE sum(share_resources) IS 'such summaries merged, exactly';

CREATE FUNCTION share_resources_rows(usage share_resources)
RETURNS TABLE (share text, status text, resource text, amount float8, jobs bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_rows(share_resources) IS
    'the sums in a summary, each with the count of rows that use that resource; sizes are in bytes';

CREATE FUNCTION share_resources_amount(usage share_resources, name text) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_amount(share_resources, text) IS 'the usage of one resource';

CREATE FUNCTION share_resources_charge(usage share_resources, weights text) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_charge(share_resources, text) IS
    'the usage in billing units, as a sum under Slurm''s TRESBillingWeights';

CREATE FUNCTION resource_report(
    tree share_tree, usage share_resources, capacity resources, guarantee text DEFAULT 'floor',
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, kind text, resource text, executing float8, queued float8,
    other float8, pledged float8, borrowed float8, available float8, dominant_resource text,
    dominant_share float8, level float8, rank bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_report(share_tree, share_resources, resources, text, text[], text[]) IS
    'use against pledge for every share and resource, what each borrows and may still take, and who goes next';

CREATE FUNCTION resource_entitlements(
    tree share_tree, usage share_resources, capacity resources, method text DEFAULT 'drf',
    guarantee text DEFAULT 'floor', executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, resource text, executing float8, demand float8,
    steady float8, entitled float8, limited_by text, bottleneck text, owed float8, reclaim float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_entitlements(share_tree, share_resources, resources, text, text, text[], text[]) IS
    'what each share should get of every resource, is owed and must give back; method is drf or separate';

CREATE FUNCTION resource_check(
    tree share_tree, usage share_resources, capacity resources, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, resource text, executing float8, queued float8,
    entitled float8, message text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_check(share_tree, share_resources, resources, jsonb) IS
    'for each resource, the topmost shares that have work queued for it and run less than a fraction of their entitlement';
