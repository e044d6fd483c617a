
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

CREATE FUNCTION resource_offer(value resources, partitions text[]) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_offer(resources, text[]) IS
    'a node''s resources, with its partitions among the labels';

CREATE FUNCTION resource_ask(request resource_request, partition text DEFAULT NULL, details jsonb DEFAULT NULL)
RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_ask(resource_request, text, jsonb) IS
    'the least that a job takes of one node, with its features and partitions as conditions on an offer';

CREATE FUNCTION resource_fit_job(
    pool resource_pool, request resource_request, partition text DEFAULT NULL, details jsonb DEFAULT NULL)
RETURNS TABLE (fits boolean, fitting_nodes bigint, needed_nodes bigint, stopped_by text, detail text)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 1 COST 100 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_fit_job(resource_pool, resource_request, text, jsonb) IS
    'whether a job could run on a pool of offers, in one of its partitions, and if not why';
