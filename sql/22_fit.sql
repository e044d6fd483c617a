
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

CREATE FUNCTION resource_stranded(pool resource_pool, requests resource_request[])
RETURNS TABLE (node text, resource text, available float8, stranded float8, stopped_by text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_stranded(resource_pool, resource_request[]) IS
    'what is free on each node, and how much of it none of the requests that want it could use there';
