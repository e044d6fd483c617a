#!/usr/bin/perl
# The command takes PBS's and Grid Engine's files as they are, and counts each run once.
use strict;
use warnings;

use List::Util qw(sum);
use Test::More;

use Fairshare::Command qw(cells told uses);
use Fairshare::Test    qw(column read_file refuses rows sql warns write_bytes write_file);

# The messages of a load of each file in turn, and then the table's runs and cpu-hours.
sub loaded {
    my ($table, @files) = @_;
    my @messages = map { @{ told('load', '--jobs-table', $table, $_) } } @files;
    return [ @messages, sql("SELECT count(*), sum(cpus * extract(epoch FROM elapsed) / 3600)::int FROM $table") ];
}

sub history_total {
    my @options = @_;
    return sum(@{ cells('used', qw(history --period all --bucket day --depth 1), @options) });
}

sub replayed {
    my @files = @_;
    return rows(qw(replay --cpus 16 --jobs), @files)->[0]{jobs};
}

# In cpu-hours. Job 2 runs twice, job 4 spans a day on which nothing ends, and job 7 starts in the last line.
subtest 'PBS' => sub {
    my $folder = 'test/data/pbs/accounting';
    my $day    = "$folder/20261102";
    my $all    = write_bytes('all', map { read_file($_) } glob "$folder/*");
    my @tree   = qw(--shares test/data/pbs/resource_group);
    my @hours  = qw(ana=38 ben=24 cy=4 dee=3);

    is_deeply(uses(@tree, '--jobs', $folder), \@hours, 'a folder of days gives the hours of its users');
    is(column(rows('report', @tree, '--jobs', $folder), 'executing')->{physics}, 62, 'users count for their parents');
    is_deeply(uses(@tree, '--jobs', $all, $day), \@hours, 'days that overlap count once');
    is_deeply(uses('--shares', write_file('groups', 'physics 1 root 1', 'staff 2 root 1', 'chemistry 3 root 1', 'guests 4 root 1'), '--jobs', $all, qw(--column share=group)),
        [qw(chemistry=4 guests=3 physics=38 staff=24)], 'leaves may be groups');
    is_deeply(uses('--shares', write_file('accounts', 'name,parent,weight', 'physics,,1', 'grant 7,,1', 'soil,,1'), '--jobs', $all),
        [ 'dee=3', 'grant 7=24', 'physics=38', 'soil=4' ], '... or accounts');
    is(history_total(@tree, '--jobs', $folder, $all), 69, 'history counts each run once');
    is(replayed($folder, $all),                       7,  'so does replay');

    is_deeply(loaded('pbs', $day),                            ['6|36'], 'a day may be loaded');
    is_deeply(loaded('pbs', $folder, $all),                   ['8|69'], '... and then all of them, twice');
    is_deeply(uses(@tree, qw(--jobs-table pbs --period all)), \@hours,  'the table has the same hours');

    my ($end) = read_file($day) =~ /^(.*;E;3\[2.*\n)/m;
    my $whole = write_bytes('whole', $end);
    my $stops = 'the file stops here with no line end';
    is_deeply(uses(@tree, '--jobs', write_bytes('open', substr $end, 0, -1), $whole),
        [ 'cy=2', "warning: open, line 1: $stops, so job 3[2].head may be cut short; it replaces no other row of that job" ],
        'a last line with no end replaces nothing');
    is_deeply(uses(@tree, '--jobs', write_bytes('cut', substr $end, 0, -18), $whole),
        [ 'cy=2', qq{warning: cut, line 1: $stops, and the line is left out: end is "1793602", which is not after the start} ],
        'one that stops in its end is left out');
    refuses([ qw(replay --cpus 8 --jobs), write_bytes('short', substr $end, 0, -50) ], 'short, line 1: the record of a run has no "end"', 'one that stops before it is no run');
};

subtest 'Grid Engine' => sub {
    my ($log, $json) = map { "test/data/gridengine/$_" } qw(accounting accounting.jsonl);
    my @lines = split /^/, read_file($log);
    my @tree  = qw(--shares test/data/gridengine/sharetree);
    my @hours = qw(ana=5 astro/ana=8 astro=24 dee=3 soil=4);

    is_deeply(uses(@tree, '--jobs', $log), \@hours, 'an unlisted user of a project counts for the project');
    is_deeply(uses(@tree, '--jobs', $log, $json, write_bytes('new', @lines[ 0 .. 3 ])), \@hours, 'both forms count once, and a new file adds nothing');
    is(history_total(@tree, '--jobs', $log, $json), 44, 'history counts each run once');
    is(replayed($log, $json),                       7,  'so does replay');

    is_deeply(loaded('grid', write_bytes('earlier', @lines[ 0 .. 7 ])), ['2|16'], 'a log may be loaded as far as it goes');
    is_deeply(loaded('grid', $log, $json),                              ['7|44'], '... and again when it has grown');
    is_deeply(uses(@tree, qw(--jobs-table grid --period all)),          \@hours,  'the table has the same hours');
    refuses([ qw(replay --cpus 8 --jobs), write_bytes('short', substr read_file($log), 0, -40) ],
        'short, line 13: there are 36 fields, but a job has at least 43', 'a line that is cut short is refused');

    refuses([ 'check', @tree, '--jobs', $log ], 'is a log of jobs that have ended', 'a log shows no present');
    warns([ 'report', @tree,    qw(--jobs-table grid) ], 'grid: all jobs have ended', '... nor does its table');
    warns([ 'report', '--jobs', $log ],                  'all shares weigh the same', 'a log has no tree');
    warns([ 'report', @tree, qw(--jobs test/data/slurm/squeue.psv --period all) ], 'shows only the queue', 'a queue shows no past');
};

done_testing();
