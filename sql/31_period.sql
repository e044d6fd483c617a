
CREATE FUNCTION usage_period(period text, at timestamptz, timezone text) RETURNS tstzrange
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_period(text, timestamptz, text) IS
    'the period that a name such as last-month, 30d or 2026-11 means; one that is not over ends at that moment';

CREATE FUNCTION usage_period_whole(period text, at timestamptz) RETURNS tstzrange
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION usage_period_whole(text, timestamptz) IS
    'support: a named period with the part that is still to come';

CREATE FUNCTION usage_period_fitted(
    whole tstzrange, at timestamptz, bucket interval, runs bigint, first_start timestamptz,
    last_start timestamptz, first_end timestamptz, last_end timestamptz)
RETURNS tstzrange
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_period_fitted(tstzrange, timestamptz, interval, bigint, timestamptz, timestamptz, timestamptz, timestamptz) IS
    'support: that period, as far as there are runs to report';

CREATE FUNCTION usage_period_gap(
    during tstzrange, runs bigint, first_start timestamptz, last_start timestamptz,
    first_end timestamptz, last_end timestamptz)
RETURNS text
    AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION usage_period_gap(tstzrange, bigint, timestamptz, timestamptz, timestamptz, timestamptz) IS
    'support: how the runs seem to miss a part of the period, or NULL';
