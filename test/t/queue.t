#!/usr/bin/perl
# The answers about waiting jobs agree on which jobs wait, which are held, and which nodes take jobs.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(column fairshare output rows run sql write_file);

my $site  = 'test/data/slurm-site';
my $quiet = 'SET client_min_messages = error';
my @now   = ('--now', '2026-11-02 12:00', '--timezone', 'UTC');
my $now   = q{options => '{"now": "2026-11-02 12:00", "timezone": "UTC"}'};

# The same rows as a file, and as a table of that name.
sub both_ways {
    my ($name, $columns, @rows) = @_;
    my $file = write_file("$name.csv", join(',', $columns =~ /(\w+) \w+/g), @rows);

    sql("CREATE TABLE $name ($columns)", "\\copy $name FROM '$file' (FORMAT csv, HEADER)");
    return ([ '--jobs', $file ], [ '--jobs-table', $name ]);
}

sub ids {
    my (@arguments) = @_;
    return join q{ }, sort map { $_->{job_id} } @{ rows(@arguments) };
}

my @nodes = ('--nodes', write_file('nodes.csv', 'name,cpus,memory', 'n1,4,8G'));
output('load', @nodes);

for my $jobs (
    both_ways(
        wide => 'id int, share text, status text, cpus int, time_limit interval',
        map { "$_,64,1:00:00" } '1,a,PENDING', '2,a,REQUEUE_FED', '3,a,', '4,a,due', '5,a,activated', '6,a,held', '7,a,COMPLETED'
    )
    )
{
    for (
        [ [],                          '1 2 3 5 6',   'by the status, or without one' ],
        [ [qw(--queued due)],          '1 2 3 4 5 6', 'a further word adds to the usual ones' ],
        [ [ '--queued', 'pending,due' ], '1 2 3 4 6', 'a list with a usual word is the whole list' ],
        )
    {
        my ($list, $waiting, $name) = @{$_};
        is(ids($_, @{$jobs}, @nodes, @now, @{$list}), $waiting, "$_ $jobs->[0]: $name") for qw(fit queue);
    }
    is(column(rows('report', @{$jobs}, @{ $_->[0] }), 'queued')->{a}, $_->[1], "report $jobs->[0] @{ $_->[0] }")
        for [ [], 4 * 64 ], [ [qw(--queued due)], 5 * 64 ], [ [ '--queued', 'pending,due' ], 4 * 64 ];
}

for my $jobs (
    both_ways(
        stopped => 'id int, status text, reason text, cpus int, time_limit interval',
        map { "$_,1,1:00:00" } '1,PENDING,launch failed requeued held', '2,requeue_hold,', '3,PENDING,Dependency', '4,PENDING,Priority', '5,due,JobHeldUser'
    )
    )
{
    is_deeply(
        { map { $_->{job_id} => $_->{reason} // q{} } @{ rows('queue', @{$jobs}, @nodes, @now, qw(--queued due)) } },
        { 1 => 'held', 2 => 'held', 3 => 'dependency', 4 => q{}, 5 => 'held' },
        "holds, with $jobs->[0]"
    );
}

for my $jobs (
    both_ways(
        twice => 'cluster text, id int, status text, cpus int, time_limit interval',
        map { "$_,PENDING,1,1:00:00" } 'east,1', 'west,1', 'east,2', 'east,2', 'west,3'
    )
    )
{
    is(ids('queue', @{$jobs}, @nodes, @now), '2 2#2 3 east:1 west:1', "no id stands for two jobs, with $jobs->[0]");
    like(output(qw(why west:1), @{$jobs}, @nodes, @now), qr/^Job west:1 /, '... and why takes such an id');
}

output('load', '--site', $site, qw(--jobs-table site_jobs --nodes-table site_nodes --shares-table site_shares));
is(sql(q{SELECT name, details ->> 'since' FROM site_nodes WHERE details ? 'since'}), 'c05|2026-12-25T16:26:49+00:00', 'a node that is loaded says since when it is drained');

my @loaded = qw(--jobs-table site_jobs --nodes-table site_nodes --shares-table site_shares);
my $tables = q{jobs => 'site_jobs', nodes => 'site_nodes', shares => 'site_shares'};
is(output(@{$_}, @loaded), output(@{$_}, '--site', $site), "@{$_}: the loaded site answers as its snapshot")
    for [qw(queue --format csv)], [qw(why 20)], [qw(why 13)], [qw(why arlo --versus dova)];
is(sql($quiet, q{SET timezone = 'UTC'}, "SELECT line FROM fairshare_why('20', $tables)") . "\n", output(qw(why 20 --site), $site), 'and so does why in SQL');
is(sql($quiet, "SELECT fairshare_why(20, $tables)"), sql($quiet, "SELECT fairshare_why('20', $tables)"), '... also for a number');
is(
    sql($quiet, q{SELECT line FROM fairshare_versus('astro/arlo', 'enzi', jobs => 'site_jobs')}) . "\n",
    output(qw(why astro/arlo --versus enzi --site), $site),
    '... and versus'
);

is(sql($quiet, "SELECT job_id, fitting_nodes, request, tasks FROM fairshare_fit(jobs => 'wide') LIMIT 1"), '1|1|cpu=64|1', 'fit in SQL');

my $sinfo = write_file('sinfo.psv', 'NODELIST|PARTITION|STATE|CPUS(A/I/O/T)|MEMORY|ALLOCMEM|GRES|GRES_USED', 'g1|gpu|mix|30/2/0/32|262144|0|gpu:4|gpu:1');
my ($file) = both_ways(gpu_jobs => 'id int, status text, cpus int, gpus int', '1,PENDING,8,1');
output('load', '--nodes', $sinfo, qw(--nodes-table gpu_nodes));
is(sql($quiet, q{SELECT * FROM fairshare_stranded('gpu_jobs', 'gpu_nodes')}), 'g1|gpu|3|3|cpu|GPUs', 'stranded GPUs in SQL');
is(output(qw(fit --stranded --format csv --nodes), $sinfo, @{$file}), "node,resource,available,stranded,stopped_by,unit\ng1,gpu,3,3,cpu,GPUs\n", '... and from files');
is(
    sql($quiet, "SELECT line FROM fairshare_why('2', jobs => 'stopped', $now)"),
    "Job 2 is waiting. It is held until someone releases it.\nIt has no planned start. Waiting will not start it: someone has to act.",
    'why in SQL'
);
like(sql($quiet, "SELECT fairshare_page('queue', jobs => 'stopped', $now)"), qr/4 jobs wait, of which 1 can start now.*status that is not known/s, 'the page has the caveats');

for (
    [ q{fairshare_why(NULL)},                                  qr/needs a job's id/ ],
    [ q{fairshare_why('9', jobs => 'stopped')},                qr/there is no job "9"/ ],
    [ q{fairshare_why('1', options => '{"versus": "b"}')},     qr/function of its own, fairshare_versus/ ],
    [ q{fairshare_versus('a', NULL)},                          qr/needs two users/ ],
    [ q{fairshare_versus('a', 'b')},                           qr/needs the shares with their past usage/ ],
    [ q{fairshare_backtest(jobs => 'stopped')},                qr/nothing to try forecasts on/ ],
    [ q{fairshare_queue(jobs => 'wide', under => 'nobody')},   qr/not a share of the tree/ ],
    [ q{fairshare_page('queue', options => '{"backtest": true}')}, qr/has no page/ ],
    )
{
    my ($call, $pattern) = @{$_};
    like(run(qw(psql -X -c), "SELECT * FROM $call")->{err}, $pattern, "refused: $call");
}

# Of the others, a job is ahead, is awaited, has an unknown status, has no limit, and spells its partition otherwise.
my @mixed = (
    '--nodes',
    write_file('parted.csv', 'name,cpus,memory,partitions', 'n1,4,8G,batch'),
    '--jobs',
    write_file(
        'mixed.csv',
        'job_id,share,status,cpus,partition,time_limit,submitted,started',
        'secret1,secrets,running,4,batch,,2026-11-02 10:00,2026-11-02 10:00',
        'secret2,secrets,pending,4,batch,1:00:00,2026-11-02 10:10,',
        'secret3,secrets,odd,4,Secret,1:00:00,2026-11-02 10:10,',
        'secret4,secrets,pending,4,SECRET,1:00:00,2026-11-02 10:10,',
        'own,ours,pending,4,batch,1:00:00,2026-11-02 10:20,'
    )
);
for my $format (qw(text csv json html prometheus)) {
    my ($all, $own) = map { fairshare('queue', @mixed, @now, '--format', $format, @{$_}) } [], [qw(--under ours)];

    like($all->{err}, qr/secret1/, "$format: a warning names the job of another share");
    is($own->{status}, 0, '... but under a share it answers');
    unlike($own->{out} . $own->{err}, qr/secret|line 4/i, '... and tells nothing of the others');
}

done_testing();
