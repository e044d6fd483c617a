-- What the answers and the command are built on

CREATE FUNCTION fairshare_survey_add(internal, text, VARIADIC "any") RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE COST 20;
CREATE FUNCTION fairshare_survey_merge(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION fairshare_survey_send(internal) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION fairshare_survey_receive(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION fairshare_survey_final(internal) RETURNS bytea
    AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE AGGREGATE fairshare_survey(plan text, VARIADIC columns "any") (
    SFUNC = fairshare_survey_add, STYPE = internal, COMBINEFUNC = fairshare_survey_merge,
    SERIALFUNC = fairshare_survey_send, DESERIALFUNC = fairshare_survey_receive,
    FINALFUNC = fairshare_survey_final, PARALLEL = SAFE);
COMMENT ON FUNCTION fairshare_survey_add(internal, text, "any") IS
    'support: fairshare_survey';
COMMENT ON FUNCTION fairshare_survey_merge(internal, internal) IS
    'support: fairshare_survey';
COMMENT ON FUNCTION fairshare_survey_send(internal) IS
    'support: fairshare_survey';
COMMENT ON FUNCTION fairshare_survey_receive(bytea, internal) IS
    'support: fairshare_survey';
COMMENT ON FUNCTION fairshare_survey_final(internal) IS
    'support: fairshare_survey';
COMMENT ON AGGREGATE fairshare_survey(text, "any") IS 'support: an answer''s pass over a table of jobs';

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
