
-- Scheduling on nodes

COMMENT ON TYPE schedule_jobs IS 'finished, running and waiting jobs, with what each asks of nodes';

CREATE FUNCTION schedule_jobs_step(internal, text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request)
RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION schedule_jobs_step(internal, text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request, jsonb)
RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION schedule_jobs_final(internal) RETURNS schedule_jobs
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_jobs_step(internal, text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request) IS
    'support: schedule_jobs_agg';
COMMENT ON FUNCTION schedule_jobs_step(internal, text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request, jsonb) IS
    'support: schedule_jobs_agg';
COMMENT ON FUNCTION schedule_jobs_final(internal) IS 'support: schedule_jobs_agg';

CREATE AGGREGATE schedule_jobs_agg(
    job_id text, share text, owner text, submitted timestamptz, started timestamptz, ended timestamptz,
    time_limit interval, request resource_request) (
    SFUNC = schedule_jobs_step, STYPE = internal, FINALFUNC = schedule_jobs_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE schedule_jobs_agg(text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request) IS
    'a set of jobs from one row each, as an accounting table has them';

CREATE AGGREGATE schedule_jobs_agg(
    job_id text, share text, owner text, submitted timestamptz, started timestamptz, ended timestamptz,
    time_limit interval, request resource_request, details jsonb) (
    SFUNC = schedule_jobs_step, STYPE = internal, FINALFUNC = schedule_jobs_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE schedule_jobs_agg(text, text, text, timestamptz, timestamptz, timestamptz, interval, resource_request, jsonb) IS
    'the same with the details that read_jobs gives: partitions, holds, dependencies, nodes';

CREATE FUNCTION schedule_jobs_rows(jobs schedule_jobs)
RETURNS TABLE (
    job_id text, share text, owner text, submitted timestamptz, started timestamptz, ended timestamptz,
    time_limit interval, request resource_request, details jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION schedule_jobs_rows(schedule_jobs) IS 'the jobs of a set, in order of submission and id';

CREATE FUNCTION schedule_plan(
    pool resource_pool, jobs schedule_jobs, at timestamptz, tree share_tree DEFAULT NULL,
    usage share_usage DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (
    job_id text, share text, partition text, ordinal bigint, priority bigint, starts_now boolean,
    planned_start timestamptz, planned_end timestamptz, nodes text[], granted resources[], reason text,
    detail text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_plan(resource_pool, schedule_jobs, timestamptz, share_tree, share_usage, jsonb) IS
    'each waiting job: whether it starts now and where, why not, and its start if all run to their time limits';

CREATE FUNCTION schedule_priorities(
    pool resource_pool, jobs schedule_jobs, at timestamptz, tree share_tree DEFAULT NULL,
    usage share_usage DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (
    job_id text, partition text, priority bigint, age_term float8, fairshare_term float8, size_term float8,
    partition_term float8, qos_term float8, association_term float8, tres_terms jsonb, nice bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_priorities(resource_pool, schedule_jobs, timestamptz, share_tree, share_usage, jsonb) IS
    'each waiting job''s priority in each of its partitions, term by term, as sprio has it';

CREATE FUNCTION schedule_remedies(
    pool resource_pool, jobs schedule_jobs, at timestamptz, job_id text, tree share_tree DEFAULT NULL,
    usage share_usage DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (change text, value text, kept float8, detail text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_remedies(resource_pool, schedule_jobs, timestamptz, text, share_tree, share_usage, jsonb) IS
    'the changes to one waiting job that would start it now, the smallest first';

CREATE FUNCTION slurm_options(config text, partitions text, associations text, qos text) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION slurm_options(text, text, text, text) IS
    'a Slurm site''s settings as the options of schedule_plan and its kin; any file may be NULL';

CREATE FUNCTION slurm_options(config text, partitions text, associations text, qos text, nodes text) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION slurm_options(text, text, text, text, text) IS 'the same with the nodes'' weights, and those that are down';

CREATE FUNCTION slurm_options(config text, partitions text, associations text, qos text, nodes text, reservations text) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION slurm_options(text, text, text, text, text, text) IS 'the same with the advance reservations';
