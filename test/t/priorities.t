#!/usr/bin/perl
# On snapshots of a real Slurm, a job has Slurm's priority, and takes what Slurm would give it.
use strict;
use warnings;

use File::Basename qw(basename);
use Test::More;

use Fairshare::Test qw(column csv_rows fairshare output read_file rows scratch write_file);

my $faults = 'test/data/faults/slurm';
my $larch  = 'test/data/slurm-26/queue';

sub queue {
    my ($column, $site, @arguments) = @_;
    return column(rows('queue', '--site', $site, @arguments), $column, 'job_id');
}

sub sentences {
    my @arguments = @_;
    return output(@arguments) =~ s/\s+/ /gr;
}

# A copy of a snapshot, in which a function has changed each file as $_.
my $copies = 0;

sub changed {
    my ($site, $change) = @_;
    $copies++;
    for my $path (grep { -f } glob "$site/*") {
        local $_ = read_file($path);
        $change->();
        write_file("$copies/" . basename($path), split /\n/);
    }
    return scratch($copies);
}

my $expected   = csv_rows(read_file("$larch/expected.csv"));
my $priorities = column($expected, 'priority', 'job_id');
is_deeply(queue('priority', $larch), $priorities, 'all priorities are those of Slurm 26.05');

my $own = queue('priority', $larch, '--shares', "$larch/assoc.psv");
is_deeply([ grep { $own->{$_} != $priorities->{$_} } sort keys %{$priorities} ],
    [ 32, 42 ], 'our terms alone give all but a site factor and a priority set by hand');

my @cases  = grep { $_->{case} =~ /^(?:exclusive|whole-node|cpus-per-gpu)/ } @{$expected};
my $starts = queue('starts_now', $larch);
my $nodes  = queue('nodes',      $larch);
is(scalar @cases, 9, 'the cases of what a job takes');
for my $case (@cases) {
    my $id = $case->{job_id};
    is($starts->{$id} eq 'true' ? $nodes->{$id} : q{}, $case->{nodes}, "$case->{case}: job $id");
}

my $by_hand = "$faults/set-priority";
is(join(q{ }, map { "$_->{job_id}=$_->{priority}" } @{ rows('queue', '--site', $by_hand) }),
    '6=1000000 5=55000 4=5000', 'a site factor and a priority set by hand order the line');
is_deeply(
    queue('priority', $by_hand, '--shares', "$by_hand/assoc.psv"),
    { 4 => 5000, 5 => 5000, 6 => 5000 },
    'but not with other shares'
);

my $aging = changed($by_hand, sub { s/^(PriorityWeightAge\s*=) 0/$1 7000/m });
is_deeply(
    queue('priority', $aging, '--now', '2027-01-01 12:47:30+00'),
    { 4 => 6000, 5 => 56_000, 6 => 1_000_000 },
    'a day later, all have aged but the one that was set by hand'
);

my $reversed = changed($by_hand, sub { s/^( +biology\|cleo\|.*)\|0[.]500000\|/$1|0.100000|/m });
my $versus   = sentences(qw(why cleo --versus ben --site), $reversed);
like($versus, qr/cleo is behind physics\/ben: .* 0[.]1 and 0[.]167/, q{--versus has sshare's factors});
like($versus, qr/usage would give 0[.]5,/, 'and ours');
unlike($versus, qr/comes before all/, 'and draws no conclusion against them');
unlike(sentences(qw(why cleo --versus ben --site), $by_hand), qr/sshare/, 'where they agree it says nothing');

is(queue('planned_start', "$faults/exclusive-user", '--timezone', 'UTC')->{15},
    '2026-12-31 13:50:02+00', q{a job waits for another user's that is exclusive to that user});

my $gpus = "$faults/cpus-per-gpu";
like(queue('detail', $gpus)->{18}, qr/needs 16 cpus, 16 GiB of memory and 2 GPUs/, 'cpus go with GPUs');
my $memory = changed($gpus, sub { s/CpusPerTres=gres:gpu:8/MemPerTres=gres:gpu:900000/ });
is(queue('reason', $memory)->{18}, 'no_node', 'and so does memory');
is(rows('fit', '--site', $memory)->[0]{job_id}, 18, 'also for fit');
my $default =
    changed($gpus, sub { s/CpusPerTres=\S+//; s/^(JobDefaults\s*=).*/$1 DefCpuPerGPU=8/m });
like(queue('detail', $default)->{18}, qr/needs 16 cpus/, q{or the site's default});

my @wide = (
    '--nodes' => write_file('nodes.csv', 'name,cpus', 'n1,4', 'n2,4'),
    '--jobs'  => write_file('jobs.csv', 'job_id,share,status,cpus,time_limit', '1,a,pending,6,1:00:00', '2,a,pending,9,1:00:00')
);
is_deeply(
    [ map { "$_->{nodes}/$_->{reason}" } @{ rows('queue', @wide) } ],
    [ 'n1,n2/', '/no_node' ],
    'a job that is wider than any node spreads, as far as the nodes go'
);
is_deeply([ map { $_->{job_id} } @{ rows('fit', @wide) } ], [2], 'fit agrees');
like(fairshare($_, @wide)->{err}, qr/2 jobs wider than any node/, "$_ says so") for qw(queue fit);

done_testing();
