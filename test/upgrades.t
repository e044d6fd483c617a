#!/usr/bin/perl
# What users stored under the real builds of earlier releases comes through each path to this one: updates in place, one
# release at a time or all at once; a dump; and pg_upgrade. The releases are built from the project's history, and replace
# each other in the private PostgreSQL of test/with-cluster. test/t/promise.t judges the results of views and commands.
use strict;
use warnings;

use Carp           qw(croak);
use File::Basename qw(dirname);
use Test::More;

use Fairshare::Server qw(as_server control server_folder);
use Fairshare::Test   qw(output read_file rows run scratch sql);

my %commits = ('0.1.0' => '7c3c6a8', '0.2.0' => '80bcd76');
my $config  = $ENV{PG_CONFIG} // 'pg_config';

# Run a program that must succeed, and return what it prints.
sub must {
    my @command = @_;
    my $result  = run(@command);
    croak "@command: $result->{err}" if $result->{status} || $result->{signal};
    return $result->{out} =~ s/\n\z//r;
}

my $bindir  = must($config, '--bindir');
my $private = dirname(must('sh', '-c', 'command -v postgres'));
my $root    = $private =~ s/\Q$bindir\E\z//r or BAIL_OUT('this needs a private copy of PostgreSQL');

sub install {
    my ($version) = @_;
    my $source = $version eq 'today' ? q{.} : scratch($version);

    must('sh', '-c', 'mkdir "$1" && git archive "$0" | tar -xC "$1"', $commits{$version}, $source) if !-e $source;
    must(qw(make -s -j2 install -C), $source, "PG_CONFIG=$config", "DESTDIR=$root");
    return must(qw(chmod -R a+rX), $root);
}

sub new_cluster {
    my $folder = server_folder();
    as_server($folder, qw(initdb -D data -U postgres -A trust -E UTF8 --no-locale -N));
    return $folder;
}

sub psql {
    my @arguments = @_;
    return must(qw(psql -XqAt -v ON_ERROR_STOP=1), @arguments);
}

sub make_views {
    my ($version) = @_;
    return psql(qw(-f test/data/values.sql -f), "test/data/released/$version/views.sql");
}

sub load {
    my ($version) = @_;
    return map { output(split q{ }) } split /\n/, read_file("test/data/released/$version/loads");
}

# The sorted rows of each table (r) or view (v), by its name.
sub contents {
    my ($kind) = @_;
    my $names = sql("SELECT oid::regclass FROM pg_class WHERE relkind = '$kind' AND relnamespace::regnamespace::text IN ('public', 'kept')");
    return { map { $_ => [ sort split /\n/, sql("TABLE $_") ] } split /\n/, $names };
}

# What the views of a release give where nothing was ever upgraded.
sub fresh_views {
    my ($version) = @_;
    sql('CREATE DATABASE fresh');
    local $ENV{PGDATABASE} = 'fresh';
    sql('CREATE EXTENSION fairshare');
    make_views($version);
    return contents('v');
}

sub try_path {
    my ($first, @between) = @_;
    my ($old, $new) = (new_cluster(), new_cluster());
    local @ENV{qw(PGHOST PGDATABASE)} = ($old, 'postgres');

    install($first);
    control($old, 'start', 'timezone=UTC');
    sql('CREATE EXTENSION fairshare');
    make_views($first);
    load($first);
    for my $version (@between) {
        install($version);
        sql('ALTER EXTENSION fairshare UPDATE');
        load($first);
    }
    my $tables = contents('r');
    my $jobs   = 'SELECT job_id, submitted, started, ended, state, cpus FROM loaded ORDER BY 1, 2, 3';
    my $loaded = sql($jobs);
    must(qw(pg_dump -f), scratch('dump.sql'));
    ok(@{ $tables->{samples} } && @{ $tables->{loaded} }, 'values and jobs are stored');

    install('today');
    my $views = fresh_views($first);
    my $check = sub {
        my ($way) = @_;
        is_deeply(contents('r'), $tables, "$way: values and tables are as they were");
        is_deeply(contents('v'), $views,  "$way: views give what new ones do");
        cmp_ok(sql(q{SELECT sum(executing) FROM fairshare_report('loaded', period => 'all')}), '>', 0, "$way: the answers read the jobs");
    };

    sql('ALTER EXTENSION fairshare UPDATE');
    $check->('an update');
    {
        sql('CREATE DATABASE restored');
        local $ENV{PGDATABASE} = 'restored';
        psql('-f', scratch('dump.sql'));
        $check->('a dump');
    }
    control($old, 'stop');
    as_server($new, qw(pg_upgrade -U postgres --no-sync -D data), '-d', "$old/data", '-b', $private, '-B', $private);
    control($new, 'start', 'timezone=UTC');
    local $ENV{PGHOST} = $new;
    $check->('pg_upgrade');

    load($first);
    is(sql($jobs), $loaded, 'the same load again adds no job, and loses none');
    return control($new, 'stop');
}

# A snapshot that a release made of a mock of Slurm.
sub try_snapshot {
    my ($version) = @_;
    my @report = (qw(report --period all --site), scratch('snapshot'));
    my $uses   = sub { [ map { sprintf '%s %.6f', $_->{name}, $_->{executing} } @{ rows(@report) } ] };

    must('sh', '-c', 'mkdir "$0" && . test/slurm/mock.sh && mock_slurm "$0" && cp test/data/slurm-site/*.* "$0"', scratch('mocks'));

    # That release asked with fewer options.
    must(qw(sed -i), q{s/scontrol --local -o -d/scontrol -o -d/; s/show qos '/show qos'/}, scratch('mocks/mock'));
    local $ENV{PATH} = scratch('mocks') . ":$ENV{PATH}";
    delete local $ENV{PGDATABASE};

    install($version);
    output('snapshot', scratch('snapshot'), qw(--period 2026-12));
    my $then = $uses->();
    install('today');
    return is_deeply($uses->(), $then, "a snapshot of $version gives the same use");
}

# That release's own test of its manual shows where today's output differs, which corrections may cause. Errors may not.
sub try_manual {
    my ($version) = @_;
    my $result = run(qw(env -C), scratch($version), 'test/suites/docs');

    like($result->{out}, qr/^ok README/m, "the manual of $version was run");
    return is_deeply([ $result->{out} =~ /^[+].*ERROR:.*/mg ], [], "no query in the manual of $version fails");
}

must('cp', map({ "$bindir/$_" } qw(pg_controldata pg_dump pg_dumpall pg_resetwal pg_restore psql vacuumdb)), $private);
subtest "from @{$_}" => \&try_path, @{$_} for ['0.1.0'], [qw(0.1.0 0.2.0)], ['0.2.0'];
try_snapshot('0.2.0');
try_manual($_) for sort keys %commits;
done_testing();
