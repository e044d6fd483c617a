#!/usr/bin/perl
# waits says how long each share's jobs waited, from any input, and what it leaves out.
use strict;
use warnings;

use Test::More;

use Fairshare::Command qw(cells heading printed seen told uses);
use Fairshare::Folders qw(mock_slurm);
use Fairshare::Test    qw(output read_file refuses rows scratch sql write_bytes write_file);

my $columns = 'name,jobs,mean_wait,median_wait,p95_wait,max_wait,waiting';

# The rows without parent and depth, and then the messages.
sub waits {
    my @options = @_;
    return seen($columns, 'waits', @options);
}

# The rows alone.
sub figures {
    my @options = @_;
    return cells($columns, 'waits', @options);
}

sub jobs {
    my @file = @_;
    return ('--jobs', write_file(@file));
}

my $day  = '2026-11-02';
my @tree = ('--shares', write_file('tree', 'name,parent,weight', 'science,,1', 'astro,science,1', 'hep,science,1', 'arts,,1'));
my @jobs = jobs('jobs', 'id,share,status,partition,qos,submitted,eligible,started,ended',
    "1,astro,completed,cpu,high,$day 00:00,,$day 00:01,$day 01:00",
    "2,astro,failed,gpu,low,$day 00:00,$day 00:08,$day 00:10,$day 01:00",
    "3,hep,running,cpu,low,$day 00:00,,$day 00:30,",
    qq{4,arts,pending,"cpu,gpu",low,$day 00:20,,$day 09:00,$day 10:00});
my @top     = (@tree, @jobs, qw(--depth 1));
my @all     = ('arts,0,,,,,1', 'science,3,660,120,1800,1800,0', 'astro,2,90,60,120,120,0', 'hep,1,1800,1800,1800,1800,0');
my $nothing = 'warning: no job started or waited in the period';

is_deeply(waits(@tree, @jobs), \@all, 'no cpus are needed, and an estimate is no start');
is(heading('waits', @tree, @jobs), 'name,parent,depth,jobs,mean_wait,median_wait,p95_wait,max_wait,waiting', 'the columns keep their order');
is_deeply(waits(@jobs), [ @all[ 0, 2, 3 ] ], 'no tree is needed');
is_deeply(waits(jobs('arrays', 'job_id,share,status,submitted,started,ended', map { "$_,pending,$day,," } '13_[1-8%3],a', '"14_[1,4-10:3]",b', ',c')),
    [ 'a,0,,,,,8', 'b,0,,,,,4', 'c,0,,,,,1' ], "an id may list an array's tasks");
is_deeply(waits(@top, '--period', "$day 00:05..$day 00:15"), [ 'arts,0,,,,,0', 'science,1,120,120,120,120,1' ], 'a period has its starts, and those waiting at its end');
is_deeply(waits(@top, '--now',    "$day 00:25"),             [ 'arts,0,,,,,1', 'science,2,90,60,120,120,1' ],   'at an earlier present, later starts still wait');
is_deeply(waits(@top, '--now', "$day 00:25", qw(--period 2026-12)),
    [ 'warning: the jobs do not cover the period 2026-12: it has not begun' ], '... and a period after it has no rows');
is_deeply(waits(@top, qw(--partition gpu)),             [ 'arts,0,,,,,1', 'science,1,120,120,120,120,0' ],  'a job waits in each of its partitions');
is_deeply(waits(@top, qw(--qos HIGH)),                  [ 'arts,0,,,,,0', 'science,1,60,60,60,60,0' ],      '--qos chooses jobs, in any case');
is_deeply(waits(@top, '--status', 'completed,running'), [ 'arts,0,,,,,0', 'science,2,930,60,1800,1800,0' ], 'so does --status');
is_deeply(seen("$columns,partition", 'waits', @top, qw(--by partition)),
    [ 'arts,0,,,,,1,cpu', 'science,2,930,60,1800,1800,0,cpu', 'arts,0,,,,,1,gpu', 'science,1,120,120,120,120,0,gpu' ], 'each partition has its rows');

is_deeply(printed('waits', @tree, @jobs, qw(--under hep --by qos --format json)),
    ['[{"name":"hep","parent":null,"depth":2,"jobs":1,"mean_wait":1800,"median_wait":1800,"p95_wait":1800,"max_wait":1800,"waiting":0,"qos":"low"}]'],
    'JSON has seconds');
is(join(q{}, map { s/ *$/\n/r } @{ printed('waits', @top, '--period', $day) }), <<"TEXT", 'text has times, and a row for all');
Waits of the jobs that started from $day 00:00:00 until 2026-11-03 00:00:00 (UTC)

  share  | jobs | mean_wait | median_wait | p95_wait | max_wait | waiting
---------+------+-----------+-------------+----------+----------+---------
 arts    |    0 |           |             |          |          |       1
 science |    3 | 00:11:00  | 00:02:00    | 00:30:00 | 00:30:00 |       0
 (all)   |    3 | 00:11:00  | 00:02:00    | 00:30:00 | 00:30:00 |       1
TEXT

my @metrics = ('waits', @tree, @jobs, qw(--format prometheus --under));
is_deeply([ output(@metrics, 'astro') =~ /^fairshare_waits.* (\S+)$/mg ], [ 2, 90, 60, 120, 120, 0 ], 'each figure has its metric');
is_deeply([ output(@metrics, 'arts')  =~ /^fairshare_waits_(.*)/mg ],
    [ 'started_jobs{share="arts",parent="",depth="1"} 0', 'waiting_jobs{share="arts",parent="",depth="1"} 1' ], '... but a wait that is not known has none');

my @renamed = ('--jobs', write_bytes('renamed', read_file($jobs[1]) =~ s/submitted,eligible/in,ready/r));
is_deeply(figures(@tree, @renamed, qw(--column submitted=in --column eligible=ready)), \@all, 'other headings may be named');
refuses([ 'waits', @renamed ], 'has no column "submitted"', '... and must be');
refuses([ 'waits', @tree, @jobs, qw(--resource gpu) ], '--resource is only for waits by size', 'a wait has no resource');

my @flags = jobs('flags', 'share,status,cpus,submitted,eligible,started', "astro,running,1,$day,yes,$day");
refuses([ 'waits', @flags ], '"yes" is not a date and time', 'a column "eligible" that holds no times is refused by waits');
is_deeply(uses(@tree, @flags), ['astro=1'], '... but not by report');
sql(q{CREATE TABLE flags AS SELECT 'astro' AS share, 'running' AS status, 1 AS cpus, 'soon' AS submitted, true AS eligible});
is_deeply(told('check', @tree, qw(--jobs-table flags)), [], '... nor such a table by check');

my @reruns = jobs('reruns', 'id,share,status,submitted,started,ended',
    "1,hep,requeued,$day 00:00,$day 00:01,$day 01:00", "1,hep,completed,$day 00:00,$day 01:03,$day 02:00");
sql('CREATE TABLE reruns (id int, share text, status text, submitted timestamptz, started timestamptz, ended timestamptz)',
    "\\copy reruns FROM '$reruns[1]' (FORMAT csv, HEADER)");
for my $source (\@reruns, [qw(--jobs-table reruns)]) {
    my @whole = (@{$source}, qw(--period all));

    is_deeply(waits(@whole),                                           ['hep,2,120,60,180,180,0'],  "with $source->[0], a further run waits from the end of the one before");
    is_deeply(waits(@whole, qw(--status completed)),                   ['hep,1,180,180,180,180,0'], '... even if a filter leaves that out');
    is_deeply(waits(@{$source}, '--period', "$day 01:02..$day 03:00"), ['hep,1,180,180,180,180,0'], '... or the period');
    is_deeply(waits(@whole, '--now', "$day 00:30"),                    ['hep,1,60,60,60,60,0'],     '... and not while that runs');
}

my @odd = jobs('odd', 'share,status,submitted,started,ended', "hep,cancelled,$day 00:00,,$day 00:05", "hep,completed,,$day 00:00,$day 00:05",
    "hep,running,$day 00:00,,", "hep,due,$day 00:00,,", "hep,running,$day 00:10,$day 00:00,");
is_deeply(
    waits(@odd),
    [
        'hep,1,0,0,0,0,0',
        'warning: odd, line 3: 1 job left out of the waits, for lack of a submission or a wait',
        'warning: odd, line 4: 1 job left out of the waits: ran, but with no start',
        'warning: odd, line 2: 1 job left out: cancelled or ended before starting',
        'warning: odd, line 5: 1 job left out for a status that is not known. If it means waiting, name it with --queued.',
        'warning: odd, line 6: 1 job with a start before the submission, and taken not to have waited',
    ],
    'what is left out is told'
);
is_deeply(waits(@tree, @odd, qw(--under astro)), [ 'astro,0,,,,,0', $nothing ], '... but not to another share');
is_deeply(figures(@odd, qw(--queued due)),       ['hep,1,0,0,0,0,1'],           '--queued names a status that waits');

is_deeply(waits(jobs('log.swf', '1 0 30 10 1 -1 -1 1 60 -1 1 7 1 -1 1 -1 -1 -1', '2 0 -1 10 1 -1 -1 1 60 -1 1 7 1 -1 1 -1 -1 -1')),
    [ '7,1,30,30,30,30,0', 'warning: log.swf, line 2: 1 job left out of the waits, for lack of a submission or a wait' ], 'a wait that SWF does not know is not 0');
is_deeply(
    waits(jobs('sacct', 'JobID|Account|State|Submit|Eligible|Start',
        "1|hep|RUNNING|${day}T00:00:00|${day}T00:00:10|${day}T00:00:15", "2_[1-4]|hep|PENDING|${day}T00:00:00|Unknown|Unknown")),
    ['hep,1,5,5,5,5,4'], 'six fields of sacct will do, and each task of an array waits');

# The same lines from schedule_waits with those arguments, after psql has put a file's text into :'content'.
sub in_sql {
    my ($arguments, $file) = @_;
    my $seconds = join ', ', map { "date_part('epoch', ${_}_wait)" } qw(mean median p95 max);
    my $script  = ($file ? "\\set content `cat $file`\n" : q{}) . "SELECT name, w.jobs, $seconds, waiting FROM schedule_waits($arguments) w;";
    return [ split /\n/, sql(\$script) =~ tr/|/,/r ];
}

sub of_file {
    my ($file) = @_;
    return in_sql(<<'SQL', $file);
(SELECT schedule_jobs_agg(concat(cluster, ' ', job_id), share, owner, submitted, started, ended, time_limit, request, details)
 FROM read_jobs(:'content') WHERE submitted IS NOT NULL), NULL, '(,)'
SQL
}

my $site = 'test/data/slurm-site';
for my $name (qw(pbs/accounting/20261102 gridengine/accounting gridengine/accounting.jsonl lsf/lsb.acct htcondor/history htcondor/history.jsonl slurm-site/sacct.psv)) {
    my $file     = "test/data/$name";
    my $expected = of_file($file);

    like("@{$expected}", qr/,[1-9]\d*,\d/, "$name has waits");
    is_deeply(figures('--jobs', $file), $expected, '... and the command gives those of schedule_waits');
    output(qw(load --jobs-table loaded), $file);
    is_deeply(figures(qw(--jobs-table loaded --period all)), $expected, '... also from its table');
    sql('DROP TABLE loaded');
}

sql(\"\\set content `cat $site/sacct.psv`\nCREATE TABLE old AS SELECT * FROM sacct_jobs(:'content');");
is_deeply(waits(qw(--jobs-table old --period all)), of_file("$site/sacct.psv"), "so does a table of 0.1.0's load, with the columns of sacct_jobs");

is_deeply(seen('waiting', qw(waits --depth 1 --site), $site), [ scalar @{ rows(qw(queue --site), $site) } ], 'in a snapshot all of the queue waits');
{
    local $ENV{PATH} = mock_slurm('mocks', $site) . ":$ENV{PATH}";
    is_deeply(waits(qw(--slurm --period all)), waits('--site', $site), 'Slurm itself gives the same as its snapshot');
}

my $many = scratch('many');
sql(<<'SQL', "\\copy jobs TO '$many' (FORMAT csv, HEADER)");
SELECT FROM setseed(0.16);
CREATE TABLE shares AS SELECT i::text AS name, nullif(i / 3, 0)::text AS parent, 1 AS weight FROM generate_series(1, 30) i;
CREATE TABLE jobs AS SELECT i AS id, (1 + floor(random() * 33))::text AS share, to_timestamp(1.79e9 + i) AS submitted,
    CASE WHEN random() < 0.9 THEN to_timestamp(1.79e9 + i + floor(random() ^ 3 * 9000)) END AS started FROM generate_series(1, 20000) i;
SQL
my @period  = ('--period', '2026-09-21 15:00..2026-09-21 19:00');
my $at_once = in_sql(<<'SQL');
(SELECT schedule_jobs_agg(id::text, share, NULL, submitted, started, NULL, NULL, NULL) FROM jobs),
(SELECT share_tree_agg(name, parent, weight) FROM shares), '[2026-09-21 15:00, 2026-09-21 19:00)'
SQL
is_deeply(waits(@period),                  $at_once, 'the default tables give what one query does');
is_deeply(waits(@period, '--jobs', $many), $at_once, '... and so do the many batches of a large file');

done_testing();
