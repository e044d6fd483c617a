\echo Use "ALTER EXTENSION fairshare UPDATE" to load this file. \quit

CREATE FUNCTION slurm_tres(tres text, names jsonb DEFAULT '{}') RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_tres(text, jsonb) IS
    'a list of slurmdbd''s such as 1=8,2=16000,1001=2, given the names of the site''s own ids';

ALTER FUNCTION share_entitlements(share_tree, share_usage, float8, text, text[], text[]) CALLED ON NULL INPUT;
ALTER FUNCTION share_alerts(share_tree, share_usage, float8, float8, text, text[], text[]) CALLED ON NULL INPUT;
ALTER FUNCTION resource_report(share_tree, share_resources, resources, text, text[], text[]) CALLED ON NULL INPUT;
ALTER FUNCTION resource_entitlements(share_tree, share_resources, resources, text, text, text[], text[]) CALLED ON NULL INPUT;

DROP FUNCTION share_budget_terms(share_tree, share_timeline, share_usage, timestamptz, share_usage, interval, jsonb);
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

COMMENT ON FUNCTION job_share(share_tree, text, text, text, text) IS
    'the first that the tree has of share/partition, share, account and owner; else the share. A tree with <none> has, as in HTCondor, the nearest group before the owner, and <none> after it';

CREATE FUNCTION billing_refined(recorded float8, worked_out float8) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION billing_refined(float8, float8) IS
    'support: the rate that was worked out, unless another whole part was recorded';

CREATE FUNCTION job_recorded_billing(
    value resources, partition text, qos text, weights jsonb, factors jsonb DEFAULT '{}',
    mode text DEFAULT 'sum')
RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN billing_refined(resource_amount(value, 'billing'), job_billing(value, partition, NULL, weights, '{}', mode))
           * coalesce((factors ->> qos)::float8, 1);
COMMENT ON FUNCTION job_recorded_billing(resources, text, text, jsonb, jsonb, text) IS
    'the rate as it was recorded, with its fraction where the weights agree; times the factor of its QOS';

CREATE FUNCTION job_energy_rate(value resources, started timestamptz, ended timestamptz, elapsed interval)
RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN nullif(resource_amount(value, 'energy'), 0) * 3600
           / nullif(date_part('epoch', coalesce(elapsed, ended - started)), 0);
COMMENT ON FUNCTION job_energy_rate(resources, timestamptz, timestamptz, interval) IS
    'the joules that a job used in each hour of its run; NULL if they were not measured';
