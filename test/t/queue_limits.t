#!/usr/bin/perl
# Licences, limits and lists of QOS in snapshots of Slurm, against what Slurm did.
use strict;
use warnings;

use File::Basename qw(basename);
use Test::More;

use Fairshare::Test qw(column csv_rows fairshare output read_file refuses rows scratch sql write_file);

my $faults = 'test/data/faults/slurm';
my $larch  = 'test/data/slurm-26/queue';
my $copies = 0;

sub queue_of {
    my @arguments = @_;
    return { map { $_->{job_id} => $_ } @{ rows('queue', @arguments) } };
}

# A copy of a site, in which each of the named files has been through its function.
sub changed {
    my ($site, %changes) = @_;
    my $name = 'site' . ++$copies;
    mkdir scratch($name) or BAIL_OUT("cannot make $name: $!");
    for my $file (map { basename($_) } grep { -f } glob "$site/*") {
        local $_ = read_file("$site/$file");
        $changes{$file}->() if $changes{$file};
        write_file("$name/$file", split /\n/);
    }
    return scratch($name);
}

my $job = queue_of('--site', "$faults/licence")->{26};
is($job->{reason}, 'licence', "without the list of licences, the settings' totals hold");
like($job->{detail}, qr/needs 1 matlab licence, and 0 of 1 are free/, 'and the sentence has the figures');
is($job->{planned_start}, '2026-12-31 13:53:57+00', 'it starts when job 25 ends');
like(
    fairshare('queue', '--site', changed("$faults/licence", 'scontrol-config.txt' => sub { s/^Licenses .*//m }))->{err},
    qr/job 26 asks for a licence or the like whose total is not known/,
    'without either, that is admitted'
);

$job = queue_of('--site', "$faults/usage-factor-runmins")->{24};
like($job->{detail}, qr/GrpTRESRunMins of arts .* have 958\.667/, '4 cpus with 3,595 s left count four times');

my $queue = queue_of('--site', "$faults/node-limit");
is("@{$queue->{$_}}{qw(starts_now nodes)}", 'true c1', "job $_ joins the one node that its account may have") for 8, 9;

like(queue_of('--site', "$faults/limit-factor")->{12}{detail}, qr/QOS big may raise that with a LimitFactor/, 'a list of QOS may lack the factor');
my $with_factor = changed("$faults/limit-factor", 'qos.psv' => sub { s/^(Name.*)/$1|LimitFactor/m; s/^(big.*)/$1|4/m; s/^((?:normal|dear).*)/$1|/mg });
is(queue_of('--site', $with_factor)->{12}{starts_now}, 'true', 'with it, the job starts');

is(queue_of('--site', "$faults/relative")->{39}{starts_now}, 'true', 'a user has 26 cpus under a Relative limit of 16');
is(queue_of('--site', "$faults/multi-qos")->{21}{starts_now}, 'true', 'a job with two QOS starts');
ok(queue_of('--site', $larch, '--qos', 'high')->{72}, 'and such a job is shown under each');

$queue = queue_of('--site', $larch);
my @cases = grep { $_->{case} =~ /^(?:licence|qos-list|limit-factor|usage-factor|relative|node-limit|over-maxwall)/ } @{ csv_rows(read_file("$larch/expected.csv")) };
is(scalar @cases, 16, 'the cases on 26.05');
for my $case (@cases) {
    my $reason = $case->{starts} eq 'true' ? q{} : $case->{slurm_reason} eq 'Licenses' ? 'licence' : 'limit';
    is("@{$queue->{$case->{job_id}}}{qw(priority starts_now reason)}", "$case->{priority} $case->{starts} $reason", $case->{case});
}

# Job 15 has 3 of fluent, and job 36 asks for 2. Jobs 64 and 57 ask for 6 of comsol each.
my $remote = changed(
    $larch,
    'scontrol-licenses.txt' => sub {
        $_ = "LicenseName=comsol\n    Total=13 Used=0 Free=13 Reserved=1 Remote=yes\n    LastConsumed=1 LastDeficit=1 LastUpdate=0\n"
            . "LicenseName=fluent\n    Total=1 Used=3 Free=0 Reserved=0 Remote=no\n";
    }
);
$queue = queue_of('--site', $remote);
like($queue->{57}{detail}, qr/5 of 13 are free: .* have 6, 1 is in use elsewhere and 1 is reserved/, 'the list comes before the settings');
is($queue->{36}{needs_action}, 'true', 'waiting does not help a job that asks for more than there are');
is(column(rows('fit', '--site', $remote), 'stopped_by', 'job_id')->{36}, 'licence', 'and fit names it');
ok(!column(rows('fit', '--site', $larch), 'stopped_by', 'job_id')->{36}, 'but not one that only has to wait');
output('load', '--site', $remote);
is(sql(q{SELECT detail FROM fairshare_queue() WHERE job_id = '57'}), $queue->{57}{detail}, 'load keeps the list');

for my $bad ([ 'LicenseName=a Total=many', qr/Total.*many/ ], [ 'LicenseName=a', qr/needs a LicenseName and a Total/ ], [ 'error', qr/no line begins/ ]) {
    my $site = changed($larch, 'scontrol-licenses.txt' => sub { $_ = $bad->[0] });
    refuses([ 'queue', '--site', $site ], qr/scontrol-licenses[.]txt.*$bad->[1]/, "a list with $bad->[0]");
}

for my $type (qw(a100 A100)) {
    my $site = changed('test/data/slurm-site', 'assoc.psv' => sub { s{gres/gpu=3}{gres/gpu:$type=0} });
    like(queue_of('--site', $site)->{40}{detail}, qr/limit GrpTRES of biology is 0 a100/, "a limit on the type $type holds");
}
is(sql(q{SELECT slurm_options('PriorityType = priority/multifactor' || E'\n' || 'PriorityWeightTRES = GRES/gpu:A100=7', NULL, NULL, NULL) #> '{priority,tres}'}),
    '{"gpu:a100": 7}', 'and so does a weight');

done_testing();
