\echo Use "ALTER EXTENSION fairshare UPDATE" to load this file. \quit

CREATE FUNCTION resource_fit_count(
    pool resource_pool, cpu float8, memory float8, scratch float8 DEFAULT NULL, gpu float8 DEFAULT NULL)
RETURNS bigint
    AS 'MODULE_PATHNAME', 'resource_fit_count_numbers' LANGUAGE C COST 10 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_fit_count(resource_pool, float8, float8, float8, float8) IS
    'how many nodes have these amounts, which is faster than making a request; sizes are in MiB';

CREATE FUNCTION slurm_tres(tres text, names jsonb DEFAULT '{}') RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_tres(text, jsonb) IS
    'a list of slurmdbd''s such as 1=8,2=16000,1001=2, given the names of the site''s own ids';

ALTER FUNCTION share_entitlements(share_tree, share_usage, float8, text, text[], text[]) CALLED ON NULL INPUT;
ALTER FUNCTION share_alerts(share_tree, share_usage, float8, float8, text, text[], text[]) CALLED ON NULL INPUT;
ALTER FUNCTION resource_report(share_tree, share_resources, resources, text, text[], text[]) CALLED ON NULL INPUT;
ALTER FUNCTION resource_entitlements(share_tree, share_resources, resources, text, text, text[], text[]) CALLED ON NULL INPUT;

-- The upgrade from 0.1.0 does not create the support functions that have gone since.
DO $$
DECLARE
    gone regprocedure;
BEGIN
    FOR gone IN
        SELECT p.oid FROM pg_proc p JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = (p.tableoid, p.oid, 'e')
        JOIN pg_extension x ON x.oid = d.refobjid AND extname = 'fairshare'
        WHERE proname = ANY ('{job_status_stage, job_wait, job_waiting_tasks, job_was_waiting, packed_job, packed_job_changes,
            packed_job_ids, packed_jobs, read_grants_bytes, read_jobs_piece, read_roles, read_shares_bytes, resource_named,
            schedule_waits_of, share_budget_terms, share_validity, usage_period_fitted, usage_period_gap, usage_period_whole}'::name[])
    LOOP
        EXECUTE pg_catalog.format('DROP FUNCTION %s', gone);
    END LOOP;
END $$;

COMMENT ON FUNCTION job_share(share_tree, text, text, text, text) IS
    'the first that the tree has of share/partition, share, account and owner; else the share. A tree with <none> has, as in HTCondor, the nearest group before the owner, and <none> after it';

CREATE FUNCTION billing_refined(recorded float8, worked_out float8) RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION billing_refined(float8, float8) IS
    'support: the rate that was worked out, unless another whole part was recorded';

CREATE FUNCTION job_recorded_billing(
    value resources, partition text, qos text, weights jsonb, factors jsonb DEFAULT '{}',
    mode text DEFAULT 'sum')
RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN billing_refined(resource_amount(value, 'billing'), job_billing(value, partition, NULL, weights, '{}', mode))
           * coalesce((factors ->> qos)::float8, 1);
COMMENT ON FUNCTION job_recorded_billing(resources, text, text, jsonb, jsonb, text) IS
    'the rate as it was recorded, with its fraction where the weights agree; times the factor of its QOS';

CREATE FUNCTION job_energy_rate(value resources, started timestamptz, ended timestamptz, elapsed interval)
RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN nullif(resource_amount(value, 'energy'), 0) * 3600
           / nullif(date_part('epoch', coalesce(elapsed, ended - started)), 0);
COMMENT ON FUNCTION job_energy_rate(resources, timestamptz, timestamptz, interval) IS
    'the joules that a job used in each hour of its run; NULL if they were not measured';

-- Each of these takes jsonb too. The form for text is there so that a literal has one meaning.
DO $$
DECLARE
    form record;
BEGIN
    FOR form IN
        SELECT replace(regexp_replace(pg_get_functiondef(p.oid), ' OR REPLACE', ''), '(shares json,', '(shares ' || type || ',') AS definition,
               replace(p.oid::regprocedure::text, '(json,', '(' || type || ',') AS function
        FROM pg_proc p JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = (p.tableoid, p.oid, 'e')
        JOIN pg_extension x ON x.oid = d.refobjid AND extname = 'fairshare', pg_catalog.unnest('{jsonb, text}'::text[]) type
        WHERE proargtypes[0] = 'json'::regtype::oid AND proargnames[1] = 'shares' AND pronargs > 1
    LOOP
        EXECUTE form.definition;
        EXECUTE pg_catalog.format('COMMENT ON FUNCTION %s IS %L', form.function, 'as for json');
    END LOOP;
END $$;

CREATE FUNCTION slurm_options(config text, partitions text, associations text, qos text, nodes text, reservations text) RETURNS jsonb
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION slurm_options(text, text, text, text, text, text) IS 'the same with the advance reservations';

-- What the planner should expect of the parts. A cost of 1 is that of an operator; rows are those of a site with 100 shares.
DO $$
DECLARE
    estimate record;
BEGIN
    FOR estimate IN
        SELECT p.oid::regprocedure AS function, cost, CASE WHEN proretset AND prorows = '1000' THEN 'ROWS ' || rows::text END AS rows
        FROM (VALUES
            (5, 0, '{share_percent, share_ancestor, share_within, share_resolve, job_share, job_status, slurm_duration}'::name[]),
            (20, 2, '{make_resources, make_resource_request, resource_fits, resource_holds, resource_grant, resource_take,
                resource_exhausted, resource_amount, resource_shortfall, resource_dominant_share, resource_offer,
                job_resources, job_rerun_request, duration_sample}'),
            (200, 0, '{slurm_tres, resource_charge, resource_ask, usage_period, file_format, work_allocate, work_remove, work_freeze,
                work_consume, work_weight, work_remaining, work_ratio, cpu_snapshot_free, cpu_snapshot_earliest}'),
            (5000, 5, '{share_alerts, share_check, share_explain, resource_check, resource_explain, read_partitions, read_qos}'),
            (5000, 100, '{share_tree_set, share_nodes, share_report, share_chart, share_entitlements, share_factors, share_burn,
                share_budget, share_tree_apportion, share_tree_at, share_tree_over, share_stretches, share_changes,
                share_resources_amount, share_resources_charge, resource_fit_nodes, resource_stranded, work_items, work_budget,
                slurm_shares, read_shares, read_grants, read_config}'),
            (5000, 300, '{share_usage_rows, share_resources_rows, resource_report, resource_entitlements, resource_pool_nodes,
                cpu_snapshot_slices, slurm_nodes, read_nodes}'),
            (100000, 100, '{share_dated_report, share_dated_chart, share_dated_usage, schedule_waits, slurm_options, share_html,
                share_page, share_pages, schedule_plan_page, schedule_replay_page}'),
            (100000, 3000, '{share_timeline_rows, share_history, share_dated_history}'),
            (1000000, 1000, '{resource_place, schedule_plan, schedule_priorities}'),
            (1000000, 10000, '{sacct_jobs, swf_jobs, read_jobs, workload_jobs, schedule_jobs_rows, workload_replay, workload_summary,
                schedule_replay}'),
            (10000000, 5, '{workload_compare, workload_compare_shares, workload_html, workload_page, schedule_remedies,
                schedule_backtest, schedule_tune}'),
            (10000000, 1000, '{schedule_forecast}')) e (cost, rows, names)
        JOIN pg_proc p ON proname = ANY (names)
        JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = (p.tableoid, p.oid, 'e')
        JOIN pg_extension x ON x.oid = d.refobjid AND extname = 'fairshare'
    LOOP
        EXECUTE pg_catalog.format('ALTER FUNCTION %s COST %s %s', estimate.function, estimate.cost, estimate.rows);
    END LOOP;
END $$;

-- Timelines that join and slice

COMMENT ON FUNCTION share_timeline_merge(share_timeline, share_timeline) IS 'support: share_timeline_agg';

-- The state has a timeline of each period on a line, since a later row may fill a gap between them.
CREATE FUNCTION share_timeline_sum_step(text, share_timeline) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_sum_step(text, share_timeline) IS 'support: sum';

CREATE FUNCTION share_timeline_sum_merge(text, text) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_sum_merge(text, text) IS 'support: sum';

CREATE FUNCTION share_timeline_sum_final(text) RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_sum_final(text) IS 'support: sum';

CREATE OR REPLACE AGGREGATE sum(share_timeline) (
    SFUNC = share_timeline_sum_step, STYPE = text, SSPACE = 8192, INITCOND = '',
    COMBINEFUNC = share_timeline_sum_merge, FINALFUNC = share_timeline_sum_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE sum(share_timeline) IS
    'timelines with the same buckets: those of one period are added, and adjacent periods are joined; a gap is an error';

CREATE FUNCTION share_timeline_slice(timeline share_timeline, during tstzrange, bucket interval DEFAULT NULL)
RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION share_timeline_slice(share_timeline, tstzrange, interval) IS
    'a part of a timeline, in its own buckets or wider ones; an error if that cannot be exact';

CREATE FUNCTION share_timeline_slice(timeline share_timeline, during tstzrange, bucket interval, timezone text)
RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION share_timeline_slice(share_timeline, tstzrange, interval, text) IS
    'the same by another zone''s calendar, or for a timeline that has no zone';

CREATE FUNCTION share_subtree_history(
    tree share_tree, timeline share_timeline, capacity float8 DEFAULT NULL, under text DEFAULT NULL,
    depth integer DEFAULT NULL)
RETURNS TABLE (
    bucket timestamptz, name text, parent text, depth integer, used float8, pledged float8,
    ratio float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 300;
COMMENT ON FUNCTION share_subtree_history(share_tree, share_timeline, float8, text, integer) IS
    'only the rows of share_history that are within one share, and no deeper than depth';

-- The answers: one function for each question, directly over tables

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

-- What the answers and the command are built on

CREATE TYPE job_survey;

CREATE FUNCTION job_survey_in(cstring) RETURNS job_survey
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION job_survey_out(job_survey) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION job_survey_recv(internal) RETURNS job_survey
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION job_survey_send(job_survey) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION job_survey_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION job_survey_out(job_survey) IS 'support: text output';
COMMENT ON FUNCTION job_survey_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION job_survey_send(job_survey) IS 'support: binary output';

CREATE TYPE job_survey (
    INPUT = job_survey_in, OUTPUT = job_survey_out,
    RECEIVE = job_survey_recv, SEND = job_survey_send,
    ALIGNMENT = double, STORAGE = external,
    CATEGORY = 'f', PREFERRED = false);

CREATE FUNCTION fairshare_survey(plan json, VARIADIC columns "any") RETURNS job_survey
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION fairshare_survey(json, "any") IS 'support: the survey of one row of a table of jobs';
CREATE FUNCTION fairshare_survey_merge(job_survey, job_survey) RETURNS job_survey
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION fairshare_survey_merge(job_survey, job_survey) IS 'support: fairshare_survey_agg';
CREATE AGGREGATE fairshare_survey_agg(job_survey) (
    SFUNC = fairshare_survey_merge, STYPE = job_survey, COMBINEFUNC = fairshare_survey_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE fairshare_survey_agg(job_survey) IS 'support: an answer''s pass over a table of jobs';
COMMENT ON TYPE job_survey IS 'support: what an answer needs to know of some jobs, as a shard sends it';

CREATE FUNCTION fairshare_ask(subcommand text, options text, subject text) RETURNS void
    AS 'MODULE_PATHNAME' LANGUAGE C STRICT;
COMMENT ON FUNCTION fairshare_ask(text, text, text) IS
    'support: the command''s question, which is open until the transaction ends';

CREATE FUNCTION fairshare_next()
RETURNS TABLE (kind text, required boolean, window_from float8, window_to float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 1;
COMMENT ON FUNCTION fairshare_next() IS
    'support: the kind of file that the command is to send next, if any';

CREATE FUNCTION fairshare_take(name text, piece bytea, last boolean) RETURNS void
    AS 'MODULE_PATHNAME' LANGUAGE C STRICT;
COMMENT ON FUNCTION fairshare_take(text, bytea, boolean) IS
    'support: a piece of a file of that kind';

CREATE FUNCTION fairshare_caveat(message text) RETURNS void
    AS 'MODULE_PATHNAME' LANGUAGE C STRICT;
COMMENT ON FUNCTION fairshare_caveat(text) IS
    'support: what the command knows to be missing from a file';

CREATE FUNCTION fairshare_reply()
RETURNS TABLE (file text, share text, content text, alerts text, doubt text)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 1;
COMMENT ON FUNCTION fairshare_reply() IS
    'support: what the command prints, or the pages that it writes';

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
