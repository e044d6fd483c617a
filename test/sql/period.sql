\set VERBOSITY terse
SET timezone = 'Europe/Zurich';
SET datestyle = ISO;

-- On Wednesday 31 March 2027, three days after summer time began. What is not over ends now.
SELECT period, usage_period(period, '2027-03-31 14:35+02', 'Europe/Zurich') FROM unnest(ARRAY[
    'today', 'Yesterday', 'this-week', 'last week', 'last_month', 'last-quarter', 'this-year', 'last-hour', '12h', '7d',
    'last-1-month', '2 weeks', '2026', '2027-03', '2027-03-28', '2027-04', '2026-10..2026-12-01', '2027-03-30 08:00..',
    'yesterday..now', 'all']) period;

-- The zone is the argument's, or else the session's.
SELECT usage_period('2026-11', 'epoch', 'Asia/Tokyo'), usage_period('2026-11', 'epoch', NULL);

SELECT usage_period('someday', 'epoch', 'UTC');
SELECT usage_period('2026-02-30', 'epoch', 'UTC');
SELECT usage_period('30m', 'epoch', 'UTC');
SELECT usage_period('2026-12..2026-11', 'epoch', 'UTC');
SELECT usage_period('99999y', 'epoch', 'UTC');
SELECT usage_period('today', 'infinity', 'UTC');

-- At any moment and in any zone, the names mean what the server's own calendar says.
SELECT FROM setseed(0.1);
CREATE TEMP TABLE moments AS
SELECT timestamptz '2024-01-01' + random() * interval '1500 days' AS at,
       ('{UTC,America/Sao_Paulo,America/Santiago,Asia/Kathmandu,Australia/Lord_Howe,Europe/London}'::text[])[1 + i % 6] AS zone
FROM generate_series(1, 3000) i;

SELECT count(*) FILTER (WHERE usage_period('last-' || unit, at, zone)
                              <> tstzrange(date_trunc(unit, date_trunc(unit, at, zone) - interval '1 s', zone), date_trunc(unit, at, zone))
                           OR usage_period('this-' || unit, at, zone) <> tstzrange(date_trunc(unit, at, zone), at)) AS wrong, count(*)
FROM moments, unnest('{hour,day,week,month,quarter,year}'::text[]) unit;

SELECT count(*) FILTER (WHERE lower(usage_period(length, at, zone))
                              <> date_trunc('day', (at AT TIME ZONE zone) - length::interval) AT TIME ZONE zone) AS wrong, count(*)
FROM moments, unnest('{30d,3w,1month,13 months,2y}'::text[]) length;
