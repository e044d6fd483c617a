# Times as seconds since 1970, and on the wall of a zone that has summer time.
package Fairshare::Clock;

use strict;
use warnings;

use Carp        qw(croak);
use Exporter    qw(import);
use POSIX       qw(LC_TIME mktime setlocale strftime tzset);
use Time::Local qw(timegm_modern);

our @EXPORT_OK = qw(ZONE HOUR DAY epoch wall);

sub ZONE : prototype() { return 'Europe/Berlin' }
sub HOUR : prototype() { return 3600 }
sub DAY : prototype()  { return 86_400 }

$ENV{TZ} = ZONE;    ## no critic (RequireLocalizedPunctuationVars)
tzset();
setlocale(LC_TIME, 'C');

# Of a date or a time as PostgreSQL prints it, in CSV or JSON. Without an offset it is in ZONE.
sub epoch {
    my ($text) = @_;
    my ($year, $month, $day, $hour, $minute, $whole, $fraction, $offset) =
        $text =~ /^(\d{4})-(\d\d)-(\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d)([.]\d+)?)?([-+]\d\d)?(?::00)?)?$/
        or croak "\"$text\" is no time";
    my @date = (map({ $_ // 0 } $whole, $minute, $hour), $day, $month - 1);
    my $time = defined $offset ? timegm_modern(@date, $year) - $offset * HOUR : mktime(@date, $year - 1900);
    return $time + ($fraction // 0);
}

# A time in a format of strftime, by default Slurm's. No time is an empty text.
sub wall {
    my ($time, $format) = @_;
    return defined $time ? strftime($format // '%FT%T', localtime $time) : q{};
}

1;
