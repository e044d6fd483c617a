
-- Resources and requests

COMMENT ON TYPE resources IS 'what a node has free, or what a job was given';

COMMENT ON TYPE resource_request IS 'what a job asks for';

CREATE FUNCTION make_resources(
    cpu float8 DEFAULT NULL, memory float8 DEFAULT NULL, scratch float8 DEFAULT NULL,
    gpu float8 DEFAULT NULL, version text DEFAULT NULL, labels text[] DEFAULT NULL,
    other jsonb DEFAULT NULL)
RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION make_resources(float8, float8, float8, float8, text, text[], jsonb) IS
    'resources from columns; sizes are in MiB, and further resources go in other';

CREATE FUNCTION make_resource_request(
    cpu float8 DEFAULT NULL, memory float8 DEFAULT NULL, scratch float8 DEFAULT NULL,
    gpu float8 DEFAULT NULL, version text DEFAULT NULL, labels text[] DEFAULT NULL,
    other jsonb DEFAULT NULL, cpu_max float8 DEFAULT NULL, nodes bigint DEFAULT NULL)
RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION make_resource_request(
    float8, float8, float8, float8, text, text[], jsonb, float8, bigint) IS
    'a request from columns; sizes are in MiB, and further resources go in other';

CREATE FUNCTION slurm_tres(tres text, names jsonb DEFAULT '{}') RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_tres(text, jsonb) IS
    'a list of slurmdbd''s such as 1=8,2=16000,1001=2, given the names of the site''s own ids';

CREATE FUNCTION resources_from_jsonb(jsonb) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_from_jsonb(jsonb) IS 'support: a cast';
CREATE CAST (jsonb AS resources) WITH FUNCTION resources_from_jsonb(jsonb);
COMMENT ON CAST (jsonb AS resources) IS 'bare sizes are in MiB';

CREATE FUNCTION resource_request_from_jsonb(jsonb) RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_request_from_jsonb(jsonb) IS 'support: a cast';
CREATE CAST (jsonb AS resource_request) WITH FUNCTION resource_request_from_jsonb(jsonb);
COMMENT ON CAST (jsonb AS resource_request) IS 'bare sizes are in MiB';

CREATE FUNCTION resources_to_jsonb(resources) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_to_jsonb(resources) IS 'support: a cast';
CREATE CAST (resources AS jsonb) WITH FUNCTION resources_to_jsonb(resources);
COMMENT ON CAST (resources AS jsonb) IS 'sizes in MiB';

CREATE FUNCTION resource_request_to_jsonb(resource_request) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'resources_to_jsonb' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_request_to_jsonb(resource_request) IS 'support: a cast';
CREATE CAST (resource_request AS jsonb) WITH FUNCTION resource_request_to_jsonb(resource_request);
COMMENT ON CAST (resource_request AS jsonb) IS 'sizes in MiB';

CREATE FUNCTION resources_from_request(resource_request) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_from_request(resource_request) IS 'support: a cast';
CREATE CAST (resource_request AS resources) WITH FUNCTION resources_from_request(resource_request);
COMMENT ON CAST (resource_request AS resources) IS
    'the least that the request takes on all its nodes';

CREATE FUNCTION resource_fits(available resources, request resource_request) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_fits(resources, resource_request) IS
    'whether the request fits; the same as available @> request';
CREATE OPERATOR @> (LEFTARG = resources, RIGHTARG = resource_request, FUNCTION = resource_fits,
    RESTRICT = matchingsel, JOIN = matchingjoinsel);
COMMENT ON OPERATOR @> (resources, resource_request) IS 'the request fits';

CREATE FUNCTION resource_holds(available resources, allocation resources) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_holds(resources, resources) IS
    'whether all of an allocation is there, each GPU id as often as it is listed';

CREATE FUNCTION resource_grant(available resources, request resource_request) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_grant(resources, resource_request) IS
    'the allocation that the request would get; NULL if it does not fit';

CREATE FUNCTION resource_take(available resources, request resource_request) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_take(resources, resource_request) IS
    'what is left once the request is granted; an error if it does not fit';

CREATE FUNCTION resources_minus(resources, resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_minus(resources, resources) IS 'support: -';
CREATE OPERATOR - (LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_minus);
COMMENT ON OPERATOR - (resources, resources) IS
    'what is left; an error if the allocation is not there';

CREATE FUNCTION resources_plus(resources, resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_plus(resources, resources) IS 'support: +';
CREATE OPERATOR + (LEFTARG = resources, RIGHTARG = resources, FUNCTION = resources_plus);
COMMENT ON OPERATOR + (resources, resources) IS 'the allocation given back';

CREATE FUNCTION resources_merge(resources, resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resources_merge(resources, resources) IS 'support: sum';

CREATE FUNCTION resources_final(resources) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resources_final(resources) IS 'support: sum';

CREATE AGGREGATE sum(resources) (
    SFUNC = resources_merge, STYPE = resources, SSPACE = 1024, COMBINEFUNC = resources_merge,
    FINALFUNC = resources_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE sum(resources) IS
    'the total, with the version and labels that all inputs share';

CREATE FUNCTION resource_exhausted(available resources, names text[] DEFAULT '{cpu,memory}')
RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_exhausted(resources, text[]) IS 'whether any of these resources is 0';

CREATE FUNCTION resource_amount(value resources, name text) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_amount(resources, text) IS 'one amount; sizes are in bytes';

CREATE FUNCTION resource_amount(value resource_request, name text) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_amount(resource_request, text) IS
    'one amount of a request, over all its nodes; of a cpu range, the least';

CREATE FUNCTION resource_shortfall(available resources, request resource_request)
RETURNS TABLE (resource text, needs float8, has float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 2 IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_shortfall(resources, resource_request) IS
    'what keeps a request off a node';

CREATE FUNCTION resource_charge(value resources, weights text, mode text DEFAULT 'sum')
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_charge(resources, text, text) IS
    'the billing rate under Slurm''s TRESBillingWeights; mode is sum, max or max_gres';

CREATE FUNCTION resource_charge(value resource_request, weights text, mode text DEFAULT 'sum')
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_charge(resource_request, text, text) IS
    'the billing rate of the least that a request takes';

CREATE FUNCTION resource_dominant_share(used resources, capacity resources) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_dominant_share(resources, resources) IS
    'the largest fraction used of any resource';
