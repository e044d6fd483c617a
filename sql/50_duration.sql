
-- Durations

COMMENT ON TYPE duration_model IS 'how long operations take: a mean and a variance for each';

CREATE FUNCTION duration_model_step(internal, text, float8) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION duration_model_step(internal, text, float8) IS 'support: duration_model_agg';

CREATE FUNCTION duration_model_step(internal, text, float8, text) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION duration_model_step(internal, text, float8, text) IS
    'support: duration_model_agg';

CREATE FUNCTION duration_model_final(internal) RETURNS duration_model
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION duration_model_final(internal) IS 'support: duration_model_agg';

CREATE AGGREGATE duration_model_agg(operation text, seconds float8) (
    SFUNC = duration_model_step, STYPE = internal, FINALFUNC = duration_model_final,
    PARALLEL = SAFE);
COMMENT ON AGGREGATE duration_model_agg(text, float8) IS
    'a model fitted to history: the mean and the population variance';

CREATE AGGREGATE duration_model_agg(operation text, seconds float8, distribution text) (
    SFUNC = duration_model_step, STYPE = internal, FINALFUNC = duration_model_final,
    PARALLEL = SAFE);
COMMENT ON AGGREGATE duration_model_agg(text, float8, text) IS
    'the same, to be drawn as normal or lognormal';

CREATE FUNCTION duration_sample(
    model duration_model, operation text, seed bigint, key bigint, fallback float8 DEFAULT NULL)
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION duration_sample(duration_model, text, bigint, bigint, float8) IS
    'a draw in seconds, which depends only on the arguments';
