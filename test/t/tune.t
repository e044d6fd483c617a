#!/usr/bin/perl
# What tune tells from the demand alone, and the commands that it prints.
use strict;
use warnings;

use List::Util qw(max min);
use Test::More;

use Fairshare::Test qw(fairshare output rows run scratch sql write_file);

local $ENV{PGTZ} = 'UTC';

my @period = ('--period', '2026-11-02 00:00..2026-11-02 10:00');
my $files  = 0;

# Each argument is a share, and so many jobs of it with so many cpus and GPUs. All come at once, and run about 15 minutes.
sub jobs {
    my @kinds = @_;
    my @lines;

    for my $kind (@kinds) {
        my ($share, $count, $cpus, $gpus) = @{$kind};
        push @lines, map { sprintf '"%s",2026-11-02 00:00,%d,%d,%d', $share, 600 + $_ * 37 % 601, $cpus // 1, $gpus // 0 } 1 .. $count;
    }
    return '--jobs', write_file('jobs' . ++$files, 'share,submitted,runtime,cpus,gpus', @lines), @period;
}

sub tree {
    my @lines = @_;
    return '--shares', write_file('tree' . ++$files, 'name,parent,weight', @lines);
}

sub targeted {
    my @arguments = @_;
    return join q{ }, map { "$_->{name},$_->{limited_by}," . min($_->{replays}, 1) } grep { length $_->{target} } @{ rows('tune', @arguments) };
}

my @flat  = tree('a,,1', 'b,,1', 'c,,1');
my @light = (jobs([ a => 30 ], [ b => 60 ], [ c => 10 ]), @flat, qw(--cpus 20));
my @heavy = (jobs([ a => 900 ], [ b => 900 ], [ c => 40 ]), @flat, qw(--cpus 20));

is(targeted(@light, qw(--target a=50)), 'a,demand,0', 'a share that submits too little needs no replay');
is(targeted(@light, qw(--target b=30)), 'b,others,0', 'nor does one whose rivals do');
is(targeted(@heavy, qw(--target c=30)), 'c,demand,0', '... nor one on a full machine');
is(targeted(@heavy, '--target', 'a=35,b=35'), 'a,others,0 b,others,0', '... nor targets that leave the rest too much');
is(targeted(@heavy, qw(--target a=75)), 'a,,1', 'but on a full machine a share can get more than its part of the demand');

my $rows = rows('tune', @light, qw(--target a=50));
cmp_ok(abs($rows->[0]{$_} - 30), '<', 2, "where all the work is done, the demand tells $_") for qw(delivered submitted at_least at_most);
is(join(q{}, map { $_->{delivered} . $_->{command} } @{ rows('tune', @heavy, qw(--target c=30)) }), q{}, 'otherwise that is unknown, and nothing is to be set');
unlike(output('tune', @heavy, qw(--target c=30)), qr/sacctmgr/, '... as the text has it');

# The cpus would do all the work, but the GPUs do not. And a's jobs have few cpus for their GPUs.
is(targeted(jobs([ a => 900, 1, 1 ], [ b => 900, 6, 1 ]), @flat, '--nodes', write_file('gpus', 'name,cpus,gpus', 'n[1-2],64,10'), qw(--target a=60)),
    'a,,1', 'a queue for GPUs lets weights decide about cpus');

unlike(output('tune', jobs([ a => 900 ], [ b => 900 ]), qw(--cpus 20 --target a=70)), qr/sacctmgr -i/, 'no commands are given for weights that were not');
like(output('tune', @light, '--target', 'a=30,b=50,c=10'), qr/Every share has a target, and they leave 10% to nobody/, 'targets that leave a part to nobody');

# What a shell makes of the commands: sacctmgr is a function that prints its arguments.
sub words_of {
    my @arguments = @_;
    my @commands  = map { /^  (sacctmgr .*)/ } split /\n/, output('tune', @arguments);

    is_deeply(\@commands, [ grep { length } map { $_->{command} } @{ rows('tune', @arguments) } ], 'the text has the commands of the rows');
    return run('sh', '-c', join "\n", q{sacctmgr() { printf '%s|' "$@"; echo; }}, @commands)->{out};
}

my $odd = q{o'b $(echo x); *};
like(words_of(jobs([ $odd => 900 ], [ b => 900 ]), tree("$odd,,1000", 'b,,1000'), qw(--cpus 20 --target), "$odd=75"),
    qr/\A-i\|modify\|account\|where\|name=\Q$odd\E\|set\|fairshare=\d{4}\|\n\z/, 'a name stays one word of text');

my $comma = fairshare('tune', jobs([ 'a,b' => 900 ], [ b => 900 ]), tree('"a,b",,1', 'b,,1'), qw(--cpus 20 --target), 'a,b=75');
unlike($comma->{out}, qr/sacctmgr -i/, 'a name that sacctmgr would take for a list gets no command');
like($comma->{err}, qr/no commands are given, because of share "a,b"/, '... and a warning');

# Ann has an association for one partition too, which the command for her other one would change.
write_file('site/time.txt', 1_793_700_000);
write_file('site/scontrol-nodes.txt', 'NodeName=n CPUTot=20 RealMemory=4096 State=IDLE');
write_file('site/sshare.psv', 'Account|User|Partition|RawShares', 'root|||', ' lab|||1', '  lab|ann||1000', '  lab|ann|gpu|7', '  lab|bob||1000');
write_file(
    'site/sacct.psv',
    'JobID|Account|User|State|Submit|Start|End|AllocCPUS',
    map { sprintf '%d|lab|%s|COMPLETED|1793577600|1793577600|%d|1', $_, $_ % 2 ? 'ann' : 'bob', 1_793_578_200 + $_ * 37 % 601 } 1 .. 1800
);

sub site_with {
    my ($weight) = @_;
    write_file('site/scontrol-config.txt', 'ClusterName = elm', 'PriorityType = priority/multifactor', "PriorityWeightFairShare = $weight");
    return '--site', scratch('site'), @period, qw(--target lab/ann=75);
}

my $user = qr/-i\|modify\|user\|where\|name=ann\|account=lab\|/;
like(words_of(site_with(10_000)), qr/\A${user}cluster=elm\|set\|fairshare=\d{4}\|\n${user}partition=gpu\|cluster=elm\|set\|fairshare=7\|\n\z/,
    "a user's commands name the account and the cluster");
my ($ann) = grep { $_->{name} eq 'lab/ann' } @{ rows('tune', site_with(0)) };
is("$ann->{replays} $ann->{detail}", "1 The site's priority has no term for fair share, so no weights change that.", 'weights that the site ignores');

# On random jobs, from an idle machine to an overfull one: no weights reach what the demand has ruled out.
sql(
    q{CREATE TABLE shares AS SELECT name, NULL::text AS parent, 1 AS weight FROM unnest('{a,b,c}'::text[]) name},
    q{CREATE TABLE nodes AS SELECT 'n' || i AS name, 8 AS cpus, 2 AS gpus FROM generate_series(1, 3) i},
    'CREATE TABLE jobs (id int, share text, submitted timestamptz, runtime int, cpus int, gpus int)',
    <<'SQL');
CREATE FUNCTION gets(weight float8) RETURNS float8 RETURN (
    SELECT 100 * coalesce(sum(used) FILTER (WHERE r.share = 'a'), 0) / sum(used)
    FROM schedule_replay(
        (SELECT resource_pool_agg(name, format('cpu=%s,gpu=%s', cpus, gpus)::resources) FROM nodes),
        (SELECT schedule_jobs_agg(id::text, share, NULL, submitted, submitted, submitted + runtime * interval '1 s', NULL,
                                  format('cpu=%s,gpu=%s', cpus, gpus)::resource_request) FROM jobs),
        (SELECT share_tree_agg(name, NULL, CASE name WHEN 'a' THEN gets.weight ELSE 1 END) FROM shares)) r
    JOIN jobs ON id::text = job_id,
    LATERAL (SELECT cpus * usage_seconds(started, ended, '[2026-11-02 00:00Z,2026-11-02 10:00Z)')) u (used))
SQL

my ($ruled_out, $met, @wrong) = (0, 0);
for my $round ($ENV{TEST_WIDE} ? 1 .. 8 : (1 .. 4, 6, 7)) {
    sql('TRUNCATE jobs', sprintf('SELECT setseed(%f)', 1 / ($round + 10 * ($ENV{TEST_SEED} // 1))), <<"SQL");
INSERT INTO jobs SELECT i, share, timestamptz '2026-11-02Z' + floor(random() * 36000) * interval '1 s', 300 + random() * 1500,
                        1 + floor(random() * CASE share WHEN 'a' THEN 3 ELSE 7 END), (random() < $round % 3 * 0.4)::int
FROM (SELECT i, ('{a,a,b,c}'::text[])[1 + floor(random() * 4)] AS share FROM generate_series(1, 15 * $round * $round) i) j
SQL
    my @reached = split /[|]/, sql('SELECT gets(1e-4), gets(1), gets(1e4)');

    for my $target (5, 20, 35, 50, 65, 90) {
        my $row = rows('tune', @period, '--target', "a=$target")->[0];

        $ruled_out += $row->{replays} == 0;
        $met       += $row->{limited_by} eq q{};
        push @wrong, "$round: $target is ruled out" if $row->{replays} == 0 && $target >= min(@reached) - 1 && $target <= max(@reached) + 1;
        push @wrong, "$round: a replay is beyond the bounds"
            if $row->{replays} == 0 && (min(@reached) < $row->{at_least} - 1e-6 || max(@reached) > $row->{at_most} + 1e-6);
        push @wrong, "$round: $target took $row->{replays} replays" if $row->{replays} > 12;
        push @wrong, "$round: $target is not met by its weight" if $row->{limited_by} eq q{} && abs(sql("SELECT gets($row->{tuned_weight})") - $target) > 1;
    }
}
is_deeply(\@wrong, [], 'the demand rules out only what no weights reach, and weights that are found do reach their target');
cmp_ok($ruled_out, '>=', 10, '... and it rules out many');
cmp_ok($met,       '>=', 3,  '... while others are met');

done_testing();
