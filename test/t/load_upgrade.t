#!/usr/bin/perl
# The next load brings the tables of earlier releases up to date, whole or not at all, and loses nothing.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(run output refuses sql write_file);

my $quiet = 'SET client_min_messages = warning';
my $own   = write_file('own.csv', 'id,share,cpus,submitted', 'a,soil,4,2026-11-02', 'a,marine,2,2026-11-02');
my $bad   = write_file('bad.csv', 'id,share,cpus,submitted', 'b,soil,4,never');
my @load  = qw(load --jobs-table loaded);

sub restore {
    my ($version) = @_;
    sql($quiet, 'DROP SCHEMA public CASCADE', 'CREATE SCHEMA public', 'CREATE EXTENSION fairshare');
    return run(qw(psql -Xq -f), "test/data/released/$version/loaded.sql");
}

sub definition { return run(qw(psql -XA -c), '\d loaded', '-c', '\dp loaded')->{out} }

# The scans of the table in the plan of a period's answer.
sub scans {
    my ($answer) = @_;
    my $result = run(
        qw(psql -Xq),
        map { ('-c', $_) } q{LOAD 'auto_explain'},
        'SET auto_explain.log_min_duration = 0',
        'SET auto_explain.log_nested_statements = on',
        'SET auto_explain.log_level = warning',
        qq{SELECT FROM fairshare_$answer(jobs => 'loaded', period => '2020-06-01..2020-06-03')}
    );
    return [ sort $result->{err} =~ /((?:Seq|Index) Scan on loaded\w*)/g ];
}

for my $version (map { s{.*/}{}r } glob 'test/data/released/*') {
    restore($version);
    sql(
        q{ALTER TABLE loaded ADD note text DEFAULT 'mine'},
        'CREATE INDEX by_owner ON loaded (owner)',
        'GRANT SELECT ON loaded TO PUBLIC',
        q{CREATE VIEW earlier AS SELECT * FROM loaded WHERE job_id <> 'a'},
    );
    my $rows   = sub { sql('SELECT e FROM earlier e ORDER BY e::text') };
    my @before = (definition(), $rows->());

    refuses([ @load, $own, $bad ], qr/bad[.]csv/, "$version: a bad load");
    is_deeply([ definition(), $rows->() ], \@before, "$version: ... changes nothing");

    output(@load, $own);
    my $after = definition();
    my %has   = map { $_ => 1 } split /\n/, $after;
    is($rows->(), $before[1], "$version: a view has its rows, with the user's column");
    is_deeply([ grep { !$has{$_} && !/^raw_id|raw_id, submitted, cluster/ } split /\n/, $before[0] ], [], "$version: columns, indexes and grants stay");
    is(sql(q{SELECT sum(cpus) FROM loaded WHERE job_id = 'a'}), 6, "$version: it takes the jobs of any format");
    output(@load, $own);
    is(definition(), $after, "$version: the load after that alters nothing");

    sql(<<'SQL', 'ANALYZE loaded', q{CREATE TABLE shares AS SELECT 'soil' AS name, NULL AS parent, 1 AS weight});
INSERT INTO loaded (job_id, raw_id, share, cpus, submitted, started, ended, elapsed)
SELECT i, i, 'soil', 1, t, t, t + '1 hour', '1 hour' FROM generate_series(1000, 20000) i, to_timestamp(1591400000 - 3600 * i + 3600000) t
SQL
    is_deeply(scans('report'), [ map { "Index Scan on loaded_${_}_idx" } qw(coalesce started) ], "$version: a period is found by the indexes");
    is_deeply(scans('waits'), [ map { "Index Scan on loaded_${_}_idx" } qw(coalesce ended started) ], "$version: and so are its waits");
}

restore('0.1.0');
sql('ALTER TABLE loaded ADD priority text');
refuses([ @load, $own ], qr/a column "priority" of your own/, "a user's column is not taken over");

restore('0.1.0');
sql(q{INSERT INTO loaded (job_id, raw_id, submitted, state, fields) VALUES (900, 900, '2026-11-02', 'PENDING', '{"Reason": "JobHeldUser"}')});
output(@load, $own);
is(sql('SELECT reason FROM loaded WHERE raw_id = 900'), 'JobHeldUser', 'a job that waits keeps its reason');

done_testing();
