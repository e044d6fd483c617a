# A page about shares, as report, history, check, waits and budget make it, against their CSV.
package Fairshare::Page::Shares;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(any first max sum0);

use Fairshare::Audit;
use Fairshare::Clock          qw(epoch);
use Fairshare::Figures        qw(claim day fine_percent on_clock percent within);
use Fairshare::Page::Charts   qw(check_chart check_time_axis);
use Fairshare::Page::Findings qw(finding_rules outlook waits_figures);
use Fairshare::Test           qw(read_file);

our @EXPORT_OK = qw(check_share_page check_split);

# Where the colours of a pledge change.
my @bands = (0.5, 0.9, 1.1, 1.5);

# The name in a cell or a row, and the remark beside it.
sub take_name {
    my ($element) = @_;
    my ($remark)  = map { $_->take_text } $element->find('small');
    return $element->take_text =~ s/ $//r, $remark // q{};
}

sub body_rows {
    my ($section) = @_;
    return map { [ $_->children('td') ] } map { $_->children('tr') } map { $_->find('tbody') } @{$section};
}

sub check_colour {
    my ($audit, $place, $element, $row) = @_;
    my ($band) = $element->attribute('class') =~ /\bc(\d)/;

    return if $row->{pledged} <= 0;
    my $ratio = $row->{executing} / $row->{pledged};
    return $audit->holds(defined $band
            && $band >= grep({ $ratio > $_ + 1e-9 } @bands)
            && $band <= grep({ $ratio > $_ - 1e-9 } @bands),
        "$place: the colour is not that of $ratio");
}

# A bar that ends at twice the pledge. Returns the figure of use over pledge.
sub gauge {
    my ($audit, $place, $element, $row) = @_;
    my ($used, $pledged) = @{$row}{qw(executing pledged)};
    my $bar = $audit->bar($place, $element, $pledged > 0 ? $used / $pledged / 2 : $used > 0);

    check_colour($audit, $place, $bar, $row) if $bar;
    return $pledged > 0 ? percent($used / $pledged) : ();
}

sub growth {
    my ($used, $previous) = @_;
    return $previous > 0 ? percent($used / $previous - 1) : ();
}

sub amounts {
    my ($answers, $name, $resource) = @_;
    my $row      = $answers->use_of($name, $resource);
    my @previous = $answers->{compares} ? $answers->previous($name, $resource) : ();

    return $row->{executing}, (grep { $_ > 0 } @{$row}{qw(pledged queued)}), map { ($_, growth($row->{executing}, $_)) } @previous;
}

sub turn {
    my ($answers, $name) = @_;
    my $rank = $answers->share($name)->{rank} or return;
    return 1 + grep { ($answers->share($_)->{rank} || $rank) < $rank } $answers->names;
}

sub check_use {
    my ($audit, $answers, $section) = @_;
    my @rows = body_rows($section);

    for my $cells (@rows) {
        my ($name) = take_name($cells->[0]);
        my $share  = $answers->share($name);
        my $of     = sub { $answers->use_of($name, $answers->resource_in($_[0])) };

        push @{ $audit->{tabled} }, $name;
        $audit->cells(
            "use: $name", $cells, $answers->use_of($name, ($answers->resources)[0]),
            qr/^Its part$/        => sub { $share->{kind} eq 'unknown' ? () : fine_percent($share->{percent}) },
            qr/^Pledged$/         => sub { $_[0]{pledged} },
            qr/^Used$/            => sub { $_[0]{executing} },
            qr/^Previous$/        => sub { $answers->previous($name, $answers->resources) },
            qr/^Change$/          => sub { $_[0]{executing} - $answers->previous($name, $answers->resources) },
            qr/^Change %$/        => sub { growth($_[0]{executing}, $answers->previous($name, $answers->resources)) },
            qr/^Queued$/          => sub { $_[0]{queued} },
            qr/^Turn$/            => sub { turn($answers, $name) },
            qr/^Used of pledged$/ => sub { gauge($audit, $name, $_[2], $_[0]) },
            qr/: used of pledged/ => sub { return amounts($answers, $name, $answers->resource_in($_[1])), gauge($audit, $name, $_[2], $of->($_[1])) },
        );
    }
    return qr/not in this table/ => sub { scalar(() = ($answers->names, $answers->strays)) - @rows };
}

sub granted {
    my ($audit, $row, $cell) = @_;
    my $part = length $row->{used} ? $row->{used} / $row->{granted} : undef;

    $audit->bar($row->{name}, $cell, $part // 0);
    return @{$row}{qw(used granted)}, defined $part ? percent($part) : ();
}

sub check_grants {
    my ($audit, $answers, $section) = @_;
    my @budgets = $answers->budgets;
    my @rows    = body_rows($section);
    my %dated   = ('used up' => 'runs_out', 'runs out' => 'runs_out', begins => 'valid_from');

    for my $cells (@rows) {
        my ($name, $unit) = take_name($cells->[0]);
        my $row = first { $_->{name} eq $name && $_->{resource} eq $answers->resource_in($unit) } @budgets;

        $audit->holds($row, "$name has no grant of $unit") or next;
        my $outlook = outlook($answers, $row);
        my $words   = $cells->[-1]->text =~ s/^not running out/lasts/r;

        $audit->cells(
            "grant: $name",
            $cells, $row,
            qr/^Used of granted$/ => sub { granted($audit, $row, $_[2]) },
            qr/^Committed$/       => sub { $row->{committed} || () },
            qr/^Left$/            => sub { $row->{remaining} },
            qr/^Last day$/        => sub { length $row->{valid_to} ? day(epoch($row->{valid_to}) - 1) : () },
            qr/^Outlook$/         => sub {
                my @day = $dated{$outlook} ? day(epoch($row->{ $dated{$outlook} })) : ();
                return @day, claim(index($words, $outlook) == 0, $outlook);
            },
        );
    }
    $audit->holds(@rows == @budgets || (any { $_->text =~ /^Not in this table/ } @{$section}), 'a grant is missing');
    return qr/^Not in this table/ => sub { @budgets - @rows };
}

sub has_waited {
    my ($answers, $name) = @_;
    my $row = $answers->waits_of($name);
    return $row && $row->{jobs} + $row->{waiting} > 0;
}

# Beside a table of use, it is of the same shares. Those without a job have no row.
sub check_waits {
    my ($audit, $answers, $section) = @_;
    my @all    = ($answers->names, $answers->strays);
    my @tabled = @{ $audit->{tabled} // \@all };
    my @true   = sort grep { has_waited($answers, $_) } @tabled;
    my $longest = max map { $answers->waits_of($_)->{mean_wait} || 0 } @true;
    my @shown;

    for my $cells (body_rows($section)) {
        my ($name) = take_name($cells->[0]);
        my $row = $answers->waits_of($name);

        push @shown, $name;
        $audit->holds($row, "$name has no waits") or next;
        $audit->cells(
            "waits: $name", $cells, $row,
            qr/^Jobs started$/  => sub { $row->{jobs} },
            qr/^Median$/        => sub { on_clock($row->{median_wait}) },
            qr/^Mean$/          => sub { $audit->bar($name, $_[2], ($row->{mean_wait} || 0) / ($longest || 1)); on_clock($row->{mean_wait}) },
            qr/^95% within$/    => sub { on_clock($row->{p95_wait}) },
            qr/^Longest$/       => sub { on_clock($row->{max_wait}) },
            qr/^Still waiting$/ => sub { $row->{waiting} },
        );
    }
    $audit->holds("@{[ sort @shown ]}" eq "@true", "the waits are of @shown, and not of @true");
    return qr/not in this table/ => sub { @all - @tabled };
}

sub has_used {
    my ($answers, $name) = @_;
    return any { $answers->use_of($name, $_)->{executing} > 0 } $answers->resources;
}

sub check_trends {
    my ($audit, $answers, $section) = @_;
    my %charted;

    for my $figure (map { $_->find('figure') } @{$section}) {
        my ($caption) = $figure->children('figcaption');
        my $name      = substr $caption->text, 0, -1 - length(($caption->children('small'))[0]->text);

        check_chart($audit, $answers, $figure, $name);
        $charted{$name} = 1;
    }
    return qr/more had some/ => sub {
        scalar grep { !$charted{$_} && has_used($answers, $_) } $answers->groups
    };
}

# Those that have no cell of their own share one, beside their siblings.
sub small_shares {
    my ($answers, $parent, $drawn) = @_;
    my @siblings = defined $parent ? $answers->children($parent) : $answers->groups;
    return grep { !$drawn->{$_} && $answers->share($_)->{percent} > 0 } @siblings;
}

sub check_icicle {
    my ($audit, $answers, $section) = @_;
    my $percent = sub {
        sum0 map { $answers->share($_)->{percent} } @_
    };
    my $whole = $percent->($answers->groups);
    my (%drawn, %name_at);

    for my $cell (map { $_->children('a') } grep { $_->has_class('icicle') } @{$section}) {
        my ($title, $link) = ($cell->take_attribute('title'), $cell->attribute('href'));
        my ($width) = $cell->take_attribute('style') =~ /width:([\d.]+)%/;
        my ($name, $amount) = $title =~ /^(.+): (.*)/;
        my @shares = $name // small_shares($answers, $name_at{$link}, \%drawn);

        $audit->agree("icicle: @shares", $width, within(100 * $percent->(@shares) / $whole, 0.005));
        if (defined $name) {
            my $row = $answers->use_of($name, $answers->resource_in($amount));

            $audit->agree("icicle: $name", $title, @{$row}{qw(executing pledged)});
            check_colour($audit, "icicle: $name", $cell, $row);
            ($drawn{$name}, $name_at{$link}) = (1, $name);
        }
        else {
            $audit->agree('icicle', $_, scalar @shares) for $title, $cell->take_text || ();
        }
    }
    return;
}

sub check_alerts {
    my ($audit, $answers, $section) = @_;
    my @shown  = sort map { $_->take_text } map { $_->find('li') } @{$section};
    my @true   = sort map { $_->{message} } $answers->alerts;
    my ($open) = map      { scalar $_->children('li') } grep { $_->tag eq 'ul' } @{$section};

    $audit->agree('alert', $_->take_text, @true - $open) for map { $_->find('summary') } @{$section};
    $audit->{checked}{alert} += @shown;
    $audit->holds("@shown" eq "@true", "the alerts are \"@shown\", and not \"@true\"");
    return;
}

# A row of "Every share", and all below it. Returns their names.
sub check_entry {
    my ($audit, $answers, $entry) = @_;
    my ($row, $inside)            = $entry->tag eq 'details' ? $entry->children : $entry;
    my ($name, $remark)           = take_name($row->children('span'));
    my @bars = $row->children('i');
    my @uses    = map { $answers->use_of($name, $_) } $answers->resources;
    my @amounts = map { [ amounts($answers, $name, $_) ] } $answers->resources;
    my @below =
        map { check_entry($audit, $answers, $_) } grep { $_->tag =~ /^(?:details|header)$/ } $inside ? $inside->children : ();

    $audit->agree("row: $name", $remark, @below ? scalar @below : ());
    $audit->agree("row: $name", $bars[$_]->take_text, @{ $amounts[$_] }, gauge($audit, $name, $bars[$_], $uses[$_]))
        for keys @bars;
    $audit->agree("row: $name", $row->take_text, map { @{$_} } @amounts) if !@bars;
    return $name                                                            if !$inside;

    $audit->agree("waits: $name", $_->take_text, waits_figures($answers->waits_of($name))) for $inside->children('p');
    check_chart($audit, $answers, $_, $name) for $inside->children('figure');
    return $name, @below;
}

sub check_every_share {
    my ($audit, $answers, $section) = @_;
    my @shown = sort map { check_entry($audit, $answers, $_) } map { $_->children } grep { $_->has_class('tree') } @{$section};
    my @true  = sort($answers->names, $answers->strays);

    $audit->holds("@shown" eq "@true", "the shares are @shown, and not @true");
    return;
}

# Each returns the rules for the sentences that only its section has.
my %sections = (
    'Who got what'   => \&check_use,
    'Who has what'   => \&check_use,
    'Grants'         => \&check_grants,
    'Waits'          => \&check_waits,
    'Over time'      => \&check_trends,
    'The tree'       => \&check_icicle,
    'Starved shares' => \&check_alerts,
    'Every share'    => \&check_every_share,
);

# The verdict of Fairshare::Audit on a page, given the Fairshare::Answers of its subject.
sub check_share_page {
    my ($html, $answers) = @_;
    my $audit = Fairshare::Audit->new($html);

    for my $section ($audit->sections) {
        my $check = $sections{ $section->[0]->text } or next;
        my @rules = $check->($audit, $answers, $section);
        $audit->sentences($_, $answers, @rules, finding_rules()) for grep { $_->tag eq 'p' } @{$section};
    }
    check_time_axis($audit, $answers, $_) for $audit->page->find('defs');
    $audit->sentences($_, $answers, finding_rules()) for $audit->page->find('p');
    return $audit->verdict;
}

# The verdicts on the pages that --split wrote into a folder, by their files. They must be those of `groups`.
sub check_split {
    my ($folder, $answers, @groups) = @_;
    my $index    = Fairshare::Audit->new(read_file("$folder/index.html"));
    my %file     = map { $_->text => $_->attribute('href') } $index->page->find('a');
    my $of       = $answers->{dated} ? 'under' : 'below';
    my %verdicts = map { $file{$_} => check_share_page(read_file("$folder/$file{$_}"), $answers->$of($_)) } keys %file;

    $index->holds("@{[ sort keys %file ]}" eq "@{[ sort @groups ]}", "the groups are not @groups");
    $index->sentences($_, $answers, qr/^There is a page/ => sub { scalar @groups }, finding_rules())
        for $index->page->find('p');
    return %verdicts, 'index.html' => $index->verdict;
}

1;
