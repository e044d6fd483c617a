#!/usr/bin/perl
# sql/sites/coldfront.sql: ColdFront's allocations as grants.
use strict;
use warnings;

use lib 'test/t/lib';
use Fairshare::Test qw(run sql output rows read_file write_file);
use List::Util      qw(pairs);
use Test::More;

my %type_of = (account => 1, cores => 2, gpus => 3, specs => 4);

# What the script says, given variables and the statements before it. It is empty if all went well.
sub script {
    my ($variables, @before) = @_;
    my $result = run(qw(psql -XqAt), (map { ('-v', $_) } @{$variables}), (map { ('-c', $_) } @before), qw(-f sql/sites/coldfront.sql));
    return ($result->{status} ? 'failed: ' : q{}) . $result->{out} . $result->{err};
}

# The grants of allocation 99, with a status and attributes, or the error.
sub grants_of {
    my ($status, @attributes) = @_;
    my $insert = 'INSERT INTO coldfront.allocation_allocationattribute VALUES (DEFAULT, 99, %d, $$%s$$)';

    return eval {
        sql('BEGIN',
            "INSERT INTO coldfront.allocation_allocation SELECT 99, 9, id, '2020-01-01', '2020-12-31'
             FROM coldfront.allocation_allocationstatuschoice WHERE name = '$status'",
            (map { sprintf $insert, $type_of{ $_->key }, $_->value } pairs @attributes),
            q{SELECT string_agg(concat_ws(' ', share, resource, amount), ',' ORDER BY resource) FROM grants WHERE allocation_id = 99});
    } // $@;
}

sub amounts_of {
    my @attributes = @_;
    return grants_of('Active', account => 'a', @attributes);
}

my @usual = ('schema=coldfront');
sql(read_file('test/data/coldfront/site.sql'));
is(script(\@usual), q{}, 'the script runs in silence');
sql('CREATE VIEW mine AS SELECT share FROM grants');
is(script(\@usual), q{}, 'and again, below a view of the user');

subtest 'statuses and accounts' => sub {
    is(grants_of($_, account => 'a', cores => 5), 'a cpu 5', $_) for 'Active', 'Renewal Requested', 'Expired';
    is(grants_of($_, account => 'a', cores => 'TBD'), q{}, $_) for 'New', 'Denied', 'Revoked', 'Payment Pending';
    is(grants_of('Active', cores   => 5),                               q{},         'no account');
    is(grants_of('Active', account => ' Bio ', account => 'b', cores => 5), 'bio cpu 5', 'the first account, as Slurm spells it');
    is(sql('BEGIN', q{UPDATE coldfront.allocation_allocation SET end_date = '9000-01-01'},
            'SELECT end_date = current_date FROM grants WHERE allocation_id = 1'), 't', 'what has expired does not last');
};

subtest 'amounts' => sub {
    is(amounts_of(cores => ' 1_000 ', gpus  => '2.5e1'), 'a cpu 1000,a gpu 25', "Python's numbers");
    is(amounts_of(cores => 0,         cores => 7),       'a cpu 0',             'the first holds, and 0 is a grant');
    is(amounts_of(specs => 'Fairshare=10:GrpTRES=cpu=60:MaxTRESMins=cpu=60'), q{}, 'other limits are no grants');
    is(amounts_of(specs => q{QOS+=x:grptresmins='CPU=120,gres/gpu:a100=30,mem=60G,billing=-1':MaxJobs=6}),
        'a cpu 2,a gpu:a100 0.5,a memory 1', 'GrpTRESMins');
    is(amounts_of(specs => 'Fairshare=1', specs => 'GrpCPUMins=600'), 'a cpu 10', 'GrpCPUMins, in a second attribute');
    is(amounts_of(specs => 'GrpTRESMins=cpu={cpumin},gres/gpu=60,node=60', cores => 5, gpus => 6),
        'a cpu 5,a gpu 6,a node 1', 'hours come before limits, and nothing counts twice');
    like(amounts_of(cores => $_), qr/allocation 99 has "\Q$_\E" in its Core Usage/, "\"$_\" is no number")
        for 'TBD', q{}, '1,000', '-5', 'NaN', '10k';
    like(amounts_of(specs => "GrpTRESMins=$_"), qr/allocation 99 has "\Q$_\E" in its slurm_specs/, "nor is $_")
        for 'cpu={cpumin}', 'cpu=', '600', 'cpu=6|7';
};

subtest "beside load's tables" => sub {
    my $jobs = write_file(
        'jobs.csv',
        'job_id,account,cpus,submitted,started,ended',
        '1,physics,1,2025-10-01,2025-10-01,2025-10-02',
        '2,physics,10,2026-09-30,2026-09-30 20:00,2026-10-01 02:00'
    );
    my $physics = sub {
        my ($row) = grep { $_->{name} eq 'physics' } @{ rows(qw(budget --resource cpu --timezone UTC --now), $_[0]) };
        return "$row->{granted} $row->{used}";
    };

    output(qw(load --timezone UTC --jobs), $jobs);
    is(script(\@usual),                q{},           'the script runs');
    is($physics->('2026-09-30 23:00'), '500000 54',  'the last day is included');
    is($physics->('2026-10-05'),       '1000000 20', 'the next allocation begins afresh');
};

subtest "beside slurmdbd's views" => sub {
    sql(read_file('docs/sample/slurmdbd.sql'),
        q{UPDATE coldfront.allocation_allocationattribute SET value = 'science' WHERE value = 'physics'});
    for my $order ([qw(slurmdbd coldfront)], [qw(coldfront slurmdbd)]) {
        my $result = run(
            qw(psql -XqAt -v cluster=hpc -c),
            "CREATE SCHEMA $order->[0]_first; SET search_path = $order->[0]_first, public",
            (map { ('-c', '\set schema ' . s/dbd//r, '-f', "sql/sites/$_.sql") } @{$order}, @{$order}),
            '-c',
            q{SELECT granted, used > 0 AND used = executing
              FROM fairshare_budget(resource => 'gpu', options => '{"now": "2026-12-01"}')
              JOIN fairshare_report(resource => 'gpu', period => '2026-10-01..2026-12-01') USING (name) WHERE name = 'science'}
        );
        is($result->{out}, "2000|t\n", "ColdFront's grants hold after @{$order}, twice") || diag($result->{err});
    }
};

subtest 'clusters' => sub {
    sql(<<'SQL');
SET search_path = coldfront;
CREATE TABLE resource_resource (id, parent_resource_id) AS VALUES (1, NULL), (2, NULL), (3, 2);
CREATE TABLE resource_resourceattributetype (id, name) AS VALUES (1, 'slurm_cluster'), (2, 'vendor');
CREATE TABLE resource_resourceattribute (resource_id, resource_attribute_type_id, value) AS VALUES (1, 1, 'hpc'), (2, 1, 'ai'), (2, 2, 'hpc');
CREATE TABLE allocation_allocation_resources (allocation_id, resource_id) AS VALUES (2, 1), (3, 3);
SQL
    my $ids = q{SELECT array_agg(DISTINCT allocation_id) FROM grants};

    like(script(\@usual), qr/WARNING:.*several clusters [(]ai, hpc[)]/, 'several get a warning');
    is(script([ @usual, 'cluster=hpc' ]) . sql($ids), '{1,2}', "one leaves out the other's");
    is(script([ @usual, 'cluster=ai' ]) . sql($ids),  '{1,3}', "a partition is its cluster's");
    like(script([ @usual, 'cluster=hcp' ]), qr/^failed.*no allocation is on the cluster "hcp"/, 'a misspelt one');
};

subtest 'refusals' => sub {
    like(script([]),                 qr/^failed.*needs the variable "schema"/,                     'no schema');
    like(script(['schema=nowhere']), qr/^failed.*"nowhere" has no table "allocation_allocation"/, 'a wrong one');
    like(script(\@usual, 'BEGIN', 'ALTER TABLE coldfront.allocation_allocation RENAME end_date TO gone'),
        qr/^failed.*allocation_allocation has no column "end_date"/, 'a missing column');
    for my $kind (qw(TABLE VIEW)) {
        like(script(\@usual, 'BEGIN', 'CREATE SCHEMA new', 'SET search_path = new', "CREATE $kind grants AS SELECT 'a' AS share"),
            qr/^failed.*new.grants is there already/, "a user's $kind");
    }
};

subtest 'a copy of three tables, in a schema with an odd name' => sub {
    my $name = q{It's "a" $script$ %s \ :x};
    my $odd  = q{"} . $name =~ s/"/""/gr . q{"};

    sql("CREATE SCHEMA $odd", 'CREATE SCHEMA "My views"',
        map { "CREATE TABLE $odd.allocation_allocation$_ AS TABLE coldfront.allocation_allocation$_" } q{}, qw(attribute attributetype));
    like(script([ "schema=$name", 'cluster=hpc' ], 'SET search_path = "My views"'), qr/\A[^\n]*WARNING:.*statuschoice/, 'it warns that it has no statuses');
    is(sql('SELECT array_agg(DISTINCT allocation_id) FROM "My views".grants'), '{1,2,3}', 'and goes by the dates');
};

done_testing();
