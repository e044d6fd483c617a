
-- How long jobs waited

CREATE FUNCTION schedule_waits(jobs schedule_jobs, tree share_tree, during tstzrange, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, jobs bigint, mean_wait interval, median_wait interval,
    p95_wait interval, max_wait interval, waiting bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_waits(schedule_jobs, share_tree, tstzrange, jsonb) IS
    'up the tree, the observed waits of the jobs that started in the period, and how many were waiting at its end';

CREATE FUNCTION job_wait(queued timestamptz, eligible timestamptz, started timestamptz, during tstzrange)
RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_wait(timestamptz, timestamptz, timestamptz, tstzrange) IS
    'support: the microseconds that a run waited, if it started in the period';

CREATE FUNCTION job_was_waiting(queued timestamptz, started timestamptz, ended timestamptz, during tstzrange)
RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_was_waiting(timestamptz, timestamptz, timestamptz, tstzrange) IS
    'support: whether a run was in the queue at the end of the period';

CREATE FUNCTION job_waiting_tasks(job_id text, tasks bigint)
RETURNS bigint
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_waiting_tasks(text, bigint) IS
    'support: how many jobs a waiting row stands for';

CREATE FUNCTION schedule_waits_of(tree share_tree, shares text[], waits bigint[], waiting share_usage)
RETURNS TABLE (
    name text, parent text, depth integer, jobs bigint, mean_wait interval, median_wait interval,
    p95_wait interval, max_wait interval, waiting bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_waits_of(share_tree, text[], bigint[], share_usage) IS
    'support: the rows of schedule_waits with the total, from each run''s share and wait';
