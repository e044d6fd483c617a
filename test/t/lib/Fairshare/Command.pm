# All that a user sees of a run of the command, as a list of lines for is_deeply: what it prints, and then its messages.
package Fairshare::Command;

use strict;
use warnings;

use Carp     qw(croak);
use Exporter qw(import);

use Fairshare::Test qw(csv_rows fairshare rows scratch);

our @EXPORT_OK = qw(fault messages told printed picked cells seen uses at_present in_november heading);

my $FAULTS = 'test/data/faults/';

# The path of a file that was once read wrongly.
sub fault {
    my ($name) = @_;
    return $FAULTS . $name;
}

# A result's messages, without the program's name and the files' folders, and its status unless that is 0.
# Tests override their own settings, and the warning of that is left out.
sub messages {
    my ($result) = @_;
    my $folder   = scratch(q{});
    my @lines    = map { s/^fairshare: //r =~ s/\Q$folder\E|\Q$FAULTS\E//gr } split /\n/, $result->{err};

    push @lines, "exit $result->{status}"   if $result->{status};
    push @lines, "signal $result->{signal}" if $result->{signal};
    return grep { !/the last one holds$/ } @lines;
}

# The messages alone.
sub told {
    my @arguments = @_;
    return [ messages(fairshare(@arguments)) ];
}

# The lines of the output, and the messages.
sub printed {
    my @arguments = @_;
    my $result    = fairshare(@arguments);
    return [ split(/\n/, $result->{out}), messages($result) ];
}

# A line for each row, with the cells of some columns: "name,used" gives "astro,240".
sub picked {
    my ($columns, @rows) = @_;
    my @names = split /,/, $columns;

    for my $row (@rows) {
        exists $row->{$_} or croak "there is no column $_, only @{[ sort keys %{$row} ]}" for @names;
    }
    return map { join q{,}, @{$_}{@names} } @rows;
}

# Such lines of the command's rows, whatever it warns of.
sub cells {
    my ($columns, @arguments) = @_;
    return [ picked($columns, @{ rows(@arguments) }) ];
}

# Such lines, and the messages.
sub seen {
    my ($columns, @arguments) = @_;
    my $result = fairshare(@arguments, qw(--format csv));
    return [ picked($columns, @{ csv_rows($result->{out}) }), messages($result) ];
}

# The first line of the CSV.
sub heading {
    my @arguments = @_;
    return fairshare(@arguments, qw(--format csv))->{out} =~ s/\n.*//sr;
}

# NAME=EXECUTING[+QUEUED] for each share of a report that has any of its own, and the messages.
sub uses {
    my @options = @_;
    my $result  = fairshare('report', @options, qw(--format csv));
    my (%executing, %queued);

    for my $row (@{ csv_rows($result->{out}) }) {
        $executing{ $row->{name} }   += $row->{executing};
        $executing{ $row->{parent} } -= $row->{executing};
        $queued{ $row->{name} }      += $row->{queued};
        $queued{ $row->{parent} }    -= $row->{queued};
    }
    my @names = grep { length && ($executing{$_} || $queued{$_}) } keys %executing;
    return [ (sort map { "$_=$executing{$_}" . ($queued{$_} ? "+$queued{$_}" : q{}) } @names), messages($result) ];
}

# The same in the tree of the faults' files.
sub at_present {
    my @options = @_;
    return uses('--shares', fault('tree.psv'), @options);
}

# ... and in the month of their jobs.
sub in_november {
    my @options = @_;
    return at_present(qw(--period 2026-11 --now 2026-12-05), @options);
}

1;
