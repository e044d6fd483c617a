#!/usr/bin/perl
# A period's filter goes to the other server, whatever the columns' types, and the answers are the local table's.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(run sql);

sql(<<"SQL");
CREATE EXTENSION postgres_fdw;
CREATE SERVER other FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '$ENV{PGHOST}', dbname '$ENV{PGDATABASE}');
CREATE USER MAPPING FOR CURRENT_USER SERVER other;
CREATE TABLE shares (name, parent, weight) AS VALUES ('a', NULL::text, 1), ('b', NULL, 2);

CREATE SCHEMA far;
CREATE TABLE far.zoned AS
SELECT id, (ARRAY['a', 'b'])[1 + id % 2] AS share, 1 + id % 5 AS cpus, 'COMPLETED'::varchar AS status,
       started - id * interval '1 s' AS submitted, started, started + interval '7 hours' AS ended
FROM generate_series(1, 2000) id, LATERAL (SELECT timestamptz '2026-01-01 00:00Z' + id * interval '4 hours') s (started);
UPDATE far.zoned SET status = 'RUNNING', ended = NULL WHERE id = 5;
UPDATE far.zoned SET status = 'PENDING' WHERE id = 6;

CREATE TABLE far.bare AS
SELECT id, share, cpus, status, submitted, started AT TIME ZONE 'Pacific/Auckland' AS started, ended AT TIME ZONE 'Pacific/Auckland' AS ended FROM far.zoned;
CREATE TABLE far.seconds AS
SELECT id, share, cpus, status, submitted, extract(epoch FROM started)::bigint AS started, coalesce(extract(epoch FROM ended), 0) AS ended FROM far.zoned;
UPDATE far.seconds SET started = 0, ended = 0 WHERE status = 'PENDING';
SQL
sql(<<'SQL');
IMPORT FOREIGN SCHEMA far FROM SERVER other INTO public;

CREATE VIEW viewed AS SELECT * FROM zoned;
CREATE TABLE parted (LIKE zoned) PARTITION BY LIST (share);
CREATE FOREIGN TABLE part PARTITION OF parted DEFAULT SERVER other OPTIONS (schema_name 'far', table_name 'zoned');
CREATE VIEW computed AS
SELECT id, share, cpus, status, submitted, to_timestamp(nullif(started, 0)) AS started, to_timestamp(nullif(ended, 0)) AS ended,
       started AS raw_started, ended AS raw_ended
FROM seconds;
SQL

my @explain = (q{LOAD 'auto_explain'}, map { "SET auto_explain.log_$_" } 'min_duration = 0', 'nested_statements = on', 'level = notice', 'analyze = on');

sub ask {
    my ($answer, $table) = @_;
    my $query = qq[SELECT * FROM fairshare_$answer('$table', period => '2026-10', options => '{"now": "2026-12-02"}')];
    return run(qw(psql -XqAt -v ON_ERROR_STOP=1), map { ('-c', $_) } q{SET timezone = 'Pacific/Auckland'}, @explain, $query);
}

for my $answer (qw(report waits)) {
    my $local = ask($answer, 'far.zoned');

    like($local->{out}, qr/^a[|]/m,          "$answer has rows");
    like($local->{err}, qr/COALESCE[(]ended/, "... and a local table is filtered as load's index is made");
    for my $table (qw(zoned bare seconds viewed parted computed)) {
        my $foreign = ask($answer, $table);
        my @sent    = $foreign->{err} =~ /Foreign Scan .*actual.* rows=(\d+)/g;

        is($foreign->{out}, $local->{out}, "$answer of $table");
        ok(@sent && !grep({ $_ > 700 } @sent) && $foreign->{err} !~ /Rows Removed/, '... is filtered by the other server') or diag($foreign->{err});
    }
}

done_testing();
