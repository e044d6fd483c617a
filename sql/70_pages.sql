
-- HTML pages

CREATE FUNCTION share_html(
    tree share_tree, usage share_usage, capacity float8 DEFAULT NULL,
    timeline share_timeline DEFAULT NULL, totals boolean DEFAULT false,
    title text DEFAULT 'Share report', depth bigint DEFAULT NULL, fraction float8 DEFAULT 0.5,
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_html(
    share_tree, share_usage, float8, share_timeline, boolean, text, bigint, float8, text[], text[])
    IS
    'the report as one HTML page; with totals it shows the timeline''s hours, not what is executing';

CREATE FUNCTION workload_html(
    workload workload, cpus bigint, policies text[] DEFAULT NULL, tree share_tree DEFAULT NULL,
    title text DEFAULT 'Scheduling policies')
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_html(workload, bigint, text[], share_tree, text) IS
    'a comparison of policies as one HTML page';
