
-- Replay

COMMENT ON TYPE workload IS 'jobs to replay';

CREATE FUNCTION workload_step(internal, bigint, timestamptz, interval, interval, bigint, text)
RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_step(internal, bigint, timestamptz, interval, interval, bigint, text) IS
    'support: workload_agg';

CREATE FUNCTION workload_step(internal, bigint, timestamptz, interval, interval, bigint, text, text)
RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_step(internal, bigint, timestamptz, interval, interval, bigint, text, text) IS
    'support: workload_agg';

CREATE FUNCTION workload_final(internal) RETURNS workload
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_final(internal) IS 'support: workload_agg';

CREATE AGGREGATE workload_agg(
    job_id bigint, submitted timestamptz, runtime interval, estimate interval, cpus bigint,
    owner text) (
    SFUNC = workload_step, STYPE = internal, FINALFUNC = workload_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE workload_agg(bigint, timestamptz, interval, interval, bigint, text) IS
    'a workload from one row per job; each job''s share is its owner';

CREATE AGGREGATE workload_agg(
    job_id bigint, submitted timestamptz, runtime interval, estimate interval, cpus bigint,
    owner text, share text) (
    SFUNC = workload_step, STYPE = internal, FINALFUNC = workload_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE workload_agg(bigint, timestamptz, interval, interval, bigint, text, text) IS
    'a workload whose jobs have shares';

CREATE FUNCTION workload_jobs(workload workload)
RETURNS TABLE (
    job_id bigint, submitted timestamptz, runtime interval, estimate interval, cpus bigint,
    owner text, share text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION workload_jobs(workload) IS 'the jobs of a workload, in order';

CREATE FUNCTION workload_replay(
    workload workload, cpus bigint, policy text DEFAULT 'easy', options jsonb DEFAULT '{}',
    tree share_tree DEFAULT NULL)
RETURNS TABLE (
    job_id bigint, share text, submitted timestamptz, started timestamptz, ended timestamptz,
    cpus bigint, backfilled boolean)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_replay(workload, bigint, text, jsonb, share_tree) IS
    'when each job would run under a policy; with a tree, in fair-share order';

CREATE FUNCTION workload_summary(
    workload workload, cpus bigint, policy text DEFAULT 'easy', options jsonb DEFAULT '{}',
    tree share_tree DEFAULT NULL)
RETURNS TABLE (
    jobs bigint, unstarted bigint, mean_wait float8, p95_wait float8, max_wait float8,
    bounded_slowdown float8, utilization float8, makespan float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 1 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_summary(workload, bigint, text, jsonb, share_tree) IS
    'the figures of that replay; times are in seconds';

CREATE FUNCTION workload_compare(workload workload, cpus bigint, policies text[] DEFAULT NULL)
RETURNS TABLE (
    policy text, jobs bigint, unstarted bigint, mean_wait float8, p95_wait float8,
    max_wait float8, bounded_slowdown float8, utilization float8, makespan float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 10 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_compare(workload, bigint, text[]) IS
    'those figures for each policy; by default for all';

COMMENT ON TYPE cpu_snapshot IS 'how many processors are busy at each moment';

CREATE FUNCTION cpu_snapshot_step(internal, timestamptz, timestamptz, bigint) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_step(internal, timestamptz, timestamptz, bigint) IS
    'support: cpu_snapshot_agg';

CREATE FUNCTION cpu_snapshot_final(internal) RETURNS cpu_snapshot
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_final(internal) IS 'support: cpu_snapshot_agg';

CREATE AGGREGATE cpu_snapshot_agg(started timestamptz, ended timestamptz, cpus bigint) (
    SFUNC = cpu_snapshot_step, STYPE = internal, FINALFUNC = cpu_snapshot_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE cpu_snapshot_agg(timestamptz, timestamptz, bigint) IS
    'a timetable from one row per run; one with no end goes on for ever';

CREATE FUNCTION cpu_snapshot_slices(snapshot cpu_snapshot)
RETURNS TABLE (started timestamptz, ended timestamptz, cpus bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_slices(cpu_snapshot) IS
    'the stretches in which the number of busy processors stays the same';

CREATE FUNCTION cpu_snapshot_free(snapshot cpu_snapshot, capacity bigint, at timestamptz)
RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_free(cpu_snapshot, bigint, timestamptz) IS
    'the processors that are free at a moment; negative if overbooked';

CREATE FUNCTION cpu_snapshot_earliest(
    snapshot cpu_snapshot, capacity bigint, cpus bigint, duration interval,
    not_before timestamptz)
RETURNS timestamptz
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cpu_snapshot_earliest(cpu_snapshot, bigint, bigint, interval, timestamptz) IS
    'the earliest start at which cpus are free for the duration; NULL for never';

CREATE FUNCTION workload_compare_shares(
    workload workload, cpus bigint, tree share_tree, policies text[] DEFAULT NULL)
RETURNS TABLE (
    policy text, jobs bigint, unstarted bigint, mean_wait float8, p95_wait float8,
    max_wait float8, bounded_slowdown float8, utilization float8, makespan float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 4 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_compare_shares(workload, bigint, share_tree, text[]) IS
    'workload_compare with the queue in fair-share order; by default for all policies that allow it';
