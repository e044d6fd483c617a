#!/usr/bin/perl
# sql/sites/panda.sql: PanDA's tables as views, with jobs tagged as PanDA tags them.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::Test qw(run sql rows column refuses read_file);
use Test::More;

my @now = qw(--now 2026-12-01T06:00Z --timezone UTC);

# What the script says, after some statements. It is empty if all went well.
sub script {
    my ($schema, @before) = @_;
    my $result = run(qw(psql -XqAt), defined $schema ? ('-v', "schema=$schema") : (), (map { ('-c', $_) } @before), qw(-f sql/sites/panda.sql));
    return ($result->{status} ? 'failed: ' : q{}) . $result->{out} . $result->{err};
}

sub used {
    my @arguments = @_;
    my $hours     = column(rows(qw(report --period 2026-11), @now, @arguments), 'executing');
    return [ @{$hours}{qw(Simulation Training Derivation Users)} ];
}

# One column of the view, for a job that has these values.
sub of_job {
    my ($column, %values) = @_;
    %values = (jobstatus => 'running', %values);
    return sql(
        'BEGIN',
        sprintf(
            'INSERT INTO doma_panda.jobsactive4 (pandaid, %s) VALUES (99, %s)',
            join(q{,}, keys %values),
            join q{,}, map { "'$_'" } values %values
        ),
        "SELECT $column FROM jobs WHERE id = 99"
    );
}

sql(read_file('test/data/panda/site.sql'));
is(script('doma_panda'), q{}, 'the script runs in silence');
sql('CREATE VIEW mine AS SELECT id FROM jobs');
is(script('doma_panda'), q{}, 'and again, below a view of the user');

subtest 'figures' => sub {
    is(sql('SELECT count(*), count(DISTINCT id) FROM jobs'), '11|11', 'each job of each table is there once');

    # Simulation: 8 cores for 12 hours, and for 4 of a job that runs on. The job that is starting has used nothing.
    is_deeply(used(),                                      [ 128,  200,  80,  6 ],   'core-hours');
    is_deeply(used(qw(--column amount=hs06 --unit HS06)),  [ 1280, 4000, 800, 120 ], 'HS06-hours');
    is_deeply(used(qw(--qos dune)),                        [ 0,    0,    0,   6 ],   'of one VO');
    is_deeply(used(qw(--partition MCORE)),                 [ 128,  200,  80,  0 ],   'of one resource type');
    local $ENV{PGTZ} = 'Asia/Tokyo';
    is(sql('SELECT started FROM jobs WHERE id = 6'), '2026-12-01 05:00:00+09', 'times are in UTC, whatever the session');
    refuses([qw(report --resource gpu)], qr/does not show the resource "gpu"/, 'GPUs are unknown, and not 0');

    my $figures = q{SELECT string_agg(concat_ws(' ', name, executing, queued), ',') FROM fairshare_report(%s) WHERE depth = 1};
    is(sql(sprintf $figures, q{jobs => 'job_stats'}), 'Analysis 10 0,Production 160 80', 'the statistics');
    is(sql(sprintf $figures, q{options => '{"column": {"amount": "hs06"}}'}), 'Analysis 10 0,Production 160 80', 'the jobs agree with them');
};

subtest 'statuses' => sub {
    my %counts_as = (
        (map { $_ => '1|0' } qw(sent running)), activated => '0|1',
        map { $_ => '0|0' } qw(pending defined waiting assigned throttled starting holding transferring merging finished failed cancelled closed)
    );
    for my $status (sort keys %counts_as) {
        is( sql('BEGIN',
                'DELETE FROM doma_panda.jobsactive4',
                "INSERT INTO doma_panda.jobsactive4 (pandaid, jobstatus, gshare, starttime) VALUES (99, '$status', 'Users', '2026-11-01')",
                q{SELECT executing, queued FROM fairshare_report() WHERE name = 'Users'}
            ),
            $counts_as{$status},
            $status
        );
    }
};

subtest 'tagging' => sub {
    my @simulation = (prodsourcelabel => 'managed', processingtype => 'simul');

    is(of_job('share', @simulation, gshare => 'Users'), 'Users',      'a gshare holds');
    is(of_job('share', @simulation),                    'Simulation', 'campaign and transpath are skipped');
    is(of_job('share', @simulation, gshare => q{}, vo => 'other'),           'Simulation', 'an empty gshare is none, and the VO is skipped');
    is(of_job('share', @simulation, processingtype => 'simulation'),         'Undefined',  '\b is the edge of a word');
    is(of_job('share', @simulation, workinggroup   => 'GP_PHYS'),            'Derivation', 'a look-ahead');
    is(of_job('share', @simulation, computingsite  => 'NORTH_GPU,NORTH'),    'Training',   'the first leaf wins, by the type of the first site');
    is(of_job('share', @simulation, eventservice   => 2),                    'Express',    'a merge');
    is(of_job('share', prodsourcelabel => 'panda_x'),                        'Users',      'a match need not reach the end');
    is(of_job('share', prodsourcelabel => 'a_user'),                         'Undefined',  'but begins at the start');

    sql(q{INSERT INTO doma_panda.global_shares (name, value, parent, prodsourcelabel, workinggroup, rtype) VALUES
          ('A', 1, NULL, NULL, NULL, NULL), ('Empty', 1, 'Production', 'x', '$', NULL), ('Anywhere', 1, 'Production', 'x', NULL, '.*'),
          ('Null', 1, 'Production', 'x', 'NULL$', NULL)});
    is(of_job('share', prodsourcelabel => 'x'), 'Null', 'NULL is a word, and a site without a type fits no rtype');
    is(of_job('share', prodsourcelabel => 'x', computingsite => 'NORTH'), 'Anywhere', 'one with a type does');
    is(sql(q{SELECT string_agg(share, ' ' ORDER BY precedence) FROM tagging}),
        'Training Simulation Derivation Empty Anywhere Null Users A', 'leaves are tried depth first, in the order of the table');
};

subtest 'sizes' => sub {
    is(of_job('resource_type', resource_type => 'OWN'),                   'OWN',         'a resource type holds');
    is(of_job('resource_type', minramcount   => 2000),                    'SCORE',       'no count is one core');
    is(of_job('resource_type', minramcount   => 2001),                    'SCORE_HIMEM', 'bounds are included');
    is(of_job('resource_type', corecount     => 0, minramcount => 16000), 'MCORE',       'a count of 0 is 8');
    is(of_job('resource_type', corecount     => 2, minramcount => 4001),  'MCORE',       'a half is rounded to even');
    is(of_job('resource_type', corecount     => 2, minramcount => 4002),  'Undefined',   'none fits');
    is(of_job('cores', corecount => 8, actualcorecount => 6, jobmetrics => 'coreCount=4'), 6, "the pilot's cores");
    is(of_job('cores', corecount => 8, jobmetrics => 'a=1 coreCount=4'),                   4, 'those of its metrics');
    is(of_job('cores, hs06', corecount => 0, computingsite => 'NORTH'),                    '1|10', "the site's power");
    is(of_job('hs06',        computingsite => 'ELSEWHERE'),                                q{},    'an unknown power is not 0');
    is(of_job('submitted, started, ended', jobstatus => 'activated'),                      '||',   '1970 is no time');
    is(of_job('started', jobstatus => 'failed', starttime => '2026-11-02', endtime => '2026-11-01'), q{}, 'a start after the end is none');
};

like(
    sql('SET parallel_setup_cost = 0', 'SET parallel_tuple_cost = 0', 'SET min_parallel_table_scan_size = 0',
        'EXPLAIN SELECT share_usage_agg(share, partition, hs06) FROM jobs'),
    qr/Partial Aggregate/,
    'jobs are tagged in parallel'
);

subtest 'refusals' => sub {
    my @elsewhere = ('BEGIN', 'CREATE SCHEMA new', 'SET search_path = new');

    like(script(undef),     qr/^failed.*needs the variable "schema"/,             'no schema');
    like(script('nowhere'), qr/^failed.*"nowhere" has no table "global_shares"/, 'a wrong one');
    for (qw(global_shares.value jobsactive4.gshare jobsarchived4.endtime jobs_share_stats.hs)) {
        my ($table, $column) = split /[.]/;
        like(script('doma_panda', 'BEGIN', "ALTER TABLE doma_panda.$table RENAME $column TO gone"),
            qr/^failed.*$table has no column "$column"/, "no $_");
    }
    for my $kind (qw(TABLE VIEW)) {
        like(script('doma_panda', @elsewhere, "CREATE $kind jobs AS SELECT 1::bigint AS id"), qr/^failed.*new.jobs is there already/, "a user's $kind");
    }
    like(
        script('doma_panda', 'CREATE SCHEMA failing', 'SET search_path = failing', q{UPDATE doma_panda.global_shares SET workinggroup = '(a)\1' WHERE name = 'A'}),
        qr/^failed.*pattern "[(]a[)]\\1" for share "A"/,
        'a pattern that cannot be read'
    );
    is(sql(q{SELECT to_regclass('failing.shares')}), q{}, 'a script that fails makes nothing');
    sql(q{DELETE FROM doma_panda.global_shares WHERE name = 'A'});
};

subtest 'a copy of two tables, in a schema with an odd name' => sub {
    my $name = q{It's "a" $script$ %s \ :x};
    my $odd  = q{"} . $name =~ s/"/""/gr . q{"};

    sql("CREATE SCHEMA $odd", 'CREATE SCHEMA "My views"',
        (map { "CREATE TABLE $odd.$_ AS TABLE doma_panda.$_" } qw(global_shares jobsactive4)),
        "ALTER TABLE $odd.jobsactive4 DROP actualcorecount, DROP jobmetrics, DROP eventservice");
    like(script($name, 'SET search_path = "My views"'), qr/\A[^\n]*WARNING:.*"schedconfig_json".*rtype/, 'it warns of the rules that it cannot follow');
    is(sql('SET search_path = "My views", public', 'SELECT sum(executing) FROM fairshare_report() WHERE depth = 1'), 13, 'and answers');
};

done_testing();
