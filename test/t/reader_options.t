#!/usr/bin/perl
# Every option of every reader, with sound and unsound values in seeded combinations, on files of each format.
# The server answers or refuses with an error of ours, and lives. FUZZ_SEED and FUZZ_CALLS make other and longer runs.
use strict;
use warnings;

use Fairshare::Test qw(refuses run sql write_file read_file);
use JSON::PP;
use Test::More;

srand($ENV{FUZZ_SEED} // 1);
my $calls = $ENV{FUZZ_CALLS} // ($ENV{TEST_WIDE} ? 30_000 : 4000);
my $json  = JSON::PP->new->canonical->allow_nonref;

sub any_of {
    my @choices = @_;
    return $choices[ rand @choices ];
}

sub literal {
    my ($text) = @_;
    return q{'} . $text =~ s/'/''/gr . q{'};
}

# The keys and roles come from the source, so that a new one cannot be forgotten here.
my ($key_list) = read_file('src/read/options.c') =~ /keys\[\] = \{(.*?)\}/s;
my @keys       = $key_list =~ /"(\w+)"/g;
my @roles      = read_file('src/read/roles.c') =~ /\[ROLE_\w+\] = \{\s*"(\w+)"/g;
my @formats    = read_file('src/read/formats.c') =~ /^\t\{\s*(?:[.]name = )?"(\w+)"/mg;
cmp_ok(scalar @{$_}, '>', 10, 'the source lists them') for \@keys, \@roles, \@formats;

my @headings = (@roles, qw(JobID JobIDRaw User Account State Start End Elapsed AllocTRES RawShares NODELIST CPUS Name));
my @odd_texts = (q{}, q{ }, q{,}, q{|}, q{%}, q{"}, q{""}, ',,', '||', "\t", "\n", '%%20', 'a b', '\\', 'x' x 300);
my @odd_values = (@odd_texts, undef, 0, -1, 1e308, JSON::PP::true, [], [undef], [q{}], [ [] ], [1], {}, { q{} => q{} });

sub heading { return rand() < 0.25 ? any_of(@odd_texts) : any_of(@headings) }

sub headings {
    return map { heading() } 1 .. any_of(1, 1, 2, 3, 3, 5, 12);
}

my %sound = (
    format   => sub { any_of(@formats) },
    timezone => sub { any_of(qw(UTC Europe/Berlin Pacific/Kiritimati +02:00 EST5EDT nowhere)) },
    columns  => sub { rand() < 0.5 ? [ headings() ] : join any_of(q{,}, q{|}, q{;}, q{ }), headings() },
    roles    => sub {
        return { map { any_of(@roles) => rand() < 0.1 ? any_of(@odd_values) : heading() } 0 .. rand 3 };
    },
    decimal => sub { any_of(qw(point comma)) },
    dates   => sub { any_of(qw(dmy mdy)) },
    file    => sub { any_of('a.csv', '%s%n') },
    now     => sub { any_of('2026-11-04 12:00', 'infinity', '-infinity', '0001-01-01', '294276-01-01') },
    pool_cpus        => sub { any_of(1, 0.5, 1000, 1e18) },
    scheduler_config => sub {
        join "\n", map {
            any_of('gpu g INT <= YES HOST 1 0', 'h_vmem v MEMORY <= YES JOB 9x 0', 'pe_name smp', 'allocation_rule 2', 'allocation_rule',
                'LSF_UNIT_FOR_LIMITS=EB', 'LSF_UNIT_FOR_LIMITS="', 'RESOURCE_RESERVE_PER_TASK=Y', 'mem PER_JOB', @odd_texts)
        } 0 .. rand 4;
    },
);

# The other keys are flags.
sub value_of {
    my ($key) = @_;
    return any_of(@odd_values) if rand() < 0.1;
    return $sound{$key} ? $sound{$key}->() : any_of(JSON::PP::true, JSON::PP::false);
}

# Each seed of the parsers' fuzzer, with the reader that it is for.
my %reader_of = (settings => 'config', map { $_ => $_ } qw(jobs shares nodes partitions qos grants));
my @readers   = map { "read_$_" } sort values %reader_of;
my @files     = map { [ any_of(@readers), $_ ] } (q{}, 'a', "a,b\n", "1|2\n", "\n\n", '{}', '[]') x 2;
for my $path (glob 'test/fuzz/seeds/*_*/*') {
    my ($subject) = $path =~ m{_([a-z]+)/[^/]+$};
    my $text = read_file($path) =~ s/\A#!.*\n//r;
    next if !$reader_of{$subject} || $text =~ /[^\t\n\r -~]/;
    push @files, map { [ "read_$reader_of{$subject}", $_ ] } $text, $text =~ s/\A.*\n//r;
}

sub random_call {
    my $file    = int rand @files;
    my $reader  = rand() < 0.9 ? $files[$file][0] : any_of(@readers);
    my %options = map { $_ => value_of($_) } map { any_of(@keys, qw(columns roles)) } 0 .. rand 3;
    my $content = "(SELECT content FROM files WHERE number = $file)";

    return "sacct_jobs($content, 'UTC', ARRAY[" . join(q{,}, map { rand() < 0.1 ? 'NULL' : literal($_) } headings()) . ']::text[])'
        if rand() < 0.05;
    return "$reader($content, " . literal($json->encode(rand() < 0.01 ? any_of(@odd_values) : \%options)) . ')';
}

my $script = write_file(
    'calls.sql',
    'SET client_min_messages = error;',
    'CREATE TABLE files (number int PRIMARY KEY, content text);',
    'INSERT INTO files VALUES ' . join(q{,}, map { "($_, " . literal($files[$_][1]) . ')' } 0 .. $#files) . q{;},
    <<'SQL',
CREATE FUNCTION outcome(call text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    count bigint;
BEGIN
    EXECUTE 'SELECT count(r::text) FROM ' || call || ' r' INTO count;
    RETURN CASE count WHEN 0 THEN 'nothing' ELSE 'rows' END;
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
    RETURN 'refusal';
WHEN OTHERS THEN
    RETURN call || ': ' || SQLERRM;
END $$;
SQL
    'CREATE TABLE outcomes AS SELECT outcome(call) FROM (VALUES '
        . join(q{,}, map { '(' . literal(random_call()) . ')' } 1 .. $calls)
        . ') v (call);'
);
is(run(qw(psql -Xq -v ON_ERROR_STOP=1 -f), $script)->{err}, q{}, 'the server lives');
is(sql(q{SELECT outcome FROM outcomes WHERE outcome NOT IN ('rows', 'nothing', 'refusal') LIMIT 5}), q{}, 'no other kind of error');
cmp_ok(sql("SELECT count(*) FROM outcomes WHERE outcome = '$_'"), '>', $calls / 10, "many calls end in $_") for qw(rows refusal);

for my $reader (@readers) {
    like(run(qw(psql -Xc), qq{SELECT $reader('a', '{"columns": ""}')})->{err}, qr/list of columns has no name/, "$reader: no columns");
}
my $file = write_file('bare.csv', 'hep,running,4');
refuses([ 'report', '--jobs', $file, '--header', q{ } ], qr/--header/, 'a blank --header');
refuses([ 'report', '--jobs', $file, '--shares', $file, '--shares-header', q{,} ], qr/--shares-header/, 'a blank --shares-header');

# A data frame saves a column of counts so, if any of its cells is empty.
is(sql(q{SELECT allocation FROM read_jobs(E'share,status,cpus,nnodes\na,running,8.0,2.0', '{"resources": true}')}), 'cpu=8,node=2', '2.0 nodes are 2');

done_testing;
