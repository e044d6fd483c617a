#!/usr/bin/perl
# Odd rows in files of jobs: each gives the right figure, or a message with its file, line and cause.
use strict;
use warnings;

use Test::More;

use Fairshare::Command qw(at_present fault in_november printed seen told uses);
use Fairshare::Test    qw(output read_file refuses scratch sql write_bytes write_file);

my @tree = ('--shares', fault('tree.psv'));
my @ab   = ('--shares', fault('ab.csv'));

sub jobs {
    my @file = @_;
    return ('--jobs', write_file(@file));
}

sub faulty {
    my ($name) = @_;
    return ('--jobs', fault($name));
}

subtest 'rows of one job count once, as the one that is furthest along' => sub {
    my $header = 'JobID|User|Account|State|AllocCPUS';

    is_deeply(at_present(faulty('joined-array.psv')), ['soil/quin=0+2'], 'an array in two exports has the fewer tasks');
    is_deeply(
        at_present(jobs('cancelled', 'JobID|User|Account|State|Submit|ReqTRES', '7|quin|soil|CANCELLED by 0|2026-11-02T08:00:00|cpu=4',
            '7|quin|soil|PENDING|2026-11-02T08:00:00|cpu=4', '8|olga|marine|PENDING|2026-11-02T08:00:00|cpu=1')),
        ['marine/olga=0+1'], 'a cancelled job does not wait again');
    is_deeply(at_present(jobs('repeated', $header, ('7|quin|soil|RUNNING|4') x 2)), ['soil/quin=4'], 'a row is known again without Submit');
    is_deeply(at_present('--jobs', write_bytes('cut', "$header\n7|quin|soil|RUNNING|128\n7|quin|soil|RUNNING|1")),
        [ 'soil/quin=128', 'warning: cut, line 3: the file stops here with no line end, so job 7 may be cut short; it replaces no other row of that job' ],
        'a last line that was cut replaces nothing');

    my @nodes = jobs('nodes.csv', 'id,share,cpus,submitted,start,end', '1,soil,32,2026-11-02,2026-11-02 00:00,2026-11-02 01:00',
        '1,soil,16,2026-11-02,2026-11-02 00:00,2026-11-02 01:00', '1,soil,8,2026-11-02,2026-11-02 00:00,2026-11-02 10:00');
    is_deeply(at_present(qw(--period all), @nodes),                        ['soil=128'], "but a file's rows may be one job's nodes");
    is_deeply(at_present(qw(--period all --jobs), \read_file($nodes[1]), $nodes[1]), ['soil=128'], '... which pair off with those of another export');

    # squeue's %A is an array task's raw id, under the heading of %i.
    my @arrays = map { 10 * $_ + 1 } 0 .. 19_999;
    my $tasks  = write_file('tasks', 'JobID|JobIDRaw|Account|State|Submit|AllocCPUS', map { "${_}_3|" . ($_ + 3) . '|soil|RUNNING|1767258000|1' } @arrays);
    my $raw    = write_file('raw',   'JOBID|ACCOUNT|STATE|SUBMIT_TIME|CPUS',          map { ($_ + 3) . '|soil|RUNNING|1767258000|1' } @arrays);
    is_deeply(at_present('--jobs', $tasks, $raw), ['soil=20000'], 'a task is known by either of its ids, in many batches');
};

is_deeply(
    at_present(faulty('version-column.csv')),
    [
        'error: version-column.csv, line 2, column start: "01/02/2026 10:00" may have the day or the month first',
        'hint: Say which with --dates dmy or --dates mdy.', 'exit 2',
    ],
    'only columns of times show the order of dates'
);
is_deeply(in_november(faulty('dates-dotted.psv')), [qw(marine/olga=20 soil/quin=4)], 'dates may have dots');

# The second job waits for the first, which runs 80 s: from 5 s, and in the file with fractions from 4 s.
my @replay = ('policy,jobs,max_wait', qw(replay --policies fcfs));
is_deeply(seen(@replay, jobs('arrival', 'id,arrival,runtime,cpus', '1,0,80,1', '2,5,10,1'), qw(--column submitted=arrival --cpus 1)),
    ['fcfs,2,75'], 'a submission may be at 0, under another heading');
is_deeply(seen(@replay, faulty('fractional-submit.csv'), qw(--cpus 2)), ['fcfs,2,76'], 'seconds may have fractions');
is_deeply(at_present(faulty('heading-newline.csv')),                    ['marine=1'],  'a heading may have two lines');

my @qos = jobs('qos', 'JobID|JobIDRaw|User|Account|QOS|WCKey|State|Submit|AllocCPUS',
    '1|1|olga|marine|a|b|RUNNING|2026-11-02T08:00:00|8', '2|2|quin|soil|b|a|RUNNING|2026-11-02T08:00:00|2');
output('load', $qos[1]);
is_deeply(uses(@ab, qw(--column share=qos)),         [qw(a=8 b=2)], "a loaded table's QOS may be the share");
is_deeply(uses(@ab, qw(--column share=qos), @qos),   [qw(a=8 b=2)], "so may the file's");
is_deeply(uses(@ab, qw(--column share=wckey), @qos), [qw(a=2 b=8)], '... and any other field of it');

my $no_runs = 'warning: the jobs do not seem to cover the period 2026-11: no job has run';
subtest 'what is left out is told' => sub {
    is_deeply(at_present(faulty('amount-missing.csv')),
        [ 'marine=8', 'warning: amount-missing.csv, line 3 and later: 2 jobs left out for lack of an amount' ],
        'jobs without an amount');
    is_deeply(in_november(faulty('steps-only.psv')),
        [ 'warning: steps-only.psv, line 2: no job was found, only steps such as 101.batch', $no_runs ], 'steps without their jobs');
    is_deeply(in_november(faulty('float-ids.psv')),
        [ 'warning: float-ids.psv, line 2: no job was found, only steps such as 101.0', $no_runs ], 'ids that became decimals');
};

subtest "a finished job never runs on to the period's end" => sub {
    my ($header, $row) = split /\n/, read_file(fault('completed-no-end.csv'));

    is_deeply(in_november(faulty('completed-no-end.csv')),
        [ 'warning: completed-no-end.csv, line 2: 1 job left out: over, but with neither an end nor an elapsed time', $no_runs ], 'without an end it is left out');
    is_deeply(in_november(jobs('elapsed', "$header,elapsed", "$row,02:00:00")), ['marine=16'],      'an elapsed time does instead');
    is_deeply(in_november(faulty('start-only.psv')),                            ['marine/olga=16'], 'so does CPUTimeRAW');
    is_deeply(in_november(faulty('running-end-eq-start.psv')),                  ['marine/olga=16'], "a running job's end may be its start");
    is_deeply(in_november(faulty('end-before-start.psv')),
        [ 'marine/olga=16', 'warning: end-before-start.psv, line 3: job 102 ends before it starts, so it counts only for its elapsed time' ],
        'an end before the start gives way to the elapsed time');

    my @endless = ('--shares', write_file('endless_tree', 'name,parent,weight', 'hep,,1'), qw(--jobs-table endless --period 2026-11 --now 2026-12-05));
    sql(<<'SQL');
CREATE TABLE endless AS SELECT 'hep' AS share, 'COMPLETED' AS status, 4 AS cpus, timestamptz '2026-11-01' AS started, NULL::timestamptz AS ended, 7200 AS runtime
SQL
    is(uses(@endless)->[0], 'hep=8', 'in a table it ran for its runtime');
    sql('ALTER TABLE endless ALTER runtime TYPE float8', q{INSERT INTO endless SELECT share, status, cpus, started, ended, unnest('{-1,NaN}'::float8[]) FROM endless});
    is_deeply([ @{ uses(@endless) }[ 0, 1 ] ],
        [ 'hep=8', 'warning: endless: 2 jobs left out: over, but with neither an end nor an elapsed time' ], '... if that is a length of time');
};

subtest 'bytes that are no text, and text that is no table' => sub {
    my $replaced = 'a byte is not UTF-8; it and any later ones are read as U+FFFD';
    my @refusal  = ('hint: If the file has another encoding, name it with --encoding, such as cp1252 or utf-16.', 'exit 2');

    is_deeply(in_november(faulty('latin1-name.psv')),
        [ qw(marine/olga=16 soil/quin=4), "warning: latin1-name.psv, line 2: $replaced" ], "an invalid byte in Slurm's output is replaced");
    is_deeply(at_present(jobs('return', 'JobID|JobName|User|Account|State|AllocCPUS', "1|a\rb|olga|marine|RUNNING|2", "2|gr\xfcn|olga|marine|RUNNING|3")),
        [ 'marine/olga=5', "warning: return, line 3: $replaced" ], 'a carriage return in a name does not move its line');
    is_deeply(at_present(jobs('latin1', 'share,status,amount', 'soil,running,1', "gr\xfcn,running,2")),
        [ 'error: latin1, line 3: the byte 0xfc is not UTF-8', @refusal ], 'an invalid byte in CSV is refused');
    is_deeply(at_present(faulty('nul.csv')), [ 'error: nul.csv, line 2: there is a zero byte (NUL), which UTF-8 text never has', @refusal ], 'so is a zero byte');
    refuses([ 'report', @tree, faulty('snowman.txt') ], 'snowman.txt: no line is a header', 'an odd delimiter is not guessed');
    is_deeply(at_present(faulty('snowman.txt'), '--header', 'JobID,Account,State,AllocCPUS', qw(--executing completed)),
        ['marine=8'], '... unless the columns are named');
    refuses([ 'report', '--shares', fault('sshare-fixed-old.txt'), faulty('held.psv') ],
        'sshare-fixed-old.txt, line 1: this is fixed-width output', "sshare's fixed columns are refused");
};

# A job runs each day, from that day of November until 24 December.
sub last_month_from {
    my ($first) = @_;
    my @days = (map({ sprintf '2026-11-%02d', $_ } $first .. 30), map { sprintf '2026-12-%02d', $_ } 1 .. 24);
    return at_present(qw(--period last-month --now 2026-12-25 --jobs), \join q{}, "share,cores,start,end\n", map { "marine,1,$_ 08:00,$_ 09:00\n" } @days);
}

is_deeply(last_month_from(25), [ 'marine=6', 'warning: the jobs do not seem to cover the period last-month: the first starts at 2026-11-25 08:00' ],
    'an export that begins too late is told');
is_deeply(last_month_from(1), ['marine=30'], '... and one that covers the period is not');

sub starved {
    my @options = @_;
    return [ map { s/ is running.*//r } grep { !/^$|--depth/ } @{ printed('check', @options) } ];
}

subtest 'check finds a share that is starved, and only such a one' => sub {
    my $waiting_for = sub { starved(@ab, qw(--capacity 64 --jobs), \(read_file(fault('held.psv')) =~ s/JobHeldUser/$_[0]/gr)) };

    is_deeply(starved(@tree, jobs('stalled', 'JobID|User|Account|State|ReqTRES', '1|quin|soil|PENDING|cpu=4'), qw(--depth 1)),
        [ 'root', 'exit 1' ], 'the one root of a stalled cluster is');
    is_deeply($waiting_for->($_),         [],                "one that waits for $_ is not") for qw(JobHeldUser JobHeldAdmin Dependency DependencyNeverSatisfied BeginTime);
    is_deeply($waiting_for->('Priority'), [ 'b', 'exit 1' ], 'one that waits for its turn is');
    for my $state (qw(CONFIGURING COMPLETING CF CG)) {
        my @jobs = ('--jobs', write_bytes('squeue', read_file(fault('squeue-configuring.psv')) =~ s/CONFIGURING/$state/gr));
        is_deeply(starved(@tree, @jobs, qw(--capacity 16)), [],                                "one whose job is $state is not");
        is_deeply(at_present(@jobs),                        [qw(marine/olga=8 soil/quin=8+8)], '... since that holds its cpus');
    }

    my $page = output('report', @tree, jobs('blocked.csv', 'share,status,amount,reason', 'marine,running,64,', 'soil,queued,77,Dependency'), qw(--format html));
    like($page, qr{^<tr.*>soil<.*"Queued">77</td>}m, 'on a page a blocked job is queued');
    like($page, qr/No share is starved/,             '... and starves nobody');
};

my @strays = jobs('strays.csv', 'share,status,amount', 'ana,running,4', 'soil,done,1');
subtest 'check is never silent because it understood nothing' => sub {
    is_deeply(printed('check', @tree, jobs('codes.csv', 'share,status,amount', 'marine,going,4', 'soil,due,8', 'soil,done,1')),
        ['warning: no job counts as executing or queued, though some have the status "due". Name it with --executing or --queued.'], 'it may know no status');
    is_deeply(printed('check', @tree, @strays), ['warning: no job that is executing or queued has a share of the tree; one has "ana"'], '... or no share');
    is_deeply(printed('check', @tree, jobs('idle.csv', 'share,status,amount', 'soil,done,1')), [], 'but an idle cluster is well');
};

is_deeply(at_present(@strays, scratch('./strays.csv')), ['ana=4'], 'a file that is named twice counts once');
refuses([ 'report', @strays, '--output', $strays[1] ], 'is an input, and would be overwritten', 'no input is overwritten');

my @flat = ('--shares', write_file('flat', 'name,parent,weight', 'a,,1', 'b,,1'));
my @open = (@flat, jobs('open', 'share,status,cpus,started,ended', 'a,running,10,2020-11-01,', 'b,done,10,2020-11-01,2020-11-03'));

subtest 'a job without an end runs until now, which may not be when the file was made' => sub {
    my $until_now = 'warning: jobs that have no end are counted until now';
    my $over      = sub { uses(@open, qw(--timezone UTC --period), @_) };

    is_deeply($over->(qw(2020-11 --now 2020-11-02)),
        [ qw(a=240 b=480), "$until_now, but others until 2020-11-03 00:00:00+00. End the period now, or give --now the time of the input." ],
        'a file that goes on after --now is told');
    unlike("@{ $over->(qw(2021-01 --now 2020-11-04)) }", qr/but others until/, '... but not if no job does');
    is_deeply($over->(qw(2020-11-01.. --now 2020-11-02)), [qw(a=240 b=240)], '... nor over a period that ends then');
    is_deeply($over->('2020-11'),
        [ qw(a=7200 b=480), "$until_now, though no job has started or ended since 2020-11-03 00:00:00+00. If the input is old, give its time with --now." ],
        'an old file is told');
    is_deeply($over->(qw(2020-11 --now 2020-11-04)), [qw(a=720 b=480)], '... but not with its time');
    is_deeply($over->('2020-11-01'),                 [qw(a=240 b=240)], '... nor over a period that it covers');
};

my @coded = jobs('coded', 'share,status,cpus', 'a,R,32', 'b,PD,8', 'b,RUNNING,1', 'a,Waiting,64', 'a,holding,1');
is_deeply(uses(@flat, @coded), [qw(a=32+64 b=1+8)], "other schedulers' words for running and waiting count, and a site's own do not");
is_deeply(uses(@flat, @coded, '--executing', 'running,waiting', qw(--queued pending)), [qw(a=96 b=1+8)], '... unless the lists say otherwise');
is_deeply(told('fit', @coded, '--nodes', write_file('machine', 'name,cpus,memory', 'n1,64,64G')),
    ['warning: coded, line 6: 1 job left out for a status that is not known. If it waits, name it with --queued.'], '... and so it is in fit');
is_deeply(at_present(jobs('holding.csv', 'share,status,amount', 'soil,configuring,1', 'soil,completing,2'), qw(--queued configuring)),
    ['soil=2+1'], 'only the status that a list names changes its meaning');

my @memory = ('report', @flat, jobs('sized', 'share,status,cpus,memory', 'a,running,1,1G'), qw(--resource memory --capacity));
is_deeply(told(@memory, 'cpu=4,mem=1024'),
    ['warning: --capacity mem=1024 is in MiB, so it is 1 GiB. Add a unit, such as G.'], 'a capacity that seems meant in GiB is told');
is_deeply(told(@memory, $_), [], "... unlike $_") for qw(memory=1G memory=1024000 1024);

my @buckets = ('history', @open, '--period', '2020-11-01..2020-11-01 00:10', '--bucket');
is_deeply(told(@buckets, $_), [ qq{error: --bucket is "$_", which leaves its unit in doubt. Write the word, as in 10min, 7days or 1month.}, 'exit 2' ],
    "a bucket of $_ may be meant longer") for qw(7 1M);
is_deeply(told(@buckets, '1min'), [], '... unlike one of 1min');

done_testing();
