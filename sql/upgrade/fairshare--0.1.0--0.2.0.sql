\echo Use "ALTER EXTENSION fairshare UPDATE" to load this file. \quit

CREATE TYPE share_resources;

CREATE FUNCTION share_resources_in(cstring) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_resources_out(share_resources) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION share_resources_recv(internal) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION share_resources_send(share_resources) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION share_resources_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION share_resources_out(share_resources) IS 'support: text output';
COMMENT ON FUNCTION share_resources_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION share_resources_send(share_resources) IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE share_resources (
    INPUT = share_resources_in, OUTPUT = share_resources_out,
    RECEIVE = share_resources_recv, SEND = share_resources_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE TYPE schedule_jobs;

CREATE FUNCTION schedule_jobs_in(cstring) RETURNS schedule_jobs
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION schedule_jobs_out(schedule_jobs) RETURNS cstring
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
-- Stable, as for text: these two convert to and from the client's encoding.
CREATE FUNCTION schedule_jobs_recv(internal) RETURNS schedule_jobs
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION schedule_jobs_send(schedule_jobs) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION schedule_jobs_in(cstring) IS 'support: text input';
COMMENT ON FUNCTION schedule_jobs_out(schedule_jobs) IS 'support: text output';
COMMENT ON FUNCTION schedule_jobs_recv(internal) IS 'support: binary input';
COMMENT ON FUNCTION schedule_jobs_send(schedule_jobs) IS 'support: binary output';

-- Stored uncompressed, a large value has a TOAST pointer by which per-row functions know it again.
CREATE TYPE schedule_jobs (
    INPUT = schedule_jobs_in, OUTPUT = schedule_jobs_out,
    RECEIVE = schedule_jobs_recv, SEND = schedule_jobs_send,
    ALIGNMENT = double, STORAGE = external,
    -- Where a function takes resources or a request, a bare literal is resources.
    CATEGORY = 'f', PREFERRED = false);

CREATE FUNCTION share_usage_plus(share_usage, share_usage) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR + (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_plus, COMMUTATOR = +);
COMMENT ON FUNCTION share_usage_plus(share_usage, share_usage) IS 'support: +';
COMMENT ON OPERATOR + (share_usage, share_usage) IS 'the exact sum';

CREATE FUNCTION share_usage_minus(share_usage, share_usage) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR - (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_minus);
COMMENT ON FUNCTION share_usage_minus(share_usage, share_usage) IS 'support: -';
COMMENT ON OPERATOR - (share_usage, share_usage) IS 'the exact difference, which may have negative counts';

CREATE FUNCTION share_usage_negate(share_usage) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR - (
    RIGHTARG = share_usage, FUNCTION = share_usage_negate);
COMMENT ON FUNCTION share_usage_negate(share_usage) IS 'support: -';
COMMENT ON OPERATOR - (NONE, share_usage) IS 'what cancels it';

CREATE FUNCTION share_usage_eq(share_usage, share_usage) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR = (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_eq,
    COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES);
COMMENT ON FUNCTION share_usage_eq(share_usage, share_usage) IS 'support: =';
COMMENT ON OPERATOR = (share_usage, share_usage) IS 'equal to the last digit';

CREATE FUNCTION share_usage_ne(share_usage, share_usage) RETURNS boolean
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR <> (
    LEFTARG = share_usage, RIGHTARG = share_usage, FUNCTION = share_usage_ne,
    COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON FUNCTION share_usage_ne(share_usage, share_usage) IS 'support: <>';
COMMENT ON OPERATOR <> (share_usage, share_usage) IS 'not equal';

CREATE FUNCTION share_usage_hash(share_usage) RETURNS integer
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR CLASS share_usage_ops DEFAULT FOR TYPE share_usage USING hash AS
    OPERATOR 1 =, FUNCTION 1 share_usage_hash(share_usage);
COMMENT ON FUNCTION share_usage_hash(share_usage) IS 'support: hashing';
COMMENT ON OPERATOR CLASS share_usage_ops USING hash IS 'hashed';
COMMENT ON OPERATOR FAMILY share_usage_ops USING hash IS 'hashed';

CREATE FUNCTION share_check(tree share_tree, usage share_usage, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, executing float8, queued float8, entitled float8,
    message text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_check(share_tree, share_usage, jsonb) IS
    'share_alerts down to a depth, and without a capacity out of what is running';

-- Amounts in a unit, jobs that fit nowhere, and what is stranded

CREATE FUNCTION resource_amount(value resources, name text, unit text) RETURNS float8
    AS 'MODULE_PATHNAME', 'resource_amount_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_amount(resources, text, text) IS
    'one amount in a unit, such as GiB; make_resources takes MiB';

CREATE FUNCTION resource_amount(value resource_request, name text, unit text) RETURNS float8
    AS 'MODULE_PATHNAME', 'resource_amount_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_amount(resource_request, text, text) IS
    'one amount of a request in a unit';

COMMENT ON FUNCTION resource_charge(resources, text, text) IS
    'the billing rate under Slurm''s TRESBillingWeights; mode is sum, max or max_gres';

CREATE FUNCTION resource_stranded(pool resource_pool, requests resource_request[])
RETURNS TABLE (node text, resource text, available float8, stranded float8, stopped_by text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_stranded(resource_pool, resource_request[]) IS
    'what is free on each node, and how much of it none of the requests that want it could use there';

CREATE FUNCTION resource_offer(value resources, partitions text[]) RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_offer(resources, text[]) IS
    'a node''s resources, with its partitions among the labels';

CREATE FUNCTION resource_ask(request resource_request, partition text DEFAULT NULL, details jsonb DEFAULT NULL)
RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_ask(resource_request, text, jsonb) IS
    'the least that a job takes of one node, with its features and partitions as conditions on an offer';

CREATE FUNCTION resource_fit_job(
    pool resource_pool, request resource_request, partition text DEFAULT NULL, details jsonb DEFAULT NULL)
RETURNS TABLE (fits boolean, fitting_nodes bigint, needed_nodes bigint, stopped_by text, detail text)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 1 COST 100 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_fit_job(resource_pool, resource_request, text, jsonb) IS
    'whether a job could run on a pool of offers, in one of its partitions, and if not why';

-- Shares over several resources

COMMENT ON TYPE share_resources IS
    'who is using which resources: exact sums per share, status and set of resources used';

COMMENT ON AGGREGATE share_tree_agg(text, text, float8, jsonb) IS
    'a tree whose shares have options: min, max, priority, user, inherit, resources';

CREATE FUNCTION share_resources_step(share_resources, text, text, resources) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_resources_step(share_resources, text, text, resources, float8) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION share_resources_merge(share_resources, share_resources) RETURNS share_resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_step(share_resources, text, text, resources) IS 'support: share_resources_agg';
COMMENT ON FUNCTION share_resources_step(share_resources, text, text, resources, float8) IS 'support: share_resources_agg';
COMMENT ON FUNCTION share_resources_merge(share_resources, share_resources) IS 'support: share_resources_agg and sum';

CREATE AGGREGATE share_resources_agg(share text, status text, value resources) (
    SFUNC = share_resources_step, STYPE = share_resources, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_resources_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_resources_agg(text, text, resources) IS 'usage of all resources from one row per job';

CREATE AGGREGATE share_resources_agg(share text, status text, value resources, factor float8) (
    SFUNC = share_resources_step, STYPE = share_resources, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_resources_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_resources_agg(text, text, resources, float8) IS
    'the same with each row multiplied, by its hours or its tasks, say';

CREATE AGGREGATE sum(share_resources) (
    SFUNC = share_resources_merge, STYPE = share_resources, SSPACE = 8192, INITCOND = '{"usage":[]}',
    COMBINEFUNC = share_resources_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE sum(share_resources) IS 'such summaries merged, exactly';

CREATE FUNCTION share_resources_rows(usage share_resources)
RETURNS TABLE (share text, status text, resource text, amount float8, jobs bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_rows(share_resources) IS
    'the sums in a summary, each with the count of rows that use that resource; sizes are in bytes';

CREATE FUNCTION share_resources_amount(usage share_resources, name text) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_amount(share_resources, text) IS 'the usage of one resource';

CREATE FUNCTION share_resources_charge(usage share_resources, weights text) RETURNS share_usage
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_resources_charge(share_resources, text) IS
    'the usage in billing units, as a sum under Slurm''s TRESBillingWeights';

CREATE FUNCTION resource_report(
    tree share_tree, usage share_resources, capacity resources, guarantee text DEFAULT 'floor',
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, kind text, resource text, executing float8, queued float8,
    other float8, pledged float8, borrowed float8, available float8, dominant_resource text,
    dominant_share float8, level float8, rank bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_report(share_tree, share_resources, resources, text, text[], text[]) IS
    'use against pledge for every share and resource, what each borrows and may still take, and who goes next';

CREATE FUNCTION resource_entitlements(
    tree share_tree, usage share_resources, capacity resources, method text DEFAULT 'drf',
    guarantee text DEFAULT 'floor', executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, resource text, executing float8, demand float8,
    steady float8, entitled float8, limited_by text, bottleneck text, owed float8, reclaim float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION resource_entitlements(share_tree, share_resources, resources, text, text, text[], text[]) IS
    'what each share should get of every resource, is owed and must give back; method is drf or separate';

CREATE FUNCTION resource_check(
    tree share_tree, usage share_resources, capacity resources, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, resource text, executing float8, queued float8,
    entitled float8, message text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION resource_check(share_tree, share_resources, resources, jsonb) IS
    'for each resource, the topmost shares that have work queued for it and run less than a fraction of their entitlement';

CREATE FUNCTION usage_period(period text, at timestamptz, timezone text) RETURNS tstzrange
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_period(text, timestamptz, text) IS
    'the period that a name such as last-month, 30d or 2026-11 means; one that is not over ends at that moment';

CREATE FUNCTION share_budget(
    tree share_tree, timeline share_timeline, granted share_usage, at timestamptz,
    committed share_usage DEFAULT NULL, lookback interval DEFAULT '30 days',
    options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, granted float8, used float8, committed float8,
    remaining float8, rate float8, runs_out timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_budget(
    share_tree, share_timeline, share_usage, timestamptz, share_usage, interval, jsonb) IS
    'what is left of each allocation at a moment, and when it runs out or was used up';

CREATE FUNCTION workload_compare_shares(
    workload workload, cpus bigint, tree share_tree, policies text[] DEFAULT NULL)
RETURNS TABLE (
    policy text, jobs bigint, unstarted bigint, mean_wait float8, p95_wait float8,
    max_wait float8, bounded_slowdown float8, utilization float8, makespan float8)
    AS 'MODULE_PATHNAME' LANGUAGE C ROWS 4 IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION workload_compare_shares(workload, bigint, share_tree, text[]) IS
    'workload_compare with the queue in fair-share order; by default for all policies that allow it';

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

-- How long jobs waited

CREATE FUNCTION schedule_waits(jobs schedule_jobs, tree share_tree, during tstzrange, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, jobs bigint, mean_wait interval, median_wait interval,
    p95_wait interval, max_wait interval, waiting bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION schedule_waits(schedule_jobs, share_tree, tstzrange, jsonb) IS
    'up the tree, the observed waits of the jobs that started in the period, and how many were waiting at its end';

CREATE FUNCTION read_jobs(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (
    cluster text, job_id text, raw_id bigint, name text, owner text, account text, share text,
    partition text, qos text, state text, submitted timestamptz, eligible timestamptz,
    started timestamptz, ended timestamptz, elapsed interval, time_limit interval, tasks bigint,
    nodes bigint, cpus bigint, request resource_request, allocation resources, fields jsonb,
    amount float8, reason text, priority bigint, details jsonb, line bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_jobs(text, jsonb) IS 'the jobs in a file of any format, each once';

CREATE FUNCTION read_shares(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, weight float8, options jsonb, raw_usage float8, limits jsonb,
    valid_from timestamptz, valid_to timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_shares(text, jsonb) IS 'the share tree in a file of any format';

CREATE FUNCTION read_nodes(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, state text, partitions text[], total resources, available resources, details jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_nodes(text, jsonb) IS 'the nodes in a file of any format';

CREATE FUNCTION file_format(content text) RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION file_format(text) IS 'the name of a file''s format, or NULL';

CREATE FUNCTION slurm_duration(text) RETURNS interval
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION slurm_duration(text) IS
    'a length of time as Slurm writes it, such as 1-02:00:00; NULL for UNLIMITED';

-- What a job counts for

CREATE FUNCTION job_share(
    tree share_tree, share text, account text DEFAULT NULL, partition text DEFAULT NULL,
    owner text DEFAULT NULL)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_share(share_tree, text, text, text, text) IS
    'the first that the tree has of share/partition, share, account, owner and, without an account, <none>; else the share';

CREATE FUNCTION job_status(
    state text, reason text DEFAULT NULL, eligible timestamptz DEFAULT NULL,
    details jsonb DEFAULT NULL, at timestamptz DEFAULT NULL)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_status(text, text, timestamptz, jsonb, timestamptz) IS
    'the state, but RUNNING for a job that holds its cpus, and BLOCKED for one that is held, dependent or deferred';

CREATE FUNCTION job_ended(
    state text, started timestamptz, ended timestamptz, elapsed interval, at timestamptz)
RETURNS timestamptz
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_ended(text, timestamptz, timestamptz, interval, timestamptz) IS
    'until when a job is charged; NULL if it never started, or is over and does not say since when';

CREATE FUNCTION job_rate(amount float8, started timestamptz, ended timestamptz, elapsed interval)
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_rate(float8, timestamptz, timestamptz, interval) IS
    'the amount, lowered so that a job that was suspended is charged for its elapsed time';

CREATE FUNCTION job_runtime(state text, started timestamptz, ended timestamptz, elapsed interval)
RETURNS interval
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_runtime(text, timestamptz, timestamptz, interval) IS
    'how long a job ran, for a replay; NULL if it never ran or has not ended';

CREATE FUNCTION job_resources(
    state text, request resource_request, allocation resources, tasks bigint DEFAULT 1)
RETURNS resources
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_resources(text, resource_request, resources, bigint) IS
    'what a job counts for: its allocation or, while it waits, its request, times its tasks';

CREATE FUNCTION job_rerun_request(request resource_request, allocation resources) RETURNS resource_request
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_rerun_request(resource_request, resources) IS
    'what a finished job asks for in a replay: the amounts that it held, of the GPU types and labels that it asked for';

CREATE FUNCTION job_billing(
    value resources, partition text, qos text, weights jsonb, factors jsonb DEFAULT '{}',
    mode text DEFAULT 'sum')
RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN coalesce(
        resource_charge(value, coalesce(weights ->> split_part(partition, ',', 1), weights ->> '*'), mode),
        nullif(resource_amount(value, 'billing'), 0)) * coalesce((factors ->> qos)::float8, 1);
COMMENT ON FUNCTION job_billing(resources, text, text, jsonb, jsonb, text) IS
    'the rate under the weights of its partition, or of *, or else as recorded; times the factor of its QOS';

CREATE FUNCTION read_partitions(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, state text, is_default boolean, nodes text[], time_limit interval, billing text,
    total resources, details jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_partitions(text, jsonb) IS 'the partitions in the output of scontrol show partitions';

CREATE FUNCTION read_qos(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (name text, priority bigint, usage_factor float8, limits jsonb, details jsonb)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_qos(text, jsonb) IS 'the qualities of service in the output of sacctmgr -P show qos';

CREATE FUNCTION read_config(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (name text, value text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_config(text, jsonb) IS 'the settings in the output of scontrol show config';

-- Shares whose rows have dates

CREATE FUNCTION share_tree_at(shares json, at timestamptz) RETURNS share_tree
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_tree_at(json, timestamptz) IS
    'the tree at one moment, from json_agg of rows that may have valid_from and valid_to';

CREATE FUNCTION share_stretches(shares json, during tstzrange DEFAULT '(,)')
RETURNS TABLE (during tstzrange, tree share_tree)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION share_stretches(json, tstzrange) IS 'each stretch of the period in which such rows make one tree';

CREATE FUNCTION share_changes(shares json, during tstzrange DEFAULT '(,)') RETURNS timestamptz[]
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_changes(json, tstzrange) IS 'the times within the period at which the tree changes';

CREATE FUNCTION share_tree_over(shares json, during tstzrange, under text DEFAULT NULL) RETURNS share_tree
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_tree_over(json, tstzrange, text) IS
    'every share of the period, or of one branch in it, under its last parent; one that has lapsed has weight 0';

CREATE FUNCTION job_names(share text, account text DEFAULT NULL, partition text DEFAULT NULL, owner text DEFAULT NULL)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION job_names(text, text, text, text) IS
    'a name for a timeline, which the share_dated functions charge as job_share does, by the tree of each time';

CREATE FUNCTION share_timeline_step(
    share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval, text, timestamptz[])
RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_step(
    share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval, text, timestamptz[]) IS
    'support: share_timeline_agg';

CREATE AGGREGATE share_timeline_agg(
    share text, started timestamptz, ended timestamptz, rate float8, during tstzrange,
    bucket interval, timezone text, cuts timestamptz[]) (
    SFUNC = share_timeline_step, STYPE = share_timeline, SSPACE = 8192,
    INITCOND = '{"usage":[]}', COMBINEFUNC = share_timeline_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_timeline_agg(text, timestamptz, timestamptz, float8, tstzrange, interval, text, timestamptz[]) IS
    'the same with its buckets cut at these times too, such as those of share_changes';

CREATE FUNCTION share_dated_report(
    shares json, timeline share_timeline, capacity float8 DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (
    name text, parent text, depth integer, kind text, weight float8, percent float8, used float8,
    outside float8, pledged float8, ratio float8, rank bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_dated_report(json, share_timeline, float8, jsonb) IS
    'use against pledge over the timeline''s period, each stretch against the tree of its time; options: under, hours';

CREATE FUNCTION share_dated_chart(
    shares json, timeline share_timeline, capacity float8 DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (line text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_dated_chart(json, share_timeline, float8, jsonb) IS 'that report as lines of text with bars';

CREATE FUNCTION share_dated_history(
    shares json, timeline share_timeline, capacity float8 DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (
    bucket timestamptz, name text, parent text, depth integer, used float8, pledged float8,
    ratio float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_dated_history(json, share_timeline, float8, jsonb) IS 'the same for every bucket';

CREATE FUNCTION share_dated_usage(shares json, timeline share_timeline)
RETURNS TABLE (during tstzrange, tree share_tree, usage share_usage)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION share_dated_usage(json, share_timeline) IS
    'each stretch of the timeline''s period with its tree, and the mean rates that were in use';

CREATE FUNCTION read_grants(content text, options jsonb DEFAULT '{}')
RETURNS TABLE (share text, resource text, amount float8, valid_from timestamptz, valid_to timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION read_grants(text, jsonb) IS
    'the grants in a CSV file, or the GrpTRESMins of Slurm''s associations, in amounts times hours; sizes are in GiB';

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
