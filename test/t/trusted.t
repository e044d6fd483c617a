#!/usr/bin/perl
# A user who is no superuser installs the extension, and sees only what row security allows.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(fails refuses sql);

my ($owner, $reader) = ("owner_$$", "reader_$$");
my ($as_owner, $as_reader) = map { "\\connect - $_" } $owner, $reader;
my @names = split /\n/, sql(<<'SQL');
SELECT DISTINCT proname FROM pg_proc JOIN pg_depend ON (classid, objid) = (pg_proc.tableoid, oid) WHERE deptype = 'e' AND pronamespace = 'public'::regnamespace
SQL

sql('DROP EXTENSION fairshare', "CREATE ROLE $owner LOGIN", "CREATE ROLE $reader LOGIN", "ALTER DATABASE $ENV{PGDATABASE} OWNER TO $owner");
fails([ $as_owner, 'CREATE TABLE workload (); CREATE EXTENSION fairshare' ], 'type "workload" already exists', "the installer's own type is not taken for ours");

# The install script must not be led to the installer's own objects, nor be stopped by functions of its names.
sql($as_owner, join(q{;}, map { qq{CREATE FUNCTION "$_"(date, date) RETURNS integer RETURN 1} } @names), <<"SQL");
CREATE DOMAIN public.text AS pg_catalog.text CHECK (false);
CREATE EXTENSION fairshare;
CREATE TABLE jobs (share pg_catalog.text, cores integer);
INSERT INTO jobs VALUES ('$reader', 1), ('secret', 10);
ALTER TABLE jobs ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON jobs USING (share = current_user);
GRANT SELECT ON jobs TO PUBLIC;
SQL
is(sql(q{SELECT count(*) FROM pg_proc WHERE 'public.text'::regtype = ANY (proargtypes)}), 0, '... nor for a built-in one');

my $report = q{SELECT sum(executing) FROM share_report('{"shares":[]}', (SELECT share_usage_agg(share, cores) FROM jobs))};
is(sql($as_owner,  $report), 11, 'the owner sums all rows');
is(sql($as_reader, $report), 1,  'a reader sums only those that the policy shows');
{
    local $ENV{PGUSER} = $reader;
    refuses([qw(report --shares docs/sample/shares.csv)], 'row security may hide rows', '... and gets no answer that would be wrong');
}

# Errors quote their input, so no function may be run ahead of a policy. None takes on other rights.
is(sql(q{SELECT count(*) FROM pg_proc WHERE probin LIKE '%fairshare' AND (proleakproof OR prosecdef)}), 0, 'no function is leakproof or a security definer');

is(sql($as_reader, <<'SQL'), '1|2', 'a support function that is called directly changes no value that it is given');
SELECT (SELECT sum(amount) FROM share_usage_rows(u)), (SELECT sum(amount) FROM share_usage_rows(v))
FROM share_usage_step('{"usage":[]}', 'a', 1) u, share_usage_step(u, 'a', 1) v
SQL
fails([ $as_owner,  'CREATE SCHEMA other; ALTER EXTENSION fairshare SET SCHEMA other' ], 'must be owner', "the installer does not own the extension's objects");
fails([ $as_reader, 'DROP EXTENSION fairshare' ],                                        'must be owner', 'nobody else can drop it');

sql("ALTER DATABASE $ENV{PGDATABASE} OWNER TO CURRENT_USER", "REASSIGN OWNED BY $owner TO CURRENT_USER", "DROP ROLE $owner, $reader");

done_testing();
