#!/usr/bin/perl
# Ordinary records of Slurm's that are easy to count wrongly.
use strict;
use warnings;

use Fairshare::Test qw(run fairshare output rows column refuses sql scratch write_file read_file);
use Test::More;

my $SITE    = 'test/data/slurm-site';
my $MOMENTS = 'test/data/slurm-moments';
my @utc     = qw(--timezone UTC);
my $made    = 0;

# The site, in which each function has changed the text of its file.
sub site_with {
    my %changes = @_;
    my $folder  = 'site' . ++$made;
    for my $file (map { s{.*/}{}r } glob "$SITE/*") {
        local $_ = read_file("$SITE/$file");
        $changes{$file}->() or BAIL_OUT("nothing changed in $file") if $changes{$file};
        write_file("$folder/$file", split /\n/);
    }
    return ('--site', scratch($folder), @utc);
}

sub file {
    my @lines = @_;
    return write_file('jobs' . ++$made, @lines);
}

# A column of the report by share, in thousandths.
sub figures {
    my ($column, @arguments) = @_;
    my $figures = column(rows('report', @arguments, @utc), $column);
    $_ = 0 + sprintf '%.3f', $_ for values %{$figures};
    return $figures;
}

# A test of the use in a period: from the files, and from a table that they were loaded into one by one, in either order.
sub used {
    my ($files, $options, $expected, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    is_deeply(figures('executing', '--jobs', @{$files}, @{$options}), $expected, $name);
    for my $order ($files, @{$files} > 1 ? [ reverse @{$files} ] : ()) {
        my $table = 'jobs' . ++$made;
        output('load', $_, '--jobs-table', $table, @utc) for @{$order};
        is_deeply(figures('executing', '--jobs-table', $table, @{$options}), $expected, "$name, loaded");
    }
    return;
}

my @site = ('--site', $SITE, @utc);
my @all  = qw(--period all);

subtest 'whole nodes in Slurm 26.05' => sub {
    my $plain = sub { s/OverSubscribe=OK/OverSubscribe=NO Exclusive=NO/g };
    my $whole = sub { s/OverSubscribe=NO/OverSubscribe=NO Exclusive=NODE/g; $plain->() };

    is(output('queue', site_with('scontrol-jobs-detail.txt' => $whole)), output('queue', @site), 'the plan is that of 22.05');
    like(output('queue', site_with('scontrol-jobs-detail.txt' => $plain)), qr/58 jobs wait, of which 20 can start now/, 'plain jobs start');
    for my $case ([ 'NO Exclusive=NO' => 'f' ], [ 'NO Exclusive=NODE' => 't' ], [ 'NO Exclusive=TOPO' => 't' ], [ NO => 't' ], [ OK => 'f' ]) {
        is(sql("SELECT details ? 'exclusive' FROM read_jobs('JobId=1 JobState=PENDING NumCPUs=1 OverSubscribe=$case->[0] Command=x')"),
            $case->[1], "a job's OverSubscribe=$case->[0]");
    }
    is(sql(q{SELECT count(*) FILTER (WHERE details ? 'exclusive') FROM read_jobs(E'JOBID|ST|OVER_SUBSCRIBE\n1|PD|NO\n2|PD|NO\n')}),
        0, "squeue's NO for every job tells nothing");
    is(sql(q{SELECT job_id FROM read_jobs(E'JOBID|ST|OVER_SUBSCRIBE\n1|PD|NO\n2|PD|OK\n') WHERE details ? 'exclusive'}), 1, 'beside an OK it does');
    is(sql("SELECT details ->> 'oversubscribe' FROM read_partitions('PartitionName=p Exclusive=$_->[0] OverSubscribe=NO State=UP')"),
        $_->[1], "a partition's Exclusive=$_->[0]")
        for [ NODE => 'EXCLUSIVE' ], [ NO => 'NO' ];
};

subtest 'the usage of a user who was deleted' => sub {
    like(output(qw(why physics/ada --versus cleo --site), "$MOMENTS/deleted-user"),
        qr/ada is behind .* 0\.6 and 0\.8\..*physics has 66\.7% of the shares and 87\.2%/s, 'stays on the account, as sshare says');
    is(sql(q{SELECT name, raw_usage FROM read_shares(E'Account|User|RawShares|RawUsage\nroot|||51\n a||1|51\n  a|x|1|10\n  a|y|1|10\n') WHERE raw_usage > 0}),
        "a|31\na/x|10\na/y|10", 'and on none above it');
};

subtest 'another algorithm than Fair Tree' => sub {
    like(output(qw(why astro/arlo --versus enzi), site_with('scontrol-config.txt' => sub { s/^(PriorityFlags *=).*/$1 NO_FAIR_TREE/m })),
        qr/\d\.\n(?:The factor of \S+ is sshare's.*\n){2}The site uses the classic algorithm/, 'gives the verdict, and doubts factors that are of Fair Tree');
};

my @twice = ('Account|User|RawShares|RawUsage', 'root|||6', ' a||1|3', '  a|x|1|1', '  a|y|1|2', ' b||1|3', '  b|x|1|3');
like(output(qw(why x --versus y --shares), write_file('twice.psv', @twice)),
    qr{\Ax has 2 associations, .*: a/x, b/x\.\n\na/x is ahead}, 'a user with two associations has a line that names them');

like(output('why', 31, '--site', "$MOMENTS/uneven-nodes"), qr/can start now on c2/, "sacct's row does not even out 16 + 1 cpus");

subtest billing => sub {
    my @billing = (@all, qw(--resource billing));

    # The weights agree with one job's billing=2, and make it 2.5. They would make the other's 19 into 91.
    is(figures('executing', '--site', "$MOMENTS/reweighed", @billing, qw(--partition gpu))->{root},
        0 + sprintf('%.3f', (2.5 * 12 + 19 * 38) / 3600), "today's weights do not contradict what was recorded");
    is(sql(qq{SELECT job_recorded_billing('cpu=1,memory=1G$_->[0]', 'p', 'high', '{"p": "CPU=1,Mem=0.25G"}', '{"high": 2}')}),
        $_->[1], "cpu=1,memory=1G$_->[0]")
        for [ ',billing=1' => 2.5 ], [ ',billing=3' => 6 ], [ q{} => 2.5 ];

    my $cpus = figures('executing', @site, @all);
    is_deeply(figures('executing', @site, @billing, qw(--billing CPU=1)), $cpus, 'given weights mean what they say');
    cmp_ok(figures('executing', @site, @billing)->{root}, '>', 10 * $cpus->{root}, "while the site's go with its factors");
};

my $HEAD = 'JobID|User|Account|State|Submit|Start|End|Elapsed|AllocTRES';
my $DAY  = '2026-11-01T00:00:00';

subtest energy => sub {
    my $jobs = file(
        $HEAD,
        "1|ada|a|COMPLETED|$DAY|$DAY|2026-11-01T10:00:00|10:00:00|cpu=1,energy=3600000",
        "2|dan|a|COMPLETED|$DAY|$DAY|2026-11-01T01:00:00|01:00:00|cpu=1,energy=3600000"
    );

    used([$jobs], [ @all, qw(--resource energy) ], { 'a/ada' => 3_600_000, 'a/dan' => 3_600_000 }, 'is a total');
    used([$jobs], [qw(--period 2026-11-01..2026-11-01T05:00 --resource energy)], { 'a/ada' => 1_800_000, 'a/dan' => 3_600_000 }, 'spread over the run');
    refuses([ 'report', @site, @all, qw(--resource energy) ], qr/does not show the resource "energy"/, 'and is not 0 where it was not measured');
};

subtest 'a job that runs again after a suspension' => sub {
    my $resumed = "1|ada|a|RUNNING|$DAY|$DAY|Unknown|1-00:00:00|cpu=100";
    my $other   = "2|dan|a|COMPLETED|$DAY|$DAY|2026-11-04T00:00:00|3-00:00:00|cpu=1";
    my @third   = qw(--period 2026-11-03 --now 2026-11-04T00:00);
    my $told    = file("$HEAD|Suspended", "$resumed|2-00:00:00");

    used([$told],                           \@third, { 'a/ada' => 800 },                'has its time spread');
    used([ file($HEAD, $resumed, $other) ], \@third, { 'a/ada' => 800,  'a/dan' => 24 }, 'also where only another job tells the time');
    used([ file($HEAD, $resumed, $other) ], \@all,   { 'a/ada' => 2400, 'a/dan' => 72 }, 'and keeps its total');
    used([ $told, file($HEAD, $resumed =~ s/1-00:00:00/4-00:00:00/r) ], [ @all, qw(--now 2026-11-09) ], { 'a/ada' => 9600 }, 'also in a later export');
    is(figures('executing', '--jobs', $told)->{'a/ada'}, 100, 'and it runs at present');
};

subtest 'a job that is expedited' => sub {
    my @expediting = site_with('scontrol-jobs-detail.txt' => sub { s/^(JobId=21 .*JobState=)PENDING/${1}EXPEDITING/m });

    is(output($_, @expediting), output($_, @site), "waits in $_") for qw(report queue);
};

is(sql(q{SELECT string_agg(state, ' ') FROM read_jobs(E'JOBID|ST\n1|F\n2|RQ\n3|OOM\n4|PD\n')}), 'FAILED REQUEUED OUT_OF_MEMORY PENDING', "squeue's codes");

subtest 'GPUs that are not shown' => sub {
    my @squeue = ('JOBID|USER|ACCOUNT|ST|CPUS|NODES|TRES_PER_NODE', '1|ada|a|R|4|1|N/A');

    refuses([ qw(report --resource gpu --jobs), file(@squeue) ], qr/does not show the resource "gpu"/, 'are unknown');
    like(fairshare(qw(report --resource gpu --jobs), file(@squeue, '2|dan|a|R|4|1|gres:gpu:2'))->{err},
        qr/the GPUs of job 1 are unknown/, 'also beside those that are');

    my @untracked = site_with(
        'scontrol-config.txt' => sub { s/^(AccountingStorageTRES *=).*/$1 cpu,mem,energy,node,billing/m },
        'sacct.psv'           => sub { s{,gres/gpu[^,|]*}{}g }
    );
    refuses([ 'report', @untracked, @all, qw(--resource gpu) ], qr/AccountingStorageTRES lacks "gpu"/, 'and where the site does not account for them');
};

subtest 'one run in several rows' => sub {
    my $cut = sub {
        my ($from, $to) = @_;
        return file($HEAD, sprintf '9|ana|a|COMPLETED|%s|2026-11-01T%02d:00:00|2026-11-01T%02d:00:00|%02d:00:00|cpu=8', $DAY, $from, $to, $to - $from);
    };

    used([ $cut->(1, 10), $cut->(6, 15) ],                 \@all, { 'a/ana' => 8 * 14 }, 'stretches that overlap, from sacct -T');
    used([ $cut->(1, 10), $cut->(3, 5) ],                  \@all, { 'a/ana' => 8 * 9 },  'one within another');
    used([ $cut->(1, 5), $cut->(10, 15), $cut->(4, 11) ], \@all, { 'a/ana' => 8 * 14 }, 'one that bridges two');
    used([ $cut->(1, 5), $cut->(10, 15) ],                 \@all, { 'a/ana' => 8 * 9 },  'a gap');

    my @log = ('id,share,status,cpus,submitted,started,ended', "1,a,running,4,$DAY,$DAY,", "1,a,completed,4,$DAY,$DAY,2026-11-01 10:00");
    used([ file(@log) ], [ @all, qw(--now 2026-11-03) ], { a => 40 }, 'as running and as completed');
    is(figures('executing', '--jobs', file(@log, $log[2]), @all, qw(--now 2026-11-03))->{a}, 80, 'while a second task stays');
};

subtest 'a federation' => sub {
    my $siblings = sub {
        my ($id, $other) = @_;
        return ('--jobs', file("Cluster|$HEAD|ReqTRES", "north|$id|ana|a|PENDING|$DAY|Unknown|Unknown|00:00:00||cpu=16", "south|$id|ana|a|$other|cpu=16"));
    };
    my $waits = "PENDING|$DAY|Unknown|Unknown|00:00:00|";

    is(figures('queued', $siblings->(67_108_901, $waits))->{'a/ana'}, 16, 'has a job wait once');
    is(figures('queued', $siblings->(67_108_901, "RUNNING|$DAY|$DAY|Unknown|01:00:00|cpu=16"))->{'a/ana'}, 0, 'and not when it runs elsewhere');
    is(figures('queued', $siblings->(901, $waits))->{'a/ana'}, 32, 'but two clusters may have one id');
};

subtest 'other resources' => sub {
    my $run = "1|ada|a|COMPLETED|$DAY|$DAY|2026-11-01T02:00:00|02:00:00";

    used([ file($HEAD =~ s/AllocTRES/AllocCPUS|$_->[0]/r, "$run|96|$_->[1]") ], [ @all, qw(--resource node) ], { 'a/ada' => 6 }, "node-hours from $_->[0]")
        for [ NNodes => 3 ], [ NodeList => 'n[1-3]' ], [ AllocTRES => 'cpu=96,node=3' ];
    refuses([ qw(report --resource node --jobs), file($HEAD, "$run|cpu=96"), @all ], qr/does not show the resource "node"/, 'are unknown without these');

    my $jobs = file($HEAD, "$run|cpu=1,gres/shard=4,license/matlab=3");
    used([$jobs], [ @all, '--resource', $_->[0] ], { 'a/ada' => $_->[1] }, "--resource $_->[0]") for [ shard => 8 ], [ 'gres/shard' => 8 ], [ matlab => 6 ];
};

subtest 'jobs that slurmdbd has purged' => sub {
    my $mocks = scratch('mocks');
    run('sh', '-c', qq{. test/slurm/mock.sh && mkdir "\$1" && cp $SITE/* "\$1" && mock_slurm "\$1"}, 'sh', $mocks);
    local $ENV{PATH} = "$mocks:$ENV{PATH}";

    for my $case ([ '2 months', '100d', 1 ], [ '2 months', '50d', 0 ], [ '30 days*', '50d', 1 ], [ '36 hours', '3d', 1 ], [ 'NONE', '100d', 0 ]) {
        my ($age, $period, $is_missed) = @{$case};
        write_file('mocks/sacctmgr-config.txt', 'SlurmDBD configuration:', 'PrivateData = none', "PurgeJobAfter          = $age");
        is(0 + (fairshare(qw(report --slurm --period), $period)->{err} =~ /they are known only from/), $is_missed, "after $age, for $period");
    }
};

done_testing;
