
CREATE FUNCTION usage_period(period text, at timestamptz, timezone text) RETURNS tstzrange
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_period(text, timestamptz, text) IS
    'the period that a name such as last-month, 30d or 2026-11 means; one that is not over ends at that moment';
