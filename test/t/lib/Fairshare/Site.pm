# A made-up cluster with seeded random jobs. Its users start late, stop early or never come, and all
# pause for some days. Some jobs still run, and some wait. Summer time ends on 25 October.
package Fairshare::Site;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(first min pairs shuffle);

use Fairshare::Clock qw(DAY HOUR epoch);

our @EXPORT_OK = qw(odd_jobs seed random_site);

my $first = epoch('2026-09-26');
my $now   = epoch('2026-11-03 14:30');

# Each share, and its parent.
my @branches = (
    science     => q{},
    physics     => 'science',
    biology     => 'science',
    engineering => q{},
    fluids      => 'engineering',
    robotics    => 'engineering',
    teaching    => q{},
);
my %regulars = (
    physics  => [qw(ada bert cleo)],
    biology  => [qw(dora emil)],
    fluids   => [qw(finn gus)],
    robotics => [qw(hana ivo)],
    teaching => [qw(jill kurt)],
);

# The seed of this run: TEST_SEED, or else always the same.
sub seed { return $ENV{TEST_SEED} // 1 }

sub between {
    my ($least, $most) = @_;
    return $least + int rand $most - $least + 1;
}

sub one_of {
    my @choices = @_;
    return $choices[ rand @choices ];
}

# The wall shows the hour after 02:00 twice, so a file without offsets can have no time in it.
sub unambiguous {
    my ($time) = @_;
    my $after = epoch('2026-10-25 03:00');
    return $time >= $after - 2 * HOUR && $time < $after ? $after : $time;
}

sub plain_tree {
    my (%members) = @_;
    my @tree;

    for (pairs @branches) {
        my ($name, $parent) = @{$_};
        push @tree, { name => $name, parent => $parent, weight => between(1, 9) },
            map { { name => "$name/$_", parent => $name, weight => between(1, 4) } } @{ $members{$name} // [] };
    }
    return \@tree;
}

# A weight changes, a group moves, a user joins and another lapses, each at any minute of October.
sub dated_tree {
    my ($plain) = @_;
    my %row     = map { $_->{name} => { %{$_} } } @{$plain};
    my @at      = map { unambiguous(epoch('2026-10-02') + 60 * between(0, 28 * 24 * 60)) } 1 .. 4;

    $row{'physics/cleo'}{valid_from} = $at[0];
    $row{'fluids/gus'}{valid_to}     = $at[1];
    return [
        @row{ map { $_->{name} } @{$plain} },
        { %{ $row{science} },  weight => between(10, 20), valid_from => $at[2] },
        { %{ $row{robotics} }, parent => 'science',       valid_from => $at[3] },
    ];
}

sub nodes {
    my ($several) = @_;
    return [
        (map { { name => "c0$_", partition => 'batch', cpu => 32, memory => 128, gpu => 0 } } 1 .. 3),
        map { { name => "g0$_", partition => 'large', cpu => 32, memory => 256, gpu => $several ? 4 : 0 } } 1 .. 2
    ];
}

# Who submits (never kurt), and between which times.
sub users {
    my ($strays, %members) = @_;
    my @users = $strays ? ({ account => 'guests', user => 'zed' }, { account => q{}, user => q{} }) : ();

    for my $account (sort keys %members) {
        push @users, map { { account => $account, user => $_ } } grep { $_ ne 'kurt' } @{ $members{$account} };
    }
    for my $user (@users) {
        $user->{from} = one_of($first, $first + between(6, 28) * DAY + between(0, DAY));
        $user->{to}   = one_of($now,   min($now, $user->{from} + between(3, 12) * DAY));
    }
    return @users;
}

# A job that waits, and would fit that node. Memory is in GiB.
sub job_for {
    my ($user, $node, $submitted) = @_;
    my $cpu = one_of(1, 2, 3, 4, 8, 12, 16);
    return {
        %{$user}{qw(account user)},
        partition => $node->{partition},
        qos       => one_of(qw(normal normal high)),
        cpu       => $cpu,
        memory    => $cpu * between(1, 4),
        gpu       => $node->{gpu} ? between(1, 2) : 0,
        limit     => HOUR * one_of(2, 12, 24),
        submitted => unambiguous($submitted),
        state     => 'PENDING',
        reason    => 'Priority',
    };
}

sub start {
    my ($job, $node) = @_;
    my $wait = one_of(0, between(1, 600), between(600, 9 * HOUR));
    return { %{$job}, started => unambiguous($job->{submitted} + $wait), node => $node->{name}, reason => 'None' };
}

sub finished_job {
    my ($user, $node, $pause) = @_;
    my $job     = start(job_for($user, $node, between($user->{from}, $user->{to})), $node);
    my $runtime = int one_of(HOUR, DAY, 4 * DAY) * (0.01 + rand);

    $job->{ended} = unambiguous($job->{started} + $runtime);
    $job->{limit} = HOUR * (1 + int(one_of(1, 2, 5) * ($job->{ended} - $job->{started}) / HOUR));
    $job->{state} = one_of(qw(COMPLETED COMPLETED COMPLETED FAILED CANCELLED));
    return if $job->{ended} >= $now || $job->{ended} > $pause && $job->{submitted} < $pause + 2 * DAY;
    return $job;
}

sub running_job {
    my ($user, $node) = @_;
    my $job = start(job_for($user, $node, $now - between(10 * HOUR, 6 * DAY)), $node);
    return { %{$job}, state => 'RUNNING', limit => HOUR * (int(($now - $job->{started}) / HOUR) + between(2, 48)) };
}

# Few users hold the nodes, so that others are starved. One job is held, and one fits no node.
sub present_jobs {
    my ($nodes, @users) = @_;
    my @running = map { running_job(one_of(@users[ 0 .. 2 ]), $_) } @{$nodes}, @{$nodes};
    my @waiting = map { job_for(one_of(@users), one_of(@{$nodes}), $now - between(60, 5 * DAY)) } 1 .. 16;

    $_->{cpu} = one_of(16, 24, 32) for @waiting[ 0 .. 5 ];
    $waiting[-1]{reason} = 'JobHeldUser';
    @{ $waiting[-2] }{qw(cpu memory)} = (200, 4096);
    return @running, @waiting;
}

# One is soon used up, one may run out, one lasts, one has ended, and one is a faculty's.
sub grants {
    my ($several) = @_;
    my @grants = (
        [ 'biology',  'cpu', between(50,     300),    '2026-10-01', '2026-12-31' ],
        [ 'physics',  'cpu', between(4000,   15_000), '2026-10-01', '2027-09-30' ],
        [ 'fluids',   'cpu', between(90_000, 99_000), '2026-10-08', '2026-12-31' ],
        [ 'teaching', 'cpu', between(3000,   9000),   '2026-09-28', '2026-10-20' ],
        [ 'science',  'cpu', between(20_000, 60_000), '2026-10-01', '2027-03-31' ],
        $several ? [ 'robotics', 'gpu', between(100, 900), '2026-10-01', '2027-03-31' ] : (),
    );
    return [ map { { share => $_->[0], resource => $_->[1], amount => $_->[2], from => $_->[3], to => $_->[4] } } @grants ];
}

# The site of a `seed`, with about so many finished `jobs`. With `several`, it has GPUs and its jobs tell
# their memory. With `strays`, some jobs are of a share that the tree lacks, and some of none.
# A `crowd` is so many more users.
sub random_site {
    my (%given) = @_;
    srand $given{seed};

    my %members = (%regulars, biology => [ @{ $regulars{biology} }, map { "student$_" } 1 .. $given{crowd} // 0 ]);
    my $tree    = plain_tree(%members);
    my $nodes   = nodes($given{several});
    my @users   = shuffle(users($given{strays}, %members));
    my $pause   = epoch('2026-10-03') + between(0, 18 * DAY);
    my @jobs    = map { finished_job(one_of(@users), one_of(@{$nodes}), $pause) } 1 .. $given{jobs};

    @jobs = sort { $a->{submitted} <=> $b->{submitted} } @jobs, present_jobs($nodes, @users);
    $jobs[$_]{id} = 101 + $_ for keys @jobs;
    return {
        now     => $now,
        several => $given{several},
        trees   => { plain => $tree, dated => dated_tree($tree) },
        nodes   => $nodes,
        jobs    => \@jobs,
        grants  => grants($given{several}),
    };
}

# Rows that real exports have, and that must stop nothing.
sub odd_jobs {
    my @jobs    = @_;
    my $ended   = first { $_->{ended} } @jobs;
    my $waiting = first { !$_->{started} } @jobs;
    my $id      = 900;

    return map { +{ %{$_}, id => $id++ } } (
        { %{$ended},   account   => 'guests',        user => 'zed' },
        { %{$ended},   account   => q{},             user => q{} },
        { %{$ended},   account   => q{<b>'x'%s$1\\}, user => "=\xc3\xa9,\"" },
        { %{$ended},   cpu       => undef },
        { %{$ended},   cpu       => 0 },
        { %{$ended},   cpu       => 5000 },
        { %{$ended},   ended     => $ended->{started} },
        { %{$ended},   submitted => $ended->{started} + 1 },
        { %{$ended},   started   => undef, node => undef, state => 'CANCELLED' },
        { %{$ended},   ended     => undef },
        { %{$ended},   state     => 'MISLAID' },
        { %{$ended},   partition => 'retired', qos  => 'retired' },
        { %{$waiting}, account   => 'guests',  user => 'zed' },
        { %{$waiting}, partition => 'retired' },
        { %{$waiting}, cpu       => 5000 },
    );
}

1;
