-- Views over PanDA's tables, for fairshare's answers: shares, jobs, job_stats and tagging.
-- They are made in the current schema, all or none. docs/schedulers.md describes them.
--
--     psql -v schema=doma_panda -f panda.sql
--
-- The rules are those of PanDAWMS/panda-server, in taskbuffer/db_proxy_mods/entity_module.py.
\set panda_stop :ON_ERROR_STOP
\set ON_ERROR_STOP on
\if :{?schema}
\else
DO $$ BEGIN RAISE 'panda.sql needs the variable "schema"' USING HINT = 'Run psql with -v schema=doma_panda.'; END $$;
\endif

SET LOCAL fairshare_site.schema = :'schema' \;
DO $script$
DECLARE
    source text := current_setting('fairshare_site.schema');
    extension text := (SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'fairshare');
    here text := quote_ident(current_schema());
    mark text := 'Made by fairshare''s panda.sql';

    -- The tables that there are, each as its quoted name.
    tables jsonb := '{}';
    job_columns text[] := '{pandaid,jeditaskid,jobstatus,gshare,resource_type,vo,produsername,computingsite,prodsourcelabel,
                            workinggroup,processingtype,corecount,hs06,minramcount,maxwalltime,creationtime,starttime,endtime}';
    -- PanDA counts none of these as queued, and "closed" is its own cancelling.
    status text := $$CASE WHEN jobstatus IN ('pending', 'defined', 'waiting', 'assigned', 'throttled') THEN 'held'
                          WHEN jobstatus = 'closed' THEN 'cancelled' ELSE jobstatus::text END$$;
    job_tables text[];
    site_types text := 'NULL::jsonb';
    core_powers text := 'NULL::jsonb';
    resource_types text := 'NULL::jsonb';
    views jsonb;
    item record;
    relation regclass;
    columns text[];
    lacking text;
BEGIN
    IF extension IS NULL THEN
        RAISE 'this database lacks the extension fairshare' USING HINT = 'Run CREATE EXTENSION fairshare.';
    ELSIF here IS NULL THEN
        RAISE 'the search path has no schema for the views';
    END IF;

    FOR item IN SELECT * FROM (VALUES
        ('global_shares', '{name,value,parent,vo,prodsourcelabel,workinggroup,processingtype,rtype}'::text[]),
        ('jobs_share_stats', '{ts,gshare,computingsite,jobstatus,njobs,hs,vo,resource_type}'),
        ('resource_types', '{resource_name,mincore,maxcore,minrampercore,maxrampercore}'),
        ('schedconfig_json', '{panda_queue,data}'),
        ('jobsactive4', job_columns), ('jobsdefined4', job_columns), ('jobswaiting4', job_columns),
        ('jobsarchived4', job_columns), ('jobsarchived', job_columns)) t (name, needed)
    LOOP
        relation := to_regclass(format('%I.%I', source, item.name));
        IF relation IS NULL AND item.name = 'jobsarchived' THEN
            relation := to_regclass(format('%I.%I', source || 'arch', item.name));
        ELSIF relation IS NULL AND item.name IN ('global_shares', 'jobsactive4') THEN
            RAISE 'the schema "%" has no table "%"', source, item.name USING ERRCODE = 'undefined_table';
        END IF;
        CONTINUE WHEN relation IS NULL;

        columns := ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = relation AND NOT attisdropped);
        lacking := (SELECT string_agg(format('"%s"', c), ', ') FROM unnest(item.needed) c WHERE c <> ALL (columns));
        IF lacking IS NOT NULL THEN
            RAISE '% has no column %', relation, lacking USING ERRCODE = 'undefined_column';
        END IF;
        tables := tables || jsonb_build_object(item.name, relation::text);
        CONTINUE WHEN item.needed <> job_columns;

        -- Times are in UTC, and 1970 is none. The archive also has the jobs that jobsarchived4 has not dropped yet.
        job_tables := job_tables || format($$
            SELECT pandaid::bigint, jeditaskid::bigint, jobstatus::text, gshare::text, resource_type::text, vo::text,
                   produsername::text, computingsite::text, prodsourcelabel::text, workinggroup::text, processingtype::text,
                   corecount::integer, hs06::float8, minramcount::bigint, maxwalltime::bigint,
                   CASE WHEN creationtime >= '1970-01-02' THEN to_timestamp(date_part('epoch', creationtime)) END AS creationtime,
                   CASE WHEN starttime >= '1970-01-02' THEN to_timestamp(date_part('epoch', starttime)) END AS starttime,
                   CASE WHEN endtime >= '1970-01-02' AND jobstatus NOT IN ('sent', 'running')
                        THEN to_timestamp(date_part('epoch', endtime)) END AS endtime,
                   %s::integer AS actualcorecount, %s::text AS jobmetrics, %s::integer AS eventservice,
                   starttime::timestamp AS raw_started, %s::timestamp AS raw_ended
            FROM %s j %s$$,
            CASE WHEN 'actualcorecount' = ANY (columns) THEN 'actualcorecount' ELSE 'NULL' END,
            CASE WHEN 'jobmetrics' = ANY (columns) THEN 'jobmetrics' ELSE 'NULL' END,
            CASE WHEN 'eventservice' = ANY (columns) THEN 'eventservice' ELSE 'NULL' END,
            CASE WHEN item.name LIKE 'jobsarchived%' THEN 'endtime' ELSE 'NULL' END,
            relation,
            CASE WHEN item.name = 'jobsarchived' AND tables ? 'jobsarchived4'
                 THEN format('WHERE NOT EXISTS (SELECT FROM %s WHERE pandaid = j.pandaid)', tables ->> 'jobsarchived4') END);
    END LOOP;

    -- Small tables become one value each, which is made once for a query and which parallel workers can share.
    IF tables ? 'schedconfig_json' THEN
        site_types := format($$(SELECT jsonb_object_agg(panda_queue, data::json ->> 'resource_type') FROM %s)$$,
                             tables ->> 'schedconfig_json');
        core_powers := format($$(SELECT jsonb_object_agg(panda_queue, nullif(nullif(data::json ->> 'corepower', '')::float8, 0)) FROM %s)$$,
                              tables ->> 'schedconfig_json');
    END IF;
    IF tables ? 'resource_types' THEN
        resource_types := format($$(
            SELECT coalesce(jsonb_agg(jsonb_build_array(resource_name, coalesce(mincore, -1e18), coalesce(maxcore, 1e18),
                                                        coalesce(minrampercore, -1e18), coalesce(maxrampercore, 1e18))), '[]')
            FROM %s)$$, tables ->> 'resource_types');
    END IF;

    views := jsonb_build_array(
        jsonb_build_array('shares', format($$
            SELECT name::text, parent::text, value::float8 AS weight, vo::text FROM %s$$, tables ->> 'global_shares')),

        -- PanDA tries the leaves depth first, and siblings as the table gives them. A job has no campaign and no
        -- transpath. The last pattern keeps a share with an rtype from any site that has no type.
        jsonb_build_array('tagging', format($$
            WITH RECURSIVE given AS (
                SELECT row_number() OVER () AS place, name::text, parent::text,
                       ARRAY['***python:' || prodsourcelabel, '***python:' || workinggroup, '***python:' || processingtype,
                             '***python:' || rtype, CASE WHEN rtype IS NOT NULL THEN 'true' END] AS patterns
                FROM %s),
            walk AS (
                SELECT ARRAY[place] AS path, name, patterns FROM given WHERE parent IS NULL
                UNION ALL
                SELECT path || place, given.name, given.patterns FROM walk JOIN given ON parent = walk.name AND place <> ALL (path))
            SELECT row_number() OVER (ORDER BY path) AS precedence, name AS share, patterns
            FROM walk WHERE NOT EXISTS (SELECT FROM given WHERE parent = walk.name)$$, tables ->> 'global_shares')),

        -- To PanDA's patterns, a field that is NULL is the word NULL. An event service of 2 is a job that merges.
        -- A job that is "starting" has the time of its dispatch for a start, which PanDA replaces once it runs.
        jsonb_build_array('jobs', format($$
            SELECT pandaid AS id,
                   CASE WHEN gshare NOT IN ('', 'NULL') THEN gshare
                        WHEN eventservice = 2 THEN 'Express'
                        ELSE coalesce(%1$s.share_match(
                                 (SELECT %1$s.share_rules_agg(precedence, share, patterns) FROM %2$s.tagging),
                                 coalesce(prodsourcelabel, 'NULL'), coalesce(workinggroup, 'NULL'), coalesce(processingtype, 'NULL'),
                                 site_type, (site_type IS NOT NULL)::text), 'Undefined') END AS share,
                   %3$s AS status,
                   coalesce(actualcorecount, substring(jobmetrics FROM 'coreCount=([0-9]{1,9})')::integer, nullif(corecount, 0), 1) AS cores,
                   coalesce(hs06, coalesce(nullif(corecount, 0), 1) * (%4$s ->> computingsite)::float8) AS hs06,
                   creationtime AS submitted,
                   CASE WHEN jobstatus <> 'starting' AND (endtime < starttime) IS NOT TRUE THEN starttime END AS started,
                   endtime AS ended,
                   nullif(maxwalltime, 0) AS time_limit,
                   produsername AS owner, size AS partition, vo AS qos, size AS resource_type, vo,
                   computingsite AS site, site_type, jobstatus, jeditaskid, prodsourcelabel, workinggroup, processingtype, minramcount,
                   raw_started, raw_ended
            FROM (SELECT j.*, %5$s ->> split_part(computingsite, ',', 1) AS site_type,
                         CASE WHEN resource_type NOT IN ('', 'NULL') THEN resource_type
                              ELSE coalesce(jsonb_path_query_first(%6$s,
                                       'strict $[*] ? (@[1] <= $cores && $cores <= @[2] && @[3] <= $ram && $ram <= @[4])[0]',
                                       jsonb_build_object('cores', asked, 'ram', round(coalesce(minramcount, 0)::float8 / asked))) #>> '{}',
                                       'Undefined') END AS size
                  FROM (SELECT *, CASE corecount WHEN 0 THEN 8 ELSE coalesce(corecount, 1) END AS asked FROM (%7$s) j) j) j$$,
            extension, here, status, core_powers, site_types, resource_types, array_to_string(job_tables, ' UNION ALL '))));

    IF tables ? 'jobs_share_stats' THEN
        views := views || jsonb_build_array(jsonb_build_array('job_stats', format($$
            SELECT gshare::text AS share, %s AS status, hs::float8 AS amount, njobs::bigint,
                   resource_type::text AS partition, vo::text AS qos, resource_type::text, vo::text,
                   computingsite::text AS site, jobstatus::text, to_timestamp(date_part('epoch', ts)) AS counted
            FROM %s$$, status, tables ->> 'jobs_share_stats')));
    END IF;

    FOR item IN SELECT format('%s.%I', here, value ->> 0) AS name, value ->> 1 AS query FROM jsonb_array_elements(views)
    LOOP
        relation := to_regclass(item.name);
        IF relation IS NOT NULL AND obj_description(relation, 'pg_class') IS DISTINCT FROM mark THEN
            RAISE '% is there already, and panda.sql did not make it', item.name
            USING ERRCODE = 'duplicate_table', HINT = 'Rename it, or put another schema first on the search path.';
        END IF;
        EXECUTE format('CREATE OR REPLACE VIEW %s AS %s', item.name, item.query);
        EXECUTE format('COMMENT ON VIEW %s IS %L', item.name, mark);
    END LOOP;

    -- A pattern that cannot be read is refused now, and not when a job first needs it.
    EXECUTE format('SELECT %s.share_rules_agg(precedence, share, patterns) FROM %s.tagging', extension, here);
    EXECUTE format('SELECT min(share) FROM %s.tagging WHERE patterns[4] IS NOT NULL', here) INTO lacking;
    IF lacking IS NOT NULL AND NOT tables ? 'schedconfig_json' THEN
        RAISE WARNING 'the schema "%" has no table "schedconfig_json", so no job is tagged with a share that has an rtype, such as "%"',
                      source, lacking;
    END IF;
END $script$;

\set ON_ERROR_STOP :panda_stop
