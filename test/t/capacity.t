#!/usr/bin/perl
# A period is set against what was up in it, whichever way the nodes' past comes.
use strict;
use warnings;

use List::Util qw(sum0);
use POSIX      qw(strftime);
use Test::More;

use Fairshare::Past qw(division random_past reserved_by_share tick_time ticks write_snapshot);
use Fairshare::Rows qw(differences faultless);
use Fairshare::Site qw(seed);
use Fairshare::Test qw(column csv_rows fairshare near output read_file refuses rows run scratch sql write_file);

local $ENV{PGTZ} = 'UTC';

my @parts = qw(total down planned_down used reserved);

sub period {
    my @ticks = @_;
    return '--period', join q{..}, map { strftime('%Y-%m-%dT%H:%M', gmtime tick_time($_)) } @ticks;
}

sub parts_of {
    my ($rows) = @_;
    return [ map { +{ %{$_}{@parts} } } @{$rows} ];
}

sub forget {
    return sql('SET client_min_messages = error', 'DROP TABLE IF EXISTS jobs, jobs_site, shares, shares_history, nodes, nodes_history, nodes_events');
}

for my $seed (map { 100 * seed() + $_ } 1 .. 3) {
    my $past   = random_past($seed);
    my @site   = ('--site', write_snapshot($past, "whole$seed", -50, ticks()));
    my @ticks  = (30 .. 389);
    my @period = period(30, 390);
    my $whole  = division($past, 'cpu', $past->{nodes}, @ticks);
    my $up     = $whole->{total} - $whole->{down} - $whole->{planned_down};

    for my $resource (qw(cpu gpu)) {
        my $rows = rows(qw(report --utilization --bucket 6h --resource), $resource, @site, @period);
        my @sums = map { division($past, $resource, $past->{nodes}, @ticks[ 36 * $_ .. 36 * $_ + 35 ]) } 0 .. 9;

        faultless([ differences(parts_of($rows), \@sums) ], "seed $seed: each bucket's $resource divides as its ticks do");
    }
    my @partitions = map { my $name = $_; [ grep { $_->{partition} eq $name } @{ $past->{nodes} } ] } qw(accel batch);    ## no critic (ComplexMappings)
    faultless([ differences(parts_of(rows(qw(report --utilization --by partition), @site, @period)), [ map { division($past, 'cpu', $_, @ticks) } @partitions ]) ],
        '... and each partition');

    my $report   = rows('report', @site, @period);
    my $reserved = reserved_by_share($past, @ticks);
    near(column($report, 'pledged')->{root},  $up,                 '... the pledges split what was up');
    near(column($report, 'reserved')->{$_},   $reserved->{$_},     "... $_ has its part of the unused reservations") for sort keys %{$reserved};
    near(column($report, 'reserved')->{root}, $whole->{reserved}, '... and the top has all');
    near(sum0(map { $_->{pledged} } @{ rows(qw(history --depth 1), @site, @period) }), $up, '... the days add up to that');

    my @expected = (@{$whole}{qw(total used reserved down planned_down)}, $up - $whole->{used} - $whole->{reserved});
    for my $format (qw(text html)) {
        my ($sentence) = output('report', @site, @period, '--format', $format) =~ /(The nodes had .*? idle)/;
        my @figures    = map { tr/,//dr } $sentence =~ /(\d[\d,.]*)/g;

        ok(@figures == @expected && !grep({ abs($figures[$_] - $expected[$_]) > 0.005 + 0.005 * $expected[$_] } 0 .. $#expected), "... the $format says so")
            or diag("$sentence\n@expected");
        unlike(output('report', @site, @period, qw(--under bio --format), $format), qr/\d (used|idle)|reserved and unused/, "... but not what others used, to one share");
    }

    # Loads come one after another, overlap, and repeat an earlier time.
    forget();
    output('load', '--site', write_snapshot($past, "part$seed-$_->[0]", @{$_})) for [ -50, 150 ], [ 100, 300 ], [ 290, ticks() ], [ 120, 200 ];
    for my $form ([ qw(report --resource), 'cpu,gpu' ], [qw(report --utilization --bucket 1h --by partition)], ['history']) {
        faultless([ differences(rows(@{$form}, @period), rows(@{$form}, @site, @period)) ], "... loads give the snapshot's @{$form}");
    }
    for my $lacking (qw(reservations.psv window.txt)) {
        my $folder = write_snapshot($past, "poorer$seed", 400, ticks());

        unlink "$folder/$lacking";
        output(qw(load --site), $folder);
    }
    near(sql("SELECT down FROM fairshare_utilization(period => '$period[1]')"), $whole->{down}, '... a poorer snapshot loses nothing');
    near(sql("SELECT reserved FROM fairshare_utilization(period => '$period[1]')"), $whole->{reserved}, '... in SQL too');
}

my $past = random_past(seed());
my $site = write_snapshot($past, 'plain', -50, ticks());
my @days = period(0, ticks());

subtest 'Slurm is asked for the period' => sub {
    run('sh', '-c', '. test/slurm/mock.sh && cp -r "$1" "$2" && mock_slurm "$2" && echo "ClusterName = oak" >>"$2/scontrol-config.txt"',
        'sh', $site, scratch('mocks'));
    local $ENV{PATH} = scratch('mocks') . ":$ENV{PATH}";
    faultless([ differences(rows(qw(report --utilization --slurm), @days), rows(qw(report --utilization --site), $site, @days)) ], 'as its snapshot');
    like(read_file(scratch('mocks/calls')), qr/^sacctmgr -P show $_ \S+ cluster=oak start=2026-11-01T00:00:00 end=2026-11-04T00:00:00$/m, "its ${_}s")
        for qw(event reservation);
};

subtest 'after the last listing, the nodes tell' => sub {
    forget();
    output(qw(load --site), $site);
    output(qw(load --now 2026-11-10 --nodes), write_file('grown.csv', 'name,cpus,memory', 'big,1000,8G'));

    # As when later jobs came from a file.
    sql(q{DELETE FROM jobs_site WHERE kind = 'window'});
    my $result = fairshare(qw(report --utilization --format csv --period 2026-11-20 --now 2026-12-01));
    is(csv_rows($result->{out})->[0]{total}, 24_000, 'their size');
    like($result->{err}, qr/nodes_events ends at 2026-11-04/, '... which is said');
};

subtest 'what a site does not tell is not 0' => sub {
    my $changed = sub {
        my ($file, $change) = @_;
        my $folder = write_snapshot($past, 'changed', -50, ticks());
        my @lines  = split /\n/, read_file("$folder/$file");

        $change ? write_file("changed/$file", map { $change->() } @lines) : unlink "$folder/$file";
        my $result = fairshare(qw(report --utilization --format csv --site), $folder, @days);
        return csv_rows($result->{out})->[0], $result->{err};
    };
    my ($row, $said) = $changed->('events.psv');
    is("$row->{down}$row->{reserved}", q{}, 'without events');
    like(output(qw(report --format), $_, '--site', scratch('changed'), @days), qr/today(?:'|&#39;)s nodes/, "... the $_ says which nodes count") for qw(text html);

    is(($changed->('events.psv', sub { /^Cluster/ ? $_ : () }))[0]{down}, q{}, 'with none listed');
    is_deeply(rows(qw(report --utilization --period 2026-09 --site), $site), [], 'before the time that is told of');

    ($row, $said) = $changed->('reservations.psv', sub { s/[|][^|]*[|][^|]*$//r });
    is($row->{reserved}, q{}, 'without flags');
    like($said, qr/lacks some of sacctmgr's fields/, '... which is said');

    ($row, $said) = $changed->('sacct.psv', sub { s/[|][^|]*[|][^|]*$//r });
    is($row->{reserved}, q{}, 'with jobs that name no reservation');
    like($said, qr/no column "reservation"/, '... which is said');

    (undef, $said) = $changed->('events.psv', sub { s/TimeEnd/Until/r });
    like($said, qr/events.psv.*no column TimeEnd/, 'a missing column is named');
};

subtest 'dated rows of nodes' => sub {
    my $nodes = write_file(
        'dated.csv', 'name,cpus,memory,state,valid_from,valid_to',
        'n[1-9],10,8G,,2026-11-19,', 'n[1-9],10,8G,down,2026-11-16,2026-11-19', 'n[1-9],10,8G,,,2026-11-16',
        'old,30,8G,,,2026-11-11', 'new,20,8G,,2026-11-21,', 'broken,4,8G,down,,'
    );
    my $jobs     = write_file('runs.csv', 'job_id,share,status,cpus,submitted,started,ended', '1,a,done,50,2026-11-01,2026-11-01,2026-11-11', '2,a,running,1,2026-12-01,2026-12-01,');
    my @november = qw(--period 2026-11 --now 2026-12-02);
    my %hours    = (total => 24 * (30 * 94 + 10 * 30 + 10 * 20), down => 24 * 3 * 90, planned_down => 0, used => 24 * 500, reserved => q{});
    my @files    = ('--jobs', $jobs, '--nodes', $nodes);

    faultless([ differences(parts_of(rows(qw(report --utilization), @files, @november)), [ \%hours ]) ], 'from a file');
    like(fairshare(qw(report --jobs), $jobs, '--nodes', write_file('odd.csv', read_file($nodes) =~ s/down/poorly/r), @november)->{err},
        qr/has a state that is not known/, 'a state that says nothing is told of');
    is(rows('report', @files, qw(--now 2026-12-02))->[0]{pledged}, 114, 'the present has those that are valid');
    is(rows('report', @files, @november, qw(--capacity 10))->[0]{pledged}, 7200, 'a capacity that is given holds');

    my @growing = ('--jobs', $jobs, '--nodes', write_file('growing.csv', 'name,cpus,valid_from', 'n1,16,2026-11-21', 'n1,8,2026-11-11'));
    is(rows('report', @growing, @november)->[0]{pledged}, 240 * (8 + 16), "a row ends with the node's next");
    is(rows('report', @growing, qw(--period 2026-11-02))->[0]{pledged}, 0, '... and before its first there is none');

    forget();
    output('load', $jobs, '--nodes', $nodes, qw(--now 2026-12-02));
    faultless([ differences(parts_of(rows(qw(report --utilization), @november)), [ \%hours ]) ], 'loaded');
    refuses([ 'report', '--jobs', $jobs, '--nodes', write_file('twice.csv', 'name,cpus,valid_from', 'n1,8,2026-01-01', 'n1,16,2026-01-01') ],
        qr/line 3: node "n1" is given twice/, 'two rows from one time');

    sql('DROP TABLE nodes_history',
        q{CREATE TABLE nodes_events (kind, name, valid_from, valid_to) AS VALUES ('down', 'new', date '2026-11-25', date '2026-11-27')});
    is(rows(qw(report --utilization), @november)->[0]{down}, 48 * 20, 'outages that are written by hand');
    sql(q{UPDATE nodes_events SET name = 'n[1-3]'});
    is(rows(qw(report --utilization), @november)->[0]{down}, 48 * 30, '... for a list of nodes');
    sql(q{UPDATE nodes_events SET kind = 'maintenance'});
    refuses([ 'report', @november ], qr/"maintenance" names no nodes/, '... or for none');
    sql(q{UPDATE nodes_events SET valid_to = '2026-10-01'});
    refuses([ 'report', @november ], qr/valid_to is before valid_from/, '... that end before they begin');
    sql(q{UPDATE nodes_events SET valid_to = NULL, kind = 'broken'});
    refuses([ 'report', @november ], qr/nodes_events: .*kind.*broken/, '... with a kind that there is not');
    sql('ALTER TABLE nodes_events DROP valid_to');
    refuses([ 'report', @november ], qr/nodes_events has no column "valid_to"/, '... or without a column');
};

subtest 'the history of loads' => sub {
    forget();
    output('load', scratch('runs.csv'));
    for ([ '10-01', 'down', 8 ], [ '11-11', 'down', 16 ], [ '11-21', 'idle', 16 ]) {
        output('load', '--now', "2026-$_->[0]", '--nodes', write_file('then.csv', 'name,cpus,memory,state', "a,4,8G,$_->[1]", "b,$_->[2],8G,idle"));
    }
    my $result = fairshare(qw(report --utilization --period 2026-11 --now 2026-12-02 --format csv));
    my $row    = csv_rows($result->{out})->[0];

    is("$row->{total} $row->{down}", 24 * (10 * 12 + 20 * 20) . q{ } . 24 * 10 * 4, 'sizes and states hold from load to load');
    like($result->{err}, qr/no change before 2026-11-11/, '... and the time before is told of');
    refuses([ qw(load --now 2026-11-15 --nodes), scratch('then.csv') ], qr/has a change at 2026-11-21/, 'a later change is not overwritten');

    my @nodes = ('name,cpus,memory,state,valid_from,valid_to', 'b,16,8G,idle,,');
    my $down  = sub { rows(qw(report --utilization --now 2026-12-02 --period), @_)->[0]{down} };

    output(qw(load --now 2026-11-25 --nodes), write_file('then.csv', @nodes, 'a,4,8G,idle,,', 'c,2,8G,down,,2026-11-02', 'c,2,8G,up,2026-11-02,2099-01-01'));
    is($down->('2026-11'), 24 * (19 * 4 + 2), "one node's dates leave the past of the others, which now counts from the 2nd");
    output(qw(load --now 2026-11-29 --nodes), write_file('then.csv', @nodes, 'a,4,8G,idle,,', 'c,2,8G,down,,'));
    is($down->('2026-11-30'), 24 * 2, 'a date that is still to come does not put a change off');
};

done_testing();
