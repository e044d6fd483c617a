#!/usr/bin/perl
# How far a replay is to be trusted: its baseline against the real waits, the ranges of its gains, its winner,
# and the outages of its period.
use strict;
use warnings;

use JSON::PP   qw(decode_json);
use List::Util qw(max sum0);
use Test::More;

use Fairshare::Page::Replays qw(check_replay_text);
use Fairshare::Test          qw(near output read_file rows run scratch sql write_file);

local $ENV{PGTZ} = 'UTC';
srand($ENV{TEST_SEED} // 1);

my $zero  = 1_793_577_600;    # 2026-11-02 00:00 UTC
my $hour  = 3600;
my $files = 0;

# Each job is its hours of submission, start and end, and then its cpus, GPUs and partition.
sub jobs {
    my @jobs = @_;
    my @lines;

    for my $job (@jobs) {
        my @times = map { $zero + $hour * $_ } @{$job}[ 0 .. 2 ];
        push @lines, join q{,}, @lines + 1, 'a', @times, $job->[3] // 1, $job->[4] // 0, $job->[5] // 'p';
    }
    return '--jobs', write_file('jobs' . ++$files, 'id,share,submitted,started,ended,cpus,gpus,partition', @lines);
}

sub nodes {
    my @lines = @_;
    return '--nodes', write_file('nodes' . ++$files, 'name,cpus,gpus,partitions,state,valid_from,valid_to', map { $_ . (q{,} x (6 - tr/,//)) } @lines);
}

# So many jobs of an hour come at once, and really ran so many at a time, after a delay.
sub batch {
    my ($count, $width, $delay, @rest) = @_;
    return map { [ 0, $delay + int($_ / $width), $delay + 1 + int($_ / $width), @rest ] } 0 .. $count - 1;
}

# Their mean wait in hours.
sub batch_wait {
    my ($count, $width) = @_;
    return sum0(map { int($_ / $width) } 0 .. $count - 1) / $count;
}

sub figures {
    my ($rows, @columns) = @_;
    return join q{ }, map { join q{,}, @{$_}{@columns} } @{$rows};
}

# The rows, once every sentence of the text has been checked against them.
sub replay {
    my @arguments = @_;
    my $rows      = rows('replay', @arguments);
    is_deeply(check_replay_text(output('replay', @arguments), $rows)->{faults}, [], 'the text has the figures of the rows');
    return $rows;
}

my @ten = nodes('n[01-10],1,0,p');

# The replay is right.
my $rows = replay(jobs(batch(120, 10, 0)), @ten, qw(--add-nodes 2:n01 --add-nodes 5:n01));
is(figures($rows, qw(baseline_ratio beside_free_room verdict)), '1,0,baseline 1,0, 1,0,best', 'a true baseline has a winner');
near($rows->[1]{$_}, 1 - 4.5 / 5.5, "... and $_ is the plain gain") for qw(least_gain most_gain);

# Only 6 of the 10 nodes were there: a mean wait of 9.5 hours, against the replay's 5.5.
my @six = (jobs(batch(120, 6, 0)), @ten);
$rows = replay(@six, qw(--add-nodes 2:n01 --add-nodes 4:n01));
near($rows->[0]{baseline_ratio},   5.5 / 9.5,                    'a baseline that waits too little');
near($rows->[0]{beside_free_room}, 1,                            '... since four nodes were always idle');
near($rows->[1]{least_gain},       (5.5 - 4.5) / 9.5,            'as a delay, the gain is the hours saved over the observed ones');
near($rows->[1]{most_gain},        1 - batch_wait(120, 8) / 9.5, 'as capacity, it is that of 8 nodes over 6');
is(figures($rows, 'verdict'), 'baseline  ', 'ranges that overlap have no winner');
unlike(output('replay', @six, qw(--add-nodes 2:n01 --add-nodes 4:n01 --format), $_), qr/shortest with/, "... nor has the $_") for qw(text html);
for my $format (qw(text html)) {
    my $told = output('replay', @six, qw(--add-nodes 2:n01 --format), $format);
    ok($told =~ /Against the observed/ && $told !~ /Against the baseline/, "the $format says what a range is of");
}
is(figures(replay(@six, qw(--add-nodes 1:n01 --add-nodes 50:n01)), 'verdict'), 'baseline  best', 'ranges that part have one');

# The real machine had 15 nodes: 3.5 hours.
$rows = replay(jobs(batch(120, 15, 0)), @ten, qw(--add-nodes 5:n01 --add-nodes 110:n01));
near($rows->[1]{least_gain}, 1 - 2.5 / 3.5, 'where the replay waits too long, the machine grows: 20 nodes over 15');
near($rows->[1]{most_gain},  2 / 3.5,       '... and the other end is the hours saved');
is(figures([ $rows->[2] ], qw(least_gain most_gain)), '1,1', '... but never more than all of them');

# The band includes its ends. Two jobs on one node wait half an hour on average.
for ([ 1.25, 1 ], [ 1.26, 0 ], [ 0.8, 1 ], [ 0.79, 0 ]) {
    my ($wait, $is_within) = @{$_};
    my $text = output('replay', jobs([ 0, 0, 1 ], [ 0, $wait, $wait + 1 ]), nodes('n,1,0,p'), qw(--add-nodes 1:n));
    is($text =~ /too far/ ? 0 : 1, $is_within, "an observed wait of $wait times the replay's");
}

# A job of all ten nodes must run on fewer too, or the shrunk machine would lose it.
$rows = replay(jobs([ 0, 0, 1, 10 ], map { [ 0, 2 * $_, 2 * $_ + 1, 5 ] } 1 .. 8), @ten, qw(--add-nodes 5:n01));
near($rows->[1]{most_gain}, 1 - (20 / 9) / (36 / 9), 'on the shrunk machine a wide job takes all there is');

$rows = replay(jobs(batch(20, 20, 0)), @ten, qw(--add-nodes 10:n01));
is(figures($rows, qw(baseline_ratio least_gain verdict)), ',,baseline ,,', 'where nobody waited there is nothing to gain');
$rows = replay(jobs(batch(5, 5, 2)), @ten, qw(--add-nodes 10:n01));
is(figures([ $rows->[1] ], qw(baseline_ratio least_gain verdict)), '0,0,', 'nor is a gain sure where the replay has no wait');

my @blind = ('--jobs', write_file('blind', 'id,submitted,runtime,cpus', map { "$_,$zero,60,1" } 1 .. 20), @ten, qw(--add-nodes 10:n01));
is(figures(replay(@blind), qw(baseline_ratio beside_free_room least_gain)), ',, ,,1', 'unknown waits give no ratio');
like(output('replay', @blind), qr/real waits are not known/, '... and the text says so');

my @nearly_all = (jobs(batch(20, 5, 0)), @ten, qw(--add-nodes 10:n01));
$nearly_all[1] = write_file('nearly', 'id,submitted,started,runtime,cpus', "21,$zero,,$hour,1", map { "$_,$zero," . ($zero + $hour * int(($_ - 1) / 5)) . ",$hour,1" } 1 .. 20);
for my $machine ([ @nearly_all[ 2 .. $#nearly_all ] ], [qw(--cpus 10)]) {
    my ($baseline) = grep { $_->{verdict} eq 'baseline' } @{ rows('replay', @nearly_all[ 0, 1 ], @{$machine}) };
    near($baseline->{baseline_ratio}, (12 / 21) / batch_wait(20, 5), "$machine->[0]: a job without a start leaves the others' waits known");
}

# One job fits no node, whatever is bought. Among 200 that is no reason to name no winner, but among 20 it is.
for my $case ([ 200, 'baseline best' ], [ 20, 'baseline loses_jobs' ]) {
    my @arguments = (jobs(batch($case->[0], 10, 0), [ 0, 0, 1, 1, 9 ]), @ten, qw(--add-nodes 10:n01));
    is(figures(rows('replay', @arguments), 'verdict'), $case->[1], "one of $case->[0] jobs starts in no scenario");
}

my @kinds = ('a[1-3],2,0,p', 'b[1-4],1,0,p', 'a[4-5],2,0,p');
my @swap  = (jobs(batch(120, 5, 0)), qw(--add-nodes 2:a1 --instead-of b1 --remove-nodes 2:a1));
is_deeply(rows('replay', @swap, nodes(reverse @kinds)), rows('replay', @swap, nodes(@kinds)), 'the order of the nodes does not matter');

# The whole is right only because p waits too little and q too long.
my @both = (jobs(batch(12, 2, 0, 1, 0, 'p'), batch(12, 4, 0, 1, 0, 'q')), nodes('p[1-4],1,0,p', 'q[1-2],1,0,q'), qw(--add-nodes 1:p1 --add-nodes 1:q1));
$rows = replay(@both);
my $parts = decode_json($rows->[0]{by_partition});
is(join(q{ }, $rows->[0]{baseline_ratio}, map { $parts->{$_}{baseline_ratio} } qw(p q)), '1 0.4 2.5', 'each partition has its ratio');
is(figures($rows, 'verdict'), 'baseline  ', 'errors that cancel name no winner');
is(figures([ grep { $_->{verdict} eq 'baseline' } @{ replay(@both, qw(--by partition)) } ], qw(partition baseline_ratio)), 'p,0.4 q,2.5', 'by partition');

# Job 2 waits for the GPU beside free cpus for an hour, and then for nothing. Job 1 is not of the period, and held the GPU.
my @gpu = (jobs([ -1, -1, 1, 1, 1 ], [ 0, 4, 5, 1, 1 ]), qw(--period 2026-11-02));
near(replay(@gpu, nodes('g,8,1,p'))->[0]{beside_free_room},       0.75, 'free room has the GPUs too, whoever holds them');
near(replay(@gpu, qw(--cpus 8))->[0]{beside_free_room}, 1,    '... but by processors only the cpus');

# Two jobs of 3 cpus leave 2 of 8 until hour 1, but on different nodes. From then on one node is idle.
near(replay(jobs([ 0, 0, 1, 3 ], [ 0, 0, 9, 3 ], [ 0, 4, 5, 2 ]), nodes('n[1-2],4,0,p'))->[0]{beside_free_room}, 0.75, 'room in pieces is none');

my $swf = write_file('log.swf', '; MaxProcs: 4', map { "$_ 0 " . 100 * ($_ - 1) . ' 60 4 -1 -1 4 60 -1 1 1 1 1 1 -1 -1 -1' } 1, 2);
is(figures(replay('--jobs', $swf, qw(--policies easy)), qw(observed_mean_wait baseline_ratio beside_free_room)), '50,0.6,0.4', 'an SWF log by processors');

# The site's 18 jobs with GPUs cannot run without its GPU nodes.
my @site     = qw(--site test/data/slurm-replay --timezone UTC);
my @exchange = (@site, qw(--add-nodes 9:c01 --instead-of), 'g01,g02', qw(--add-nodes 1:c01));
$rows = replay(@exchange);
is(figures($rows, qw(unstarted verdict)), '0,baseline 18,loses_jobs 0,best', 'a scenario that loses jobs is not the winner');
cmp_ok($rows->[1]{mean_wait}, '<', $rows->[2]{mean_wait}, '... though its mean is the least');
is(figures([ grep { $_->{scenario} =~ /instead/ } @{ replay(@exchange, qw(--by partition)) } ], 'verdict'),
    'loses_jobs loses_jobs loses_jobs', '... in any partition');

my $page = output('replay', @exchange, qw(--by partition --format html));
like($page, qr{<h1>Scenarios</h1>}, 'a page by partition has a plain title');
like($page, qr{<b>add 1:c01</b> has 1 more node with 32 cpus and 125 GiB of memory, in partition batch}, 'a page says what a scenario is');
unlike(sql(q{SELECT schedule_replay_page('[{"scenario": "a", "mean_wait": 9}, {"scenario": "b", "mean_wait": 1, "unstarted": 1}]')}),
    qr/shortest/, 'the page of your own rows has the same rule for lost jobs');
like(sql(q{SELECT schedule_replay_page('[{"scenario": "a", "mean_wait": 9, "observed_mean_wait": 90}, {"scenario": "b", "mean_wait": 1}]')}),
    qr/No winner is named/, '... and for a baseline that is off');

my $own = rows('replay', @site, '--on-nodes')->[0]{mean_wait};
is(figures(replay(@site, qw(--on-nodes --policies), 'fcfs,slurm'), 'verdict'), ' baseline', "the baseline is the site's own policy");
is(figures(replay(@site, @{$_}, qw(--policies fcfs)), qw(policy baseline_policy baseline_mean_wait)), "fcfs,slurm,$own", '... even if it is not asked for')
    for [], ['--on-nodes'];
is(figures(replay(@site), qw(policy machine)), 'slurm,nodes easy,nodes sjbf,nodes fcfs,nodes', 'a site with GPUs is replayed on its nodes');

# Behind a wide job, fcfs holds up 50 short ones that all other policies let pass.
$page = output('replay', jobs([ 0, 0, 9, 1 ], [ 0, 9, 10, 60 ], map { [ 0, 0, 1 ] } 1 .. 50), qw(--cpus 60 --format html));
is(join(q{ }, ($page =~ /--p:(\d+)/g)[ 0, 1 ]), '100 80', 'fcfs does not set the scale of the bars');
like($page, qr/mean wait of 10.4 minutes.*Mean [(]minutes[)]/s, 'the headline and the table have one unit');
is(scalar(() = $page =~ m{<p><b>[\w+]+</b>: \w}g), 10, 'each policy is explained');

# Four jobs of an hour come at hour 1, to two nodes.
my @four = jobs(map { [ 1, 9, 10 ] } 1 .. 4);

sub at {
    my ($hours) = @_;
    return $zero + $hour * $hours;
}

sub waits_on {
    my @nodes = @_;
    return figures(rows('replay', @four, nodes('a,1,0,p', @nodes), '--now', '2026-12-01'), qw(nodes mean_wait));
}

is(waits_on('b,1,0,p,up,,' . at(0), 'b,1,0,p,down,' . at(0), 'b,1,0,p,up,' . at(3)), '2,4500', 'a node is down until hour 3');
is(waits_on('b,1,0,p,up,,' . at(50), 'b,1,0,p,down,' . at(50)),                      '2,1800', 'one that is down today was up then');
is(waits_on('b,1,0,p,up,,' . at(50)),                                                '2,1800', 'one that is gone was there');
is(waits_on('b,1,0,p,up,' . at(50)),                                                 '1,5400', 'one that came later was not');
is(waits_on('b,1,0,p,up,,' . at(1.5)),                                               '2,2700', 'one that goes ends its job, and takes no more');
is(waits_on('b,1,0,p,down'),                                                         '1,5400', "with no past, today's state is all there is");

sql(
    'CREATE TABLE jobs (id int, share text, submitted bigint, started bigint, ended bigint, cpus int, gpus int, partition text)',
    "\\copy jobs FROM '$four[1]' CSV HEADER",
    q{CREATE TABLE nodes AS SELECT * FROM (VALUES ('a', 1, 'up'), ('b', 1, 'down')) v (name, cpus, state)},
    'CREATE TABLE nodes_events (kind text, name text, nodes text, valid_from timestamptz, valid_to timestamptz)'
);

sub with_event {
    my ($kind, $nodes, @hours) = @_;
    my $times = join q{,}, map { defined ? 'to_timestamp(' . at($_) . ')' : 'NULL' } @hours[ 0, 1 ];

    sql('TRUNCATE nodes_events', "INSERT INTO nodes_events VALUES ('$kind', NULL, nullif('$nodes', ''), $times)");
    return figures(rows(qw(replay --add-nodes 2:a)), qw(unstarted mean_wait));
}

is(with_event('down', 'b', 70, 80), '0,1800 0,0', "events take the place of today's state");
is(sql('SELECT DISTINCT machine FROM fairshare_replay()'), 'processors', '... and none in the period leaves the replay by processors');
is(with_event('down', 'b', 1.5, 9), '0,2700 0,0', 'nobody sees an outage coming');
is(sql('SELECT machine, mean_wait FROM fairshare_replay() LIMIT 1'), 'nodes|2700', '... and the policies are compared with it');
is(with_event('maintenance', 'b',   1.5, 9), '0,5400 0,900',   'but jobs give way to a maintenance');
is(with_event('maintenance', 'a,b', 1.5, 3), '0,9000 0,7200',  'one of all nodes is of the new ones too');
is(with_event('down',        'a,b', 0,   3), '0,9000 0,7200',  '... and so is an outage of all');
is(sql('SELECT beside_free_room FROM fairshare_replay_nodes()'), 0.75, '... in which no room was free');
is(with_event('down',        q{},   0,   3), '0,9000 0,7200',  '... or of the controller');
is(with_event('down',        'a,b', 1.5),    '2,0 0,0',        'jobs whose nodes never come back do not start');

# Node n05 joined Slurm's cluster, and three others failed for a while. None is down today.
my $past = 'test/data/slurm-26/past';
run('cp', '-R', $past, scratch('failed'));
write_file('failed/events.psv', read_file("$past/events.psv") . join "\n",
    map { "larch|Node|$_||1798715968|1798716500|00:08:52|DOWN|1||root(0)|fire" } qw(n01 n02 n03 n04));
my ($usual, $failed) = map { rows(qw(replay --on-nodes --site), $_)->[0] } $past, scratch('failed');
cmp_ok($failed->{mean_wait}, '>', $usual->{mean_wait}, "a replay waits for Slurm's outages");

# Random jobs that really started late, on two kinds of node. Those of a partition have one size, so no room is in pieces.
sub random_job {
    my $submitted = int rand 20;
    my $started   = $submitted + int rand 6;
    my $gpus      = int(rand 3) % 2;
    return [ $submitted, $started, $started + 1 + int rand 3, 1 + 3 * $gpus, $gpus, $gpus ? 'g' : 'c' ];
}

# Hour by hour, the waiting beside enough of the partition's cpus and GPUs.
sub beside_free_room {
    my ($jobs, %has) = @_;
    my ($beside, $waited) = (0, 0);

    for my $job (@{$jobs}) {
        for my $now ($job->[0] .. $job->[1] - 1) {
            my @running = grep { $_->[5] eq $job->[5] && $_->[1] <= $now && $now < $_->[2] } @{$jobs};
            my @lacking = grep { $job->[$_] > max(0, $has{ $job->[5] }[ $_ - 3 ] - held($_, @running)) } 3, 4;

            $waited++;
            $beside += !@lacking;
        }
    }
    return $beside / $waited;
}

sub held {
    my ($column, @running) = @_;
    return sum0 map { $_->[$column] } @running;
}

for my $round (1 .. 6) {
    my @jobs = map { random_job() } 1 .. 20 + 10 * $round;

    $rows = replay(jobs(@jobs), nodes('c[1-3],1,0,c', 'g[1-2],8,1,g'), qw(--add-nodes 1:c1 --add-nodes 2:g1 --remove-nodes g1 --remove-nodes 2:g1));
    near($rows->[0]{beside_free_room}, beside_free_room(\@jobs, c => [ 3, 0 ], g => [ 16, 2 ]), "round $round: free room, counted hour by hour");

    my @gains = grep { length $_->{least_gain} } @{$rows};
    my @best  = grep { $_->{verdict} eq 'best' } @{$rows};

    is(figures([ grep { $_->{least_gain} > $_->{most_gain} || $_->{most_gain} > 1 } @gains ], 'scenario'), q{}, '... ranges are in order, and at most all');
    is(figures([ grep { $_->{unstarted} || $_->{least_gain} <= 0 } @best ],                    'scenario'), q{}, '... a winner starts all jobs, and surely gains');
    is(scalar @gains, 3, '... and only the scenario that loses jobs has no gain');
}

done_testing();
