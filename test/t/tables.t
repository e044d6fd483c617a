#!/usr/bin/perl
# The tables that load keeps, and users' own, answer as the files do.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::Test qw(run fairshare output rows column refuses sql scratch write_file read_file);
use Test::More;

my $site = 'test/data/slurm-site';
my ($taken) = read_file("$site/time.txt") =~ /(\d+)/;
my @now = ('--now', sql("SELECT to_timestamp($taken)"));

output('load', '--site', $site);
for my $line ([qw(report --period all)], [qw(report --period all --resource cpu --resource gpu --by partition)], [qw(history --period all)]) {
    is_deeply(rows(@{$line}, @now), rows(@{$line}, '--site', $site), "@{$line}: the loaded nodes are the capacity");
}
is(column(rows('report'), 'pledged')->{root}, 264, 'the present is set against all 264 cores');
output(qw(load --jobs-table exported), "$site/sacct.psv");
is(column(rows(qw(report --jobs-table exported)), 'pledged')->{root}, 264, '... also of an export');
is(column(rows(qw(report --jobs-table exported --unit slots)), 'pledged')->{root}, 96, '... but not amounts of another unit');
is_deeply([ map { $_->{name} } @{ rows('check') } ], [ map { $_->{name} } @{ rows('check', '--site', $site) } ], 'check names the same shares');

my @nodes = ('name,cpus,memory_gb,gpus,partitions', 'c1,32,128,0,batch', '"g""1",64,512,4,"batch,gpu"');
my @jobs  = ('id,share,status,cpus,gpus,partition', '1,a,running,4,0,batch', '2,b,pending,8,2,gpu', '3,b,pending,8,5,gpu');
my @files = ('--nodes', write_file('nodes.csv', @nodes), '--jobs', write_file('jobs.csv', @jobs), '--shares', write_file('shares.csv', 'name,parent,weight', 'a,,1', 'b,,1'));
sql(
    'DROP TABLE jobs, nodes, shares, shares_history',
    'CREATE TABLE nodes (name text, cpus integer, memory_gb numeric, gpus integer, partitions text[])',
    q{INSERT INTO nodes VALUES ('c1', 32, 128, 0, '{batch}'), ('g"1', 64, 512, 4, '{batch,gpu}')},
    'CREATE TABLE jobs (id integer, share text, status text, cpus integer, gpus integer, partition text)',
    "\\copy jobs FROM '$files[3]' (FORMAT csv, HEADER)",
    'CREATE TABLE shares (name text, parent text, weight float8)',
    "\\copy shares FROM '$files[5]' (FORMAT csv, HEADER)"
);
is(column(rows('report'), 'pledged')->{a}, 48, 'a plain table of nodes is the capacity');
is_deeply(rows(qw(report --resource cpu --resource gpu --by partition)), rows(qw(report --resource cpu --resource gpu --by partition), @files), '... as its file is');
is_deeply([ map { "$_->{job_id} $_->{stopped_by}" } @{ rows('fit') } ], ['3 gpu'], '... and serves fit');

sql(q{UPDATE nodes SET partitions = '{Batch}' WHERE name = 'c1'});
like(fairshare(@{$_})->{err}, qr/"Batch" and "batch"/, "@{$_}: both spellings of a partition are named")
    for [qw(report --by partition)], [qw(check --partition batch)], ['fit'], ['queue'];
unlike(fairshare('report')->{err}, qr/Batch/, '... but not where partitions do not matter');

sql('DROP TABLE nodes', q{CREATE TABLE nodes AS SELECT 1 AS id, 'leaf' AS kind});
is(column(rows('report'), 'pledged')->{a}, 2, 'a table "nodes" that is about something else is left alone');

refuses([ 'report', '--column', "$_=share", qw(--resource gpu) ], qr/jobs, job 1, column "share": /, "text is no $_")
    for qw(job_gpus allocation);
refuses([qw(report --column amount=share)], qr/jobs, job 1, column "share": "a" is not a number/, 'text is no amount');
refuses([qw(report --column weight=name)],  qr/shares, row 1, column name: "a" is not a number/, '... and no weight');

my @runs   = ('--jobs',   write_file('runs.csv', 'share,cpus,started,ended', 'a,4,2026-11-01,2026-11-02'));
my @grants = ('--grants', write_file('grants.csv', 'share,amount', 'a,50'));
for (
    [ now      => 'infinity',      'report', '--period', '30d' ],
    [ now      => '4000-01-01 BC', 'budget', @grants ],
    [ lookback => '9000years',     'budget', @grants ],
    [ before   => '9000years',     'budget', @grants ],
    [ bucket   => '0days',         'history' ],
    [ bucket   => '900000years',   'history' ],
    [ capacity => '1e999',         'report' ],
    )
{
    my ($name, $value, @line) = @{$_};
    refuses([ @line, @runs, "--$name", $value ], qr/--$name is "\Q$value\E"/, "--$name $value is refused by name");
}

# An alert ends only when jobs show that it has.
my $heading = 'share,status,amount,started,ended';
for (
    [ [qw(check --capacity 100)], [ 'a,running,100,,', 'b,queued,100,,' ], ['a,running,100,,'], [], ['a,busy,1,,'], ['x,running,1,,'] ],
    [ [ 'budget', @grants, qw(--before 30d --now 2026-11-03) ], ['a,completed,4,2026-11-01,2026-11-02'], ['b,completed,4,2026-11-01,2026-11-02'], [] ],
    )
{
    my ($line, $bad, $good, @blind) = @{$_};
    my $state = scratch("$line->[0].state");
    my $ask   = sub { fairshare(@{$line}, '--state', $state, '--jobs', write_file('export.csv', $heading, @{ $_[0] })) };
    is($ask->($bad)->{status}, 1, "$line->[0] raises an alert");
    my $kept = read_file($state);
    for my $rows (@blind) {
        my $result = $ask->($rows);
        is_deeply([ @{$result}{qw(status out)}, read_file($state) ], [ 2, q{}, $kept ], "... which [@{$rows}] does not end");
    }
    like($ask->($good)->{out}, qr/any more/, '... and other jobs do');
}

# A Slurm whose sacct heeds -S, with jobs that ended 9 and 5 days ago.
my $day    = 86_400;
my $time   = time;
my $fields = 'JobID|JobIDRaw|User|Account|State|Submit|Start|End|Elapsed|AllocCPUS';
my ($began, $ended, $later) = map { $time - $_ * $day } 10, 9, 5;
mkdir scratch('slurm') or BAIL_OUT('no folder');
run('sh', '-c', '. test/slurm/mock.sh && mock_slurm "$1"', 'sh', scratch('slurm'));
write_file("slurm/$_") for qw(scontrol-nodes.txt scontrol-partitions.txt scontrol-jobs-detail.txt sshare.psv assoc.psv qos.psv);
write_file('slurm/sacct.psv', $fields, "1|1|u|a|COMPLETED|$began|$began|$ended|1-00:00:00|4", "2|2|u|a|COMPLETED|$later|$later|@{[ $later + 60 ]}|00:01:00|4");
write_file('slurm/sacct.psv.sh',
    q{from=$(date -u +%s -d "$(sed -n 's/^sacct .* -S \([^ ]*\).*/\1/p' "${1%/*}/calls" | tail -n 1)")},
    q{awk -F '|' -v from="$from" 'NR == 1 || $8 >= from' "$1"});
local $ENV{PATH} = scratch('slurm') . ":$ENV{PATH}";
my @load = qw(load --jobs-table past --nodes-table machines);
output(@load, qw(--slurm --period 2d));
is(sql('SELECT count(*) FROM past'), 0, 'a first load takes its period');
output(qw(load --jobs-table past), write_file('first.psv', $fields, "1|1|u|a|RUNNING|$began|$began|Unknown|01:00:00|4"));
output(@load, qw(--slurm --period 2d));
is(sql(q{SELECT string_agg(state, ' ' ORDER BY raw_id) FROM past}), 'COMPLETED COMPLETED', 'a later one reaches back to the last');

output(qw(load --jobs-table early --nodes-table machines --period 2020 --site), $site);
is(sql('SELECT count(*) FROM early'), 0, 'of a snapshot, only the period is loaded');
output(qw(load --jobs-table early --nodes-table machines --period 2d --site), $site);
is(sql('SELECT count(*) FROM early'), 66, '... and all of that');

done_testing();
