# What a site of Fairshare::Site comes to, worked out from its jobs by the rules of the docs.
package Fairshare::Sums;

use strict;
use warnings;

use Exporter   qw(import);
use List::Util qw(max min sum0 uniqnum);
use POSIX      qw(ceil);

use Fairshare::Clock qw(HOUR);

our @EXPORT_OK = qw(capacity period_sums present_sums wait_sums);

sub capacity {
    my ($site, $resource) = @_;
    return sum0 map { $_->{$resource} } @{ $site->{nodes} };
}

# The rows of a tree that hold at a time, by name. A share's rows are in order of time.
sub tree_at {
    my ($rows, $time) = @_;
    my %row = map { $_->{name} => $_ } grep { ($_->{valid_from} // 0) <= $time } @{$rows};

    delete @row{ grep { ($row{$_}{valid_to} // $time + 1) <= $time } keys %row };
    return \%row;
}

sub fraction {
    my ($tree, $name) = @_;
    my $row = $tree->{$name} or return 1;
    return fraction($tree, $row->{parent}) * $row->{weight} / sum0 map { $_->{weight} }
        grep { $_->{parent} eq $row->{parent} } values %{$tree};
}

# The share of a job, and those above it.
sub path {
    my ($tree, $job) = @_;
    my @path = $job->{user} ? "$job->{account}/$job->{user}" : q{};

    push @path, $tree->{ $path[-1] }{parent} while $tree->{ $path[-1] } && length $tree->{ $path[-1] }{parent};
    return @path;
}

# `used` and `pledged` of each share, and the `total`. Without a capacity, what is used is shared out.
sub period_sums {
    my ($site, $rows, $resource, $capacity, $period) = @_;
    my ($from, $to) = @{$period};
    my @edges = uniqnum sort { $a <=> $b } $from, $to,
        grep { defined && $_ > $from && $_ < $to } map { @{$_}{qw(valid_from valid_to)} } @{$rows};
    my %sums = (total => 0);

    for my $stretch (1 .. $#edges) {
        my ($start, $end) = @edges[ $stretch - 1, $stretch ];
        my $tree  = tree_at($rows, $start);
        my $total = 0;

        for my $job (grep { $_->{started} } @{ $site->{jobs} }) {
            my $used =
                $job->{$resource} * max(0, min($job->{ended} // $site->{now}, $end) - max($job->{started}, $start)) / HOUR;
            $sums{used}{$_} += $used for path($tree, $job);
            $total += $used;
        }
        $sums{pledged}{$_} += fraction($tree, $_) * ($capacity ? $capacity * ($end - $start) / HOUR : $total) for keys %{$tree};
        $sums{total} += $total;
    }
    return \%sums;
}

# `executing`, `queued` and `pledged` of each share.
sub present_sums {
    my ($site, $rows, $resource, $capacity) = @_;
    my $tree    = tree_at($rows, $site->{now});
    my %counted = (RUNNING => 'executing', PENDING => 'queued');
    my ($total, %sums) = 0;

    for my $job (grep { $counted{ $_->{state} } } @{ $site->{jobs} }) {
        $sums{ $counted{ $job->{state} } }{$_} += $job->{$resource} for path($tree, $job);
        $total += $job->{$resource} if $job->{started};
    }
    $sums{pledged}{$_} = fraction($tree, $_) * ($capacity || $total) for keys %{$tree};
    return \%sums;
}

# The columns of `waits` for each share, in a tree without dates.
sub wait_sums {
    my ($site, $rows, $period) = @_;
    my ($from, $to) = @{$period};
    my $tree = tree_at($rows, $to);
    my (%waits, %sums);

    for my $job (@{ $site->{jobs} }) {
        my $started = $job->{started} // $to;
        for my $name (path($tree, $job)) {
            $sums{waiting}{$name}++ if $job->{submitted} < $to && $started >= $to;
            push @{ $waits{$name} }, $started - $job->{submitted} if $started >= $from && $started < $to;
        }
    }
    for my $name (keys %waits) {
        my @waits = sort { $a <=> $b } @{ $waits{$name} };

        $sums{jobs}{$name}        = @waits;
        $sums{mean_wait}{$name}   = sprintf '%.6f', sum0(@waits) / @waits;
        $sums{median_wait}{$name} = $waits[ ceil(@waits / 2) - 1 ];
        $sums{p95_wait}{$name}    = $waits[ ceil(@waits * 95 / 100) - 1 ];
        $sums{max_wait}{$name}    = $waits[-1];
    }
    return \%sums;
}

1;
