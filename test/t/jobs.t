#!/usr/bin/perl
# What a row of jobs stands for is the same in every answer, from a file, its loaded table and a plain table.
use strict;
use warnings;

use Fairshare::Test qw(fairshare output rows column sql write_file);
use Test::More;

my $tables = 0;
my $nodes  = write_file('nodes.csv', 'name,cpu,memory', 'c01,32,128G');
my $tree   = write_file('tree.csv',  'name,parent,weight', 'hep,,1', 'astro,,1');
my @now    = qw(--now 2026-12-02 --timezone UTC);

# The three ways to these lines, by name.
sub sources {
    my @lines = @_;
    my $table = 'jobs' . ++$tables;
    my $file  = write_file("$table.csv", @lines);
    my %type  = (cpus => 'int', time_limit => 'int', map { $_ => 'timestamptz' } qw(submitted started ended));

    sql("CREATE TABLE $table (" . join(', ', map { "$_ " . ($type{$_} // 'text') } split /,/, $lines[0]) . ')',
        "\\copy $table FROM '$file' CSV HEADER");
    output('load', $file, qw(--timezone UTC --jobs-table), "${table}_loaded");
    return (file => [ '--jobs', $file ], table => [ '--jobs-table', $table ], loaded => [ '--jobs-table', "${table}_loaded" ]);
}

# The statuses of running, of waiting, and of held jobs.
for my $words ([qw(R PD RH)], [qw(R Q H)], [qw(r qw hqw)], [qw(RUN PEND PSUSP)], [qw(CG Idle Held)], [qw(active waiting held)]) {
    my ($runs, $waits, $held) = @{$words};
    my %sources = sources(
        'id,share,status,cpus,submitted,started,time_limit',
        "1,hep,$runs,32,2026-12-01 00:00,2026-12-01 23:00,9000",
        "2,astro,$waits,16,2026-12-01 00:00,,600",
        "3,astro,$held,4,2026-12-01 00:00,,600"
    );
    for my $source (sort keys %sources) {
        my @input = (@{ $sources{$source} }, '--shares', $tree);
        my $name  = "@{$words}, $source";

        is_deeply([ map { "$_->{executing} $_->{queued} $_->{other}" } @{ rows('report', @input) } ], [ '0 16 4', '32 0 0' ], "$name: report");
        is_deeply(column(rows('check', @input), 'queued'), { astro => 16 }, "$name: check");
        is_deeply(column(rows('queue', @input, '--nodes', $nodes, @now), 'reason', 'job_id'), { 2 => 'resources', 3 => 'held' }, "$name: queue");
    }
}
is( sql(q{SELECT executing, queued FROM share_report((SELECT share_tree_agg('a', NULL, 1)),
              (SELECT share_usage_agg('a', s, n) FROM (VALUES ('R', 1), ('COMPLETING', 2), ('PD', 4), ('CF', 8)) v (s, n)),
              queued_states => '{pending,configuring}')}),
    '3|12', 'in SQL too, unless a list says otherwise');

my %array = sources(
    'job_id,share,status,cpus,submitted,started,time_limit',
    '"13_[1-5,7-11:2]",hep,pending,4,2026-12-01 00:00,,600',
    '14_[1-3],hep,pending,64,2026-12-01 00:00,,600'
);
for my $source (sort keys %array) {
    my @input = @{ $array{$source} };

    is(rows('report', @input, '--shares', $tree, @{$_})->[-1]{queued}, 8 * 4 + 3 * 64, "array, $source: report @{$_}")
        for [], [qw(--resource cpu)];
    is(rows('waits', @input, @now)->[0]{waiting},                     11, "array, $source: waits");
    is(scalar @{ rows('queue', @input, '--nodes', $nodes, @now) },    11, "array, $source: queue");
    is(rows('fit', @input, '--nodes', $nodes)->[0]{tasks},            3,  "array, $source: fit's row");
    like(output('fit', @input, '--nodes', $nodes), qr/3 of 11 waiting jobs/, "array, $source: fit");
    like(output('fit', @input, '--nodes', $nodes, qw(--format prometheus)),
        qr/^fairshare_fit_waiting_jobs 11\n.*^fairshare_fit_unfit_jobs 3\n.*^fairshare_fit_share_unfit_jobs\S+ 3\n/ms, "array, $source: metrics");
}

my %clusters = sources(
    'cluster,id,share,status,cpus,submitted,started,ended,time_limit',
    'A,7,hep,completed,4,2026-12-01 00:00,2026-12-01 01:00,2026-12-01 02:00,9000',
    'B,7,hep,completed,2,2026-12-01 00:00,2026-12-01 03:00,2026-12-01 04:00,9000',
    'C,7,hep,completed,2,2026-12-01 00:00,2026-12-01 03:00,2026-12-01 04:00,9000',
    'A,8,hep,pending,2,2026-12-01 00:00,,,9000',
    'B,8,hep,pending,2,2026-12-01 00:00,,,9000',
    'B,9,hep,pending,2,2026-12-01 00:00,,,9000',
    'B,9,astro,pending,2,2026-12-01 00:00,,,9000',
    'B,10,hep,failed,0,2026-12-01 00:00,2026-12-01 00:00,2026-12-01 00:01,9000'
);
for my $source (sort keys %clusters) {
    my @input = @{ $clusters{$source} };

    is_deeply([ sort map { $_->{job_id} } @{ rows('queue', @input, '--nodes', $nodes, @now) } ], [ 9, '9#2', 'A:8', 'B:8' ],
        "clusters, $source: each job has an id of its own");
    is(column(rows('waits', @input, @now), 'mean_wait')->{hep}, (1 + 3 + 3 + 0) * 3600 / 4, "clusters, $source: none is a rerun");

    my $replay = fairshare('replay', @input, qw(--cpus 8 --policies easy --format csv));
    like($replay->{out}, qr/^easy,3,0,/m,                      "clusters, $source: replay");
    like($replay->{err}, qr/1 job left out for holding no cpus/, "clusters, $source: without the job of no cpus");
}

my %resized = sources(
    'id,share,status,cpus,submitted,started,ended',
    '5,hep,RESIZING,8,2026-12-01 00:00,2026-12-01 01:00,2026-12-01 02:00',
    '5,hep,COMPLETED,4,2026-12-01 02:00,2026-12-01 02:00,2026-12-01 03:00'
);
my %owned = sources('id,account,owner,status,cpus,submitted', '1,lab,hep,running,4,2026-12-01 00:00');
for my $source (sort keys %resized) {
    is_deeply([ @{ rows('waits', @{ $resized{$source} }, @now)->[0] }{qw(jobs mean_wait)} ], [ 1, 3600 ], "$source: a resized job waits once");
    is(column(rows('report', @{ $owned{$source} }, '--shares', $tree), 'executing')->{hep}, 4, "$source: a tree may name owners alone");
}

# A log has a row for each state of a job.
my %logged = (
    waits => '1,hep,PD,4,2026-12-01 00:00,,',
    runs  => '1,hep,R,4,2026-12-01 00:00,2026-12-01 01:00,',
    ends  => '1,hep,CD,4,2026-12-01 00:00,2026-12-01 01:00,2026-12-01 11:00'
);
my $log_header = 'id,share,status,cpus,submitted,started,ended';
for my $order ([qw(runs ends)], [qw(ends runs)], [qw(waits runs ends)], [qw(ends waits runs)]) {
    my %sources = sources($log_header, @logged{ @{$order} });
    for my $source (qw(file loaded)) {
        my @input = @{ $sources{$source} };
        my $name  = "@{$order}, $source";

        is(rows('report', @input, qw(--period all), @now)->[0]{executing}, 40, "$name: one run");
        is_deeply([ @{ rows('report', @input)->[0] }{qw(executing queued)} ],                 [ 0, 0 ],       "$name: it is over");
        is_deeply([ @{ rows('waits', @input, @now)->[0] }{qw(jobs mean_wait waiting)} ], [ 1, 3600, 0 ], "$name: one wait");
    }
}
my $unsubmitted = write_file('unsubmitted.csv', $log_header, map { s/2026-12-01 00:00//r } @logged{qw(runs ends)});
is(rows('report', '--jobs', $unsubmitted, qw(--period all), @now)->[0]{executing}, 40, 'one run, also without a submission');
my $tasks = write_file('tasks.csv', $log_header, @logged{qw(waits runs runs)});
is_deeply([ @{ rows('report', '--jobs', $tasks)->[0] }{qw(executing queued)} ], [ 8, 4 ], 'rows that show no log are tasks of one id');

my %brackets = sources('job_id,share,status,cpus,submitted,started,time_limit', map {"$_,hep,PEND,4,2026-12-01 00:00,,600"} qw(12[5-7] 12[9]));
for my $source (sort keys %brackets) {
    my @input = @{ $brackets{$source} };

    is(rows('report', @input)->[0]{queued},       16, "an array as LSF and PBS write it, $source: report");
    is(rows('waits', @input, @now)->[0]{waiting}, 4,  "$source: waits");
    is_deeply([ sort map { $_->{job_id} } @{ rows('queue', @input, '--nodes', $nodes, @now) } ], [qw(12[5] 12[6] 12[7] 12[9])], "$source: queue");
}

my @check = ('check', '--shares', $tree, '--state', write_file('state'), '--jobs');
my @busy  = ('share,status,amount', 'hep,R,100');
is(fairshare(@check, write_file('starved.csv', @busy, 'astro,PD,100'))->{status}, 1, 'a share is starved');
like(fairshare(@check, write_file('unknown.csv', @busy, 'astro,PD,'))->{err}, qr/have no amount, so the alerts .* are kept/, 'an unknown amount clears nothing');
like(output(@check, write_file('over.csv', @busy, 'astro,CA,')), qr/No share is starved/, 'unless its job is over');

my %unbilled = sources($log_header, $logged{ends});
for my $source (sort keys %unbilled) {
    my @report = ('report', @{ $unbilled{$source} }, qw(--period all --resource billing), @now);

    like(fairshare(@report)->{err}, qr/error: billing needs weights/, "$source: billing that nothing tells is not 0");
    is(rows(@report, qw(--billing CPU=2))->[0]{executing}, 80, "$source: with weights");
    like(fairshare(@report, '--billing', 'CPU=2,Mem=1G')->{err}, qr/error: .* does not show the resource/, "$source: nor is memory");
}

done_testing;
