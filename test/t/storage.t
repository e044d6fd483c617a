#!/usr/bin/perl
# Nothing is lost: every type survives being stored and moved, and what releases stored still opens.
# What is damaged on the way is refused.
#
#   test/with-cluster perl -Itest/t/lib test/t/storage.t --record VERSION    saves this build's values as those of a release
use strict;
use warnings;

use File::Copy qw(copy);
use Test::More;

use Fairshare::Test qw(fails run scratch sql write_file);

my $quiet = 'SET client_min_messages = warning';
my $moved = scratch('moved');

sql('CREATE SCHEMA elsewhere', 'ALTER EXTENSION fairshare SET SCHEMA elsewhere');
local $ENV{PGOPTIONS} = '-c search_path=public,elsewhere';

# Those values must also suit 0.1.0, which has no differences.
sql('\i test/data/values.sql', <<'SQL');
UPDATE samples SET share_usage = share_usage
    - '{"usage":[{"share":"ben","status":"queued","amount":4,"jobs":1},{"share":"ben","status":"running","amount":2,"jobs":0}]}'
SQL
my @types = split /\n/, sql(q{SELECT attname FROM pg_attribute WHERE attrelid = 'samples'::regclass AND attnum > 0 ORDER BY 1});

# A type that shows and takes a value's bytes as they are on disk.
sql($quiet, <<'SQL', map { "CREATE CAST ($_ AS raw) WITHOUT FUNCTION; CREATE CAST (raw AS $_) WITHOUT FUNCTION" } @types);
CREATE TYPE raw;
CREATE FUNCTION raw_in(cstring) RETURNS raw AS 'byteain' LANGUAGE internal IMMUTABLE STRICT;
CREATE FUNCTION raw_out(raw) RETURNS cstring AS 'byteaout' LANGUAGE internal IMMUTABLE STRICT;
CREATE TYPE raw (INPUT = raw_in, OUTPUT = raw_out, ALIGNMENT = double, STORAGE = external);
SQL

if (@ARGV) {
    my $rows = sql(map { "COPY (SELECT '$_', $_, ${_}_send($_), ${_}::raw FROM samples) TO STDOUT" } @types);
    copy(write_file('stored', $rows), "test/data/stored/$ARGV[1].tsv") or BAIL_OUT("$ARGV[1]: $!");
    exit;
}

# The statements that move a query's rows in binary into a table of those columns, and print that.
sub in_binary {
    my ($query, $columns) = @_;
    return ("\\copy ($query) TO '$moved' (FORMAT binary)", "CREATE TEMP TABLE t ($columns)", "\\copy t FROM '$moved' (FORMAT binary)", 'TABLE t', 'DROP TABLE t');
}

is_deeply(\@types, [ split /\n/, sql(q{SELECT typname FROM pg_type WHERE typnamespace = 'elsewhere'::regnamespace AND typelem = 0 ORDER BY 1}) ],
    'there is a sample of every type');

# The bytes on disk are those of a little-endian machine.
sql('CREATE TABLE fixtures (type text, as_text text, sent bytea, on_disk raw)');
for my $file (glob 'test/data/stored/*.tsv') {
    my ($release) = $file =~ m{([\d.]+)[.]tsv$};

    for my $type (split /\n/, sql('TRUNCATE fixtures', "\\copy fixtures FROM '$file'", 'SELECT type FROM fixtures')) {
        my $row = "FROM fixtures WHERE type = '$type'";
        my ($text, @read) = split /\n/, sql(map({ "SELECT $_ $row" } 'as_text', "as_text::$type", "on_disk::$type"), in_binary("SELECT sent $row", "v $type"));

        is(shift @read, $text, "a $type of $release opens $_") for 'as text', 'from disk', 'in binary';
    }
    is(sql(q{SELECT share_percent(on_disk::share_tree, 'größe "x"') FROM fixtures WHERE type = 'share_tree'}), 100, "the index of a tree of $release finds a name");
}
fails([q{SELECT overlay(share_tree::raw::text PLACING '09' FROM 3)::raw::share_tree FROM samples}], 'stored in format 9', 'a later format on disk is refused');
sql($quiet, 'DROP TYPE raw CASCADE');

for my $type (@types) {
    my $received = sub { [ in_binary("SELECT $_[0] FROM (SELECT ${type}_send($type) AS sent FROM samples) s", "v $type") ] };
    my ($sample, $copy) = split /\n/, sql("SELECT $type FROM samples", @{ $received->('sent') });

    is($copy, $sample, "binary input reads a $type as it was sent");
    fails($received->('set_byte(sent, 0, 9)'),              "unsupported binary $type version 9", '... and refuses it of an unknown version');
    fails($received->('substr(sent, 1, length(sent) - 1)'), 'ERROR:  invalid',                    '... or cut short');
    fails($received->('set_byte(sent, 3, 255)'),            'invalid byte sequence',              '... or damaged');
    fails($received->(q{''::bytea}),                        'no data left',                       '... or empty');
}

is(sql(q{SET search_path = ''; SET extra_float_digits = -10; SET datestyle = German; SET intervalstyle = iso_8601; SET timezone = 'Asia/Kathmandu'}, 'TABLE public.samples'),
    sql('TABLE samples'), 'the text of a value depends on no setting');

# A restore runs with an empty search_path, and refreshes the view and rebuilds the indexes under it.
sql(<<'SQL');
CREATE MATERIALIZED VIEW derived AS
SELECT s.*, resources @> resource_request AS fits, resource_fit_count(resource_pool, 'cpu=4'), share_match(share_rules, 'b', NULL),
       (SELECT sum(executing) FROM share_report(share_tree, share_usage)), (SELECT mean_wait FROM workload_summary(workload, 2))
FROM samples s;
CREATE UNIQUE INDEX ON derived (resources);
CREATE INDEX ON derived USING hash (resource_request);
SQL
my $derived = sql('TABLE derived');
is(sql(in_binary('TABLE derived', 'LIKE derived')), $derived, 'a table survives a binary COPY');

my $dump = run(qw(pg_dump --clean --if-exists))->{out};
sql($quiet, 'DROP EXTENSION fairshare CASCADE', \$dump);
is(sql('SET enable_seqscan = off', 'SELECT * FROM derived WHERE resources = (SELECT resources FROM samples)'), $derived, '... and a dump and restore');

done_testing();
