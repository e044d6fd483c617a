
-- How long jobs waited

CREATE FUNCTION schedule_waits(jobs schedule_jobs, tree share_tree, during tstzrange, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, jobs bigint, mean_wait interval, median_wait interval,
    p95_wait interval, max_wait interval, waiting bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_waits(schedule_jobs, share_tree, tstzrange, jsonb) IS
    'up the tree, the observed waits of the jobs that started in the period, and how many were waiting at its end';
