
CREATE FUNCTION read_grants(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (share text, resource text, amount float8, valid_from timestamptz, valid_to timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_grants(text, jsonb) IS
    'the grants in a CSV file, or the GrpTRESMins of Slurm''s associations, in amounts times hours; sizes are in GiB';

CREATE FUNCTION read_grants_bytes(content bytea, options jsonb, of_shares boolean)
RETURNS TABLE (
    share text, resource text, amount float8, valid_from timestamptz, valid_to timestamptz,
    from_slurm boolean)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION read_grants_bytes(bytea, jsonb, boolean) IS
    'support: read_grants of a file''s bytes, or what a file of shares has of them';
