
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

CREATE FUNCTION share_page(
    tree share_tree, usage share_usage[] DEFAULT NULL, timelines share_timeline[] DEFAULT NULL,
    options jsonb DEFAULT '{}')
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_page(share_tree, share_usage[], share_timeline[], jsonb) IS
    'one HTML page with a value for each resource: of the present or, without usage, of the timelines'' period';

CREATE FUNCTION share_pages(
    tree share_tree, depth bigint, usage share_usage[] DEFAULT NULL,
    timelines share_timeline[] DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (file text, share text, html text)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 100 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_pages(share_tree, bigint, share_usage[], share_timeline[], jsonb) IS
    'such a page for each share at a depth, with nothing of the others, and an index';

CREATE FUNCTION workload_page(
    workload workload, cpus bigint, policies text[] DEFAULT NULL, tree share_tree DEFAULT NULL,
    options jsonb DEFAULT '{}')
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_page(workload, bigint, text[], share_tree, jsonb) IS 'workload_html with options';

CREATE FUNCTION schedule_plan_page(plan jsonb, options jsonb DEFAULT '{}') RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_plan_page(jsonb, jsonb) IS
    'the rows of schedule_plan, with or without those of schedule_forecast, as one HTML page';

CREATE FUNCTION schedule_replay_page(results jsonb, options jsonb DEFAULT '{}') RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_replay_page(jsonb, jsonb) IS
    'the waits of several replays, a row each, as one HTML page';
