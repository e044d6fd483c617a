# Prometheus's text against rows of the CSV. A metric is named after its column, and its labels tell the row.
package Fairshare::Metrics;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(all);

use Fairshare::Clock qw(HOUR);
use Fairshare::Rows  qw(same_value);

our @EXPORT_OK = qw(metric_faults);

my %resource_of = (core => 'cpu', gpu => 'gpu', byte => 'memory');

# The column of a metric, by how much its figures are greater there, and the rows that it has a sample for.
sub meaning {
    my ($name, $rows) = @_;
    my ($column, $unit, $per) = (grep { exists $_->{$name} } @{$rows}) ? $name : $name =~ /^(.*)_(core|gpu|byte)(s|_seconds)$/;
    my @rows = grep { length $_->{ $column // q{} } } @{$rows};

    return $column, 1, @rows if !$unit;
    return $column, ($unit eq 'byte' ? 2**30 : 1) * ($per eq 's' ? 1 : HOUR),
        grep { ($_->{resource} // 'cpu') eq $resource_of{$unit} } @rows;
}

sub has_labels {
    my ($row, %labels) = @_;
    my %cells = (resource => 'cpu', share => $row->{name}, %{$row});
    return all { exists $cells{$_} && ($cells{$_} // q{}) eq $labels{$_} =~ s/^[(]null[)]$//r } keys %labels;
}

# Each sample must have its row's figure, and each row its sample. `prefix` is a pattern for the start
# of the names. `columns` are those that must have a metric.
sub metric_faults {
    my ($text, $rows, $prefix, @columns) = @_;
    my (%samples, %seen, @faults);

    for (grep { !/^#|^fairshare_data_age_seconds/ } split /\n/, $text) {
        my ($name, $labels, $value) = /^fairshare_$prefix(\w+)([{].*[}]|) (\S+)$/ or return "\"$_\" is unknown";
        push @{ $samples{$name} }, [ $labels, $value =~ s/Inf/Infinity/r ];
    }
    for my $name (sort keys %samples) {
        my ($column, $scale, @rows) = meaning($name, $rows);

        for (@{ $samples{$name} }) {
            my ($labels, $value) = @{$_};
            my @found = grep { has_labels($rows[$_], $labels =~ /(\w+)="([^"]*)"/g) } keys @rows;
            my $true  = @found == 1 ? splice(@rows, $found[0], 1)->{$column} : @found . ' rows';

            $value /= $scale if $scale != 1;
            push @faults, "$name$labels: $value, and not $true" if !same_value($value, $true);
        }
        push @faults, "$name lacks " . @rows . ' rows' if @rows;
        $seen{ $column // q{} } = 1;
    }
    return @faults, map { "no metric has $_" } grep { !$seen{$_} } @columns;
}

1;
