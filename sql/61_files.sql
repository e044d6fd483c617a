
CREATE FUNCTION read_jobs(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (
    cluster text, job_id text, raw_id bigint, name text, owner text, account text, share text,
    partition text, qos text, state text, submitted timestamptz, eligible timestamptz,
    started timestamptz, ended timestamptz, elapsed interval, time_limit interval, tasks bigint,
    nodes bigint, cpus bigint, request resource_request, allocation resources, fields jsonb,
    amount float8, reason text, priority bigint, details jsonb, line bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_jobs(text, jsonb) IS 'the jobs in a file of any format, each once';

CREATE FUNCTION read_shares(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, weight float8, options jsonb, raw_usage float8, limits jsonb,
    valid_from timestamptz, valid_to timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_shares(text, jsonb) IS 'the share tree in a file of any format';

CREATE FUNCTION read_nodes(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, state text, partitions text[], total resources, available resources, details jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_nodes(text, jsonb) IS 'the nodes in a file of any format';

CREATE FUNCTION file_format(content text) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION file_format(text) IS 'the name of a file''s format, or NULL';

CREATE FUNCTION slurm_duration(text) RETURNS interval
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_duration(text) IS
    'a length of time as Slurm writes it, such as 1-02:00:00; NULL for UNLIMITED';
