
-- Forecasts and replays on nodes

CREATE FUNCTION schedule_forecast(
    pool resource_pool, jobs schedule_jobs, at timestamptz, tree share_tree DEFAULT NULL,
    usage share_usage DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (job_id text, p10 timestamptz, p50 timestamptz, p90 timestamptz, basis text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_forecast(resource_pool, schedule_jobs, timestamptz, share_tree, share_usage, jsonb) IS
    'when each waiting job will start, with runtimes and arrivals learned from the set''s own past';

CREATE FUNCTION schedule_backtest(
    pool resource_pool, jobs schedule_jobs, during tstzrange, tree share_tree DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (moments bigint, forecasts bigint, median_error interval, limits_median_error interval, within_band float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_backtest(resource_pool, schedule_jobs, tstzrange, share_tree, jsonb) IS
    'how good forecasts would have been at moments of the past, beside those by the time limits';

CREATE FUNCTION schedule_replay(pool resource_pool, jobs schedule_jobs, tree share_tree DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (
    job_id text, share text, partition text, submitted timestamptz, started timestamptz, ended timestamptz,
    observed_start timestamptz, nodes text[], granted resources[], backfilled boolean)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_replay(resource_pool, schedule_jobs, share_tree, jsonb) IS
    'each finished job run again on the nodes, for as long as it ran';

CREATE FUNCTION schedule_tune(
    pool resource_pool, jobs schedule_jobs, tree share_tree, targets share_usage, during tstzrange,
    options jsonb DEFAULT '{}')
RETURNS TABLE (name text, weight float8, tuned_weight float8, target float8, delivered float8, limited_by text, detail text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_tune(resource_pool, schedule_jobs, share_tree, share_usage, tstzrange, jsonb) IS
    'the weights under which a replay gives shares these percents of what is delivered, or why none do';
