# The sentences of a page about shares, and the true values of their figures.
package Fairshare::Page::Findings;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(any max min sum0 uniq);

use Fairshare::Clock   qw(epoch);
use Fairshare::Figures qw(claim day duration minute minute_since percent period);

our @EXPORT_OK = qw(finding_rules outlook waits_figures);

sub the_period {
    my ($answers) = @_;
    return period(@{$answers}{qw(from to)});
}

sub totals {
    my ($answers) = @_;
    my @true = $answers->{present} ? minute($answers->{now}) : the_period($answers);

    for my $resource ($answers->resources) {
        my ($used, $pledged) = map { $answers->total($_, $resource) } qw(executing pledged);
        my $has_whole = defined $answers->{top} ? $pledged > 0 : $answers->{capacity};
        push @true, $used, $has_whole ? (percent($used / $pledged), $pledged) : ();
    }
    return @true;
}

sub division {
    my ($answers, $unit) = @_;
    my $row = $answers->ask(qw(report --utilization), $answers->over_period, $answers->counting($answers->resource_in($unit)))->[0];

    return @{$row}{qw(total used down planned_down idle)} if !defined $answers->{top};
    return @{$row}{qw(total down planned_down)}, $row->{total} - $row->{down} - $row->{planned_down};
}

sub is_greatest {
    my ($name, $measure, @names) = @_;
    return claim((any { $_ eq $name } @names) && $measure->($name) >= max(map { $measure->($_) } @names) - 1e-6,
        'another is first');
}

sub heaviest {
    my ($answers, $name, $resource) = @_;
    ($resource) = $answers->resources if !$resource;
    my $used       = sub { $answers->use_of($_[0], $resource)->{executing} };
    my $whole      = defined $answers->{top} ? $answers->share($answers->{top})->{percent} : 100;
    my $part       = $answers->share($name)->{percent};

    return percent($used->($name) / $answers->total('executing', $resource)), $part > 0 ? percent($part / $whole) : (),
        is_greatest($name, $used, $answers->groups);
}

sub strays {
    my ($answers, $unit, $name) = @_;
    my $resource = $answers->resource_in($unit);
    my $used     = sub { $answers->use_of($_[0], $resource)->{executing} };

    return percent(sum0(map { $used->($_) } $answers->strays) / $answers->total('executing', $resource)),
        is_greatest($name // '(no share)', $used, $answers->strays);
}

sub excess {
    my ($answers, $name, $resource) = @_;
    my $row = $answers->use_of($name, $resource);
    return $row->{executing} - $row->{pledged};
}

# The groups that are further than a tenth from their pledges.
sub far_groups {
    my ($answers, $resource) = @_;
    return grep { abs excess($answers, $_, $resource) > $answers->use_of($_, $resource)->{pledged} / 10 } $answers->groups;
}

sub gap {
    my ($answers, $kind, $name, $amount) = @_;
    my $resource = $answers->resource_in($amount);
    my $gap      = sub { excess($answers, $_[0], $resource) * ($kind eq 'excess' ? 1 : -1) };

    return $gap->($name), $answers->use_of($name, $resource)->{pledged},
        is_greatest($name, $gap, far_groups($answers, $resource));
}

sub no_gap {
    my ($answers, $unit) = @_;
    my @groups = $answers->groups;
    return scalar @groups, percent(0.1), claim(!far_groups($answers, $answers->resource_in($unit)), 'one is further');
}

sub served {
    my ($answers, $how, $name, $resource) = @_;
    ($resource) = $answers->resources if !$resource;
    my @pledged = grep { $answers->use_of($_, $resource)->{pledged} > 0 } $answers->groups;
    my $ratio   = sub { 1 + excess($answers, $_[0], $resource) / $answers->use_of($_[0], $resource)->{pledged} };

    return percent($ratio->($name)), is_greatest($name, sub { $ratio->($_[0]) * ($how eq 'best' ? 1 : -1) }, @pledged);
}

# One of several resources has all that in one sentence.
sub clause {
    my ($answers, $unit, $words) = @_;
    my $resource = $answers->resource_in($unit);
    my ($heaviest) = $words =~ /^the most \w+ to (.+) [(]/;
    my @served     = $words =~ /^the (\w+) served is (.+), with/;
    my ($name, $side) = $words =~ /^(.+) is furthest (\w+)/;

    return heaviest($answers, $heaviest, $resource) if defined $heaviest;
    return served($answers, @served, $resource)     if @served;
    return no_gap($answers, $unit)                  if !defined $name;

    my (undef, @rest) = gap($answers, $side eq 'over' ? 'excess' : 'shortfall', $name, $unit);
    return $answers->use_of($name, $resource)->{executing}, @rest;
}

sub clauses {
    my ($answers, $unit, $words) = @_;
    return map { clause($answers, $unit =~ s/^Core/core/r, $_) } split /; /, $words;
}

sub change {
    my ($answers, $words) = @_;
    my @directions = $words =~ /((?:no )?higher|lower)/g;
    my (@parts, @amounts);

    for my $resource (sort { $a cmp $b } $answers->resources) {
        my ($used, $previous) = map { $_->total('executing', $resource) } $answers, $answers->{before};
        my $direction = ('no higher', 'higher', 'lower')[ $used <=> $previous ];

        push @parts, $previous && $used != $previous ? percent(abs($used / $previous - 1)) : (), claim(shift(@directions) eq $direction, $direction);
        push @amounts, $previous;
    }
    return @parts, the_period($answers->{before}), @amounts;
}

sub movers {
    my ($answers, $words) = @_;
    my @true;

    while ($words =~ /(rose|fell) most for (.+?), by \S+ (\S+)/g) {
        my ($sign, $name, $resource) = ($1 eq 'rose' ? 1 : -1, $2, $answers->resource_in("$3"));
        my $change = sub { $sign * ($answers->use_of($_[0], $resource)->{executing} - $answers->previous($_[0], $resource)) };
        push @true, $change->($name), is_greatest($name, $change, $answers->groups);
    }
    return @true;
}

sub longest_waits {
    my ($answers, $name) = @_;
    my $mean = sub { ($answers->waits_of($_[0]) // {})->{mean_wait} || 0 };
    return duration($mean->($name)), $answers->waits_of($name)->{jobs}, is_greatest($name, $mean, $answers->groups);
}

# What a row of `budget` comes to, in the words of the page.
sub outlook {
    my ($answers, $row) = @_;
    my ($from,    $to)  = map { length ? epoch($_) : undef } @{$row}{qw(valid_from valid_to)};

    return 'not known'    if $row->{used} eq q{};
    return 'begins'       if defined $from && $from >= $answers->{to};
    return 'used up'      if $row->{used} >= $row->{granted};
    return 'has ended'    if defined $to             && $to <= $answers->{to};
    return 'not known'    if $row->{runs_out} eq q{} && $row->{remaining} eq q{};
    return 'lasts'        if $row->{runs_out} eq q{};
    return 'running jobs' if length $row->{remaining} && $row->{remaining} <= 0;
    return 'runs out';
}

sub grants {
    my ($answers, $outlook) = @_;
    return grep { outlook($answers, $_) =~ /^(?:$outlook)$/ } $answers->budgets;
}

sub is_among {
    my ($answers, $name, $unit, @rows) = @_;
    return claim((any { $_->{name} eq $name && $_->{resource} eq $answers->resource_in($unit) } @rows), 'it is another grant');
}

sub next_to_run_out {
    my ($answers, $name, $unit) = @_;
    my @rows  = grants($answers, 'runs out|running jobs');
    my $first = min(map { epoch($_->{runs_out}) } @rows) // 0;

    return day($first), is_among($answers, $name, $unit, grep { epoch($_->{runs_out}) == $first } @rows);
}

sub other_use {
    my ($answers, $name, $unit) = @_;
    return map { $_->{other} }
        grep { $_->{name} eq $name && $_->{resource} eq $answers->resource_in($unit) } $answers->budget_rows;
}

# Those of the sentence about a row of `waits`.
sub waits_figures {
    my ($row) = @_;
    my @lengths = $row->{jobs} > 1 ? @{$row}{qw(median_wait p95_wait)} : $row->{max_wait};

    return $row->{jobs} || (), (map { $_ ? duration($_) : () } @lengths), $row->{waiting} || ();
}

sub starved {
    my ($answers, $when) = @_;
    return scalar(uniq map { $_->{name} } $answers->alerts) || (), $when ? minute($answers->{now}) : ();
}

# For Fairshare::Audit's sentences, with Fairshare::Answers as the facts.
sub finding_rules {
    return (
        qr/of its grants, (.+) also used (.+)/               => \&other_use,
        qr/^The nodes had \S+ (.+?): /                       => \&division,
        qr/^((?:Core|G)[\w -]*): (.*)/                       => \&clauses,
        qr/^The (best|least) served is (.+), with/           => \&served,
        qr/^Use was (.*) than/                               => \&change,
        qr/^It ((?:rose|fell) .*)/                           => \&movers,
        qr/^The solid line/                                  => sub { the_period($_[0]{before}) },
        qr/^Compared with/                                   => sub { map { minute($_) } @{ $_[0]{before} }{qw(from to)} },
        qr/^The longest waits were those of (.+): /          => \&longest_waits,
        qr/ (?:used|using) -?\d/                             => \&totals,
        qr/^The most \w+ to (.+?): /                         => \&heaviest,
        qr/of the (.+) belong to no share.*?(?:"(.*)")?[.]$/ => \&strays,
        qr/^The largest (\w+) is that of (.+?): (.*)/        => \&gap,
        qr/^All .* of their pledges of (.*)/                 => \&no_gap,
        qr/^Of .* are used up/                    => sub { return scalar grants($_[0], '.*'), scalar grants($_[0], 'used up') },
        qr/^The (.+) granted to (.+) are used up/ => sub { is_among(@_[ 0, 2, 1 ], grants($_[0], 'used up')) },
        qr/^No grant is used up/                  => sub { claim(!grants($_[0], 'used up'), 'one is') },
        qr/^It is not known what is left/         => sub { scalar grants($_[0], 'not known') },
        qr/^Running jobs may use the rest of (.+) granted to (.+)[.]/ =>
            sub { is_among(@_[ 0, 2, 1 ], grants($_[0], 'running jobs')) },
        qr/^At the recent rate, (.+) runs out of (.+) on/ => \&next_to_run_out,
        qr/are set to run out/                            => sub { scalar grants($_[0], 'runs out|running jobs') },
        qr/^(?:In|On|From) .*\d, .* started/              => sub { return the_period($_[0]), waits_figures($_[0]->all_waits) },
        qr/jobs? (?:that )?started/                       => sub { waits_figures($_[0]->all_waits) },
        qr/ starved( at)?/                                => \&starved,
        qr/^(?:In|On|From) [^,]*\d[.]$/                   => \&the_period,
        qr/^(?:Period:|Past use is from)/                 => sub { return minute($_[0]{from}), minute($_[0]{to}) },
        qr/^Made at/                                      => sub { minute_since($^T) },
        qr/^These shares have work queued/                => sub { minute($_[0]{now}) },
        qr/^As of/                                        => sub { minute($_[0]{to}) },
    );
}

1;
