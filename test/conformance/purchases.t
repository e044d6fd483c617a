#!/usr/bin/perl
# What a tenth more nodes would bring on public logs with recorded waits, against the figures of an independent
# prototype that counts processors. DATA_DIR is the folder of waits/.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(rows);

sub within {
    my ($got, $expected, $tolerance, $name) = @_;
    return ok(length $got && abs($got - $expected) <= $tolerance, $name) || diag("got $got, expected $expected");
}

# The nodes to add; the observed and the replayed mean in hours; and in percent the waiting beside free room, and the
# gain as a delay and as capacity. 2 of ThetaGPU's 24 nodes are less than a tenth.
my @logs = (
    [ 'kth',          '10:n001',   4.3, 1.9, 53, 19, 52 ],
    [ 'thetagpu',     '2:g01',     1.3, 0.5, 88, 14, 54 ],
    [ 'hpc2n',        '12:n001',   4.8, 1.0, 96, 6,  37 ],
    [ 'control-easy', '10:n001',   2.5, 2.5, 8,  45, 45 ],
    [ 'theta23',      '439:n0001', 8.2, 4.2, 26, 17, 52 ],
);

# A booking on nodes holds certain ones, so the schedule is not that of processors. Near a full machine that moves a gain most.
for (@logs) {
    my ($log, $nodes, $observed, $replayed, $beside, $if_delay, $if_capacity) = @{$_};
    my $folder = "$ENV{DATA_DIR}/waits/$log";
    my $row    = rows('replay', '--jobs', "$folder/jobs.csv", '--nodes', "$folder/nodes.csv", '--add-nodes', $nodes)->[1];

    within($row->{observed_mean_wait} / 3600, $observed,    0.05,                   "$log: the observed mean");
    within($row->{baseline_mean_wait} / 3600, $replayed,    0.05 + 0.1 * $replayed, "$log: the replayed mean");
    within(100 * $row->{beside_free_room},    $beside,      0.5,                    "$log: the waiting beside free room");
    within(100 * $row->{least_gain},          $if_delay,    5,                      "$log: the gain if the gap is a delay");
    within(100 * $row->{most_gain},           $if_capacity, 10,                     "$log: the gain if it is capacity");
    is($row->{least_gain} == $row->{most_gain}, $log eq 'control-easy', "$log: only the control has one figure");
}

done_testing();
