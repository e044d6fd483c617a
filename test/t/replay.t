#!/usr/bin/perl
# replay and tune in SQL, and the rules by which all three choose and order their jobs.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(column near output read_file rows run scratch sql write_file);

local $ENV{PGTZ} = 'UTC';

sub figures {
    my ($rows, @columns) = @_;
    return join q{ }, map { join q{,}, @{$_}{@columns} } @{$rows};
}

# The same rows as a file, and as a table of these columns.
sub both_ways {
    my ($name, $columns, @lines) = @_;
    my $file = write_file("$name.csv", $columns =~ s/ \w+//gr, @lines);
    sql("CREATE TABLE $name ($columns)", "\\copy $name FROM '$file' (FORMAT csv, HEADER)");
    return ([ '--jobs', $file ], [ '--jobs-table', $name ]);
}

my $at       = '2026-11-02 08:00';
my $one_node = write_file('one.csv', 'name,cpu,memory', 'n,1,4G');

# Job a runs first, for 10 s, whatever the order of the rows.
for my $input (both_ways('named', 'id text,submitted timestamptz,runtime int,cpus int', "c,$at,1000,1", "a,$at,10,1", "b,$at,100,1")) {
    is(figures(rows('replay', @{$input}, qw(--cpus 1 --policies fcfs)), 'max_wait'), 110, "$input->[0]: ids that are no numbers order a second's jobs");
}

# Job 2 has no runtime but its times, and job 3 still runs.
for my $input (
    both_ways(
        'mixed', 'id int,status text,submitted timestamptz,started timestamptz,ended timestamptz,runtime int,cpus int',
        "1,done,$at,,,600,1", "2,done,$at,$at,2026-11-02 08:01,,1", "3,running,$at,$at,,5,1"))
{
    is(figures(rows('replay', @{$input}, @{$_}, qw(--policies fcfs)), qw(jobs max_wait)), '2,600', "$input->[0] $_->[0]: one rule tells which jobs have finished")
        for [qw(--cpus 1)], [ '--nodes', $one_node ];
}

# Waits of 0, 2 and 7 s before runs of 2, 5 and 33 s: (1 + 1 + 40 / 33) / 3. A run counts as at least 10 s.
my $short = write_file('short.csv', 'id,submitted,runtime,cpus', "1,$at,2,1", "2,$at,5,1", "3,$at,33,1");
near(rows('replay', '--jobs', $short, @{$_}, qw(--policies fcfs))->[0]{bounded_slowdown}, 106 / 99, "$_->[0]: bounded slowdown")
    for [qw(--cpus 1)], [ '--nodes', $one_node ];

# Behind job 1 wait a's job of an hour and b's of 100 s. They ran one half-life before the snapshot, so
# about 1800 of a's usage and 50 of b's are their own. b then had 1000, and whoever had less goes first.
sub longest_wait {
    my ($usage) = @_;
    write_file('decayed/time.txt',            1_793_694_600);
    write_file('decayed/scontrol-nodes.txt',  'NodeName=n CPUTot=1 RealMemory=4096 State=IDLE');
    write_file('decayed/scontrol-config.txt', 'PriorityType = priority/multifactor', 'PriorityDecayHalfLife = 1-00:00:00', 'PriorityWeightFairShare = 10000');
    write_file('decayed/sshare.psv',          'Account|User|RawShares|RawUsage', 'root|||' . ($usage + 1050),
        " a||1|$usage", "  a|u|1|$usage", ' b||1|1050', '  b|v|1|1050', ' c||1|0', '  c|w|1|0');
    write_file(
        'decayed/sacct.psv',
        'JobID|Account|User|State|Submit|Start|End|AllocCPUS',
        '1|c|w|COMPLETED|2026-11-02T07:59:50|2026-11-02T07:59:50|2026-11-02T08:00:00|1',
        '2|a|u|COMPLETED|2026-11-02T07:59:55|2026-11-02T08:00:00|2026-11-02T09:00:00|1',
        '3|b|v|COMPLETED|2026-11-02T07:59:55|2026-11-02T09:00:00|2026-11-02T09:01:40|1'
    );
    return rows(qw(replay --on-nodes --timezone UTC --policies fcfs --site), scratch('decayed'))->[0]{max_wait};
}
is(longest_wait(2700), 3605, 'past usage is without what the replayed jobs added');
is(longest_wait(2900), 105,  '... as far as that has not decayed');

# Job 1 of b was over before the period. It would be in a's way, since the machine is smaller than it was.
for my $input (
    both_ways(
        'early', 'id int,share text,submitted timestamptz,started timestamptz,ended timestamptz,cpus int',
        '1,b,2026-11-01 20:00,2026-11-01 20:00,2026-11-01 23:00,1', '2,b,2026-11-01 20:00,2026-11-01 20:00,2026-11-01 23:00,1',
        '3,a,2026-11-02 00:00,2026-11-02 00:00,2026-11-02 02:00,1'))
{
    is(column(rows('tune', @{$input}, qw(--cpus 1 --period 2026-11-02 --target a=100)), 'delivered')->{a}, 100, "$input->[0]: tune replays the jobs that lasted into its period");
}

sql(q{CREATE VIEW spoilt AS SELECT *, CASE WHEN id = 1 THEN 'much' ELSE '1G' END AS memory FROM early});
is(figures(rows(qw(replay --jobs-table spoilt --period 2026-11-02 --nodes), $one_node), 'jobs'), 1, 'a bad cell before the period stops nothing');

# Three jobs of 600 s take turns on one GPU.
sql(
    q{CREATE TABLE nodes AS SELECT * FROM (VALUES ('c1', 4, '16G', 0), ('c2', 4, '16G', 0), ('g1', 4, '16G', 1)) v (name, cpus, memory, gpus)},
    qq{CREATE TABLE jobs AS SELECT id, 'a' AS share, timestamptz '$at' AS submitted, 600 AS runtime, 4 AS cpus, 1 AS gpus FROM generate_series(1, 3) id},
);

sub scenarios {
    my ($options) = @_;
    return sql("SELECT string_agg(concat_ws(',', scenario, nodes, mean_wait), ' / ') FROM fairshare_replay_nodes(options => '$options')");
}

is(scenarios('{"add_nodes": ["1:g1", "2:g1"], "remove_nodes": "c[1-2]"}'),
    'as they are,3,600 / add 1:g1,4,200 / add 2:g1,5,0 / remove c[1-2],1,600', 'the options as the command has them');
is(scenarios('{"scenarios": [{"remove_nodes": "1:c1"}, {"instead_of": "c1,c2", "add_nodes": "1:g1"}]}'),
    'as they are,3,600 / remove 1:c1,2,600 / add 1:g1 instead of c1,c2,2,200', 'a list of scenarios keeps its order');
is(figures(rows(qw(replay --remove-nodes c1 --add-nodes 1:g1 --remove-nodes c2)), 'scenario'), 'as they are remove c1 add 1:g1 remove c2', '... and so does the command');

is(sql(q{SELECT machine, mean_wait FROM fairshare_replay() WHERE policy = 'fcfs'}), 'nodes|600', 'jobs with GPUs are replayed on the nodes');
is(sql(q{SELECT machine, mean_wait, utilization FROM fairshare_replay(options => '{"policies": "easy++"}')}),
    'processors|0|1', 'but for a policy that only processors have: the machine is then the 12 cpus of the nodes');
sql('CREATE VIEW plain AS SELECT id, share, submitted, runtime, cpus FROM jobs');
is(sql(q{SELECT DISTINCT machine FROM fairshare_replay('plain')}), 'processors', '... as it is for jobs without GPUs');
sql(q{CREATE TABLE shares AS SELECT 'a' AS name, NULL::text AS parent, 1 AS weight});
is(sql(q{SELECT (SELECT count(*) FROM fairshare_replay('plain')), count(*) FROM fairshare_replay(options => '{"cpus": 4}')}),
    '4|10', 'with a count of cpus, the table of shares serves only if it is named');
is(sql(q{SELECT target, delivered FROM fairshare_tune(period => '2026-11', resource => 'gpu', options => '{"target": {"a": 100}}')}),
    '100|100', 'targets may be an object');

like(output(qw(replay --remove-nodes g1)), qr/^Note: 3 jobs never start \(remove g1\).*: job 1: It can never start/m, 'the text says why jobs never start');
like(sql(q{SELECT fairshare_page('replay', options => '{"remove_nodes": "g1"}')}), qr/job 1: It can never start/, '... and so does the page');
like(sql(q{SELECT fairshare_page('replay', options => '{"cpus": 12}')}), qr/with GPUs, which a replay by processors ignores/, 'the page by processors has its caveats');

for (
    [ q{replay(options => '{"add_nodes": "g1"}')},                                qr/"add_nodes" has a function of its own, fairshare_replay_nodes/ ],
    [ q{replay(options => '{"policies": "magic"}')},                              qr/unknown policy "magic"/ ],
    [ q{replay_nodes(options => '{"policies": "easy++"}')},                       qr/unknown policy "easy\+\+"/ ],
    [ q{replay_nodes(options => '{"by": "qos"}')},                                qr/only by partition/ ],
    [ q{replay_nodes(options => '{"scenarios": [{"add": "g1"}]}')},               qr/a scenario has add_nodes/ ],
    [ q{replay_nodes(options => '{"scenarios": [{"add_nodes": null}]}')},         qr/add_nodes/ ],
    [ q{replay_nodes(options => '{"instead_of": "c1"}')},                         qr/must follow the option "add_nodes"/ ],
    [ q{replay_nodes(options => '{"add_nodes": "quote.csv"}')},                   qr/there is no node or partition "quote.csv"/ ],
    [ q{replay_nodes(options => '{"add_nodes": "g1+"}')},                         qr/there is no node or partition ""/ ],
    [ q{replay_nodes(options => '{"add_nodes": "2:cpu=many"}')},                  qr/"add_nodes", 2:cpu=many: .*many/ ],
    [ q{replay_nodes(options => '{"remove_nodes": "+"}')},                        qr/there is no node ""/ ],
    [ q{tune()},                                                                  qr/needs the option "target"/ ],
    [ q{tune(options => '{"target": "=5"}')},                                     qr/not SHARE=PERCENT/ ],
    [ q{tune(resource => 'cpu,gpu', options => '{"target": "a=5"}')},             qr/one resource/ ],
    )
{
    my ($call, $pattern) = @{$_};
    like(run(qw(psql -X -c), "SELECT * FROM fairshare_$call")->{err}, qr/^ERROR:.*$pattern/m, "refused: $call");
}

# A loaded site keeps its settings. Node c05 was drained after the jobs came, and so serves.
my $site = scratch('site');
run('cp', '-R', 'test/data/slurm-replay', $site);
write_file('site/scontrol-nodes.txt', read_file("$site/scontrol-nodes.txt") =~ s/\@2026-12-25T16:26:49/\@2026-12-25T17:00:00/r);
sql('DROP TABLE jobs, shares, nodes CASCADE');
output('load', '--site', $site);
my $quote = write_file('quote.csv', 'name,cpu,memory,partitions', 'new,64,256G,batch');
is_deeply(rows(@{$_}), rows(@{$_}, '--site', $site), "loaded or not: @{$_}[0, 1]")
    for [qw(replay --partition gpu)], [ qw(replay --add-nodes), $quote ], [qw(tune --target physics=35)];
is(figures(rows(qw(replay --on-nodes)), qw(policy nodes)), 'slurm,8', 'a node that was drained since serves from a table too');
is(scalar @{ rows(qw(replay --cpus 64)) }, 10, '--cpus leaves the shares of a loaded site alone');

done_testing();
