#!/usr/bin/perl
# The time between two loads is not known, and so no idle time. Loading it closes the gap.
use strict;
use warnings;

use Test::More;
use Time::Local qw(timegm);

use Fairshare::Command qw(cells seen told);
use Fairshare::Folders qw(copy_folder);
use Fairshare::Test    qw(output refuses sql warns write_file);

local $ENV{PGTZ} = 'UTC';

my $DAY = 86_400;

sub first_of {
    my ($month) = @_;
    return timegm(0, 0, 0, 1, $month - 1, 2026);
}

# One cpu is in use all the time, by a job each hour. At the end of January, one more job runs and one waits. Both end on 2 February.
sub export_of {
    my ($month) = @_;
    my ($from, $to) = map { first_of($_) } $month, $month + 1;
    my ($eve, $end) = map { first_of(2) + $_ * $DAY } -1, 1;
    my @hours = map { $_ * 3600 } $from / 3600 .. $to / 3600 - 1;
    my %others = (
        1 => [ "1|1|u|b|RUNNING|$eve|$eve|Unknown|1-00:00:00|9-00:00:00|7",  "2|2|u|b|PENDING|$eve|Unknown|Unknown|00:00:00|01:00:00|7" ],
        2 => [ "1|1|u|b|COMPLETED|$eve|$eve|$end|2-00:00:00|9-00:00:00|7", "2|2|u|b|CANCELLED|$eve|None|$end|00:00:00|01:00:00|7" ],
    );

    return (
        'JobID|JobIDRaw|User|Account|State|Submit|Start|End|Elapsed|Timelimit|AllocCPUS',
        @{ $others{$month} // [] },
        map { sprintf '%d|%d|u|a|COMPLETED|%d|%d|%d|01:00:00|01:00:00|1', ($_ / 3600) x 2, $_, $_, $_ + 3600 } @hours
    );
}

sub snapshot {
    my ($month) = @_;
    my $folder = copy_folder("site$month", 'test/data/slurm-site');

    write_file("site$month/window.txt",               first_of($month) . q{ } . first_of($month + 1));
    write_file("site$month/time.txt",                 first_of($month + 1));
    write_file("site$month/sacct.psv",                export_of($month));
    write_file("site$month/scontrol-jobs-detail.txt", 'No jobs in the system');
    return ('--site', $folder);
}

sub file_of {
    my ($month) = @_;
    return write_file("$month.psv", export_of($month));
}

my @tree   = ('--shares', write_file('tree.csv',   'name,parent,weight', 'a,,1', 'b,,1'));
my @grants = ('--grants', write_file('grants.csv', 'share,amount,from',  'a,5000,2026-01-01', 'b,5000,2026-03-01'));
my $gap    = 'those from 2026-02-01 00:00:00+00 to 2026-03-01 00:00:00+00 are missing';

my %ways = (
    'two snapshots'            => [ [ snapshot(1) ], [ snapshot(3) ], [ snapshot(2) ] ],
    'the older one last'       => [ [ snapshot(3) ], [ snapshot(1) ], [ snapshot(2) ] ],
    'files after the snapshot' => [ [ snapshot(3) ], [ file_of(1) ],  [ file_of(2) ] ],
    'a file before it'         => [ [ file_of(1) ],  [ snapshot(3) ], [ file_of(2) ] ],
);

for my $way (sort keys %ways) {
    subtest $way => sub {
        my ($one, $other, $between) = @{ $ways{$way} };
        my @own   = ('--jobs-table', $way =~ tr/ /_/r, qw(--timezone UTC));
        my @input = (@own, @tree);
        my @used  = ('executing', 'report', @input, qw(--under a --period));

        output('load', @own, @{$one});
        warns([ 'load', @own, @{$other} ], $gap, 'the load names the gap');
        warns([ 'load', @own, @{$one} ], $gap, '... also when it is repeated') if $way eq 'two snapshots';
        is_deeply(seen(@used, '2026-02'), ["warning: the jobs do not cover the period 2026-02: $gap"], 'February has no rows');
        is_deeply(seen(@used, $_), [744], "$_ is whole") for qw(2026-01 2026-03);
        is_deeply(
            seen(@used, '2026-01-31..2026-03-03'),
            [ 48, "warning: the jobs do not cover the period 2026-01-31..2026-03-03: $gap" ],
            'of a period across the gap, the longer part counts'
        );
        is_deeply(seen(@used, 'all'), [ 744, "warning: the jobs do not cover the period all: $gap" ], '... also of all');
        refuses([ 'invoice', @input, qw(--period 2026-02 --prices), write_file('prices.csv', 'resource,price', 'cpu,1') ], $gap, 'February has no invoice');
        is_deeply(cells('previous', 'report', @input, qw(--under a --period 2026-03 --compare previous)), [q{}], '... and is no period before');
        is_deeply(
            cells('name,used,committed,remaining', 'budget', @input, @grants),
            [ 'a,1488,0,', 'b,0,0,5000' ],
            'a grant across the gap has no remainder, and what ran before it commits nothing'
        );
        is_deeply(cells('waiting', 'waits', @input, qw(--under b --period 2026-03)), [0], 'what waited before it waits no more');

        is_deeply(told('load', @own, @{$between}), [], 'February is loaded');
        is_deeply(seen(@used, '2026-01-01..2026-04-01'), [2160], '... which closes the gap');
        is_deeply(cells('name,remaining', 'budget', @input, @grants), [ 'a,2840', 'b,5000' ], '... also for the grants');
        is(sql("SELECT string_agg(state, ' ' ORDER BY raw_id) FROM $own[1] WHERE account = 'b'"), 'COMPLETED CANCELLED', '... and tells how those jobs ended');
    };
}

subtest 'snapshots that lie seconds apart' => sub {
    my @own  = qw(--jobs-table seam --timezone UTC);
    my @late = snapshot(2);

    write_file('site2/window.txt', (first_of(2) + 2) . q{ } . first_of(3));
    write_file('site2/sacct.psv', grep { !/^2[|]/ } export_of(2));
    output('load', @own, snapshot(1));
    warns([ 'load', @own, @late ], 'seam lacks the jobs from 2026-02-01 00:00:00+00 to 2026-02-01 00:00:02+00', 'the load says so');
    is_deeply(seen('executing', 'report', @own, @tree, qw(--under a --period 2026-01-01..2026-03-01)), [1416], 'both count');
    is(sql('SELECT state FROM seam WHERE raw_id = 2'), 'UNKNOWN', 'a job that left the queue in between waits no more');
};

subtest "a history without Slurm's ids" => sub {
    my @own = qw(--jobs-table mixed --timezone UTC);

    output('load', @own, write_file('earlier.csv', 'job_id,share,cpus,submit,start,end',
        'x.old,a,1,2026-02-01,2026-02-01,2026-02-02', 'y.old,a,1,2026-02-01,2026-02-02,2026-03-01'));
    is_deeply(told('load', @own, snapshot(3)), [], 'a snapshot follows it');
    is_deeply(cells('executing', 'report', @own, @tree, qw(--under a --period 2026-02)), [672], '... and it still counts');
};

subtest 'what is no gap' => sub {
    my @own    = qw(--jobs-table idle --timezone UTC);
    my $future = '7|7|u|a|COMPLETED|2090-01-01T00:00:00|2090-01-01T00:00:00|2090-01-02T00:00:00|1-00:00:00|1-00:00:00|1';
    my @used   = ('executing', 'report', @own, @tree, qw(--under a --period 2026-01-01..2026-04-01));

    output('load', @own, snapshot(1));
    is_deeply(told('load', @own, write_file('slip.psv', (export_of(1))[0], $future)), [], 'a date in the future makes none');
    warns([ 'load', @own, snapshot(3) ], $gap, '... and hides none');
    sql(q{DELETE FROM idle_site WHERE kind = 'window'});
    is_deeply(cells(@used), [1488], 'a gap in which no job ran can be forgotten');
    output('load', @own, snapshot(3));
    is_deeply(seen(@used), [1488], '... for good');
};

done_testing();
