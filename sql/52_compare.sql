
CREATE FUNCTION workload_compare_shares(
    workload workload, cpus bigint, tree share_tree, policies text[] DEFAULT NULL)
RETURNS TABLE (
    policy text, jobs bigint, unstarted bigint, mean_wait float8, p95_wait float8,
    max_wait float8, bounded_slowdown float8, utilization float8, makespan float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 4 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_compare_shares(workload, bigint, share_tree, text[]) IS
    'workload_compare with the queue in fair-share order; by default for all policies that allow it';
