# The charts of a page against the rows of `history`: each bar, pledge line, tooltip and axis.
package Fairshare::Page::Charts;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(any max min sum0);
use POSIX      qw(ceil);

use Fairshare::Clock   qw(HOUR wall);
use Fairshare::Figures qw(claim figures_in literally period within);

our @EXPORT_OK = qw(check_chart check_time_axis);

# Pages of one period have the same tooltips and labels, which take long to work out.
my (%figures_of, %is_label);

# The height of each point of a path of steps, from the top. A bar's path also goes up from the floor, and down again.
sub heights {
    my ($path) = @_;
    my @heights;

    my @steps = $path->take_attribute('d') =~ /(?:^M0 (?:\d+V)?|V)(\d+)h(\d+)/g;
    while (my ($height, $width) = splice @steps, 0, 2) {
        push @heights, ($height) x $width;
    }
    return @heights;
}

# The averages in use and pledged, for the buckets in `count` equal groups.
sub points {
    my ($edges, $series, $count) = @_;
    my $buckets = $#{$edges};
    my $size    = ceil($buckets / $count);
    my @points;

    for my $first (map { $_ * $size } 0 .. ceil($buckets / $size) - 1) {
        my $end   = min($first + $size, $buckets);
        my @rows  = grep { defined } @{$series}[ $first .. $end - 1 ];
        my $hours = ($edges->[$end] - $edges->[$first]) / HOUR;

        push @points,
            {
            from    => $edges->[$first],
            to      => $edges->[$end],
            used    => sum0(map { $_->{used} } @rows) / $hours,
            pledged => sum0(map { $_->{pledged} } @rows) / $hours,
            };
    }
    return @points;
}

# The top of the scale is a round number just above all that is drawn.
sub check_scale {
    my ($audit, $place, $figure, @points) = @_;
    my $greatest = max(grep { defined } map { @{$_}{qw(used pledged previous)} } @points);
    my ($plot)   = $figure->children('div');
    my $text     = $plot ? join q{ }, reverse map { $_->take_text } $plot->find('span') : $figure->take_text;
    my $top      = (figures_in($text))[-1] =~ tr/,//dr;

    $audit->agree(
        "scale: $place",
        $text, 0, $plot ? $top / 2 : (),
        $top,
        claim($top >= $greatest * (1 - 1e-6) && $top <= max(1.5 * $greatest, $greatest ? 0 : 1), "the greatest is $greatest")
    );
    return $top;
}

sub check_tooltips {
    my ($audit, $place, $plot, @points) = @_;
    my @boxes = $plot->children('rect') or return;

    $audit->holds(@boxes == @points, "$place: there is not a tooltip for each bar") or return;
    for my $box (@boxes) {
        my $point = $points[ $box->attribute('x') ];
        my $times = $figures_of{"@{$point}{qw(from to)}"} //= [ period(@{$point}{qw(from to)}) ];
        $audit->agree("tooltip: $place", $box->take_text, @{$times}, @{$point}{qw(used pledged)}, $point->{previous} // ());
    }
    return;
}

# A label stands where its time is, to a tenth of a percent. One of a day stands at its midnight.
sub check_time_axis {
    my ($audit, $answers, $axis) = @_;
    my ($from, $to) = @{$answers}{qw(from to)};

    for my $label ($axis->find('text')) {
        my ($place, $text) = ($label->take_attribute('x') =~ s/%//r, $label->take_text);
        my ($early, $late) = map { int(($from + ($to - $from) * $_ / 100) / 60) } $place - 0.051, $place + 0.051;
        my $is_right = $is_label{"$from $to $place $text"} //=
            any { wall(60 * $_, '%R') eq $text || wall(60 * $_, '%e %b %R') =~ /^ ?\Q$text\E 00:00$/ } $early .. $late + 1;

        $audit->agree('time axis', $text, $is_right ? literally($text) : claim(0, "it is not at $place%"));
    }
    return;
}

# A <figure> of one share, in full or as a sketch. Returns its resource.
sub check_chart {
    my ($audit, $answers, $figure, $name) = @_;
    my ($caption) = $figure->find('small');
    my $resource  = $answers->resource_in(($caption // $figure)->text);
    my $place     = "$name, $resource";
    my ($plot, $axis)    = $figure->find('svg');
    my ($used, $pledged, $previous) = map { [ heights($_) ] } $plot->children('path');
    my @points = points($answers->edges, $answers->series($name, $resource), scalar @{$used});

    $audit->holds(@points == @{$used} && @points == @{$pledged}, "$place: the bars are not of whole buckets")
        or return $resource;

    if ($answers->{compares} && $caption) {
        my @before = points($answers->{before}->edges, $answers->{before}->series($name, $resource), scalar @points);
        $points[$_]{previous} = $before[$_]{used} for keys @before;
    }

    my $top = check_scale($audit, $place, $figure, @points);
    my (undef, undef, $width, $height) = split q{ }, $plot->take_attribute('viewBox');
    my $bars = ($points[-1]{to} - $points[0]{from}) / ($points[-1]{from} - $points[0]{from} || 1) * $#points;

    $audit->agree("width: $place", $width, within(@points > 1 ? min($bars, scalar @points) : 1, 0.05));
    for my $number (keys @points) {
        my $point = $points[$number];
        $audit->agree("bar: $place, $number", $used->[$number], within($height * (1 - $point->{used} / $top), 0.5));
        $audit->agree("pledge line: $place, $number",
            $pledged->[$number], within($height * (1 - $point->{pledged} / $top), 0.5));
        $audit->agree("previous line: $place, $number", $previous->[$number], within($height * (1 - $point->{previous} / $top), 0.5))
            if defined $point->{previous};
    }
    check_tooltips($audit, $place, $plot, @points);
    check_time_axis($audit, $answers, $axis);
    return $resource;
}

1;
