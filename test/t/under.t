#!/usr/bin/perl
# With --under, no format and no warning names a share outside the subtree, whatever the source and however dirty its jobs.
use strict;
use warnings;

use List::Util qw(uniq);
use Test::More;

use Fairshare::Covering qw(covering product);
use Fairshare::Site     qw(odd_jobs random_site seed);
use Fairshare::Sources  qw(arguments provide);
use Fairshare::Test     qw(fairshare);

my $clean = random_site(seed => seed(), jobs => 120, several => 1);
my $site  = { %{$clean}, jobs => [ @{ $clean->{jobs} }, odd_jobs(@{ $clean->{jobs} }) ] };

# Each form, and what it is given beside the shares and the jobs.
my %parts = (
    'report'                                     => 'nodes',
    'report --resource cpu,gpu --by partition'   => 'nodes',
    'report --period 2026-10 --resource cpu,gpu' => 'nodes',
    'report --period 7d --compare 2026-10'       => 'nodes',
    'waits --by size --bucket 1week'             => q{},
    'history --period 2026-10'                   => q{},
    'check --fraction 1'                         => 'nodes',
    'waits --period 2026-10'                     => q{},
    'efficiency --period 2026-10'                => q{},
    'efficiency --period 2026-10 --worst 5'      => q{},
    'budget'                                     => 'grants',
    'budget --before 9y'                         => 'grants',
    'invoice --period 2026-10'                   => 'prices',
    'queue'                                      => 'nodes',
);

# No share moves into physics or out of it. Its parent may be named.
my %own = map { $_ => 1 } 'science', map { split m{/} } grep { /^physics/ } map { $_->{name} } @{ $site->{trees}{plain} };
my $others = join q{|}, map { quotemeta } grep { length && !$own{$_} } uniq map { @{$_}{qw(account user)} } @{ $site->{jobs} };

my @cases = product(
    source => [ 'CSV', 'sacct', 'snapshot', 'loaded snapshot', 'plain table' ],
    tree   => [qw(plain dated)],
    form   => [ sort keys %parts ],
    format => [qw(text csv json html prometheus)],
);
my %provided;

sub named_in {
    my ($case, @more) = @_;
    my $provided = $provided{"@{$case}{qw(source tree)}"} //= provide($case->{source}, $site, $case->{tree});
    local $ENV{PGOPTIONS} = "-c search_path=$provided->{schema}";
    my @input  = arguments($provided, qw(zone now shares), split(q{ }, $parts{ $case->{form} }), 'jobs');
    my $result = fairshare(split(q{ }, $case->{form}), @input, '--format', $case->{format}, @more);

    return "the error $result->{err}" if $result->{status} > 1;
    return join q{ }, uniq "$result->{out}$result->{err}" =~ /\b($others)\b/g;
}

like(named_in({ %{ $cases[0] }, form => 'report' }), qr/^(?!the error).*fluids/, 'without it, others are named');
srand seed();
for my $case (covering(2, \@cases, [])) {
    is(named_in($case, qw(--under physics)), q{}, join ', ', @{$case}{qw(form format source tree)});
}

done_testing();
