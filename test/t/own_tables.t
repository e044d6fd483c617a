#!/usr/bin/perl
# What a newcomer's own tables hold, and what the answers say when they are asked amiss.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(column fails output psql rows sql write_file);

my $now   = '"now": "2026-11-02 12:00Z"';
my $quiet = 'SET client_min_messages = error';

sql(<<'SQL');
CREATE TABLE shares (name, parent, weight) AS VALUES ('top', NULL, 1), ('a', 'top', 1), ('b', 'top', 1);
CREATE TABLE pair (name, cpus, partitions) AS VALUES ('n1', 8, '{x,y}'::text[]), ('n2', 8, '{y}');
CREATE TABLE work (id, share, status, cpus, partition, started, time_limit) AS VALUES
    (1, 'a', 'running', 8, 'y', timestamptz '2026-11-02 11:30Z', interval '1h'), (2, 'b', 'pending', 8, 'x', NULL, '1h');
SQL

# Job 2 can start only on n1, which is where job 1 would be guessed to run.
for my $case (
    [ q{'n2' AS node},              't' ],
    [ q{'n2' AS nodes},             't' ],
    [ q{'n1' AS node_name},          'f' ],
    [ q{'n2/0-3+n2/4,6' exec_host}, 't' ],
    [ q{'{n2}'::text[] AS nodes},   't' ],
    [ q{'{n2,n1}'::text[] AS node}, 'f' ],
    [ q{'n[1-2]' AS nodelist},      'f' ],
    [ q{1 AS nodes},                'f', 'guess' ],
    [ q{'1' AS nodes},              'f', 'guess' ],
    [ q{'n[2' AS node},             'f', 'guess' ],
    [ q{'n2.cluster/0' exec_host},  'f', 'guess' ],
    [ q{NULL AS node},              'f', 'guess' ],
    )
{
    my ($column, $starts, $guess) = @{$case};
    my $result = psql("CREATE TEMP VIEW placed AS SELECT *, $column FROM work",
        "SELECT starts_now FROM fairshare_queue('placed', nodes => 'pair', options => '{$now}')");
    is_deeply([ $result->{out}, $result->{err} =~ /placed by (guess)/ ], [ "$starts\n", $guess // () ], "a running job with $column");
}
unlike(psql("SELECT fairshare_why('1', 'work', nodes => 'pair', options => '{$now}')")->{err}, qr/guess/, 'a guess does not bear on a job that runs');
like(psql("SELECT fairshare_why('top', 'work', nodes => 'pair', options => '{$now}')")->{err}, qr/guess/, '... but on an account whose shares wait');
like(psql(q{SELECT FROM fairshare_report('work', under => 'TOP')})->{err}, qr/not a share of the tree\n(?!HINT)/, 'in SQL, an error names no other share');

my $pair = write_file('pair.csv', 'name,cpus,partitions', 'n1,8,x;y', 'n2,8,y');
my $work = write_file(
    'work.csv', 'id,share,status,cpus,partition,submitted,started,time_limit,where',
    '1,a,running,8,y,2026-11-02 11:00Z,2026-11-02 11:30Z,3600,n2', '2,b,pending,8,x,2026-11-02 11:59Z,,3600,'
);
my @queue = ('queue', '--nodes', $pair, '--now', '2026-11-02 12:00Z');
my @where = ('--jobs', $work, qw(--column job_hosts=where));
is(rows(@queue, @where)->[0]{starts_now}, 'true', 'a file tells the nodes too');
is(rows(@queue, '--jobs', $work, qw(--column job_hosts=share))->[0]{starts_now}, 'false', '... and a job on no known node still holds its cpus');
output('load', @where, qw(--jobs-table kept));
is(rows(@queue, qw(--jobs-table kept))->[0]{starts_now}, 'true', 'load keeps the nodes');

sql(<<'SQL');
CREATE TABLE stock (name, cpus, state) AS VALUES
    ('n1', 8, 'up'), ('n2', 16, 'retired'), ('n3', 32, 'down'), ('n4', 64, 'Decommissioned'), ('n5', 128, 'removed'), ('n6', 256, 'odd');
CREATE TABLE ages (name, cpus, state, valid_from) AS VALUES
    ('n1', 8, 'up', NULL), ('n2', 16, 'up', NULL), ('n2', 16, 'retired', timestamptz '2026-11-01 06:00Z');
CREATE TABLE past (id, account, owner, status, cpus, submitted, started, ended) AS VALUES
    (1, 'a', 'ana', 'completed', 4, timestamptz '2026-11-01 00:00Z', timestamptz '2026-11-01 00:00Z', timestamptz '2026-11-01 09:00Z'),
    (2, 'b', 'ben', 'completed', 4, '2026-11-01 01:00Z', '2026-11-01 02:00Z', '2026-11-01 03:00Z'),
    (3, 'b', 'ben', 'cancelled', 4, '2026-11-01 01:00Z', NULL, NULL), (4, 'b', 'ben', 'cancelled', 4, '2026-10-01 01:00Z', NULL, NULL);
SQL
my $day = q{period => '2026-11-01', options => '{"timezone": "UTC"}'};
is(sql($quiet, q{SELECT pledged FROM fairshare_report('work', nodes => 'stock', depth => 1)}), 8 + 32 + 256, 'a node that is down counts, and one that is retired does not');
is(sql($quiet, "SELECT total, down FROM fairshare_utilization('past', 'ages', $day)"), 8 * 24 + 16 * 6 . '|0', '... from the time of its row');
for my $call (q{report('work'}, q{check('work'}, q{fit('work'}, q{queue('work'}, q{replay('past'}, q{history('past', period => 'all'}) {
    like(psql("SELECT FROM fairshare_$call, nodes => 'stock')")->{err}, qr/node n6 has a state that is not known/, "$call) warns of an odd state");
}

sql(q{CREATE TABLE holds (share, status, cpus) AS VALUES ('a', 'running', 8), ('b', 'pending', 4), ('b', 'held', 2), ('b', 'REQUEUE_HOLD', 1)});
is(sql(q{SELECT queued, blocked FROM fairshare_check('holds', nodes => 'pair')}), '4|3', 'a status of a hold is blocked');

sql(q{CREATE TABLE asks (id, account, owner, status, cpus, gpus) AS VALUES (1, 'a', 'ana', 'pending', 1, 1)});
is(sql($quiet, q{SELECT share, account FROM fairshare_fit('asks', 'pair')}), 'a/ana|a', 'fit has the account, to join by');

for my $call (q{'asks'}, q{'past', period => 'all'}) {
    my $by = sub { psql(qq{SELECT FROM fairshare_report($call, options => '{"column": {"share": "$_[0]"}}')})->{err} };
    like($by->('owner'), qr/no name in the column "owner" is a share/, "$call: a column of shares that has no effect");
    unlike($by->('account'), qr/no name in/, '... and one that has');
}

is(sql($quiet, q{SELECT machine, round(utilization::numeric, 3) FROM fairshare_replay('past', nodes => 'pair') LIMIT 1}),
    'processors|0.278', 'a replay takes nodes: 40 core-hours of 16 cores in 9 hours');
fails([q{SELECT FROM fairshare_replay('past', nodes => 'pair', options => '{"cpus": 4}')}], 'not both', '... but not beside cpus');
is(sql($quiet, q{SELECT DISTINCT size FROM fairshare_waits('past', period => 'all', resource => 'cpu', options => '{"by": "size"}')}), 4, 'waits take a resource');

fails([q{SELECT fairshare_page('utilization')}], 'There are pages of report, history, check,', 'the pages are listed');
is(sql($quiet, qq{SELECT count(*), count(p50) FROM fairshare_queue('work', nodes => 'pair', options => '{$now, "forecast": false}')}), '1|0', 'forecast takes false');
fails([q{SELECT FROM fairshare_report('work', options => '{"capcity": 3}')}], 'Did you mean "capacity"?', 'the nearest key');
for my $function (qw(report utilization history timeline queue backtest replay replay_nodes efficiency worst fit)) {
    my ($keys) = psql(qq{SELECT FROM fairshare_$function('past', options => '{"colour": 1}')})->{err} =~ /options here are: (.*)[.]/;
    my %values = map { $_ => $_ eq 'by' ? 'partition' : 1 } split /, /, $keys;
    my @calls  = map { qq{SELECT FROM fairshare_$function('past', options => '{"$_": "$values{$_}"}');\n} } sort keys %values;
    my $said   = psql('\set ON_ERROR_STOP off', \join q{}, @calls)->{err};
    is_deeply([ $said =~ /(.*(?:function of its own|given twice|is not for|only for (?:pages|history|the answers|a report of|the queue|the efficiency)).*)/g ],
        [], "$function takes the keys that it offers");
}
fails([q{SELECT FROM fairshare_report('past', period => 'all', options => '{"bucket": "1 day"}')}], 'is only for history', 'a report has no buckets');
for my $function (qw(report history waits)) {
    like(psql("SELECT FROM fairshare_$function('past', period => 'all', under => 'a', depth => 1)")->{err}, qr/"a" is at depth 2/, "$function says why it has no rows");
}

like(psql(q{SELECT FROM fairshare_tune('past', period => '2026-11', options => '{"cpus": 4, "target": "a=50"}')})->{err},
    qr/: 1 job left out/, 'tune counts no job that was cancelled before its period');

my $log = write_file('zero.swf', '1 0 0 10 1 -1 -1 1 10 -1 1 1 1 -1 1 -1 -1 -1', '2 0 6 10 1 -1 -1 1 10 -1 1 1 1 -1 1 -1 -1 -1');
output('load', '--jobs', $log, qw(--jobs-table zero));
for my $source ([ '--jobs', $log ], [qw(--jobs-table zero)]) {
    is(column(rows('waits', @{$source}, qw(--period all)), 'mean_wait')->{1}, 3, "$source->[0]: a log may begin at second 0");
    is(column(rows('report', @{$source}, qw(--period all)), 'executing')->{1} * 3600, 20, '... in a report too');
}

done_testing();
