-- The made-up cluster of 1,000 cores that the docs use. Run from the top of the checkout.
\set ON_ERROR_STOP on
CREATE EXTENSION fairshare;

CREATE TABLE shares (name text PRIMARY KEY, parent text, weight float8);
\copy shares FROM 'docs/sample/shares.csv' (FORMAT csv, HEADER)

-- What is running and waiting now.
CREATE TABLE jobs (id bigint GENERATED ALWAYS AS IDENTITY, share text, status text, cores integer);
\copy jobs (share, status, cores) FROM 'docs/sample/jobs.csv' (FORMAT csv, HEADER)

-- A number from 0 to 1 that depends only on its arguments.
CREATE FUNCTION pg_temp.draw(id integer, what text) RETURNS float8
RETURN ('x' || left(md5(id || what), 6))::bit(24)::integer / 16777216.0::float8;

-- Finished jobs of October and November 2026.
CREATE TABLE accounting AS
SELECT id, owner, share, cores, submitted, started, started + runtime AS ended,
       date_trunc('hour', runtime * (1 + 3 * pg_temp.draw(id, 'limit'))) + '1 hour' AS time_limit
FROM generate_series(1, 3000) id,
     LATERAL (SELECT 1 + floor(8 * pg_temp.draw(id, 'who') ^ 1.3)::integer) w (who),
     LATERAL (SELECT ('{ana,ben,cai,dev,eli,fay,gus,hal}'::text[])[who],
                     ('{hep,hep,fluids,chemistry,chemistry,astro,robotics,teaching}'::text[])[who],
                     1 << floor(2 + 8 * pg_temp.draw(id, 'cores') * (1 - who / 20.0))::integer,
                     timestamptz '2026-10-01 00:00+00' + floor((id - pg_temp.draw(id, 'at')) * 1700) * interval '1 s',
                     floor(300 + 64000 * pg_temp.draw(id, 'runtime') ^ 2) * interval '1 s')
         j (owner, share, cores, submitted, runtime),
     LATERAL (SELECT submitted + floor(7200 * pg_temp.draw(id, 'wait') ^ 3) * interval '1 s') s (started);
