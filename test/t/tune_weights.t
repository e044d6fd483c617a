#!/usr/bin/perl
# tune finds the weights that deliver its targets, or says why none do.
use strict;
use warnings;

use Test::More;

use Fairshare::Command qw(cells messages picked printed told);
use Fairshare::Test    qw(csv_rows fairshare output refuses write_file);

# a and b could each fill 20 cpus for over 10 hours. c has 10 of the 200 cpu-hours that are delivered in 10.
my @runtimes = map { 600 + $_ * 37 % 797 } 0 .. 1601;
my @lines    = ('id,share,submitted,runtime,cpus,gpus', map { "$_," . ($_ % 2 ? 'a' : 'b') . ",2026-11-02 00:00,$runtimes[$_],1,1" } 1 .. 1600);
my @jobs     = ('--jobs',   write_file('jobs',  @lines));
my @with_c   = ('--jobs',   write_file('all',   @lines, map { "$_,c,2026-11-02 00:00,3600,1,1" } 1601 .. 1610));
my @tree     = ('--shares', write_file('tree',  'name,parent,weight',  'a,,1', 'b,,1', 'c,,1'));
my @nodes    = ('--nodes',  write_file('nodes', 'name,cpu,memory,gpu', 'n[1-2],64,64G,10'));
my @period   = ('--period', '2026-11-02 00:00..2026-11-02 10:00');
my @machine  = (@tree, @period, qw(--cpus 20));
my @tune     = ('tune', @jobs, @machine);

# The rows, with what is delivered rounded to an odd percent or 0: within a point of the target.
sub rounded {
    my ($result) = @_;
    return map { +{ %{$_}, delivered => $_->{delivered} < 1 ? 0 : 2 * int($_->{delivered} / 2) + 1 } } @{ csv_rows($result->{out}) };
}

# That of each share, and the messages.
sub delivered {
    my @arguments = @_;
    my $result    = fairshare(@arguments, qw(--format csv));
    return [ picked('name,delivered', rounded($result)), messages($result) ];
}

my $tuned = fairshare(@tune, qw(--target a=75 --format csv));
is_deeply([ picked('name,weight,target,delivered', rounded($tuned)), messages($tuned) ], [ 'a,1,75,75', 'b,1,,25', 'c,1,,0' ], 'three to one is delivered');
is_deeply([ map { $_->{name} } grep { $_->{tuned_weight} > 2 } rounded($tuned) ], ['a'], '... and only a weighs more');
like($tuned->{out}, qr/\Aname,weight,tuned_weight,target,delivered,limited_by,detail,submitted,at_least,at_most,replays,command\n/, 'the columns keep their order');

my @met = ('a,75', 'b,25', 'c,0');
is_deeply(delivered(@tune, '--target', 'a=75%, b=25%'),      \@met, 'targets may be a list');
is_deeply(delivered(@tune, qw(--target a=75 --target b=25)), \@met, '... or repeated');
is_deeply(delivered('tune', @jobs, @tree, @period, @nodes, qw(--target a=75 --resource), $_), \@met, "they may be of $_, on nodes") for qw(gpu gpus);
is_deeply([ grep { !/^warning/ } @{ delivered('tune', @jobs, @period, qw(--cpus 20 --target a=75)) } ], [ 'a,75', 'b,25' ], 'no tree is needed');
is(printed(@tune, qw(--target c=0))->[0], 'The weights can stay as they are.', 'a target that is met changes nothing');

my $text       = output(@tune, qw(--target a=25));
my ($decimals) = $text =~ /^  a from 1 to 0[.](\d+)$/m;
my $whole      = 10**length $decimals;
ok($decimals / $whole > 0.2 && $decimals / $whole < 0.5, 'a quarter takes a weight of about a third');
like($text, qr/^Of the cpu time in a replay from 2026-11-02 00:00 to 2026-11-02 10:00 UTC:$/m, 'the text names the period');
is_deeply([ $text =~ /^  sacctmgr -i modify account where name=(.) set fairshare=(.*)/mg ], [ a => $decimals, b => $whole, c => $whole ], 'Slurm gets whole numbers');
is_deeply([ grep { /^fairshare_tune_target/ } @{ printed(@tune, qw(--target a=75 --format prometheus)) } ],
    ['fairshare_tune_target{share="a"} 75'], 'only a target has its gauge');

# However badly the jobs were packed, at least half of those 200 would be delivered.
is_deeply([ grep { / gets / } split /\n/, output('tune', @with_c, @machine, qw(--target c=35)) ],
    ['  c gets at most 10.0%, for a target of 35%. c submitted only 5.0% of the work that is likely to get done, so no weights give it 35%.'],
    'too little work is the cause');

my $log = write_file('log.swf', '; MaxProcs: 20',
    map { join q{ }, $_, $_ > 1600 ? 36_000 : 0, 0, $runtimes[$_], '1 -1 -1 1 3600 -1 1', 1 + $_ % 2, '1 1 1 -1 -1 -1' } 1 .. 1601);
is_deeply([ grep { !/^warning/ } @{ delivered('tune', '--jobs', $log, qw(--target 1=75)) } ], [ '1,75', '2,25' ],
    'an SWF log is replayed on its MaxProcs, until its last submission');

# Two jobs of an hour, with those cpus.
sub pair {
    my @cpus = @_;
    my $file = write_file('pair', 'id,share,submitted,runtime,cpus', "1,a,2026-11-02 00:00,3600,$cpus[0]", "2,b,2026-11-02 00:00,3600,$cpus[1]");
    return ('tune', '--jobs', $file, @machine, qw(--target a=50));
}

is_deeply([ output(pair(5, 11)) =~ /31[.].%/g ], [ ('31.2%') x 2 ], '5 of 16 is rounded in one way');
is_deeply(told(pair(8, 32)),
    [ 'warning: 1 job never starts in the replay, and no work is counted for it', 'detail: job 2: It can never start: no node has 32 cpus (the most is 20).' ],
    'a job that is too large is not lost in silence');

subtest 'what the options alone show is said before the jobs are read' => sub {
    my @unread = qw(tune --jobs /dev/null --cpus 20);

    refuses(\@unread,                               'needs a --target',           'there must be a target');
    refuses([ @unread, '--target', 'a=75,b' ],      'which is not SHARE=PERCENT', 'each needs its percent');
    refuses([ @unread, '--target', 'a=75,a=5' ],    'names "a" twice',            'a share has one');
    refuses([ @unread, @nodes, qw(--target a=75) ], 'not both',                   'there is one machine');
};

my @site = qw(tune --site test/data/slurm-replay);
refuses([ @tune, '--target', 'a=75,b=35' ],             'add up to 110',                              'targets may not pass 100');
refuses([ @tune, qw(--target d=5) ],                    '"d"',                                        'a target is of a share');
refuses([ @tune, qw(--target A=5) ],                    'no share "A" in the tree. Did you mean a?', '... which is offered in its case');
refuses([ @site, qw(--target enzi=5) ],                 'Did you mean genomics/enzi?',                '... and with its account');
refuses([ @tune, qw(--target a=75 --resource gpu) ],    'needs the nodes',                            'GPUs need nodes');
refuses([ 'tune', @jobs, qw(--cpus 20 --target a=75) ], 'submitted at once',                          'jobs that came at once need a period');
refuses([ @tune, qw(--target a=75 --format html) ],     'has no page',                                'there is no page');

is_deeply([ grep { /^physics,/ } @{ cells('name,target,limited_by', @site, qw(--timezone UTC --target physics=90)) } ],
    ['physics,90,demand'], "a real site's share is limited by its demand");
is(printed(@site, qw(--target physics=35 --resource gpu))->[0],
    'No weights meet the targets. The demand tells that, with no replay.', 'GPUs that a share did not ask for need no replay');

# Two hours of a's first job lie before the last submission: 16 of 320 cpu-hours.
my @late = ('tune', @tree, qw(--cpus 8 --target b=50), '--jobs', write_file('late', 'share,cpus,submitted,started,ended',
    'a,8,2026-11-01 00:00,2026-11-01 00:00,2026-11-01 10:00',
    'a,8,2026-11-01 01:00,2026-11-01 10:00,2026-11-01 20:00',
    'b,8,2026-11-01 02:00,2026-11-01 20:00,2026-11-02 16:00'));
is_deeply(told(@late),
    ['warning: the targets are for the time until the last submission, which has only 5% of the work. Give a longer one with --period.'],
    'work that came last is told');
is_deeply(told(@late, qw(--period 2026-11)), [], '... but not in a longer period');

done_testing();
