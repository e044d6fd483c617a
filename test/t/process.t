#!/usr/bin/perl
# The command among databases, files and signals that are not the usual ones.
use strict;
use warnings;

use File::Basename qw(dirname);
use File::Copy     qw(copy);
use Test::More;

use Fairshare::Command qw(fault messages printed told uses);
use Fairshare::Server  qw(server_folder);
use Fairshare::Test    qw(finish output read_file refuses run scratch sql start write_bytes write_file);

my @shares = ('--shares', write_file('shares', 'name,parent,weight',             'grün,,1'));
my @jobs   = ('--jobs',   write_file('jobs',   'id,share,status,cpus,submitted', '1,grün,running,3,2026-11-02'));
my @files  = (@shares, @jobs);

{
    local $ENV{PGOPTIONS} = '-c default_transaction_read_only=on';
    is_deeply(uses(@files), ['grün=3'], 'files need no database that can be written');
}

for my $encoding (qw(LATIN1 SQL_ASCII)) {
    my $database = lc "$ENV{PGDATABASE}_$encoding";

    sql("CREATE DATABASE $database TEMPLATE template0 ENCODING $encoding LOCALE 'C'");
    {
        local $ENV{PGDATABASE} = $database;
        sql('CREATE EXTENSION fairshare');
        is_deeply([ map { @{$_} } uses(@files), told('load', $jobs[1]), uses(@shares) ],
            [ ('grün=3') x 2 ], "names stay whole in a database of $encoding, from files and from a table");
    }
    sql("DROP DATABASE $database WITH (FORCE)");
}

my ($release) = output('--version') =~ / (\S+)/;
sql('DROP EXTENSION fairshare');
is_deeply(uses(@files), [ qq{error: the extension is not in database "$ENV{PGDATABASE}". Run CREATE EXTENSION fairshare there.}, 'exit 2' ],
    'a database without the extension is refused, with the remedy');
run(qw(test/offer-release 0.1.0));
sql(q{CREATE EXTENSION fairshare VERSION '0.1.0'});
is_deeply(uses(@files),
    [ qq{error: the extension in database "$ENV{PGDATABASE}" is of release 0.1.0, and this command needs $release. Run ALTER EXTENSION fairshare UPDATE there.}, 'exit 2' ],
    'so is an old extension');
sql('ALTER EXTENSION fairshare UPDATE');
is_deeply(uses(@files), ['grün=3'], '... and the remedy works');

is_deeply(
    uses('--shares', write_bytes("gr\xfcn.psv", read_file(fault('tree.psv'))), '--jobs', write_bytes("gr\xfcn", read_file(fault('amount-missing.csv')))),
    [ 'marine=8', 'warning: gr\xfcn, line 3 and later: 2 jobs left out for lack of an amount' ],
    'the names of files need not be UTF-8'
);

my $report    = output('report', @files);
my @to_stdout = ('fairshare', 'report', @files, qw(--output /dev/stdout));
is(run('sh', '-c', '"$@" | cat', 'sh', @to_stdout)->{out}, $report, '--output /dev/stdout writes to a pipe');
run('sh', '-c', 'log=$1; shift; { echo before; "$@"; echo after; } >"$log"', 'sh', scratch('log'), @to_stdout);
is(read_file(scratch('log')), "before\n${report}after\n", '... and into a file, which it does not replace');
refuses([ 'report', @files, qw(--output /dev/full) ], 'No space left on device', 'a full disk is a failure');

my $metrics = printed(qw(report --format prometheus),
    '--shares', write_file('null.shares', 'name,parent,weight',  '(null),,1'),
    '--jobs',   write_file('null.jobs',   'share,status,amount', '(null),running,1', ',running,2'));
is_deeply([ grep { /^(?:fairshare_executing|warning|exit)/ } @{$metrics} ],
    [ 'fairshare_executing{share="(null)",parent="",depth="1"} 1', 'fairshare_executing{share="(null)",parent="",depth="1",unnamed="true"} 2' ],
    'a share named (null) is not that of jobs without a share');

# The throwaway server is made by the programs beside the command. These note their process and folder,
# and lie where the server's user can reach them.
my ($program) = grep { -x } map { "$_/fairshare" } split /:/, $ENV{PATH};
my $beside    = server_folder();

sub place {
    my ($name, $file) = @_;
    copy($file, "$beside/$name") or BAIL_OUT("$name: $!");
    return chmod oct 777, "$beside/$name";
}

sub stand_in {
    my ($name, $command) = @_;
    return place($name, write_file($name, '#!/bin/sh', qq{echo \$\$ "\$PWD" >$beside/started}, $command));
}

sub left_behind {
    my ($process, $folder) = split q{ }, read_file("$beside/started");
    return (kill(0, $process) ? "process $process" : (), -e $folder ? $folder : ());
}

place('fairshare', $program);
place('started',   write_file('started'));
delete local $ENV{PGDATABASE};

# A template that another test has left would make initdb needless.
local $ENV{XDG_CACHE_HOME} = scratch('cache');
stand_in('initdb', 'mkdir data; echo No space left on device >&2; exit 1');
is_deeply([ messages(run("$beside/fairshare", 'report', @jobs)), left_behind() ],
    [ 'error: the throwaway server did not start', 'detail: No space left on device', 'hint: Name a database with -d.', 'exit 2' ],
    'a server that has no room gives the cause, and leaves nothing');

# Once it has taken more than a pipe holds, the command has its server and waits for the rest.
stand_in($_, 'exec ' . dirname($program) . qq{/$_ "\$@"}) for qw(initdb postgres);
for my $signals ([qw(INT TERM)], [qw(HUP HUP)], ['QUIT']) {
    truncate "$beside/started", 0;
    my $command = start(qw(env --default-signal), "$beside/fairshare", qw(report --jobs -));

    print { $command->{in} } "share,status,amount\n", map { "marine,running,$_\n" } 1 .. 100_000;
    is(scalar(() = left_behind()), 2, "before @{$signals}, there is a server and its folder");
    kill $_, $command->{pid} for @{$signals};
    is_deeply([ finish($command)->{status}, left_behind() ], [2], '... and afterwards neither');
}

done_testing();
