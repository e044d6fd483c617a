#!/usr/bin/perl
# The command over GPUs, memory and billing, with filters and subtrees.
use strict;
use warnings;

use JSON::PP   qw(decode_json);
use List::Util qw(uniq);
use Test::More;

use Fairshare::Command qw(cells printed seen);
use Fairshare::Folders qw(copy_folder);
use Fairshare::Test    qw(column fairshare output read_file refuses rows scratch sql warns write_bytes write_file);

my $site   = 'test/data/slurm-site';
my @shares = ('--shares', write_file('shares.csv', 'name,parent,weight,options',
    'arts,,1,"{""min"":1000,""resources"":{""gpu"":{""min"":6}}}"', 'film,arts,1,', 'music,arts,1,', 'science,,3,'));
my @lines = (
    'share,status,cpus,gpus,memory,partition,qos,started,ended',
    'science,running,2,7,8G,gpu,high,2026-11-01 00:00Z,2026-11-01 02:00Z',
    'film,running,10,1,2048,gpu,normal,2026-11-01 00:00Z,2026-11-01 01:00Z',
    'film,pending,1,7,1G,gpu,normal,,',
    'music,running,20,0,6G,batch,normal,2026-11-01 00:00Z,2026-11-01 04:00Z',
);
my @jobs   = ('--jobs',  write_file('jobs.csv',  @lines));
my @nodes  = ('--nodes', write_file('nodes.csv', 'name,cpus,memory,gpus,partitions', 'g1,16,64G,8,gpu', 'c1,64,64G,0,batch'));
my @listed = ('--jobs',  scratch('listed.csv'));
my @odd    = ('--jobs',  write_file('odd.csv', @lines, 'science,running,,,,gpu,high,2026-11-01 00:00Z,'));
my @day    = qw(--period 2026-11-01 --timezone UTC);
my @both   = ('--resource', 'cpu,gpu');

sql('CREATE TABLE own (share text, status text, cpus int, gpus int, memory text, partition text, qos text, started timestamptz, ended timestamptz)',
    "\\copy own FROM '$jobs[1]' (FORMAT csv, HEADER)",
    q{CREATE TABLE listed AS SELECT share, status, format('cpu=%s,gpu=%s,memory=%s', cpus, gpus, memory) AS resources, partition, qos, started, ended FROM own},
    "\\copy listed TO '$listed[1]' (FORMAT csv, HEADER)");

# Those columns of the top shares, on one line.
sub top {
    my ($columns, $subcommand, @options) = @_;
    return "@{ cells($columns, $subcommand, @shares, qw(--depth 1), @options) }";
}

# The header and the rows with only some of their fields.
sub narrowed {
    my ($fields, @rows) = @_;
    return map { join q{,}, (split /,/)[ @{$fields} ] } @rows;
}

my %sources = (
    'a file with a column for each'  => \@jobs,
    'a file with lists of resources' => \@listed,
    'a table with a column for each' => [qw(--jobs-table own)],
    'a table with lists'             => [qw(--jobs-table listed)],
);
for my $source (sort keys %sources) {
    my @input  = @{ $sources{$source} };
    my @report = ('report', @input);

    subtest $source => sub {
        is(top('name,executing,queued', @report), 'arts,30,1 science,2,0', 'cpus are the default');
        is(top('name,executing,queued,pledged', @report, qw(--resource gpu)), 'arts,1,7,2 science,7,0,6', 'GPUs are pledged of those in use');
        is(top('name,executing,pledged', @report, qw(--resource mem), @nodes), 'arts,8,32 science,8,96', "memory is in GiB, of the nodes'");
        is(top('name,executing,pledged', @report, qw(--resource gpu --capacity gpu=8), @day), 'arts,1,48 science,14,144', 'a period has GPU-hours');
        is(top('name,resource,dominant_resource,dominant_share', @report, '--resource', 'gpu,cpu', @nodes),
            'arts,cpu,cpu,0.375 arts,gpu,cpu,0.375 science,cpu,gpu,0.875 science,gpu,gpu,0.875', 'each share has its dominant resource');
        is(top('name,resource,borrowed,entitled,owed,reclaim', @report, '--resource', 'gpu,cpu', @nodes, qw(--method separate)),
            'arts,cpu,30,31,1,0 arts,gpu,0,6,5,0 science,cpu,2,2,0,0 science,gpu,7,2,0,5', 'each resource is borrowed, owed and reclaimed apart');
        is(top('name,executing,pledged,partition', @report, qw(--by partition), @nodes),
            'arts,20,16,batch science,0,48,batch arts,10,4,gpu science,2,12,gpu', 'a partition is set against its nodes');
        is(top('name,executing,queued', @report, qw(--partition gpu --qos NORMAL --status running)), 'arts,10,0 science,0,0', 'filters all hold at once');
        is(top('name,executing', @report, qw(--resource billing --qos-factor high=2), map { ('--billing', $_) } 'CPU=1,Mem=0.25G', 'gpu:CPU=1,GRES/gpu=8'),
            'arts,39.5 science,116', "billing has the partition's weights and the QOS's factor");
        is(top('name,used,resource', 'history', @input, @both, @day), 'arts,90,cpu science,4,cpu arts,1,gpu science,14,gpu', 'history has each resource');
        is(top('name,executing,queued,entitled', 'check', @input, qw(--resource gpu --capacity 8)), 'arts,1,7,6', "a share is starved of GPUs by that resource's min");
    };
}

my @billed = (@jobs, qw(--resource billing --billing GRES/gpu=1 --capacity 40));
is(top('name,resource,executing,pledged', 'report', @jobs, @both, @day, @nodes),
    'arts,cpu,90,480 arts,gpu,1,48 science,cpu,4,1440 science,gpu,14,144', 'a period may have several resources');
is(top('name,executing,queued,entitled', 'check', @billed), 'arts,1,7,8', 'a plain min is not for billing');
is(output('check', @shares, @billed), "arts is running 1 of the 8 billing units it is entitled to (12%), with 7 queued.\n", 'an alert names billing units');
is(scalar @{ decode_json(output('report', @shares, @jobs, qw(--depth 1 --by qos --format json))) }, 4, 'groups are one JSON list');
is_deeply([ output('report', @shares, @jobs, @both, qw(--by qos --format html)) =~ m{<body>|<h1>|</body>}g ], [qw(<body> <h1> <h1> </body>)], '... and one page');

subtest '--under shows nothing of other shares' => sub {
    my $state = scratch('state');

    for my $format (qw(text csv json html prometheus)) {
        for my $line ('report', 'report --resource cpu,gpu', 'report --period all --by qos', 'history', 'check --resource gpu --state') {
            unlink $state;
            my $result = fairshare(split(q{ }, $line), $line =~ /--state/ ? $state : (), @shares, @odd, @nodes, qw(--under film --format), $format);
            my $shown  = join "\n", @{$result}{qw(out err)}, -e $state ? read_file($state) : ();
            is_deeply([ uniq $shown =~ /\b(film|arts|music|science|high|line 6)\b/g ], ['film'], "in $line, as $format");
        }
    }
    my @secret = ('check', @shares, '--jobs', write_file('secret.csv', 'share,status,cpus', 'science,secret,1', 'film,completed,1'));
    warns([ @secret, qw(--under science) ], 'the status "secret"', 'a share is told of its own odd status');
    is_deeply(printed(@secret, qw(--under film)), [], '... and another is not');
    is_deeply(cells('name,parent,pledged,rank', 'report', @shares, @jobs, qw(--under arts --depth 2 --capacity 80)),
        [ 'arts,,20,', 'film,arts,10,1', 'music,arts,10,2' ], 'ranks are among the subtree alone');
    refuses([ 'report', @shares, @jobs, qw(--under art) ], 'not a share of the tree', 'the share must exist');
};

sql('CREATE TABLE shares (name text, parent text, weight float8, options jsonb)', "\\copy shares FROM '$shares[1]' (FORMAT csv, HEADER)");
my @report = ('report', @jobs);

subtest 'units' => sub {
    my @all = (@report, qw(--period all));

    like(output(@all, qw(--resource gpu)),                  qr/\A[^,\n]*, in GPU-hours, against all that was used $/m,  "a caption names the resource's");
    like(output(@all, qw(--unit node)),                     qr/\A[^,\n]*, in node-hours, against all that was used $/m, '... or that of --unit');
    like(output(@all, qw(--resource memory --format html)), qr/Amounts are in GiB-hours/,                               'so does a page');
    my $metrics = output(@all, '--resource', 'gpu,memory', '--now', '2026-11-01 05:00Z', qw(--format prometheus));
    is_deeply([ $metrics =~ /^fairshare_(?:used.*science|data_age).* (\S+)$/mg ], [ 50_400, 61_847_529_062_400, 3600 ], 'metrics are in seconds and bytes');
};

subtest 'what is unknown is not 0' => sub {
    my %bare = (
        CSV   => write_file('bare.csv', narrowed([ 0 .. 2 ], @lines)),
        sacct => write_file('bare.psv', 'JobID|Account|User|State|AllocCPUS', '1|a|b|RUNNING|4'),
    );
    for my $kind (sort keys %bare) {
        my @bare = ('report', '--jobs', $bare{$kind});
        refuses([ @bare, qw(--resource gpu) ],                      'does not show the resource "gpu"',    "$kind without GPUs has no report of them");
        refuses([ @bare, qw(--resource billing) ],                  'billing needs weights',               '... nor of billing');
        refuses([ @bare, qw(--resource billing --billing Mem=1G) ], 'does not show the resource "memory"', '... even with weights');
        refuses([ @bare, qw(--by qos) ],                            'has no column "qos"',                 '... nor by QOS');
    }
    warns([ 'report', @listed, qw(--resource gpu:a10) ], 'no job and no node has the resource "gpu:a10"', 'a resource that nobody has is told');
    warns([ @report, qw(--partition gpus) ],             'no job has the partition "gpus"',               'so is such a partition');
    warns([ 'report', @odd, qw(--resource gpu) ],        'an empty cell',                                 'so is an empty cell');

    my $no_cpus = write_file('no_cpus.csv', 'share,status,cpus,gpus', 'a,running,2,1', 'a,running,,1');
    my @by_cpus = qw(--resource billing --billing CPU=1);
    warns([ 'report', '--jobs', $no_cpus, @by_cpus ], 'line 3: an empty cell of cpus', '... also one that is billed');
    sql(q{INSERT INTO own (share, status, cpus) VALUES ('film', 'running', 1)},
        'CREATE TABLE no_cpus (share text, status text, cpus int, gpus int)', "\\copy no_cpus FROM '$no_cpus' (FORMAT csv, HEADER)", <<'SQL');
CREATE TABLE waits_for_none AS SELECT 1 AS id, share, 'pending' AS status, cpus, gpus, timestamptz '2026-11-01' AS submitted,
    NULL::timestamptz AS started, NULL::timestamptz AS ended, interval '1 h' AS time_limit FROM no_cpus WHERE cpus IS NULL
SQL
    warns([qw(report --jobs-table own --resource memory)],        '1 job with NULL for mem',                  'so is a NULL in a table');
    warns([ qw(report --jobs-table no_cpus), @shares, @by_cpus ], 'no_cpus: 1 job with NULL for cpus',        '... that is billed');
    warns([ qw(report --jobs-table no_cpus), @shares, @both ],    'no_cpus: 1 job with NULL for cpus',        '... or one of several resources');
    warns([ $_, qw(--jobs-table waits_for_none --now 2026-11-02), @nodes ], '1 job with NULL for cpus', "... or a request, in $_") for qw(fit queue);
    warns([ @report, qw(--resource billing --billing gpu:CPU=1) ], 'for lack of weights', 'so are jobs of a partition without weights');
    refuses([ @report, @both, qw(--capacity 8) ], 'is like cpu=', 'several resources take no plain capacity');

    is(top('name,pledged', @report, @nodes, qw(--resource gpu --capacity), 'cpu=80,gpu=0'), 'arts,0 science,0', 'a capacity of 0 is not replaced');
    warns([ @report, qw(--resource gpu --nodes), write_file('plain.csv', 'name,cpus,memory', 'g1,16,64G', 'c1,64,64G') ],
        'no node has the resource "gpu"', '... nor is in silence one that the nodes lack');
};

my $held = write_file('held.psv', 'JobID|Account|User|State|Reason|ReqTRES|AllocTRES',
    '1|science||RUNNING|None|cpu=2,gres/gpu=8|cpu=2,gres/gpu=8',
    '2|film||PENDING|JobHeldUser|cpu=1,gres/gpu=4|',
    '3|film||PENDING|Priority|cpu=1,gres/gpu=1|');
is_deeply([ grep { /gpu/ } split q{ }, top('name,resource,queued,entitled,owed,reclaim', 'report', '--jobs', $held, @both, '--capacity', 'cpu=80,gpu=8') ],
    [ 'arts,gpu,5,1,1,0', 'science,gpu,0,7,0,1' ], 'a held job is queued, but nobody gives back for it');

subtest 'billing' => sub {
    my @billing = (@report, qw(--resource billing --billing CPU=1));

    warns([ @billing, qw(--qos-factor hihg=2) ],            'no job has the qos "hihg"',           'a misspelt QOS is told');
    warns([ @billing, qw(--billing gpuu:CPU=2) ],           'no job has the partition "gpuu"',     'so is a partition');
    warns([ @billing, '--billing', 'gpu:CPU=1,GRES/gpuu=8' ], 'no job has the resource "GRES/gpuu"', 'and a resource');
    is_deeply(seen('name,executing', @report, @shares, qw(--depth 1 --resource billing --qos-factor HIGH=2 --billing), 'CPU=1,Mem=0G,GRES/gpu=0'),
        [ 'arts,30', 'science,4' ], 'a QOS in capitals is no slip');

    # The sum is 10 + 4 + 16, the largest 16, and the largest beside the GPUs 10.
    my %bill_under = (q{} => 30, 'MAX_TRES' => 16, 'SMALL_RELATIVE_TO_TIME,MAX_TRES_GRES' => 26);
    my @flagged    = ('report', '--site', copy_folder('flagged', $site), qw(--resource billing --billing), 'CPU=1,Mem=0.25G,GRES/gpu=8',
        '--jobs', write_file('one.csv', 'share,status,cpus,gpus,memory,partition,qos', 'biology,running,10,2,16G,gpu,normal'));
    for my $flags (sort keys %bill_under) {
        write_bytes('flagged/scontrol-config.txt', read_file("$site/scontrol-config.txt") =~ s/^PriorityFlags .*/PriorityFlags = $flags/mr);
        is(column(rows(@flagged), 'executing')->{biology}, $bill_under{$flags}, qq{it follows the PriorityFlags "$flags"});
    }
};

subtest 'types of GPU, counts of nodes and units in headings' => sub {
    my @typed = (
        'share,status,cpu_milli,mem_gb,num_gpus,gpu_type,nodes',
        'film,running,1500,64,2,A100,2',
        'film,running,500,512M,1,Tesla T4,g1',
        'science,running,1000,0.5,4,any,1',
        'science,running,1000,1,1,a100|t4,',
        'science,running,1000,1,0,A100,1',
    );
    my $file = write_file('typed.csv', @typed);

    sql('CREATE TABLE typed (share text, status text, cpu_milli int, mem_gb text, num_gpus int, gpu_type text, nodes text)',
        "\\copy typed FROM '$file' (FORMAT csv, HEADER)");
    for my $input ([ '--jobs', $file ], [qw(--jobs-table typed)]) {
        my @typed_report = ('report', @{$input}, qw(--column amount=cpu_milli));
        is(top('executing', @typed_report, '--resource', 'cpu,gpu,gpu:a100,gpu:tesla_t4,memory,node'),
            '2 3 2 1 64.5 2 3 5 0 0 2.5 2', "$input->[0] has cpus, GPUs, two types, GiB and nodes");
        is(top('executing', @typed_report), '2000 3000', '... and a plain amount as it stands');
    }
    warns([ qw(report --resource gpu --jobs), $file ], 'line 5: a choice of types of GPU counts as any type (1 in all)', 'a choice of types is told');
    refuses([ @report, qw(--resource gpu:a100) ], '--column job_gpu_type=NAME', 'a type needs its column');
    refuses([ qw(report --resource gpu:a100 --jobs), write_file('uncounted.csv', narrowed([ 0, 1, 3, 5 ], @typed)) ], '--column job_gpus=NAME', '... and a count');
    is(output(qw(report --resource gpu --column gpus=num_gpus --jobs), $file, @nodes), output(qw(report --resource gpu --jobs), $file, @nodes),
        "the nodes' role may name a column that only the jobs have");
};

warns([ qw(report --resource gpu --jobs), write_file('both.csv', 'share,status,gpus,resources', 'film,running,0,cpu=1', 'film,running,1,gpu=1', 'film,running,2,cpu=1') ],
    'line 4: the column gpus is not read, so this job has no GPUs (1 in all)', 'a column of jobs that is passed over is told');
warns([ @report, qw(--resource gpu --shares), write_file('quotas.csv', 'name,parent,weight,admin,gpu_min,Max', 'film,,1,ada,4,8') ],
    'the column gpu_min (and 1 more) is not read', 'so is one of shares');

is_deeply(cells('resource,executing,pledged', qw(report --depth 1 --site), $site, '--resource', 'gpu,gpu:a100'),
    [ 'gpu,3,8', 'gpu:a100,2,4' ], 'a site has its own nodes');
output('load', "$site/sacct.psv");
my @past = ('report', '--shares', "$site/sshare.psv", qw(--period all --format csv), '--resource', 'gpu,memory,billing', '--billing', 'CPU=1,Mem=0.25G');
is(output(@past), output(@past, '--jobs', "$site/sacct.psv"), 'a loaded table gives what its file does');
is_deeply(cells('jobs', qw(replay --partition gpu --policies fcfs --site), $site),
    [ sql(q{SELECT count(*) FROM jobs WHERE partition = 'gpu' AND job_runtime(state, started, ended, elapsed) IS NOT NULL}) ],
    'a replay of one partition has its finished jobs');

done_testing();
