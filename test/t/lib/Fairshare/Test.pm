# What the TAP tests share. Each test that uses this gets a folder, and a database with the extension,
# on the server that test/with-cluster started. Text is bytes throughout.
package Fairshare::Test;

use strict;
use warnings;

use Carp           qw(croak);
use Exporter       qw(import);
use File::Basename qw(dirname);
use File::Path     qw(make_path);
use File::Temp     qw(tempdir);
use IPC::Run       ();
use Test::More;
use Text::CSV qw(csv);

our @EXPORT_OK = qw(run fairshare output csv_rows rows column refuses near sql scratch write_file read_file undated);

my $folder   = tempdir(CLEANUP => 1);
my $database = "tap_$$";
my @psql     = qw(psql -XqAt -v ON_ERROR_STOP=1);

# Run a program. Returns its `status`, the `signal` that ended it or 0, and its `out` and `err`.
sub run {
    my @command = @_;
    IPC::Run::run(\@command, \undef, \my $out, \my $err);
    return { status => $? >> 8, signal => $? & 127, out => $out // q{}, err => $err // q{} };
}

sub fairshare {
    my @arguments = @_;
    return run('fairshare', @arguments);
}

# What the command prints. It must answer: status 1 is an alert, and no failure.
sub output {
    my @arguments = @_;
    my $result    = fairshare(@arguments);
    croak "fairshare @arguments: $result->{err}" if $result->{status} > 1 || $result->{signal};
    return $result->{out};
}

# A CSV text as a list of hashes.
sub csv_rows {
    my ($text) = @_;
    return [] if $text eq q{};
    return csv(in => \$text, headers => 'auto', decode_utf8 => 0);
}

# The command's answer as such a list.
sub rows {
    my @arguments = @_;
    return csv_rows(output(@arguments, '--format', 'csv'));
}

# One column of such a list, as a hash by the column `name` or another key.
sub column {
    my ($rows, $column, $key) = @_;
    return { map { $_->{ $key // 'name' } => $_->{$column} } @{$rows} };
}

# A test that the command exits 2, with a message that matches.
sub refuses {
    my ($arguments, $pattern, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    my $result = fairshare(@{$arguments});
    return ok($result->{status} == 2 && $result->{err} =~ $pattern, $name)
        || diag("exit $result->{status}: $result->{err}");
}

# A test that two numbers are equal but for rounding.
sub near {
    my ($got, $expected, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return ok(length $got && abs($got - $expected) <= 1e-9 * (1 + abs $expected), $name)
        || diag('got ', $got // 'nothing', ", expected $expected");
}

# Run statements, each as one -c of psql, and return what they print, without the last line's end.
sub sql {
    my @statements = @_;
    my $result     = run(@psql, map { ('-c', $_) } @statements);
    croak $result->{err} if $result->{status} || $result->{signal};
    chomp $result->{out};
    return $result->{out};
}

# A path in the test's folder.
sub scratch {
    my ($name) = @_;
    return "$folder/$name";
}

# Write lines to a file there, and return its path.
sub write_file {
    my ($name, @lines) = @_;
    my $path = scratch($name);
    make_path(dirname($path));
    open my $file, '>:raw', $path or croak "$path: $!";
    print {$file} map { "$_\n" } @lines;
    close $file or croak "$path: $!";
    return $path;
}

sub read_file {
    my ($path) = @_;
    open my $file, '<:raw', $path or croak "$path: $!";
    my $text = do { local $/ = undef; <$file> };
    close $file or croak "$path: $!";
    return $text;
}

# A page without the time at which it was made.
sub undated {
    my ($page) = @_;
    return $page =~ s/^Made at \S+ \S+/Made/mgr;
}

sql("CREATE DATABASE $database");
$ENV{PGDATABASE} = $database;    ## no critic (RequireLocalizedPunctuationVars)
sql('CREATE EXTENSION fairshare');

END {
    local $? = 0;
    run(@psql, '-d', 'postgres', '-c', "DROP DATABASE $database WITH (FORCE)");
}

1;
