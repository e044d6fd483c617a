# A site of Fairshare::Site as Slurm prints it. scontrol's lines are real ones, with other values put in.
package Fairshare::SlurmText;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(first pairs sum0 uniq);

use Fairshare::Clock qw(DAY HOUR);
use Fairshare::Test  qw(read_file);

our @EXPORT_OK = qw(associations sacct sshare snapshot);

sub real_lines {
    my ($file) = @_;
    return split /\n/, read_file("test/data/slurm-site/$file");
}

sub real_line {
    my ($file, $pattern, @values) = @_;
    my $line = first { /$pattern/ } real_lines($file);
    for (pairs @values) {
        my ($key, $value) = @{$_};
        $line =~ s/(?<!\S)$key=\S*/$key=$value/;
    }
    return $line;
}

sub duration {
    my ($seconds) = @_;
    return sprintf '%d-%02d:%02d:%02d', $seconds / DAY, $seconds / HOUR % 24, $seconds / 60 % 60, $seconds % 60;
}

sub tres {
    my ($held) = @_;
    return q{} if !defined $held->{cpu};
    return "cpu=$held->{cpu},mem=$held->{memory}G,node=1,billing=$held->{cpu}"
        . ($held->{gpu} ? ",gres/gpu=$held->{gpu}" : q{});
}

sub elapsed {
    my ($site, $job) = @_;
    return duration($job->{started} ? abs(($job->{ended} // $site->{now}) - $job->{started}) : 0);
}

sub sacct_line {
    my ($site, $job, $clock) = @_;
    return join q{|}, map { $_ // q{} } @{$job}{qw(id id user account partition qos state)},
        (map { $clock->($_) || 'Unknown' } @{$job}{qw(submitted submitted started ended)}),
        elapsed($site, $job), duration($job->{limit}), $job->{cpu}, $job->{started} ? $job->{cpu} : 0, 1,
        tres($job), $job->{started} ? tres($job) : q{}, $job->{node} // 'None assigned', $job->{reason};
}

# `clock` prints a time.
sub sacct {
    my ($site, $clock) = @_;
    return 'JobID|JobIDRaw|User|Account|Partition|QOS|State|Submit|Eligible|Start|End|Elapsed|Timelimit|'
        . 'ReqCPUS|AllocCPUS|NNodes|ReqTRES|AllocTRES|NodeList|Reason',
        map { sacct_line($site, $_, $clock) } @{ $site->{jobs} };
}

# The plain tree, with usage in proportion to the count of jobs.
sub sshare {
    my ($site) = @_;
    my %depth  = (q{} => 0);
    my @lines  = ('Account|User|RawShares|RawUsage', 'root|||' . 1000 * @{ $site->{jobs} });

    for my $share (@{ $site->{trees}{plain} }) {
        my ($account, $user) = split m{/}, $share->{name};
        my $usage = $user ? 1000 * grep { $_->{user} eq $user } @{ $site->{jobs} } : q{};

        $depth{ $share->{name} } = $depth{ $share->{parent} } + 1;
        push @lines, join q{|}, q{ } x $depth{ $share->{name} } . $account, $user // q{}, $share->{weight}, $usage;
    }
    return @lines;
}

# The same tree as sacctmgr lists it, without limits.
sub associations {
    my ($site) = @_;
    my @lines = ('Cluster|Account|User|Par Name|Share', 'site|root|||1');

    for my $share (@{ $site->{trees}{plain} }) {
        my ($account, $user) = split m{/}, $share->{name};
        push @lines, join q{|}, 'site', $account, $user ? ($user, q{}) : (q{}, $share->{parent} || 'root'), $share->{weight};
    }
    return @lines;
}

sub scontrol_job {
    my ($site, $job) = @_;
    my $gres = $job->{gpu} ? "gpu:$job->{gpu}" : q{};
    my $line = real_line(
        'scontrol-jobs-detail.txt', $job->{started} ? 'JobState=RUNNING' : 'JobState=PENDING',
        JobId         => $job->{id},
        UserId        => "$job->{user}(3001)",
        Account       => $job->{account},
        QOS           => $job->{qos},
        Reason        => $job->{reason},
        Partition     => $job->{partition},
        RunTime       => elapsed($site, $job),
        TimeLimit     => duration($job->{limit}),
        StartTime     => $job->{started} // 'Unknown',
        EndTime       => $job->{started} ? $job->{started} + $job->{limit} : 'Unknown',
        NumNodes      => 1,
        TRES          => tres($job),
        CPU_IDs       => '0-' . ($job->{cpu} - 1),
        Mem           => 1024 * $job->{memory},
        MinMemoryNode => "$job->{memory}G",
        JOB_GRES      => $gres || '(null)',
        GRES          => $gres,
        (map { $_ => $job->{submitted} // 'Unknown' } qw(SubmitTime EligibleTime AccrueTime LastSchedEval)),
        (map { $_ => $job->{node}      // q{} } qw(NodeList BatchHost Nodes)),
        (map { $_ => $job->{cpu} } qw(NumCPUs NumTasks MinCPUsNode)),
        'NtasksPerN:B:S:C' => '0:0:*:*',
    );
    return $line . ($gres ? "TresPerNode=gres:$gres" : q{});
}

sub total {
    my @parts = @_;
    my %total;
    for my $resource (qw(cpu memory gpu)) {
        $total{$resource} = sum0(map { $_->{$resource} } @parts);
    }
    return \%total;
}

sub scontrol_node {
    my ($node, @present) = @_;
    my $held = total(grep { ($_->{node} // q{}) eq $node->{name} } @present);
    return real_line(
        'scontrol-nodes.txt', 'NodeName=c01',
        NodeName   => $node->{name},
        Partitions => $node->{partition},
        RealMemory => 1024 * $node->{memory},
        Gres       => $node->{gpu} ? "gpu:$node->{gpu}" : '(null)',
        CfgTRES    => tres($node) =~ s/,node=1//r,
        CPUAlloc   => $held->{cpu},
        AllocMem   => 1024 * $held->{memory},
        AllocTRES  => $held->{cpu} ? tres($held) =~ s/,node=1//r : q{},
    );
}

sub scontrol_partition {
    my ($site, $name) = @_;
    my @nodes = grep { $_->{partition} eq $name } @{ $site->{nodes} };
    return real_line(
        'scontrol-partitions.txt', 'Default=NO',
        PartitionName => $name,
        MaxTime       => 'UNLIMITED',
        Nodes         => join(q{,}, map { $_->{name} } @nodes),
        TotalCPUs     => total(@nodes)->{cpu},
        TotalNodes    => scalar @nodes,
        TRES          => tres(total(@nodes)),
    );
}

# The lines of each file of a snapshot, but for its tree. Its times are seconds since 1970.
sub snapshot {
    my ($site) = @_;
    my @present = grep { $_->{state} =~ /^(?:RUNNING|PENDING)$/ && $_->{cpu} } @{ $site->{jobs} };
    return (
        'time.txt'                => [ $site->{now} ],
        'window.txt'              => [ join q{ }, $site->{now} - 90 * DAY, $site->{now} ],
        'scontrol-config.txt'     => [ real_lines('scontrol-config.txt') ],
        'qos.psv'                 => [ real_lines('qos.psv') ],
        'scontrol-nodes.txt'      => [ map { scontrol_node($_, @present) } @{ $site->{nodes} } ],
        'scontrol-partitions.txt' => [ map { scontrol_partition($site, $_) } uniq map { $_->{partition} } @{ $site->{nodes} } ],
        'scontrol-jobs-detail.txt' => [ @present ? map { scontrol_job($site, $_) } @present : 'No jobs in the system' ],
        'sacct.psv'                => [ sacct($site, sub { $_[0] }) ],
    );
}

1;
