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

subtest 'the columns and rows of nodes' => sub {
    my $parts = sub {
        my ($query) = @_;
        my $result = psql('SET timezone = UTC', "CREATE TEMP VIEW own AS $query", "SELECT total, down FROM fairshare_utilization('past', 'own', $day)");
        return $result->{out} =~ s/\n//r . join q{}, map { " $_" } $result->{err} =~ /the column (\w+) is not read/g;
    };
    my $dated = q{SELECT 'n1' AS name, 10 AS cpus, '2026-11-01'::timestamp + f * interval '1h' AS valid_from, '2026-11-01'::timestamp + t * interval '1h' AS valid_to};
    my $rows  = sub { $parts->("$dated, state FROM (VALUES ('up', NULL::int, NULL::int), @_) v (state, f, t)") };

    is($parts->("$dated, s AS $_ FROM (VALUES ('up', NULL, NULL::int), ('down', 20, NULL)) v (s, f, t)"), '240|40', "a state under $_") for qw(status node_state);
    is($rows->("('$_', 20, NULL)"), '240|40', "$_ takes no jobs") for qw(offline inactive non-active broken), 'planned outage', 'out of service';
    is($rows->("('$_', 20, NULL)"), '240|0',  "$_ is no outage") for 'no issues', qw(non-exclusive repaired);
    is($rows->(q{('down', 10, 12)}),                       '240|20',  'a row with an end only interrupts an earlier one');
    is($rows->(q{('down', 10, 12), ('down', 12, 13), ('down', 20, 21)}), '240|40', '... each time');
    is($rows->(q{('down', 10, 20), ('up', 12, 15)}),       '240|70',  '... also within another');
    is($rows->(q{('down', 10, 14), ('maint', 12, 15)}),    '240|20',  '... or across its end');
    is($rows->(q{('down', 10, 20), ('retired', 12, NULL)}), '120|20', 'a row without an end replaces all');

    my $one = q{SELECT 'n1' AS name, 10 AS cpus};
    is($parts->("$one, '2026-11-01 12:00' AS node_to"),                  '120|0',       'a role is found under its own name');
    is($parts->("$one, date '2024-01-01' AS $_"),                        "240| $_",    "$_ gets a warning") for qw(end_date retired_on);
    is($parts->("$one, daterange(NULL, '2024-01-01') AS life"),          '240| life',  '... as does a range');
    is($parts->("$one, 'down' AS pbs_state, now() AS updated_at"), '240| pbs_state', '... and a state, but not any date');
    like(psql(q{CREATE TEMP VIEW ended AS SELECT *, date '2024-01-01' AS end_date FROM shares}, q{SELECT FROM fairshare_report('work', 'ended')})->{err},
        qr/end_date is not read. If it has the shares' dates/, 'so do the dates of shares');
};

subtest 'a table of events' => sub {
    sql(<<'SQL');
CREATE TABLE k (node, cpus, gpus, available) AS VALUES ('n1', 8, 1, 'cpu=1,gpu=1'), ('n2', 8, 1, 'cpu=1,gpu=1');
CREATE TABLE two (id, share, status, cpus, gpus, time_limit) AS VALUES (1, 'a', 'pending', 8, 1, interval '1h'), (2, 'a', 'pending', 8, 1, '1h');
SQL
    my $events = sub {
        my ($columns, $from, $to) = @_;
        return ('SET timezone = UTC', 'DROP TABLE IF EXISTS k_events',
            "CREATE TABLE k_events AS SELECT $columns, timestamptz '2026-11-$from' AS valid_from, " . ($to ? "timestamptz '2026-11-$to'" : 'NULL') . ' AS valid_to');
    };
    my $down = "SELECT down FROM fairshare_utilization('past', 'k', $day)";

    for my $column ((map {"'n1' AS $_"} qw(name nodes node host "NodeName")), q{'{n1}'::text[] AS nodes}, q{NULL AS nodes, 'n1' AS node}) {
        is(sql($quiet, $events->("'down' AS kind, $column", '01 10:00', '01 12:00'), $down), 16, "one node is down with $column");
    }
    is(sql($quiet, $events->("'down' AS kind, $_", '01 10:00', '01 12:00'), $down), 32, "all are with $_") for q{'power' AS reason}, 'NULL AS node, 7 AS ticket';
    fails([ $events->(q{'down' AS kind, 'n1' AS server}, '01 10:00', '01 12:00'), $down ], '"server" is not read', 'a column that is not read may have the node');

    my $asked = qq{nodes => 'k', options => '{$now}'};
    my $plan  = "SELECT string_agg(coalesce(to_char(planned_start, 'HH24:MI'), '-'), ' ' ORDER BY job_id) FROM fairshare_queue('two', $asked)";
    my $free  = "SELECT count(*) FROM fairshare_stranded('two', $asked)";
    for my $case (
        [ 'down',        'n1',     '02 11:00', undef,      '12:00 13:00', 1 ],
        [ 'off',         'n1',     '02 11:00', '02 18:00', '12:00 13:00', 1 ],
        [ 'down',        q{},      '02 11:00', undef,      '- -',         0 ],
        [ 'down',        'n1',     '02 10:00', '02 12:00', '12:00 12:00', 2 ],
        [ 'off',         'n[1-2]', '02 12:30', '02 14:00', '14:00 14:00', 2 ],
        [ 'maintenance', 'n[1-2]', '02 11:50', '02 15:00', '15:00 15:00', 0 ],
        [ 'maintenance', 'n[1-2]', '02 11:50', undef,      '- -',         0 ],
        [ 'maintenance', 'n[1-2]', '02 12:10', '02 15:00', '15:00 15:00', 2 ],
        [ 'maintenance', 'n[1-2]', '02 12:10', undef,      '- -',         2 ],
        [ 'maintenance', 'n[1-2]', '02 13:00', '02 15:00', '12:00 12:00', 2 ],
        [ 'reservation', 'n2',     '02 11:00', '02 15:00', '12:00 13:00', 1 ],
        )
    {
        my ($kind, $nodes, $from, $to, @expected) = @{$case};
        is(sql($quiet, $events->("'$kind' AS kind, '$nodes' AS nodes", $from, $to), $plan, $free), join("\n", @expected), "a plan with $kind of '$nodes' from $from");
    }

    my $named = psql(
        $events->(q{'reservation' AS kind, 'course' AS name, 'n2' AS nodes}, '02 11:00', '02 15:00'),
        q{CREATE TEMP VIEW named AS SELECT *, CASE id WHEN 1 THEN 'other' ELSE 'course' END AS reservation FROM two},
        "SELECT job_id, starts_now, nodes FROM fairshare_queue('named', $asked) ORDER BY 1"
    );
    is($named->{out}, "1|t|n1\n2|t|n2\n", 'a job runs in its reservation, and may name one that the table lacks');
    like($named->{err}, qr/job 1 names an advance reservation/, '... with a warning');
    like(psql(q{CREATE TEMP VIEW named AS SELECT *, 'other' AS reservation FROM two}, "SELECT FROM fairshare_queue('named', under => 'a', $asked)")->{err},
        qr/the queue has warnings that may name other shares or their jobs. Ask without/, '... which names no job below a share');
    like(psql($events->(q{'down' AS kind, 'n3' AS node}, '02 11:00'), $plan)->{err}, qr/tells of "n3", which is no node of k/, 'a slip in a name is told');
};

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
