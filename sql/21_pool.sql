
-- Resource pools

COMMENT ON TYPE resource_pool IS 'a cluster''s nodes, for asking what fits where';

CREATE FUNCTION resource_pool_step(internal, text, resources) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_pool_step(internal, text, resources) IS 'support: resource_pool_agg';

CREATE FUNCTION resource_pool_final(internal) RETURNS resource_pool
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_pool_final(internal) IS 'support: resource_pool_agg';

CREATE AGGREGATE resource_pool_agg(node text, available resources) (
    SFUNC = resource_pool_step, STYPE = internal, FINALFUNC = resource_pool_final,
    PARALLEL = SAFE);
COMMENT ON AGGREGATE resource_pool_agg(text, resources) IS 'a pool from one row per node';

CREATE FUNCTION resource_pool_nodes(pool resource_pool)
RETURNS TABLE (node text, available resources)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_pool_nodes(resource_pool) IS 'the nodes of a pool, by name';

CREATE FUNCTION resource_fit_count(pool resource_pool, request resource_request) RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C COST 10 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_fit_count(resource_pool, resource_request) IS
    'how many nodes the request fits';

-- With only one number required, a call with a request's text would be ambiguous.
CREATE FUNCTION resource_fit_count(
    pool resource_pool, cpu float8, memory float8, scratch float8 DEFAULT NULL, gpu float8 DEFAULT NULL)
RETURNS bigint
    AS 'MODULE_PATHNAME', 'resource_fit_count_numbers' LANGUAGE C COST 10 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_fit_count(resource_pool, float8, float8, float8, float8) IS
    'how many nodes have these amounts, which is faster than making a request; sizes are in MiB';

CREATE FUNCTION resource_fit_nodes(pool resource_pool, request resource_request)
RETURNS TABLE (node text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_fit_nodes(resource_pool, resource_request) IS
    'the nodes that the request fits, by name';

CREATE FUNCTION resource_explain(pool resource_pool, request resource_request)
RETURNS TABLE (resource text, needs float8, best float8, passing bigint, fit_without bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 4 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_explain(resource_pool, resource_request) IS
    'per need: the best on offer, the nodes that pass it, and those that would fit without it';

CREATE FUNCTION resource_place(
    pool resource_pool, requests resource_request[], strategy text DEFAULT 'first')
RETURNS TABLE (ordinal integer, node text, granted resources)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_place(resource_pool, resource_request[], text) IS
    'a queue placed in order, by the strategy first, best or spread; no room gives a NULL node';
