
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
