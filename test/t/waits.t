#!/usr/bin/perl
# What a wait is, by every way in; and whose it is when shares move.
use strict;
use warnings;

use Fairshare::Test qw(output rows run sql write_file);
use Test::More;

sub figures {
    my @arguments = @_;
    return join q{ }, map { join q{,}, @{$_}{qw(name depth jobs mean_wait waiting)} } @{ rows('waits', qw(--timezone UTC), @arguments) };
}

# A file, and a table of the same rows.
sub sources {
    my ($name, @lines) = @_;
    my $file = write_file("$name.csv", 'id,share,status,submitted,started,ended', @lines);

    sql("CREATE TABLE $name (id integer, share text, status text, submitted timestamptz, started timestamptz, ended timestamptz)",
        q{SET timezone = 'UTC'}, "\\copy $name FROM '$file' (FORMAT csv, HEADER)");
    return "--jobs=$file", "--jobs-table=$name";
}

my $day = '2026-11-02';

# With the estimate, the mean would be 4 h 35 min.
for my $source (
    sources(
        'estimated',
        "1,a,completed,$day 00:00,$day 00:10,$day 01:00",
        "2,a,pending,$day 00:00,$day 09:00,$day 10:00",
        "3,a,cancelled,$day 00:00,,$day 00:05",
        "4,a,cancelled,$day 00:00,,"
    )
    )
{
    is(figures($source, qw(--period 2026-11)), 'a,1,1,600,1', 'an estimate is no start, and a cancelled job does not wait');
    is(figures($source, qw(--period 2026-11-05)), 'a,1,0,,1', 'a job whose estimate has passed still waits');
}
output(qw(load --timezone UTC --jobs-table loaded),
    write_file('load.csv', 'id,share,cpus,status,submitted,started,ended', "2,a,1,pending,$day 00:00,$day 09:00,$day 10:00"));
is(figures(qw(--jobs-table loaded --period 2026-11-05)), 'a,1,0,,1', 'also once it is loaded');
is(sql('SET client_min_messages = error', q{SELECT jobs, mean_wait, waiting FROM fairshare_waits('estimated', period => '2026-11')}),
    '1|600|1', 'so says the function');

# A table's first scan for November looks back until October 29.
for my $case ([ '10-01', '10-31', 1 ], [ '10-30', '10-31', 1 ], [ '10-01', '10-29', 3 ], [ '10-01', '10-28', 4 ], [ '10-01', '10-02', 30 ]) {
    my ($submitted, $ended, $days) = @{$case};
    my @runs = ("1,a,requeued,2026-$submitted,2026-$submitted,2026-$ended", "1,a,completed,2026-$submitted,2026-11-01,$day");

    for my $source (sources("rerun_${submitted}_$ended" =~ tr/-/_/r, @runs)) {
        is(figures($source, qw(--period 2026-11 --now 2026-12-01)), 'a,1,1,' . $days * 86_400 . ',0', "a run waits from the end of one before the period: $source");
    }
}

# Each job runs three times, and its rows lie far apart, so that different workers find them.
sql(<<'SQL');
CREATE TABLE reruns AS
SELECT id, 'share' || id % 7 AS share, CASE WHEN run < 2 THEN 'PREEMPTED' WHEN id % 9 = 0 THEN 'PENDING' ELSE 'COMPLETED' END AS status,
       submitted, started, started + interval '1 hour' AS ended
FROM generate_series(0, 2) run, generate_series(1, 20000) id,
     LATERAL (SELECT timestamptz '2026-10-01 00:00Z' + id * interval '4 min') s (submitted),
     LATERAL (SELECT submitted + (run + 1) * (2 + id % 200) * interval '1 hour') t (started)
ORDER BY run, id;
ANALYZE reruns
SQL
my $november = q{fairshare_waits('reruns', period => '2026-11', options => '{"timezone": "UTC", "now": "2026-12-02"}')};
my @explain  = (q{LOAD 'auto_explain'}, map { "SET auto_explain.log_$_" } 'min_duration = 0', 'nested_statements = on', 'level = notice', 'analyze = on');

# The rows, and the plans of the queries that gave them.
sub november {
    my @settings = @_;
    return run(qw(psql -XqAt), map { ('-c', $_) } @explain, @settings, "SELECT * FROM $november", 'SHOW parallel_tuple_cost');
}
my $serial   = november('SET max_parallel_workers_per_gather = 0');
my $parallel = november(map { "SET $_ = 0" } qw(parallel_setup_cost min_parallel_table_scan_size));

is(sql('SET client_min_messages = error', "SELECT sum(jobs), max(max_wait) FROM $november"), sql(<<'SQL'), 'many runs have the waits of plain SQL');
SELECT count(*), max(date_part('epoch', started - since))
FROM (SELECT *, lag(ended, 1, submitted) OVER (PARTITION BY id ORDER BY started) AS since FROM reruns) r
WHERE status <> 'PENDING' AND started >= '2026-11-01 00:00Z' AND started < '2026-12-01 00:00Z'
SQL
like($serial->{out}, qr/^share6[|].*^0[.]1$/ms, 'the settings stay as they were');
is($parallel->{out}, $serial->{out}, 'in parallel the rows are the same');
like($parallel->{err}, qr/Workers Launched: [1-9].*Parallel Seq Scan on reruns.*Filter:.*ended/s, '... and workers filter by the period');

sql(q{CREATE INDEX ON reruns (coalesce(ended, 'infinity'))}, <<'SQL');
CREATE INDEX ON reruns (ended)
WHERE status IS NOT NULL AND array_position('{completed,failed,cancelled,timeout,finished,done}'::text[], lower(status)) IS NULL
SQL
my $indexed = november('SET enable_seqscan = off');

is($indexed->{out}, $serial->{out}, 'with the indexes of the docs the rows are the same');
unlike($indexed->{err}, qr/Seq Scan on reruns/, '... and they serve both scans');

my $tree = write_file('moves.csv', 'name,parent,weight,valid_from', 'top,,1,', 'old,top,1,', 'new,top,1,', 'ann,old,1,', 'ann,new,1,2026-11-10');
my ($jobs) = sources(
    'moved',
    "1,ann,completed,$day 00:00,$day 00:01,$day 01:00",
    '2,ann,completed,2026-11-12 00:00,2026-11-12 00:03,2026-11-12 01:00',
    '3,ann,pending,2026-11-03 00:00,,'
);
my @moved = ($jobs, '--shares', $tree, qw(--period 2026-11 --now 2026-12-01 --under));

is(figures(@moved, 'old'), 'old,2,1,60,0 ann,3,1,60,0',   'a run is of the group that its share was in when it started');
is(figures(@moved, 'new'), 'new,2,1,180,1 ann,3,1,180,1', 'and a job that waits is of the one at the end');

my $swf = write_file('log.swf', '; UnixStartTime: 1793581200', map { "$_ 10 1 -1 -1 1 60 -1 1 7 1 -1 1 -1 -1 -1" } '1 0 30', '2 0 -1');
output(qw(load --jobs-table of_swf), $swf);
is(figures($_, qw(--period all)), '7,1,1,30,0', 'a wait that SWF does not know is not 0') for "--jobs=$swf", '--jobs-table=of_swf';

done_testing();
