#!/usr/bin/perl
# From PostgreSQL 16 on, bad text is an answer and not an error for those who ask so.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(sql write_file);

my $version = sql('SHOW server_version_num');
plan(skip_all => 'soft errors need PostgreSQL 16') if $version < 160_000;

sql('\i test/data/values.sql');
for my $type (split /\n/, sql(q{SELECT attname FROM pg_attribute WHERE attrelid = 'samples'::regclass AND attnum > 0})) {
    is(sql("SELECT pg_input_is_valid(${type}::text, '$type'), pg_input_is_valid('{=', '$type') FROM samples"), 't|f', "the text of a $type can be tried");
}

is(sql(q{SELECT sql_error_code FROM pg_input_error_info('{"rules":[{"precedence":1,"share":"a","patterns":["["]}]}', 'share_rules')}),
    '2201B', 'what a builder refuses is soft too, and keeps its code');
is(sql(q{SELECT sql_error_code FROM pg_input_error_info((SELECT string_agg('r' || i || '=1', ',') FROM generate_series(1, 1001) i), 'resources')}),
    '54000', 'so is a limit');

SKIP: {
    skip('ON_ERROR needs PostgreSQL 17', 1) if $version < 170_000;
    my $file = write_file('values', qw(cpu=1 cpu=x cpu=3));
    is(sql('CREATE TEMP TABLE t (v resources)', "\\copy t FROM '$file' (ON_ERROR ignore)", 'TABLE t'), "cpu=1\ncpu=3", 'COPY can pass over a bad value');
}

done_testing();
