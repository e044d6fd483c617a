
-- Usage over time

CREATE FUNCTION usage_seconds(started timestamptz, ended timestamptz, during tstzrange)
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_seconds(timestamptz, timestamptz, tstzrange) IS
    'the seconds of a run inside a period; no start is 0, and no end runs to the period''s end';

CREATE FUNCTION usage_decayed(
    started timestamptz, ended timestamptz, half_life interval, as_of timestamptz)
RETURNS float8
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_decayed(timestamptz, timestamptz, interval, timestamptz) IS
    'the seconds of a run up to as_of, with exponential decay';

COMMENT ON TYPE share_timeline IS 'exact usage per share and bucket of time';

CREATE FUNCTION share_timeline_step(
    share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval)
RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_step(share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval) IS
    'support: share_timeline_agg';

CREATE FUNCTION share_timeline_step(
    share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval, text)
RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_step(share_timeline, text, timestamptz, timestamptz, float8, tstzrange, interval, text) IS
    'support: share_timeline_agg';

CREATE FUNCTION share_timeline_merge(share_timeline, share_timeline) RETURNS share_timeline
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_merge(share_timeline, share_timeline) IS 'support: share_timeline_agg';

CREATE AGGREGATE share_timeline_agg(
    share text, started timestamptz, ended timestamptz, rate float8, during tstzrange,
    bucket interval) (
    SFUNC = share_timeline_step, STYPE = share_timeline, SSPACE = 8192,
    INITCOND = '{"usage":[]}', COMBINEFUNC = share_timeline_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_timeline_agg(text, timestamptz, timestamptz, float8, tstzrange, interval) IS
    'rate times seconds per share and bucket of fixed length';

CREATE AGGREGATE share_timeline_agg(
    share text, started timestamptz, ended timestamptz, rate float8, during tstzrange,
    bucket interval, timezone text) (
    SFUNC = share_timeline_step, STYPE = share_timeline, SSPACE = 8192,
    INITCOND = '{"usage":[]}', COMBINEFUNC = share_timeline_merge, PARALLEL = SAFE);
COMMENT ON AGGREGATE share_timeline_agg(text, timestamptz, timestamptz, float8, tstzrange, interval, text) IS
    'the same with buckets of days or months, by a zone''s calendar';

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

CREATE AGGREGATE sum(share_timeline) (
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

CREATE FUNCTION share_timeline_rows(timeline share_timeline)
RETURNS TABLE (share text, bucket timestamptz, amount float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION share_timeline_rows(share_timeline) IS
    'the amounts of a timeline, by the start of each bucket; idle buckets are left out';

CREATE FUNCTION share_history(
    tree share_tree, timeline share_timeline, capacity float8 DEFAULT NULL)
RETURNS TABLE (
    bucket timestamptz, name text, parent text, depth integer, used float8, pledged float8,
    ratio float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_history(share_tree, share_timeline, float8) IS
    'use against pledge for every share in every bucket; capacity is a rate';

CREATE FUNCTION share_subtree_history(
    tree share_tree, timeline share_timeline, capacity float8 DEFAULT NULL, under text DEFAULT NULL,
    depth integer DEFAULT NULL)
RETURNS TABLE (
    bucket timestamptz, name text, parent text, depth integer, used float8, pledged float8,
    ratio float8)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 300;
COMMENT ON FUNCTION share_subtree_history(share_tree, share_timeline, float8, text, integer) IS
    'only the rows of share_history that are within one share, and no deeper than depth';

CREATE FUNCTION share_burn(
    tree share_tree, timeline share_timeline, granted share_usage,
    committed share_usage DEFAULT NULL, lookback interval DEFAULT '30 days')
RETURNS TABLE (
    name text, parent text, depth integer, granted float8, used float8, committed float8,
    remaining float8, rate float8, runs_out timestamptz)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_burn(share_tree, share_timeline, share_usage, share_usage, interval) IS
    'when each allocation is used up, at the rate of the lookback';
