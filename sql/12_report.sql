
-- The share report

CREATE FUNCTION share_report(
    tree share_tree, usage share_usage, capacity float8 DEFAULT NULL,
    pledges share_usage DEFAULT NULL,
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (
    name text, parent text, depth integer, path text[], kind text, weight float8, percent float8,
    executing float8, queued float8, other float8, pledged float8, ratio float8, rank bigint)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_report(share_tree, share_usage, float8, share_usage, text[], text[]) IS
    'use against pledge for every share, and which leaf goes next';

CREATE FUNCTION share_chart(
    tree share_tree, usage share_usage, capacity float8 DEFAULT NULL,
    pledges share_usage DEFAULT NULL,
    executing_states text[] DEFAULT '{executing,running,sent}',
    queued_states text[] DEFAULT '{queued,pending,activated}')
RETURNS TABLE (line text)
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION share_chart(share_tree, share_usage, float8, share_usage, text[], text[]) IS
    'the share report as lines of text with bars, for psql and mail';
