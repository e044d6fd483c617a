#!/usr/bin/perl
# sql/sites/slurmdbd.sql: on a real cluster's tables, and on rows that those lack.
use strict;
use warnings;

use Test::More;

use Fairshare::Slurmdbd qw(agrees_with_snapshot agrees_with_sreport copy_tables make_views);
use Fairshare::Test     qw(column fairshare rows sql);

my $site  = 'test/data/slurm-26';
my @larch = (schema => 'slurm', cluster => 'larch');
my $views = q{SELECT count(*) FROM pg_views WHERE schemaname = 'public'};

sub is_refused {
    my ($variables, $pattern, $name) = @_;
    my $result = make_views(@{$variables});
    return ok($result->{status} && $result->{err} =~ $pattern && sql($views) == 0, "$name is refused, and nothing is made") || diag($result->{err});
}

copy_tables("$site/slurmdbd", 'slurm');
is_refused([ schema => 'slurm' ],          qr/needs the psql variables schema and cluster/, 'a missing variable');
is_refused([ @larch, cluster => 'birch' ], qr/slurm[.]birch_\w+_table" does not exist/,     'another cluster');
for (qw(larch_job_table.tres_alloc larch_assoc_table.user larch_suspend_table.time_end larch_event_table.state larch_resv_table.flags tres_table.name)) {
    my ($table, $column) = split /[.]/;

    sql(qq{ALTER TABLE slurm.$table RENAME "$column" TO aside});
    is_refused(\@larch, qr/column \w+[.]$column does not exist/, "$table without $column");
    sql(qq{ALTER TABLE slurm.$table RENAME aside TO "$column"});
}
sql('CREATE TABLE shares AS SELECT 1 AS own');
is_refused(\@larch, qr/"shares" is not a view/, "the name of a user's table");
sql('DROP TABLE shares', q{CREATE VIEW shares AS SELECT 'own'::text AS name});
like(make_views(@larch)->{err}, qr/view shares is there already/, "... or of a user's view");
sql('DROP VIEW shares', q{CREATE VIEW grants AS SELECT 'own' AS share});

is(make_views(@larch)->{err},       q{},   'the views are made');
is(sql('SELECT share FROM grants'), 'own', '... but other grants stay');
sql('DROP VIEW grants', 'CREATE VIEW mine AS SELECT * FROM jobs');
is(make_views(@larch)->{err}, q{}, 'the script runs again') for 1, 2;
agrees_with_snapshot("$site/past", '26.05');
agrees_with_sreport("$site/past", $_) for qw(cpu gpu);

# What 22.05 lacks, and has instead, under names that need quotes.
my ($schema, $cluster) = (q{Old "one"; --}, q{it's :a %s});
my %later = (
    job   => [qw(exclusive extra failed_node licenses oversubscribe qos_req restart_cnt resv_req sluid segment_size std_err std_in std_out)],
    assoc => [qw(comment flags id_parent lineage)],
    event => [qw(deleted extra instance_id instance_type)],
    resv  => [qw(time_force comment)],
    suspend => ['deleted'],
);

sql('CREATE SCHEMA old', map { "CREATE TABLE old.$_ AS TABLE slurm.$_" } qw(qos_table tres_table));
for my $table (keys %later) {
    my $copy = qq{old."${cluster}_${table}_table"};

    sql("CREATE TABLE $copy AS TABLE slurm.larch_${table}_table", "ALTER TABLE $copy " . join q{,}, map { "DROP $_" } @{ $later{$table} });
}
sql(qq{ALTER TABLE old."${cluster}_assoc_table" ADD lft int, ADD rgt int}, 'ALTER SCHEMA old RENAME TO "Old ""one""; --"', 'CREATE SCHEMA apart');
{
    local $ENV{PGOPTIONS} = '-c search_path=apart';
    is(make_views(schema => $schema, cluster => $cluster)->{err}, q{}, 'the views over 22.05 are made, with the extension off the path');
    local $ENV{PGOPTIONS} = '-c search_path=apart,public';
    is(sql('SELECT DISTINCT cluster FROM jobs'), $cluster, '... in the current schema');
    agrees_with_snapshot("$site/past", '22.05');
}

is( sql(q{SELECT reserved IS NULL FROM fairshare_utilization(period => 'all')}, 'DROP VIEW apart.nodes_events',
        q{CREATE TABLE apart.nodes_events AS SELECT 'cluster' AS kind, 'cpu=2' AS resources, NULL AS valid_from, NULL AS valid_to},
        q{SELECT total FROM fairshare_utilization('apart.jobs', period => '2026-12-30')}),
    "f\n48", "jobs in another schema have that one's capacity");

sql('CREATE SCHEMA part', 'CREATE SCHEMA few', map { "CREATE TABLE part.$_ AS TABLE slurm.$_" } 'tres_table', map { "larch_${_}_table" } qw(job assoc suspend event));
sql('ALTER TABLE part.larch_job_table ' . join q{,}, map { "DROP $_" } qw(job_name array_task_str id_array_job id_array_task het_job_id het_job_offset id_resv));
{
    my @report = qw(report --period all --now 2027-01-01);
    my $whole  = rows(@report);

    local $ENV{PGOPTIONS} = '-c search_path=few,public';
    is(make_views(schema => 'part', cluster => 'larch')->{err}, q{}, 'a copy may lack what the use does not rest on');
    is_deeply(column(rows(@report), 'executing'), column($whole, 'executing'), '... and gives the same use');
    is(rows(@report)->[0]{reserved}, q{}, '... but not what was reserved');
    like(fairshare(@report)->{err}, qr/reservations are left out/, '... which is said');
}

# From here on, times are hours since 2026-11-01.
sql(<<'SQL');
CREATE FUNCTION at(hour float8) RETURNS bigint RETURN coalesce(1793491200 + 3600 * hour, 0);
CREATE PROCEDURE job(id int, state int, submitted float8, started float8, ended float8, more jsonb DEFAULT '{}')
BEGIN ATOMIC
    INSERT INTO slurm.larch_job_table
    SELECT * FROM jsonb_populate_record(NULL::slurm.larch_job_table, jsonb_build_object(
        'job_db_inx', 18000000000000000000 + id, 'id_job', id, 'state', state, 'deleted', 0, 'id_assoc', 13, 'account', 'climate', 'id_user', 1000,
        'time_submit', at(submitted), 'time_eligible', at(submitted), 'time_start', at(started), 'time_end', at(ended), 'time_suspended', 0,
        'timelimit', 4294967295, 'id_array_job', 0, 'id_array_task', 4294967294, 'array_task_pending', 0, 'het_job_id', 0, 'het_job_offset', 4294967294,
        'id_qos', 1, 'id_resv', 0, 'priority', 5, 'partition', 'compute', 'cpus_req', 1, 'tres_req', '1=1,4=1,5=1,1001=2',
        'tres_alloc', CASE WHEN started IS NULL THEN '' ELSE '1=1,3=18446744073709551614,4=1,5=1,1001=2' END) || more);
END;
CREATE PROCEDURE pause(id int, since float8, until float8)
BEGIN ATOMIC
    INSERT INTO slurm.larch_suspend_table VALUES (0, 18000000000000000000 + id, 13, at(since), at(until));
    UPDATE slurm.larch_job_table SET time_suspended = at(since) - time_suspended WHERE id_job = id;
    UPDATE slurm.larch_job_table SET time_suspended = at(until) - time_suspended WHERE id_job = id AND until IS NOT NULL;
END
SQL
my @now  = qw(--now 2026-11-05 --timezone UTC);
my @days = (qw(--period 2026-11-01..2026-11-05), @now);

sub given_only {
    my @calls = @_;
    return sql('TRUNCATE slurm.larch_job_table, slurm.larch_suspend_table', map { "CALL $_" } @calls);
}

sub of_root {
    my ($columns, @arguments) = @_;
    return join q{ }, map { @{$_}{ split q{ }, $columns } } grep { $_->{name} eq 'root' } @{ rows(@arguments) };
}

# Each has the cpu-hours of four days; the cpus that execute and are queued; and how many jobs started, with the longest wait.
my @cases = (
    [ 'a pause over midnight',       '4 0 2 0',    '0 0', '1 7200', 'job(1, 3, 18, 20, 50)',   'pause(1, 24, 48)' ],
    [ 'two, and it runs again',      '3 22 24 24', '1 0', '1 7200', 'job(1, 1, 18, 20, NULL)', 'pause(1, 21, 22)', 'pause(1, 24, 26)' ],
    [ 'a pause that lasts',          '4 6 0 0',    '0 0', '1 7200', 'job(1, 2, 18, 20, NULL)', 'pause(1, 30, NULL)' ],
    [ 'a pause from the start',      '0 2 0 0',    '0 0', '1 7200', 'job(1, 3, 18, 20, 32)',   'pause(1, 20, 30)' ],
    [ 'a pause until the end',       '1 0 0 0',    '0 0', '1 7200', 'job(1, 4, 18, 20, 32)',   'pause(1, 21, 32)' ],
    [ 'a pause that was purged',     '2 4 0 0',    '0 0', '1 7200', q{job(1, 3, 18, 20, 32, '{"time_suspended": 21600}')} ],
    [ 'one that lasts, and is gone', '4 6 0 0',    '0 0', '1 7200', q{job(1, 2, 18, 20, NULL, jsonb_build_object('time_suspended', at(30)))} ],
    [ 'a resize', '4 6 0 0', '0 0', '1 7200', 'job(1, 8192, 18, 20, 26)', q{job(2, 3, 26, 20, 28, '{"id_job": 1, "tres_alloc": "1=2,4=1,5=2"}')} ],
    [ 'a requeue', '2 3 0 0', '0 0', '2 10800', 'job(1, 1024, 18, 20, 22)', q{job(2, 3, 22, 25, 28, '{"id_job": 1}')} ],
    [
        'what never ran', '1 0 0 0', '0 1', '1 3600', 'job(1, 3, 0, 1, 2)', 'job(2, 4, 18, NULL, 30)',
        q{job(3, 5, 18, 18, 18, '{"tres_alloc": ""}')}, 'job(4, 0, 18, 20, NULL)', q{job(5, 3, 0, 5, 9, '{"deleted": 1}')}
    ],
    [
        'an array, and jobs that may not start', '1 0 0 0', '0 7', '1 3600', 'job(1, 3, 0, 1, 2)',
        q{job(2, 0, 18, NULL, NULL, '{"id_array_job": 2, "array_task_str": "0x42E", "array_task_pending": 5}')},
        q{job(3, 0, 18, NULL, NULL, '{"time_eligible": 0}')}, q{job(4, 0, 18, NULL, NULL, '{"time_eligible": 0, "priority": 0}')}
    ],
);

for (@cases) {
    my ($name, $days, $present, $waits, @calls) = @{$_};

    given_only(@calls);
    is(of_root('used', 'history', @days), $days, "$name: by the day");
    is(of_root('executing', qw(report --period 2026-11-02), @now), (split q{ }, $days)[1], '... in one day');
    is(of_root('executing queued', 'report', @now),                $present,               '... at present');
    is(of_root('jobs max_wait',    'waits',  @days),               $waits,                 '... and its wait');
}
is(sql('SELECT job_id, tasks, time_limit FROM jobs WHERE raw_id = 2'), '2_[1-3,5,10]|5|', "the array's id lists its tasks");

for ([ '{}', 1 ], [ '{"time_eligible": 4294967295}', 0 ], [ '{"time_eligible": 0, "priority": 0}', 0 ]) {
    given_only("job(1, 0, 18, NULL, NULL, '$_->[0]')");
    is(fairshare(qw(check --capacity 1), @now)->{status}, $_->[1], "a job with $_->[0] starves only if it may start");
}

given_only('job(1, 3, 18, 20, 50)', 'pause(1, 24, 48)', 'job(2, 3, 19, 60, 61)');
is(of_root('jobs', qw(waits --period 2026-11-03), @now), 1, 'a job that resumes in the period has not started in it');
is_deeply([ @{ rows(qw(replay --cpus 1 --policies fcfs), @now)->[0] }{qw(jobs max_wait)} ], [ 2, 5 * 3600 ], 'a replay runs it in one piece');

sql(<<'SQL');
UPDATE slurm.larch_assoc_table SET shares = 2147483647 WHERE id_assoc IN (7, 14);
UPDATE slurm.larch_assoc_table SET deleted = 1 WHERE acct IN ('maths', 'stats', 'algebra', 'logic', 'botany');
UPDATE slurm.larch_assoc_table SET grp_tres_mins = ',1=600,2=122880,5=18446744073709551615,1001=-1,1002=30' WHERE id_assoc IN (6, 9);
INSERT INTO slurm.larch_assoc_table (id_assoc, deleted, "user", acct, partition, parent_acct, shares) VALUES (30, 0, 'amara', 'climate', 'accel', '', 3);
SQL
given_only(
    'job(1, 3, 0, 0, 1)',
    q{job(2, 3, 0, 0, 2, '{"id_assoc": 30, "partition": "accel"}')},
    q{job(3, 3, 0, 0, 4, '{"id_assoc": 19, "account": "botany"}')},
    q{job(4, 3, 0, 0, 8, '{"id_assoc": 21, "account": null}')},
    q{job(5, 3, 0, 0, 16, '{"id_assoc": 0, "het_job_id": 4, "het_job_offset": 1}')}
);
my $report = rows('report', @days);

is_deeply(
    [ @{ column($report, 'executing') }{qw(climate/amara climate/amara/accel climate life root)} ],
    [ 1, 2, 19, 4, 31 ],
    "jobs count for their partition's association, for their account without one, and above an account that was deleted"
);
is(sql('SELECT job_id, owner FROM jobs WHERE raw_id = 5'), '4+1|1000', 'a job without an association has its uid');
is(sql(q{SELECT name, weight, options FROM shares WHERE name IN ('seismo', 'climate/bodil', 'root/root', 'botany') ORDER BY name}), <<'ROWS' =~ s/\n\z//r, 'the tree');
climate/bodil||{"user": true, "inherit": true}
root/root|1|{"user": true}
seismo||{"inherit": true}
ROWS

is_deeply(column(rows('budget', @now), 'granted', 'resource'), { cpu => 10, memory => 2, 'gpu:a100' => 0.5 }, 'GrpTRESMins are grants');
like(fairshare('budget', @now)->{err}, qr/Slurm may have reset or decayed/, '... of which slurmdbd does not know the decay');

sql(<<'SQL');
TRUNCATE slurm.larch_event_table, slurm.larch_resv_table;
INSERT INTO slurm.larch_event_table (time_start, time_end, node_name, state, tres)
VALUES (at(0), 0, '', 0, '1=8'), (at(1), at(2), '', 1, '1=8'), (at(2), at(3), 'a', 32769, '1=1'), (at(3), at(4), 'b', 4098, '1=1'), (at(4), 0, 'c', 6, '1=1');
INSERT INTO slurm.larch_resv_table (id_resv, deleted, resv_name, assoclist, flags, time_start, time_end, time_force, tres)
VALUES (1, 1, 'ended', ',13,18,19,-14,', 32768, at(5), at(6), 0, '1=1'), (2, 0, 'ignoring', '7', 64, at(6), at(7), 0, '1=1'),
       (3, 0, 'moved', '2', 65, at(7), at(9), at(8), '1=1');
SQL
is(sql('SET timezone = UTC', 'SELECT kind, name, shares, valid_from::time, valid_to::time FROM nodes_events ORDER BY valid_from'), <<'ROWS' =~ s/\n\z//r, 'the kinds of events');
cluster|||00:00:00|
down|||01:00:00|02:00:00
down|a||02:00:00|03:00:00
off|b||03:00:00|04:00:00
off|c||04:00:00|
reservation|ended|{climate/amara,neuro,life}|05:00:00|06:00:00
maintenance|moved|{root/root}|08:00:00|09:00:00
ROWS

done_testing();
