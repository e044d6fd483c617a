# What the TAP tests share. Each test that uses this gets a folder, and a database with the extension,
# on the server that test/with-cluster started. Text is bytes throughout.
package Fairshare::Test;

use strict;
use warnings;

use Carp           qw(croak);
use Exporter       qw(import);
use File::Basename qw(basename dirname);
use File::Path     qw(make_path);
use File::Temp     qw(tempdir);
use IPC::Open3     qw(open3);
use Test::More;
use Text::CSV qw(csv);

our @EXPORT_OK = qw(start finish run fairshare output csv_rows rows column fails refuses warns near psql sql
    scratch write_bytes write_file read_file undated);

my $folder   = tempdir(CLEANUP => 1);
my $database = basename($0, q{.t}) =~ s/\W/_/gr . "_$$";

sub nameless_file {
    open my $file, '+>:raw', undef or croak "a temporary file: $!";
    return $file;
}

sub content_of {
    my ($file) = @_;
    seek $file, 0, 0 or croak "seek: $!";
    local $/ = undef;
    return <$file> // q{};
}

# Start a program. Returns its `pid`, and the pipe `in` to its standard input.
sub start {
    my @command = @_;
    my %process = (out => nameless_file(), err => nameless_file());

    $process{pid} = open3($process{in}, map({ '>&' . fileno $process{$_} } qw(out err)), @command);
    return \%process;
}

# End its input, and wait for it. Returns its `status`, the `signal` that ended it or 0, and its `out` and `err`.
sub finish {
    my ($process, @input) = @_;

    # It need not read all of that.
    local $SIG{PIPE} = 'IGNORE';
    print { $process->{in} } @input;
    close $process->{in};    ## no critic (RequireCheckedClose)
    waitpid $process->{pid}, 0;
    return { status => $? >> 8, signal => $? & 127, map { $_ => content_of($process->{$_}) } qw(out err) };
}

# Both at once. An argument that refers to a text stands for "-", with that text as the standard input.
sub run {
    my @command = @_;
    return finish(start(map { ref ? q{-} : $_ } @command), map { ref ? ${$_} : () } @command);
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

# A test that a result has that status, and a message that holds a text or matches a pattern.
sub ends_with {
    my ($status, $result, $message, $name) = @_;
    my $is_said = ref $message ? $result->{err} =~ $message : index($result->{err}, $message) >= 0;

    local $Test::Builder::Level = $Test::Builder::Level + 2;
    return ok($is_said && $result->{status} == $status && !$result->{signal}, $name)
        || diag("exit $result->{status}, signal $result->{signal}: $result->{err}");
}

# A test that the command exits 2, with such a message.
sub refuses {
    my ($arguments, @expected) = @_;
    return ends_with(2, fairshare(@{$arguments}), @expected);
}

# A test that it answers, with such a message.
sub warns {
    my ($arguments, @expected) = @_;
    return ends_with(0, fairshare(@{$arguments}), @expected);
}

# A test that one of some statements is an error, with such a message.
sub fails {
    my ($statements, @expected) = @_;
    return ends_with(1, psql(@{$statements}), @expected);
}

# A test that two numbers are equal but for rounding.
sub near {
    my ($got, $expected, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    return ok(length $got && abs($got - $expected) <= 1e-9 * (1 + abs $expected), $name)
        || diag('got ', $got // 'nothing', ", expected $expected");
}

# Run statements in one session, until one fails. Each is one -c of psql, and a reference to a text is a script.
sub psql {
    my @statements = @_;
    return run(qw(psql -XqAt -v ON_ERROR_STOP=1), map { (ref() ? '-f' : '-c', $_) } @statements);
}

# What they print, without the last line's end. They must succeed.
sub sql {
    my @statements = @_;
    my $result     = psql(@statements);
    croak $result->{err} if $result->{status} || $result->{signal};
    chomp $result->{out};
    return $result->{out};
}

# A path in the test's folder.
sub scratch {
    my ($name) = @_;
    return "$folder/$name";
}

# Write a file there, and return its path.
sub write_bytes {
    my ($name, @texts) = @_;
    my $path = scratch($name);
    make_path(dirname($path));
    open my $file, '>:raw', $path or croak "$path: $!";
    print {$file} @texts;
    close $file or croak "$path: $!";
    return $path;
}

# The same, of lines.
sub write_file {
    my ($name, @lines) = @_;
    return write_bytes($name, map { "$_\n" } @lines);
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

sql("CREATE DATABASE $database TEMPLATE with_fairshare STRATEGY file_copy");
$ENV{PGDATABASE} = $database;    ## no critic (RequireLocalizedPunctuationVars)

END {
    local $? = 0;
    run(qw(psql -Xq -d postgres -c), "DROP DATABASE $database WITH (FORCE)");
}

1;
