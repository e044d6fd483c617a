#!/usr/bin/perl
# Pages from input that lacks something: early use, a tree, a share that has left, or a snapshot's queue or past.
use strict;
use warnings;

use Fairshare::Test qw(output scratch write_file read_file);
use Test::More;

# What follows the style.
sub page {
    my @arguments = @_;
    return output(@arguments, qw(--format html)) =~ s/.*<body>//sr;
}

my $jobs =
    write_file('late.csv', 'share,amount,submitted,started,ended', 'a,24,2026-11-20 00:00,2026-11-20 01:00,2026-11-21 02:00');

my %use_on = page(qw(report --period 2026-11 --jobs), $jobs) =~ /<title>On (\d+) November 2026: (\S+) units/g;
is_deeply(\%use_on, { (map { $_ => 0 } 1 .. 30), 20 => 23, 21 => 2 }, 'use that begins late is charted on its own days');

like(page('waits', '--jobs', $jobs), qr/1 job started, after a wait of 60 minutes/, 'waits need no tree');
output(qw(waits --format html --split 1 --jobs), $jobs, '--output', scratch('split'));
like(read_file(scratch('split/a.html')), qr/after a wait of 60 minutes/, 'nor do their pages for each group');

{
    my $tree = write_file('moves.csv', 'name,parent,weight,valid_from',
        'old,,1,', 'new,,1,', 'ann,old,1,', 'bob,new,1,', 'ann,new,1,2026-11-10');
    my $queue = write_file('queue.csv', 'share,status,cpus,started,ended', 'bob,running,8,2026-11-01,', 'ann,pending,8,,');

    output(qw(report --period 2026-11 --now 2026-11-20 --format html --split 1 --shares),
        $tree, '--jobs', $queue, '--output', scratch('moved'));
    like(read_file(scratch('moved/new.html')), qr/ann is running 0/, "a share's alert is on its group's page");
    unlike(read_file(scratch('moved/old.html')), qr/ann is running/, 'and not on that of the group that it has left');
}

# A copy of a snapshot without one of its files.
sub snapshot_without {
    my ($lacking) = @_;
    write_file("no-$lacking/" . s{.*/}{}r, read_file($_)) for grep { !/$lacking/ } glob 'test/data/slurm-site/*';
    return scratch("no-$lacking");
}

like(page(qw(report --period all --site), snapshot_without('scontrol-jobs')), qr/Over time/, 'a period needs no queue');

my $present = page(qw(report --site), snapshot_without('sacct'));
like($present, qr/Starved shares/, 'the present needs no past');
unlike($present, qr/Over time/, 'but is then not charted');

done_testing;
