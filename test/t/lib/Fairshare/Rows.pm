# Whether two answers, each a list of hashes, are the same.
package Fairshare::Rows;

use strict;
use warnings;

use Exporter     qw(import);
use List::Util   qw(min uniq);
use Scalar::Util qw(looks_like_number);
use Test::More;

use Fairshare::Clock qw(epoch);

our @EXPORT_OK = qw(same_value differences faultless);

# Numbers may differ by rounding, and times in how they are written. What is unknown equals no number.
sub same_value {
    my ($got, $expected) = @_;

    ($got, $expected) = map { $_ // q{} } $got, $expected;
    return 1                               if $got eq $expected;
    return epoch($got) == epoch($expected) if 2 == grep { /^\d{4}-\d\d-\d\d[ T][\d:.+-]+$/ } $got, $expected;
    return 0                               if 2 != grep { looks_like_number($_) && !/inf|nan/i } $got, $expected;
    return abs($got - $expected) <= 1e-9 * (1 + abs $expected);
}

# A line for each cell that differs. Two answers without rows show nothing, and so differ too.
sub differences {
    my ($got, $expected) = @_;
    my @faults;

    return sprintf '%d rows, and not %d', scalar @{$got}, scalar @{$expected} if @{$got} != @{$expected};
    return 'there is no row' if !@{$got};
    for my $number (keys @{$got}) {
        my ($one, $other) = ($got->[$number], $expected->[$number]);

        for my $column (uniq sort map { keys %{$_} } $one, $other) {
            next if exists $one->{$column} && exists $other->{$column} && same_value($one->{$column}, $other->{$column});
            push @faults, sprintf 'row %d (%s), %s: "%s", and not "%s"', $number + 1, $other->{name} // q{}, $column,
                map { $_->{$column} // q{} } $one, $other;
        }
    }
    return @faults;
}

# A test that there are no faults. It shows the first few.
sub faultless {
    my ($faults, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return ok(!@{$faults}, $name) || diag(join "\n", @{$faults}[ 0 .. min($#{$faults}, 7) ], @{$faults} . ' in all');
}

1;
