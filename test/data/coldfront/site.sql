-- A made-up ColdFront, with some of its tables' columns.
CREATE SCHEMA coldfront;

CREATE TABLE coldfront.allocation_allocationstatuschoice (id integer PRIMARY KEY, name varchar(64));
INSERT INTO coldfront.allocation_allocationstatuschoice VALUES
    (1, 'Active'), (2, 'Denied'), (3, 'Expired'), (4, 'New'), (5, 'Payment Pending'), (6, 'Renewal Requested'), (7, 'Revoked');

CREATE TABLE coldfront.allocation_allocationattributetype (id integer PRIMARY KEY, name varchar(50));
INSERT INTO coldfront.allocation_allocationattributetype VALUES
    (1, 'slurm_account_name'), (2, 'Core Usage (Hours)'), (3, 'Accelerator Usage (Hours)'), (4, 'slurm_specs'),
    (5, 'Purchase Order Number');

CREATE TABLE coldfront.allocation_allocation (id integer PRIMARY KEY, project_id integer, status_id integer, start_date date, end_date date);
INSERT INTO coldfront.allocation_allocation VALUES
    (1, 1, 3, '2025-10-01', '2026-09-30'), (2, 1, 1, '2026-10-01', '2027-09-30'), (3, 2, 6, '2026-01-01', '2026-12-31'), (4, 3, 4, NULL, NULL);

CREATE TABLE coldfront.allocation_allocationattribute (
    id serial PRIMARY KEY, allocation_id integer, allocation_attribute_type_id integer, value varchar(128));
INSERT INTO coldfront.allocation_allocationattribute (allocation_id, allocation_attribute_type_id, value) VALUES
    (1, 1, 'physics'), (1, 2, '500000'),
    (2, 1, 'physics'), (2, 2, '1000000'), (2, 3, '2000'), (2, 5, '4100'),
    (3, 1, 'robotics'), (3, 4, 'Fairshare=100:GrpTRESMins=cpu=2400000,gres/gpu=300000'),
    (4, 1, 'teaching'), (4, 2, '5000');
