#!/usr/bin/perl
# Values in which an earlier release took slurmdbd's ids for names survive every kind of dump.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::Test qw(run sql scratch read_file write_file);
use Test::More;

sql(<<'SQL');
CREATE TABLE stored AS SELECT '[1]=8,[2]=16000'::resources AS resources, 'cpu=1,[1001]=2'::resource_request AS request,
    (SELECT resource_pool_agg('a', '[1]=8')) AS pool, (SELECT share_resources_agg('a', 'running', '[1]=8')) AS usage,
    (SELECT share_tree_agg('a', NULL, 1, '{"resources": {"[1001]": {"min": 2}}}')) AS tree,
    (SELECT schedule_jobs_agg('1', 'a', 'u', 'epoch', NULL, NULL, '1h', '[1]=8')) AS jobs
SQL
my $stored = sql('TABLE stored');

for my $format (qw(text binary)) {
    my $file = scratch("copy.$format");
    sql("\\copy stored TO '$file' (FORMAT $format)", 'TRUNCATE stored', "\\copy stored FROM '$file' (FORMAT $format)");
    is(sql('TABLE stored'), $stored, "COPY as $format");
}

# The earlier release wrote no brackets. Spaces keep the lengths of the binary form.
my $binary = read_file(scratch('copy.binary')) =~ s/"\[(\d+)\]"/ "$1" /gr =~ s/\[(\d+)\]=/ $1 =/gr;
unlike($binary, qr/\[\d+\]/, 'a binary COPY of that release');
open my $old, '>:raw', scratch('old.binary') or BAIL_OUT($!);
print {$old} $binary;
close $old or BAIL_OUT($!);
sql('TRUNCATE stored', "\\copy stored FROM '@{[scratch('old.binary')]}' (FORMAT binary)");
is(sql('TABLE stored'), $stored, '... is restored');

my $typed = run(qw(psql -X -c), "\\copy stored FROM '@{[scratch('old.binary')]}' (FORMAT binary)", '-c', q{SELECT '1=8'::resources});
like($typed->{err}, qr/slurm_tres/, 'after which ids are still refused as text');
sql('DELETE FROM stored WHERE ctid = (SELECT max(ctid) FROM stored)');

my $dump = run(qw(pg_dump --table stored --clean))->{out};
for my $text ($dump, $dump =~ s/\[(\d+)\]/$1/gr) {
    sql('TRUNCATE stored');
    is(run(qw(psql -X -v ON_ERROR_STOP=1 -f), write_file('dump.sql', $text))->{err}, q{}, 'a dump of either release is restored');
    is(sql('TABLE stored'), $stored, '... with the same values');
}

done_testing;
