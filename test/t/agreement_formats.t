#!/usr/bin/perl
# JSON and Prometheus have the figures of the CSV, and no others. TEST_SEED chooses other jobs.
use strict;
use warnings;

use JSON::PP   qw(decode_json);
use List::Util qw(pairs sum0);
use Test::More;

use Fairshare::Clock   qw(epoch);
use Fairshare::Metrics qw(metric_faults);
use Fairshare::Rows    qw(differences faultless);
use Fairshare::Site    qw(random_site seed);
use Fairshare::Sources qw(arguments provide);
use Fairshare::Test    qw(output rows);

# JSON's truth, and the CSV's "t", as "true".
sub with_plain_truth {
    my ($rows) = @_;
    for my $row (@{$rows}) {
        $_ = JSON::PP::is_bool($_) ? ($_ ? 'true' : 'false') : { t => 'true', f => 'false' }->{ $_ // q{} } // $_
            for values %{$row};
    }
    return $rows;
}

# These give the CSV's rows the columns that metrics are named after.
sub renamed {
    my (%name) = @_;
    return sub {
        my ($rows) = @_;
        for my $row (@{$rows}) {
            $row->{ $name{$_} } = $row->{$_} for keys %name;
        }
        return @{$rows};
    };
}

sub last_bucket {
    my ($rows) = @_;
    return grep { $_->{bucket} eq $rows->[-1]{bucket} } @{$rows};
}

sub grants {
    my ($rows) = @_;
    for my $row (@{$rows}) {
        $row->{used_ratio}                 = $row->{used} / $row->{granted};
        $row->{runs_out_timestamp_seconds} = $row->{runs_out} && epoch($row->{runs_out});
        $row->{valid_to_timestamp_seconds} = $row->{valid_to} && epoch($row->{valid_to});
        $row->{own}                        = $row->{own} =~ /^t/ ? 1 : 0;
    }
    return @{$rows};
}

# A row for each combination of values in `columns`, with its count as `sum`.
sub counted {
    my ($rows, $sum, @columns) = @_;
    my %groups;

    ($groups{"@{$_}{@columns}"} //= { %{$_}{@columns} })->{$sum}++ for @{$rows};
    return values %groups;
}

sub queue {
    my ($rows) = @_;
    $_->{reason} ||= 'none' for @{$rows};
    return { jobs => scalar @{$rows}, starting_jobs => scalar grep { $_->{starts_now} eq 'true' } @{$rows} },
        counted($rows, qw(waiting_jobs reason partition));
}

# The CSV has only the jobs that fit nowhere. A file of nodes does not tell which GPUs are free.
sub unfit {
    my ($rows, $site) = @_;
    my %sums = (
        unfit_jobs    => sum0(map { $_->{tasks} } @{$rows}),
        waiting_jobs  => scalar(grep { !$_->{started} } @{ $site->{jobs} }),
        unknown_nodes => scalar(grep { $_->{gpu} } @{ $site->{nodes} }),
        $site->{several} ? () : (free_gpus => 0, stranded_gpus => 0),
    );
    return \%sums, counted($rows, qw(share_unfit_jobs share stopped_by));
}

sub scenarios {
    my ($rows) = @_;
    my @parts;

    for my $row (@{$rows}) {
        push @parts,
            map { +{ %{$row}{qw(scenario policy)}, resource => $_, utilization => $row->{"${_}_utilization"} } }
            qw(cpu memory gpu);
    }
    return @{$rows}, @parts;
}

my $used = renamed(executing => 'used');
my $waits =
    renamed(jobs => 'started_jobs', waiting => 'waiting_jobs', map { ("${_}_wait" => "${_}_seconds") } qw(mean median p95 max));

# A command line; the parts that it takes; its metrics' prefix; the columns that must have one; and what makes those.
my @forms = (
    'report'                       => [ 'shares nodes resources',     q{},            'executing queued pledged rank' ],
    'report --by partition'        => [ 'shares nodes resources',     q{},            'executing queued pledged rank' ],
    'report --period 2026-10'      => [ 'now shares nodes resources', '(?:period_)?', 'used pledged rank',  $used ],
    'report --period 30d --by qos' => [ 'now shares resources',       '(?:period_)?', 'used pledged rank',  $used ],
    'history --period 30d'         => [ 'now shares nodes resources', 'bucket_',      'used pledged ratio', \&last_bucket ],
    'check'                        => [ 'now shares nodes resources', 'starved_',     'executing queued entitled' ],
    'waits --period 2026-10'       =>
        [ 'now shares', 'waits_', 'started_jobs mean_seconds median_seconds p95_seconds max_seconds waiting_jobs', $waits ],
    'budget' =>
        [ 'now shares grants', 'budget_', 'granted used committed remaining used_ratio runs_out_timestamp_seconds own', \&grants ],
    'fit'                       => [ 'nodes',            'fit_',      'unfit_jobs share_unfit_jobs',     \&unfit ],
    'queue'                     => [ 'now shares nodes', 'queue_',    'jobs starting_jobs waiting_jobs', \&queue ],
    'queue --backtest'          => [ 'now nodes',        'backtest_', 'moments forecasts' ],
    'replay --cpus 32'          => [ 'now shares',       'replay_',   'mean_wait p95_wait max_wait utilization' ],
    'replay --remove-nodes c01' => [ 'now nodes', 'replay_', 'jobs mean_wait observed_mean_wait utilization', \&scenarios ],
    'tune --cpus 32 --target fluids=30' => [ 'now shares', 'tune_', 'weight tuned_weight target delivered' ],
);

# A replay's figures by partition are an object in JSON, and its text in CSV.
sub flatten_partitions {
    my ($row) = @_;
    my $parts = delete $row->{by_partition} or return;

    $parts = decode_json($parts) if !ref $parts;
    for my $name (keys %{$parts}) {
        $row->{"$name $_"} = $parts->{$name}{$_} // q{} for keys %{ $parts->{$name} };
    }
    return;
}

for my $setting ([ 'plain', 0 ], [ 'dated', 1 ]) {
    my ($tree, $several) = @{$setting};
    my $site  = random_site(seed => seed(), jobs => 120, several => $several, strays => 1);
    my $files = provide('CSV', $site, $tree);

    $files->{resources} = [ $several ? ('--resource', 'cpu,gpu,memory') : () ];
    for (pairs @forms) {
        my ($form, $parts, $prefix, $columns, $derive) = ($_->[0], @{ $_->[1] });
        my @command = (split(q{ }, $form), arguments($files, split q{ }, "zone $parts jobs"));
        my $rows    = with_plain_truth(rows(@command));
        my $json    = with_plain_truth(decode_json(output(@command, qw(--format json))));
        my $text    = output(@command, qw(--format prometheus));

        flatten_partitions($_) for @{$json}, @{$rows};
        faultless([ differences($json, $rows) ], "$tree tree, JSON: $form");
        $rows = [ $derive->($rows, $site) ] if $derive;
        faultless([ metric_faults($text, $rows, $prefix, split q{ }, $columns) ], "$tree tree, Prometheus: $form");
    }
}

# The check of metrics can fail.
{
    my $text = qq{fairshare_used_core_seconds{share="a"} 3600\nfairshare_used_core_seconds{share="b"} 7200\n};
    my $faults =
        sub { scalar(() = metric_faults($_[0], [ { name => 'a', used => 1 }, { name => 'b', used => 2 } ], q{}, 'used')) };

    is($faults->($text), 0, 'right samples pass');
    ok($faults->($text =~ s/7200/7201/r),       'a wrong figure is found');
    ok($faults->($text =~ s/"b"/"c"/r),         'a wrong label is found');
    ok($faults->($text =~ s/_core_/_byte_/gr),  'a wrong unit is found');
    ok($faults->($text =~ s/.*\n//r),           'a missing sample is found');
    ok($faults->($text x 2),                    'a repeated sample is found');
    ok($faults->("${text}fairshare_other 1\n"), 'an unknown metric is found');
    ok($faults->(q{}),                          'a missing metric is found');
}

done_testing();
