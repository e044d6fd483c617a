#!/usr/bin/perl
# A forecast keeps only the last 100,000 jobs. Yet the usage of all counts for the priorities, and why knows them all.
use strict;
use warnings;

use Test::More $ENV{TEST_WIDE} ? () : (skip_all => 'it takes long, and needs TEST_WIDE');

use Fairshare::Test qw(output rows scratch sql write_file);

local $ENV{PGTZ} = 'UTC';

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

done_testing();
