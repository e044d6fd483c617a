#!/usr/bin/perl
# efficiency on Slurm: against seff on a real cluster, from every source; and the steps that that cluster lacks.
use strict;
use warnings;

use Cwd        qw(abs_path);
use File::Copy qw(copy);
use List::Util qw(sum0);
use Test::More;

use Fairshare::Rows     qw(differences faultless same_value);
use Fairshare::Slurmdbd qw(copy_tables make_views);
use Fairshare::Test     qw(column csv_rows fairshare near output read_file refuses rows scratch sql write_file);

my $past = 'test/data/slurm-26/past';
my @hour = qw(--period 2026-12-31T11:00..2026-12-31T12:00 --timezone UTC --now 2026-12-31T13:22:00);
my @site = ('--site', $past, @hour);

# Without the run on the node that failed, for which seff's rule gives 0%.
my @seff   = @{ csv_rows(read_file("$past/efficiency.csv")) };
my @known  = grep { $_->{state} ne 'NODE_FAIL' } @seff;
my $shares = rows('efficiency', @site);
my $runs   = rows('efficiency', @site, qw(--worst 100));

for my $resource (qw(cpu memory)) {
    my @ours   = sort map { sprintf '%s %.2f', $_->{job_id}, 100 * $_->{efficiency} } grep { $_->{resource} eq $resource } @{$runs};
    my @theirs = sort map { "$_->{job_id} " . $_->{"${resource}_efficiency"} } @known;

    is_deeply(\@ours, \@theirs, "each run's $resource efficiency is seff's");
}

my %root = map { $_->{resource} => $_ } grep { $_->{name} eq 'root' } @{$shares};
near(3600 * $root{cpu}{allocated},          sum0(map { $_->{cpus} * $_->{elapsed} } @seff),               'all runs are allocated');
near(3600 * $root{cpu}{measured},           sum0(map { $_->{cpus} * $_->{elapsed} } @known),              '... and all but one measured');
near(3600 * $root{cpu}{used},               sum0(map { $_->{cpu_seconds} } @known),                       '... with their cpu time');
near(3600 * 2**30 * $root{memory}{used},    sum0(map { $_->{memory_used_bytes} * $_->{elapsed} } @known), '... and their peaks');
near(3600 * $root{time}{used},              sum0(map { $_->{elapsed} } @seff),                            'the time is what they ran');
is_deeply([ @{ $root{gpu} }{qw(measured used efficiency unused)} ], [ 0, q{}, q{}, q{} ], 'GPUs that nothing sampled are not measured');
is_deeply(
    column([ grep { $_->{resource} eq 'cpu' } @{$shares} ], 'allocated'),
    column(rows('report', @site),                           'executing'),
    "what is allocated is the report's"
);

# The same from everywhere.
sub agrees {
    my ($name, @source) = @_;
    faultless([ differences(rows('efficiency', @source, @hour), $shares) ], "$name has the snapshot's rows");
    faultless([ differences(rows('efficiency', @source, @hour, qw(--worst 100)), $runs) ], '... and its worst jobs');
    return;
}

my @tree = ('--shares', "$past/sshare.psv");
my ($header, @lines) = split /\n/, read_file("$past/sacct-steps.psv");
agrees('the file of steps',      @tree, '--jobs', "$past/sacct-steps.psv");
agrees('that twice, and sorted', @tree, '--jobs', write_file('sorted.psv', $header, reverse sort @lines, @lines));

output('load', '--site', $past);
agrees('the loaded snapshot');
output('load', "$past/sacct.psv");
agrees('that after an export without steps');

# A table of 0.2.0 lacks the columns of use.
sql('ALTER TABLE jobs DROP used_cpu_seconds, DROP used_memory_bytes, DROP used_gpu_percent', "CREATE ROLE loader_$$", "GRANT ALL ON jobs, jobs_site TO loader_$$");
{
    local $ENV{PGOPTIONS} = "-c role=loader_$$";
    my $load = fairshare('load', "$past/sacct-steps.psv");
    ok($load->{status} == 0 && $load->{err} =~ /used is not kept/, "another role's load goes on without them, and says so") || diag($load->{err});
}
sql("DROP OWNED BY loader_$$", "DROP ROLE loader_$$", 'ALTER TABLE jobs ADD used_gpu_percent text');
refuses([ 'load', '--site', $past ], qr/column "used_gpu_percent" of your own/, "a column of the user's is not taken over");
sql('ALTER TABLE jobs DROP used_gpu_percent');
output('load', '--site', $past);
agrees("such a table after its owner's load");

copy_tables('test/data/slurm-26/slurmdbd', 'slurm');
sql('CREATE SCHEMA views');
{
    local $ENV{PGOPTIONS} = '-c search_path=views,public';
    is(make_views(schema => 'slurm', cluster => 'larch')->{err}, q{}, "slurmdbd's views are made");
    faultless([ differences(rows('efficiency', @hour), $shares) ], "slurmdbd has the snapshot's rows");
    is_deeply(
        [ sort map { sprintf '%s %s %.9f', @{$_}{qw(job_id resource unused)} } @{ rows('efficiency', @hour, qw(--worst 100)) } ],
        [ sort map { sprintf '%s %s %.9f', @{$_}{qw(job_id resource unused)} } @{$runs} ],
        '... and its worst jobs, in which a suspended one is whole'
    );
    unlike(sql('EXPLAIN SELECT share, cpus, started, ended, details FROM jobs'), qr/step_table/, 'a report reads no step');
    sql(q{UPDATE slurm.larch_step_table SET tres_usage_in_tot = tres_usage_in_tot || ',1005=50' WHERE tres_alloc LIKE '%1001=2%'});
    near(sql(q{SELECT used_gpu_percent FROM jobs WHERE job_id = '4'}), 25, 'half a GPU is a quarter of two');
    sql('UPDATE slurm.larch_job_table SET state = 7 WHERE job_db_inx IN (SELECT job_db_inx FROM slurm.larch_suspend_table)');

    my %failed = map { $_ => 1 } split /\n/, sql(q{SELECT job_id FROM jobs WHERE details -> 'run' ? 'outcome'});
    ok(%failed && !grep({ $failed{ $_->{job_id} } } @{ rows('efficiency', @hour, qw(--resource cpu --worst 100)) }), 'no stretch of a run on a failed node is measured');
}

# sacct is asked for steps only by what needs them, and for all the time of the runs.
my $mock = scratch('slurm');
write_file('slurm/calls');
copy($_, $mock) for glob "$past/*";
symlink abs_path('test/slurm/mock'), "$mock/$_" for qw(sacct sacctmgr scontrol sshare);

sub asked_for_steps {
    my @arguments = @_;
    local $ENV{PATH} = "$mock:$ENV{PATH}";
    write_file('slurm/calls');
    output(shift @arguments, '--slurm', @hour, @arguments);
    return join q{;}, read_file("$mock/calls") =~ /^sacct -aDP .* (-S .*)$/mg;
}

is(asked_for_steps('efficiency'), '-S 2026-12-31T11:19:31 -E 2026-12-31T11:21:50', 'steps are asked for from the first start to the last end');
is(asked_for_steps(@{$_}), q{}, "@{$_} asks for none") for ['report'], ['waits'], [qw(efficiency --resource time)];
is(asked_for_steps(qw(report --format html)), asked_for_steps('efficiency'), 'a page asks for those of its period');
is(asked_for_steps(qw(report --format html --period 2026-12-31T12:00..2026-12-31T13:00), @{$_}), q{}, "... and for none of the period compared: @{$_}")
    for [], [qw(--compare 2026-12-31T11:00..2026-12-31T11:30)];
write_file('slurm/scontrol-config.txt', read_file("$past/scontrol-config.txt") =~ s{jobacct_gather/linux}{(null)}r);
is(asked_for_steps('efficiency'), q{}, 'nor is a site asked that gathers nothing');

# Each case is a job of an hour with 4 cpus, 8 GiB and 2 GPUs. A row is its id, state, TotalCPU and the other fields.
my $start = 1_793_581_200;

sub sacct_file {
    my ($fields, @rows) = @_;
    my @text = "JobID|User|Account|State|Start|End|Elapsed|Timelimit|AllocTRES|TotalCPU|$fields";

    for my $row (@rows) {
        my ($id, $state, @use) = @{$row};
        my $end = $state eq 'RUNNING' ? 'Unknown' : $start + 3600;

        push @text, join q{|}, $id, $id =~ /[.]/ ? q{} : 'ann', 'lab', $state, $start, $end, '01:00:00', '04:00:00', 'cpu=4,mem=8G,gres/gpu=2', @use;
    }
    return write_file('case.psv', @text);
}

sub percents {
    my @files = @_;
    return join q{ }, map { length $_->{efficiency} ? sprintf '%g', 100 * $_->{efficiency} : q{-} } grep { $_->{name} eq 'lab/ann' } @{ rows('efficiency', map { ('--jobs', $_) } @files) };
}

my $done = 'COMPLETED';
for (
    [ 'a GPU counts 100', '50 25 75 25', [ 1, $done, '02:00:00', q{} ], [ '1.0', $done, '02:00:00', 'cpu=01:59:00,gres/gpuutil=150,mem=2G' ] ],
    [ 'an idle GPU is 0', '0 25 0 25',   [ 1, $done, '00:00:00', q{} ], [ '1.0', $done, '00:00:00', 'gres/gpuutil=0,mem=2097152K' ] ],
    [ 'a killed step has its samples',    '75 25 - 25', [ 1, 'TIMEOUT', '00:00.004', q{} ], [ '1.batch', 'CANCELLED', '00:00.004', 'cpu=03:00:00,mem=2G' ] ],
    [ 'a counter that was never set',     '50 - - 25',  [ 1, 'TIMEOUT', '02:00:00', q{} ], [ '1.extern', 'CANCELLED', '00:00:00', 'cpu=213503982334-14:25:51,mem=16E' ] ],
    [ 'no steps',                         '- - - 25',   [ 1, $done,       '00:00:00', q{} ] ],
    [ 'nothing gathered',                 '- - - 25',   [ 1, $done,       '00:00:00', q{} ], [ '1.batch', $done, '00:00:00', q{} ] ],
    [ 'a moment of cpu time',             '0.0025 - - 25', [ 1, $done,    '00:00.360', q{} ] ],
    [ 'a job that still runs',            '- - - -',    [ 1, 'RUNNING',   '10:00.000', q{} ], [ '1.0', $done, '10:00.000', 'mem=1G' ] ],
    [ 'a node that failed',               '- - - 25',   [ 1, 'NODE_FAIL', '10:00.000', q{} ], [ '1.0', $done, '10:00.000', 'mem=1G' ] ],
    [ "a step before sacct's window", '- - - 25',   [ 1, $done,       '10:00.000', q{} ], [ '1.1', $done, '10:00.000', 'mem=1G' ] ],
    )
{
    my ($name, $expected, @rows) = @{$_};
    is(percents(sacct_file('TRESUsageInTot', @rows)), $expected, $name);
}

# An export that saw the job under way lacks its last steps.
{
    my $running = write_file('running.psv', read_file(sacct_file('TRESUsageInTot', [ 1, 'RUNNING', '01:00.000', q{} ], [ '1.0', $done, '01:00.000', 'mem=1G' ])));
    my $bare    = write_file('bare.psv',    read_file(sacct_file('TRESUsageInTot', [ 1, $done,     '00:00:00',  q{} ])));
    my $rest    = sacct_file('TRESUsageInTot', [ 1, $done, '01:59:00', q{} ], [ '1.1', $done, '01:59:00', 'mem=2G' ]);

    is(percents($running, $bare),        '- - - 25',   'a later export without steps does not make it measured');
    is(percents($bare,    $running),     '- - - 25',   '... in either order');
    is(percents($running, $bare, $rest), '50 25 - 25', '... but one with the other steps does');
}

# A rerun's steps begin at 0 or, before Slurm 21.08, where the earlier run's ended.
for ([ 0, 2 ], [ 1, 2 ], [ 2, 1 ]) {
    my ($number, $hours) = @{$_};
    my ($one, $two) = map { join q{|}, $_, $_, $_ + 3600 } $start, $start + 7200;
    my $file = write_file(
        'rerun.psv', 'JobID|User|Account|State|Submit|Start|End|AllocTRES|TotalCPU',
        "1|ann|lab|REQUEUED|$one|cpu=1|30:00.000", "1.0||lab|CANCELLED|$one|cpu=1|30:00.000",
        "1|ann|lab|$done|$two|cpu=1|30:00.000",    "1.$number||lab|$done|$two|cpu=1|30:00.000"
    );
    near(column(rows(qw(efficiency --resource cpu --jobs), $file), 'measured')->{'lab/ann'}, $hours, "a rerun that begins with step $number");
}

my $damaged = write_file('damaged.psv', 'JobID|User|Account|State|Start|End|AllocTRES|TotalCPU', "1|ann|lab|$done|$start|" . ($start + 60) . '|cpu=1|00:30.000', "1.0||lab|$done|###|###|cpu=1|00:30.000");
like(output(qw(report --period all --format html --jobs), $damaged), qr/lab/, "a step's damaged time fails no page");

my @job = (1, $done, '02:00:00');
is(percents(sacct_file('NTasks|MaxRSS', [ @job, q{}, q{} ], [ '1.0', $done, '02:00:00', 4, '1G' ])), '50 50 - 25', 'MaxRSS is of one task');
is(percents(sacct_file('NTasks|MaxRSS|AveRSS', [ @job, (q{}) x 3 ], [ '1.0', $done, '02:00:00', 4, '1G', '512M' ])), '50 25 - 25', 'AveRSS goes before it');
like(fairshare('efficiency', '--jobs', sacct_file('MaxRSS', [ @job, q{} ], [ '1.0', $done, '02:00:00', '1G' ]))->{err}, qr/how many tasks/, 'without NTasks that is said');
refuses([ 'efficiency', '--jobs', sacct_file('MaxRSS', [ @job, q{} ], [ '1.0', $done, 'long', '1G' ]) ], qr/line 3: TotalCPU is "long"/, 'a damaged field');
like(fairshare('efficiency', '--jobs', "$past/sacct.psv")->{err}, qr/no job shows its use of cpus.*without -X/, 'an export without steps says how to get them');

my $json = write_file(
    'sacct.json',
    '{"jobs": [{"job_id": 1, "user": "ann", "account": "lab", "state": {"current": ["COMPLETED"]},',
    sprintf('"time": {"submission": %d, "start": %d, "end": %d, "elapsed": 3600, "limit": 240},', $start, $start, $start + 3600),
    '"tres": {"allocated": [{"type": "cpu", "count": 4}, {"type": "mem", "count": 8192}, {"type": "gres", "name": "gpu", "count": 2}]},',
    '"steps": [{"step": {"id": "1.0"}, "state": ["COMPLETED"], "time": {"elapsed": 1800, "total": {"seconds": 7198, "microseconds": 2000000}},',
    '"tres": {"requested": {"total": [{"type": "mem", "count": 2147483648}, {"type": "gres", "name": "gpuutil", "count": 200}]}}}]}]}'
);
is(percents($json), '50 25 50 25', "sacct's JSON, in which a step of half the time has half the GPUs' use");

# A step that cannot be read leaves its run unmeasured, and fails nothing.
my $second_step = '{"step": {"id": "1.1"}, "time": {"total": {"seconds": 1}}}';
for my $fault ([ 7198, '"long"' ], [ 1800, '[1]' ], [ 2_147_483_648, 'true' ], [ 2_000_000, '{"set": 1}' ], [ 7198, '1e400' ]) {
    my $file = write_file('faulty.json', read_file($json) =~ s/: \K$fault->[0]/$fault->[1]/r =~ s/"steps": \[\K/$second_step, /r);

    is(percents($file), '- - - 25', "a step's figure $fault->[1] is not known");
    like(fairshare(qw(report --period all --format html --jobs), $file)->{out}, qr/a step of job 1 has a figure that cannot be read/i, '... as a page says');
    output(qw(load --jobs-table faulty), $file);
}
is(sql('SELECT count(*), count(used_cpu_seconds) FROM faulty'), '1|0', '... and such a job is loaded');

my $half = write_file(
    'half.psv', 'JobID|JobIDRaw|User|Account|State|Submit|Start|End|AllocTRES|TotalCPU',
    map { "$_->[0]|$_->[0]|ann|lab|$done|$start|$start|" . ($start + 60) . "|cpu=1|$_->[1]" } [ 2, q{} ], [ '2.0', 'long' ], [ '2.1', '00:10.000' ]
);
like(fairshare(qw(load --jobs-table faulty), $half)->{err}, qr/line 3: a step of job 2 has a figure/, 'the same is said of text');
is(sql('SELECT count(*), count(used_cpu_seconds) FROM faulty'), '2|0', '... whose other steps do not pass for all');

# Steps are cut from their jobs wherever a piece ends.
my $many = sacct_file('TRESUsageInTot', map { ([ $_, $done, '02:00:00', q{} ], [ "$_.batch", $done, '01:00:00', 'mem=1G' ], [ "$_.0", $done, '01:00:00', 'mem=2G' ]) } 1 .. 3000);
my $all  = column(rows('efficiency', '--jobs', $many), 'used', 'resource');
ok(same_value($all->{cpu}, 6000) && same_value($all->{memory}, 6000), 'a file of many pieces has every step once');

done_testing();
