#!/usr/bin/perl
# A snapshot of a real site's size: 900 users and half a million runs. Its CSV has the sums of sacct's
# lines, and every figure on November's pages is the CSV's. DATA_DIR is the folder of university.tar.xz.
use strict;
use warnings;

use Carp       qw(croak);
use List::Util qw(max min sum0);
use Test::More;

use Fairshare::Answers;
use Fairshare::Clock        qw(HOUR ZONE epoch);
use Fairshare::Page::Shares qw(check_share_page check_split);
use Fairshare::Rows         qw(faultless same_value);
use Fairshare::Test         qw(output read_file run scratch);

my $unpacked = run('tar', '-xJf', "$ENV{DATA_DIR}/university.tar.xz", '-C', scratch(q{}));
BAIL_OUT($unpacked->{err}) if $unpacked->{status};

my ($from, $to) = map { epoch($_) } '2026-11-01', '2026-12-01';
my @input    = ('--site', scratch('university'), '--timezone', ZONE);
my @grants   = ('--grants', scratch('grants.csv'));
my @november = ('report', qw(--period 2026-11 --format html), @grants, @input);
my %subject  = (input => \@input, grants => \@grants, capacity => 1, from => $from, to => $to);

$subject{now} = 0 + read_file(scratch('university/time.txt'));

sub answers {
    my (%more) = @_;
    my $october = Fairshare::Answers->new(%subject, %more, from => epoch('2026-10-01'), to => $from);
    return Fairshare::Answers->new(%subject, %more, before => $october);
}

my $cores = answers();
my $both  = answers(resources => [qw(cpu gpu)]);

# What each user's runs come to in November, by resource.
sub sacct_sums {
    my ($heading, @lines) = split /\n/, read_file(scratch('university/sacct.psv'));
    my @columns = split /[|]/, $heading;
    my (%run, %sums);

    for my $line (@lines) {
        @run{@columns} = split /[|]/, $line, -1;
        next if $run{Start} !~ /^\d+$/;

        my $hours = max(0, min($run{End} =~ /^\d+$/ ? $run{End} : $to, $to) - max($run{Start}, $from)) / HOUR;
        my %held  = map { split /=/ } split /,/, $run{AllocTRES};

        $sums{"$run{Account}/$run{User}"}{cpu} += $hours * ($held{cpu}        // 0);
        $sums{"$run{Account}/$run{User}"}{gpu} += $hours * ($held{'gres/gpu'} // 0);
    }
    return \%sums;
}

my $sums  = sacct_sums();
my @names = $both->names;

cmp_ok(scalar keys %{$sums}, '>', 800, 'sacct has the users');
for my $resource (qw(cpu gpu)) {
    my $reported = sub { $both->use_of($_[0], $resource)->{executing} };
    my $added_up = sub {
        sum0(map { $_->{used} // 0 } grep { defined } @{ $both->series($_[0], $resource) })
    };

    faultless([ grep { !same_value($reported->($_), $sums->{$_}{$resource}) } sort keys %{$sums} ],
        "$resource: report has sacct's sums");
    faultless([ grep { !same_value($added_up->($_), $reported->($_)) } @names ], "$resource: history adds up to report");
}
is(scalar $cores->budgets, 40, 'budget has all grants');
cmp_ok($cores->waits_of('root')->{jobs}, '>', 100_000, "waits has November's jobs");

my %checked;

sub agrees {
    my ($verdict, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;

    $checked{$_} += $verdict->{checked}{$_} for keys %{ $verdict->{checked} };
    return faultless($verdict->{faults}, $name);
}

# The groups are at depth 3, below the root and the faculties.
my @groups = grep { $both->share($_)->{depth} == 3 } @names;

is(scalar @groups, 120, 'the groups');
for my $answers ($cores, $both) {
    my $resources = join q{,}, $answers->resources;
    my @command   = (@november, $answers->counting($answers->resources));
    my $folder    = scratch("pages-$resources");

    agrees(check_share_page(output(@command), $answers), "$resources: November's page");
    output(@command, qw(--split 3 --output), $folder);
    my %verdicts = check_split($folder, $answers, @groups);
    agrees($verdicts{$_}, "$resources: $_") for sort keys %verdicts;
}

ok($checked{$_}, "the pages had figures of the kind \"$_\"") for 'sentence', 'use', 'grant', 'waits', 'row', 'bar', 'tooltip';
note(sum0(values %checked), ' figures were checked');

done_testing();
