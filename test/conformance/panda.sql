-- PanDA's five random trees again, from its own tables through sql/sites/panda.sql. Its weights are whole, so these are doubled.
CREATE SCHEMA doma_panda;
CREATE TABLE doma_panda.trees (tree int, name text, parent text, weight float8);
CREATE TABLE doma_panda.work (tree int, share text, status text, hs float8);
CREATE TABLE expected (tree int, name text, percent float8, executing float8, queued float8, pledged float8, rank int);
\copy doma_panda.trees FROM 'panda/shares.csv' (FORMAT csv, HEADER match)
\copy doma_panda.work FROM 'panda/jobs.csv' (FORMAT csv, HEADER match)
\copy expected FROM 'panda/expected.csv' (FORMAT csv, HEADER match)

-- The setting conformance.tree chooses one. Each job has to be tagged, by its working group.
CREATE VIEW doma_panda.global_shares AS
SELECT name, (2 * weight)::smallint AS value, parent, 'atlas' AS vo, 'managed' AS prodsourcelabel, name || '\b' AS workinggroup,
       'MC23' AS campaign, NULL AS processingtype, NULL AS rtype
FROM doma_panda.trees WHERE tree = current_setting('conformance.tree')::int;
CREATE VIEW doma_panda.jobsactive4 AS
SELECT row_number() OVER () AS pandaid, NULL::bigint AS jeditaskid, status AS jobstatus, NULL AS gshare, NULL AS resource_type, 'atlas' AS vo,
       'ana' AS produsername, 'NORTH' AS computingsite, 'managed' AS prodsourcelabel, share AS workinggroup, NULL AS processingtype,
       1 AS corecount, hs AS hs06, 0 AS minramcount, 0 AS maxwalltime,
       timestamp '2026-11-01' AS creationtime, timestamp '1970-01-01' AS starttime, timestamp '1970-01-01' AS endtime
FROM doma_panda.work WHERE tree = current_setting('conformance.tree')::int;
CREATE VIEW doma_panda.jobs_share_stats AS
SELECT timestamp '2026-11-01' AS ts, share AS gshare, 'NORTH' AS computingsite, status AS jobstatus, count(*) AS njobs, sum(hs) AS hs,
       'atlas' AS vo, 'SCORE' AS resource_type
FROM doma_panda.work WHERE tree = current_setting('conformance.tree')::int GROUP BY share, status;

SET conformance.tree = 1;
\set schema doma_panda
\ir ../../sql/sites/panda.sql

CREATE TABLE reported AS SELECT '' AS source, 0 AS tree, * FROM fairshare_report() LIMIT 0;
DO $$ BEGIN
    FOR number IN 1..5 LOOP
        PERFORM set_config('conformance.tree', number::text, true);
        INSERT INTO reported SELECT 'jobs', number, * FROM fairshare_report(options => '{"column": {"amount": "hs06"}}');
        INSERT INTO reported SELECT 'statistics', number, * FROM fairshare_report(jobs => 'job_stats');
    END LOOP;
END $$;

SELECT agree('PanDA''s report, from its ' || source, count(*), count(*) FILTER (
           WHERE near(r.percent, e.percent) AND near(r.executing, e.executing) AND near(r.queued, e.queued)
             AND near(r.pledged, e.pledged) AND r.rank IS NOT DISTINCT FROM e.rank), 118)
FROM reported r FULL JOIN (SELECT * FROM expected, unnest('{jobs,statistics}'::text[]) source) e USING (source, tree, name)
GROUP BY source;
