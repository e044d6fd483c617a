#!/usr/bin/perl
# PBS tells a run in many records, across daily files. Seeded random jobs start, give nodes back, are
# suspended, run again and run on; every way to read their log gives the hours that they held.
use strict;
use warnings;

use Fairshare::Test qw(output rows column near refuses sql read_file write_file);
use List::Util      qw(max min shuffle sum0);
use POSIX           qw(strftime);
use Test::More;

my $HOUR    = 3600;
my $DAY     = 24 * $HOUR;
my $FIRST   = 1_794_268_800;         # 2026-11-10 00:00 UTC
my $LOG_END = $FIRST + 4 * $DAY;
my $AHEAD   = -5 * $HOUR;            # of the server's clock, which no option tells
my @users   = qw(ana bo cy);
my @present = qw(--now 2026-12-01 --timezone UTC);
my $tree    = write_file('tree.csv', 'name,parent,weight', map { "$_,,1" } @users);

my (@records, @held, %runs);

sub note_record {
    my ($time, $type, $id, $message) = @_;
    push @records, [ $time, scalar @records, strftime('%m/%d/%Y %H:%M:%S', gmtime $time + $AHEAD) . ";$type;$id.head;$message" ];
    return;
}

sub clock_text {
    my ($seconds) = @_;
    return sprintf '%02d:%02d:%02d', $seconds / $HOUR, $seconds / 60 % 60, $seconds % 60;
}

# A job with its nodes to itself asks for 2 of each node's 8 cpus.
sub facts {
    my ($job, $nodes) = @_;
    my $cpus = $job->{is_exclusive} ? 2 : 8;
    return
          "user=$job->{user} group=staff jobname=model queue=workq ctime=$job->{created} etime=$job->{created} start=$job->{start} "
        . 'exec_host=' . join('+', map { "n$_/0*$cpus" } 1 .. $nodes)
        . ' exec_vnode=' . join('+', map { "(n$_:ncpus=$cpus)" } 1 .. $nodes)
        . " Resource_List.select=$nodes:ncpus=$cpus Resource_List.walltime=200:00:00";
}

# Returns when it is over.
sub make_run {
    my ($job, $last_type) = @_;
    my ($id, $time, $nodes) = @{$job}{qw(id start nodes)};
    my ($used, $phase) = (0, 0);

    note_record($time, 'S', $id, facts($job, $nodes) . ' resource_assigned.ncpus=' . 8 * $nodes);
    while (1) {
        my $length = 900 + int rand 12 * $HOUR;
        push @held, { user => $job->{user}, from => $time, to => $time + $length, cpu => 8 * $nodes, node => $nodes };
        $_ += $length for $time, $used, $phase;

        my $choice = rand;
        last if $choice < 0.5;
        if ($choice < 0.75 && $nodes > 1) {
            note_record($time, 'u', $id, facts($job, $nodes) . ' resources_used.walltime=' . clock_text($phase));
            note_record($time, 'c', $id, facts($job, --$nodes) . ' resource_assigned.ncpus=' . 8 * $nodes);
            $phase = 0;
            next;
        }
        note_record($time, 'z', $id, 'resources_used.walltime=' . clock_text($used));
        note_record($time += 60 + int rand 6 * $HOUR, 'r', $id, q{});
    }
    note_record($time, 'e', $id, facts($job, $nodes) . ' resources_used.walltime=' . clock_text($phase)) if $nodes < $job->{nodes};
    note_record($time, $last_type, $id, facts($job, $job->{nodes}) . " end=$time Exit_status=0 resources_used.walltime=" . clock_text($used));
    $runs{ $job->{user} }++ if $job->{start} <= $LOG_END;
    return $time;
}

# The daily files of a site.
sub make_log {
    my ($seed) = @_;
    my %days;

    srand $seed;
    (@records, @held, %runs) = ();
    for my $id (1 .. 40) {
        my $created = $FIRST + int rand 4 * $DAY;
        my %job = (id => $id, user => $users[ $id % 3 ], created => $created, start => $created + 60, nodes => 1 + int rand 4, is_exclusive => rand() < 0.3);

        $job{start} = make_run(\%job, 'R') + 60 if rand() < 0.2;
        make_run(\%job, 'E');
    }
    note_record($LOG_END, 'Q', 99, 'queue=workq');
    push @{ $days{ strftime('%Y%m%d', gmtime $_->[0] + $AHEAD) } }, $_->[2]
        for sort { $a->[0] <=> $b->[0] || $a->[1] <=> $b->[1] } grep { $_->[0] <= $LOG_END } @records;
    return map { write_file("log$seed/$_", @{ $days{$_} }) } sort keys %days;
}

sub hours {
    my ($user, $resource, $from, $to) = @_;
    return sum0(map { $_->{$resource} * max(0, min($_->{to}, $to) - max($_->{from}, $from)) } grep { $_->{user} eq $user } @held) / $HOUR;
}

sub check {
    my ($name, @source) = @_;
    for my $case ([ 'cpu', 'all', $FIRST, $LOG_END ], [ 'node', '2026-11-12', $FIRST + 2 * $DAY, $FIRST + 3 * $DAY ]) {
        my ($resource, $period, @span) = @{$case};
        my $used = column(rows('report', @source, '--shares', $tree, '--period', $period, '--resource', $resource, @present), 'executing');
        near($used->{$_}, hours($_, $resource, @span), "$name: $resource of $_") for @users;
    }

    my $waits = rows('waits', @source, '--shares', $tree, qw(--period all), @present);
    is_deeply({ map { $_->{name} => "$_->{jobs} $_->{max_wait}" } grep { $_->{name} } @{$waits} }, { map { $_ => "$runs{$_} 60" } @users }, "$name: each run waited once");
    return;
}

sub load {
    my ($table, @files) = @_;
    return output('load', @files, qw(--timezone UTC --jobs-table), $table);
}

for my $seed (1 .. 3) {
    my @files = make_log($seed);

    check("seed $seed, files", '--jobs', shuffle @files);
    load("whole$seed", @files);
    check("seed $seed, one load", '--jobs-table', "whole$seed");
    load("daily$seed", $_) for @files;
    check("seed $seed, daily loads", '--jobs-table', "daily$seed");
    load("mended$seed", $_) for shuffle @files;
    load("mended$seed", @files);
    check("seed $seed, loads out of order and then of all", '--jobs-table', "mended$seed");
}

refuses([ qw(check --jobs-table daily1 --shares), $tree ], qr/nothing is known to be queued/, 'running jobs alone are no all-clear');

my @suspended = qw(--jobs test/data/schedulers/suspended.acct --cpus 32 --policies fcfs);
is_deeply([ map { "$_->{jobs} $_->{max_wait}" } @{ rows('replay', @suspended) } ], ['2 3600'], 'a suspended run is replayed in one piece of two hours');

my $released = read_file('test/data/schedulers/released.acct') =~ s/[(]n4:ncpus=32/(n4:ncpus=32:ngpus=2/gr =~ s/(List.ncpus=128)/$1 Resource_List.ngpus=2/gr;
my @gpus     = ('--jobs', write_file('released.acct', $released), '--shares', $tree, qw(--period all --resource gpu));
near(column(rows('report', @gpus), 'executing')->{ana}, 2, 'GPUs go back with their node');

my $start = 'user=ana ctime=1794290340 start=1794290400 exec_host=n1/0-3 Resource_List.walltime=02:00:00';
for my $case (
    [ 'a run whose end is lost stops at its limit', q{},                                                       '|02:00:00' ],
    [ 'which may have been raised',     '11/10/2026 07:00:00;a;1.head;Resource_List.walltime=20:00:00',       'RUNNING|06:00:00' ],
    [ 'Torque queues a run again',      '11/10/2026 07:00:00;R;1.head;',                                      'REQUEUED|01:00:00' ],
    [ 'a run is deleted with its node', '11/10/2026 07:30:00;D;1.head;requestor=root@head',                   'CANCELLED|01:30:00' ],
    [ 'its end tells an earlier start', '11/10/2026 07:00:00;E;1.head;user=ana ctime=1794290340 start=1794290399 end=1794294000 Exit_status=0', 'COMPLETED|01:00:01' ],
    [ 'or a later one',                 '11/10/2026 07:00:00;E;1.head;user=ana ctime=1794290340 start=1794290401 end=1794294000 Exit_status=0', 'COMPLETED|00:59:59' ],
    [ 'a suspension has no records',    "11/10/2026 11:00:00;E;1.head;$start end=1794308400 Exit_status=0 resources_used.walltime=01:00:00", 'COMPLETED|01:00:00' ],
    )
{
    my ($name, $line, $expected) = @{$case};
    my $log = "11/10/2026 06:00:00;S;1.head;$start\n$line\n11/10/2026 12:00:00;Q;2.head;queue=workq\n";
    is(sql("SELECT state, elapsed FROM read_jobs('$log')"), $expected, $name);
}

done_testing;
