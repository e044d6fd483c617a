-- A made-up PanDA site at the start of December 2026, with some of its tables' columns.
CREATE SCHEMA doma_panda;
CREATE SCHEMA doma_pandaarch;

CREATE TABLE doma_panda.global_shares (
    name varchar(32) NOT NULL, value smallint NOT NULL, parent varchar(32), prodsourcelabel varchar(100), workinggroup varchar(100),
    campaign varchar(100), processingtype varchar(100), transpath varchar(128), rtype varchar(32), vo varchar(32) DEFAULT 'wlcg');
INSERT INTO doma_panda.global_shares VALUES
    ('Production', 75, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('Analysis', 25, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    ('Training', 10, 'Production', 'managed', NULL, NULL, NULL, NULL, 'gpu'),
    ('Simulation', 60, 'Production', 'managed', '(?!GP_)', 'MC23', 'simul\b', 'Sim_tf', NULL),
    ('Derivation', 30, 'Production', 'managed', 'GP_', NULL, NULL, NULL, NULL),
    ('Users', 100, 'Analysis', 'user|panda', NULL, NULL, NULL, NULL, NULL);

CREATE TABLE doma_panda.resource_types (
    resource_name varchar(56) NOT NULL, mincore integer, maxcore integer, minrampercore integer, maxrampercore integer);
INSERT INTO doma_panda.resource_types VALUES
    ('SCORE', 1, 1, NULL, 2000), ('SCORE_HIMEM', 1, 1, 2001, NULL), ('MCORE', 2, NULL, NULL, 2000);

CREATE TABLE doma_panda.schedconfig_json (panda_queue varchar(50) PRIMARY KEY, data json);
INSERT INTO doma_panda.schedconfig_json VALUES
    ('NORTH', '{"resource_type": "GRID", "corepower": 10}'), ('NORTH_GPU', '{"resource_type": "gpu", "corepower": 20}');

CREATE TABLE doma_panda.jobsactive4 (
    pandaid bigint NOT NULL, jobstatus varchar(15) NOT NULL, gshare varchar(32), vo varchar(32), resource_type varchar(56),
    computingsite varchar(128), corecount smallint, hs06 bigint, creationtime timestamp NOT NULL DEFAULT '1970-01-01',
    starttime timestamp DEFAULT '1970-01-01', endtime timestamp DEFAULT '1970-01-01',
    prodsourcelabel varchar(20), workinggroup varchar(20), processingtype varchar(64), produsername varchar(60), jeditaskid bigint,
    minramcount bigint NOT NULL DEFAULT 0, maxwalltime bigint, actualcorecount integer, jobmetrics varchar(500), eventservice smallint);
CREATE TABLE doma_panda.jobsdefined4 (LIKE doma_panda.jobsactive4 INCLUDING DEFAULTS);
CREATE TABLE doma_panda.jobsarchived4 (LIKE doma_panda.jobsactive4 INCLUDING DEFAULTS);
CREATE TABLE doma_pandaarch.jobsarchived (LIKE doma_panda.jobsactive4 INCLUDING DEFAULTS);

INSERT INTO doma_pandaarch.jobsarchived VALUES
    (1, 'finished', 'Simulation', 'atlas', 'MCORE', 'NORTH', 8, 80, '2026-10-31 10:00', '2026-10-31 12:00', '2026-11-01 12:00'),
    (2, 'finished', 'Training', 'atlas', 'MCORE', 'NORTH_GPU', 4, 80, '2026-11-10 00:00', '2026-11-10 01:00', '2026-11-12 03:00'),
    (3, 'failed', 'Users', 'dune', 'SCORE', 'NORTH_GPU', 1, 20, '2026-11-20 00:00', '2026-11-20 02:00', '2026-11-20 08:00'),
    (4, 'finished', 'Derivation', 'atlas', 'MCORE', 'NORTH', 8, 80, '2026-11-29 00:00', '2026-11-29 00:00', '2026-11-29 10:00');
INSERT INTO doma_panda.jobsarchived4 SELECT * FROM doma_pandaarch.jobsarchived WHERE pandaid = 4;
INSERT INTO doma_panda.jobsarchived4 VALUES
    (5, 'closed', 'Users', 'dune', 'SCORE', 'NORTH', 1, 10, '2026-11-29 00:00', DEFAULT, '2026-11-30 00:00');
INSERT INTO doma_panda.jobsactive4 VALUES
    (6, 'running', 'Simulation', 'atlas', 'MCORE', 'NORTH', 8, 80, '2026-11-30 12:00', '2026-11-30 20:00', DEFAULT),
    (7, 'running', 'Users', 'dune', 'SCORE', 'NORTH', NULL, NULL, '2026-12-01 00:00', '2026-12-01 01:00', DEFAULT),
    (8, 'sent', 'Training', 'atlas', 'MCORE', 'NORTH_GPU', 4, 80, '2026-12-01 00:00', '2026-12-01 05:00', DEFAULT),
    (9, 'activated', 'Derivation', 'atlas', 'MCORE', 'NORTH', 8, 80, '2026-12-01 02:00', DEFAULT, DEFAULT),
    (10, 'starting', 'Users', 'dune', 'SCORE', 'NORTH', 1, 10, '2026-11-30 00:00', '2026-11-30 01:00', DEFAULT);
INSERT INTO doma_panda.jobsdefined4 VALUES
    (11, 'pending', 'Simulation', 'atlas', 'MCORE', 'NORTH', 8, 80, '2026-12-01 03:00', DEFAULT, DEFAULT);

CREATE TABLE doma_panda.jobs_share_stats AS
SELECT timestamp '2026-12-01 06:00' AS ts, gshare, computingsite, jobstatus, count(*) AS njobs,
       sum(coalesce(corecount, 1) * (data ->> 'corepower')::integer) AS hs, vo, resource_type
FROM doma_panda.jobsactive4 JOIN doma_panda.schedconfig_json ON panda_queue = computingsite
GROUP BY gshare, computingsite, jobstatus, vo, resource_type;
