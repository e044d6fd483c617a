#!/usr/bin/perl
# The command takes LSF's and HTCondor's files as they are, however they overlap.
use strict;
use warnings;

use List::Util qw(sum);
use Test::More;

use Fairshare::Command qw(cells uses);
use Fairshare::Test    qw(column output read_file refuses rows scratch sql write_bytes write_file);

my @march     = qw(--period 2026-03 --now 2026-04-01);
my @replay    = qw(replay --cpus 16 --policies fcfs);
my $stops     = 'the file stops here with no line end';
my $cut_short = 'may be cut short; it replaces no other row of that job';

# In this tree each job keeps its own name.
sql(q{CREATE TABLE shares AS SELECT 'idle' AS name, NULL AS parent, 1 AS weight});

sub strays {
    my @options = @_;
    return [ grep { !/no job has a share of the tree/ } @{ uses(@options) } ];
}

subtest 'LSF' => sub {
    my $log   = 'test/data/lsf/lsb.acct';
    my $text  = read_file($log);
    my @lines = split /^/, $text;
    my @hours = qw(default/cho=12 marine/ben=17 soil/ana=7);

    # These have task 13[2] and the first run of job 14 in common.
    my @both = (write_bytes('lsb.acct.1', @lines[ 0 .. 6 ]), write_bytes('lsb.acct', @lines[ 4 .. $#lines ]));

    is_deeply(strays('--jobs', $log),                                       \@hours,                'a log gives the hours of its users');
    is_deeply(strays(@march, '--jobs', @both),                              \@hours,                'logs that overlap count once');
    is_deeply(strays(@march, '--jobs', $log, qw(--column share=partition)), [qw(gpu=16 normal=20)], 'the share may be the queue');
    is(sum(@{ cells('used', 'history', @march, '--jobs', @both) }), 36, 'history counts them once');
    is_deeply(cells('jobs', @replay, '--jobs', @both), [7], 'so does replay');
    output(qw(load --jobs-table lsf), $_) for reverse(@both), $log;
    is(sql('SELECT count(*), sum(cpus * elapsed) FROM lsf'), '9|36:00:00', 'and load');

    is_deeply(strays(@march, '--jobs', write_bytes('cut', substr $text, 0, -200)),
        [ qw(default/cho=12 marine/ben=16 soil/ana=7), "warning: cut, line 10: $stops, and the line is left out: field 12 has no closing quote" ],
        'a last line that is cut early is left out');
    is_deeply(strays(@march, '--jobs', write_bytes('cut', substr $text, 0, -1), $log),
        [ @hours, "warning: cut, line 10: $stops, so job 16 $cut_short" ], 'one that is cut late replaces nothing');
    $lines[1] =~ s/"4[*]g1".*//;
    refuses([ 'report', '--jobs', write_bytes('damaged', @lines) ], 'damaged, line 2: the record stops too early', 'any other short line is refused');
};

subtest 'HTCondor' => sub {
    my ($history, $json, $queue, $groups) = map { "test/data/htcondor/$_" } qw(history history.jsonl queue groups.conf);
    my @hours = qw(chemistry/ben=2 cho=5 physics.hep/ana=4 physics.hep=2 physics/dev=6);
    my @ads   = split /^[*].*\n/m, read_file($history);

    # A folder has a file for each job.
    write_bytes("jobs/history.$_", $ads[$_]) for keys @ads;
    my @all = (scratch('jobs'), $history, $json, write_file('empty.json', '[', ']'));

    is_deeply(strays('--jobs', $history),     \@hours, 'a history gives the hours of its users');
    is_deeply(strays(@march, '--jobs', @all), \@hours, 'its forms count once when they overlap');
    is(sum(@{ cells('used', 'history', @march, '--jobs', @all) }), 19, 'history counts them once');
    is_deeply(cells('jobs', @replay, '--jobs', @all),         [5], 'so does replay');
    is_deeply(cells('jobs', @replay, '--jobs', @all, $queue), [5], '... without the jobs that still run');
    output(qw(load --jobs-table condor), @all, $queue);
    is(sql('SELECT count(*), sum(cpus * elapsed) FROM condor'), '9|27:00:00', 'and load');
    output(qw(load --jobs-table condor), \(read_file($queue) =~ s/^JobStatus = 2/JobStatus = 4\nCompletionDate = 1772463600/mgr));
    is(sql('SELECT count(*), sum(cpus * elapsed) FROM condor'), '9|35:00:00', '... which updates a job that has ended since');

    is_deeply(strays(@march, '--shares', $groups, '--jobs', $history),
        [qw(<none>=5 chemistry=2 physics.hep=6 physics=6)], 'jobs count for their groups, in any case, or for none');
    is_deeply(column(rows('report', '--shares', $groups, '--jobs', $queue, qw(--capacity 100)), 'pledged'),
        { '<none>' => 20, 'chemistry' => 20, 'physics' => 60, 'physics.<none>' => 15, 'physics.astro' => 15, 'physics.hep' => 30 },
        'what the quotas leave over is pledged to no group');
    is_deeply(uses('--shares', $groups, '--jobs', $queue), [qw(chemistry=0+2 physics.hep=8+8)], 'the queue gives the present');

    is_deeply(strays(@march, '--jobs', write_bytes('cut', substr read_file($json), 0, -30)),
        [ @hours[ 0 .. 3 ], "warning: cut, line 6: $stops, and the line is left out: the JSON stops before its end" ],
        'a last line of JSON that is cut is left out');
    my ($part) = read_file($history) =~ /\A(.*?^RequestCpus[^\n]*)/ms;
    is_deeply(strays(@march, '--jobs', $history, write_bytes('cut', $part =~ s/^CpusProvisioned = 4/CpusProvisioned = 1/mr)),
        [ @hours, "warning: cut, line 1: $stops, so job 7.0 $cut_short" ], 'an ad that is cut replaces nothing');
};

done_testing();
