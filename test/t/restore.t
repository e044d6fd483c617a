#!/usr/bin/perl
# A value goes to text and back, as in a dump and restore, in memory proportional to that text.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(sql);

plan(skip_all => 'the sanitizer holds on to memory') if $ENV{ASAN_OPTIONS};

my $ROWS      = 40_000;
my %aggregate = (
    resource_pool   => q{resource_pool_agg('n' || i, 'cpu=64,memory=512G,gpu=4,labels=[a,b,c,d,e,f,g,h,i,j]')},
    cpu_snapshot    => q{cpu_snapshot_agg(to_timestamp(3 * i), to_timestamp(3 * i + 1), 1)},
    share_tree      => q{share_tree_agg('share' || i, NULL, i, '{"min":1}')},
    share_usage     => q{share_usage_agg('share' || i, 1e-30 * i)},
    share_resources => q{share_resources_agg('share' || i, 'running', 'cpu=4,memory=1G,gpu:a100=1', 0.1 * i)},
    share_timeline  => q{share_timeline_agg('share' || i, to_timestamp(i), NULL, 0.1, '[1970-01-01,1970-01-04)', '1 hour')},
    work_plan       => q{work_plan_agg(i, 'item' || i, 'a', 'b', 1, 1)},
    workload        => q{workload_agg(i, to_timestamp(i), '1 s', NULL, 1, 'ana')},
    schedule_jobs   => q{schedule_jobs_agg(i::text, 'hep', 'ana', to_timestamp(i), NULL, NULL, '1 h', 'cpu=4,memory=1G', jsonb_build_object('after', ARRAY[i - 1]))},
);

sql(<<'SQL', map { "INSERT INTO dumped SELECT '$_', $aggregate{$_} FROM generate_series(1, $ROWS) i" } sort keys %aggregate);
CREATE FUNCTION bytes(field text) RETURNS bigint RETURN 1024 * substring(pg_read_file('/proc/self/status') FROM field || ':\s*(\d+)')::bigint;
CREATE UNLOGGED TABLE dumped (type text, text text);
ALTER TABLE dumped ALTER text SET STORAGE EXTERNAL;
SQL

# Each in a new backend, whose peak is then its own.
for my $type (sort keys %aggregate) {
    my ($before, $size, $peak) = split /\n/,
        sql(q{SELECT bytes('VmSize')}, "SELECT pg_column_size(text::$type) + octet_length(text) FROM dumped WHERE type = '$type'", q{SELECT bytes('VmPeak')});

    cmp_ok(($peak - $before) / $size, '<', 8, "a $type is read in less than 8 times its text and itself");
}

done_testing();
