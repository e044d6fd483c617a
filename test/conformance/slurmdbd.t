#!/usr/bin/perl
# The tables of a real slurmdbd 26.05, against the snapshot of the same cluster and against sreport.
use strict;
use warnings;

use Test::More;

use Fairshare::Slurmdbd qw(agrees_with_snapshot agrees_with_sreport copy_tables make_views);

my $site = "$ENV{DATA_DIR}/slurm-26";

copy_tables("$site/slurmdbd", 'slurm');
is(make_views(schema => 'slurm', cluster => 'larch')->{err}, q{}, 'the views are made');
agrees_with_snapshot("$site/past", '26.05');
agrees_with_sreport("$site/past", $_) for qw(cpu gpu);

done_testing();
