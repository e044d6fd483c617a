
-- Readers

CREATE FUNCTION sacct_jobs(content text, timezone text DEFAULT NULL, columns text[] DEFAULT NULL)
RETURNS TABLE (
    cluster text, job_id text, raw_id bigint, name text, owner text, account text, share text,
    partition text, qos text, state text, submitted timestamptz, eligible timestamptz,
    started timestamptz, ended timestamptz, elapsed interval, time_limit interval, tasks bigint,
    nodes bigint, cpus bigint, request resource_request, allocation resources, fields jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION sacct_jobs(text, text, text[]) IS
    'the jobs in the output of sacct -P; by default in the session''s zone, with the header''s columns';

CREATE FUNCTION slurm_shares(content text)
RETURNS TABLE (name text, parent text, weight float8, options jsonb, raw_usage float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_shares(text) IS
    'the share tree in the output of sshare -P, or in sacctmgr''s listing or dump';

CREATE FUNCTION slurm_nodes(content text)
RETURNS TABLE (name text, state text, partitions text[], total resources, available resources)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_nodes(text) IS
    'the nodes in the output of scontrol show nodes, or of sinfo -N with delimiters';

CREATE FUNCTION swf_jobs(content text)
RETURNS TABLE (
    job_id bigint, submit_time bigint, wait_time float8, run_time float8, allocated_cpus bigint,
    cpu_time float8, used_memory float8, requested_cpus bigint, requested_time float8,
    requested_memory float8, status bigint, user_id bigint, group_id bigint, executable bigint,
    queue bigint, partition bigint, preceding_job bigint, think_time float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION swf_jobs(text) IS 'the jobs of a Standard Workload Format log, with -1 as NULL';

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
