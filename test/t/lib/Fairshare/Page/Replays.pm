# The pages and the text of replay, against its CSV.
package Fairshare::Page::Replays;

use strict;
use warnings;

use Exporter   qw(import);
use JSON::PP   qw(decode_json);
use List::Util qw(all any first max uniq);

use Fairshare::Audit;
use Fairshare::Clock            qw(DAY HOUR);
use Fairshare::Figures          qw(claim duration duration_in minute minute_since percent within);
use Fairshare::Page::Scheduling qw(as_in having table_rows);

our @EXPORT_OK = qw(check_replay_page check_replay_text);

# A change of less than half a percent is none.
my $same = 0.005;

my $in_partition = qr/^(?:In partition (\S+), )?/;
my $clause       = qr/(?|with "([^"]*)"|under (\S+?)(?=[:,.]?(?: |$)))/;

sub group {
    my ($rows, $partition) = @_;
    return defined $partition ? [ having($rows, 'partition', $partition) ] : $rows;
}

sub name_of {
    my ($row, $rows) = @_;
    return $row->{policy} if !defined $row->{scenario};
    return uniq(map { @{$_}{qw(policy baseline_policy)} } @{$rows}) > 1 ? "$row->{scenario}, $row->{policy}" : $row->{scenario};
}

sub named {
    my ($rows, $name) = @_;
    return first { name_of($_, $rows) eq $name } @{$rows};
}

# The ends of a range that are not nothing, as the words have them.
sub gain {
    my ($row) = @_;
    my @ends = grep { length && abs > $same } @{$row}{qw(least_gain most_gain)};

    @ends = reverse @ends if all { $_ < 0 } @ends;
    pop @ends if @ends == 2 && $ends[0] * $ends[1] > 0 && uniq(map { abs >= 0.1 ? sprintf '%.0f', 100 * $_ : sprintf '%.2g', $_ } @ends) == 1;
    return map { percent(abs) } @ends;
}

sub candidates {
    my ($rows) = @_;
    return grep { length $_->{least_gain} && $_->{verdict} ne 'loses_jobs' } @{$rows};
}

sub likeness {
    my ($part) = @_;
    return duration($part->{baseline_mean_wait}) if !$part->{observed_mean_wait};
    return duration($part->{baseline_mean_wait}), $part->{baseline_ratio}, duration($part->{observed_mean_wait});
}

sub part_named {
    my ($rows, $name) = @_;
    return length $rows->[0]{by_partition} ? decode_json($rows->[0]{by_partition})->{$name} : group($rows, $name)->[0];
}

sub winner {
    my ($rows, $name, $is_range) = @_;
    my $row = named($rows, $name);
    my $is_clear = all { $_ == $row || ($is_range ? $_->{most_gain} < $row->{least_gain} : $_->{most_gain} <= $row->{least_gain}) } candidates($rows);

    return as_in($name), $is_range ? () : duration($row->{mean_wait}), gain($row),
        claim($row->{verdict} eq 'best' && $is_clear, 'it is not the winner');
}

sub undecided {
    my ($rows, @names) = @_;
    return (map { (as_in($_), gain(named($rows, $_))) } @names), claim(!having($rows, 'verdict', 'best'), 'there is a winner');
}

# A sentence on free room is about the partition of the one before it.
sub sentence_rules {
    my ($run) = @_;
    my $last_told;

    return (
        qr/${in_partition}[Tt]he replay under \S+ gives/ => sub { likeness($last_told = group(@_)->[0]) },
        qr/^In partition (\S+) it gives/                 => sub { likeness($last_told = part_named(@_)) },
        qr/^Of the real waiting/                         => sub { percent($last_told->{beside_free_room}) },
        qr/${in_partition}[Tt]he mean wait is shortest $clause(, wherever)?/ => sub { winner(group(@_[ 0, 1 ]), @_[ 2, 3 ]) },
        qr/^It is as short $clause/ => sub { as_in($_[1]) },
        qr/${in_partition}[Nn]o winner .* overlap: $clause .*, and $clause/ => sub { undecided(group(@_[ 0, 1 ]), @_[ 2, 3 ]) },
        qr/${in_partition}[Nn]o winner .* sure: $clause/                    => sub { undecided(group(@_[ 0, 1 ]), $_[2]) },
        qr/${in_partition}[Nn]o other/ => sub { claim(!any(sub { $_->{most_gain} > $same }, candidates(group(@_))), 'one does') },
        qr/${in_partition}[Tt]he replay $clause cannot win/ => sub {
            my $row = named(group(@_[ 0, 1 ]), $_[2]);
            return as_in($_[2]), $row->{unstarted} || (), claim($row->{verdict} eq 'loses_jobs', 'all its jobs start');
        },
        qr/${in_partition}\S+ jobs? never starts? in the baseline/ => sub { (having(group(@_), 'verdict', 'baseline'))[0]{unstarted} },
        qr/^"?((?:add|remove) .*?)"? has \d/ => sub { return as_in($_[1]), as_in((having($_[0], 'scenario', $_[1]))[0]{meaning}) },
        qr/^This is a replay/                => sub { return $_[0][0]{jobs}, $run->{size} },
        qr/^The jobs were submitted/         => sub { return minute($run->{first}), minute($run->{final}) },
        qr/^Made at/                         => sub { minute_since($^T) },
    );
}

# A wait of over twice the baseline's does not set the scale, and the others then stop at four fifths of the bar.
sub bar_length {
    my ($rows, $wait) = @_;
    my $usual  = max $rows->[0]{baseline_mean_wait}, defined $rows->[0]{scenario} && $rows->[0]{observed_mean_wait} || 0;
    my @waits  = map  { $_->{mean_wait} || 0 } @{$rows};
    my @scaled = grep { $usual == 0 || $_ <= 2 * $usual } @waits;
    my $full   = max $usual, @scaled;

    return $full > 0 ? $wait / $full / (@scaled < @waits ? 1.25 : 1) : 0;
}

# The part of the waits that is in each band.
sub bands {
    my @waits = @_;
    my @parts = (0) x 5;

    for my $wait (@waits) {
        $parts[ grep { $wait > $_ } 60, HOUR, 6 * HOUR, DAY ] += 1 / @waits;
    }
    return @parts;
}

sub check_bands {
    my ($audit, $cell, @parts) = @_;
    my @spans = $cell->find('span');

    for my $band (keys @spans) {
        $audit->agree('band', $spans[$band]->take_attribute('title'),                   percent($parts[$band]));
        $audit->agree('band', $spans[$band]->take_attribute('style') =~ s/width:|%//gr, within(100 * $parts[$band], 0.005));
    }
    return;
}

sub utilization {
    my ($row, $resource) = @_;
    my $part = $row->{"${resource}_utilization"} // decode_json($row->{other_utilization})->{$resource};
    return length $part ? percent($part) : ();
}

sub check_likenesses {
    my ($audit, $rows, $section) = @_;

    for (table_rows(@{$section})) {
        my ($name, undef, $cells) = @{$_};
        my $part = part_named($rows, $name);

        $audit->bar($name, $cells->[-1], $part->{beside_free_room} || 0);
        $audit->cells(
            "likeness: $name", $cells, $part,
            qr/^Observed$/ => sub { duration($_[0]{observed_mean_wait}) },
            qr/^Replayed$/ => sub { map { duration($_) } grep { length } $_[0]{baseline_mean_wait} },
            qr/^Ratio$/    => sub { $_[0]{baseline_ratio} },
            qr/free room$/ => sub { map { percent($_) } grep { length } $_[0]{beside_free_room} },
        );
    }
    return;
}

# The observed waits, and a baseline that was not asked for, are no rows of their own.
sub row_shown {
    my ($rows, $name) = @_;
    my %blank = map { $_ => q{} } keys %{ $rows->[0] };

    return { %blank, map { $_ => $rows->[0]{"observed_$_"} } qw(mean_wait median_wait p95_wait) } if $name eq 'observed';
    return named($rows, $name) // { %blank, mean_wait => $rows->[0]{baseline_mean_wait} };
}

sub check_waits {
    my ($audit, $rows, $section, $run) = @_;

    for (table_rows(@{$section})) {
        my ($name, undef, $cells) = @{$_};
        my @parts = bands(@{ $run->{waits}{$name} // [] });

        $audit->cells(
            (defined $rows->[0]{scenario} ? 'scenario' : 'policy') . ": $name", $cells, row_shown($rows, $name),
            qr/^Mean [(]/    => sub { duration_in($_[1], $_[0]{mean_wait}) },
            qr/^Median/      => sub { duration_in($_[1], $_[0]{median_wait}) },
            qr/^95% within/  => sub { duration_in($_[1], $_[0]{p95_wait}) },
            qr/^Longest/     => sub { duration_in($_[1], $_[0]{max_wait}) },
            qr/^Slowdown$/   => sub { $_[0]{bounded_slowdown} },
            qr/^Busy$/       => sub { map { percent($_) } grep { length } $_[0]{utilization} },
            qr/^Never start/ => sub { $_[0]{unstarted} || () },
            qr/^Against/     => sub { $audit->bar('wait', $_[2], bar_length($rows, $_[0]{mean_wait} || 0)); gain($_[0]) },
            qr/^Nodes$/           => sub { $_[0]{nodes} },
            qr/^Within a minute$/ => sub { percent($parts[0]) },
            qr/^Over a day$/      => sub { percent($parts[-1]) },
            qr/^Jobs by their/    => sub { check_bands($audit, $_[2], @parts) },
            qr/^[a-z]/            => \&utilization,
        );
    }
    return;
}

# Both return the verdict of Fairshare::Audit. `run` has the `first` and `final` submission. For the
# page of the policies it also has the machine's `size`, and the `waits` of the jobs under each.
sub check_replay_page {
    my ($html, $rows, $run) = @_;
    my $audit = Fairshare::Audit->new($html);

    for my $section ($audit->sections) {
        my $heading = $section->[0]->text;
        my $group   = group($rows, $heading =~ /in partition (\S+)/);

        $audit->agree('scenario', $section->[0]->take_text, $group->[0]{jobs}) if $heading =~ /^Waits of/;
        check_likenesses($audit, $rows, $section)    if $heading =~ /^How well/;
        check_waits($audit, $group, $section, $run) if $heading =~ /^Waits|^How long/;
    }

    my @rules = sentence_rules($run);
    $audit->sentences($_, $rows, @rules) for $audit->page->find('p');
    return $audit->verdict;
}

# Its sentences, that is: the tables are the rows themselves.
sub check_replay_text {
    my ($text, $rows) = @_;
    my @lines = grep { !/[|]|^-|^$|^(?:Note:|Jobs submitted|On \d)/ } split /\n/, $text;
    my $audit = Fairshare::Audit->new(join q{}, '<body>', (map { '<p>' . s/^ +//r . '</p>' } @lines), '</body>');
    my $group = $rows;
    my @rules = (
        qr/^Waits of \d+ jobs?(?: in partition ([^,]+))?,/ => sub { ($group = group(@_))->[0]{jobs} },
        sentence_rules({}),
        qr/^(.*) is (?:the same|longer|up to .*|\d.*)$/ => sub { return as_in($_[1]), gain(named($group, $_[1])) },
    );

    $audit->sentences($_, $rows, @rules) for $audit->page->find('p');
    return $audit->verdict;
}

1;
