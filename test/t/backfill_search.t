#!/usr/bin/perl
# The queue's search for a job to backfill finds what a plain scan finds. Long queues of many widths
# split its lanes several levels deep, and between the bursts those shrink and vanish again.
use strict;
use warnings;

use Fairshare::Test qw(sql write_file);
use List::Util      qw(min);
use Test::More;

my $cpus = 1_000_000;

# From a uniform draw, a job's width and time limit.
my %kinds = (
    'widths of every order of size' => sub { (int($cpus**$_[0]),           100 + int rand 5000) },
    'wider jobs that are shorter'   => sub { (1 + int($cpus / 3 * $_[0]),  6000 - int(5000 * $_[0] + rand 200)) },
    'close widths and a few others' => sub { ($_[0] < 0.1 ? 700_000 : 30_000 + int rand 300, 600 * (1 + int rand 9)) },
    'nine widths'                   => sub { (3000 << int(9 * $_[0]),      100 + int rand 5000) },
);

# Two bursts, and a trickle that goes on after each.
sub make_jobs {
    my ($kind) = @_;
    my ($now, @jobs) = (0);
    for my $id (1 .. 1200) {
        my ($width, $limit) = $kind->(rand);
        $now += int rand 3000 if ($id - 1) % 900 >= 700 || $id > 1100;
        push @jobs, { id => $id, submitted => $now, cpus => $width, limit => $limit, runtime => 1 + int rand($limit - 1) };
    }
    return \@jobs;
}

sub start {
    my ($machine, $job) = @_;
    $machine->{starts}{ $job->{id} } = $machine->{now};
    $machine->{free} -= $job->{cpus};
    push @{ $machine->{running} },
        { cpus => $job->{cpus}, end => $machine->{now} + $job->{runtime}, predicted => $machine->{now} + $job->{limit} };
    return;
}

# When the head could start, and how many processors it would leave over.
sub shadow {
    my ($machine, $head) = @_;
    my ($free,    $time) = ($machine->{free}, $machine->{now});
    for my $run (sort { $a->{predicted} <=> $b->{predicted} } @{ $machine->{running} }) {
        last if $free >= $head->{cpus} && $run->{predicted} > $time;
        $free += $run->{cpus};
        $time = $run->{predicted};
    }
    return ($time, $free - $head->{cpus});
}

sub run_pass {
    my ($machine, $policy) = @_;
    my $queue = $machine->{queue};
    start($machine, shift @{$queue}) while @{$queue} && $queue->[0]{cpus} <= $machine->{free};
    my @narrow = grep { $_->{cpus} <= $machine->{free} } @{$queue} or return;
    @narrow = sort { $a->{limit} <=> $b->{limit} || $a->{id} <=> $b->{id} } @narrow if $policy eq 'sjbf';

    my ($shadow, $extra) = shadow($machine, $queue->[0]);
    for my $job (@narrow) {
        my $is_short = $machine->{now} + $job->{limit} <= $shadow;
        next if $job->{cpus} > ($is_short ? $machine->{free} : min($machine->{free}, $extra));
        $extra -= $job->{cpus} if !$is_short;
        start($machine, $job);
    }
    @{$queue} = grep { !exists $machine->{starts}{ $_->{id} } } @{$queue};
    return;
}

# Each job's start. No job runs to its limit, so no prediction expires.
sub plain_replay {
    my ($jobs, $policy) = @_;
    my $machine = { free => $cpus, queue => [], running => [], starts => {} };
    my $running = $machine->{running};
    my @coming  = @{$jobs};
    while (@coming || @{$running}) {
        my $end = min map { $_->{end} } @{$running};
        if (@coming && (!defined $end || $coming[0]{submitted} <= $end)) {
            my $job = shift @coming;
            $machine->{now} = $job->{submitted};
            push @{ $machine->{queue} }, $job;
            next if $job->{cpus} > $machine->{free};
        }
        else {
            my ($first) = grep { $running->[$_]{end} == $end } 0 .. $#{$running};
            $machine->{now} = $end;
            $machine->{free} += splice(@{$running}, $first, 1)->{cpus};
        }
        run_pass($machine, $policy);
    }
    return $machine->{starts};
}

sub our_replay {
    my ($policy, $tree) = @_;
    my $rows = sql(<<~"SQL");
        SELECT job_id, extract(epoch FROM started)::bigint FROM workload_replay(
            (SELECT workload_agg(id, to_timestamp(submitted), runtime * interval '1 s', time_limit * interval '1 s', cpus, 'all') FROM jobs),
            $cpus, '$policy', tree => $tree)
        SQL
    return { split /[|\n]/, $rows };
}

srand($ENV{TEST_SEED} // 1);
sql('CREATE TABLE jobs (id int, submitted int, runtime int, time_limit int, cpus int)');
for my $kind (sort keys %kinds) {
    my $jobs = make_jobs($kinds{$kind});
    my $file = write_file('jobs.csv', map { join q{,}, @{$_}{qw(id submitted runtime limit cpus)} } @{$jobs});
    sql('TRUNCATE jobs', "\\copy jobs FROM '$file' CSV");
    for my $policy (qw(easy sjbf)) {
        my $expected = plain_replay($jobs, $policy);
        is_deeply(our_replay($policy, 'NULL'), $expected, "$policy, $kind");
        is_deeply(our_replay($policy, q{(SELECT share_tree_agg('all', NULL, 1))}), $expected, "$policy, $kind, in a tree of one share");
    }
}

done_testing;
