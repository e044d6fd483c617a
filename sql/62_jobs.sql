
-- What a job counts for

CREATE FUNCTION job_share(
    tree share_tree, share text, account text DEFAULT NULL, partition text DEFAULT NULL,
    owner text DEFAULT NULL)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_share(share_tree, text, text, text, text) IS
    'the first that the tree has of share/partition, share, account and owner; else the share. A tree with <none> has, as in HTCondor, the nearest group before the owner, and <none> after it';

CREATE FUNCTION job_status(
    state text, reason text DEFAULT NULL, eligible timestamptz DEFAULT NULL,
    details jsonb DEFAULT NULL, at timestamptz DEFAULT NULL)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_status(text, text, timestamptz, jsonb, timestamptz) IS
    'the state, but RUNNING for a job that holds its cpus, and BLOCKED for one that is held, dependent or deferred';

CREATE FUNCTION job_ended(
    state text, started timestamptz, ended timestamptz, elapsed interval, at timestamptz)
RETURNS timestamptz
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_ended(text, timestamptz, timestamptz, interval, timestamptz) IS
    'until when a job is charged; NULL if it never started, or is over and does not say since when';

CREATE FUNCTION job_rate(amount float8, started timestamptz, ended timestamptz, elapsed interval)
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_rate(float8, timestamptz, timestamptz, interval) IS
    'the amount, lowered so that a job that was suspended is charged for its elapsed time';

CREATE FUNCTION job_runtime(state text, started timestamptz, ended timestamptz, elapsed interval)
RETURNS interval
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_runtime(text, timestamptz, timestamptz, interval) IS
    'how long a job ran, for a replay; NULL if it never ran or has not ended';

CREATE FUNCTION job_resources(
    state text, request resource_request, allocation resources, tasks bigint DEFAULT 1)
RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_resources(text, resource_request, resources, bigint) IS
    'what a job counts for: its allocation or, while it waits, its request, times its tasks';

CREATE FUNCTION job_rerun_request(request resource_request, allocation resources) RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_rerun_request(resource_request, resources) IS
    'what a finished job asks for in a replay: the amounts that it held, of the GPU types and labels that it asked for';

CREATE FUNCTION job_billing(
    value resources, partition text, qos text, weights jsonb, factors jsonb DEFAULT '{}',
    mode text DEFAULT 'sum')
RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN coalesce(
        resource_charge(value, coalesce(weights ->> split_part(partition, ',', 1), weights ->> '*'), mode),
        nullif(resource_amount(value, 'billing'), 0)) * coalesce((factors ->> qos)::float8, 1);
COMMENT ON FUNCTION job_billing(resources, text, text, jsonb, jsonb, text) IS
    'the rate under the weights of its partition, or of *, or else as recorded; times the factor of its QOS';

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
