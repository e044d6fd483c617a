# A covering design: few cases, among which every combination of some dimensions' values occurs.
package Fairshare::Covering;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(reduce shuffle);

our @EXPORT_OK = qw(product covering);

# How many cases compete to cover a combination.
my $rivals = 40;

# Every case, as a hash, of dimensions that are given as name => [values].
sub product {
    my ($name, $values, @others) = @_;
    return {} if !defined $name;

    my @cases;
    for my $rest (product(@others)) {
        push @cases, map { +{ %{$rest}, $name => $_ } } @{$values};
    }
    return @cases;
}

sub subsets {
    my ($size, $head, @rest) = @_;
    return [] if $size == 0;
    return    if !defined $head;
    return (map { [ $head, @{$_} ] } subsets($size - 1, @rest)), subsets($size, @rest);
}

sub combinations {
    my ($case, $subsets) = @_;
    return map { join "\t", @{$_}, @{$case}{ @{$_} } } @{$subsets};
}

# Cases in which every `width` values meet, if they do in any. They come from lists in order of
# preference: a later list serves only for the combinations that no case of an earlier one has.
# The choice follows rand.
sub covering {
    my ($width, @lists) = @_;
    my @subsets = subsets($width, sort keys %{ $lists[0][0] });
    my (%covered, @chosen);

    for my $cases (@lists) {
        my %cases_with;
        for my $case (shuffle @{$cases}) {
            for my $combination (grep { !$covered{$_} } combinations($case, \@subsets)) {
                push @{ $cases_with{$combination} }, $case;
            }
        }

        # The rarest go first, since the others are mostly covered on the way.
        for my $combination (sort { @{ $cases_with{$a} } <=> @{ $cases_with{$b} } || $a cmp $b } keys %cases_with) {
            next if $covered{$combination};
            my $best = reduce { @{ $b->[1] } > @{ $a->[1] } ? $b : $a }
                map {
                [ $_, [ grep { !$covered{$_} } combinations($_, \@subsets) ] ]
                }
                grep { defined } @{ $cases_with{$combination} }[ 0 .. $rivals - 1 ];

            $covered{$_} = 1 for @{ $best->[1] };
            push @chosen, $best->[0];
        }
    }
    return @chosen;
}

1;
