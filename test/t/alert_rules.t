#!/usr/bin/perl
# Prometheus's alert rules: their unit tests, and what they make of the command's real output.
use strict;
use warnings;

use lib 'test/t/lib';
use Cwd             qw(abs_path);
use Fairshare::Test qw(run output rows write_file read_file);
use JSON::PP        qw(encode_json);
use List::Util      qw(uniq);
use Test::More;
use Time::Local qw(timegm);

my $rules = abs_path('prometheus/alerts.yml');
my $now   = timegm(0, 0, 0, 11, 10, 2026);

sub succeeds {
    my ($name, @command) = @_;
    my $result = run(@command);
    return is($result->{status}, 0, $name) || diag($result->{out}, $result->{err});
}

succeeds('promtool is there',   qw(scripts/need promtool=prometheus));
succeeds('the rules are valid', qw(promtool check rules --lint-fatal), $rules);
succeeds('their unit tests',    qw(promtool test rules test/data/prometheus/alerts_test.yml));

# For ten days a has held all of the machine, while b waits. Nothing has happened since the first.
my @jobs = (
    'share,status,partition,qos,cpus,gpus,memory,submitted,started,ended',
    'a,running,p,q,10,2,8G,2026-11-01,2026-11-01,',
    'b,pending,p,q,10,2,8G,2026-11-01,,',
    'c,completed,p,q,10,0,1G,2026-10-01,2026-10-01,2026-10-02',
);
my @tree  = ('--shares', write_file('tree.csv', 'name,parent,weight', 'top,,1', 'a,top,1', 'b,,1', 'c,,1'));
my @clock = qw(--now 2026-11-11 --timezone UTC);
my @site  = (@tree, @clock, '--jobs', write_file('jobs.csv', @jobs));
my @plain = (@tree, @clock, '--jobs', write_file('plain.csv', map { s/cpus/amount/r } @jobs));

# a has used 2,400 core-hours and 480 GPU-hours. c overdrew a grant that is over, and top only sums a's.
my @grants = (
    '--grants',
    write_file(
        'grants.csv',                      'share,amount,resource,from,to',
        'a,4800,cpu,2026-11-01,2027-10-31', 'a,400,gpu,2026-11-01,2027-10-31',
        'b,100,cpu,2026-11-01,2027-10-31',  'c,100,cpu,2026-10-01,2026-10-31'
    )
);

my %starved = (alertname => 'FairshareShareStarved', share   => 'b');
my %soon    = (alertname => 'FairshareGrantRunsOut', share   => 'a');
my %spent   = (alertname => 'FairshareGrantUsedUp',  share   => 'a', resource => 'gpu');
my %checked = (alertname => 'FairshareDataStale',    command => 'check');
my %counted = (alertname => 'FairshareDataStale',    command => 'budget');

# Each command line, and the alerts that its file must give.
my @cases = (
    [ [ 'check', @site ],  { %starved, resource => 'cpu' }, {%checked} ],
    [ [ 'check', @plain ], {%starved},                      {%checked} ],
    [ [ 'check', @plain, qw(--unit HS06) ],    { %starved, resource => 'HS06' }, {%checked} ],
    [ [ 'check', @site,  qw(--by partition) ], { %starved, resource => 'cpu', partition => 'p' }, {%checked} ],
    [ [ 'check', @site,  qw(--by qos) ],       { %starved, resource => 'cpu', qos       => 'q' }, {%checked} ],
    [ [ 'check', @site,  qw(--resource gpu) ], { %starved, resource => 'gpu' }, { %checked, resource => 'gpu' } ],
    [   [ 'check', @site, '--resource', 'gpu,memory' ],
        { %starved, resource => 'gpu' },
        { %starved, resource => 'memory' },
        { %checked, resource => 'gpu,memory' }
    ],
    [ [ 'budget', @site, @grants ],                   { %soon, resource => 'cpu' }, {%spent}, {%counted} ],
    [ [ 'budget', @site, @grants, qw(--before 30d) ], { %soon, resource => 'cpu' }, {%spent}, {%counted} ],
    [ [ 'budget', @site, @grants, qw(--resource cpu) ], {%soon}, { %counted, resource => 'cpu' } ],
    [ [ 'report', @site ], { %checked, command => 'report' } ],
    [ [ 'report', @site, qw(--period 2026-10) ] ],
);

# promtool's time begins at 0, so the timestamps are moved there.
sub series_of {
    my ($line) = @_;
    my ($series, $value) = $line =~ /^(.*) (\S+)$/;
    $value -= $now if $series =~ /^\w+_timestamp_seconds/;
    return { series => $series, values => "$value+0x30" };
}

sub labels_text {
    my ($labels) = @_;
    return '{' . join(q{,}, map { qq{$_="$labels->{$_}"} } sort keys %{$labels}) . '}';
}

my $firing = 'count by (alertname, share, resource, partition, qos, command) (ALERTS{alertstate="firing"})';
my $printed;
for my $case (@cases) {
    my ($arguments, @alerts) = @{$case};
    my $text = output(@{$arguments}, qw(--format prometheus));
    my $test = {
        interval     => '5m',
        input_series => [
            { series => 'node_textfile_mtime_seconds{file="fairshare.prom"}', values => '0+300x30' },
            map { series_of($_) } grep { !/^#/ } split /\n/, $text
        ],
        promql_expr_test =>
            [ { expr => $firing, eval_time => '2h', exp_samples => [ map { { labels => labels_text($_), value => 1 } } @alerts ] } ],
    };

    $printed .= $text;
    succeeds(
        'the alerts of ' . join(q{ }, map { s{.*/}{}r } @{$arguments}),
        qw(promtool test rules),
        write_file('real.yml', encode_json({ rule_files => [$rules], evaluation_interval => '5m', tests => [$test] }))
    );
}

is_deeply(
    [ map { "$_->{name} $_->{resource}" } @{ rows('budget', @site, @grants, qw(--before 30d)) } ],
    [ 'a cpu', 'a gpu' ],
    'budget --before names the same grants'
);

# Whatever the rules name has samples in that output. Only `file` is node_exporter's.
my $text    = read_file($rules) =~ s/^\s*#.*//mgr;
my @metrics = uniq $text =~ /\b(fairshare_\w+)/g;
my @labels  = uniq grep { defined && $_ ne 'file' } $text =~ /[\$]labels[.](\w+)|(\w+)(?:=~|!=|=)"|(?:without|ignoring) [(](\w+)[)]/g;

cmp_ok(scalar @metrics, '>=', 9, 'the metrics of the rules are found');
cmp_ok(scalar @labels,  '>=', 6, 'so are their labels');
is_deeply([ grep { $printed !~ /^$_[{ ]/m } @metrics ], [], 'the command prints each metric');
is_deeply([ grep { $printed !~ /[{,]$_="/ } @labels ],  [], 'and each label');

done_testing();
