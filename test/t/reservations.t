#!/usr/bin/perl
# Advance reservations and --time-min in the answers, against what a real Slurm did.
use strict;
use warnings;

use POSIX qw(strftime);
use Test::More;

use Fairshare::Test qw(csv_rows fairshare output read_file rows run scratch sql);

my $larch = 'test/data/slurm-26/queue';
my @quick = qw(--timezone UTC);

sub by_id {
    my ($rows) = @_;
    return { map { $_->{job_id} => $_ } @{$rows} };
}

sub moment {
    my ($epoch) = @_;
    return strftime('%Y-%m-%d %H:%M:%S+00', gmtime $epoch);
}

# A copy of a snapshot, in which one file's text is changed or added.
sub changed {
    my ($site, $name, $file, $change) = @_;
    my $copy = scratch($name);

    run('cp', '-r', $site, $copy);
    local $_ = -e "$copy/$file" ? read_file("$copy/$file") : q{};
    $change->();
    open my $out, '>', "$copy/$file" or die "$copy/$file: $!\n";
    print {$out} $_;
    close $out or die "$copy/$file: $!\n";
    return $copy;
}

my $queue = by_id(rows('queue', '--site', $larch, @quick));
my @cases = grep { $_->{case} =~ /^(?:maintenance|time-min|reservation)/ } @{ csv_rows(read_file("$larch/expected.csv")) };

is(scalar @cases, 9, 'the cases of reservations');
for my $case (@cases) {
    my $row = $queue->{ $case->{job_id} };

    is($row->{starts_now}, $case->{starts}, "$case->{case} $case->{job_id} starts as in Slurm");
    next if $case->{starts} eq 'true';
    is($row->{reason}, $case->{slurm_reason} eq 'Resources' ? 'resources' : 'reservation', '... and has its reason');
    is($row->{planned_start}, moment($case->{slurm_expected_start}), '... and its start') if $case->{slurm_reason} =~ /maintenance/;
}
is($queue->{38}{nodes},         'n03',                              'a job runs on the node that is RESERVED for it');
is($queue->{52}{planned_start}, moment(1_798_741_099),              'which is back for others at the end');
is($queue->{45}{planned_end},   moment(1_798_723_122 + 479 * 60), 'a least time is stretched to 7:59:00, as Slurm did');

my $why = output('why', 39, '--site', $larch, @quick);
like($why, qr/Maintenance reservation firmware .* until 2027-01-01 01:18 UTC/, 'why names the maintenance and its end');
like($why, qr/start now with a time limit of 7 h 59 min/,                      'and the limit that fits before it');

my $named = changed($larch, 'named', 'scontrol-reservations.txt', sub { s/=fieldwork/=seismo_3/ });
my $under = by_id(rows('queue', '--site', $named, '--under', 'climate'));
like($under->{52}{detail}, qr/^A reservation holds .* until /, 'under a share, one that is named after another is not named');
like($under->{39}{detail}, qr/reservation firmware/,           'but any other is');

is(by_id(rows('queue', '--site', 'test/data/faults/slurm/time-min'))->{29}{starts_now}, 'true', 'a least time fits before a booking');

# Job 45 asks for 20 hours, or at least one. Alone, it gets the whole minutes that are left until the maintenance.
my $now   = 1_798_723_122;
my $alone = changed($larch, 'alone', 'scontrol-jobs-detail.txt', sub { ($_) = /^(JobId=45 .*\n)/m });
for (
    [ 3599, undef ], [ 3600, '1 h' ], [ 3659, '1 h' ], [ 3660, '1 h 1 min' ], [ 28_777, '7 h 59 min' ],
    [ 71_999, '19 h 59 min' ], [ 72_000, undef ],
    )
{
    my ($gap, $limit) = @{$_};
    my ($from, $to)   = ($now + $gap, $now + $gap + 14_400);
    my $site = changed($alone, "gap$gap", 'scontrol-reservations.txt', sub { s/StartTime=1798751899 EndTime=\d+/StartTime=$from EndTime=$to/ });
    my $said = output(qw(why 45 --forecast off --site), $site, @quick);

    is(($said =~ /its time limit is cut from 20 h to ([^,]+),/)[0], $limit, "with $gap seconds left, why tells of " . ($limit // 'no cut'));
    is($said =~ /can start now/ ? 1 : 0, $gap >= 3600 ? 1 : 0, '... and it starts if its least time fits');
}

my $small = changed($larch, 'small', 'scontrol-reservations.txt', sub { s/ TRES=cpu=32 /   NodeName=n03 CoreIDs=0-15 TRES=cpu=16 / });
my $gone  = changed($larch, 'gone',  'scontrol-reservations.txt', sub { s/^ReservationName=fieldwork.*\n// });
is(by_id(rows('fit', '--site', $larch))->{68}, undef, 'fit passes a job that its reservation could hold');
for ([ $small, qr/in reservation fieldwork/ ], [ $gone, qr/fieldwork, which does not exist/ ]) {
    my ($site, $detail) = @{$_};
    my $unfit   = by_id(rows('fit',   '--site', $site))->{68};
    my $waiting = by_id(rows('queue', '--site', $site))->{68};

    is($unfit->{stopped_by}, 'reservation', 'but not one that it could not');
    like($unfit->{detail}, $detail, '... and says why');
    is_deeply([ $waiting->{reason}, $waiting->{planned_start} || undef ], [ 'reservation', undef ], '... and the queue agrees');
}

my $cut = changed($larch, 'cut', 'scontrol-reservations.txt', sub { s/ Flags=MAINT.*//s });
like(fairshare('queue', '--site', $cut)->{err}, qr/scontrol-reservations.txt, line 2: reservation "firmware" has no Flags/, 'a cut file is refused');

# The maintenance of one node becomes one of all.
my $past = 'test/data/slurm-26/past';
my $busy = changed($past, 'busy', 'reservations-all.psv', sub { s/^(.*\|recable\|.*)\|p2\|(.*)$/$1|gpu[1-2],n[01-05],p[1-2],w[1-2]|$2/mg });
my ($usual, $delayed) = map { rows('replay', '--on-nodes', '--site', $_)->[-1] } $past, $busy;
cmp_ok($delayed->{mean_wait}, '>', $usual->{mean_wait}, 'a replay waits for a past maintenance');

output('load', '--site', $larch);
is_deeply(by_id(rows('queue', @quick)), $queue, 'a loaded site keeps its reservations');

sql('CREATE TABLE mine AS TABLE nodes', q{CREATE TABLE mine_events (kind, node, valid_from, valid_to) AS VALUES ('off', 'n01', date '2100-01-01', NULL)});
is_deeply(by_id(rows('queue', @quick, qw(--nodes-table mine))), $queue, '... beside those of a table of events');
sql(q{UPDATE mine_events SET kind = 'down', node = NULL, valid_from = NULL});
is(scalar(grep { $_->{nodes} } @{ rows('queue', @quick, qw(--nodes-table mine)) }), 0, '... which a plan heeds');
sql('SET client_min_messages = error', 'DROP TABLE IF EXISTS nodes_events', 'ALTER TABLE mine_events RENAME TO nodes_events',
    'ALTER TABLE nodes_events ADD CONSTRAINT kept_by_fairshare_load CHECK (true)');
is_deeply(by_id(rows('queue', @quick)), $queue, '... unless it is that of load');

done_testing();
