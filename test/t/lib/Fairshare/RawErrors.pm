# Tells PostgreSQL's own errors from ours by where they were raised, which the server's log shows
# for a session with log_error_verbosity=verbose. No wording is relied on.
package Fairshare::RawErrors;

use strict;
use warnings;

use Carp           qw(croak);
use Exporter       qw(import);
use File::Basename qw(basename);

use Fairshare::Test qw(read_file);

our @EXPORT_OK = qw(raw_errors);

# test/with-cluster keeps it beside the socket.
my $log  = "$ENV{PGHOST}/log";
my $read = -s $log;

# Every "function, file" of the extension. A definition's name begins its line.
my %is_ours;
for my $path (glob 'src/*/*.[ch] src/*/*/*.[ch]') {
    $is_ours{ "$_, " . basename($path) } = 1 for read_file($path) =~ /^(\w+)[(]/mg;
}

sub new_in_log {
    open my $file, '<:raw', $log or croak "$log: $!";
    seek $file, $read, 0 or croak "$log: $!";
    my $text = do { local $/ = undef; <$file> // q{} };
    close $file or croak "$log: $!";
    $read += length $text;
    return $text;
}

# The errors and warnings since the last call that `shown` has, and that the server raised itself,
# or we as an internal error. Other tests write to the log too.
sub raw_errors {
    my ($shown) = @_;
    my @raw;

    for my $entry (split /^(?=.*\] (?:ERROR|WARNING|FATAL|PANIC):  )/m, new_in_log()) {
        my ($code, $message) = $entry =~ /\A.*?:  (\w{5}): (.*?)(?: at character \d+)?$/m or next;
        my ($place) = $entry =~ /\] LOCATION:  (\w+, [\w.]+):/;

        push @raw, $message if index($shown, $message) >= 0 && ($code eq 'XX000' || !$is_ours{ $place // q{} });
    }
    return @raw;
}

1;
