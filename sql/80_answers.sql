
-- The answers

CREATE FUNCTION fairshare_report(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    period text DEFAULT NULL, resource text DEFAULT NULL, under text DEFAULT NULL, depth integer DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    name text, parent text, depth integer, kind text, weight float8, percent float8, executing float8,
    queued float8, other float8, pledged float8, ratio float8, rank bigint, borrowed float8,
    available float8, dominant_resource text, dominant_share float8, level float8, entitled float8,
    owed float8, reclaim float8, reserved float8, partition text, qos text, resource text, unit text,
    previous float8, change float8)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 100;
COMMENT ON FUNCTION fairshare_report(regclass, regclass, regclass, text, text, text, integer, jsonb) IS
    'use against pledge for every share, at present or over a period';

CREATE FUNCTION fairshare_utilization(
    jobs regclass DEFAULT NULL, nodes regclass DEFAULT NULL, period text DEFAULT NULL,
    resource text DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (
    bucket timestamptz, total float8, down float8, planned_down float8, used float8, reserved float8,
    idle float8, utilization float8, partition text, qos text, resource text, unit text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 10;
COMMENT ON FUNCTION fairshare_utilization(regclass, regclass, text, text, jsonb) IS
    'how much of the nodes'' time was used, reserved, down and idle';

CREATE FUNCTION fairshare_history(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    period text DEFAULT NULL, resource text DEFAULT NULL, under text DEFAULT NULL, depth integer DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    bucket timestamptz, name text, parent text, depth integer, used float8, pledged float8,
    ratio float8, partition text, qos text, resource text, unit text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 3000;
COMMENT ON FUNCTION fairshare_history(regclass, regclass, regclass, text, text, text, integer, jsonb) IS
    'use against pledge in each bucket of a period';

CREATE FUNCTION fairshare_timeline(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    period text DEFAULT NULL, resource text DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (during tstzrange, resource text, unit text, timeline share_timeline)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 7;
COMMENT ON FUNCTION fairshare_timeline(regclass, regclass, regclass, text, text, jsonb) IS
    'a timeline for each whole day and resource, by default yesterday''s; report and history read a table of these as jobs';

CREATE FUNCTION fairshare_check(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    resource text DEFAULT NULL, under text DEFAULT NULL, depth integer DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    name text, parent text, depth integer, executing float8, queued float8, entitled float8,
    message text, partition text, qos text, resource text, unit text, blocked float8)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 5;
COMMENT ON FUNCTION fairshare_check(regclass, regclass, regclass, text, text, integer, jsonb) IS
    'the shares that are starved';

CREATE FUNCTION fairshare_budget(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, grants regclass DEFAULT NULL,
    period text DEFAULT NULL, resource text DEFAULT NULL, under text DEFAULT NULL, depth integer DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    name text, parent text, depth integer, resource text, granted float8, used float8, committed float8,
    remaining float8, rate float8, runs_out timestamptz, valid_from timestamptz, valid_to timestamptz,
    own boolean, other float8, unit text, alert text, unspent float8, message text, details jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 100;
COMMENT ON FUNCTION fairshare_budget(regclass, regclass, regclass, text, text, text, integer, jsonb) IS
    'what is left of each grant, and when it runs out';

CREATE FUNCTION fairshare_invoice(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, prices regclass DEFAULT NULL,
    period text DEFAULT NULL, resource text DEFAULT NULL, under text DEFAULT NULL, depth integer DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    name text, parent text, depth integer, resource text, partition text, qos text, quantity numeric,
    unit text, price numeric, amount numeric, own_quantity numeric, own_amount numeric,
    valid_from timestamptz, valid_to timestamptz, currency text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 300;
COMMENT ON FUNCTION fairshare_invoice(regclass, regclass, regclass, text, text, text, integer, jsonb) IS
    'what each share''s use of a period costs, by the most specific of the prices';

CREATE FUNCTION fairshare_waits(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL,
    period text DEFAULT NULL, under text DEFAULT NULL, depth integer DEFAULT NULL, resource text DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    name text, parent text, depth integer, jobs bigint, mean_wait float8, median_wait float8,
    p95_wait float8, max_wait float8, waiting bigint, partition text, qos text, size bigint,
    bucket timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 100;
COMMENT ON FUNCTION fairshare_waits(regclass, regclass, text, text, integer, text, jsonb) IS
    'how many seconds each share''s jobs waited';

CREATE FUNCTION fairshare_efficiency(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL,
    period text DEFAULT NULL, resource text DEFAULT NULL, under text DEFAULT NULL, depth integer DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    name text, parent text, depth integer, resource text, unit text, allocated float8, measured float8,
    used float8, efficiency float8, unused float8, partition text, qos text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 400;
COMMENT ON FUNCTION fairshare_efficiency(regclass, regclass, text, text, text, integer, jsonb) IS
    'what each share''s jobs used of their cpus, memory, GPUs and time limits';

CREATE FUNCTION fairshare_worst(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL,
    period text DEFAULT NULL, resource text DEFAULT NULL, under text DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (
    job_id text, share text, resource text, unit text, held float8, allocated float8, used float8,
    efficiency float8, unused float8, started timestamptz, state text, partition text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 40;
COMMENT ON FUNCTION fairshare_worst(regclass, regclass, text, text, text, jsonb) IS
    'the jobs that left the most of each resource unused: ten, or as the option worst says';

CREATE FUNCTION fairshare_fit(jobs regclass DEFAULT NULL, nodes regclass DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (
    job_id text, share text, fitting_nodes bigint, stopped_by text, needed_nodes bigint, partition text,
    request resource_request, detail text, tasks bigint, account text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 10;
COMMENT ON FUNCTION fairshare_fit(regclass, regclass, jsonb) IS
    'the waiting jobs that fit no node, and why';

CREATE FUNCTION fairshare_stranded(jobs regclass DEFAULT NULL, nodes regclass DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (node text, resource text, available float8, stranded float8, stopped_by text, unit text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 10;
COMMENT ON FUNCTION fairshare_stranded(regclass, regclass, jsonb) IS
    'the nodes with free GPUs that no waiting job can use';

CREATE FUNCTION fairshare_queue(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    period text DEFAULT NULL, under text DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (
    job_id text, share text, partition text, priority bigint, starts_now boolean, nodes text, reason text,
    detail text, planned_start timestamptz, p10 timestamptz, p50 timestamptz, p90 timestamptz, basis text,
    planned_end timestamptz, scheduler_reason text, scheduler_start timestamptz, needs_action boolean,
    behind_job text, preempts text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 1000;
COMMENT ON FUNCTION fairshare_queue(regclass, regclass, regclass, text, text, jsonb) IS
    'every waiting job in order: why it waits, and when it starts';

CREATE FUNCTION fairshare_backtest(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    period text DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (
    moments bigint, forecasts bigint, median_error float8, limits_median_error float8, within_band float8,
    not_forecast bigint, loss float8)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 1;
COMMENT ON FUNCTION fairshare_backtest(regclass, regclass, regclass, text, jsonb) IS
    'how good the queue''s forecasts would have been, with errors in seconds';

CREATE FUNCTION fairshare_why(
    job_id text, jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    period text DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (line text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 4;
COMMENT ON FUNCTION fairshare_why(text, regclass, regclass, regclass, text, jsonb) IS
    'what stops a job or those of a user, when it starts and what would start it now, in sentences';

CREATE FUNCTION fairshare_why(
    job_id bigint, jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    period text DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (line text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 4;
COMMENT ON FUNCTION fairshare_why(bigint, regclass, regclass, regclass, text, jsonb) IS
    'the same for a job''s number';

CREATE FUNCTION fairshare_versus(
    name text, versus text, jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (line text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 3;
COMMENT ON FUNCTION fairshare_versus(text, text, regclass, regclass, jsonb) IS
    'why one user''s jobs rank behind another''s, in sentences';

CREATE FUNCTION fairshare_replay(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, period text DEFAULT NULL, nodes regclass DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    policy text, jobs bigint, unstarted bigint, mean_wait float8, p95_wait float8,
    max_wait float8, bounded_slowdown float8, utilization float8, makespan float8,
    machine text, observed_mean_wait float8,
    baseline_policy text, baseline_mean_wait float8, baseline_ratio float8, beside_free_room float8,
    least_gain float8, most_gain float8, verdict text, by_partition jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 10;
COMMENT ON FUNCTION fairshare_replay(regclass, regclass, text, regclass, jsonb) IS
    'the waits of past jobs under each policy, beside the real ones';

CREATE FUNCTION fairshare_replay_nodes(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    period text DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (
    scenario text, policy text, nodes bigint, jobs bigint, unstarted bigint, mean_wait float8,
    median_wait float8, p95_wait float8, max_wait float8, bounded_slowdown float8,
    observed_mean_wait float8, observed_median_wait float8, observed_p95_wait float8,
    observed_max_wait float8, cpu_utilization float8, memory_utilization float8,
    gpu_utilization float8, other_utilization jsonb, partition text,
    baseline_policy text, baseline_mean_wait float8, baseline_ratio float8, beside_free_room float8,
    least_gain float8, most_gain float8, verdict text, by_partition jsonb, meaning text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 10;
COMMENT ON FUNCTION fairshare_replay_nodes(regclass, regclass, regclass, text, jsonb) IS
    'the waits of past jobs on the nodes as they are, and on more or fewer';

CREATE FUNCTION fairshare_tune(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    period text DEFAULT NULL, resource text DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (
    name text, weight float8, tuned_weight float8, target float8, delivered float8,
    limited_by text, detail text, submitted float8, at_least float8, at_most float8,
    replays integer, command text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 100;
COMMENT ON FUNCTION fairshare_tune(regclass, regclass, regclass, text, text, jsonb) IS
    'the weights that give shares the option target, or why none do';

CREATE FUNCTION fairshare_page(
    answer text,
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    grants regclass DEFAULT NULL, prices regclass DEFAULT NULL, period text DEFAULT NULL, resource text DEFAULT NULL,
    under text DEFAULT NULL, depth integer DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000;
COMMENT ON FUNCTION fairshare_page(text, regclass, regclass, regclass, regclass, regclass, text, text, text, integer, jsonb) IS
    'an answer, such as report, as one HTML page';

CREATE FUNCTION fairshare_pages(
    answer text, split integer,
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    grants regclass DEFAULT NULL, prices regclass DEFAULT NULL, period text DEFAULT NULL, resource text DEFAULT NULL,
    under text DEFAULT NULL, depth integer DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (file text, share text, html text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 100;
COMMENT ON FUNCTION fairshare_pages(text, integer, regclass, regclass, regclass, regclass, regclass, text, text, text, integer, jsonb) IS
    'such a page for each share at the depth split, with nothing of the others, and an index';
