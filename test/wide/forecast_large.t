#!/usr/bin/perl
# The forecast after a long past, and for a long queue.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(output rows scratch sql write_file);

local $ENV{PGTZ} = 'UTC';

# Only the last 100,000 jobs are kept. Yet the usage of all counts for the priorities, and why knows them all.
sql(<<'SQL');
CREATE TABLE nodes (name, cpus, memory) AS VALUES ('n1', 64, '64G');
CREATE TABLE shares (name, parent, weight) AS VALUES ('old', NULL, 1), ('new', NULL, 1);
CREATE TABLE many AS
SELECT i AS job_id, CASE WHEN i <= 30000 THEN 'old' ELSE 'new' END AS share, CASE WHEN i <= 30000 THEN 8 ELSE 1 END AS cpus, interval '1 h' AS time_limit,
       at AS submitted, at AS started, at + '1 min' AS ended
FROM generate_series(1, 130000) i, LATERAL (SELECT timestamptz '2026-03-01' + i / 2 * interval '1 s' AS at) t;
INSERT INTO many VALUES (200001, 'old', 64, '1 h', '2026-03-02', NULL, NULL), (200002, 'new', 64, '1 h', '2026-03-02', NULL, NULL);
SQL
my $settings = '{"priority": {"fairshare": 100000, "algorithm": "classic"}}';
write_file('site/scontrol-config.txt', 'PriorityType = priority/multifactor', 'PriorityWeightFairShare = 100000', 'PriorityFlags = NO_FAIR_TREE');
write_file('site/time.txt', 1_772_409_600);
my @many = (qw(--jobs-table many --shares-table shares --nodes-table nodes --site), scratch('site'));
is( join(q{ }, map {"$_->{job_id}:$_->{priority}"} @{ rows('queue', @many) }),
    sql(<<"SQL"), 'priorities are those of the whole past');
SELECT string_agg(job_id || ':' || priority, ' ' ORDER BY ordinal)
FROM schedule_plan((SELECT resource_pool_agg('n1', 'cpu=64')), (
         SELECT schedule_jobs_agg(job_id::text, share, NULL, submitted, started, ended, time_limit, make_resource_request(cpus)) FROM many),
     '2026-03-02', (SELECT share_tree_agg(name, parent, weight) FROM shares), options => '$settings')
SQL
like(output(qw(why 2), @many), qr/Job 2 does not wait: it ended at 2026-03-01 00:01/, 'why knows the oldest jobs');

sql(q{INSERT INTO many SELECT i, 'new', 1, '1 h', '2026-03-01 23:00', NULL, '2026-03-01 23:01' FROM generate_series(300001, 400001) i});
is(rows('queue', @many)->[0]{basis}, 'history', 'jobs that never ran do not push out those that did');

# Each hour a job came, started at once and ran for its hour. Now 1,100 wait, for far longer than any did.
sql(<<'SQL');
CREATE TABLE flood AS
SELECT i AS job_id, 64 AS cpus, interval '1 h' AS time_limit, least(at, '2026-03-05') AS submitted, at AS started, at + '1 h' AS ended
FROM generate_series(0, 1196) i, LATERAL (SELECT timestamptz '2026-03-01' + i * interval '1 h' AS at) t;
CREATE TABLE dated (name, cpus, memory, state, valid_from, valid_to) AS
VALUES ('n1', 64, '64G', 'up', NULL, timestamptz '2026-03-05 01:30'), ('n1', 64, '64G', 'maint', timestamptz '2026-03-05 01:30', '2026-03-08'), ('n1', 64, '64G', 'up', '2026-03-08', NULL);
SQL
my $flood = q{FROM fairshare_queue('flood', nodes => '%s', options => '{"now": "2026-03-05 00:10"}') q JOIN flood ON flood.job_id::text = q.job_id};
is(sql('SELECT count(*), count(planned_start), bool_and(started BETWEEN p10 AND p90) ' . sprintf $flood, 'nodes'),
    '1100|1000|t', 'a wait beyond all past ones goes by the simulation, also beyond planning');
is(sql(q{SELECT min(planned_start), bool_and(p10 >= started + '71 h') } . sprintf $flood, 'dated'),
    '2026-03-08 00:00:00+00|t', 'a dated maintenance puts off the plan and each band');
unlike(output(qw(why 98 --jobs-table flood --now), '2026-03-05 00:10'), qr/like jobs have waited/, 'no past waits are claimed where there are none');

done_testing();
