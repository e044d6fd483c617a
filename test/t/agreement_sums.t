#!/usr/bin/perl
# The CSV, to which all other outputs are held, has the sums of the jobs themselves. And history adds
# up to report. TEST_SEED chooses other jobs.
use strict;
use warnings;

use List::Util qw(min uniq);
use Test::More;

use Fairshare::Clock   qw(epoch);
use Fairshare::Rows    qw(faultless same_value);
use Fairshare::Site    qw(random_site seed);
use Fairshare::Sources qw(arguments provide);
use Fairshare::Sums    qw(capacity period_sums present_sums wait_sums);
use Fairshare::Test    qw(rows);

# How the rows differ from `sums`, which has each column by the share's name. A sum that is missing is 0.
sub against {
    my ($rows, $sums) = @_;
    my %row    = map { $_->{name} => $_ } @{$rows};
    my @faults = @{$rows} ? () : 'there is no row';

    for my $column (sort keys %{$sums}) {
        for my $name (uniq sort keys %row, keys %{ $sums->{$column} }) {
            my ($got, $true) = ($row{$name}{$column} || 0, $sums->{$column}{$name} // 0);
            push @faults, "$name, $column: $got, and not $true" if !same_value($got, $true);
        }
    }
    return \@faults;
}

sub of_resource {
    my ($rows, $resource) = @_;
    return [ grep { ($_->{resource} // 'cpu') eq $resource } @{$rows} ];
}

sub added_up {
    my ($history) = @_;
    my %sums;

    for my $row (@{$history}) {
        $sums{executing}{ $row->{name} } += $row->{used};
        $sums{pledged}{ $row->{name} }   += $row->{pledged} || 0;
    }
    return \%sums;
}

# Each bucket has the sums of its own time.
sub bucket_faults {
    my ($history, $end, $sums_of) = @_;
    my %rows;

    push @{ $rows{ epoch($_->{bucket}) } }, $_ for @{$history};
    my @edges = ((sort { $a <=> $b } keys %rows), $end);
    return [ map { @{ against($rows{ $edges[ $_ - 1 ] }, { %{ $sums_of->(@edges[ $_ - 1, $_ ]) }{qw(used pledged)} }) } }
            1 .. $#edges ];
}

# A grant pays for what was used at or below its share, from its first day to its last.
sub grant_faults {
    my ($rows, $site, $tree) = @_;
    my %used;

    for my $grant (@{ $site->{grants} }) {
        my $period = [ epoch($grant->{from}), min($site->{now}, epoch("$grant->{to} 23:59:59") + 1) ];
        $used{ $grant->{share} } = period_sums($site, $tree, $grant->{resource}, 0, $period)->{used}{ $grant->{share} };
    }
    return against([ grep { $_->{own} eq 't' } @{$rows} ], { used => \%used });
}

# A month with the end of summer time, parts of days, and a period that the present cuts short.
my @periods = (
    [ '2026-10',                            '1 day',   '2026-10-01',       '2026-11-01' ],
    [ '2026-10-20T07:10..2026-10-28T19:45', '7 hours', '2026-10-20 07:10', '2026-10-28 19:45' ],
    [ '2026-09-01..2026-12-01',             '1 week',  '2026-09-01',       '2026-11-03 14:30' ],
);

sub add_up {
    my (%given)   = @_;
    my $site      = random_site(seed => seed(), jobs => 160, several => $given{several}, strays => 1);
    my $files     = provide('CSV', $site, $given{tree});
    my $tree      = $site->{trees}{ $given{tree} };
    my @resources = $given{several} ? qw(cpu gpu memory) : 'cpu';
    my @input     = arguments($files, qw(zone shares jobs));
    my @counted   = (@input, $given{nodes} ? arguments($files, 'nodes') : (), '--resource', join q{,}, @resources);
    my %capacity  = map { $_ => $given{nodes} ? capacity($site, $_) : 0 } @resources;
    my $name      = join ', ', "$given{tree} tree", grep { $given{$_} } qw(several nodes);

    my @now     = arguments($files, 'now');
    my $present = rows('report', $given{tree} eq 'dated' ? @now : (), @counted);
    faultless(against(of_resource($present, $_), present_sums($site, $tree, $_, $capacity{$_})), "$name: $_ at present")
        for @resources;

    faultless(grant_faults(rows('budget', @now, arguments($files, 'grants'), @input), $site, $tree), "$name: grants");

    for (@periods) {
        my ($period, $bucket, @ends) = @{$_};
        my ($from, $to) = map { epoch($_) } @ends;
        my $report  = rows('report', @now, '--period', $period, @counted);
        my $history = rows('history', @now, '--period', $period, '--bucket', $bucket, @counted);

        for my $resource (@resources) {
            my ($whole, $parts) = map { of_resource($_, $resource) } $report, $history;
            my $sums_of = sub { period_sums($site, $tree, $resource, $capacity{$resource}, [@_]) };
            my $sums    = $sums_of->($from, $to);

            faultless(against($whole, { executing => $sums->{used}, pledged => $sums->{pledged} }),
                "$name: $resource in $period");
            faultless(bucket_faults($parts, $to, $sums_of), "$name: $resource in each $bucket of it");
            faultless(against($whole, added_up($parts)),    "$name: history adds up to the report");
        }
        next if $given{tree} eq 'dated';
        faultless(against(rows('waits', @now, '--period', $period, @input), wait_sums($site, $tree, [ $from, $to ])),
            "$name: waits in $period");
    }
    return;
}

add_up(tree => 'plain', nodes   => 1);
add_up(tree => 'plain', several => 1);
add_up(tree => 'dated');
add_up(tree => 'dated', several => 1, nodes => 1);

my $rows = [ { name => 'a', used => 2 } ];
is(scalar @{ against($rows, { used => { a => 2.00001 } }) },   1, 'a wrong sum is found');
is(scalar @{ against($rows, { used => { a => 2, b => 1 } }) }, 1, 'a missing share is found');
is(scalar @{ against($rows, { used => {} }) }, 1, 'use that no job had is found');

done_testing();
