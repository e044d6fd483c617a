#!/usr/bin/perl
# Pre-emption in snapshots of real sites, against what Slurm then did.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(column csv_rows read_file rows scratch write_file);

my @utc = ('--timezone', 'UTC');

sub queue_of {
    my ($site) = @_;
    return { map { $_->{job_id} => $_ } @{ rows('queue', '--site', $site, @utc) } };
}

my $later = 'test/data/faults/slurm/preempt';
my $job   = queue_of($later)->{5};
like $job->{planned_start}, qr/ 12:50:34|T12:50:34/, 'a job pre-empts at its begin time';
like $job->{detail}, qr/pre-empts job 2, which is then requeued/, 'and its sentence names the victim';

write_file("once/$_", map { s/Requeue=1/Requeue=0/gr } split /\n/, read_file("$later/$_")) for map { s{.*/}{}r } glob "$later/*";
like queue_of(scratch('once'))->{5}{detail}, qr/pre-empts job 2, which is then cancelled/, 'a victim with Requeue=0 is cancelled';

my $larch = 'test/data/slurm-26/queue';
my $queue = queue_of($larch);
my $slurm = column(csv_rows(read_file("$larch/expected.csv")), 'preempts', 'job_id');

is_deeply +{ map { $_ => $queue->{$_}{preempts} } grep { $queue->{$_}{preempts} && !$queue->{$_}{reason} } keys %{$queue} },
    { map { $_ => $slurm->{$_} } grep { $slurm->{$_} } keys %{$slurm} }, 'the victims are those of Slurm 26.05';
is $queue->{51}{reason}, 'resources', 'a job waits if all that it may pre-empt are not enough';
like $queue->{51}{detail}, qr/would not make enough room/, 'and its sentence says so';

done_testing;
