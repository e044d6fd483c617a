#!/usr/bin/perl
# What users wrote and stored with a release goes on working: their views, under the new library before and
# after the upgrade; the tables of its load; its files of --state; and their command lines.
#
#   test/with-cluster perl -Itest/t/lib test/t/promise.t --record VERSION    with that release's build, saves what it gives
use strict;
use warnings;

use Carp            qw(croak);
use Fairshare::Test qw(run fairshare output csv_rows sql scratch read_file);
use File::Copy      qw(copy);
use JSON::PP        qw(decode_json);
use Test::More;

my @formats = qw(csv json prometheus text);
my $quiet   = 'SET client_min_messages = warning';

sub psql {
    my @arguments = @_;
    my $result    = run(qw(psql -XqA -P footer=off -v ON_ERROR_STOP=1), @arguments);
    croak $result->{err} if $result->{status};
    return $result->{out};
}

sub create_views {
    my ($release) = @_;
    return psql(qw(-f test/data/values.sql -f), "$release/views.sql");
}

sub views {
    return psql(map { ('-c', "TABLE $_") } split /\n/,
        sql(q{SELECT oid::regclass FROM pg_class WHERE relnamespace = 'kept'::regnamespace ORDER BY relname}));
}

# Each line in each format. `why` has only text.
sub command_lines {
    my ($release) = @_;
    my @lines;
    for my $line (split /\n/, read_file("$release/commands")) {
        push @lines, $line =~ /^why/ ? $line : map { "$line --format $_" } @formats;
    }
    return @lines;
}

sub answer {
    my ($line) = @_;
    my $result = fairshare(split q{ }, $line);
    return $result->{out} . ($result->{status} ? "exit $result->{status}\n" : q{});
}

sub lines_of {
    my ($path) = @_;
    return -e $path ? split /\n/, read_file($path) : ();
}

sub save {
    my ($path, @texts) = @_;
    open my $file, '>:raw', $path or croak "$path: $!";
    print {$file} @texts;
    close $file or croak "$path: $!";
    return;
}

sub record {
    my ($release) = @_;
    create_views($release);
    save("$release/views.out", views());
    output(split q{ }) for lines_of("$release/loads"), lines_of("$release/states");
    save("$release/loaded.sql",
        grep { !/^(--|\\(un)?restrict|SET |SELECT |$)/ } split /^/, run(qw(pg_dump --no-owner --table loaded* --table site_*))->{out});
    save("$release/commands.out", map { ("\$ fairshare $_\n", answer($_)) } command_lines($release));
    return;
}

# A later release may add columns at the end, keys, metrics, captions and notes. Each of these gives what is left of the
# new answer without its additions, and the old answer in the same form.
my %without_additions = (
    csv => sub {
        my ($new, $old) = @_;
        my ($header) = $old =~ /\A(.*)/;
        my @kept     = split /,/, $header;
        return ($new, $old) if index($new, $header) != 0;
        return map { [ map { [ @{$_}{@kept} ] } @{ csv_rows($_) } ] } $new, $old;
    },
    json => sub {
        my ($new, $old) = map { decode_json($_) } @_;
        my @kept = keys %{ $old->[0] // {} };
        return ([ map { +{ %{$_}{@kept} } } @{$new} ], $old);
    },
    prometheus => sub {
        my ($new, $old) = @_;
        my %kept = map { $_ => 1 } $old =~ /^# TYPE (\w+)/mg;
        return map { [ sort grep { /^(\w+)/ && $kept{$1} && $1 !~ /data_age/ } split /\n/ ] } $new, $old;
    },
    text => sub {
        return map { [ grep { length } split /\n/, s/^(From \d.*?), against .*$/$1 /mgr =~ s/^(At (present|\d.*against)|Note: ).*$//mgr =~ s/ +/ /gr =~ s/--+/--/gr ] } @_;
    },
);

sub same_answer {
    my ($line, $old, $name) = @_;
    my $new      = answer($line);
    my ($format) = $line =~ /--format (\w+)/;
    my $new_exit = $new =~ s/^exit (\d+)\n\z//m ? $1 : 0;
    my $old_exit = $old =~ s/^exit (\d+)\n\z//m ? $1 : 0;

    # A replay has sentences around its tables.
    ($new, $old) = map { join "\n", grep { /[|]|^-/ } split /\n/ } $new, $old if $line =~ /^replay.*text$/;

    # A sum may become more exact.
    s/(\d+[.]\d{11,})/sprintf '%.12g', $1/ge for $new, $old;
    ($new, $old) = $without_additions{ $format // 'text' }->($new, $old) if $new ne q{} && $old ne q{};
    return is_deeply([ $new_exit, $new ], [ $old_exit, $old ], "$name: $line");
}

sub install {
    my ($release, $version) = @_;

    run('test/offer-release', $version);
    sql($quiet, 'DROP SCHEMA IF EXISTS kept, public CASCADE', 'CREATE SCHEMA public', "CREATE EXTENSION fairshare VERSION '$version'");
    psql('-f', "$release/loaded.sql");
    return;
}

# Each row of `views.corrections` has a line that a view gave, and the one that stands for it now.
sub check_views {
    my ($release, $version) = @_;
    my %corrected = map { split /\t/ } grep { /\t/ } lines_of("$release/views.corrections");
    my $expected  = [ map { $corrected{$_} // $_ } lines_of("$release/views.out") ];

    create_views($release);
    is(sql(<<'SQL'), q{}, "$version: every function has a view");
SELECT oid::regprocedure FROM pg_proc p WHERE pronamespace = 'public'::regnamespace AND obj_description(oid) NOT LIKE 'support:%'
AND NOT EXISTS (SELECT FROM pg_depend WHERE refobjid = p.oid AND classid = 'pg_rewrite'::regclass)
SQL
    is_deeply([ split /\n/, views() ], $expected, "$version: views under the new library");
    sql('ALTER EXTENSION fairshare UPDATE');
    is_deeply([ split /\n/, views() ], $expected, "$version: views after the upgrade");

    # A dump holds the calls as text, which a new overload could make ambiguous.
    sql($quiet, 'DROP SCHEMA kept CASCADE', 'DROP TABLE samples');
    create_views($release);
    is_deeply([ split /\n/, views() ], $expected, "$version: views made anew");
    return;
}

# Each row of `corrections` has a pattern of command lines, one of what they printed, and what stands for it now.
sub check_commands {
    my ($release, $name) = @_;
    my (undef, %old) = split /^\$ fairshare (.*)\n/m, read_file("$release/commands.out"), -1;

    for my $correction (grep { /\t/ } lines_of("$release/corrections")) {
        my ($commands, $wrong, $right) = split /\t/, $correction, -1;
        my $count = 0;

        $right =~ s/\\n/\n/g;
        $count += $old{$_} =~ s/$wrong/$right/gm for grep { /$commands/ } keys %old;
        ok($count, "$name: the changelog corrects $wrong");
    }
    same_answer($_, $old{$_}, $name) for command_lines($release);
    return;
}

# The same loads again find every row, so they add none and lose none. A node's details may gain since when it is down.
sub check_loads {
    my ($release, $version) = @_;
    my %columns = read_file("$release/loaded.sql") =~ /^COPY (\S+) \((.*)\) FROM/mg;
    my $keys    = sub {
        return { map { $_ => sql("SELECT " . ($columns{$_} =~ /job_id/ ? 'job_id, submitted, started, ended, state, cpus' : $columns{$_}) . " FROM $_ ORDER BY 1, 2, 3, 4") =~ s/"since": "[^"]*", //gr } keys %columns };
    };
    my $before = $keys->();

    output(split q{ }) for lines_of("$release/loads");
    return is_deeply($keys->(), $before, "$version: its tables take the same loads again");
}

# A file of --state that says what is so keeps the command silent.
sub check_states {
    my ($release, $version) = @_;

    for my $line (lines_of("$release/states")) {
        my ($state) = $line =~ /--state (\S+)/;

        copy($state, scratch('state')) or croak "$state: $!";
        is(output(split q{ }, $line =~ s/--state \S+/'--state ' . scratch('state')/er), q{}, "$version: $state");
    }
    return;
}

if (@ARGV) {
    record("test/data/released/$ARGV[1]");
    exit;
}
for my $release (glob 'test/data/released/*') {
    my $version = $release =~ s{.*/}{}r;

    install($release, $version);
    check_views($release, $version);
    check_commands($release, $version);
    check_states($release, $version);
    check_loads($release, $version);
}
done_testing;
