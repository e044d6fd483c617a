#!/usr/bin/perl
# What several answers have to decide, they decide alike.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(rows sql write_file);

# Each job has a share of its own, which is named for what it counts as.
my ($start, $end) = ('2026-10-01 00:00Z', '2026-10-01 00:30Z');
my @jobs = (
    'queued_1,pending,,',          'queued_2,REQUEUE_FED,,',      "executing_1,running,$start,", "executing_2,STOPPED,$start,",
    "executing_3,SO,$start,",      "other_1,suspended,$start,",   "other_2,completed,$start,$end",    'other_3,odd,,',
    "other_4,transferring,$start,", 'other_held_1,held,,',        'other_held_2,REQUEUE_HOLD,,',
);
my @names = map { /^(\w+)/ } @jobs;
my $jobs  = write_file('jobs.csv',  'share,status,started,ended,job_id,cpus,time_limit', map { "$jobs[$_],$names[$_],1,02:00:00" } 0 .. $#jobs);
my $nodes = write_file('nodes.csv', 'name,cpus,memory', 'n1,64,64G');
my @now   = ('--now', '2026-10-01 01:00Z');

sql('CREATE TABLE runs (share text, status text, started timestamptz, ended timestamptz, job_id text, cpus int, time_limit interval)',
    "\\copy runs FROM '$jobs' CSV HEADER");

sub having {
    my ($rows, $column) = @_;
    return [ sort map { $_->{name} } grep { $_->{$column} > 0 } @{$rows} ];
}

for my $source ([ '--jobs', $jobs ], [qw(--jobs-table runs)]) {
    my $report = rows('report', @{$source}, @now);
    for my $class (qw(queued executing other)) {
        is_deeply(having($report, $class), [ sort grep { /^$class/ } @names ], "$source->[0]: what is $class");
    }
    is_deeply([ sort map { $_->{share} } @{ rows('queue', @{$source}, @now, '--nodes', $nodes) } ],
        [ sort grep { /queued|held/ } @names ], '... and queue has those that are queued or held');
    is_deeply(having(rows('check', @{$source}, @now, qw(--capacity 64)), 'queued'), having($report, 'queued'), '... and check the former');

    my $listed = rows('report', @{$source}, @now, '--queued', 'activated,held', '--executing', 'sent');
    is_deeply([ map { @{ having($listed, $_) } } qw(queued executing) ], ['other_held_1'], '... and whole lists leave out all else');
}

done_testing();
