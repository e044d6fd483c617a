#!/usr/bin/perl
# No text that a job's owner can set changes another field or another job, though Slurm quotes nothing.
use strict;
use warnings;

use Fairshare::Test qw(run fairshare output sql scratch write_file read_file);
use Test::More;

my $TRIALS = $ENV{TRIALS} // 40;
my $NOW    = 1_798_216_331;

# Slurm's own delimiters, and the ends of its own times. No job's text has these.
my ($BAR, $TIME) = ("\x01", "\x02");

sub pick {
    my @choices = @_;
    return $choices[ rand @choices ];
}

sub plain_job {
    my ($id)    = @_;
    my ($owner) = pick(qw(ana bo cy));
    my $runs    = rand() < 0.6;
    return {
        id      => $id,
        owner   => $owner,
        account => pick(qw(soil rock)),
        state   => $runs ? 'RUNNING' : 'PENDING',
        cpus    => 1 + int rand 30,
        gpus    => pick(0, 0, 2),
        submit  => $NOW - 7200 + $id,
        start   => $runs ? $NOW - 3600 : undef,
        (map { $_ => 'plain' } qw(name comment)),
        (map { $_ => '/plain' } qw(command folder output)),
    };
}

sub tres {
    my ($job) = @_;
    return "cpu=$job->{cpus},mem=1G,node=1,billing=$job->{cpus}" . ($job->{gpus} ? ",gres/gpu=$job->{gpus}" : q{});
}

# As Slurm 22.05 prints a job, with `$break` between its lines.
sub scontrol_record {
    my ($job, $break) = @_;
    my $start = $job->{start} ? "$job->{start}$TIME" : 'Unknown';
    my $gres  = $job->{gpus}  ? "gpu:$job->{gpus}"   : q{};
    return join $break, "JobId=$job->{id} JobName=$job->{name}",
        "UserId=$job->{owner}(3001) GroupId=users(100) MCS_label=N/A",
        "Priority=100 Nice=0 Account=$job->{account} QOS=normal",
        "JobState=$job->{state} Reason=None Dependency=(null)",
        'Requeue=1 Restarts=0 BatchFlag=1 Reboot=0 ExitCode=0:0',
        'RunTime=' . ($job->{start} ? '01:00:00' : '00:00:00') . ' TimeLimit=09:00:00 TimeMin=N/A',
        "SubmitTime=$job->{submit}$TIME EligibleTime=$job->{submit}$TIME",
        "StartTime=$start EndTime=Unknown Deadline=N/A",
        'SuspendTime=None SecsPreSuspend=0 Scheduler=Main',
        'Partition=batch AllocNode:Sid=login1:7291',
        'ReqNodeList=(null) ExcNodeList=(null)',
        'NodeList=' . ($job->{start} ? 'c01' : q{}),
        "NumNodes=1 NumCPUs=$job->{cpus} NumTasks=1 CPUs/Task=$job->{cpus} ReqB:S:C:T=0:0:*:*",
        'TRES=' . tres($job), 'Socks/Node=* NtasksPerN:B:S:C=0:0:*:* CoreSpec=*',
        ($job->{start} ? ('JOB_GRES=' . ($gres || '(null)'), "  Nodes=c01 CPU_IDs=1-$job->{cpus} Mem=1024 GRES=$gres") : ()),
        'MinCPUsNode=1 MinMemoryNode=1G MinTmpDiskNode=0', 'Features=(null) DelayBoot=00:00:00',
        'OverSubscribe=OK Contiguous=0 Licenses=(null) Network=(null)',
        "Command=$job->{command}", "WorkDir=$job->{folder}", "Comment=$job->{comment} ",
        "StdErr=$job->{output}", 'StdIn=/dev/null', "StdOut=$job->{output}", 'Power=', ($gres ? "TresPerNode=gres:$gres" : ());
}

sub sacct_record {
    my ($job, @fields) = @_;
    my %value = (
        JobID     => $job->{id},
        JobName   => $job->{name},
        User      => $job->{owner},
        Account   => $job->{account},
        State     => $job->{state},
        Submit    => $job->{submit},
        Start     => $job->{start} // 'Unknown',
        End       => 'Unknown',
        Elapsed   => $job->{start} ? '01:00:00' : '00:00:00',
        ReqTRES   => tres($job),
        AllocTRES => $job->{start} ? tres($job) : q{},
        Comment   => $job->{comment},
    );
    return join $BAR, @value{@fields};
}

sub sacct_layout {
    my @fields = @_;
    return { header => [ join $BAR, @fields ], print => sub { sacct_record(shift, @fields) } };
}

my @fixed   = qw(User Account State Submit Start End Elapsed ReqTRES AllocTRES);
my %layouts = (
    'scontrol -o'       => { header => [], print => sub { scontrol_record(shift, q{ }) } },
    'scontrol'          => { header => [], print => sub { scontrol_record(shift, "\n   ") . "\n" } },
    'sacct, name last'  => sacct_layout('JobID', @fixed, 'JobName'),
    'sacct, name early' => sacct_layout('JobID', 'JobName', @fixed),
    'sacct, two texts'  => sacct_layout('JobID', 'JobName', @fixed, 'Comment'),
);

sub as_printed {
    my ($text) = @_;
    return $text =~ s/$BAR/|/gr =~ s/$TIME//gr;
}

my @PIECES = (
    q{ }, "\n", "\n\n", "\r\n", q{|}, q{||}, q{"}, q{=}, q{,}, 'x', '7', "\n7|x", "\n7|x|eve|", "\nJobId=5 JobName=b", "\nJobId=99 ",
    ' UserId=eve(1) GroupId=users(100)', ' Account=other', ' JobState=COMPLETED', ' NumCPUs=999', ' TRES=cpu=999', ' Command=x',
    ' Partition=gpu', ' TresPerNode=gres:gpu:8', ' Nodes=c02 CPU_IDs=0-9 Mem=1 GRES=', ' ArrayJobId=3 ArrayTaskId=1-99',
    ' Exclusive=NODE', ' WorkDir=/', ' StdOut=/', ' Power=', "\nNo jobs in the system\n", '|eve|other|', '|RUNNING', "\nJobID|User",
);

# `$imitate` gives a whole record, for text that may hold one.
sub hostile_text {
    my ($imitate) = @_;
    return join q{}, 'a', map { $imitate && rand() < 0.3 ? $imitate->() : pick(@PIECES) } 0 .. rand 5;
}

# Six jobs, and the same with other texts.
sub twin_jobs {
    my ($imitate) = @_;
    my @plain     = map { plain_job(10 + $_) } 1 .. 6;
    my @hostile   = map { +{ %{$_} } } @plain;

    # The site accounts for GPUs, as this job shows.
    $_->[0]{gpus} = 1 for \@plain, \@hostile;
    for my $job (@hostile) {
        $job->{$_} = hostile_text($imitate) for grep { rand() < 0.3 } qw(name name comment command folder output);
    }
    return (\@plain, \@hostile);
}

sub listing {
    my ($layout, $jobs) = @_;
    return @{ $layout->{header} }, map { $layout->{print}->($_) } @{$jobs};
}

# All but the texts of the jobs in each file's content, or the error.
sub jobs_in {
    my @contents = @_;
    my $script   = join q{}, map { sprintf <<'SQL', unpack 'H*', $_ } @contents;
SELECT to_jsonb(j) - '{name,fields,line}'::text[] FROM read_jobs(convert_from('\x%s', 'UTF8')) j;
\if :ERROR \echo :LAST_ERROR_MESSAGE \endif
\echo ====
SQL
    my @answers = split /^====\n/m, run(qw(psql -XqAt -f), \$script)->{out};

    @answers == @contents or BAIL_OUT('a reader did not answer');
    return @answers;
}

sub content {
    my @lines = @_;
    return join q{}, map { as_printed($_) . "\n" } @lines;
}

sub twin_contents {
    my ($layout, $seed) = @_;
    srand $seed;
    return map { content(listing($layout, $_)) } twin_jobs();
}

# In a file, a whole record in a job's text cannot always be told from a true one. Anything less can.
for my $name (sort keys %layouts) {
    my @contents = map { twin_contents($layouts{$name}, $_) } 1 .. $TRIALS;
    my @answers  = jobs_in(@contents);

    for my $seed (1 .. $TRIALS) {
        my ($plain, $hostile) = splice @answers, 0, 2;

        # A comment that ends as a row begins cannot be told from a name that goes on so. One of two ids is taken.
        s/"(?:job|raw)_id": [^,]*,//g for $name eq 'sacct, two texts' ? ($plain, $hostile) : ();
        ok($hostile eq $plain && 6 == split(/\n/, $plain), "$name, seed $seed") or diag("$contents[2 * $seed - 1]\n$hostile\n$plain");
    }
}

# Asked directly, Slurm marks what is its own, so that whole records do no harm either.
my $mocks = scratch('mocks');
write_file('mocks/scontrol-jobs-detail.txt.sh', qq{exec sed "s/$TIME/\${SLURM_TIME_FORMAT#%s}/g" "\$1"});
write_file('mocks/sacct.psv.sh',
    qq{exec sed "s/$BAR/\$(sed -n '\$s/.*--delimiter=\\([^ ]*\\).*/\\1/p' "\${1%/*}/calls")/g" "\$1"});
run('sh', '-c', '. test/slurm/mock.sh && cp test/data/slurm-site/* "$1" && mock_slurm "$1"', 'sh', $mocks);
local $ENV{PATH} = "$mocks:$ENV{PATH}";

my %asked = ('scontrol-jobs-detail.txt' => $layouts{'scontrol -o'}, 'sacct.psv' => $layouts{'sacct, name last'});
for my $seed (1 .. $TRIALS / 2) {
    srand $seed;
    my $imitate = sub { pick("\n", "\n", q{ }) . as_printed($asked{ pick(sort keys %asked) }{print}->(plain_job(1 + int rand 30))) . pick("\n", q{}) };
    my ($plain, $hostile) = twin_jobs($imitate);

    # Slurm takes no longer name.
    $_->{name} = substr $_->{name}, 0, 1024 for @{$hostile};
    write_file("mocks/$_", listing($asked{$_}, $hostile)) for keys %asked;
    output('snapshot', scratch('snapshot'));
    for my $file (sort keys %asked) {
        my $saved = read_file(scratch("snapshot/$file"));
        my ($got, $expected) = jobs_in($saved, content(listing($asked{$file}, $plain)));

        is($got, $expected, "a snapshot's $file, seed $seed") or diag($saved);
    }
}
like(read_file("$mocks/calls"), qr/^scontrol --local .* show jobs$/m, "a federation's other clusters are left out by scontrol");
like(read_file("$mocks/calls"), qr/^sacct .* --local /m,              'and by sacct');

# This would take hours if each blank line were looked past again.
is(sql(q{SELECT job_id, cpus FROM read_jobs(E'JobID|JobName|State|AllocCPUS|Comment|Partition\n1|a|COMPLETED|4|c|p'}
        . q{ || repeat(E'\n', 2000000) || E'more|p\n2|b|COMPLETED|8|c|p\n')}),
    "1|4\n2|8", 'a text of many blank lines');

done_testing;
