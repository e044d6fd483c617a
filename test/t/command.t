#!/usr/bin/perl
# The command, used as an operator would: a little of everything.
use strict;
use warnings;

use JSON::PP qw(decode_json);
use Test::More;

use Fairshare::Command qw(cells messages picked printed);
use Fairshare::Test    qw(column csv_rows fairshare output read_file refuses rows run scratch sql write_bytes write_file);

my $slurm  = 'test/data/slurm';
my @shares = qw(--shares docs/sample/shares.csv);
my @jobs   = qw(--jobs docs/sample/jobs.csv);
my ($shares, $jobs) = map { read_file($_->[1]) } \@shares, \@jobs;

sub executing {
    my @options = @_;
    return column(rows('report', @options), 'executing');
}

my ($program) = grep { -x } map { "$_/fairshare" } split /:/, $ENV{PATH};
my $alone     = run(qw(env -i), $program, 'report', @shares, '--jobs', \$jobs, qw(--capacity 2000 --format csv));
is_deeply([ picked('percent,executing,queued,pledged', grep { $_->{name} eq 'science' } @{ csv_rows($alone->{out}) }) ],
    ['60,672,736,1200'], "files need no database, even in cron's empty environment");

my $odd_table = q{it's; $(date)};
sql(qq{CREATE TABLE "$odd_table" ("Sha""re" text, state text, "how many" int)}, qq{\\copy "$odd_table" FROM '$jobs[1]' CSV HEADER},
    'CREATE TABLE shares (name text, parent text, weight int)',               qq{\\copy shares FROM '$shares[1]' CSV HEADER});
my $clean = output('report', @shares, @jobs, qw(--format csv));
{
    local $ENV{PGOPTIONS} = '-c default_transaction_read_only=on';
    is(output(qw(report --format csv --jobs-table), $odd_table, '--column', 'share=Sha"re', '--column', 'amount=how many'),
        $clean, 'tables with awkward names give the same report, and are only read');
}

subtest 'CSV as people save it' => sub {
    my (undef, @rows) = map { tr/,/;/r . ",0;x\r\n" } split /\n/, $shares;
    splice @rows, 2, 0, ";;;\r\n";
    my %saved = (
        'a title, a BOM, CRLF, semicolons, decimal commas, an extra column and an empty row' =>
            join(q{}, "\xef\xbb\xbfShares, 2026\r\n\r\nName;PARENT; Weight ;x\r\n", @rows),
        'tabs'                => $shares =~ tr/,/\t/r,
        'quotes and bare CRs' => join(q{}, map { q{"} . s/,/","/gr . qq{"\r} } split /\n/, $shares),
    );
    is(output('report', '--shares', write_bytes('saved.csv', $saved{$_}), @jobs, qw(--format csv)), $clean, "$_ change nothing")
        for sort keys %saved;

    my @thousands = ('report', @jobs, '--shares', write_file('thousands.csv', 'name,parent,weight', 'a,,"1,500"', 'b,,500'));
    refuses(\@thousands, 'line 2, column weight: "1,500" may have decimals or thousands', 'a number that reads in two ways is refused');
    is(column(rows(@thousands, qw(--decimal point)), 'percent')->{a}, 75, '... until --decimal says which');

    my @dated = ('--jobs', write_file('dated.csv', 'share,start,end,cores', 'hep,01/02/2026 10:00,01/02/2026 12:00,3'));
    refuses([ 'report', @dated ], 'may have the day or the month first', 'so is such a date');
    is(executing(@dated, qw(--dates dmy --period last-month --now 2026-03-09))->{hep}, 6, '... until --dates says which');

    my $history = fairshare('history', @dated, qw(--dates dmy --period 2026-02-01 --capacity 1 --format csv));
    is_deeply([ picked('bucket,parent,depth,used,pledged', grep { $_->{name} eq 'hep' } @{ csv_rows($history->{out}) }) ],
        ['2026-02-01 00:00:00+00,physics,3,6,7.2'], '... for history too');
    is($history->{err}, "fairshare: warning: the jobs do not seem to cover the period 2026-02-01: the first starts at 2026-02-01 10:00\n",
        '... which warns that the jobs begin late');

    refuses([ 'report', @jobs, '--shares', write_bytes('total.csv', $shares, "Total,,110\n") ],
        'line 11: the last row looks like a total', 'a row of totals is no share');
    refuses([ 'report', '--jobs', write_file('short.csv', 'share,status,amount', 'hep,running,1', 'hep,running') ],
        'line 3: there are 2 fields', 'a short row is refused');
    is(executing('--jobs', write_file('inches.csv', 'JobID,Account,Status,Cores,Note', '1,hep,running,4,5" disk', '2,hep,running,2,3" sum'))->{hep},
        6, 'a column JobID may be in CSV, and a quote inside a field is text');
};

my @open = ('share,cores,start,end', 'hep,1,01/12/2026,', 'b,0,01/12/2026,13/12/2026');
my $open = rows('report', '--jobs', write_file('open.csv', @open), qw(--period 2026-12 --now 2026-12-21 --capacity 2));
is_deeply([ picked('executing,pledged', grep { $_->{name} eq 'hep' } @{$open}) ], ['480,288'], 'a period that is not over ends now');
refuses([ 'report', '--jobs', write_file('open.csv', @open, 'a,1,2026-12-20,2026-10-20'), qw(--period 2026-11) ],
    'before its start', 'a run that ends before it starts is never dropped');

subtest 'names stay text in every format, and so does that of a file' => sub {
    my $odd  = write_file(q{it's $(date).csv}, 'name,parent,weight', '<img src=x>,,1', '=1+1,,1', q{it's,,1}, '$(date),,1', '"a""b\",,1');
    my %text = map { $_ => output('report', '--shares', $odd, @jobs, '--format', $_) } qw(text csv json html prometheus);

    is(scalar(grep { /\$[(]date[)]/ } split /\n/, $text{text}), 2, 'text has the name in its table and its chart');
    like($text{csv}, qr/^'=1[+]1,/m, 'CSV has no formula');
    is_deeply([ map { $_->{name} } grep { $_->{kind} eq 'leaf' } @{ decode_json($text{json}) } ],
        [ '$(date)', '<img src=x>', '=1+1', 'a"b\\', q{it's} ], 'JSON has each name as it is');
    unlike($text{html}, qr/<img/, 'a page has no markup of theirs');
    is_deeply([ grep { /percent[{]share="a\\/ } split /\n/, $text{prometheus} ],
        ['fairshare_percent{share="a\"b\\\\",parent="",depth="1"} 20'], 'a label is escaped');
};

subtest "Slurm's exports" => sub {
    my @tree  = ('Account|User|Partition|RawShares', 'lab|||1', ' lab|ana|gpu|1', ' lab|ana||1');
    my @sacct = ('JobID|User|Account|Partition|State|AllocCPUS',
        '1|ana|lab|gpu|RUNNING|1', '2|ana|lab|cpu|RUNNING|2', '3|ben|lab|gpu|RUNNING|4', '4_[1-5]|ana|lab|cpu|PENDING|2');
    my $sacct = write_file('sacct', @sacct);

    is_deeply([ grep { /^lab/ } @{ cells('name,executing,queued', 'report', '--shares', write_file('tree', @tree), '--jobs', $sacct) } ],
        [ 'lab,7,10', 'lab/ana,2,10', 'lab/ana/gpu,1,0' ], 'a job goes to its user in its partition, else its user, else its account');

    # ken ran 4 cpus for 10 s, and 2 for 17 s with a suspension in between.
    my $december = fairshare('report', '--shares', "$slurm/assoc.psv", '--jobs', "$slurm/sacct-X.psv", qw(--period 2026-12 --format csv));
    is(sprintf('%.6g', 3600 * column(csv_rows($december->{out}), 'executing')->{'chem/ken'}), 74, 'a suspension does not count');
    is_deeply([ messages($december) ], ['warning: the jobs do not seem to cover the period 2026-12: the first starts at 2026-12-25 11:48'],
        'an export that begins late is told');

    is(executing('--shares', write_bytes('saved', map { tr/|/;/r . "\r" } @tree), '--jobs', $sacct)->{lab},
        7, "sshare's output may have semicolons and bare CRs");
    is(executing('--shares', "$slurm/assoc.psv", '--jobs', write_bytes('twice', read_file("$slurm/sacct-X.psv") x 2))->{root},
        40, 'exports that were joined count once');
    refuses([ 'report', '--jobs', $sacct, qw(--period all) ], 'in sacct, Start and End', 'a period names the fields that it lacks');
    refuses([ 'check', '--jobs', write_file('stateless', map { s/[|](?:State|RUNNING|PENDING)//r } @sacct) ], 'in sacct, State', 'so does check');
};

subtest 'check speaks only when the starved shares change' => sub {
    my @check = ('check', @shares, @jobs, qw(--capacity 1000));
    my @state = ('--state', scratch('state'));
    my @mild  = qw(--fraction 0.1);

    is_deeply(printed(@check, @mild), [], 'it is silent when all is well');
    is_deeply(printed(@check, @state), [ 'astro is running 32 of the 108 it is entitled to (30%), with 192 queued.', 'exit 1' ], 'it names a starved share');
    is_deeply(printed(@check, @state),        ['exit 1'],                        '... once');
    is_deeply(printed(@check, @state, @mild), ['No share is starved any more.'], 'it tells of the recovery');
    is_deeply(printed(@check, @state, @mild), [],                                '... once');

    sql(q{CREATE VIEW stalled AS SELECT 'hep' AS share, 'pending' AS status, 4 AS cores, gen_random_uuid() AS id});
    like(output(qw(check --jobs-table stalled)), qr/\Ascience is running 0.*\n\z/, 'a stalled cluster is starved too');
};

subtest 'any failure exits 2' => sub {
    my $report = write_file('report', 'old');

    refuses([ qw(check --jobs-table nothing --output), $report ], 'no table or view "nothing"', 'a table that is missing');
    is(read_file($report), "old\n", '... leaves the old output as it was');
    output('report', @shares, @jobs, qw(--format csv --output), $report);
    is(read_file($report), $clean, '... which a success replaces');
    refuses([qw(report --colour red)],                                        'unknown option --colour', 'an unknown option');
    refuses([ 'report', '--jobs', scratch('none') ],                          'cannot read the file',    'a file that is missing');
    refuses([ 'report', '--jobs', "$slurm/sacct-X.psv", qw(--period someday) ], 'not like last-month',     'a period that is none');
    refuses([qw(check -d no_such_database)],                                  'does not exist',          'a database that is missing');
    refuses([ 'load', "$slurm/sacct-default.txt" ],                           'use -P',                  "sacct's fixed columns");
};

subtest 'load' => sub {
    my ($export, $duplicates) = map { read_file("$slurm/$_.psv") } qw(sacct-X sacct-X-duplicates);
    my $later = $export =~ s{^(28[|].*)}{$1 =~ s/RUNNING/COMPLETED/r =~ s/Unknown/2026-12-25T12:00:00/r}mer;

    output('load', \$_) for $export, $later, $duplicates, $export;
    is(sql('SELECT count(*), min(state) FILTER (WHERE raw_id = 28) FROM jobs'), '52|COMPLETED',
        'overlapping exports update and never double, with or without a cluster, in either order');
    output('load', \($duplicates =~ s/sitea$/siteb/mgr));
    is(sql('SELECT count(*) FROM jobs', q{DELETE FROM jobs WHERE cluster = 'siteb'}), 104, "a second cluster's jobs are others");

    output(qw(load --jobs-table arrays), \"JobID|JobIDRaw|State|Submit\n9_[$_]|9|PENDING|1767258000\n") for qw(8-9 0-9);
    is(sql('SELECT tasks FROM arrays'), 2, 'an older export of an array changes nothing');

    my @long = ('JobID|JobName|Submit', map { sprintf '%d|%0150d%s|1767258000', $_, $_, $_ % 3 ? q{} : "\n\\." } 1 .. 30_000);
    local $ENV{FILE} = write_file('long', @long);
    output(qw(load --jobs-table long), $ENV{FILE});
    is(sql(q{SELECT count(*), count(*) FILTER (WHERE right(name, 3) = E'\n\\\\.') FROM long}), '30000|10000',
        'a file of several chunks keeps names whole at their edges');
    like(run('script', '-qec', 'fairshare load --jobs-table long "$FILE"', '/dev/null')->{out},
        qr/reading long.*0 jobs added or updated in long/, 'a terminal shows the progress, and the outcome');
    refuses([ qw(load --jobs-table longer), write_file('long', @long, '1|x|never') ], 'line 40002: Submit is "never"', 'a bad line is named');
    is(sql(q{SELECT to_regclass('longer')}), q{}, '... and nothing is loaded');
};

# The third job fills the gap under easy and waits 20 s under fcfs; the second waits 10 s.
subtest 'replay' => sub {
    my $three = write_file('three.csv', 'job_id,submit,runtime,cpus', '1,0,10,3', '2,0,0-00:00:10,4', '3,0,5,1');
    is_deeply(cells('policy,jobs,mean_wait,max_wait', 'replay', '--jobs', $three, '--policies', 'fcfs,easy', qw(--cpus 4)),
        [ 'fcfs,3,10,20', 'easy,3,3.3333333333333335,10' ], 'easy fills the gap, and fcfs does not');

    my $log = write_file('swf', '; MaxProcs: 4',
        '1 0 0 10 3 -1 -1 3 10 -1 1 1 1 -1 -1 -1 -1 -1', '2 0 0 10 4 -1 -1 4 10 -1 1 2 1 -1 -1 -1 -1 -1', '3 0 0 5 1 -1 -1 1 10 -1 1 3 1 -1 -1 -1 -1 -1');
    like(output('replay', '--jobs', $log, qw(--format prometheus)), qr/^fairshare_replay_max_wait[{]policy="fcfs"[}] 20$/m, 'an SWF log gives its cpus');

    my $left_out = 'jobs left out: never ran, not over, or with no runtime';
    my $gpus     = '3 jobs with GPUs, which a replay by processors ignores, so its waits may be far too short. Replay on nodes instead, with --nodes FILE.';
    my $of_table = fairshare(qw(replay --cpus 64 --format json --shares), "$slurm/assoc.psv");
    is(scalar(grep { exists $_->{mean_wait} } @{ decode_json($of_table->{out}) }), 4, 'a table is replayed in fair-share order, under each policy');
    is_deeply([ messages($of_table) ], [ "warning: jobs: 23 $left_out", "warning: jobs: $gpus" ], '... and what is left out is told');

    my $page = fairshare(qw(replay --cpus 16 --format html --jobs), "$slurm/sacct-X.psv");
    is(scalar(() = $page->{out} =~ /^<tr><td>/mg), 10, 'a page has the rows of the policies');
    is_deeply([ messages($page) ], [ "warning: $slurm/sacct-X.psv, line 28 and later: 24 $left_out", "warning: $slurm/sacct-X.psv, line 10 and later: $gpus" ],
        '... and what is left out of a file is told with its line');
    refuses([qw(replay --cpus 4 --policies magic)], 'unknown policy "magic" (valid: fcfs, easy', 'an unknown policy is refused with the known ones');
};

done_testing();
