#!/usr/bin/perl
# fit names the jobs that fit nowhere and the GPUs that are stranded; load keeps the nodes for it.
use strict;
use warnings;

use JSON::PP qw(decode_json);
use Test::More;

use Fairshare::Command qw(cells heading printed seen told);
use Fairshare::Test    qw(output read_file refuses sql warns write_file);

# Slurm marks 50 to 55 BadConstraints. 36 and 49 ask for more nodes than their partition's two.
is_deeply(cells('job_id,fitting_nodes', qw(fit --jobs test/data/slurm/squeue.psv --nodes test/data/slurm/scontrol-nodes.txt)),
    [ '36,2', '49,2', map { "$_,0" } 50 .. 55 ], 'the jobs of a real queue that fit nowhere are found');

my @sinfo = ('--nodes', write_file('sinfo', 'NODELIST|PARTITION|STATE|CPUS(A/I/O/T)|MEMORY|ALLOCMEM|GRES|GRES_USED',
    'c1|batch|idle|0/32/0/32|131072|0|(null)|(null)',
    'g1|gpu|mix|30/2/0/32|262144|0|gpu:4|gpu:1',
    'g2|gpu|mix|8/24/0/32|262144|262144|gpu:4|gpu:2',
    'g3|gpu|mix|8/24/0/32|262144|0|gpu:4|gpu:3',
    'h1|other|mix|32/0/0/32|262144|0|gpu:4|gpu:0'));
my @jobs = ('--jobs', write_file('jobs', 'JobID|JobIDRaw|Submit|Account|Partition|State|Reason|ReqTRES|Constraints',
    '10|10|2026-11-02T08:00:00|soil|batch|PENDING|None|cpu=4,mem=200G|',
    '9|9|2026-11-02T08:00:00|soil|batch|PENDING|None|cpu=4|ib',
    '11|11|2026-11-02T08:00:00|soil|gpu|PENDING|None|cpu=8,mem=32G,gres/gpu=1|',
    '12|12|2026-11-02T08:00:00|soil|gpu|PENDING|JobHeldUser|cpu=1,gres/gpu=1|',
    '13|13|2026-11-02T08:00:00|soil|batch|CANCELLED|None|cpu=999|'));
my @machines = ('--nodes', write_file('machines', 'Node,Cores,Memory (GB),GPUs', 'n[1-2],32,256,4'));
my @fit      = ('fit', @jobs, @sinfo);

my $of_job = 'job_id,share,fitting_nodes,stopped_by';
my @unfit  = ('9,soil,0,label=ib', '10,soil,0,memory');
is_deeply(seen($of_job, @fit), \@unfit, "a job must fit its partition, with the features of sacct's Constraints");
like(heading(@fit), qr/^$of_job,/, 'the first columns keep their order');

# The held job would fit g1 and g2, g3 has room, and no job waits for h1's partition.
my $of_node  = 'node,resource,available,stranded,stopped_by';
my @stranded = ('g1,gpu,3,3,cpu', 'g2,gpu,2,2,memory');
is_deeply(seen($of_node, @fit, '--stranded'), \@stranded, 'a free GPU is stranded if no job that waits for it fits beside it');
is_deeply([ output(@fit) =~ /^(.*:) $/mg ],
    [ '2 of 4 waiting jobs can never start on these nodes:', 'Stranded GPUs: 5 of the 10 that are free, 5 for lack of cpus or memory:' ],
    'text counts both');
is_deeply([ map { $_->{job_id} } @{ decode_json(output(@fit, qw(--format json))) } ], [ 9, 10 ], 'JSON has the jobs');
is_deeply(
    [ output(@fit, qw(--format prometheus)) =~ /^fairshare_fit_(.*)/mg ],
    [
        'waiting_jobs 4', 'unfit_jobs 2', 'free_gpus 10', 'stranded_gpus 5', 'unknown_nodes 0',
        'share_unfit_jobs{share="soil",stopped_by="label=ib"} 1',
        'share_unfit_jobs{share="soil",stopped_by="memory"} 1',
        'node_stranded_gpus{node="g1",stopped_by="cpu"} 3',
        'node_stranded_gpus{node="g2",stopped_by="memory"} 2',
    ],
    'the gauges count both'
);

my $unknown = 'It is not known whether GPUs are stranded.';
is_deeply([ grep { length && !/^Note: / } @{ printed('fit', @jobs, @machines, '--stranded') } ],
    [ $unknown, 'warning: machines: node n1 (and 1 more) does not show what is free, so it is not known whether its GPUs are stranded. Give that in a column "available", as in cpu=8,gpu=1.' ],
    'nodes that do not show what is free strand an unknown number');
unlike(output('fit', @jobs, @machines, qw(--format prometheus)), qr/^fairshare_fit_[a-z]*_gpus/m, '... which has no gauge');

my $own = write_file('own', 'job_id,share,status,cpus,gpus', 'a,soil,queued,4,5', 'b,soil,queued,4,4', 'c,soil,running,64,0');
is_deeply(seen($of_job, 'fit', '--jobs', $own, @sinfo), ['a,soil,0,gpu'], 'jobs may come from CSV');

my $typed  = write_file('typed',  'name,cpus,mem,gpus,gpu_type', 'a[1-2],32,256G,4,A100');
my $shaped = write_file('shaped', 'job_id,share,status,cpus,Memory (GB),gpus,gpu_type,nodes',
    'a,soil,queued,4,8,1,h100,1', 'b,soil,queued,4,300,1,a100,1', 'c,soil,queued,64,300,8,a100,2', 'd,soil,queued,3,3,3,,3');
is_deeply(cells('job_id,fitting_nodes,stopped_by', 'fit', '--jobs', $shaped, '--nodes', $typed),
    [ 'a,0,gpu:h100', 'b,0,memory', 'd,2,node' ], '... with types, units and several nodes');

my @blind = ('fit', @sinfo, '--jobs', write_file('blind', 'job_id,share,status,cpus,gres', 'a,soil,queued,4,gpu:9'));
warns(\@blind, 'does not show the GPUs that jobs ask for', 'jobs that do not show their GPUs are told');
warns(\@blind, 'line 2: the column gres is not read',      '... with the column that may have them');
is(printed(@blind, '--stranded')->[0], $unknown, '... and it is not known what they strand');

refuses([ 'fit', @jobs ],                   'Name one with --nodes-table, or a file with --nodes', 'fit needs nodes');
refuses([ @fit,  qw(--format html) ],       'fit has no page',                                     'it has no page');
refuses([ @fit,  qw(--nodes-table nodes) ], 'give --nodes or --nodes-table',                       'nodes have one source');

sub names { return sql(q{SELECT string_agg(name, ' ' ORDER BY name) FROM nodes}) }

is_deeply([ @{ told('load', @machines) }, names() ], ['n1 n2'], 'nodes may be loaded alone');
is(sql(q{SELECT to_regclass('jobs')}), q{}, '... and make no table of jobs');
is_deeply([ @{ told('load', @sinfo, $jobs[1]) }, names() ], ['c1 g1 g2 g3 h1'], 'the next load replaces them');
is_deeply(seen($of_job, 'fit'),                 \@unfit,    'the tables have the same jobs that fit nowhere');
is_deeply(seen($of_node, 'fit', '--stranded'), \@stranded, '... and the same stranded GPUs');

my $bad = write_file('bad', 'name,cpus,mem', 'a,1,8G', 'b,1,lots');
refuses([ qw(load --nodes), $bad ],                                'line 3, column mem', 'a bad node is named by its line');
refuses([ qw(load --nodes), write_file('none', 'name,cpus,mem') ], 'no node was found',  'a header alone is refused');
refuses([ 'load', @machines, $bad ],                               'bad',                'so are good nodes with bad jobs');
is(names(), 'c1 g1 g2 g3 h1', '... and all of these leave the nodes as they were');

my @smaller = ('--nodes', write_file('smaller', 'name,cpus,mem', 'c1,8,8G'));
sql(q{ALTER TABLE nodes ADD rack text; UPDATE nodes SET rack = 'r1'}, 'CREATE TABLE inventory (name text, price int)');
output('load', @smaller);
is(sql('SELECT name, total, rack FROM nodes'), 'c1|cpu=8,memory=8G|r1', 'a column of your own stays');
refuses([ 'load', @smaller, qw(--nodes-table inventory) ], 'inventory is not a table of nodes that load made', 'a table of your own is left alone');

output(qw(load --site test/data/slurm-site --jobs-table site_jobs --nodes-table site_nodes));
is(sql('SELECT count(*) FROM site_nodes'), scalar(() = read_file('test/data/slurm-site/scontrol-nodes.txt') =~ /^NodeName=/mg), "a site's nodes are all loaded");

done_testing();
