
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

CREATE FUNCTION share_usage_plus(share_usage, share_usage) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR + (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_plus, COMMUTATOR = +);
COMMENT ON FUNCTION share_usage_plus(share_usage, share_usage) IS 'support: +';
COMMENT ON OPERATOR + (share_usage, share_usage) IS 'the exact sum';

CREATE FUNCTION share_usage_minus(share_usage, share_usage) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR - (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_minus);
COMMENT ON FUNCTION share_usage_minus(share_usage, share_usage) IS 'support: -';
COMMENT ON OPERATOR - (share_usage, share_usage) IS 'the exact difference, which may have negative counts';

CREATE FUNCTION share_usage_negate(share_usage) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR - (
    RIGHTARG = share_usage, FUNCTION = share_usage_negate);
COMMENT ON FUNCTION share_usage_negate(share_usage) IS 'support: -';
COMMENT ON OPERATOR - (NONE, share_usage) IS 'what cancels it';

CREATE FUNCTION share_usage_eq(share_usage, share_usage) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR = (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_eq,
    COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES);
COMMENT ON FUNCTION share_usage_eq(share_usage, share_usage) IS 'support: =';
COMMENT ON OPERATOR = (share_usage, share_usage) IS 'equal to the last digit';

CREATE FUNCTION share_usage_ne(share_usage, share_usage) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR <> (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_ne,
    COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON FUNCTION share_usage_ne(share_usage, share_usage) IS 'support: <>';
COMMENT ON OPERATOR <> (share_usage, share_usage) IS 'not equal';

CREATE FUNCTION share_usage_hash(share_usage) RETURNS integer
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR CLASS share_usage_ops DEFAULT FOR TYPE share_usage USING hash AS
    OPERATOR 1 =, FUNCTION 1 share_usage_hash(share_usage);
COMMENT ON FUNCTION share_usage_hash(share_usage) IS 'support: hashing';
COMMENT ON OPERATOR CLASS share_usage_ops USING hash IS 'hashed';
COMMENT ON OPERATOR FAMILY share_usage_ops USING hash IS 'hashed';
