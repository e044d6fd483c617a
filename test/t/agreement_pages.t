#!/usr/bin/perl
# Every figure on a page equals the CSV's, on random jobs. TEST_SEED chooses others, and TEST_WIDE adds settings.
use strict;
use warnings;

use List::Util qw(max min sum0);
use Test::More;

use Fairshare::Answers;
use Fairshare::Clock            qw(epoch);
use Fairshare::Page::Replays    qw(check_replay_page check_replay_text);
use Fairshare::Page::Scheduling qw(check_queue_page);
use Fairshare::Page::Shares     qw(check_share_page check_split);
use Fairshare::Rows             qw(faultless);
use Fairshare::Site             qw(random_site seed);
use Fairshare::Sources          qw(arguments provide);
use Fairshare::Sums             qw(period_sums);
use Fairshare::Test             qw(near output rows scratch sql write_file);

my %checked;

sub agrees {
    my ($verdict, $name) = @_;
    local $Test::Builder::Level = $Test::Builder::Level + 1;

    $checked{$_} += $verdict->{checked}{$_} for keys %{ $verdict->{checked} };
    return faultless($verdict->{faults}, $name);
}

sub dated_nodes {
    return '--nodes',
        write_file(
        'dated-nodes.csv',                           'name,cpus,memory,gpus,state,valid_from,valid_to',
        'c0[1-3],32,128G,0,up,,2026-10-09',          'c0[1-3],32,128G,0,down,2026-10-09,2026-10-12 06:00',
        'c0[1-3],32,128G,0,up,2026-10-12 06:00,',    'g01,32,256G,4,up,,',
        'g02,32,256G,4,maint,2026-10-20,2026-10-26', 'g02,32,256G,4,up,2026-10-26,'
        );
}

# A site with one resource or several, its tree plain or dated, and with nodes for a capacity or without.
sub setting {
    my (%setting) = @_;
    my $site  = random_site(seed => seed(), jobs => 160, several => $setting{several}, strays => 1, crowd => $setting{crowd});
    my $files = provide('CSV', $site, $setting{tree});

    return {
        name      => join(', ', "$setting{tree} tree", grep { $setting{$_} } qw(several nodes outages)),
        site      => $site,
        files     => $files,
        tree      => $site->{trees}{ $setting{tree} },
        dated     => $setting{tree} eq 'dated',
        now       => $site->{now},
        input     => [ arguments($files, qw(zone shares jobs)) ],
        nodes     => [ $setting{outages} ? dated_nodes() : $setting{nodes} ? arguments($files, 'nodes') : () ],
        grants    => [ arguments($files, 'grants') ],
        resources => [ $setting{several} ? qw(cpu gpu memory) : () ],
    };
}

sub answers {
    my ($setting, $from, $to, %more) = @_;
    my $answers = Fairshare::Answers->new(%{$setting}, from => $from, to => $to, %more);

    # What a share uses while it is not in the tree is in no row of the top level.
    $answers->{used} =
        { map { $_ => period_sums(@{$setting}{qw(site tree)}, $_, 0, [ $from, $to ])->{total} } $answers->resources }
        if $setting->{dated} && !$more{present};
    return $answers;
}

sub page {
    my ($setting, $command, @options) = @_;
    my @resources = @{ $setting->{resources} } ? ('--resource', join q{,}, @{ $setting->{resources} }) : ();
    my %takes     = (waits => [], budget => $setting->{grants}, check => [ @{ $setting->{nodes} }, @resources ]);

    return output(
        $command, qw(--format html),
        @options,
        @{ $takes{$command} // [ map { @{$_} } @takes{qw(budget check)} ] },
        arguments($setting->{files}, 'now'),
        @{ $setting->{input} }
    );
}

my $folders = 0;

sub split_agrees {
    my ($setting, $answers, $depth, @command) = @_;
    my $folder = scratch('pages' . ++$folders);
    my @groups = grep { $answers->share($_)->{depth} == $depth } $answers->names;

    page($setting, @command, '--split', $depth, '--output', $folder);
    my %verdicts = check_split($folder, $answers, @groups);
    agrees($verdicts{$_}, "$setting->{name}: @command, $_") for sort keys %verdicts;
    return;
}

my @october = map { epoch($_) } '2026-10-01', '2026-11-01';

sub share_pages_agree {
    my ($setting) = @_;
    my ($name, $now) = @{$setting}{qw(name now)};
    my $month   = answers($setting, @october);
    my $recent  = answers($setting, epoch('2026-10-24'),                                          $now, bucket  => '12 hours');
    my $half    = answers($setting, epoch('2026-10-17'), $october[1], compares => 1);
    my $present = answers($setting, min(map { $_->{started} // () } @{ $setting->{site}{jobs} }), $now, present => 1);
    my $alerts  = answers($setting, $now, $now, present => 1, waitless => 1);
    my @pages   = (
        [ $month,   qw(report --period 2026-10) ],
        [ $recent,  qw(history --period 2026-10-24..2026-11-20 --bucket 12hours) ],
        [ $half,    qw(report --period 2026-10-17..2026-11-01 --compare previous) ],
        [ $present, 'report' ],
        [ $alerts,  'check' ],
        [ $month,   qw(waits --period 2026-10) ],
        [ $recent,  'budget' ],
    );

    $recent->{before} = answers($setting, map { epoch($_) } '2026-09-27', '2026-10-07 14:30');
    $half->{before}   = answers($setting, map { epoch($_) } '2026-10-02', '2026-10-17');
    for (@pages) {
        my ($answers, @command) = @{$_};
        agrees(check_share_page(page($setting, @command), $answers), "$name: @command");
        next if $command[0] eq 'check' || $answers->{present} && $setting->{site}{several};

        # By default the month is split with the dated tree, and the others with the plain one.
        next if !$ENV{TEST_WIDE} && ($setting->{dated} xor $answers == $month);
        split_agrees($setting, $answers, $command[0] eq 'report' && !$setting->{site}{several} ? 2 : 1, @command);
    }
    return;
}

share_pages_agree(setting(tree => 'plain', nodes   => 1));
share_pages_agree(setting(tree => 'dated', several => 1, nodes => 1));
if ($ENV{TEST_WIDE}) {
    share_pages_agree(setting(tree => 'plain', several => 1));
    share_pages_agree(setting(tree => 'plain', outages => 1));
    share_pages_agree(setting(tree => 'dated'));
}

# Many shares get small charts, and narrow ones a cell together. Many buckets share a bar.
{
    my $setting = setting(tree => 'plain', nodes => 1, crowd => 110);
    my $answers = answers($setting, @october, bucket => '4 hours');
    agrees(check_share_page(page($setting, qw(history --period 2026-10 --bucket 4hours)), $answers), 'a page of many shares');
}

# The CSV has no waits of single jobs, which the page of the policies counts in bands. SQL has.
sub replayed_waits {
    my ($table, $cpus, $policy) = @_;
    return [
        split /\n/,
        sql(
                  'SELECT extract(epoch FROM started - submitted) FROM workload_replay('
                . "(SELECT workload_agg(id, submitted, ended - started, time_limit * interval '1 s', cpus, owner)"
                . " FROM $table WHERE ended IS NOT NULL), $cpus, '$policy') WHERE started IS NOT NULL"
        )
    ];
}

for my $several (0, 1) {
    my $site      = random_site(seed => seed(), jobs => 200, several => $several);
    my $files     = provide('CSV', $site, 'none');
    my @input     = arguments($files, qw(zone now jobs));
    my @submitted = map { $_->{submitted} } grep { $_->{ended} } @{ $site->{jobs} };
    my $run       = { first => min(@submitted), final => max(@submitted), size => $several ? 14 : 32 };
    my $both      = sub { return output(@_, @input, qw(--format html)), rows(@_, @input) };
    my @nodes     = arguments($files, 'nodes');
    my $table     = provide('plain table', $site, 'none')->{schema} . '.jobs';

    agrees(check_queue_page($both->('queue', @nodes), $site->{now}), "the queue, $several");
    for my $more ([], [qw(--by partition)], [ '--policies', 'fcfs,easy' ]) {
        my @replay = ('replay', @nodes, '--remove-nodes', 'c01,c02', qw(--add-nodes 1:g01 --add-nodes 2:c01), @{$more});
        my ($html, $rows) = $both->(@replay);

        agrees(check_replay_page($html, $rows, $run),            "scenarios, $several, @{$more}");
        agrees(check_replay_text(output(@replay, @input), $rows), '... and their text');
    }

    my ($html, $rows) = $both->('replay', '--cpus', $run->{size});
    for my $row (@{$rows}) {
        my $waits = $run->{waits}{ $row->{policy} } = replayed_waits($table, $run->{size}, $row->{policy});
        near(sum0(@{$waits}) / @{$waits}, $row->{mean_wait}, "SQL has the CSV's waits under $row->{policy}, $several");
    }
    agrees(check_replay_page($html, $rows, $run), "the policies, $several");
    agrees(check_replay_text(output('replay', '--cpus', $run->{size}, @input), $rows), '... and their text');
}

ok($checked{$_}, "the pages had figures of the kind \"$_\"")
    for 'sentence', 'use', 'gauge', 'grant', 'waits', 'icicle', 'row', 'scale', 'bar', 'pledge line', 'previous line', 'tooltip', 'time axis',
    'alert', 'reason', 'count', 'job', 'policy', 'band', 'scenario';

# The check can fail: it notices a change of any one figure, and any figure that it does not know.
{
    my $setting = setting(tree => 'plain', nodes => 1);
    my $answers = answers($setting, @october);
    my $html    = page($setting, qw(report --period 2026-10));
    my $faults  = sub { join "\n", @{ check_share_page($_[0], $answers)->{faults} } };
    my %before  = (
        'sentence'    => 'jobs used ',
        'use'         => 'data-label="Pledged">',
        'gauge'       => '--p:',
        'grant'       => 'data-label="Left">-?',
        'waits'       => 'data-label="Jobs started">',
        'icicle'      => '%;width:',
        'bar'         => 'd="M0 96V',
        'pledge line' => '"/><path d="M0 ',
        'tooltip'     => '<title>On [^:]*: ',
    );

    like($faults->($html =~ s/$before{$_}\K(\d+)/$1 + 1/er), qr/^$_:/m, "a wrong figure is found: $_") for sort keys %before;
    like($faults->($html =~ s{</body>}{$_</body>}r),         qr/^unchecked:/m, "an unknown figure is found: $_")
        for '<p>It was 7.</p>', '<div>7</div>', '<a title="7"></a>', '<i style="--p:7"></i>', '<svg><path d="M0 7h1"/></svg>';
}

done_testing();
