-- The answers: one function for each question, directly over tables

CREATE FUNCTION fairshare_report(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    period text DEFAULT NULL, resource text DEFAULT NULL, under text DEFAULT NULL, depth integer DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    name text, parent text, depth integer, kind text, weight float8, percent float8, executing float8,
    queued float8, other float8, pledged float8, ratio float8, rank bigint, borrowed float8,
    available float8, dominant_resource text, dominant_share float8, level float8, entitled float8,
    owed float8, reclaim float8, partition text, qos text, resource text, unit text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 100;
COMMENT ON FUNCTION fairshare_report IS
    'use against pledge for every share, at present or over a period';

CREATE FUNCTION fairshare_history(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    period text DEFAULT NULL, resource text DEFAULT NULL, under text DEFAULT NULL, depth integer DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    bucket timestamptz, name text, parent text, depth integer, used float8, pledged float8,
    ratio float8, partition text, qos text, resource text, unit text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 3000;
COMMENT ON FUNCTION fairshare_history IS 'use against pledge in each bucket of a period';

CREATE FUNCTION fairshare_check(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    resource text DEFAULT NULL, under text DEFAULT NULL, depth integer DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    name text, parent text, depth integer, executing float8, queued float8, entitled float8,
    message text, partition text, qos text, resource text, unit text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 5;
COMMENT ON FUNCTION fairshare_check IS 'the shares that are starved';

CREATE FUNCTION fairshare_budget(
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, grants regclass DEFAULT NULL,
    period text DEFAULT NULL, resource text DEFAULT NULL, under text DEFAULT NULL, depth integer DEFAULT NULL,
    options jsonb DEFAULT NULL)
RETURNS TABLE (
    name text, parent text, depth integer, resource text, granted float8, used float8, committed float8,
    remaining float8, rate float8, runs_out timestamptz, valid_from timestamptz, valid_to timestamptz,
    own boolean, other float8, unit text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 100;
COMMENT ON FUNCTION fairshare_budget IS 'what is left of each grant, and when it runs out';

CREATE FUNCTION fairshare_page(
    answer text,
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    grants regclass DEFAULT NULL, period text DEFAULT NULL, resource text DEFAULT NULL,
    under text DEFAULT NULL, depth integer DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000;
COMMENT ON FUNCTION fairshare_page IS 'an answer, such as report, as one HTML page';

CREATE FUNCTION fairshare_pages(
    answer text, split integer,
    jobs regclass DEFAULT NULL, shares regclass DEFAULT NULL, nodes regclass DEFAULT NULL,
    grants regclass DEFAULT NULL, period text DEFAULT NULL, resource text DEFAULT NULL,
    under text DEFAULT NULL, depth integer DEFAULT NULL, options jsonb DEFAULT NULL)
RETURNS TABLE (file text, share text, html text)
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE COST 100000 ROWS 100;
COMMENT ON FUNCTION fairshare_pages IS
    'such a page for each share at the depth split, with nothing of the others, and an index';
