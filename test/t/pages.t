#!/usr/bin/perl
# Pages from input that lacks something: early use, a tree, a share that has left, or a snapshot's queue or past.
use strict;
use warnings;

use Fairshare::Test qw(output scratch sql undated write_file read_file);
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

sub caveats_of {
    my ($html) = @_;
    return join "\n", ($html =~ m{<div class="caveats">(.*?)</div>}s ? $1 : q{}) =~ m{<li>(.*)</li>}g;
}

# The caveats, of which a group reads only its own.
{
    my $tree = write_file('two.csv', 'name,parent,weight', 'a,,1', 'b,,1');
    my @rows = ('a,completed,,2026-11-01,2026-11-02', 'b,completed,2,2026-11-01,2026-11-30', 'B,completed,2,2026-11-01,2026-11-30');
    my @input = (qw(report --period 2026-11 --now 2026-12-05 --timezone UTC --format html --shares),
        $tree, '--jobs', write_file('odd/jobs.csv', 'share,status,cpus,started,ended', @rows));

    like(caveats_of(output(@input)), qr/^jobs.csv, line 2: 1 job left out .*^jobs of &#34;B&#34; do not count/ms, 'a page has the caveats, with no path');
    output(@input, qw(--split 1 --output), scratch('caveats'));
    is(undated(read_file(scratch('caveats/a.html'))) . "\n", undated(output(@input, qw(--under a))), "a group's page has those of --under");
    like(caveats_of(read_file(scratch('caveats/a.html'))), qr/1 job left out/, 'which count its jobs');
    is(caveats_of(read_file(scratch("caveats/$_.html"))), q{}, "they are not on $_.html") for qw(b index);

    sql('CREATE TABLE shares (name text, parent text, weight integer)', "\\copy shares FROM '$tree' (FORMAT csv, HEADER)");
    sql(q{CREATE TABLE jobs AS SELECT share, qos, 2 AS cpus, timestamptz '2026-11-02Z' AS started, timestamptz '2026-11-29Z' AS ended}
            . q{ FROM (VALUES ('a', 'high'), ('b', 'low')) v (share, qos)});

    my @tables  = qw(report --period 2026-11 --now 2026-12-05 --timezone UTC --format html);
    my $asked   = q{period => '2026-11', options => '{"now": "2026-12-05", "timezone": "UTC"}'};
    my @quietly = 'SET client_min_messages = error';

    is(undated(sql(@quietly, "SELECT fairshare_page('report', $asked)")) . "\n", undated(output(@tables)), "the function gives the command's page");
    is(undated(sql(@quietly, "SELECT html FROM fairshare_pages('report', 1, $asked) WHERE share = 'b'")) . "\n",
        undated(output(@tables, qw(--under b))), "and a group's");
    is(join(q{ }, output(@tables, qw(--by qos)) =~ m{<(/?body|h1)>}g), 'body h1 h1 /body', 'the pages of --by are one document');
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
