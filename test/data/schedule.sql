-- Short ways to write pools, jobs and plans. Times are minutes from the moment of the plan.
SET intervalstyle = postgres;
SET datestyle = iso;
SET timezone = 'UTC';
\pset footer off
CREATE FUNCTION pg_temp.minute(n float8) RETURNS timestamptz RETURN timestamptz '2026-01-01 00:00+00' + n * interval '1 min';
CREATE FUNCTION pg_temp.minutes(t timestamptz) RETURNS float8 RETURN extract(epoch FROM t - pg_temp.minute(0)) / 60;

-- Each node is 'NAME RESOURCES'.
CREATE FUNCTION pg_temp.pool(VARIADIC nodes text[]) RETURNS resource_pool
RETURN (SELECT resource_pool_agg(split_part(n, ' ', 1), split_part(n, ' ', 2)::resources) FROM unnest(nodes) n);

CREATE TYPE pg_temp.job AS (id text, share text, owner text, submitted timestamptz, started timestamptz, ended timestamptz,
                            time_limit interval, request resource_request, details jsonb);

-- All were submitted an hour ago, so they are in the order of their ids. The owner is the end of the share's name.
CREATE FUNCTION pg_temp.waits(id text, minutes float8, request resource_request, details jsonb DEFAULT '{}', share text DEFAULT NULL)
RETURNS pg_temp.job
RETURN (id, share, substring(share FROM '[^/]*$'), pg_temp.minute(-60), NULL, NULL, minutes * interval '1 min', request, details)::pg_temp.job;

-- It began ten minutes ago, and has so many left.
CREATE FUNCTION pg_temp.runs(id text, minutes float8, request resource_request, details jsonb DEFAULT '{}', share text DEFAULT NULL)
RETURNS pg_temp.job
RETURN (id, share, substring(share FROM '[^/]*$'), pg_temp.minute(-60), pg_temp.minute(-10), NULL, (minutes + 10) * interval '1 min',
        request, details)::pg_temp.job;

CREATE FUNCTION pg_temp.jobs(VARIADIC jobs pg_temp.job[]) RETURNS schedule_jobs
RETURN (SELECT schedule_jobs_agg(id, share, owner, submitted, started, ended, time_limit, request, details) FROM unnest(jobs));

CREATE FUNCTION pg_temp.plan(pool resource_pool, options jsonb, VARIADIC jobs pg_temp.job[])
RETURNS TABLE (id text, start float8, nodes text[], granted resources[], reason text, detail text) LANGUAGE sql AS $$
    SELECT job_id, pg_temp.minutes(planned_start), nodes, granted, reason, detail
    FROM schedule_plan(pool, pg_temp.jobs(VARIADIC jobs), pg_temp.minute(0), options => options) $$;

-- In one line, as ID@START:NODES(REASON).
CREATE FUNCTION pg_temp.brief(pool resource_pool, options jsonb, VARIADIC jobs pg_temp.job[]) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(concat(id, '@' || start, ':' || array_to_string(nodes, '+'), '(' || reason || ')'), ' ')
    FROM pg_temp.plan(pool, options, VARIADIC jobs) $$;
