#!/usr/bin/perl
# budget sets the jobs against grants, from a file, a table or Slurm.
use strict;
use warnings;

use JSON::PP qw(decode_json);
use Test::More;

use Fairshare::Command qw(cells heading printed seen);
use Fairshare::Folders qw(mock_slurm);
use Fairshare::Test    qw(output read_file refuses scratch sql write_file);

sub grants {
    my @file = @_;
    return ('--grants', write_file(@file));
}

# a uses 240 core-hours and 24 GPU-hours a day for 10 days, and b 96 core-hours a day in February.
# b's last job has run for one of its two days.
my @tree = ('--shares', write_file('tree', 'name,parent,weight', 'top,,1', 'a,top,1', 'b,top,1'));
my @jobs = ('--jobs', write_file('jobs', 'share,status,partition,cpus,gpus,started,ended,time_limit',
    'a,done,gpu,10,1,2026-01-01 08:17:03,2026-01-11 08:17:03,',
    'b,done,cpu,4,0,2026-02-01,2026-03-01,',
    'b,running,gpu,2,2,2026-03-09 12:00,,2-00:00:00'));
my @grants = grants('grants', 'share,amount,resource,from,to',
    'a,1000,,2026-01-01,2026-12-31', 'b,2130,core-hours,2026-02-10 07:30,2026-12-31', 'b,120,GPUs,,');
my @plain   = grants('plain', 'Project,Hours', 'a,100');
my @now     = ('--now', '2026-03-10 12:00', qw(--lookback 1d));
my @budget  = ('budget', @tree, @jobs, @now);
my @granted = (@budget, @grants);
my $columns = 'name,parent,depth,resource,granted,used,committed,remaining,rate,runs_out';

# a's 1,000 last 100 hours. b pays for 448.5 hours of February, and its 240 that are left last 5 days.
is_deeply(
    [ grep { !/^top/ } @{ seen($columns, @granted) } ],
    [
        'a,top,2,cpu,1000,2400,0,-1400,0,2026-01-05 12:17:03+00',
        'b,top,2,cpu,2130,1842,48,240,2,2026-03-15 12:00:00+00',
        'b,top,2,gpu,120,48,48,24,2,2026-03-11 00:00:00+00',
    ],
    'the figures are exact at any time of day'
);
is(heading(@granted), "$columns,valid_from,valid_to,own,other,unit", 'the columns keep their order');
is_deeply(seen('name,granted,used,runs_out,own', @granted, qw(--depth 1 --resource cpus)),
    ['top,3130,4242,2026-02-17 22:00:00+00,f'], 'a branch sums its children, and has used 3,130 once b has used 730');
is_deeply(seen('name,parent,resource', @granted, qw(--under b --resource gpu)),         ['b,,gpu'], 'the top of a subtree has no parent');
is_deeply(seen('name,used', @granted, qw(--under b --resource cpu --partition gpu)), ['b,48'],   "--partition counts only that one's jobs");
is(cells('name,used', @granted, qw(--under a --now), '2026-01-02 08:17:03')->[0], 'a,240', 'nothing after --now is charged');

my @text = map { join q{ }, split } @{ printed(@granted, qw(--under a --resource cpu)) };
is_deeply(
    [ @text[ 0, 4 ] ],
    [
        'Allocations in core-hours as of 2026-03-10 12:00, at the rate of up to the last 1d',
        'a | 2026-01-01 | 2026-12-31 | 1000 | 2400 | 240.0 | 0 | -1400 | 0.00 | used up 2026-01-05 12:17',
    ],
    'text has a caption, and the figures'
);
is(decode_json(output(@granted, qw(--under b --format json)))->[0]{remaining}, 240, 'JSON has them too');
is_deeply([ grep { /^fairshare_budget_remaining_gpu.*"b"/ } @{ printed(@granted, qw(--format prometheus)) } ],
    ['fairshare_budget_remaining_gpu_seconds{share="b",parent="top",depth="2",resource="gpu"} 86400'], 'a metric is in seconds');

is_deeply(
    seen('name,used', @budget, qw(--under a), grants('narrow', 'share,amount,Partition', 'a,100,none')),
    [ @{ cells('name,used', @budget, qw(--under a), @plain) },
        'warning: narrow, line 1: the column Partition is not read. A grant pays for its share\'s jobs in every partition and QOS.' ],
    'a partition does not narrow a grant, which is said even with --under'
);

subtest 'the unit and the range of a grant' => sub {
    my $read = sub {
        my ($wanted, @lines) = @_;
        return sql('SET timezone = UTC', "SELECT $wanted FROM read_grants(\$\$" . join("\n", @lines) . '$$)');
    };
    my %units = (
        'cpu,minutes'        => 'cpu|12',
        'cpu,core-seconds'   => 'cpu|0.2',
        'gpu:a100,GPU days'  => 'gpu:a100|17280',
        'cpu,core-hours'     => 'cpu|720',
        'gpu,GPUh'           => 'gpu|720',
        'cpu,'               => 'cpu|720',
        ',GPU-minutes'       => 'gpu|12',
        ',min'               => '|12',
        'memory,TiB-hours'   => 'memory|737280',
        'billing,kSU'        => 'billing|720000',
        'license/m,hours'    => 'license/m|720',
    );
    is($read->('resource, amount', 'share,amount,resource,unit', "a,720,$_"), $units{$_}, "720 of $_") for sort keys %units;
    is($read->('resource, amount', 'share,amount,unit', 'a,720,node-minutes'), 'node|12', 'a unit alone names both');
    for my $unit (qw(kSU GPU-hours weeks)) {
        refuses([ @budget, grants('odd', 'share,amount,resource,unit', "a,1,cpu,$unit") ], qq{"$unit" is no known unit of "cpu"}, "$unit is refused");
    }
    refuses([ @budget, grants('odd', 'share,amount,units', 'a,1,Physics') ], '"Physics" is no known unit of "cpu"', '... and is taken for no resource');
    refuses([ @budget, grants('odd', 'share,amount,unit', 'a,1,kSU') ],               'kSU',                  '... also alone');
    refuses([ @budget, grants('odd', 'share,hours,resource,unit', 'a,1,cpu,min') ], 'another unit of time', '... as is one against the heading');

    is($read->('valid_from, valid_to', 'share;amount;validity', 'a;1;', 'a;1;[2026-12-01,2027-12-01)', 'a;1;(2026-12-01,2026-12-31]', 'a;1;[,2027-01-01)'),
        join("\n", '|', '2026-12-01 00:00:00+00|2027-12-01 00:00:00+00', '2026-12-02 00:00:00+00|2027-01-01 00:00:00+00', '|2027-01-01 00:00:00+00'),
        'a range gives the dates');
    sql(q{CREATE TABLE ranged AS SELECT 'a' AS account, 9000 AS hours, tstzrange('2026-01-10 08:17:03Z', '2027-01-01Z') AS validity});
    is(cells('name,used', @budget, qw(--under a --grants-table ranged))->[0], 'a,240', '... also in a table');
};

subtest 'the resource of a grant' => sub {
    my @of_a   = (@budget, qw(--under a));
    my @headed = qw(--grants-table headed);
    my $shown  = 'name,resource,granted,used';

    is_deeply(seen($shown, @of_a, @plain, qw(--resource gpu)), ['a,gpu,100,240'], 'is --resource, if it names none');
    is_deeply(seen($shown, @of_a, @plain, qw(--resource billing --billing), 'CPU=1,GRES/gpu=8'), ['a,billing,100,4320'], '... which may be billing');
    is_deeply(seen($shown, @of_a, grants('headed', 'Project,GPU hours', 'a,100')), ['a,gpu,100,240'], 'is that of its heading');

    sql('CREATE TABLE headed (project text, gpu_hours int)', q{INSERT INTO headed VALUES ('a', 100)});
    is_deeply(seen($shown, @of_a, @headed), ['a,gpu,100,240'], '... or of its column');
    refuses([ @budget, @headed, qw(--resource cpu) ], 'no grant is of the resource "cpu"', '... whatever --resource says');
    sql('ALTER TABLE headed ADD core_hours int DEFAULT 7');
    refuses([ @budget, @headed ], 'Choose one with --column grant_amount', 'is not guessed among two columns');
    is_deeply(seen($shown, @of_a, @headed, qw(--column grant_amount=gpu_hours)), ['a,gpu,100,240'], '... but is that of the one that is chosen');
    sql(q{ALTER TABLE headed ADD resource text DEFAULT 'gpu'});
    refuses([ @budget, @headed, qw(--column grant_amount=core_hours) ], 'but the heading of its amount says "cpu"', 'may not contradict its heading');
};

is_deeply(seen('name,used,valid_to', @budget, @plain, qw(--under a --period 2026-01-03)),
    ['a,240,2026-01-04 00:00:00+00'], 'a grant without dates has those of --period');
refuses([ @budget, grants('dated', 'share,amount,from', 'a,1000,2026-01-01'), qw(--under a --period 2026-02) ],
    '--period is only for grants without dates', '... which is not for one with dates');
is_deeply(seen('name,used', @budget, grants('odd', 'who,amount', 'A,1'), qw(--column grant_share=who)),
    [ 'A,', 'warning: odd: "A" (perhaps "a") is not a share of the tree, so only jobs of exactly that share count for it' ], 'a share that the tree lacks is told');
is_deeply(seen('name,used', @budget, grants('early', 'share,amount,from', 'a,1,2025-01-01'), qw(--under a)),
    [ 'a,2400', 'warning: the jobs do not seem to cover the time of the grants: the first starts at 2026-01-01 08:17' ], 'so are jobs that begin late');

sql('CREATE TABLE grants (share text, amount numeric, resource text, "from" timestamptz, "to" date)',
    'CREATE TABLE jobs (share text, status text, partition text, cpus int, gpus int, started timestamptz, ended timestamptz, time_limit text)',
    "\\copy grants FROM '$grants[1]' CSV HEADER", "\\copy jobs FROM '$jobs[1]' CSV HEADER",
    'ALTER TABLE jobs ALTER time_limit TYPE interval USING slurm_duration(time_limit)');
is_deeply(printed('budget', @tree, @now, qw(--format csv)), printed(@granted, qw(--format csv)),
    "tables give the same: a column of dates includes its last day, as a file's does");

subtest 'for cron' => sub {
    my @state = ('--state', scratch('state'));

    is_deeply(printed(@budget, @plain, qw(--before 1d --period 2026-01)), [], 'a grant that has ended is no cause for alarm');
    is_deeply(printed(@granted, qw(--under b --before 2026-03-10)),       [], 'it is silent if nothing runs out');
    is_deeply(
        printed(@granted, @state, qw(--before 2d)),
        [
            'a used up its grant of 1000 core-hours on 2026-01-05, and has used 2400.',
            'b has 24 of its 120 GPU-hours left after the 48 that its running jobs may take, and will run out on 2026-03-11.',
            'exit 1',
        ],
        'it names a grant that was used up, and one that will be within 2 days'
    );
    is_deeply(printed(@granted, @state, qw(--before 3d)), ['exit 1'], 'it speaks once');
    is(scalar @{ printed(@granted, @state, qw(--before 2026-04-01)) }, 2, '... and again when there is one more, of that alone');
    is_deeply(printed(@granted, @state, qw(--before 2026-01-02)), ['No grant runs out by then any more.'], '... and when all is well');
    is_deeply(printed(@granted, qw(--before 3months)), printed(@granted, qw(--before 2026-06-10T12:00)), "months are the calendar's");
};

refuses([ @granted, '--state', scratch('state') ], '--state needs --before',         '--state is only for alerts');
refuses([ @granted, qw(--before soon) ],           '--before: invalid input syntax', '--before takes no word');
refuses([ @granted, '--before', $_ ], 'not a date such as 2026-12-31, or a time such as 30d or 3months', "--before $_ is unclear")
    for qw(30 3m 01/12/2026 2026-12);
refuses([ @granted, '--lookback', $_ ],          'not a length of time',                 "--lookback $_ is unclear") for qw(30 3m);
refuses([ @granted, qw(--lookback 0d) ],         'not more than zero',                   '--lookback needs some time');
refuses([ @granted, qw(--resource memory) ],     'no grant is of the resource "memory"', '--resource needs a grant');
refuses([ @granted, qw(--grants-table grants) ], 'give --grants or --grants-table',      'grants have one source');
refuses([ 'budget', @jobs, grants('none', 'share,amount') ], 'none: no grant was found', 'a header alone is refused');
sql('DROP TABLE grants');
refuses([ 'budget', @jobs ], 'there are no grants', '... and so are no grants at all');

is_deeply(
    seen('name,used', 'budget', @jobs, grants('of_top', 'share,amount', 'top,1000', 'b,1000'), qw(--now 2026-03-02)),
    [
        'b,2688', 'top,0',
        'warning: no job counts for the grant of "top", and those of "a" for no grant. If they belong together, give the tree with --shares.',
    ],
    'a grant for a branch asks for the tree'
);

# 8 cpus for 10 hours across the start of the second quarter, against 30 core-hours.
subtest 'from Slurm' => sub {
    my $site = mock_slurm('site');
    local $ENV{PATH} = "$site:$ENV{PATH}";
    write_file('site/sshare.psv', 'Account|User|RawShares|GrpTRESMins', 'root|||', ' lab||1|cpu=1800', '  lab|ann|1|');
    write_file('site/qos.psv',    'Name|Priority|UsageFactor',          'normal|0|1.000000');
    write_file('site/sacct.psv',  'JobID|User|Account|State|Start|End|Elapsed|Timelimit|AllocCPUS',
        '1|ann|lab|COMPLETED|2026-03-31T20:00:00|2026-04-01T06:00:00|10:00:00|12:00:00|8');

    my $under = sub {
        my ($half_life, $reset, @options) = @_;
        write_file('site/scontrol-config.txt', 'PrivateData = none', "PriorityDecayHalfLife = $half_life", "PriorityUsageResetPeriod = $reset");
        return join "\n", @{ seen('name,granted,used,runs_out,valid_from,valid_to', qw(budget --slurm --now 2026-04-15 --lookback 1d --under lab), @options) };
    };
    my $asked  = sub { (read_file("$site/calls") =~ /^sacct .* -S (.*)/mg)[-1] };
    my @yearly = grants('yearly', 'share,amount,from,to', 'lab,1,2025-01-01,2025-12-31', 'lab,100,2026-01-01,2026-12-31');

    is($under->(qw(00:00:00 QUARTERLY)), 'lab,30,48,2026-04-01 03:45:00+00,2026-04-01 00:00:00+00,2026-07-01 00:00:00+00',
        'GrpTRESMins counts from the last reset');
    is($asked->(), '2026-04-01T00:00:00 -E 2026-04-15T00:00:00', '... and sacct is asked for that');
    is($under->(qw(00:00:00 WEEKLY)), 'lab,30,0,,2026-04-12 00:00:00+00,2026-04-19 00:00:00+00', "Slurm's weeks begin on Sunday");
    is($under->(qw(00:00:00 NONE)),   'lab,30,80,2026-03-31 23:45:00+00,,',                      'without a reset it counts all jobs');
    like($under->(qw(7-00:00:00 NONE)), qr/\Alab,30,20[.].*\z/, 'after two half-lives, about a quarter of them');
    is($asked->(), '2025-09-17T00:00:00 -E 2026-04-15T00:00:00', '... and sacct is asked for 30 half-lives');
    is($under->(qw(7-00:00:00 NONE), @yearly), 'lab,100,80,,2026-01-01 00:00:00+00,2027-01-01 00:00:00+00', 'a file goes before GrpTRESMins');
    is($asked->(), '2026-01-01T00:00:00 -E 2026-04-15T00:00:00', "... and last year's grant needs no jobs");
    is(cells('name,used', 'budget', '--jobs', "$site/sacct.psv", @yearly, qw(--now 2026-04-15))->[0],
        'lab,80', 'without a tree, an account pays for its users');

    write_file('site/time.txt',   '1776211200');
    write_file('site/window.txt', '1774915200 1776211200');
    is_deeply(seen('name,used', 'budget', '--site', $site, @yearly, qw(--under lab)),
        [ 'lab,80', 'warning: the jobs do not cover the time of the grants: they are known only from 2026-03-31 00:00:00+00' ],
        'a snapshot that begins too late is told');
};

done_testing();
