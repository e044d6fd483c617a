#!/usr/bin/perl
# queue and why, on a real site's snapshot and on CSV files that are small enough to plan by hand.
use strict;
use warnings;

use List::Util qw(uniq);
use POSIX      qw(strftime);
use Test::More;

use Fairshare::Command qw(cells heading printed seen told);
use Fairshare::Folders qw(mock_slurm);
use Fairshare::Test    qw(output read_file refuses rows scratch sql warns write_bytes write_file);

my $site = 'test/data/slurm-site';
my @site = ('--site', $site);

# Those columns of each waiting job, with times of day alone, and then the messages.
sub queue {
    my ($columns, @options) = @_;
    return [ map { s/\d{4}-\d\d-\d\d (\d\d:\d\d):00\S*?(?=,|$)/$1/gr } @{ seen($columns, 'queue', @options) } ];
}

# The line of one job among those.
sub line_of {
    my ($job, $lines) = @_;
    return join "\n", grep { /^$job,/ } @{$lines};
}

# Only the nodes of jobs that start now are Slurm's choice.
sub verdicts {
    my @options = @_;
    return [ map { s/(,false,\w*),.*/$1/r } @{ queue('job_id,priority,starts_now,reason,nodes', @options) } ];
}

# The figures are those of sprio and sshare, and of what Slurm did next.
my $verdicts = verdicts(@site);
subtest 'the queue of a real site' => sub {
    like(heading('queue', @site), qr/^job_id,share,partition,priority,starts_now,nodes,reason,detail,planned_start,p10,p50,p90,/,
        'the first columns keep their order');
    is(scalar @{$verdicts},        58,                         'there is a row for each task, and no warning');
    is(line_of(41, $verdicts),     '41,13395,true,,c03,c04',      'a job starts on two nodes');
    is(line_of(23, $verdicts),     '23,9383,false,limit',          'a limit stops one');
    is(line_of('33_4', $verdicts), '33_4,10851,false,array_limit', 'a throttle stops a task');
    is(line_of(37, $verdicts),     '37,13374,false,no_node',       'a drained node stops another');

    is("@{ queue('job_id,starts_now', @site, qw(--partition gpu)) }", '25,true 40,false 63,false 54,false 28,true 27,false 62,false 32,true 69,true', 'filters leave the plan alone');
    is(line_of('33_8', queue('job_id,reason', @site, qw(--qos NORMAL))), '33_8,array_limit', "a task has its array's QOS");
    is_deeply([ (grep { !/^#/ } @{ printed('queue', @site, qw(--partition gpu --format prometheus)) })[ 0 .. 2 ] ],
        [ 'fairshare_queue_jobs 9', 'fairshare_queue_starting_jobs 4', 'fairshare_queue_waiting_jobs{reason="limit",partition="gpu"} 2' ],
        'gauges count the jobs');

    # Jobs of plasma are behind 48 of genomics, and 59 waits for 13.
    my @under = @{ rows('queue', @site, qw(--under plasma)) };
    is_deeply([ uniq sort map { $_->{share} } @under ], [qw(plasma/cato plasma/dova)], '--under shows its own jobs');
    unlike(join("\n", map { values %{$_} } @under), qr/job \d|12607| others? in/, '... and speaks of no other');
    is(scalar(grep { $_->{detail} =~ /GrpTRES of plasma is 40 cpus/ } @under), 2, '... but of its own limit');
    unlike(output('queue', @site, qw(--under genomics --format csv)), qr/biology/, '... and of none above it');

    write_bytes("bare/$_", read_file("$site/$_")) for qw(time.txt scontrol-nodes.txt scontrol-jobs-detail.txt);
    my $bare = queue('job_id,reason', '--site', scratch('bare'));
    is(line_of(37, $bare),                                          '37,no_node', 'a snapshot of three files is enough');
    is(scalar(grep { /^warning: the snapshot has no / } @{$bare}), 5,            '... and says what it lacks');

    # The controller's priorities are taken for today's. With the shares given apart they do not hold.
    local $ENV{PATH} = mock_slurm('mocks', $site) . ":$ENV{PATH}";
    is_deeply(verdicts(qw(--slurm --timezone UTC --shares), "$site/assoc.psv", '--now', strftime('%F %T', gmtime read_file("$site/time.txt"))),
        $verdicts, '--slurm gives the same, with the priorities of that time worked out');
    is(line_of(40, queue('job_id,priority', qw(--slurm --timezone UTC))), '40,13532', "... and by default with the controller's");
};

subtest 'why, at that site' => sub {
    is(printed(qw(why 20), @site)->[1],
        'Its priority is 11191, against 12607 for job 48: fair share 5833 against 8333, age 2000 against 1642, QOS 1600 against 1600, '
            . 'size 972 against 324, partition 375 against 375, cpu 346 against 115, memory 65 against 218. It loses most by fair share.',
        'sets a job beside the one ahead');
    is_deeply([ @{ printed(qw(why 33), @site) }[ 0, 1 ] ],
        [ 'Array 33 has 8 waiting tasks, of which 3 can start now.', 'Job 33_4 of astro/bexa is waiting. Its array runs at most 3 tasks at once, and 3 run or start now.' ],
        'explains an array by its first task that cannot start');
    unlike(output('why', $_, @site), qr/would start (?:it )?now/, "offers job $_ no other request, since none helps") for qw(33_4 34 35 36);
    is_deeply(printed(qw(why 33_1), @site), ["Job 33_1 of astro/bexa can start now on c03, at the scheduler's next pass."], 'answers for a task');
    is_deeply(printed(qw(why 13),   @site), ['Job 13 does not wait: it has been running since 2026-12-25 16:26 UTC.'],      '... for a running job');
    is_deeply(printed(qw(why 1),    @site), ['Job 1 does not wait: it ended at 2026-12-25 16:26 UTC (COMPLETED).'],         '... and for a past one');
    refuses([ qw(why 33_9), @site ], 'there is no job "33_9"', '... but not for a task that the array lacks');
    refuses([ 'why',        @site ], "why needs a job's id",   '... nor for no job');
    warns([ qw(why 20 --timezone Asia/Tokyo), @site ], 'as if their times were of another zone', 'notices a wrong zone');

    my @versus = qw(why astro/arlo --versus enzi --shares);
    is_deeply(
        printed(@versus, "$site/sshare.psv"),
        [
            'astro/arlo is behind genomics/enzi: their fair-share factors are 0.583 and 0.833.',
            'Fair Tree compares them where their branches part. There physics has 39.6% of the shares and 41.6% of the usage, for a level fair share of 0.953; '
                . 'biology has 34.7% of the shares and 17.1% of the usage, for a level fair share of 2.023.',
            'So all of biology comes before all of physics, whatever each user has used.',
        ],
        'compares two users where their branches part'
    );
    is_deeply([ output(qw(why arlo --versus dova), @site) =~ /^(arlo has 2 associations|\S*arlo is [^:\n]*)/mg ],
        [ 'arlo has 2 associations', 'vision/arlo is behind plasma/dova', 'astro/arlo is ahead of plasma/dova' ], '... in each association');
    my $classic = read_file("$site/sshare.psv") =~ s/^((?:[^|\n]*[|]){9})[^|\n]*[|]/$1/mgr;
    warns([ @versus, write_bytes('classic', $classic) ], 'the site does not use Fair Tree', '... and warns where there is no LevelFS');
    refuses([ qw(why arlo --versus zed), @site ], 'there is no user or share "zed"', 'both must exist');
    refuses([ qw(why arlo --versus dova --shares), "$site/assoc.psv" ], 'needs the shares with their past usage', '... and have their usage');
};

# n1 has 2 cpus free until 13:00. Job 2 books all of it then, which 3 would delay and 4 would not.
my $planned = 'job_id,reason,nodes,planned_start';
my @noon    = ('--now', '2026-11-02 12:00');
subtest 'a plan by hand' => sub {
    my $nodes = write_file('nodes', 'name,cpus,memory,partitions,state', 'n1,8,32G,batch,idle', 'n2,8,32G,batch,drained', 's1,2,8G,small,idle');
    my $jobs  = write_file('jobs',  'id,share,status,cpus,partition,time_limit,submitted,started',
        '1,a,running,6,batch,2:00:00,2026-11-02 10:00,2026-11-02 11:00',
        '2,b,queued,8,batch,1:00:00,2026-11-02 11:10,',
        '3,a,queued,2,batch,3:00:00,2026-11-02 11:20,',
        '4,a,queued,2,batch,0:30:00,2026-11-02 11:30,',
        '5,a,cancelled,2,batch,0:30:00,2026-11-02 11:30,');
    my @files = (@noon, '--nodes', $nodes, '--jobs', $jobs);
    my @plan  = ('2,resources,n1,13:00', '3,priority,n1,14:00', '4,,n1,12:00');

    is_deeply(queue($planned, @files), \@plan, 'a job may jump ahead if it delays none');
    is(line_of(4, queue($planned, @files, qw(--policy fcfs))), '4,priority,n1,14:00', '... but not under fcfs');
    is(line_of(2, queue('job_id,p50,basis', @files)),          '2,13:00,limits',      'without a history the forecast is the plan');
    like(output('queue', @files), qr/too few past jobs/, '... and that is said');
    is(printed(qw(why 3), @files)->[-1], 'It would start now in partition small.', 'why offers a remedy');
    like(output(qw(why 2 --timezone Europe/Berlin), @files), qr/^\QIf all jobs run to their time limits, it starts at 2026-11-02 13:00 CET on n1.\E/m,
        '... and names the zone');
    is_deeply(printed(qw(why 5), @files), ['Job 5 does not wait: it ended (cancelled).'], 'a job may be over without an end');
    refuses([ 'queue', @files, qw(--under nobody) ], 'not a share of the tree', '--under needs a share');

    sql('CREATE TABLE jobs (id int, share text, status text, cpus int, partition text, time_limit interval, submitted timestamptz, started timestamptz)',
        "\\copy jobs FROM '$jobs' (FORMAT csv, HEADER)");
    output(qw(load --nodes), $nodes);
    is_deeply(queue($planned, @noon), \@plan, 'tables give the same plan');
};

my @one = ('--nodes', write_file('one', 'name,cpus,memory', 'n1,8,32G'));

# The options for those jobs, on that node.
sub jobs {
    my @file = @_;
    return (@one, '--jobs', write_file(@file));
}

my @states = jobs('states', 'status,cpus,time_limit', map { "$_,1:00:00" } 'configuring,2', 'completing,6', 'suspended,8', 'odd,1', 'queued,6', 'queued,2');
is_deeply(
    queue($planned, @noon, @states),
    [
        '6,resources,n1,12:01', '7,priority,n1,13:00',
        'warning: states, line 5: 1 job left out for a status that is not known. Name it with --queued or --executing.',
        'warning: states, line 4: 1 job suspended, and taken to hold nothing',
        'warning: states, line 2 and later: 2 jobs running with no start, and taken to have started now',
    ],
    'jobs need no ids, times or shares'
);
my @unlimited = ('queue', jobs('unlimited', 'status,cpus,wall', 'queued,4,1:00:00'));
warns(\@unlimited, 'Name it with --column estimate=NAME', 'a time limit that is missing is asked for');
is_deeply(told(@unlimited, qw(--column estimate=wall)), [], '... and that serves');
refuses([ 'queue', jobs('vague', 'share,cpus', 'a,4') ], 'has no column "status"', 'jobs need a status or times');
is_deeply(
    queue('job_id', '--now', '2026-01-01 00:05', jobs('requeued', 'job_id,cpus,submitted,started,ended,time_limit,status',
        '1,4,2026-01-01 00:00,2026-01-01 00:10,2026-01-01 01:00,1:00:00,REQUEUED',
        '1,4,2026-01-01 00:00,2026-01-01 02:00,2026-01-01 03:00,1:00:00,COMPLETED')),
    [1], 'a job that will run twice waits once');

# Each hour two jobs come that fill the node for 20 minutes of a limit of 2 hours.
sub history {
    my ($count) = @_;
    my @lines = ('id,owner,cpus,time_limit,submitted,started,ended');

    for my $id (0 .. $count - 1) {
        my $submitted = 1_767_225_600 + 3600 * int($id / 2);
        my $started   = $submitted + 1200 * ($id % 2);
        push @lines, join q{,}, $id, 'ann', 8, '2:00:00', map { strftime('%F %T', gmtime $_) } $submitted, $started, $started + 1200;
    }
    return jobs("history_$count", @lines);
}

subtest 'forecasts' => sub {
    my @history  = history(10_000);                # enough for several batches
    my @now      = ('--now', '2026-04-11 00:05');
    my @backtest = qw(queue --backtest);

    is_deeply(queue('job_id,planned_start,p50,basis', @history, @now), ['4801,02:00,00:20,history'], 'a forecast goes by the past, and not by the limits');
    like(output(qw(why 4801), @history, @now), qr/it will start around 2026-04-11 00:20/, '... in why too');
    is_deeply(cells('median_error,limits_median_error', @backtest, @history, qw(--period 2026-02)), ['0,6000'], 'a backtest has the errors of both');
    refuses([ @backtest, @history, qw(--period 2020) ],                                  'started in the period',       'it needs jobs in its period');
    refuses([ @backtest, @states, qw(--executing none --queued), 'configuring,completing' ], 'nothing to try forecasts on', '... that have started');
    refuses([ @backtest, @site, qw(--format html) ],                                     'has no page',                 'it has no page');
    warns([ @backtest, @site ], 'down all along',               "it warns that it knows only today's nodes");
    warns([ @backtest, @site ], 'fewer than 50 jobs had ended', '... and of too short a past');
    is_deeply(cells('limits_median_error,within_band', @backtest, history(20)), ['6000,'], '... which gives no share of starts in a band');
    cmp_ok(rows(@backtest, history(100))->[0]{within_band}, '>', 0.7, '... nor do such forecasts count as misses, though they are half of all');
    like(output(@backtest, qw(--site test/data/slurm-replay --timezone UTC --now 2026-12-26)), qr/against the true starts/, 'a snapshot of the past alone will do');
};

subtest 'what load keeps of a file with only cpus' => sub {
    my $cpus = write_file('cpus', 'id,share,status,cpus,submitted,started,ended,time_limit',
        '1,hep,COMPLETED,8,2026-11-01 00:00,2026-11-01 00:00,2026-11-01 10:00,10:00:00',
        '2,hep,RUNNING,4,2026-11-02 20:00,2026-11-02 20:00,,10:00:00',
        '3,hep,PENDING,4,2026-11-02 23:10,,,10:00:00',
        '4,eng,PENDING,4,2026-11-02 23:20,,,10:00:00');
    my $tree  = write_file('tree', 'name,parent,weight', 'hep,,1', 'eng,,9');
    my @file  = (qw(--now 2026-11-03 --jobs), $cpus);
    my @table = qw(--now 2026-11-03 --jobs-table bare);

    output(qw(load --jobs-table bare), $cpus);
    is_deeply(queue('job_id,starts_now', @one, @table), [ '3,true', '4,false' ], 'is enough for a plan');
    for my $line ([qw(why 4)], ['fit'], ['replay'], [ qw(tune --target hep=100 --period 2026-11 --shares), $tree ]) {
        my ($of_table, $of_file) = map { output(@{$line}, @one, @{$_}) =~ s/^Note:.*\n//mgr =~ s/\n+\z//r } \@table, \@file;
        is($of_table, $of_file || 'an answer', "gives the file's answer to $line->[0]");
    }
    is_deeply(queue('job_id', @table, '--nodes', write_file('with_gpus', 'name,cpus,memory,gpus', 'n1,8,32G,4')),
        [ 3, 4, 'warning: bare: 3 jobs with only a count of cpus, so any GPUs are not checked' ], 'tells nothing of GPUs');

    output(qw(load --shares), $tree);
    is_deeply(queue('job_id,starts_now', @one, @table),          [ '4,true', '3,false' ], 'is ordered by the loaded tree');
    is_deeply(queue('job_id,starts_now', @one, @file),           [ '3,true', '4,false' ], '... unlike the file');
    is_deeply(queue('job_id', @one, @table, qw(--under eng)), [4],              '... and has its branches');
};

warns([ qw(queue --now 2026-11-03), jobs('limited', 'id,status,cpus,time_limit,reason', '1,PENDING,1,1:00:00,Priority', '2,PENDING,1,1:00:00,QOSMaxJobsPerUserLimit') ],
    'limited, line 3: 1 job stopped by a limit', 'a limit that only a reason shows is told');

my $single = write_file('single', 'id,status,cpus,time_limit', '1,PENDING,1,1:00:00');

sub in_state {
    my ($state) = @_;
    return ('--jobs', $single, '--nodes', write_file('stated', 'name,cpus,memory,state', "n1,8,32G,$state"));
}

sub starts_in {
    my ($state) = @_;
    return [ grep { !/fair-share/ } @{ queue('starts_now', in_state($state)) } ];
}

is_deeply(starts_in($_), ['true'], qq{a node that is "$_" takes a job}) for qw(idle MIXED idle~ powered_down Ready closed_Full), q{};
is_deeply(starts_in($_), ['false'], qq{one that is "$_" takes none})
    for qw(drng idle* inval NotReady unavailable disabled powering_down resv future unknown closed_Adm), 'Ready SchedulingDisabled', 'not available', 'powered off';
warns([ 'queue', in_state($_) ], 'node n1 has a state that is not known', qq{"$_" is not guessed in silence}) for qw(parked upgrading closed);

like(output(qw(why 1), jobs('escaped', 'id,share,status,cpus,time_limit', "1,a\e[31m,PENDING,1,1:00:00")),
    qr/\AJob 1 of a\\x1b\[31m can start now/, 'a name does not reach the terminal raw');

subtest 'a table of your own' => sub {
    my @options = (@one, qw(--now 2026-11-03));
    my @own     = (@options, qw(--jobs-table own));
    my $file    = scratch('own');

    sql('CREATE TABLE own (id int, status text, cpus int, submitted timestamptz, time_limit text)', <<'SQL');
INSERT INTO own SELECT id, 'PENDING', 8, '2026-11-02', time_limit
FROM unnest('{1-02:00:00,1-2,90 minutes,UNLIMITED}'::text[]) WITH ORDINALITY t (time_limit, id)
SQL
    is_deeply(cells('planned_start', 'queue', @own),
        [ map { "2026-11-$_:00+00" } '03 00:00', '04 02:00', '05 04:00', '05 05:30' ], "may have Slurm's time limits as text");

    sql('DELETE FROM own WHERE id > 1', q{ALTER TABLE own ADD eligible timestamptz DEFAULT '2026-11-04'}, "\\copy own TO '$file' (FORMAT csv, HEADER)");
    is_deeply(seen('starts_now,reason,planned_start', 'queue', @own), seen('starts_now,reason,planned_start', 'queue', @options, '--jobs', $file),
        'defers a job that is not eligible yet, as a file does');

    sql(q{INSERT INTO own VALUES (2, 'PENDING', 1, '2026-11-02', '30:00'), (3, 'PENDING', 1, '2026-11-02', 'N/A')});
    refuses([ 'queue', @own ], 'job 2, column "time_limit": "30:00" may be hours or minutes', 'is refused for a limit that reads in two ways');
};

done_testing();
