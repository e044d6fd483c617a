#!/usr/bin/perl
# pg_regress, as one of the tests: each script in test/sql gives what expected/ has.
use strict;
use warnings;

use Test::More;

use Fairshare::Test qw(read_file run);

my $result = run(qw(make -s --no-print-directory installcheck));
is($result->{status}, 0, 'each script prints what is expected')
    or diag($result->{out}, $result->{err}, -e 'regression.diffs' ? read_file('regression.diffs') : ());

done_testing();
