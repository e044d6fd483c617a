-- Readers

CREATE FUNCTION read_grants(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (share text, resource text, amount float8, valid_from timestamptz, valid_to timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_grants(text, jsonb) IS
    'the grants in a CSV file, or the GrpTRESMins of Slurm''s associations, in amounts times hours; sizes are in GiB';
