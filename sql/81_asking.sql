-- What the answers and the command are built on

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
