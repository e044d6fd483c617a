#!/usr/bin/perl
# What a job's row means where its times, its status or its amounts mislead: the same in a table and in a file.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(csv_rows fairshare refuses rows sql write_file);

my @november = qw(--period 2026-11 --now 2026-12-01 --timezone UTC);
my $count    = 0;

# The same rows as a file and as a table, whose columns are given as in CREATE TABLE.
sub sources {
    my ($columns, @rows) = @_;
    my $name = 'own' . ++$count;
    my $file = write_file("$name.csv", $columns =~ s/(\w+) \w+(,|\z) ?/$1$2/gr, @rows);
    sql("CREATE TABLE $name ($columns)", q{SET timezone = 'UTC'}, "\\copy $name FROM '$file' (FORMAT csv, HEADER)");
    return [ '--jobs', $file ], [ '--jobs-table', $name ];
}

# Tests that each source gives these values in its first row.
sub gives {
    my ($sources, $arguments, $expected, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    for my $source (@{$sources}) {
        my $row = rows(@{$arguments}, @{$source})->[0];
        is_deeply({ map { $_ => $row->{$_} } keys %{$expected} }, $expected, "$name, $source->[0]");
    }
    return;
}

sql(q{CREATE TABLE shares (name, parent, weight) AS VALUES ('a', NULL, 1)},
    q{CREATE TABLE nodes (name, cpus, memory, gpus, gpu_type) AS VALUES ('n1', 16, '64G', 2, 'a100')});

my $job = 'job_id int, share text, state text, cpus int';
my $run = 'started_at timestamptz, finished_at timestamptz';
my $all = "$job, submitted_at timestamptz, $run";

subtest 'rows that share an id' => sub {
    for my $case ([ COMPLETED => 5400 ], [ FAILED => 5400 ], [ REQUEUED => 1800 ], [ q{} => 1800 ]) {
        my ($state, $mean) = @{$case};
        my @tasks = sources($all, "7,a,$state,1,2026-11-01,2026-11-01 01:00,2026-11-01 02:00", '7,a,COMPLETED,1,2026-11-01,2026-11-01 02:00,2026-11-01 03:00');
        gives(\@tasks, [ 'waits', @november ], { jobs => 2, mean_wait => $mean }, "after '$state'");
        gives(\@tasks, [qw(replay --cpus 1)], { observed_mean_wait => $mean }, '... as a replay observes') if $state eq 'COMPLETED';
    }
};

subtest 'an end that is yet to be' => sub {
    my @now = qw(--now 2026-11-02 --timezone UTC);
    for my $end (qw(2026-11-08 9999-12-31)) {
        my @running = sources("$job, $run", "1,a,RUNNING,4,2026-11-01,$end");
        gives(\@running, [ qw(report --capacity 10 --period), $_, @now ], { executing => 96, pledged => 240 }, "$end in $_") for qw(2026-11 all);
    }
    gives([ sources("$job, $run", '1,a,COMPLETED,4,2026-11-01,2026-11-08') ], [ qw(report --period 2026-11), @now ], { executing => 672 }, 'a run that is over counts whole');

    my $sacct = write_file('projected.psv', 'JobID|Account|State|AllocCPUS|Start|End|Elapsed', '1|a|RUNNING|4|2026-11-01T00:00:00|2026-11-08T00:00:00|1-00:00:00');
    gives([ [ '--jobs', $sacct ] ], [ qw(report --capacity 10 --period 2026-11), @now ], { executing => 96, pledged => 240 }, 'beside an elapsed time');

    my $query = q{SELECT executing FROM fairshare_report('many', period => '2026-11', options => '{"now": "2026-11-02", "timezone": "UTC"}')};
    is(
        sql(q{CREATE TABLE many AS SELECT 'a' AS share, 'R' AS state, 1 AS cpus, timestamptz '2026-11-01Z' AS started,
                  timestamptz '2026-11-08Z' AS ended FROM generate_series(1, 1000)},
            'SET parallel_setup_cost = 0', 'SET parallel_tuple_cost = 0', 'SET min_parallel_table_scan_size = 0',
            'SET parallel_leader_participation = off', $query),
        24_000, 'in parallel workers');
    is(sql(q{SELECT job_ended('RUNNING', '2026-11-01Z', '2026-11-08Z', NULL, '2026-11-02Z') = '2026-11-02Z'}), 't', 'in the parts');
};

subtest 'a job that never left the queue' => sub {
    my $ran   = '2,a,COMPLETED,1,2026-11-01,2026-11-01,2026-11-01 01:00';
    my $times = '1,2026-11-01,2026-11-03,2026-11-03';
    for my $case (
        [ 'nodelist text',  'CANCELLED by 5', 'None assigned', 0 ],
        [ 'nodelist text',  'FAILED',         'None assigned', 0 ],
        [ 'nodelist text',  'CANCELLED',      'n1',            86_400 ],
        [ 'alloctres text', 'CANCELLED',      'cpu=1',         86_400 ],
        [ 'nodes int',      'CANCELLED+',     1,               0 ],
        [ 'remark text',    'COMPLETED',      q{},             86_400 ],
        )
    {
        my ($column, $state, $cell, $mean) = @{$case};
        my @sources = sources("$all, $column", "1,a,$state,$times,$cell", "$ran,");
        gives(\@sources, [ 'waits', @november ], { jobs => $mean ? 2 : 1, mean_wait => $mean }, "$state with '$cell'");
        gives(\@sources, [qw(replay --cpus 1)], { jobs => 1, observed_mean_wait => 0 }, '... and in a replay') if $mean == 0;
    }
};

subtest 'the hour when the clocks go back' => sub {
    my @chicago = qw(--now 2026-12-01 --timezone America/Chicago --period);
    for my $type (qw(timestamp text)) {
        my $columns = "$job, submitted_at $type, started_at $type, ended_at $type";
        my @across  = sources($columns, '1,a,COMPLETED,6,2026-11-01 01:45,2026-11-01 01:50,2026-11-01 01:10');
        gives(\@across, [ 'report', @chicago, '2026-11' ],                         { executing => 2 },   "a run of 20 minutes, as $type");
        gives(\@across, [ 'report', @chicago, '2026-11-01..2026-11-01 06:55+00' ], { executing => 0.5 }, '... in a period that ends within it');
        gives(\@across, [ 'waits',  @chicago, '2026-11' ],                         { mean_wait => 300 }, '... and its wait');
        gives([ sources($columns, '1,a,COMPLETED,6,2026-11-01 01:50,2026-11-01 01:10,2026-11-01 03:00') ],
            [ 'waits', @chicago, '2026-11' ], { mean_wait => 1200 }, 'a wait across it');
    }
    refuses([ 'report', @chicago, '2026-11', @{$_} ], 'before its start', 'times with an offset have one reading')
        for sources("$job, $run", '1,a,COMPLETED,6,2026-11-01 07:50+00,2026-11-01 07:10+00');
};

subtest 'what is to come' => sub {
    my @deferred = sources("$job, submitted_at timestamptz, eligible timestamptz, time_limit int", '1,a,PENDING,1,2026-11-01,2026-11-03,3600');
    for my $source (@deferred) {
        my $row = rows(qw(queue --nodes-table nodes --now 2026-11-02 --timezone UTC), @{$source})->[0];
        like("$row->{reason} $row->{planned_start}", qr/^begin_time 2026-11-03.00:00/, 'a job that is eligible tomorrow');
    }
    for my $source (sources($all, '1,a,COMPLETED,1,2026-11-01,2026-11-05,2026-11-06')) {
        for my $subcommand (qw(report history waits)) {
            my $result = fairshare($subcommand, qw(--period 2028 --now 2026-12-01 --format csv), @{$source});
            is_deeply(csv_rows($result->{out}), [], "$subcommand has no rows for a period that has not begun");
            like($result->{err}, qr/2028: it has not begun/, '... and says why');
        }
        gives([$source], [qw(report --period 2026-11 --now 2026-10-01)], { executing => 24 }, '... unless a job has run in it');
    }
};

for my $case ([ 'CANCELLED+' => 0 ], [ 'CANCELLED by 1+' => 0 ], [ 'OUT_OF_ME+' => 0 ], [ 'CONFIGURI+' => 24 ]) {
    gives([ sources("$job, $run", "1,a,$case->[0],1,2026-11-30,") ], [ 'report', @november ], { executing => $case->[1] }, "$case->[0] without an end");
}
is(sql(q{SELECT job_status('COMPLET+')}), 'COMPLET+', 'a state that may be either of two stays unknown');
is(sql(q{SELECT state FROM read_jobs(E'JobID|Account|State|AllocCPUS\n1|a|OUT_OF_ME+|1\n')}), 'OUT_OF_MEMORY', "sacct's own output has them too");

subtest 'cpus by name' => sub {
    my @billed = sources("$job, amount float8, $run", '1,a,COMPLETED,16,3.25,2026-11-01,2026-11-01 01:00');
    my @prices = ('--prices', write_file('prices.csv', 'resource,price', 'cpu,1'));
    my @named  = ('--grants', write_file('named.csv',  'share,amount,resource', 'a,100,cpu'));
    my @plain  = ('--grants', write_file('plain.csv',  'share,amount',          'a,100'));
    gives(\@billed, [ qw(report --resource cpu), @november ],                        { executing => 16 },   'they go before an amount');
    gives(\@billed, [ qw(report --resource cpu --column amount=amount), @november ], { executing => 3.25 }, '... unless that is chosen');
    gives(\@billed, [ 'invoice', @prices, @november ],                               { quantity  => 16 },   'in an invoice');
    gives(\@billed, [ qw(budget --now 2026-12-01), @named ],                         { used      => 16 },   'for grants of cpu');
    gives(\@billed, [ qw(budget --now 2026-12-01), @plain ],                         { used      => 3.25 }, '... but not for those of any amount');
};

for my $source (sources("$job, gpus int, gpu_type text, $run", map { "1,a,COMPLETED,1,$_,2026-11-01,2026-12-01" } '2,', '2,a100', '0,')) {
    my $untyped = qr/\b1 job with GPUs of no known type/;
    like(fairshare(qw(report --resource gpu:a100), @november, @{$source})->{err}, $untyped, 'GPUs without a type are told of where one is counted');
    like(fairshare(qw(report --resource billing --billing GRES/gpu:a100=8), @november, @{$source})->{err}, $untyped, '... or billed');
    unlike(fairshare(qw(report --resource gpu), @november, @{$source})->{err}, $untyped, '... and only there');
}

done_testing();
