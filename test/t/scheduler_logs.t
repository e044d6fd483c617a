#!/usr/bin/perl
# What the logs of Grid Engine, LSF and HTCondor leave to a site's settings, or tell in several records.
use strict;
use warnings;

use Fairshare::Test qw(fairshare output rows column refuses near sql read_file write_file);
use Test::More;

my $data   = 'test/data/schedulers';
my @period = (qw(--period all --now 2027-02-01 --timezone UTC --shares), write_file('tree.csv', 'name,parent,weight', 'physics,,1', 'soil,,1', 'ana,,1'));

sub used {
    my ($share, @arguments) = @_;
    return column(rows('report', @arguments, @period), 'executing')->{$share};
}

sub warnings {
    my @arguments = @_;
    return fairshare('report', @arguments, @period)->{err};
}

# Columns of the jobs in a text, read with the site's settings if there are any.
sub read_jobs {
    my ($columns, $text, $settings) = @_;
    my $options = defined $settings ? "jsonb_build_object('scheduler_config', \$\$$settings\$\$::text)" : q{'{}'};
    $options =~ s/\$\$/\$q\$/g;
    return sql("SELECT $columns FROM read_jobs(\$q\$$text\$q\$, $options) ORDER BY started");
}

# Grid Engine. Job 23 has gpu=1 and four slots for 8 s, and job 13 gpu_card=1 and two slots for 12 s.
my @accounting = ('--jobs', "$data/gridengine-accounting");
my $complexes  = write_file('qconf.txt', '#name shortcut type relop requestable consumable default urgency',
    'gpu gpu INT <= YES JOB 0 0', 'gpu_card gc INT <= YES YES 0 0');

near(used('physics', @accounting, qw(--resource gpu)), (4 * 8 + 12) / 3600, 'Grid Engine: the usual kinds of consumable');
like(warnings(@accounting, qw(--resource gpu)), qr/1 job with the resource "gpu" taken to be for each slot.*--scheduler-config/, 'which is said');
unlike(warnings(@accounting), qr/taken to be/, 'but not where it does not matter');
like(warnings(@accounting, qw(--resource billing --billing), 'CPU=1,GRES/gpu=8'), qr/"gpu" taken to be/, 'it matters to billing');
near(used('physics', @accounting, qw(--resource gpu --scheduler-config), $complexes), (8 + 2 * 12) / 3600, 'qconf -sc tells the kinds');
unlike(warnings(@accounting, qw(--resource gpu --scheduler-config), $complexes), qr/taken to be/, 'and leaves no doubt');
refuses([ 'report', @accounting, @period, '--scheduler-config', "$data/groups.conf" ], qr/not what qconf/, 'another file is refused');

my @grid = qw(--jobs-table grid --resource gpu);
output('load', $accounting[1], qw(--jobs-table grid));
like(warnings(@grid), qr/"gpu" taken to be for each slot/, 'a table keeps the doubt');
like(warnings(@grid, qw(--by partition)), qr/"gpu" taken to be for each slot/, 'also by partition');
output('load', $accounting[1], qw(--jobs-table grid --scheduler-config), $complexes);
near(used('physics', @grid), (8 + 2 * 12) / 3600, 'until it is loaded with the settings');
unlike(warnings(@grid), qr/taken to be/, 'which remove it');

my ($wide) = grep { /:perslot:23:/ } split /\n/, read_file($accounting[1]);
for my $case (
    [ '-l gpu=1', 'gpu g INT <= YES HOST 0 0', "pe_name mpi\nallocation_rule 2", 'cpu=4,gpu=2,node=2|' ],
    [ '-l gpu=1', 'gpu g INT <= YES HOST 0 0', "pe_name mpi\nallocation_rule \$fill_up", 'cpu=4|{"gpu": null}' ],
    [ '-l a100_gpu=1', 'a100_gpu a RSMAP <= YES JOB 0 0', "pe_name mpi\nallocation_rule \$pe_slots", 'cpu=4,gpu=1,node=1|' ],
    [ 'NONE', 'h_vmem v MEMORY <= YES YES 2G 0', q{}, 'cpu=4,memory=8G|' ],
    [ '-l h_vmem=1G,mem_free=3G', "h_vmem v MEMORY <= YES YES 0 0\nmem_free f MEMORY <= YES NO 0 0", q{}, 'cpu=4,memory=4G|' ],
    )
{
    my ($category, $complex, $environment, $expected) = @{$case};
    my $line = $wide =~ s/:smp:/:mpi:/r =~ s/-l gpu=1,h_rt=600 -pe smp 4/$category/r;
    is(read_jobs(q{allocation, details -> 'doubts'}, $line, "$complex\n$environment\n"), $expected, "Grid Engine: $category, $expected");
}

is(read_jobs('allocation', $wide =~ s/:(17987\d{5})(?=:)/:${1}000/gr), 'cpu=4,gpu=1,node=1', "Univa's GPUs are usually for the job");
is(read_jobs(q{details -> 'doubts' -> 'gpu'}, $wide =~ s/gpu=1/gpu=true/r), 'null', 'a feature tells no number');

# LSF. This job has four slots on each of two hosts.
my ($finish) = grep { /mem=2GB\/task/ } split /\n/, read_file('test/data/lsf/lsb.acct');

sub lsf_job {
    my ($requirements) = @_;
    return $finish =~ s/"[^"]*rusage\[[^"]*"/"$requirements"/gr;
}

for my $case (
    [ 'rusage[mem=1024]', undef, 'memory=2G,|{"memory": "in MB for each host"}' ],
    [ 'rusage[mem=1G]',   undef, 'memory=2G,|{"memory": "for each host"}' ],
    [ 'rusage[mem=4]',    "LSF_UNIT_FOR_LIMITS=GB\nRESOURCE_RESERVE_PER_TASK = Y", 'memory=32G,|' ],
    [ 'rusage[mem=1024]', "Begin ReservationUsage\nRESOURCE METHOD\nmem PER_JOB\nEnd ReservationUsage", 'memory=1G,|' ],
    [ 'rusage[mem=4000000]',                  undef, '|{"memory": null}' ],
    [ 'rusage[mem=2G/job || mem=1G/job]',     undef, '|{"memory": null}' ],
    [ 'rusage[ngpus_shared=1]',               undef, 'gpu=2,|{"gpu": "for each host"}' ],
    [ '4*{rusage[ngpus_physical=2]} + 4*{rusage[ngpus_physical=1/task]}', undef, 'gpu=6,|' ],
    [ '{rusage[ngpus_physical=2]} || {rusage[ngpus_physical=1]}',         undef, '|{"gpu": null}' ],
    )
{
    my ($requirements, $settings, $expected) = @{$case};
    is(read_jobs(q{allocation, details -> 'doubts'}, lsf_job($requirements), $settings), 'cpu=8,' . $expected =~ s/[|]/node=2|/r, "LSF: $requirements");
}

my $unknown = write_file('unknown.acct', lsf_job('rusage[mem=2G/job || mem=1G/job]'));
refuses([ 'report', '--jobs', $unknown, qw(--resource memory), @period ], qr/"memory", but none shows how much/, 'an unknown amount is not 0');
like(warnings('--jobs', $unknown, "$data/gpus.lsb.acct", write_file('known.acct', $finish =~ s/\A(\S+ \S+ \d+) \d+/$1 77/r), qw(--resource memory)),
    qr/1 job with an unknown amount of the resource "memory"/, 'and beside known ones it is named');

# It had 12 slots for the first 600 s of its run.
my ($number, $began) = $finish =~ /\A\S+ \S+ \d+ (\d+) (?:\S+ ){6}(\d+)/;
my $resize = sprintf '"JOB_RESIZE" "10.1" %d %d 0 %d 1001 "ana" 1 0 3 "4*a" "4*b" "4*c" 1 "4*c"', $began + 600, $number, $began;
is(read_jobs(q{cpus, nodes, state, elapsed = '600 s'}, "$resize\n$finish\n"), "12|3|RESIZING|t\n8|2|TIMEOUT|f", 'LSF: a job that was resized');

# HTCondor. Job 101 ran for 9 hours from 06:00, and for one from 16:00.
my ($restarted) = split /\n\n/, read_file("$data/restarts.history");
my $epoch = $restarted =~ s/^(?:CompletionDate|Exit\w+|LastRemote\w+) = .*\n//mgr =~ s/JobCurrentStartDate = \d+/JobCurrentStartDate = 1794290400/r
    =~ s/JobStatus = 4/JobStatus = 2\nEpochWriteDate = 1794322800/r;
my $waiting = $restarted =~ s/^(?:CompletionDate|Exit\w+|LastRemote\w+) = .*\n//mgr =~ s/JobCurrentStartDate = \d+/JobCurrentStartDate = 1794290400/r
    =~ s/JobStatus = 4/JobStatus = 1/r =~ s/EnteredCurrentStatus = \d+/EnteredCurrentStatus = 1794322800/r =~ s/Time = 36000/Time = 32400/r;
my %ads = (history => $restarted, epoch => $epoch, queue => $waiting);
my %files = map { $_ => write_file($_, $ads{$_}, q{}) } keys %ads;

is(rows('replay', '--jobs', $files{history}, qw(--cpus 8 --policies easy))->[0]{jobs}, 2, 'HTCondor: both runs of one ad are replayed');
near(used('ana', '--jobs', $files{queue}), 36, 'HTCondor: a job that waits again has run');
for my $order ([qw(history epoch)], [qw(epoch history)], [qw(queue history)], [qw(history queue epoch)]) {
    my $table = join '_', @{$order};
    near(used('ana', '--jobs', @files{ @{$order} }), 40, "each run counts once: @{$order}");
    output('load', $files{$_}, '--jobs-table', $table) for @{$order};
    near(used('ana', '--jobs-table', $table), 40, "and loaded in turn: @{$order}");
}

my @routed = map { "$_\n\n" } grep { /RoutedTo|RoutedFrom/ } split /\n\n/, read_file("$data/routed.history");
for my $order ([0], [1], [ 0, 1 ], [ 1, 0 ]) {
    my $table = join '_', 'routed', @{$order};
    output('load', write_file('ad', $routed[$_]), '--jobs-table', $table) for @{$order};
    near(used('ana', '--jobs-table', $table), 24, "a routed job, its copy, or both: @{$order}");
}

my $vague = $restarted =~ s/^MemoryProvisioned.*\n//mr =~ s/RequestMemory = \d+/RequestMemory = ifThenElse(MemoryUsage > 1, MemoryUsage, 1)/r;
is(read_jobs(q{DISTINCT ON (started) details -> 'doubts'}, "$vague\n\n"), qq({"memory": null}\n{"memory": null}), 'an expression is an unknown amount');

my $quotas = read_file("$data/quotas.conf");
my $limits = q{SELECT string_agg(options ->> 'max', ' ' ORDER BY name) FROM read_shares('%s')};
is(sql(sprintf $limits, $quotas), '80 80', 'static quotas may oversubscribe the pool');
is(sql(sprintf $limits, "${quotas}NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION = false\n"), '50 50', 'unless the site forbids it');

my @sized = ('report', '--jobs', $files{history}, qw(--period all --capacity 100 --format csv --shares));
my @halves = ('GROUP_NAMES = a, b', 'GROUP_QUOTA_a = 20', 'GROUP_QUOTA_b = 30', 'GROUP_ACCEPT_SURPLUS = true');
is_deeply(fairshare(@sized, write_file('unsized.conf', @halves)), fairshare(@sized, write_file('sized.conf', @halves, 'FAIRSHARE_POOL_CPUS = 100')),
    '--capacity tells the size of the pool');

is( sql(qq{SELECT string_agg(job_share(tree, account || '/wind', account, NULL, 'wind'), ' ')
           FROM (SELECT share_tree_agg(name, parent, weight) FROM read_shares('@{[ read_file("$data/groups.conf") ]}')) t (tree),
                unnest('{Soil.Clay.deep,soil.sand.fine,soil}'::text[]) account}),
    'soil.clay soil soil', 'the nearest listed group is charged');

done_testing;
