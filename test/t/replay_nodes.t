#!/usr/bin/perl
# replay on nodes: scenarios side by side, beside the observed waits.
use strict;
use warnings;

use JSON::PP qw(decode_json);
use Test::More;

use Fairshare::Command qw(cells heading printed seen);
use Fairshare::Folders qw(copy_folder);
use Fairshare::Test    qw(output read_file refuses sql warns write_bytes write_file);

# Three jobs take turns on one GPU, and two on one node's memory: waits of 0, 600, 1200, 0 and 300 s.
my @nodes = ('--nodes', write_file('nodes', 'name,cpu,memory,gpu,partitions', 'c1,4,16G,0,batch', 'g1,4,16G,1,gpu'));
my @jobs  = ('--jobs',  write_file('jobs',  'id,share,partition,submitted,started,ended,cpus,memory,gpus',
    '1,a,gpu,2026-11-02 08:00,2026-11-02 08:00,2026-11-02 08:10,1,4G,1',
    '2,a,gpu,2026-11-02 08:00,2026-11-02 08:10,2026-11-02 08:20,1,4G,1',
    '3,a,gpu,2026-11-02 08:00,2026-11-02 08:20,2026-11-02 08:30,1,4G,1',
    '4,b,batch,2026-11-02 08:00,2026-11-02 08:00,2026-11-02 08:05,1,16G,0',
    '5,b,batch,2026-11-02 08:00,2026-11-02 08:06,2026-11-02 08:11,1,16G,0'));
my @replay = ('replay', @jobs, @nodes);
my $more   = write_file('more', 'name,cpu,memory,gpu,partitions', 'g2,4,16G,1,gpu');
my $less   = write_file('less', 'name,cpu,memory',                'c1,4,16G');
my $first  = 'scenario,policy,nodes,jobs,unstarted,mean_wait';

is_deeply(
    seen("$first,median_wait,p95_wait,max_wait,bounded_slowdown,observed_mean_wait,observed_median_wait,observed_p95_wait,observed_max_wait", @replay),
    ['as they are,easy,2,5,0,420,300,1200,1200,1.8,432,360,1200,1200'], 'the waits of the replay stand beside those that were observed');
like(heading(@replay), qr/^$first,/, 'the first columns keep their order');
is_deeply(seen('cpu_utilization,memory_utilization,gpu_utilization', @replay), ['0.16666666666666666,0.2916666666666667,1'],
    'utilization is 2400 of 14400 cpu seconds, 16800 of 57600 GiB seconds, and the whole GPU');
is_deeply(seen('mean_wait,observed_mean_wait,partition', @replay, qw(--by partition)), [ '150,180,batch', '600,600,gpu' ], 'each partition has its waits');
is_deeply(seen('nodes,jobs,mean_wait,cpu_utilization', @replay, qw(--partition gpu)), ['1,3,600,0.25'], 'one partition has only its nodes and jobs');

# Without partitions and backfilling, the last two wait until job 3 starts at 1200 s, and take turns on c1.
my $whole = write_file('whole', 'name,cpu,memory,gpu', 'c1,4,16G,0', 'g1,4,16G,1');
is_deeply(seen('policy,mean_wait', 'replay', @jobs, '--nodes', $whole, '--policies', 'fcfs,easy'), [ 'fcfs,900', 'easy,420' ], 'each policy has its row');

subtest '--add-nodes' => sub {
    my @add = (@replay, '--add-nodes');

    is_deeply(seen('nodes,mean_wait', @add, $_), [ '2,420', '3,180' ], 'a second GPU may be written ' . s{.*/more}{as a file}r)
        for qw(1:g1 1xg1 g1 1:gpu), '1:cpu=4,memory=16G,gpu=1@gpu', '1:cpu=4,memory=16G,gpu=1,partition=gpu', $more;
    is_deeply(seen('scenario,mean_wait', @replay, map { ('--add-nodes', $_) } qw(2:g1 40:c1 2:g1+1:c1 1:g1@batch)),
        [ 'as they are,420', 'add 2:g1,60', 'add 40:c1,360', 'add 2:g1+1:c1,0', 'add 1:g1@batch,360' ], 'scenarios stand side by side');
    is_deeply(
        seen('scenario,nodes,mean_wait', @add, '1:cpu=4@gpu'),
        [
            'as they are,2,420', 'add 1:cpu=4@gpu,3,420',
            'warning: --add-nodes 1:cpu=4@gpu: a new node has only 0 MiB of memory. Give it with a unit, as in memory=512G.',
        ],
        'a node without memory is of no use, and that is told'
    );
    warns([ @add, '1:cpu=4,memory=16,gpu=1@gpu' ],   'has only 16 MiB of memory',                 'so is memory without a unit');
    warns([ @add, '1:cpu=4,memory=16G,gpus=1@gpu' ], 'no present node has a resource named gpus', 'and a name that may be a slip');
    refuses([ @add, '1:cpus=4,memory=16G,gpu=1@gpu' ], 'a new node has no cpus', 'a node needs cpus');
    is_deeply(seen('mean_wait', @add, '1:cpu=4,memory=16G,gpu:h100=1@gpu'), [ 420,     180 ],    'a new type of GPU is no slip');
    is_deeply(seen('nodes,mean_wait', @add, qw(3:g1 --instead-of g1)),      [ '2,420', '4,60' ], '--instead-of takes nodes away in the same scenario');

    my @swap = (@add, qw(1:c1@gpu --instead-of g1));
    warns(\@swap, '3 jobs never start (add 1:c1@gpu instead of g1)',               'jobs that then never start are counted');
    warns(\@swap, 'job 1: It can never start in partition gpu: no node has 1 GPU', '... and the first is explained');

    refuses([ @add, '8:g9' ],                    'there is no file, node or partition "g9"', 'its model must exist');
    refuses([ @add, '1:g1,2:c1' ],               'Join several kinds with +',                'a comma joins no kinds');
    refuses([ @add, qw(1:g1 --add-nodes 1:g1) ], 'is given twice',                           'a scenario comes once');
    refuses([ @add, '8:cpu=4' ],                 'need one of the partitions',               'new nodes need a partition');
    refuses([ @add, '8:cpu=4@gpus' ],            'there is no partition "gpus"',             '... that exists');
    refuses([ @add, '0:g1' ],                    'a count must be from 1',                   'there must be some');
    refuses([ @replay, qw(--instead-of c1) ],    'must follow an --add-nodes',               '--instead-of needs it');
};

subtest '--remove-nodes' => sub {
    my @remove = (@replay, '--remove-nodes');

    is_deeply(cells('unstarted,mean_wait', @remove, $_), [ '0,420', '2,600' ], 'the first node may be written ' . s{.*/less}{as a file}r)
        for qw(c1 c[1] 1:c1 1xbatch), $less;
    refuses([ @remove, 'c[1-2]' ], 'there is no file or node "c2"', 'each must exist');
    refuses([ @remove, '2:c1' ],   'only 1 is like c1',             '... in that number');
    refuses([ @remove, 'c1,g1' ],  'no node would be left',         'one must stay');
};

refuses([ @replay, qw(--cpus 8) ],         '--cpus is for the replay by processors',     'nodes take no --cpus');
refuses([ @replay, qw(--period 2026-10) ], 'no finished job to replay in the period',    'a period needs jobs');
refuses([ @replay, qw(--partition gup) ],  'no finished job to replay in partition gup', 'so does a partition');
is_deeply(seen('jobs', @replay, qw(--period 2026-11)), [5], 'a period has the jobs that were submitted in it');

my @table = map { [ split / *[|] */, s/^ //r ] } grep { /^ [oa]/ } @{ printed(@replay) };
is_deeply([ map { join q{|}, @{$_}[ 0, 1, 2, 4 ] } @table ], [ 'observed|||00:07:12', 'as they are|2|easy|00:07:00' ], 'text has a row for what was observed');
is_deeply([ map { $_->{mean_wait} } @{ decode_json(output(@replay, qw(--format json))) } ], [420], 'JSON has seconds');
is_deeply([ grep { /resource="gpu"/ } @{ printed(@replay, qw(--by partition --format prometheus)) } ],
    ['fairshare_replay_utilization{scenario="as they are",policy="easy",resource="gpu",partition="gpu"} 1'], 'only a partition with GPUs has their gauge');

output('load', @nodes, $jobs[1]);
is_deeply(seen('mean_wait,observed_mean_wait', qw(replay --on-nodes)), ['420,432'], 'the loaded tables give the same');

# By processors, 8 cpus start all at once.
my $ignored = '3 jobs with GPUs, which a replay by processors ignores';
my $plain   = write_bytes('plain', read_file($jobs[1]) =~ s/,1$/,0/mgr =~ s/4G/much/gr);
warns([ qw(replay --cpus 8), @jobs ], $ignored, "a replay by processors warns of a file's GPUs");
warns([qw(replay --cpus 8)],          $ignored, "... and of a table's");
is_deeply(seen('policy,jobs,unstarted', qw(replay --cpus 8 --policies easy --jobs), $plain), ['easy,5,0'], '... but not without any, and it has no use for memory');

my $wide = write_file('wide', 'id,submitted,runtime,cpus', '1,2026-11-02 08:00,60,8', '2,2026-11-02 08:00,60,8');
is_deeply(seen('unstarted,mean_wait,observed_mean_wait', 'replay', '--jobs', $wide, '--nodes', write_file('pair', 'name,cpu,memory', 'n[1-2],4,16G')),
    [ '0,30,', 'warning: wide, line 2 and later: 2 jobs wider than any node and with no count of nodes, and so spread over several' ],
    'a wide job spreads, and an unknown wait is not 0');

my $log = write_file('log.swf', '; MaxProcs: 4', '1 0 7 60 4 -1 -1 4 60 -1 1 1 1 1 1 -1 -1 -1', '2 0 93 60 4 -1 -1 4 60 -1 1 1 1 1 1 -1 -1 -1');
is_deeply(seen('mean_wait,observed_mean_wait', 'replay', '--jobs', $log, '--nodes', $less), ['30,50'], 'an SWF log keeps its waits');

# The exclusive job 1 asked for one cpu, and job 2 for any GPU.
my $typed = write_file('typed', 'name,cpu,memory,gpu,gpu_type', 'n1,4,16G,1,a100');
my $sacct = write_file('sacct', 'JobID|JobIDRaw|Account|State|Submit|Start|End|ReqTRES|AllocTRES',
    '1|1|a|COMPLETED|2026-11-02T08:00:00|2026-11-02T08:00:00|2026-11-02T08:10:00|cpu=1,node=1|cpu=4,node=1',
    '2|2|a|COMPLETED|2026-11-02T08:00:00|2026-11-02T08:00:00|2026-11-02T08:10:00|cpu=1,gres/gpu=1,node=1|cpu=1,gres/gpu:v100=1,gres/gpu=1,node=1');
is_deeply(seen('unstarted,mean_wait', 'replay', '--jobs', $sacct, '--nodes', $typed), ['0,300'],
    'a job is rerun with the amounts that it got, and the types that it asked for');
is(sql(<<'SQL'), 'cpu=64,memory=8G,gpu=2,gpu:a100=1,node=2,labels=[ib]|cpu=2,gpu=1,gpu:v100=1|cpu=1..4|', '... as job_rerun_request has it');
SELECT job_rerun_request('cpu=1..4,memory=8G,gpu=2,gpu:a100=1,node=1,labels=[ib]', 'cpu=64,gpu=2,gpu:a100=2,node=2'),
       job_rerun_request(NULL, 'cpu=2,gpu=[3],gpu:v100=1,labels=[amd]'), job_rerun_request('cpu=1..4', NULL), job_rerun_request(NULL, NULL)
SQL

# Its 80 jobs waited 852 s in all, and c05 was drained before the first.
subtest 'a real site' => sub {
    my $site  = 'test/data/slurm-replay';
    my $later = copy_folder('later', $site);

    is_deeply(seen('policy,nodes,jobs,unstarted,observed_mean_wait', qw(replay --on-nodes --timezone UTC --site), $site),
        [ 'slurm,7,80,0,10.65', "warning: $site/scontrol-nodes.txt: node c05 is out of service, and takes no job in the replay" ],
        'is replayed as Slurm would, without its drained node');
    warns([ qw(replay --remove-nodes c05 --site), $site ], 'node c05 is out of service already', '... which it is idle to remove');
    write_bytes('later/scontrol-nodes.txt', read_file("$site/scontrol-nodes.txt") =~ s/\@2026-12-25T16:26:49/\@2026-12-25T17:00:00/gr);
    is_deeply(seen('nodes', qw(replay --on-nodes --timezone UTC --site), $later), [8], 'a node that was drained since then serves');
    warns([ qw(replay --policies easy++ --site), $site ], 'with --on-nodes', 'a replay by processors points to that on nodes');
};

my @roomy = ('replay', '--nodes', write_file('roomy', 'name,cpu,memory', 'n,4,8G'));
is_deeply(cells('cpu_utilization,memory_utilization', @roomy, '--jobs', write_file('bare', 'share,cpus,submitted,runtime', 'a,2,2026-01-01 00:00,60')),
    ['0.5,'], 'what the jobs do not tell has no utilization');

my $deferred = write_file('deferred', 'id,share,cpus,submitted,eligible,started,ended',
    '1,a,4,2026-01-01 00:00,2026-01-01 01:00,2026-01-01 01:00,2026-01-01 02:00',
    '2,a,4,2026-01-01 00:10,2026-01-01 00:10,2026-01-01 00:10,2026-01-01 00:20');
my $sized = write_file('sized', 'id,share,cpus,memory,submitted,started,ended', '9,a,1,4G,2026-01-01 00:00,2026-01-01 00:00,2026-01-01 01:00');
output(qw(load --jobs-table mixed), $sized, $deferred);
is_deeply(seen('memory_utilization', @roomy, qw(--jobs-table mixed)), [q{}], '... nor has what only some loaded jobs tell');

sql('CREATE TABLE deferred (id int, share text, cpus int, submitted timestamptz, eligible timestamptz, started timestamptz, ended timestamptz)',
    "\\copy deferred FROM '$deferred' (FORMAT csv, HEADER)");
is_deeply(seen('jobs,unstarted,mean_wait', @roomy, '--jobs', $deferred),         ['2,0,1800'], 'a job is rerun once it is eligible');
is_deeply(seen('jobs,unstarted,mean_wait', @roomy, qw(--jobs-table deferred)), ['2,0,1800'], '... from a table too');

my $paused = write_file('paused', 'id,share,cpus,submitted,started,ended,runtime',
    '1,a,4,2026-01-01 00:00,2026-01-01 00:00,2026-01-01 01:00,600', '2,a,4,2026-01-01 00:00,2026-01-01 01:00,2026-01-01 01:10,');
is_deeply(seen('jobs,unstarted,mean_wait,observed_mean_wait', @roomy, '--jobs', $paused), ['2,0,300,1800'], "a row's runtime goes before its end");

done_testing();
