
CREATE FUNCTION read_jobs_piece(
    piece bytea, carry bytea, last boolean, options jsonb, purpose text, lines_before bigint,
    parts bigint)
RETURNS TABLE (
    step text, carry bytea, jobs bytea, sizes text, lines bigint, format text, from_slurm boolean,
    streams boolean, roles text, cpus bigint, format_name text)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 1 STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION read_jobs_piece(bytea, bytea, boolean, jsonb, text, bigint, bigint) IS
    'support: the packed jobs in one piece of a file, in parts that share no job';

CREATE FUNCTION packed_jobs(jobs bytea)
RETURNS TABLE (
    cluster text, job_id text, raw_id bigint, name text, owner text, account text, share text,
    partition text, qos text, state text, submitted timestamptz, eligible timestamptz,
    started timestamptz, ended timestamptz, elapsed interval, time_limit interval, tasks bigint,
    nodes bigint, cpus bigint, request resource_request, allocation resources, fields jsonb,
    amount float8, reason text, priority bigint, details jsonb, line bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION packed_jobs(bytea) IS 'support: packed jobs as rows, each job once';
