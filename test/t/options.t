#!/usr/bin/perl
# No option is dropped: one that is repeated adds up, and one that would have no effect is refused.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::Test qw(undated fairshare output rows column refuses write_file);
use Test::More;

my $heading = 'id,share,status,partition,qos,cpus,gpus,submitted,started,ended';
my @rows    = (
    '1,a,running,gpu,high,1,1,2026-11-01,2026-11-01,',
    '2,b,busy,batch,low,2,0,2026-11-01,2026-11-01,',
    '3,a,parked,long,idle,4,2,2026-11-01,,',
    '4,b,pending,gpu,low,8,1,2026-11-01,,',
    '5,b,completed,batch,high,16,0,2026-11-01,2026-11-01,2026-11-02',
);
my @jobs   = ('--jobs',   write_file('jobs.csv', $heading, @rows));
my @tree   = ('--shares', write_file('tree.csv', 'name,parent,weight', 'a,,1', 'b,,1'));
my @report = ('report',   @tree, @jobs);

my @halves = map { ('--jobs', write_file("$_.csv", $heading, $rows[$_])) } 0, 3;
my $both   = rows('report', @tree, @halves);
is_deeply(
    [ column($both, 'executing'), column($both, 'queued') ],
    [ { a => 1, b => 0 },         { a => 0, b => 8 } ],
    'a second --jobs adds its files'
);

for (
    [ partition => 'gpu',     'batch',      @report ],
    [ qos       => 'high',    'low',        @report ],
    [ status    => 'running', 'pending',    @report ],
    [ resource  => 'cpu',     'gpu',        @report ],
    [ executing => 'busy',    'running',    @report ],
    [ queued    => 'parked',  'pending',    @report ],
    [ capacity  => 'cpu=64',  'gpu=8',      @report,  qw(--resource cpu --resource gpu) ],
    [ billing   => 'CPU=1',   'GRES/gpu=8', @report,  qw(--resource billing) ],
    [ chart     => 'a',       'b',          @report,  qw(--format html --now 2026-11-03) ],
    [ policies  => 'fcfs',    'easy',       'replay', @jobs, qw(--cpus 16) ],
    )
{
    my ($name, $one, $other, @line) = @{$_};
    my $repeated = undated(output(@line, "--$name", $one, "--$name", $other));
    is($repeated, undated(output(@line, "--$name", "$one,$other")), "--$name twice is one list");
    isnt($repeated, undated(output(@line, "--$name", $other)), '... and not the last alone');
}

my $later = fairshare(@report, qw(--format json --format csv));
is($later->{out}, output(@report, qw(--format csv)), 'of a setting, the last value holds');
like($later->{err}, qr/--format is given more than once/, '... and that is said');
unlike(fairshare(@report, @tree, qw(--depth 1 --depth 1))->{err}, qr/given/, 'the same value may come again');

refuses([ 'report', "--$_", 'x', "--$_", 'y' ], qr/--$_ is given as "x" and as "y"/, "two values of --$_ are refused")
    for qw(site shares nodes grants jobs-table shares-table nodes-table header under by);
refuses([ @report, qw(--column amount=cpus --column amount=gpus) ], qr/only one for amount/, 'a role has one column');
refuses([ @report, qw(--qos-factor low=1 --qos-factor LOW=2) ],     qr/only one for LOW/,    'a QOS has one factor');
refuses([ @report, qw(--capacity 8 --capacity gpu=2) ], qr/--capacity is given as/, 'a plain capacity is no list');

refuses([ 'report', '--jobs', q{-}, "--$_", q{-} ], qr/only one file can be standard input/, "--jobs and --$_ cannot both be -")
    for qw(jobs shares nodes grants scheduler-config);

my @grants = ('--grants', write_file('grants.csv', 'share,amount', 'a,100'));
for (
    [ 'chart',         qr/--format html/,      @report, qw(--chart a) ],
    [ 'header',        qr/--jobs/,             qw(report --header share) ],
    [ 'shares-header', qr/--shares/,           qw(report --shares-header name) ],
    [ 'executing',     qr/present/,            @report, qw(--period all --executing running) ],
    [ 'unit',          qr/one resource/,       @report, qw(--resource cpu --resource gpu --unit slots) ],
    [ 'billing',       qr/--resource billing/, @report, qw(--billing CPU=1) ],
    [ 'grants',        qr/--format html/,      @report, @grants ],
    [ 'lookback',      qr/--grants/,           @report, qw(--format html --lookback 1d) ],
    [ 'now',           qr/--shares/,           qw(load - --now 2026-11-02) ],
    [ 'nodes-table',   qr/--nodes/,            qw(load - --nodes-table machines) ],
    [ 'jobs-table',    qr/jobs/,               'load', @tree, qw(--jobs-table runs) ],
    )
{
    my ($name, $form, @line) = @{$_};
    refuses(\@line, qr/--$name is only for .*$form/, "--$name in a form that has no use for it");
}

done_testing();
