-- ColdFront's allocations as the view grants, for fairshare's budgets.
-- It is made in the current schema, with the function coldfront_hours. docs/schedulers.md describes it.
--
--     psql -v schema=coldfront [-v cluster=hpc] -f coldfront.sql
--
-- The rules are those of ubccr/coldfront, in core/allocation and the plugins slurm and xdmod.
\set coldfront_stop :ON_ERROR_STOP
\set ON_ERROR_STOP on
\if :{?schema}
\else
DO $$ BEGIN RAISE 'coldfront.sql needs the variable "schema"' USING HINT = 'Run psql with -v schema=coldfront.'; END $$;
\endif
\if :{?cluster}
\set coldfront_cluster :cluster
\else
\set coldfront_cluster ''
\endif

SET LOCAL fairshare_site.schema = :'schema' \;
SET LOCAL fairshare_site.cluster = :'coldfront_cluster' \;
DO $script$
DECLARE
    source text := current_setting('fairshare_site.schema');
    cluster text := lower(current_setting('fairshare_site.cluster'));
    extension text := (SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'fairshare');
    here text := quote_ident(current_schema());
    mark text := 'Made by fairshare''s coldfront.sql';

    found_tables text[] := '{}';
    status text := 'NULL';
    clusters text := 'NULL';
    item record;
    relation regclass;
    lacking text;
    several text;
BEGIN
    IF extension IS NULL THEN
        RAISE 'this database lacks the extension fairshare' USING HINT = 'Run CREATE EXTENSION fairshare.';
    ELSIF here IS NULL THEN
        RAISE 'the search path has no schema for the view';
    END IF;

    FOR item IN SELECT * FROM (VALUES
        ('allocation_allocation', true, '{id,start_date,end_date,project_id,status_id}'::text[]),
        ('allocation_allocationattribute', true, '{id,value,allocation_id,allocation_attribute_type_id}'),
        ('allocation_allocationattributetype', true, '{id,name}'),
        ('allocation_allocationstatuschoice', false, '{id,name}'),
        ('allocation_allocation_resources', false, '{allocation_id,resource_id}'),
        ('resource_resource', false, '{id,parent_resource_id}'),
        ('resource_resourceattribute', false, '{value,resource_id,resource_attribute_type_id}'),
        ('resource_resourceattributetype', false, '{id,name}')) t (name, is_needed, needed)
    LOOP
        relation := to_regclass(format('%I.%I', source, item.name));
        IF relation IS NULL AND item.is_needed THEN
            RAISE 'the schema "%" has no table "%"', source, item.name USING ERRCODE = 'undefined_table';
        END IF;
        CONTINUE WHEN relation IS NULL;

        lacking := (SELECT string_agg(format('"%s"', c), ', ') FROM unnest(item.needed) c
                    WHERE NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = relation AND attname = c));
        IF lacking IS NOT NULL THEN
            RAISE '% has no column %', relation, lacking USING ERRCODE = 'undefined_column';
        END IF;
        found_tables := found_tables || item.name;
    END LOOP;

    IF 'allocation_allocationstatuschoice' = ANY (found_tables) THEN
        status := format('(SELECT name FROM %I.allocation_allocationstatuschoice WHERE id = a.status_id)', source);
    ELSE
        RAISE WARNING 'the schema "%" has no table "allocation_allocationstatuschoice", so every allocation with a start date counts',
                      source;
    END IF;
    IF found_tables @> '{allocation_allocation_resources,resource_resource,resource_resourceattribute,resource_resourceattributetype}' THEN
        clusters := format($$(
            SELECT array_agg(DISTINCT lower(trim(v.value)))
            FROM %1$I.allocation_allocation_resources l
            JOIN %1$I.resource_resource r ON r.id = l.resource_id
            JOIN %1$I.resource_resourceattribute v ON v.resource_id IN (r.id, r.parent_resource_id)
            JOIN %1$I.resource_resourceattributetype t ON t.id = v.resource_attribute_type_id AND t.name = 'slurm_cluster'
            WHERE l.allocation_id = a.id)$$, source);
    END IF;

    -- These grants have dates, so they take the place of those that slurmdbd.sql made.
    relation := to_regclass(here || '.grants');
    IF obj_description(relation, 'pg_class') = 'GrpTRESMins, from slurmdbd' THEN
        EXECUTE format('DROP VIEW %s', relation);
    ELSIF relation IS NOT NULL AND obj_description(relation, 'pg_class') IS DISTINCT FROM mark THEN
        RAISE '%.grants is there already, and coldfront.sql did not make it', here
        USING ERRCODE = 'duplicate_table', HINT = 'Rename it, or put another schema first on the search path.';
    END IF;

    -- A limit is read as sshare's would be: it is in minutes, a size may have a unit, and -1 is none.
    EXECUTE format($outer$
        CREATE OR REPLACE FUNCTION %s.coldfront_hours(allocation bigint, attribute text, tres text, value text)
        RETURNS TABLE (resource text, amount float8) LANGUAGE plpgsql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp AS %L$outer$,
        here, format($body$
        BEGIN
            IF attribute <> 'slurm_specs' AND value ~ '^\s*[+]?([0-9]+(_[0-9]+)*[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]{1,2})?\s*$' THEN
                RETURN QUERY SELECT tres, replace(value, '_', '')::float8;
            ELSIF attribute = 'slurm_specs' AND tres ~ '^[a-z][[:alnum:]_/:.@-]*$' AND value ~* '^(-1|[0-9]+([.][0-9]+)?[KMGTP]?)$' THEN
                RETURN QUERY SELECT g.resource, g.amount
                             FROM %s.read_grants(E'Account|User|RawShares|GrpTRESMins\nroot|||' || tres || '=' || value || E'\n') g;
            ELSE
                RAISE 'ColdFront''s allocation %% has "%%" in its %%, which is no number of %%', allocation,
                      CASE WHEN attribute = 'slurm_specs' THEN concat_ws('=', tres, value) ELSE value END, attribute,
                      CASE WHEN attribute = 'slurm_specs' THEN 'minutes' ELSE 'hours' END
                USING ERRCODE = 'invalid_text_representation',
                      HINT = 'Give it a number in Core Usage (Hours) or Accelerator Usage (Hours), or remove the attribute.';
            END IF;
        END$body$, extension));

    -- Of an attribute that is there twice, ColdFront takes the first. It clears the dates of what it denies or revokes.
    -- Colons part Slurm's specifications, but for the one in a name such as gres/gpu:a100.
    EXECUTE format($$
        CREATE OR REPLACE VIEW %1$s.grants AS
        WITH allocations AS (
            SELECT id, project_id, start_date::date, end_date::date, %3$s::text AS status, %4$s::text[] AS clusters
            FROM %2$I.allocation_allocation a),
        attributes AS MATERIALIZED (
            SELECT a.allocation_id, a.id, t.name::text, a.value::text
            FROM %2$I.allocation_allocationattribute a
            JOIN %2$I.allocation_allocationattributetype t ON t.id = a.allocation_attribute_type_id
            WHERE t.name IN ('slurm_account_name', 'slurm_specs', 'Core Usage (Hours)', 'Accelerator Usage (Hours)')),
        accounts AS (
            SELECT DISTINCT ON (allocation_id) allocation_id, lower(trim(value)) AS account
            FROM attributes WHERE name = 'slurm_account_name' ORDER BY allocation_id, id),
        amounts AS (
            SELECT allocation_id, id, name, CASE name WHEN 'Core Usage (Hours)' THEN 'cpu' ELSE 'gpu' END AS tres, value
            FROM attributes WHERE name IN ('Core Usage (Hours)', 'Accelerator Usage (Hours)')
            UNION ALL
            SELECT allocation_id, id, name, lower(trim(split_part(part, '=', 1))), trim(substring(part FROM '=(.*)'))
            FROM attributes, unnest(regexp_split_to_array(translate(value, '''"', ''), '(?<!gres/[a-z0-9_]+):', 'i')) spec,
                 regexp_match(regexp_replace(spec, '^\s*GrpCPUMins', 'GrpTRESMins=cpu', 'i'), '^\s*GrpTRESMins\s*=(.*)', 'i') list,
                 unnest(string_to_array(list[1], ',')) part
            WHERE name = 'slurm_specs' AND trim(part) <> ''),
        chosen AS MATERIALIZED (
            SELECT DISTINCT ON (a.id, replace(tres, 'gres/', '')) a.*, account, name, tres, value
            FROM allocations a JOIN accounts c ON c.allocation_id = a.id JOIN amounts m ON m.allocation_id = a.id
            WHERE account <> '' AND (%5$L = '' OR clusters IS NULL OR %5$L = ANY (clusters))
              AND coalesce(status IN ('Active', 'Renewal Requested') OR status = 'Expired' AND (start_date > current_date) IS NOT TRUE,
                           start_date IS NOT NULL)
            ORDER BY a.id, replace(tres, 'gres/', ''), name = 'slurm_specs', m.id)
        SELECT account AS share, resource, amount, start_date,
               CASE WHEN status = 'Expired' THEN least(end_date, current_date) ELSE end_date END AS end_date,
               id::bigint AS allocation_id, project_id::bigint, status, name AS attribute, clusters
        FROM chosen, %1$s.coldfront_hours(id, name, tres, value)$$,
        here, source, status, clusters, cluster);
    EXECUTE format('COMMENT ON VIEW %s.grants IS %L', here, mark);

    EXECUTE format($$SELECT string_agg(DISTINCT c, ', ') FROM %I.allocation_allocation a, unnest(%s::text[]) c
                     HAVING CASE %L WHEN '' THEN count(DISTINCT c) > 1 ELSE bool_and(c <> %3$L) END$$, source, clusters, cluster)
    INTO several;
    IF several IS NOT NULL AND cluster = '' THEN
        RAISE WARNING 'the allocations are on several clusters (%), and those of one account add up', several
        USING HINT = 'For the jobs of one cluster, run psql with -v cluster=NAME.';
    ELSIF several IS NOT NULL THEN
        RAISE 'no allocation is on the cluster "%", but on: %', cluster, several;
    END IF;
END $script$;

\set ON_ERROR_STOP :coldfront_stop
