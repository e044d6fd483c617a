#!/usr/bin/perl
# load stores each job once and as far along as it is known: in a new table, and in one that 0.1.0 made.
use strict;
use warnings;

use Test::More;

use Fairshare::Command qw(fault messages told);
use Fairshare::Server  qw(eventually);
use Fairshare::Test    qw(finish output read_file refuses sql start write_bytes write_file);

# Those columns of a table after a load of each file in turn, and then the messages.
sub stored {
    my ($table, $columns, @files) = @_;

    sql("TRUNCATE $table");
    my @messages = map { @{ told('load', '--jobs-table', $table, $_) } } @files;
    return [ split(/\n/, sql("SELECT $columns FROM $table ORDER BY raw_id")), @messages ];
}

sub load_and_count {
    my ($table, @arguments) = @_;
    return [ @{ told('load', '--jobs-table', $table, @arguments) }, sql("SELECT count(*) FROM $table") ];
}

sub cut_short {
    my ($file) = @_;
    return "warning: $file, line 2: the file stops here with no line end, so job 7 may be cut short; it replaces no other row of that job";
}

sql('\i test/data/released/0.1.0/loaded.sql');
is_deeply(load_and_count('loaded', 'test/data/slurm/sacct-X-duplicates.psv'), [52], "0.1.0's rows are known again");
is_deeply(load_and_count('jobs',   'test/data/slurm/sacct-X-duplicates.psv'), [52], 'a new table gets as many');

my ($ids, $id) = ('JobID|JobIDRaw|Submit', '7|7|2026-11-02T08:00:00');
my $cancelled   = write_file('cancelled', "$ids|State|ReqTRES", "$id|CANCELLED by 0|cpu=4", "$id|PENDING|cpu=4");
my $whole       = write_file('whole',     "$ids|State|AllocCPUS", "$id|RUNNING|128");
my $cut         = write_bytes('cut', "$ids|State|AllocCPUS\n$id|RUNNING|1");
my $running     = write_file('running',     "$ids|State|Start|Elapsed|AllocCPUS",     "$id|RUNNING|2026-11-02T08:00:00|02:00:00|4");
my $suspended   = write_file('suspended',   "$ids|State|Start|Elapsed|AllocCPUS",     "$id|SUSPENDED|2026-11-02T08:00:00|01:00:00|4");
my $sacct       = write_file('sacct',       "$ids|Account|State|ReqTRES",             "$id|soil|PENDING|cpu=4,gres/gpu=2,node=1");
my $squeue      = write_file('squeue',      'JOBID|SUBMIT_TIME|STATE|CPUS|PARTITION', '7|2026-11-02T08:00:00|PENDING|4|gpu');
my $unsubmitted = write_file('unsubmitted', 'JobID|JobIDRaw|State|AllocCPUS', ('7|7|RUNNING|4') x 2);
my ($older, $newer) = map { fault("pending-$_.psv") } qw(older newer);

# 0.1.0 did not note the zone.
my %first_zone = (jobs => 'UTC', loaded => 'another');

for my $table (qw(jobs loaded)) {
    is_deeply(stored($table, 'job_id, tasks', fault('joined-array.psv')), ['9_[8-9]|2'], "$table: an array in two exports is the later one");
    is_deeply(stored($table, 'state',         $cancelled),                ['CANCELLED'], "$table: a cancelled job does not wait again");
    is_deeply(
        stored($table, 'state', $unsubmitted),
        [ 'error: unsubmitted, line 2: a job has no JobIDRaw or no Submit, by which it is known again', 'hint: Add both to sacct --format.', 'exit 2' ],
        "$table: a job needs its Submit"
    );
    is_deeply(stored($table, 'cpus',  $whole,     $cut),       [ 128, cut_short('cut') ], "$table: a cut line does not replace the whole");
    is_deeply(stored($table, 'cpus',  $cut,       $whole),     [ 128, cut_short('cut') ], "$table: the whole replaces a cut line");
    is_deeply(stored($table, 'state', $running,   $suspended), ['RUNNING'], "$table: a row that is older, as Elapsed shows, changes nothing");
    is_deeply(stored($table, 'state', $suspended, $running),   ['RUNNING'], "$table: a newer one replaces it");
    is_deeply(stored($table, 'account, cpus', $newer, $older), ['a|1'], "$table: where no row shows its age, the last wins");
    is_deeply(stored($table, 'account, cpus', $older, $newer), ['b|4'], "$table: ... in the other order too");
    is_deeply(stored($table, 'account, partition, request', $sacct, $squeue),
        ['soil|gpu|cpu=4,gpu=2,node=1'], "$table: a row keeps the fields that a later one lacks");

    sql("TRUNCATE $table");
    output(qw(load --timezone UTC --jobs-table), $table, $running);
    is_deeply(
        load_and_count($table, qw(--timezone Europe/Berlin), $running),
        [
            "error: running: job 7 is stored with times 1:00 hours later: this file was read in the zone Europe/Berlin, and that one in $first_zone{$table}",
            'hint: Every job would count twice. Give --timezone the zone in which the file was made, or export with SLURM_TIME_FORMAT=%s.',
            'exit 2', 1,
        ],
        "$table: the same file in another zone is refused"
    );

    for my $setting (q{default_transaction_isolation = 'repeatable read'}, 'session_replication_role = replica') {
        sql("ALTER DATABASE $ENV{PGDATABASE} SET $setting");
        is_deeply(stored($table, 'state', $suspended, $running, $running), ['RUNNING'], "$table: a job is stored once under $setting");
        sql("ALTER DATABASE $ENV{PGDATABASE} RESET ALL");
    }
    sql("CREATE TABLE ${table}_bare (LIKE $table)");
    is_deeply(stored("${table}_bare", 'state', $suspended, $running, $running), ['RUNNING'], "$table: ... and without a unique index");
}

subtest "other jobs than Slurm's" => sub {
    my $own   = write_file('own.csv',   'id,share,status,cpus,submitted', '1,soil,running,4,2026-11-02', '2,soil,queued,2,2026-11-02');
    my $split = write_file('split.csv', 'id,share,cpus,submitted',        '1,soil,4,2026-11-02',         '1,marine,2,2026-11-02');
    my $log   = 'test/data/released/0.1.0/log.swf';

    is_deeply(stored('jobs', 'job_id, cpus', $own, $own), [ '1|4', '2|2' ], 'CSV that is loaded twice is stored once');
    is_deeply(stored('jobs', 'job_id', $log, $log), [ read_file($log) =~ /^ *(\d+)/mg ], 'so is SWF');
    is_deeply([ sort @{ stored('jobs', 'cpus', $split, $split) } ], [ 2, 4 ], 'a job that is split among shares keeps each part');

    my $twins = write_file('twins.csv', 'id,share,cpus,submitted', map({ "$_,soil,1,2026-11-02" } 1 .. 100_000), '1,soil,2,2026-11-02');
    refuses([ 'load', $twins ], 'job "1" has several rows with one submission, start and share', 'twins are refused, however far apart');

    my $complete = write_file('whole.csv',  'id,share,submitted,cpus', '7,soil,2026-11-02,128');
    my $hourly   = write_file('hourly.csv', 'id,share,submitted,cpus', '7,soil,2026-11-02 01:00,128');
    is_deeply(stored('jobs', 'cpus', $complete, write_bytes('cut.csv', "id,share,submitted,cpus\n7,soil,2026-11-02,1")),
        [ 128, cut_short('cut.csv') ], 'a cut line of CSV does not replace the whole');
    is_deeply(stored('jobs', 'cpus', $complete, $hourly), [ 128, 128 ], 'an own id that comes again by the clock is another job');

    sql('TRUNCATE jobs');
    my $failed = load_and_count('jobs', $running, write_file('late.csv', 'id,share,cpus,submitted', '3,soil,4,never'));
    is_deeply([ @{$failed}[ -2, -1 ] ], [ 'exit 2', 0 ], 'all of the files are loaded, or none');
};

sub await_lock {
    my ($condition) = @_;
    return eventually(sub { sql("SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE datname = current_database() AND $condition") })
        || fail("there is a lock with $condition");
}

# The first waits for its file: into no table, and then into that one.
sql("ALTER DATABASE $ENV{PGDATABASE} SET default_transaction_isolation = 'repeatable read'");
for my $round ('first loads', 'later loads') {
    my $first = start(qw(fairshare load --jobs-table together -));
    await_lock(q{mode = 'ShareRowExclusiveLock'});
    my $next = start(qw(fairshare load --jobs-table together), $running);
    await_lock('NOT granted');

    my @messages = map { messages($_) } finish($first, read_file($suspended)), finish($next);
    is_deeply([ @messages, sql('DELETE FROM together RETURNING state') ], ['RUNNING'], "two $round at once take turns");
}

done_testing();
