
-- Amounts in a unit, jobs that fit nowhere, and what is stranded

CREATE FUNCTION resource_amount(value resources, name text, unit text) RETURNS float8
    AS 'MODULE_PATHNAME', 'resource_amount_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_amount(resources, text, text) IS
    'one amount in a unit, such as GiB; make_resources takes MiB';

CREATE FUNCTION resource_amount(value resource_request, name text, unit text) RETURNS float8
    AS 'MODULE_PATHNAME', 'resource_amount_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_amount(resource_request, text, text) IS
    'one amount of a request in a unit';

COMMENT ON FUNCTION resource_charge(resources, text, text) IS
    'the billing rate under Slurm''s TRESBillingWeights; mode is sum, max or max_gres';
