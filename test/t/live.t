#!/usr/bin/perl
# The docs' recipe for live totals, on a server of its own: whatever writers do, and even if the server is
# killed among them, the totals equal a fresh aggregate to the last digit.
use strict;
use warnings;

use List::Util qw(first);
use Test::More;

use Fairshare::Command qw(printed told);
use Fairshare::Docs    qw(blocks);
use Fairshare::Server  qw(eventually start_server);
use Fairshare::Test    qw(finish output read_file refuses run sql start write_file);

my @recipe = blocks('docs/dashboards.md', 'Live totals', 'sql');
my ($set_up, $compact, $mend) = map { step($_) } qr/CREATE TRIGGER/, qr/DELETE FROM totals/, qr/\AINSERT INTO totals/;

sub step {
    my ($pattern) = @_;
    return first(sub { $_ =~ $pattern }, @recipe) // BAIL_OUT("the recipe has no block like $pattern");
}

local $ENV{PGHOST}     = start_server();
local $ENV{PGDATABASE} = 'postgres';

my $equal  = '(SELECT sum(usage) FROM totals) = (SELECT share_usage_agg(share, status, cores) FROM jobs)';
my $values = q{'s' || floor(5 * random()), ('{queued,running,done}'::text[])[1 + floor(3 * random())], random() * 10 ^ floor(30 * random() - 15)};
my $insert = "INSERT INTO jobs (share, status, cores) SELECT $values FROM generate_series(1, 5);";
sql(<<"SQL", \$set_up);
CREATE EXTENSION fairshare;
CREATE TABLE shares AS SELECT 's' || i AS name, nullif('s' || i / 2, 's' || i) AS parent, 1 + i AS weight FROM generate_series(0, 4) i;
CREATE TABLE jobs (id serial PRIMARY KEY, share text, status text, cores float8);
INSERT INTO jobs (share, status, cores) SELECT $values FROM generate_series(1, 200);
SQL

# The options for a script of pgbench, which has that weight among the others.
sub script {
    my ($name, $weight, @statements) = @_;
    return ('-f', write_file($name, @statements) . "\@$weight");
}

# Each client has its own rows, so no two deadlock. The reader locks the jobs first, as TRUNCATE does.
my $own     = 'id % 4 = :client_id AND random() <';
my @writers = (
    qw(pgbench -n -c 4 --random-seed=1),
    script('insert',   30, $insert),
    script('update',   30, "UPDATE jobs SET (share, status, cores) = (SELECT $values WHERE id > 0) WHERE $own 0.1;"),
    script('delete',   10, "DELETE FROM jobs WHERE $own 0.05;"),
    script('rollback', 10, 'BEGIN;', "DELETE FROM jobs WHERE $own 0.5;", 'ROLLBACK;'),
    script('truncate', 1,  'TRUNCATE jobs;'),
    script('compact',  5,  $compact),
    script('reader',   14, 'BEGIN;', 'LOCK jobs IN ACCESS SHARE MODE;', "SELECT 1 / ($equal)::integer;", 'COMMIT;'),
);

like(run(@writers, qw(-t 400))->{out}, qr{actually processed: 1600/1600}, 'a reader always finds the totals equal');
is(sql($insert, $insert, "SELECT $equal"), 't', '... and so they are at the end');

subtest 'the command' => sub {
    my @totals = qw(--jobs-table totals);
    my @jobs   = qw(--column amount=cores);

    is(output('report', @totals, qw(--unit cores --format csv)), output('report', @jobs, qw(--format csv)), 'reads them for report');
    is_deeply(printed('check', @totals, qw(--capacity 1e20)), printed('check', @jobs, qw(--capacity 1e20)), '... and for check');
    refuses([ 'report', @totals, qw(--period 30d) ],  'has summaries of usage, not jobs', 'has no period of them');
    refuses([ 'report', @totals, qw(--partition a) ], 'has summaries of usage, not jobs', '... and no partition');
    sql('CREATE VIEW both_kinds AS SELECT usage AS cores, usage AS gpus FROM totals');
    refuses([qw(report --jobs-table both_kinds)], 'several columns of usage', 'does not choose among two');

    my @on_nodes = ('report', @totals, '--nodes', write_file('nodes.csv', 'name,cpus,gpus', 'n1,64,4'), '--unit');
    my $warning  = qr/warning: .*set against the cpus/;
    like("@{ told(@on_nodes, 'GPUs') }", $warning, 'does not set GPUs against cpus in silence');
    unlike("@{ told(@on_nodes, qw(GPUs --capacity 4)) }", $warning, '... but has no warning with a capacity');
    unlike("@{ told(@on_nodes, 'cores') }",               $warning, '... nor for cores');
};

sql('CREATE TEMP TABLE totals (usage share_usage)', $insert);
is(sql("SELECT $equal"), 't', "a writer's temporary table takes no change");
sql('SET session_replication_role = replica', $insert);
is(sql("SELECT $equal"),        'f', 'a missed change shows');
is(sql($mend, "SELECT $equal"), 't', '... and can be mended');

my $others = write_file('others', q{SET lock_timeout = '60s';},
    q{UPDATE jobs SET share = 's1', status = 'running' WHERE id = (SELECT min(id) FROM jobs);}, $compact, q{SELECT 'done';});
is(sql('BEGIN', q{INSERT INTO jobs (share, status, cores) VALUES ('s1', 'running', 1)}, "\\! psql -XqAt -v ON_ERROR_STOP=1 -f $others", 'COMMIT', "SELECT $equal"),
    "done\nt", "a writer's open transaction holds up neither another nor the compaction");

# A backend that is killed takes the server down, which then recovers from its log.
my $before  = sql('SELECT txid_current()');
my $writing = start(@writers, qw(-T 300));
eventually(sub { sql('SELECT txid_current()') > $before + 500 });
kill 'KILL', sql(q{SELECT min(pid) FROM pg_stat_activity WHERE application_name = 'pgbench'}) || BAIL_OUT('no writer is left');
finish($writing);
ok(eventually(sub { read_file("$ENV{PGHOST}/log") =~ /redo done/ && !run('pg_isready')->{status} }), 'the server recovers from a crash');
is(sql("SELECT $equal"), 't', '... with the totals equal');

done_testing();
