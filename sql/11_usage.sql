
-- Usage

COMMENT ON TYPE share_usage IS 'who is using what: an exact sum and a row count per share and status';

CREATE FUNCTION share_usage_step(share_usage, text, text, float8) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_usage_step(share_usage, text, float8) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_usage_merge(share_usage, share_usage) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_usage_step(share_usage, text, text, float8) IS 'support: share_usage_agg';
COMMENT ON FUNCTION share_usage_step(share_usage, text, float8) IS 'support: share_usage_agg';
COMMENT ON FUNCTION share_usage_merge(share_usage, share_usage) IS 'support: share_usage_agg and sum';

CREATE AGGREGATE share_usage_agg(share text, status text, amount float8) (
    SFUNC = share_usage_step, STYPE = share_usage, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_usage_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_usage_agg(text, text, float8) IS 'usage from one row per job';

CREATE AGGREGATE share_usage_agg(share text, amount float8) (
    SFUNC = share_usage_step, STYPE = share_usage, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_usage_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_usage_agg(text, float8) IS 'usage from amounts that all count as executing';

CREATE AGGREGATE sum(share_usage) (
    SFUNC = share_usage_merge, STYPE = share_usage, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_usage_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE sum(share_usage) IS 'usage summaries merged, exactly';

CREATE FUNCTION share_usage_rows(usage share_usage)
RETURNS TABLE (share text, status text, amount float8, jobs bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_usage_rows(share_usage) IS 'the sums and row counts in a usage summary';
