# The figures in a page's text, and whether each is a true value within the rounding that is shown.
# A true value is a number, or what one of the exported functions makes.
package Fairshare::Figures;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(min);
use POSIX      qw(floor);

use Fairshare::Clock qw(DAY HOUR wall);

our @EXPORT_OK =
    qw(figures_in shows percent fine_percent duration duration_in on_clock within literally day minute minute_since period claim);

my %seconds_in = (second => 1, minute => 60, hour => HOUR, day => DAY);

my $month  = qr/(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)/;
my $clock  = qr/\d\d:\d\d/;
my $date   = qr/\d+:$clock|\d{4}-\d\d-\d\d(?: $clock)?|(?:\d+ )?$month[a-z]* \d{4}|\d+ $month(?: $clock)?|$clock/;
my $amount = qr/-?\d(?:[\w,.+-]*\w)?(?:%| (?:second|minute|hour|day)s?\b)?|\b(?:infinite|inf|nan)\b/;

# These name a rule or a band, whatever the jobs were.
my $fixed = join q{|}, map { quotemeta } '95% within', 'and 95% at most', 'and 95% not at all', 'Turn 1 goes', '8 in 10', 'up to 6 hours',
    'under 50% of the pledge', '50 to 90%', '90 to 110%', '110 to 150%', 'over 150%';

# Digits that go on from a letter are a part of a name.
my $word = qr{$fixed|($date|$amount)|[[:alpha:]_][\w/]*};

sub figures_in {
    my ($text) = @_;
    return $text if $text =~ /\A\d+\z/;
    return grep { defined } $text =~ /$word/g;
}

# Half of the last of so many digits, or of a whole unit.
sub rounding {
    my ($value, $digits) = @_;
    return 1e-12 + ($value == 0 ? 0 : abs($value) * 1e-9 + min(1, 10**(floor(log(abs $value) / log 10) + 1 - $digits)) / 2);
}

sub is_rounded {
    my ($shown, $value, $tolerance) = @_;
    return $shown =~ /^-?\d{1,3}(?:,\d{3})*(?:[.]\d+)?$/ && abs(($shown =~ tr/,//dr) - $value) <= $tolerance;
}

sub shows {
    my ($shown, $true) = @_;
    return ref $true ? $true->{test}->($shown) : is_rounded($shown, $true, rounding($true, 3));
}

sub percent_to {
    my ($value, $digits) = @_;
    return { name => "$value%", test => sub { $_[0] =~ /^(.*)%$/ && is_rounded("$1", $value, rounding($value, $digits)) } };
}

sub percent {
    my ($ratio) = @_;
    return percent_to(100 * $ratio, 2);
}

sub fine_percent {
    my ($percent) = @_;
    return percent_to($percent, 3);
}

# A length of time that names its unit.
sub duration {
    my ($seconds) = @_;
    return {
        name => "$seconds seconds",
        test => sub { $_[0] =~ /^(\S+) (\w+?)s?$/ && shows("$1", $seconds / $seconds_in{$2}) }
    };
}

# One under a heading such as "Mean (hours)". It has at most three decimals.
sub duration_in {
    my ($heading, $seconds) = @_;
    return if $seconds eq q{};

    my $value = $seconds / $seconds_in{ $heading =~ s/.*[(](\w+)s[)]$/$1/r };
    return within($value, 0.0005 + rounding($value + 0.0005, 3));
}

# One in hours, minutes and seconds.
sub on_clock {
    my ($seconds) = @_;
    return if $seconds eq q{};
    return {
        name => "$seconds seconds",
        test => sub { $_[0] =~ /^(\d+):([0-5]\d):([0-5]\d)$/ && abs($1 * HOUR + $2 * 60 + $3 - $seconds) <= 0.5 }
    };
}

sub within {
    my ($value, $tolerance) = @_;
    return { name => $value, test => sub { is_rounded($_[0], $value, $tolerance + 1e-9) } };
}

sub literally {
    my ($text) = @_;
    return { name => $text, test => sub { $_[0] eq $text } };
}

sub day {
    my ($time) = @_;
    return literally(wall($time, '%F'));
}

sub minute {
    my ($time) = @_;
    return literally(wall($time, '%F %R'));
}

# Any minute of the clock from then on.
sub minute_since {
    my ($time) = @_;
    my %minutes = map { wall(60 * $_, '%F %R') => 1 } $time / 60 .. time / 60;
    return { name => "the clock's time", test => sub { $minutes{ $_[0] } } };
}

# The figures that name a period: a month, a day, a day and two times, or the first and the last day.
sub period {
    my ($from, $to) = @_;
    my ($first, $final) = map { wall($_, '%e %B %Y') =~ s/^ //r } $from, $to - 1;
    my $is_of_days = wall($from, '%T') eq '00:00:00' && wall($to, '%T') eq '00:00:00';
    my $is_a_month = $is_of_days && wall($to, '%d') == 1 && $first eq $final =~ s/^\d+/1/r;

    return map { literally($_) } $first, $is_of_days ? () : map { wall($_, '%R') } $from, $to if $first eq $final;
    return map { literally($_) } $is_a_month ? wall($from, '%B %Y') : ($first, $final);
}

# What a text says without a figure. If that is false, it stands for a figure that no text has.
sub claim {
    my ($holds, $what) = @_;
    return $holds ? () : { name => "that $what", test => sub { 0 } };
}

1;
