#!/usr/bin/perl
# The names that users give their columns mean the same in a table and in a file.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(fairshare csv_rows fails psql refuses sql write_file);

my @november = qw(--period 2026-11 --now 2026-12-01 --timezone UTC);
my $count    = 0;

# The same rows as a file and as a table, whose columns are given as in CREATE TABLE.
sub sources {
    my ($columns, @rows) = @_;
    my $name = 'own' . ++$count;
    my $file = write_file("$name.csv", $columns =~ s/"?([^",]+?)"? \w+(,|\z) ?/$1$2/gr, @rows);
    sql("CREATE TABLE $name ($columns)", "\\copy $name FROM '$file' (FORMAT csv, HEADER)");
    return [ '--jobs', $file ], [ '--jobs-table', $name ];
}

# Tests that each source gives that value in the first row of a column, and such messages. `undef` is for none.
sub gives {
    my ($sources, $arguments, $expected, $name) = @_;
    my ($column, $value, $message) = @{$expected};
    local $Test::Builder::Level = $Test::Builder::Level + 1;
    for my $source (@{$sources}) {
        my $result = fairshare(@{$arguments}, @{$source}, qw(--format csv));
        is(csv_rows($result->{out})->[0]{$column}, $value, "$name, $source->[0]");
        like($result->{err}, $message // qr/\A\z/, '... and its messages');
    }
    return;
}

sql(q{CREATE TABLE shares (name, parent, weight) AS VALUES ('a', NULL, 1)},
    q{CREATE TABLE nodes (name, ncores, n_gpus, ram_gb) AS VALUES ('n1', 8, 2, 16)});

subtest 'a status' => sub {
    my @rows = ('a,COMPLETED,1', 'a,PENDING,2', 'a,RUNNING,4');
    gives([ sources("share text, $_ text, cpus int", @rows) ], ['report'], [ executing => 4 ], $_) for qw(job_state jobstatus);

    my @unknown = sources('share text, slurm_state text, cpus int', @rows);
    refuses([ 'report', @{$_} ], '"slurm_state" may be one', 'a column that may be the status is not passed over') for @unknown;
    gives(\@unknown, [qw(report --column state=slurm_state)], [ executing => 4 ], '... and can be named');
    gives([ sources('share text, amount int, estate text', 'a,3,x') ], ['report'], [ executing => 3 ], 'without any, all jobs run');
};

subtest 'lengths of time' => sub {
    my $run = 'share text, status text, cpus int, started timestamptz';
    for my $case (
        [ 'runtime int',            5400 ],
        [ 'runtime_hours numeric',  1.5 ],
        [ '"Runtime (h)" text',     1.5 ],
        [ 'runtime_hours text',     '01:30:00' ],
        [ 'runtime_hours interval', '90 minutes' ],
        [ 'elapsed_min int',        90 ],
        [ 'run_time_ms bigint',     5_400_000 ],
        [ 'runtime_days float8',    0.0625 ],
        )
    {
        gives([ sources("$run, $case->[0]", "a,done,2,2026-11-02Z,$case->[1]") ], [ 'report', @november ], [ executing => 3 ], "$case->[0] ends a run");
    }
    gives([ sources('share text, cpus int, started timestamptz, runtime_h int', 'a,2,2026-11-02Z,3') ], [ 'report', @november ], [ executing => 6 ], '... also without a status');
    gives([ sources("$run, runtime_h int", 'a,running,2,2026-11-02Z,3') ], [ 'report', @november ], [ executing => 2 * 29 * 24 ], '... but not one that goes on');

    my $row   = 'a,done,2,2026-11-02Z,2026-11-02 02:00Z,480,3';
    my @time  = ('efficiency', @november, qw(--resource time));
    my @cpu   = ('efficiency', @november, qw(--resource cpu));
    my @named = sources("$run, ended timestamptz, walltime_min int, cpu_hours numeric", $row);
    my @found = sources("$run, ended timestamptz, time_limit_min int, used_cpu_hours text", $row);
    gives(\@named, [ @time, qw(--column time_limit=walltime_min) ], [ efficiency => 0.25 ], 'a limit in minutes');
    gives(\@named, [ @cpu,  qw(--column used_cpu=cpu_hours) ],      [ efficiency => 0.75 ], 'cpu time in hours');
    gives(\@found, \@time,                                          [ efficiency => 0.25 ], 'the limit is found by itself');
    gives(\@found, \@cpu,                                           [ efficiency => 0.75 ], '... and so is the use');
    gives(\@named, \@cpu,                                           [ efficiency => q{}, qr/name that with --column used_cpu/ ], 'cpu_hours may be what was allocated');
    refuses([ @time, @{$_} ], 'has no column "estimate"', 'a walltime may be the runtime') for @named;
    gives([ sources("$run, ended timestamptz, walltime_min int, runtime_h int", $row) ], \@time, [ efficiency => 0.25 ], '... unless another column is');
};

subtest 'resources' => sub {
    my $job = 'id int, share text, status text';
    gives([ sources("$job, req_cpus int, req_gpus int, req_mem_gb int", '1,a,pending,1,0,32') ], ['fit'], [ stopped_by => 'memory' ], 'req_mem_gb');
    gives([ sources("$job, cpus int, gpus int, wanted_mem int", '1,a,pending,1,0,32000') ],
        ['fit'], [ stopped_by => undef, qr/column wanted_mem is not read.*--column job_memory=NAME/ ], 'memory that is not read');
    gives([ sources("$job, cpus int, gpus int, mem_used int, member text", '1,a,pending,1,0,32000,x') ], ['fit'], [ stopped_by => undef ], '... unlike what was used');
    refuses([ 'report', @{$_} ], 'no column "amount"', 'of two spellings neither is taken') for sources("$job, req_cpus int, alloc_cpus int", '1,a,pending,4,0');
    my @given = sources("$job, alloc_cpus int", '1,a,pending,0');
    refuses([ 'check', @{ $given[0] } ], 'no column "amount"', '... nor what was allocated, which is 0 for a job that waits');
    gives([ sources("$job, cpus int, nnodes int, ReqMem text", '1,a,running,4,2,512Mc', '2,a,running,4,3,2Gn', '3,a,running,4,,1Gn') ],
        [qw(report --resource memory)], [ executing => 2 + 6 + 1 ], 'memory per cpu and per node');

    my @own = sources("$job, job_cores int, width int", '1,a,running,4,2');
    gives(\@own, [qw(report --column amount=job_cores)], [ unit => 'cores' ], 'a name that says cores');
    gives(\@own, [qw(report --column amount=width)],     [ unit => 'units' ], '... and one that does not');
    gives(\@own, [qw(report --nodes-table nodes --column cpus=width)],       [ @{$_} ], 'the role cpus serves the jobs') for [ unit => 'cores' ], [ executing => 2 ], [ pledged => 8 ];
    refuses([ qw(report --nodes-table nodes --column cpus=widht), @{$_} ], '"widht", in either the jobs or the nodes', '... unless it is misspelt') for sources("$job, cpus int", '1,a,running,4');
    my $sacct = write_file('sacct.psv', 'JobID|Account|State|AllocTRES', '1|a|RUNNING|cpu=1,gres/gpu=1');
    refuses([ qw(report --nodes-table nodes --resource gpu --column gpus=typo --jobs), $sacct ], 'no column "typo"', "... also beside Slurm's jobs");
    refuses([ qw(report --column colour=x), @{ $own[0] } ], 'unknown role "colour"', 'a role that nobody knows');

    my @costs = sources("$job, amount money, cpus int", '1,a,running,12.5,2');
    gives(\@costs, ['report'],                 [ executing => 12.5, qr/amount is counted, and cpus is not/ ], 'an amount goes before cpus');
    gives(\@costs, [ 'report', @{$_} ], [ executing => 12.5 ], "... quietly with @{$_}") for [qw(--unit euros)], [qw(--column amount=amount)];
};

subtest 'empty counts' => sub {
    my $job  = 'share text, status text, cpus int, gpus int, gpu_type text';
    my @gpus = qw(report --resource gpu);
    gives([ sources($job, 'a,running,1,,', 'a,running,1,2,') ],     \@gpus, [ executing => 2 ], 'beside counts of GPUs, an empty one is none');
    gives([ sources($job, 'a,running,1,,a100', 'a,running,1,2,') ], \@gpus, [ executing => 2, qr/(?:NULL for|empty cell of) gpus/ ], '... but not with a type');
    gives([ sources($job, 'a,running,1,,') ],                       \@gpus, [ executing => 0, qr/(?:NULL for|empty cell of) gpus/ ], '... nor if all are empty');
    gives([ sources($job, 'a,pending,1,,') ], ['fit'], [ stopped_by => undef, qr/(?:NULL for|empty cell of) gpus/ ], '... of which fit tells too');
    my (undef, $counted) = sources($job, 'a,pending,1,,', 'a,running,1,2,');
    gives([$counted], ['fit'], [ stopped_by => undef ], '... unless any job has a count');

    my (undef, $table) = sources('share text, status text, cpus int, gpus int, mem_gb int', 'a,running,1,1,4', 'a,done,1,1,');
    gives([$table], \@gpus,                          [ executing => 1 ],                              'memory does not bear on GPUs');
    gives([$table], [qw(report --resource memory)], [ executing => 4, qr/1 job with NULL for mem_gb/ ], '... but on memory');
    is(fairshare(qw(check --resource memory), @{$table})->{err}, q{}, '... though not that of a finished job on a check');
};

subtest 'each caller is told their own spelling' => sub {
    sql('CREATE TABLE strange (x int, y int)', q{CREATE TABLE award (project, gpu_hours, cpu_hours) AS VALUES ('a', 1, 2)},
        q{CREATE TABLE plain (share, status, cpus, started, ended) AS VALUES ('a', 'done', 1, now(), now())},
        q{CREATE TABLE typed (name, cpus, gpu_model) AS VALUES ('n', 1, 't4')},
        'CREATE TABLE bare (cpus int)');
    for my $case (
        [ q{report('strange', period => '2026-11')}, '"share", "amount" (a job\'s cpus), "started" and "ended"', '{"share": "NAME", "amount": "NAME", ' ],
        [ q{waits('bare')},                          'columns "share", "started" and "submitted"',               '{"share": "NAME", ' ],
        [ q{report('plain', 'strange')},             'columns "name", "parent" and "weight"',                    '{"name": "NAME", ' ],
        [ q{report('plain', resource => 'gpu')},     'does not show the resource "gpu"',                         '{"job_gpus": "NAME"}' ],
        [ q{report('plain', nodes => 'typed')},      'no column "gpus"',                                         '{"gpus": "NAME"}' ],
        [ q{budget('plain', grants => 'award')},     'may be the amount',                                        '{"grant_amount": "NAME"}' ],
        )
    {
        my ($call, $fault, $advice) = @{$case};
        my $said = psql("SELECT * FROM fairshare_$call")->{err};
        like($said, qr/\Q$fault\E.*\Q{"column": $advice\E/s, $call);
        unlike($said, qr/--|read_|roles|sacct/, '... and no other');
    }
    fails([q{SELECT * FROM read_jobs(E'share,status\na,done')}], 'with the options {"roles": {"amount": "NAME"}}.', 'a reader');
    refuses([qw(report --jobs-table strange)], 'with --column share=NAME --column amount=NAME.', 'the command');
};

is(sql(q{SELECT string_agg(coalesce(available::text, '?'), ' ') FROM read_nodes(E'name;cpus;available\nn1;8;cpu=2\nn2;8;yes\n')}),
    'cpu=2 ?', 'a list under "available" is what is free');

done_testing();
