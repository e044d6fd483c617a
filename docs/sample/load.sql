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

-- The machines, what runs on them, and what waits.
CREATE TABLE nodes AS
SELECT prefix || lpad(i::text, 2, '0') AS name, total::resources
FROM (VALUES ('c', 12, 'cpu=64,memory=256G,labels=[ib]'), ('m', 1, 'cpu=104,memory=2T'),
             ('g', 2, 'cpu=64,memory=512G,gpu=[0,1,2,3],gpu:a100=4,labels=[ib]')) v (prefix, n, total),
     generate_series(1, n) i;

CREATE TABLE running AS
SELECT name AS node, 'cpu=64,memory=200G'::resources AS allocation FROM nodes WHERE name <= 'c10'
UNION ALL VALUES ('g01', 'cpu=16,memory=64G,gpu=[0,2]'::resources), ('g01', 'cpu=8,memory=32G,gpu=[1]'),
                 ('m01', 'cpu=32,memory=1T');

CREATE TABLE queue (id bigint, share text, request resource_request, status text DEFAULT 'pending');
INSERT INTO queue VALUES
    (1, 'hep', 'cpu=128,memory=256G,node=2,labels=[ib]'), (2, 'hep', 'cpu=32,memory=64G'),
    (3, 'astro', 'cpu=16,memory=1536G'), (4, 'astro', 'cpu=8,memory=1T,gpu=1'), (5, 'chemistry', 'cpu=16..64,memory=128G'),
    (6, 'fluids', 'cpu=192,memory=384G,node=3'), (7, 'robotics', 'cpu=8,gpu:a100=4'), (8, 'robotics', 'cpu=8,gpu:h100=1'),
    (9, 'teaching', 'cpu=4,memory=8G');
