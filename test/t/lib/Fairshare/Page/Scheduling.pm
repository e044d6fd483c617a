# The page of queue, against its CSV.
package Fairshare::Page::Scheduling;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(max min uniq);

use Fairshare::Audit;
use Fairshare::Clock   qw(epoch wall);
use Fairshare::Figures qw(claim figures_in literally minute minute_since percent);

our @EXPORT_OK = qw(check_queue_page table_rows having as_in);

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
    return if $row->{basis} eq 'limits' || $row->{p50} eq q{};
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

# Returns the verdict of Fairshare::Audit. `rows` are the CSV's.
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
        qr/^Made at/ => sub { minute_since($^T) },
    ) for $audit->page->find('p');
    return $audit->verdict;
}

1;
