#!/usr/bin/perl
# queue and why heed Slurm's reasons, mark the jobs that need action, and answer for a user and for any job.
use strict;
use warnings;

use Test::More;

use Fairshare::Clock            qw(ZONE wall);
use Fairshare::Page::Scheduling qw(check_queue_page);
use Fairshare::Test             qw(column output read_file refuses rows run scratch write_file);

my $site  = 'test/data/slurm-site';
my $after = 'test/data/slurm-26/queue/after';
my @now   = ('--now', '2026-11-02 12:00', '--timezone', 'UTC');
my @nodes = ('--nodes', write_file('nodes.csv', 'name,cpus,memory', 'n1,4,8G'));
my $files = 0;

sub by_id {
    my @arguments = @_;
    return { map { $_->{job_id} => $_ } @{ rows('queue', @arguments) } };
}

sub ids_with {
    my ($queue, $column) = @_;
    return join q{ }, sort grep { $queue->{$_}{$column} eq 'true' } keys %{$queue};
}

sub jobs {
    my @lines = @_;
    return (@nodes, @now, '--jobs', write_file('jobs' . ++$files . '.csv', @lines));
}

# A copy of a snapshot, in which a function has changed the text of each file that it wants to.
sub changed {
    my ($original, $change) = @_;
    my $folder = 'site' . ++$files;

    for my $path (grep { -f } glob "$original/*") {
        my $name = $path =~ s{.*/}{}r;
        my $text = $change->($name, read_file($path));
        write_file("$folder/$name", $text =~ s/\n\z//r) if defined $text;
    }
    return scratch($folder);
}

# The site, in which job 41 would start now, with that reason and estimate for it.
sub with_word {
    my ($reason, $start, $is_on) = @_;
    return '--site', changed(
        $site,
        sub {
            my (undef, $text) = @_;
            $text =~ s/^(JobId=41 .*? Reason=)None(.*? StartTime=)Unknown/$1$reason$2$start/m;
            $text =~ s/bf_interval=-1/bf_interval=30/ if $is_on;
            return $text;
        }
    );
}

my $evening = '2026-12-25T20:00:00';
for (
    [ 'None',                                      'Unknown', 1, 'true||false' ],
    [ 'Licenses',                                  'Unknown', 0, 'false|licence|false' ],
    [ 'BurstBufferStageIn',                        'Unknown', 0, 'false|unknown|false' ],
    [ 'SomethingNew',                              'Unknown', 0, 'false|unknown|false' ],
    [ 'QOSGrpBillingMinutes',                      'Unknown', 0, 'false|limit|false' ],
    [ 'AssocMaxGRESPerNode',                       'Unknown', 0, 'false|limit|true' ],
    [ 'InvalidQOS',                                'Unknown', 0, 'false|unknown|true' ],
    [ 'ReqNodeNotAvail,_Reserved_for_maintenance', $evening,  0, 'false|reservation|false' ],
    [ 'PartitionDown',                             'Unknown', 1, 'true||false' ],
    [ 'Resources',                                 'Unknown', 0, 'true||false' ],
    [ 'Resources',                                 'Unknown', 1, 'false|resources|false' ],
    [ 'Priority',                                  $evening,  1, 'false|priority|false' ],
    [ 'None',                                      $evening,  1, 'false|unknown|false' ],
    )
{
    my ($reason, $start, $is_on, $expected) = @{$_};
    my $row = by_id(with_word($reason, $start, $is_on), qw(--forecast off --timezone UTC))->{41};

    is(join('|', @{$row}{qw(starts_now reason needs_action)}), $expected, "$reason, $start, backfilling $is_on");
    is($row->{scheduler_reason}, $reason =~ s/None//r =~ tr/_/ /r, '... is in its column');
    next if $start eq 'Unknown';
    like($row->{scheduler_start}, qr/^2026-12-25.20:00/, '... with the estimate');
    cmp_ok($row->{planned_start}, 'ge', $row->{scheduler_start}, '... before which it is not planned');
}

my @licensed = with_word('Licenses', 'Unknown');
like(output(qw(why 41), @licensed), qr/^Job 41 \S+ \S+ is waiting. Slurm's reason is "Licenses": too few/, 'why quotes the reason');
is(by_id(@licensed, '--now', '2026-12-25 16:29:00', qw(--timezone UTC))->{41}{scheduler_reason}, q{}, 'it says nothing of an earlier time');
like(output(qw(why 41), with_word('PartitionDown', 'Unknown')), qr/can start now.*out of date, is "PartitionDown"/s, 'a stale one is not passed over in silence');

my $unlisted = changed($after, sub { $_[0] =~ /reservations|licenses/ ? undef : $_[1] });
is(ids_with(by_id('--site', $_), 'starts_now'), q{}, 'no job starts that Slurm has just left waiting') for $after, $unlisted;
like(output(qw(why 39 --timezone UTC --site), $unlisted), qr/maintenance.*expects it to start at 2027-01-01 01:18 UTC/, 'only its word tells of a maintenance');
my $undated = changed($unlisted, sub { $_[1] =~ s/^(JobId=39 .*? StartTime=)\S+/${1}Unknown/mr });
is(by_id('--site', $undated)->{39}{p10}, q{}, 'without its end there is no forecast');
like(output(qw(why 39 --site), $undated), qr/no planned start and no forecast/, '... as why says');
like(output(qw(queue --site), $undated), qr/^Without a forecast.*\b39\b/m, '... and the queue');
like(output(qw(why 24 --timezone UTC --site), $after), qr/^It was pre-empted at 2026-12-31 13:18 UTC/m, 'a victim that waits again is told');
like(
    output(qw(why 1), jobs('id,status,cpus,started,ended,time_limit', '1,PREEMPTED,1,2026-11-02 10:00,2026-11-02 11:00,2:00:00')),
    qr/it ended.*\nIt was pre-empted at 2026-11-02 11:00 UTC/,
    '... and one that has ended'
);

my $unplanned = 'test/data/slurm-26/queue';
my @quick  = qw(--forecast off --timezone UTC --site);
unlike(output('why', $_, @quick, $unplanned), qr/not listed/, "why $_ does not doubt reservations that are listed") for 38, 39;
like(output(qw(why 35), @quick, $after), qr/asks for n04 by name.*Of the 1 node that could serve, none has room/, 'a job that names its node is told of that one');
like(output(qw(why 45), @quick, $unplanned), qr/can start now.*cut from 20 h to 7 h 59 min/s, 'a job is told that its limit is cut');

# Job 16 runs, and 48 will never start.
for (
    [ 'afterok:48(unfulfilled)?afterok:16(unfulfilled)', 'false', qr/one of the jobs 48 and 16 to end/ ],
    [ 'afterok:48(unfulfilled),afterok:16(unfulfilled)', 'true',  qr/for jobs 48 and 16 to end/ ],
    [ 'afterok:9999(failed)?afterok:16(unfulfilled)',    'false', qr/for job 16 to end/ ],
    [ 'afterok:9999(failed)?afterok:48(unfulfilled)',    'true',  qr/for job 48 to end/ ],
    [ 'afterok:62(unfulfilled)?afterok:16(unfulfilled)', 'false', qr/one of the jobs 62 and 16/ ],
    [ 'after:16+30(unfulfilled)',                        'false', qr/by "after".*may well start sooner/ ],
    [ 'singleton(unfulfilled)',                          'false', qr/is a singleton/ ],
    )
{
    my ($dependency, $is_stuck, $detail) = @{$_};
    my $folder = changed($unplanned, sub { $_[1] =~ s/^(JobId=62 .*? )Reason=\S+ Dependency=\S+/$1Reason=Dependency Dependency=$dependency/mr });
    my $row    = by_id(@quick, $folder)->{62};

    is(join('|', @{$row}{qw(reason needs_action)}), "dependency|$is_stuck", $dependency);
    like($row->{detail}, $detail, '... is put in words');
}

my $queue = by_id(jobs('id,status,cpus,time_limit,reason,eligible', '1,PENDING,4,1:00:00,Licenses,', '2,PENDING,4,1:00:00,Licenses,2026-11-02 11:59'));
is(ids_with($queue, 'starts_now'), '2', "a held job leaves its room to the next, and the accounting's reason may have passed");

# Each of these would get the room of the one before.
$queue = by_id(jobs('id,status,cpus,time_limit,reason', (map { "$_,PENDING,4,1:00:00,Resources" } 1 .. 20), '21,PENDING,4,1:00:00,'));
is(ids_with($queue, 'starts_now'), '21', 'many are held in turn');

my @old = ('id,status,cpus,time_limit,submitted,started,ended', '2,PENDING,4,1:00:00,2026-11-02 09:00,,');
my @idle = jobs(@old, '1,COMPLETED,4,9:00:00,2026-11-02 08:00,2026-11-02 08:00,2026-11-02 10:30');
is(join('|', @{ by_id(@idle)->{2} }{qw(starts_now reason planned_start)}), 'false|unknown|', 'over an hour beside free room');
like(output(qw(why 2), @idle), qr/has waited 3 h.*something unknown holds it/, '... in why');
is(by_id(jobs(@old, '1,COMPLETED,4,9:00:00,2026-11-02 08:00,2026-11-02 08:00,2026-11-02 11:59'))->{2}{starts_now}, 'true', 'room that has just come free');
like(output(qw(why 2), jobs(@old)), qr/^Job 2 is waiting. There is room.*something unknown/, 'without a past, it is in doubt');

# Job 35 is held, 37 and 70 need a drained node, and 34 and 59 wait for others.
is(ids_with(by_id('--site', $site), 'needs_action'), '35 37 70', 'the jobs that need action');
my $chained = changed($site, sub { $_[1] =~ s/^(JobId=34 .*? Dependency=)\S+/${1}afterok:35(unfulfilled)/mr =~ s/^(JobId=59 .*? Dependency=)\S+/${1}afterany:34(unfulfilled)/mr });
$queue = by_id('--site', $chained);
is(ids_with($queue, 'needs_action'), '34 35 37 59 70', '... through a chain');
like($queue->{59}{detail}, qr/Job 34 will not start until someone acts/, '... which is named');
unlike(output(qw(queue --format csv --under), $queue->{59}{share}, '--site', $chained), qr/job 3[45]/i, '... but not under a share');
is(join(q{ }, map { by_id('--site', $after)->{$_}{needs_action} } 29, 48, 74, 43), 'true true true false', 'a failed dependency, a hold, a limit alone, and one that passes');

is($queue->{21}{behind_job}, 48, 'the job ahead');
is(by_id('--site', $site, qw(--under astro))->{21}{behind_job}, q{}, '... unless it is of another share');

my $before = 'test/data/slurm-26/queue';
is(by_id('--site', $before)->{67}{preempts}, 24, 'the job that it pre-empts');
is(scalar(() = output(qw(why 46 --site), $before) =~ /pre-empts job 26/g), 1, '... is named once in why');
like(output(qw(why 26 --site), $before), qr/about to be pre-empted by job 46/, '... and is told');
unlike(join(q{ }, @{ by_id('--site', $before, qw(--under neuro))->{46} }{qw(detail preempts)}), qr/26/, '... but is not named under another share');

my $told = output(qw(why bexa --site), $site);
my @own  = grep { $queue->{$_}{share} =~ m{/bexa$} } keys %{$queue};
like($told, qr/^bexa has ${\ scalar @own} waiting jobs/, 'why of a user');
is_deeply([ grep { $told !~ /\b$_\b/ } @own ], [], '... names them all');
is(output(qw(why astro/bexa --site), $site) =~ s{astro/}{}r, $told, '... also with the account');
like(output(qw(why ann), jobs('id,owner,status,cpus,time_limit', '1,ann,RUNNING,1,1:00:00')), qr/^ann has no waiting jobs/, '... or says that none waits');
for my $account (qw(astro physics root)) {
    my $count = @{ rows(qw(queue --under), $account, @quick, $site) };
    like(output('why', $account, @quick, $site), qr/^$account has $count waiting jobs/, "why $account has all jobs below it");
}
refuses([ qw(queue --under), $_->[0], '--site', $site ], "The tree has $_->[1]", "--under $_->[0] gets a hint") for [qw(bexa astro/bexa)], [qw(Astro astro)];

# sacct has another priority for array 33 than the controller, and an older reason.
my $numbered = changed($site, sub { $_[1] =~ s/^JobId=33 /JobId=900 /mr =~ s/^(33_\S+?)[|]33[|]/$1|900|/mr });
is(output('why', $_, @quick, $numbered), output(qw(why 33), @quick, $numbered), "why $_ is why of its array") for 900, '33_[1-2]';
is(output(qw(why physics), @quick, $site), output(qw(why physics --timezone UTC --site), $site) =~ s/ There are too few past jobs[^.]*[.]//gr,
    "the controller's word holds where the past is read only to find the subject");
refuses([ qw(why zed --site), $site ], qr/no job "zed", and no user/, 'neither a job nor a user');

# The jobs fill the node for an hour each, from 12:00 on.
my @deep = jobs('id,owner,status,cpus,time_limit', map { "$_,ann,PENDING,4,1:00:00" } 1 .. 1201);
like(output(qw(why 1201), @deep), qr/it starts at 2026-12-22 12:00 UTC on n1/, 'a job far back has a planned start');
like(output(qw(why ann), @deep), qr/\A(?:.+\n){4}\z/, 'many alike jobs take few lines');

my $lln = changed($site, sub { $_[1] =~ s/^(PartitionName=gpu .*? LLN=)NO/${1}YES/mr });
like(output(qw(why 54 --site), $lln), qr/^The plan may be wrong for this job.*LLN/m, 'what is not modelled and bears on the job');
unlike(output(qw(why 21 --site), $lln), qr/LLN/, '... and not what does not');

is_deeply([ @{ by_id('--site', $site, qw(--forecast off))->{21} }{qw(p50 basis planned_start)} ], [ q{}, q{}, $queue->{21}{planned_start} ], 'no forecast');
refuses([ qw(queue --backtest --forecast off --site), $site ], qr/--forecast is only for/, 'a backtest has one');

# The calls of sacct for that question, with a mock that has those files.
sub sacct_calls {
    my ($folder, @arguments) = @_;
    my $mocks = scratch('mocks' . ++$files);

    run('sh', '-c', '. test/slurm/mock.sh; mkdir "$1"; mock_slurm "$1"; cp "$2"/*.txt "$2"/*.psv "$1"', 'sh', $mocks, $folder);
    local $ENV{PATH} = "$mocks:$ENV{PATH}";
    output(@arguments, qw(--slurm --timezone UTC --now), '2026-12-25 16:32:10');
    return scalar grep { /^sacct / } split /\n/, read_file("$mocks/calls");
}

ok(sacct_calls($site, qw(why 21)), 'a forecast reads the past');
is(sacct_calls($site, @{$_}, qw(--forecast off)), 0, "@{$_} without one does not") for [qw(why 21)], [qw(why 13)], [qw(why 33_5)], [qw(why bexa)], ['queue'];
my $forgotten = changed($site, sub { $_[1] =~ s/^JobId=1 .*\n//mr });
ok(sacct_calls($forgotten, qw(why 1 --forecast off)), '... unless the job is not in the queue');
like(output(qw(why 1 --forecast off --site), $forgotten), qr/^Job 1 does not wait: it ended/, '... where it is found');

my $unshared = changed($site, sub { $_[0] eq 'sshare.psv' ? undef : $_[1] });
is_deeply(
    column(rows(qw(queue --forecast off --site), $unshared), 'priority', 'job_id'),
    column(rows(qw(queue --site),                $unshared), 'priority', 'job_id'),
    '... or the priorities need it'
);

for my $folder ($chained, $after) {
    my $taken   = read_file("$folder/time.txt") + 0;
    my @asked   = ('queue', '--timezone', ZONE, '--now', wall($taken, '%F %T'), '--site', $folder);
    my $verdict = check_queue_page(output(@asked, qw(--format html)), rows(@asked), $taken);

    is_deeply($verdict->{faults}, [], 'the page has the figures of the CSV');
}
my $page = output(qw(queue --format html --timezone UTC --site), $site);
like($page, qr/Of its 8 tasks, 3 can start now/, 'an array has one row');
like(output(qw(queue --format html --timezone Asia/Tokyo --site), $after), qr/not begin before 2026-12-31 22:20 JST/, "a reason's time is in the page's zone");

done_testing();
