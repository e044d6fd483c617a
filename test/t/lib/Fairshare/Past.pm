# A made-up cluster whose nodes come, fail and are reserved, on a grid of ten minutes; and what each tick of it
# counts for, worked out node by node.
package Fairshare::Past;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(any first min sum0);

use Fairshare::Test qw(scratch write_file);

our @EXPORT_OK = qw(random_past tick_time ticks division reserved_by_share write_snapshot);

my $BEGIN = 1_793_491_200;    # 2026-11-01 in UTC
my $TICK  = 600;
my $TICKS = 3 * 144;

my @ACCOUNTS = qw(astro bio chem);

sub ticks { return $TICKS }

sub tick_time {
    my ($tick) = @_;
    return $BEGIN + $tick * $TICK;
}

sub stretch {
    my ($longest) = @_;
    my $from = int rand $TICKS;
    return from => $from, to => $from + 1 + int rand $longest;
}

sub lasts {
    my ($item, $tick) = @_;
    return $item->{from} <= $tick && $tick < $item->{to};
}

sub covers {
    my ($item, $node, $tick) = @_;
    return lasts($item, $tick) && any { $_ == $node } @{ $item->{nodes} };
}

sub is_out {
    my ($past, $node, $tick) = @_;
    return any { covers($_, $node, $tick) } @{ $past->{outages} }, @{ $past->{maintenance} };
}

# A job has half a node, and runs only while that is up, and in its reservation if it has one.
sub add_job {
    my ($past, $node, $reservation) = @_;
    my %job = (stretch(40), node => $node, account => $ACCOUNTS[ rand @ACCOUNTS ], reservation => $reservation);

    $job{from} = $reservation->{from} + $job{from} % 4 * 5 if $reservation;
    for my $tick ($job{from} .. $job{to}) {
        my $holder = first { covers($_, $node, $tick) } @{ $past->{reservations} };
        next
            if $tick < $job{to}
            && $tick >= $node->{from}
            && !is_out($past, $node, $tick)
            && ($holder // 0) == ($reservation // 0)
            && !any { $_->{node} == $node && lasts($_, $tick) } @{ $past->{jobs} };
        $job{to} = $tick;
        last;
    }
    push @{ $past->{jobs} }, \%job if $job{from} < $job{to};
    return;
}

sub random_past {
    my ($seed) = @_;
    srand $seed;
    my @nodes = map { { name => "n$_", cpu => 8 * (1 + int rand 4), gpu => $_ % 2 * 2, partition => $_ % 2 ? 'accel' : 'batch', from => -99 } } 1 .. 7;
    my @old   = @nodes[ 0 .. 5 ];
    my %past  = (nodes => \@nodes, jobs => [], stops => [ +{ stretch(9) } ]);

    $nodes[-1]{from} = 1 + int rand $TICKS;
    $past{outages} = [ map { +{ stretch(60), nodes => [ $old[ rand @old ] ], is_off => rand() < 0.3 } } 1 .. 12 ];
    $past{maintenance} = [ map { +{ stretch(50), name => "works$_", nodes => [ @old[ $_ .. $_ + 2 ] ] } } 1 .. 3 ];
    $past{reservations} =
        [ map { +{ stretch(200), name => "course$_", nodes => [ @old[ 2 * $_, 2 * $_ + 1 ] ], accounts => [ @ACCOUNTS[ $_ .. 2 ] ] } } 0 .. 2 ];
    for my $reservation (@{ $past{reservations} }) {
        add_job(\%past, $reservation->{nodes}[ $_ % 2 ], $reservation) for 1 .. 6;
    }
    add_job(\%past, $nodes[ rand @nodes ]) for 1 .. 80;
    return \%past;
}

sub used_on {
    my ($past, $node, $tick, $resource) = @_;
    return $node->{$resource} / 2 * grep { $_->{node} == $node && lasts($_, $tick) } @{ $past->{jobs} };
}

# Slurm reserves cpus alone.
sub unused_in {
    my ($past, $reservation, $node, $tick, $resource) = @_;
    return 0 if $resource ne 'cpu' || !covers($reservation, $node, $tick) || is_out($past, $node, $tick);
    return $node->{cpu} - used_on($past, $node, $tick, 'cpu');
}

# The hours of total, down, planned_down, used and reserved, in some ticks and on some nodes.
sub division {
    my ($past, $resource, $nodes, @ticks) = @_;
    my %hours = map { $_ => 0 } qw(total down planned_down used reserved);

    for my $tick (@ticks) {
        my $is_stopped = any { lasts($_, $tick) } @{ $past->{stops} };
        for my $node (grep { $_->{from} <= $tick } @{$nodes}) {
            my $used       = used_on($past, $node, $tick, $resource);
            my $is_planned = any { covers($_, $node, $tick) } @{ $past->{maintenance} }, grep { $_->{is_off} } @{ $past->{outages} };

            $hours{total}        += $node->{$resource} / 6;
            $hours{used}         += $used / 6;
            $hours{planned_down} += $node->{$resource} / 6           if $is_planned;
            $hours{down}         += ($node->{$resource} - $used) / 6 if !$is_planned && ($is_stopped || is_out($past, $node, $tick));
            $hours{reserved}     += unused_in($past, $_, $node, $tick, $resource) / 6 for $is_stopped ? () : @{ $past->{reservations} };
        }
    }
    return \%hours;
}

sub reserved_by_share {
    my ($past, @ticks) = @_;
    my %hours = map { $_ => 0 } @ACCOUNTS;

    for my $tick (@ticks) {
        next if any { lasts($_, $tick) } @{ $past->{stops} };
        for my $reservation (@{ $past->{reservations} }) {
            my $unused = sum0 map { unused_in($past, $reservation, $_, $tick, 'cpu') } @{ $reservation->{nodes} };
            $hours{$_} += $unused / 6 / @{ $reservation->{accounts} } for @{ $reservation->{accounts} };
        }
    }
    return \%hours;
}

sub tres {
    my @nodes = @_;
    return join q{,}, 'cpu=' . sum0(map { $_->{cpu} } @nodes), map { "gres/gpu=$_" } grep { $_ } sum0 map { $_->{gpu} } @nodes;
}

sub hosts {
    my @nodes = @_;
    return join q{,}, map { $_->{name} } @nodes;
}

# sacct has no name for a job that starts with its reservation.
sub reservation_fields {
    my ($job) = @_;
    my $reservation = $job->{reservation} or return q{}, q{};
    return $job->{from} > $reservation->{from} ? $reservation->{name} : q{}, $reservation->{id};
}

# What Slurm would list at the tick `now`, of the time since the tick `since`.
sub write_snapshot {
    my ($past, $folder, $since, $now) = @_;
    my @nodes = @{ $past->{nodes} };
    my %ids   = map { $ACCOUNTS[$_] => $_ + 2 } 0 .. $#ACCOUNTS;
    my $shown = sub { grep { $_->{from} < $now && $_->{to} > $since } @_ };
    my $times = sub { tick_time($_[0]{from}) . q{|} . ($_[0]{to} > $now ? 'Unknown' : tick_time($_[0]{to})) };
    my $id    = 0;

    $_->{id} = ++$id for map { @{ $past->{$_} } } qw(jobs reservations maintenance);
    write_file("$folder/time.txt",   tick_time($now));
    write_file("$folder/window.txt", tick_time($since) . q{ } . tick_time($now));
    write_file("$folder/assoc.psv", 'Cluster|ID|ParentName|Account|User|Share', 'oak|1||root||1', map { "oak|$ids{$_}|root|$_||$ids{$_}" } @ACCOUNTS);
    write_file("$folder/scontrol-nodes.txt",
        map { "NodeName=$_->{name} CPUTot=$_->{cpu} RealMemory=64000 Gres=@{[ $_->{gpu} ? 'gpu:2' : '(null)' ]} State=IDLE Partitions=$_->{partition}" }
        grep { $_->{from} < $now } @nodes);
    write_file(
        "$folder/sacct.psv",
        'JobID|JobIDRaw|Account|Partition|State|Submit|Start|End|ElapsedRaw|AllocTRES|Reservation|ReservationId',
        map {
            join q{|}, ($_->{id}) x 2, $_->{account}, $_->{node}{partition}, $_->{to} > $now ? 'RUNNING' : 'COMPLETED', tick_time($_->{from}),
                $times->($_), (min($_->{to}, $now) - $_->{from}) * $TICK, tres({ cpu => $_->{node}{cpu} / 2, gpu => $_->{node}{gpu} / 2 }),
                reservation_fields($_)
        } $shown->(@{ $past->{jobs} })
    );
    write_file(
        "$folder/events.psv",
        'Cluster|NodeName|Cluster Nodes|TimeStart|TimeEnd|StateRaw|TRES|Reason',
        (
            map { join q{|}, 'oak', q{}, hosts(@{ $_->{nodes} }), $times->($_), 0, tres(@{ $_->{nodes} }), 'Cluster Registered TRES' } $shown->(
                { from => -99, to => $nodes[-1]{from}, nodes => [ @nodes[ 0 .. $#nodes - 1 ] ] },
                { from => $nodes[-1]{from}, to => 9 * $TICKS, nodes => \@nodes })
        ),
        (map { join q{|}, 'oak', q{}, q{}, $times->($_), 1, tres(@nodes), 'slurmctld disconnect' } $shown->(@{ $past->{stops} })),
        map { join q{|}, 'oak', hosts(@{ $_->{nodes} }), q{}, $times->($_), $_->{is_off} ? 4098 : 514, tres(@{ $_->{nodes} }), "disk|fan\nsee the log" }
            $shown->(@{ $past->{outages} })
    );
    write_file(
        "$folder/reservations.psv",
        'Cluster|ID|Name|TimeStart|TimeEnd|TRES|NodeName|Flags|Assocs',
        map {
            join q{|}, 'oak', $_->{id}, $_->{name}, tick_time($_->{from}), tick_time($_->{to}), tres(@{ $_->{nodes} }) =~ s/,.*//r, hosts(@{ $_->{nodes} }),
                $_->{accounts} ? ('SPEC_NODES', join q{,}, @ids{ @{ $_->{accounts} } }) : ('MAINT,SPEC_NODES', 1)
        } $shown->(@{ $past->{reservations} }, @{ $past->{maintenance} })
    );
    return scratch($folder);
}

1;
