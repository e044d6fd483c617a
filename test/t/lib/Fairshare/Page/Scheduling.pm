# The pages of queue and replay, against their CSV.
package Fairshare::Page::Scheduling;

use strict;
use warnings;

use Exporter   qw(import);
use JSON::PP   qw(decode_json);
use List::Util qw(max min uniq);

use Fairshare::Audit;
use Fairshare::Clock   qw(DAY HOUR epoch wall);
use Fairshare::Figures qw(claim duration duration_in figures_in literally minute percent within);

our @EXPORT_OK = qw(check_queue_page check_policy_page check_scenario_page);

# How the page of the queue words each reason.
my %reason_of = (
    'can start now'                     => q{},
    'first in line, for lack of room'   => 'resources',
    'behind other jobs'                 => 'priority',
    'stopped by a limit'                => 'limit',
    "held back by its array's throttle" => 'array_limit',
    'waiting for other jobs'            => 'dependency',
    'not to begin yet'                  => 'begin_time',
    'waiting for a licence'             => 'licence',
    'held back by something else'       => 'unknown',
    'kept out by a reservation or maintenance' => 'reservation',
    'held'                              => 'held',
    'refused by its partition'          => 'partition',
    'too large for any node that is up' => 'no_node',
);

# Each row of the tables in some elements, as its name, the remark beside that, and its cells.
sub table_rows {
    my @elements = @_;
    my @rows;

    for my $row (map { $_->children('tr') } map { $_->find('tbody') } @elements) {
        my ($head, @cells) = $row->children('td');
        my ($remark) = map { $_->take_text } $head->find('small');
        push @rows, [ $head->take_text =~ s/ $//r, $remark, \@cells ];
    }
    return @rows;
}

sub having {
    my ($rows, $column, $value) = @_;
    return grep { $_->{$column} eq $value } @{$rows};
}

sub short_time {
    my ($time) = @_;
    return defined $time ? literally(wall($time, '%e %b %R') =~ s/^ //r) : ();
}

sub planned_starts {
    my @rows = @_;
    return map { epoch($_->{planned_start}) } grep { length $_->{reason} && length $_->{planned_start} } @rows;
}

sub check_reasons {
    my ($audit, $rows, $section) = @_;

    for (table_rows(@{$section})) {
        my ($words, undef, $cells) = @{$_};
        my $jobs = having($rows, 'reason', $reason_of{$words});

        $audit->bar($words, $cells->[0], $jobs / @{$rows});
        $audit->cells("reason: $words", $cells, undef, qr/^Jobs$/ => sub { return $jobs, percent($jobs / @{$rows}) });
    }
    return;
}

sub check_counts {
    my ($audit, $rows, $section, $column) = @_;

    for (table_rows(@{$section})) {
        my ($name, undef, $cells) = @{$_};
        my @own = having($rows, $column, $name eq '(none)' ? q{} : $name);

        $audit->cells(
            "count: $name", $cells, undef,
            qr/^Jobs$/               => sub { scalar @own },
            qr/^Can start now$/      => sub { scalar having(\@own, 'starts_now', 'true') },
            qr/^Next planned start$/ => sub { short_time(min planned_starts(@own)) },
        );
    }
    return;
}

sub forecast {
    my ($row) = @_;
    return if $row->{basis} ne 'history' || $row->{reason} eq q{} || $row->{p50} eq q{};
    return map { short_time(epoch($_)) } grep { length } @{$row}{qw(p50 p10 p90)};
}

sub as_in {
    my ($text) = @_;
    return map { literally($_) } figures_in($text);
}

# Each job, or all the tasks of an array: its name, the row that is shown, and all its rows.
sub folded {
    my @rows = @_;
    my (@folds, %of_array);

    for my $row (@rows) {
        my ($array) = $row->{job_id} =~ /^(\d+)[_[]\d/;
        my $tasks = defined $array ? $of_array{$array} //= [] : [];

        push @folds, [ $array, $tasks ] if !@{$tasks};
        push @{$tasks}, $row;
    }
    return map { fold(@{$_}) } @folds;
}

sub fold {
    my ($array, $tasks) = @_;
    my ($shown) = (having($tasks, 'starts_now', 'false'), @{$tasks});
    return { name => @{$tasks} > 1 ? $array : $shown->{job_id}, row => $shown, tasks => $tasks };
}

sub why_it_waits {
    my ($row, $tasks) = @_;
    my $starting = having($tasks, 'starts_now', 'true');
    my @own      = as_in($row->{detail});

    return @own if @{$tasks} == 1;
    return scalar @{$tasks}, $starting == @{$tasks} ? () : ($starting || (), as_in($row->{job_id})), @own;
}

sub schedulers_word {
    my ($row) = @_;
    return if length $row->{scheduler_reason} && index($row->{detail}, qq{"$row->{scheduler_reason}"}) >= 0;
    return as_in($row->{scheduler_reason}), map { short_time(epoch($_)) } grep { length } $row->{scheduler_start};
}

sub check_jobs {
    my ($audit, $rows, $section) = @_;
    my @shown = table_rows(@{$section});
    my @folds = folded(@{$rows});

    $audit->holds("@{[ map { $_->[0] } @shown ]}" eq "@{[ map { $_->{name} } @folds ]}", 'the jobs are others') or return;
    for my $number (keys @shown) {
        $audit->cells(
            "job: $shown[$number][0]", $shown[$number][2], $folds[$number]{row},
            qr/^Priority$/      => sub { $_[0]{priority} },
            qr/^Planned start$/ => sub { short_time(planned_starts($_[0])) },
            qr/^Forecast$/      => \&forecast,
            qr/^Why it waits$/  => sub { return why_it_waits($_[0], $folds[$number]{tasks}), schedulers_word($_[0]) },
        );
    }
    return;
}

sub stuck {
    my ($rows) = @_;
    return having($rows, 'needs_action', 'true');
}

sub stuck_figures {
    my ($fold) = @_;
    my $tasks = @{ $fold->{tasks} };
    return as_in($fold->{name}), $tasks > 1 ? $tasks : (), as_in($fold->{row}{detail});
}

# The sign that opens the rest of the list counts what is behind it.
sub check_stuck {
    my ($audit, $rows, $section) = @_;

    $audit->agree('more', $_->children('summary') ? ($_->children('summary'))[0]->take_text : q{}, scalar(() = $_->find('li')))
        for grep { $_->tag eq 'details' } @{$section};
    return $audit->agree(
        'job',
        join(q{ }, map { $_->take_text } map { $_->find('li') } @{$section}),
        map { stuck_figures($_) } folded(stuck($rows))
    );
}

sub commonest {
    my ($rows, $words) = @_;
    my $most = max map { scalar having($rows, 'reason', $_) } grep { length } uniq map { $_->{reason} } @{$rows};
    return $most, claim(having($rows, 'reason', $reason_of{$words}) == $most, 'it is another reason');
}

# Each of these three returns the verdict of Fairshare::Audit. `rows` are the CSV's.
sub check_queue_page {
    my ($html, $rows, $now) = @_;
    my $audit = Fairshare::Audit->new($html);

    for my $section ($audit->sections) {
        my $heading = $section->[0]->text;

        check_stuck($audit, $rows, $section)                         if $heading eq 'Jobs that need attention';
        check_reasons($audit, $rows, $section)                       if $heading eq 'Why they wait';
        check_counts($audit, $rows, $section, $heading =~ s/^By //r) if $heading =~ /^By /;
        check_jobs($audit, $rows, $section)                          if $heading eq 'The jobs';
    }
    $audit->sentences(
        $_, $rows,
        qr/^At /                      => sub { return minute($now), @{$rows} || (), having($rows, 'starts_now', 'true') || () },
        qr/^The most common.*"(.*)"/  => \&commonest,
        qr/until someone acts/        => sub { scalar stuck($rows) },
        qr/the last planned start is/ =>
            sub { return minute(max planned_starts(@{$rows})), having($rows, 'planned_start', q{}) || () },
        qr/^Made at/ => sub { minute($now) },
    ) for $audit->page->find('p');
    return $audit->verdict;
}

# A change of less than half a percent is none.
sub change {
    my ($wait, $base) = @_;
    return $base > 0 && abs($wait / $base - 1) > 0.005 ? percent(abs($wait / $base - 1)) : ();
}

sub against {
    my ($audit, $cell, $wait, $base, $longest) = @_;
    $audit->bar('wait', $cell, $longest > 0 ? $wait / $longest : 0);
    return change($wait, $base);
}

sub shortest {
    my ($rows, $base, @named) = @_;
    my $least = min map { $_->{mean_wait} } @{$rows};
    return duration($least), change($least, $base->{mean_wait}),
        claim(@named && $named[0]{mean_wait} == $least, 'it is another');
}

sub none_shorter {
    my ($rows, $base) = @_;
    return claim(!change(min(map { $_->{mean_wait} } @{$rows}), $base->{mean_wait}), 'one does');
}

sub origin_rules {
    my ($run) = @_;
    return (
        qr/^The jobs were submitted/ => sub { return minute($run->{first}), minute($run->{final}) },
        qr/^Made at/                 => sub { minute($run->{now}) },
    );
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

# `run` has `now`, the `first` and `final` submission, the `cpus`, and the `waits` of the jobs under each policy.
sub check_policy_page {
    my ($html, $rows, $run) = @_;
    my $audit   = Fairshare::Audit->new($html);
    my $base    = (having($rows, 'policy', 'easy'))[0] // $rows->[0];
    my $longest = max map { $_->{mean_wait} } @{$rows};

    for (table_rows($audit->page)) {
        my ($policy, undef, $cells) = @{$_};
        my @parts = bands(@{ $run->{waits}{$policy} });

        $audit->cells(
            "policy: $policy", $cells, having($rows, 'policy', $policy),
            qr/^Mean [(]/         => sub { duration_in($_[1], $_[0]{mean_wait}) },
            qr/^95% within/       => sub { duration_in($_[1], $_[0]{p95_wait}) },
            qr/^Longest/          => sub { duration_in($_[1], $_[0]{max_wait}) },
            qr/^Slowdown$/        => sub { $_[0]{bounded_slowdown} },
            qr/^Busy$/            => sub { percent($_[0]{utilization}) },
            qr/^Mean against/     => sub { against($audit, $_[2], $_[0]{mean_wait}, $base->{mean_wait}, $longest) },
            qr/^Within a minute$/ => sub { percent($parts[0]) },
            qr/^Over a day$/      => sub { percent($parts[-1]) },
            qr/^Jobs by their/    => sub { check_bands($audit, $_[2], @parts) },
        );
    }
    $audit->sentences(
        $_, $rows, origin_rules($run),
        qr/^This is a replay/            => sub { return $base->{jobs}, $run->{cpus} },
        qr/^Too wide/                    => sub { $base->{unstarted} },
        qr/^Under \S+ the mean wait/     => sub { duration($base->{mean_wait}) },
        qr/^It is shortest under (\S+):/ => sub { shortest($rows, $base, having($rows, 'policy', $_[1])) },
        qr/^No other policy/             => sub { none_shorter($rows, $base) },
    ) for $audit->page->find('p');
    return $audit->verdict;
}

sub utilization {
    my ($row, $resource) = @_;
    my $part = $row->{"${resource}_utilization"} // decode_json($row->{other_utilization})->{$resource};
    return length $part ? percent($part) : ();
}

sub check_scenarios {
    my ($audit, $rows, $section) = @_;
    my $base    = $rows->[0];
    my $longest = max map { @{$_}{qw(mean_wait observed_mean_wait)} } @{$rows};

    $audit->agree('scenario', $section->[0]->take_text, $base->{jobs});
    for (table_rows(@{$section})) {
        my ($name, undef, $cells) = @{$_};
        my $kind = $name eq 'observed' ? 'observed_' : q{};

        $audit->cells(
            "scenario: $name", $cells, $kind ? $base : having($rows, 'scenario', $name),
            qr/^Mean [(]/     => sub { duration_in($_[1], $_[0]{"${kind}mean_wait"}) },
            qr/^Median/       => sub { duration_in($_[1], $_[0]{"${kind}median_wait"}) },
            qr/^95% within/   => sub { duration_in($_[1], $_[0]{"${kind}p95_wait"}) },
            qr/^Never start$/ => sub { !$kind && $_[0]{unstarted} || () },
            qr/^Mean against/ => sub { against($audit, $_[2], $_[0]{"${kind}mean_wait"}, $base->{mean_wait}, $longest) },
            qr/^Nodes$/       => sub { $_[0]{nodes} },
            qr/^[a-z]/        => \&utilization,
        );
    }
    return;
}

# Of one policy, and not by partition. `run` has `now`, and the `first` and `final` submission.
sub check_scenario_page {
    my ($html, $rows, $run) = @_;
    my $audit = Fairshare::Audit->new($html);
    my $base  = $rows->[0];

    check_scenarios($audit, $rows, $_) for $audit->sections;
    $audit->sentences(
        $_, $rows,
        origin_rules($run),
        qr/^The mean wait is/ => sub {
            map { duration($_) } @{$base}{qw(mean_wait observed_mean_wait)}
        },
        qr/^It is shortest with "(.*)"/ =>
            sub { return as_in($_[1]), shortest($rows, $base, having($rows, 'scenario', $_[1])) },
        qr/^No other scenario/ => sub { none_shorter($rows, $base) },
    ) for $audit->page->find('p');
    return $audit->verdict;
}

1;
