#!/usr/bin/perl
# Forecasts against the waits that real machines recorded, each over its whole log.
use strict;
use warnings;
use lib 'test/t/lib';

use Fairshare::Test qw(rows);
use Test::More;

# The control has the starts of EASY backfilling. The simulation alone had a loss of 0.143 there.
my %most_loss = (kth => 0.42, theta23 => 0.42, thetagpu => 0.42, hpc2n => 0.42, 'control-easy' => 1.05 * 0.143);

for my $log (sort keys %most_loss) {
    my $folder = "$ENV{DATA_DIR}/waits/$log";
    my ($found) = @{ rows(qw(queue --backtest --timezone UTC --jobs), "$folder/jobs.csv", '--nodes', "$folder/nodes.csv") };

    diag(sprintf '%s: %d forecasts at %d moments, %.0f%% in the band, loss %.3f',
        $log, @{$found}{qw(forecasts moments)}, 100 * $found->{within_band}, $found->{loss});
    cmp_ok($found->{moments}, '>=', 160, "$log: many moments");
    is($found->{not_forecast}, 0, '... at which every job has a forecast');
    ok($found->{within_band} >= 0.70 && $found->{within_band} <= 0.87, '... whose band holds 70 to 87% of the starts');
    cmp_ok($found->{loss}, '<=', $most_loss{$log}, '... with a small loss');
}

done_testing();
