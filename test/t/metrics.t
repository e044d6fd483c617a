#!/usr/bin/perl
# The Prometheus files of all subcommands and forms can lie in one folder of node_exporter.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::Test qw(output rows column near write_file);
use Test::More;

my @jobs = (
    '--jobs',
    write_file(
        'jobs.csv',
        'id,share,status,partition,qos,cpus,gpus,submitted,started,ended,estimate',
        (map { "$_,a,completed,p,q,4,1,2026-11-01 0$_:00,2026-11-01 0$_:10,2026-11-01 0$_:55,3600" } 1 .. 4),
        (map { "1$_,b,completed,,,4,1,2026-11-01 0$_:00,2026-11-01 0$_:20,2026-11-01 0$_:50,3600" } 1 .. 4),
        '20,a,running,p,q,4,2,2026-11-02 00:00,2026-11-02 00:00,,86400',
        '21,b,pending,,,4,1,2026-11-02 00:00,,,3600',
    )
);
my @nodes  = ('--nodes',  write_file('nodes.csv',  'name,cpus,memory,gpus,partitions', 'n1,4,16G,2,p'));
my @grants = ('--grants', write_file('grants.csv', 'share,amount',                     'a,1'));
my @all    = ('--shares', write_file('tree.csv', 'name,parent,weight', 'a,,1', 'b,,1'), @jobs, '--now', '2026-11-02 01:00');

my @period = qw(report --period 2026-11-01);
my @others = (
    [ 'budget', @all, @grants ], [ 'budget', @all, @grants, qw(--before 1d) ],
    [ 'waits',  @all ],          [ 'waits',  @all, qw(--by partition) ],
    [ 'fit',    @jobs, @nodes ],
    [ 'queue',  @all,  @nodes ],       [ 'queue',  @all, @nodes, '--backtest' ],
    [ 'replay', @all,  qw(--cpus 4) ], [ 'replay', @all, @nodes ],
    [ 'tune',   @all,  qw(--cpus 4 --target a=50) ],
);

# A list of resources has the figures of each, and so takes the place of their own files.
for my $counted ([ [], [qw(--resource gpu)] ], [ [ '--resource', 'cpu,gpu' ] ]) {
    my (%help, %series, @forms);
    for my $form (['report'], \@period, ['history'], ['check']) {
        for my $by ([], [qw(--by partition)], [qw(--by qos)]) {
            push @forms, map { [ @{$form}, @{$_}, @{$by}, @all ] } @{$counted};
        }
    }
    my @empty;
    for my $form (@forms, @others) {
        my $text    = output(@{$form}, qw(--format prometheus));
        my @samples = $text =~ /^(\w+(?:[{].*[}])?) \S+$/mg;
        push @empty, "@{$form}" if !@samples;
        $help{$1}{$2} = 1 while $text =~ /^# HELP (\w+) (.*)$/mg;

        # A label that is empty is none, and the order of labels does not matter.
        $series{ join q{ }, /^(\w+)/, sort /(\w+="[^"]+")/g }++ for @samples;
    }
    is_deeply(\@empty, [], 'each form has samples');
    is_deeply([ grep { $series{$_} > 1 } sort keys %series ],     [], 'no series is there twice');
    is_deeply([ grep { keys %{ $help{$_} } > 1 } sort keys %help ], [], 'no metric has two texts of help');
}

my %present = map { $_ => 1 } output('report', @all, qw(--format prometheus)) =~ /^# TYPE (\w+)/mg;
my $metrics = output(@period, @all, qw(--format prometheus));
is_deeply([ grep { $present{$_} } $metrics =~ /^# TYPE (\w+)/mg ],
    ['fairshare_data_age_seconds'], 'a period has names of its own');

# a ran 4 jobs of 4 cpus for 45 minutes, and b for 30.
my %value = $metrics =~ /^(\w+)[{]share="a".* (\S+)$/mg;
near($value{fairshare_period_used},       12,        'the use is in core-hours');
near($value{fairshare_used_core_seconds}, 12 * 3600, '... and in core-seconds');
near($value{fairshare_period_pledged},    10,        'the pledge is half of all use');
near($value{fairshare_period_ratio}, column(rows(@period, @all), 'ratio')->{a}, 'the ratio is that of the CSV');

done_testing();
