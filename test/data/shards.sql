-- Seeded, dirty jobs in single.jobs, and the same rows spread over the servers of test/t/shards.t in several ways, a schema for each.
-- Each shard has the empty tables t1 to t9 and odd.
SELECT FROM setseed(0.22);
CREATE FUNCTION pick(VARIADIC choices text[]) RETURNS text RETURN choices[1 + floor(random() * cardinality(choices))];

CREATE TABLE shares (name, parent, weight) AS VALUES
    ('science', NULL, 3), ('a|b', 'science', 2), ('größe "x"', 'science', 1), ('100%', NULL, 1), ('it''s', NULL, 1), ('idle', NULL, 9);
CREATE TABLE nodes (name, cpus, memory, gpus) AS VALUES ('n1', 6000, '9000G', 0), ('n2', 500, '2000G', 400);
CREATE TABLE grants (share, amount, valid_from, valid_to) AS VALUES
    ('science', 2000000, date '2026-10-05', date '2027-01-01'), ('100%', 900000, '2026-09-01', '2026-12-01');
CREATE TABLE prices (resource, price) AS VALUES ('cpu', 0.015), ('gpu', 1.25);
CREATE TABLE used_up AS SELECT share, amount / 100 AS amount, valid_from, valid_to FROM grants;

CREATE SCHEMA single;
CREATE TABLE single.jobs AS
SELECT i AS k, pick('a|b', 'a|b', ' a|b ', 'größe "x"', '100%', 'it''s', 'science', 'stray', '', NULL) AS share,
       pick('running', 'RUNNING', 'pending', 'pending', 'completed', 'COMPLETED', 'failed', 'odd', '', NULL) AS status,
       pick('cpu', 'cpu', 'gpu', 'cpu,gpu', NULL) AS partition, pick('normal', 'high', NULL) AS qos,
       CASE WHEN i % 41 > 0 THEN floor(random() * 64) / 4 END AS cores, pick('0', '0', '1', '4', NULL)::integer AS gpus,
       pick('1G', '1500M', '64G') AS memory, pick('1 day', '3 days', NULL)::interval AS time_limit, started - interval '1 hour' AS submitted,
       CASE WHEN i % 13 > 0 THEN started END AS started,
       CASE WHEN i % 7 > 0 THEN started + floor(random() * 4000) * interval '1 min' END AS ended
FROM (SELECT i, timestamptz '2026-09-01Z' + floor(random() * 90000) * interval '1 min' FROM generate_series(1, 1500) i) j (i, started);

CREATE SCHEMA by_list;
CREATE TABLE by_list.jobs (LIKE single.jobs) PARTITION BY LIST (qos);
CREATE FOREIGN TABLE by_list.t1 PARTITION OF by_list.jobs FOR VALUES IN ('high') SERVER shard_1 OPTIONS (schema_name 'public');
CREATE FOREIGN TABLE by_list.rest PARTITION OF by_list.jobs DEFAULT SERVER shard_2 OPTIONS (schema_name 'public', table_name 't1');

CREATE SCHEMA by_hash;
CREATE TABLE by_hash.jobs (LIKE single.jobs) PARTITION BY HASH (k);
SELECT format('CREATE FOREIGN TABLE by_hash.part_%s PARTITION OF by_hash.jobs FOR VALUES WITH (MODULUS 2, REMAINDER %s)
               SERVER shard_%1$s OPTIONS (schema_name ''public'', table_name ''t2'')', n, n - 1) FROM generate_series(1, 2) n \gexec

-- Two levels, with local and empty parts, and parts in a schema that is closed to the reader. One has its columns in another order.
CREATE SCHEMA mixed;
CREATE SCHEMA closed;
CREATE TABLE mixed.jobs (LIKE single.jobs) PARTITION BY RANGE (k);
CREATE TABLE closed.first PARTITION OF mixed.jobs FOR VALUES FROM (1) TO (300);
CREATE FOREIGN TABLE closed.t3 PARTITION OF mixed.jobs FOR VALUES FROM (300) TO (600) SERVER shard_1 OPTIONS (schema_name 'public');
CREATE FOREIGN TABLE closed.t4 PARTITION OF mixed.jobs FOR VALUES FROM (-9) TO (0) SERVER shard_1 OPTIONS (schema_name 'public');
CREATE TABLE closed.later (ended timestamptz, gone integer, started timestamptz, submitted timestamptz, time_limit interval, memory text,
    gpus integer, cores float8, qos text, partition text, status text, share text, k integer) PARTITION BY LIST (partition);
ALTER TABLE closed.later DROP gone;
ALTER TABLE mixed.jobs ATTACH PARTITION closed.later DEFAULT;
CREATE TABLE closed.gpu PARTITION OF closed.later FOR VALUES IN ('gpu');
CREATE FOREIGN TABLE closed.t5 PARTITION OF closed.later DEFAULT SERVER shard_2 OPTIONS (schema_name 'public');

CREATE SCHEMA one_table;
IMPORT FOREIGN SCHEMA public LIMIT TO (t6) FROM SERVER shard_1 INTO one_table;
ALTER TABLE one_table.t6 RENAME TO jobs;

SELECT format('INSERT INTO %s.jobs TABLE single.jobs', layout) FROM unnest('{by_list,by_hash,mixed,one_table}'::text[]) layout \gexec

CREATE SCHEMA united;
IMPORT FOREIGN SCHEMA public LIMIT TO (t7) FROM SERVER shard_2 INTO united;
INSERT INTO united.t7 SELECT * FROM single.jobs WHERE qos IS DISTINCT FROM 'high';
CREATE TABLE united.parts (LIKE single.jobs) PARTITION BY RANGE (k);
CREATE FOREIGN TABLE united.t8 PARTITION OF united.parts FOR VALUES FROM (1) TO (700) SERVER shard_1 OPTIONS (schema_name 'public');
CREATE TABLE united.here PARTITION OF united.parts DEFAULT;
INSERT INTO united.parts SELECT * FROM single.jobs WHERE qos = 'high';
CREATE VIEW united.jobs AS TABLE united.t7 UNION ALL TABLE united.parts;

CREATE SCHEMA inherited;
CREATE TABLE inherited.jobs AS SELECT * FROM single.jobs WHERE k % 3 = 0;
CREATE FOREIGN TABLE inherited.t9 () INHERITS (inherited.jobs) SERVER shard_2 OPTIONS (schema_name 'public');
INSERT INTO inherited.t9 SELECT * FROM single.jobs WHERE k % 3 > 0;

-- Times that need the session's zone and order of dates, a number for a name, and columns whose types on the shard are others.
CREATE SCHEMA single_odd;
CREATE TABLE single_odd.jobs AS
SELECT share, status, length(qos) AS qos, floor(cores) AS cores, started::timestamp, to_char(ended, 'DD-Mon-YY HH24:MI') AS ended
FROM single.jobs WHERE ended > started + interval '2 hours';
CREATE SCHEMA odd;
CREATE FOREIGN TABLE odd.jobs (share text, status text, qos integer, cores float8, started timestamp, ended text)
SERVER shard_1 OPTIONS (schema_name 'public', table_name 'odd');
INSERT INTO odd.jobs TABLE single_odd.jobs;
